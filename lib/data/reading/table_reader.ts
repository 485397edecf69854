// The way in for every source: cells -> survey -> schema -> columns.
import { LIMITS } from "../../core/limits.ts";
import type { Reporter } from "../../core/reporter.ts";
import { listOf } from "../../core/text.ts";
import { indicesWhere } from "../../math/vectors.ts";
import { decide } from "../../schema/decide.ts";
import { EMPTY } from "../../schema/judge/identifiers.ts";
import { needsClassCounts, wholeNumbersOf } from "../../schema/judge/judge.ts";
import type { Notation } from "../../schema/notation/notation.ts";
import { askAll, type Question } from "../../schema/questions.ts";
import { type ColumnSchema, questionsIn, reportDoubts, type Surveyed } from "../../schema/schema.ts";
import type { ColumnSurvey } from "../../schema/survey.ts";
import type { Field } from "../columns.ts";
import type { DatasetParts } from "../parts.ts";
import { weightQuestions } from "../weights.ts";
import { asFlags } from "./answer_flags.ts";
import type { CellSpace } from "./cell_space.ts";
import type { RowSharing } from "./column_part.ts";
import { type ColumnPlan, planColumns } from "./column_plan.ts";
import { type ColumnReader, firstReader, laterReader } from "./column_reader.ts";
import { HeldRows } from "./held_rows.ts";
import type { Block, ReadOptions, Source } from "./source.ts";
import { TextColumnReader } from "./text_column_reader.ts";
import { ClassCounter } from "./whole_counter.ts";

/** A pass over a table whose schema is known, for a stream. */
export interface ReadingPass {
  add(block: Block): void;
  take(): DatasetParts;
}

/** What a Dataset says of the numbers that were not written with a plain decimal point. */
function numberNotes(schemas: readonly ColumnSchema[]): string[] {
  const namesWhere = (test: (notation: Notation) => unknown): string[] =>
    schemas.filter(({ attribute, notation }) => attribute.type === "numeric" && test(notation)).map(({ attribute }) =>
      attribute.name
    );
  const withComma = namesWhere(({ decimal }) => decimal === ",");
  const assumed = namesWhere(({ isDecimalAssumed }) => isDecimalAssumed);
  return [
    ...withComma.length > 0 ? [`The decimal mark is "," in ${listOf(withComma)}.`] : [],
    ...assumed.length > 0 ? [`In ${listOf(assumed)}, a point is taken to mark decimals, and a comma thousands.`] : [],
  ];
}

/**
 * Surveys a source in one pass, or in more where the judge needs to know more of some columns:
 * `do { add each block } while (!endPass())`. The rows then come from `take`, or a stream's from `newPass`.
 */
export class TableReader {
  readonly #source: Source;
  readonly #space: CellSpace;
  readonly #holdsCells: boolean;
  readonly #all: HeldRows;
  #current: HeldRows;
  #rows = 0;
  readonly #surveys: (ColumnSurvey | undefined)[] = [];
  /** By reader, for the columns whose numbers are counted against the class. */
  #classCounters: Map<number, ClassCounter> | undefined;
  #schemas: readonly ColumnSchema[] = [];

  /** Without `holdsCells`, it only surveys, in memory that does not grow with the rows. */
  constructor(source: Source, options: ReadOptions, space: CellSpace, holdsCells: boolean) {
    this.#source = source;
    this.#space = space;
    this.#holdsCells = holdsCells;
    const readers = planColumns(source, options).map((plan) => firstReader(plan, space, holdsCells));
    this.#all = new HeldRows(readers, holdsCells);
    this.#current = this.#all;
  }

  /** The places in the source of the columns that this pass needs. */
  get wanted(): number[] {
    return this.#current.readers.map(({ plan }) => plan.place);
  }

  /** For the first pass over a text file whose cells are held. */
  get sharing(): RowSharing | undefined {
    return this.#holdsCells && this.#current === this.#all ? this.#all : undefined;
  }

  /** With a reporter, for a block so long that each column takes a while. */
  add(block: Block, reporter?: Reporter): void {
    this.#current.add(block, reporter);
    if (this.#classCounters) this.#countClasses(this.#classCounters, block);
  }

  /** Settles the schema and returns true, or returns false if some columns have to be read again. */
  endPass(): boolean {
    this.#rows = this.#all.count;
    const again = this.#readersByTexts() ?? this.#readersAgainstClass();
    this.#current = again ? new HeldRows(again, false) : this.#all;
    if (again) return false;
    this.#schemas = decide(this.#surveyed, this.#rows, this.#source.file !== undefined);
    if (!this.#holdsCells) this.#ask(questionsIn(this.#schemas));
    return true;
  }

  /** Surveys the columns, and gives new readers for any whose shapes or numbers were not enough. */
  #readersByTexts(): ColumnReader[] | undefined {
    const { readers, lineOf } = this.#all;
    readers.forEach((reader, j) => this.#surveys[j] ??= reader.survey(this.#rows, lineOf));
    const again = indicesWhere(readers.length, (j) => !this.#surveys[j]);
    const reading = { storage: "dictionary", holdsCells: this.#holdsCells, isSurveying: true } as const;
    for (const j of again) {
      readers[j] = new TextColumnReader(readers[j].plan, this.#space, reading);
    }
    return again.length > 0 ? again.map((j) => readers[j]) : undefined;
  }

  get #surveyed(): Surveyed[] {
    return this.#all.readers.map(({ plan: { context } }, j) => {
      const classCounts = this.#classCounters?.get(j)?.counts;
      return { context, survey: classCounts ? { ...this.#surveys[j]!, classCounts } : this.#surveys[j]! };
    });
  }

  /** The class and then each series, if the judge has to know how they run together. */
  #readersAgainstClass(): ColumnReader[] | undefined {
    const { readers } = this.#all;
    const columns = this.#surveyed;
    const target = columns.findIndex(({ context }) => context.isClass);
    const hasClasses = readers[target]?.storage === "dictionary" &&
      columns[target].survey.spellings!.length <= LIMITS.classes;
    if (this.#classCounters || !hasClasses) return undefined;
    const series = indicesWhere(columns.length, (j) => needsClassCounts(columns[j], this.#rows));
    if (series.length === 0) return undefined;
    this.#classCounters = new Map(series.map((j) => [j, new ClassCounter(wholeNumbersOf(columns[j])!)]));
    return [target, ...series].map((j) => laterReader(readers[j], "numeric", this.#space));
  }

  #countClasses(counters: Map<number, ClassCounter>, { lineOf }: Block): void {
    const [ofClass, ...ofSeries] = this.#current.readers;
    const classes = ofClass.take(
      { attribute: { name: "", type: "string" }, notation: {} },
      lineOf,
    ) as (string | null)[];
    const asNumbers: ColumnSchema = { attribute: { name: "", type: "numeric" }, notation: { decimal: "." } };
    [...counters.values()].forEach((counter, i) =>
      counter.add(ofSeries[i].take(asNumbers, lineOf) as Float64Array, (row) => classes[row])
    );
  }

  #ask(questions: readonly Question[]): void {
    askAll(questions, this.#source.locate, this.#source.file === undefined ? undefined : asFlags);
  }

  reportDoubts(reporter: Reporter): void {
    reportDoubts(this.#schemas, reporter);
  }

  /** The whole table. */
  take(): DatasetParts {
    return this.#partsOf(this.#all);
  }

  /** A pass that reads the rows again. */
  newPass(space: CellSpace): ReadingPass {
    const readers = this.#all.readers.map((reader, j) => laterReader(reader, this.#schemas[j].attribute.type, space));
    const rows = new HeldRows(readers, true);
    return { add: (block) => rows.add(block), take: () => this.#partsOf(rows) };
  }

  /** Applies the schema. Cells that turn out not to fit it are asked about with all that the judge has left open. */
  #partsOf(held: HeldRows): DatasetParts {
    const { readers, lineOf, count: rows } = held;
    held.clear();
    const taken: Record<ColumnPlan["use"], Field[]> = { column: [], weights: [], copy: [] };
    const notations = new Map<string, Notation>();
    const leftOut = new Map<string, string>();
    const questions = readers.flatMap((reader, j) => {
      const schema = this.#schemas[j];
      const { attribute, notation } = schema;
      const { use, column: { isSpare } } = reader.plan;
      if (schema.questions?.length) return schema.questions;
      const column = reader.take(schema, lineOf);
      if (isSpare && use === "column" && (schema.leftOut === EMPTY || this.#rows === 0)) return [];
      taken[use].push({ attribute, column });
      if (use === "column" && Object.keys(notation).length > 0) notations.set(attribute.name, notation);
      if (use === "column" && schema.leftOut) leftOut.set(attribute.name, schema.leftOut);
      const isWeights = use === "weights" && reader.questions.length === 0;
      return isWeights ? weightQuestions(attribute.name, column as Float64Array, lineOf) : reader.questions;
    });
    this.#ask(questions);
    return {
      name: this.#source.name,
      fields: taken.column,
      rows,
      weights: taken.weights[0]?.column as Float64Array | undefined,
      target: readers.find(({ plan }) => plan.context.isClass)?.plan.column.name,
      leftOut,
      notations,
      copies: taken.copy,
      notes: [...this.#source.notes(), ...numberNotes(this.#schemas)],
    };
  }
}
