// One column on its way from a source to a Dataset: it is surveyed, and its cells are held until there is a schema.
import { checkLimit, LIMITS } from "../../core/limits.ts";
import { blocksOf } from "../../core/row_blocks.ts";
import { quote } from "../../core/text.ts";
import { kindOfName } from "../../schema/judge/identifiers.ts";
import { needsTexts } from "../../schema/judge/judge.ts";
import { shapesSuffice } from "../../schema/judge/kinds.ts";
import { areSentences } from "../../schema/judge/labels.ts";
import { dateText } from "../../schema/notation/dates.ts";
import type { Question } from "../../schema/questions.ts";
import type { ColumnSchema } from "../../schema/schema.ts";
import type { ColumnSurvey } from "../../schema/survey.ts";
import type { DenseColumn } from "../columns.ts";
import { codedTexts } from "../source_column.ts";
import type { Assignment } from "./assignments.ts";
import { type CellSpace, ROW_WORDS, type StagedCells } from "./cell_space.ts";
import type { ColumnPart, ColumnTarget, TablePart } from "./column_part.ts";
import { CellConverter, type LineOf, withoutMissing } from "./convert_cells.ts";
import { DigitSurvey } from "./digit_survey.ts";
import type { Block } from "./source.ts";
import { type Storage, TextColumn } from "./text_column.ts";
import { WholeCounter } from "./whole_counter.ts";

/** Numbers and dates have fewer shapes than this. */
const MOST_SHAPES = 4096;
/** At this many distinct texts, a column is checked for sentences. */
const SENTENCE_CHECK = 256;
/** This many distinct texts, with under one repeat in a hundred, are no labels. */
const MOST_UNIQUE = 2 ** 15;
const STRINGS_AT_ONCE = 2 ** 13;

export interface ColumnReader {
  readonly assignment: Assignment;
  /** How its texts are held. Numbers and dates that the source declares have no texts. */
  readonly storage?: Storage;
  /** About the cells that `take` could not read. */
  readonly questions: readonly Question[];
  add(block: Block): void;
  /** After a pass over so many rows. Undefined if the column has to be read again, by its texts. */
  survey(rows: number, lineOf: LineOf): ColumnSurvey | undefined;
  /** Hands over the cells added since the last call. */
  take(schema: ColumnSchema, lineOf: LineOf): DenseColumn;
}

/** A column of numbers or dates from a source that has such types. */
class TypedColumnReader implements ColumnReader {
  readonly assignment: Assignment;
  readonly questions = [];
  readonly #holdsCells: boolean;
  #isEmpty = true;
  #counter: WholeCounter | undefined;
  #pieces: Float64Array[] = [];

  constructor(assignment: Assignment, holdsCells: boolean) {
    this.assignment = assignment;
    this.#holdsCells = holdsCells;
  }

  add(block: Block): void {
    const { place, column, context } = this.assignment;
    const cells = block.cellsOf(place) as Float64Array;
    this.#isEmpty &&= cells.every(Number.isNaN);
    if (column.holds === "numeric" && !context.type) {
      this.#counter ??= new WholeCounter(column.name, block.expectedRows);
      this.#counter.add(cells);
    }
    if (this.#holdsCells) this.#pieces.push(cells);
  }

  survey(rows: number): ColumnSurvey | undefined {
    const { column: { holds, unit, leftOut }, context } = this.assignment;
    const survey = { holds, unit, leftOut, isEmpty: this.#isEmpty, whole: this.#counter?.whole };
    return needsTexts({ survey, context }, rows) ? undefined : survey;
  }

  take({ notation }: ColumnSchema): DenseColumn {
    const pieces = this.#pieces.splice(0);
    const column = pieces.length === 1
      ? pieces[0]
      : new Float64Array(pieces.reduce((total, { length }) => total + length, 0));
    if (pieces.length > 1) pieces.reduce((at, piece) => (column.set(piece, at), at + piece.length), 0);
    return withoutMissing(column, notation.missing);
  }
}

/** A column that is text, or is wanted as text. It chooses how to hold the cells, which changes only the speed. */
export class TextColumnReader implements ColumnReader {
  readonly assignment: Assignment;
  readonly #space: CellSpace;
  readonly #holdsCells: boolean;
  /** Whether the storage is for this reader to choose. It is not once the column has been judged. */
  readonly #adapts: boolean;
  #cells: TextColumn;
  #digitSurvey: DigitSurvey | undefined;
  #isGivenUp = false;
  #isCheckedForSentences = false;
  #converter: CellConverter | undefined;

  constructor(assignment: Assignment, space: CellSpace, holdsCells: boolean, storage: Storage, adapts: boolean) {
    this.assignment = assignment;
    this.#space = space;
    this.#holdsCells = holdsCells;
    this.#adapts = adapts;
    this.#cells = new TextColumn(space, storage, holdsCells);
  }

  get storage(): Storage {
    return this.#cells.storage;
  }

  get questions(): readonly Question[] {
    return this.#converter?.questions ?? [];
  }

  add(block: Block): void {
    if (this.#isGivenUp) return;
    const { place, column: { holds, quotesLabels } } = this.assignment;
    const given = block.cellsOf(place);
    if ("column" in given) {
      if (quotesLabels) this.#space.kernels.emptyBareNa(given.rows, given.column, given.count);
      return this.#addStaged(given, block.expectedRows);
    }
    const spell = holds === "date" ? dateText : String;
    const cells = given instanceof Float64Array ? codedTexts(given, spell) : given;
    const length = "codes" in cells ? cells.codes.length : cells.length;
    for (const [from, to] of blocksOf(length, 1, STRINGS_AT_ONCE)) {
      const lineOf = (row: number): number => block.lineOf(from + row);
      const staged = "codes" in cells
        ? this.#space.stageCoded(cells, from, to, lineOf)
        : this.#space.stage(cells.slice(from, to), lineOf);
      this.#addStaged(staged, block.expectedRows);
    }
  }

  #addStaged(cells: StagedCells, expectedRows: number): void {
    const isFirst = this.#cells.length === 0;
    const shaped = this.#cells.add(cells, expectedRows);
    if (!this.#adapts) return;
    const { context } = this.assignment;
    if (shaped && !this.#holdsCells) {
      const lineOf = (row: number): number => this.#space.words[cells.rows / 4 + ROW_WORDS * row + 1];
      (this.#digitSurvey ??= new DigitSurvey(context, expectedRows)).add(shaped, this.#cells.spellings, lineOf);
    }
    if (shaped && isFirst && this.#willNeedTexts(shaped.digits)) {
      this.#cells = new TextColumn(this.#space, "texts", this.#holdsCells);
      this.#cells.add(cells, expectedRows);
    }
    this.#adapt();
  }

  /** A forecast from the first cells, which spares most columns of labels or codes a second pass. */
  #willNeedTexts(digits: Float64Array): boolean {
    const { context } = this.assignment;
    const isCode = !context.type && /^(id|code)$/.test(kindOfName(context.name) ?? "");
    return !shapesSuffice(this.#cells.counted, context) || (isCode && new Set(digits).size < digits.length / 2);
  }

  #adapt(): void {
    const mayMerge = this.#cells.hasVastIntegers && !this.assignment.context.type;
    if (this.storage === "shapes") this.#isGivenUp = mayMerge || this.#cells.distinct > MOST_SHAPES;
    if (this.storage === "texts" && this.#repeatsTooSeldom()) this.#cells.switchToList();
  }

  /** Whether it is already plain that the column will not be labels. */
  #repeatsTooSeldom(): boolean {
    const { distinct, length } = this.#cells;
    const { column: { holds }, context: { name, type = holds, isClass } } = this.assignment;
    if (type === "nominal" || type === "labels") {
      checkLimit("labels per column", distinct - 1, `Column ${quote(name)}`); // One spelling may be that of missing.
      return false;
    }
    if (distinct >= SENTENCE_CHECK && !this.#isCheckedForSentences && !isClass) {
      this.#isCheckedForSentences = true;
      if (areSentences(this.#cells.spellings)) return true;
    }
    return (distinct >= MOST_UNIQUE && distinct >= 0.99 * length) || distinct > LIMITS["labels per column"];
  }

  /** About how many spellings each part would have. */
  get partCost(): number {
    return this.#isGivenUp ? Infinity : this.storage === "list" ? 0 : this.#cells.distinct;
  }

  share(room: number): ColumnTarget {
    const { place, column: { quotesLabels } } = this.assignment;
    return { place, quotesLabels, ...this.#cells.share(room) };
  }

  /** Returns whether the column is still held as it was. */
  adopt(part: ColumnPart, rows: TablePart): boolean {
    const { storage } = this;
    const isInPlace = this.#cells.adopt(part, rows);
    this.#adapt();
    return isInPlace && storage === this.storage && !this.#isGivenUp;
  }

  unshare(): void {
    this.#cells.unshare();
  }

  survey(rows: number, lineOf: LineOf): ColumnSurvey | undefined {
    if (this.#isGivenUp) return undefined;
    const { column: { holds, unit, leftOut }, context } = this.assignment;
    const spellings = this.#cells.counted;
    if (this.storage !== "shapes") {
      return { holds, unit, leftOut, spellings, distinct: this.storage === "list" ? rows : undefined };
    }
    const digits = this.#digitSurvey ?? new DigitSurvey(context, rows);
    if (this.#holdsCells) digits.add(this.#cells.shaped, spellings, lineOf);
    const survey = { holds, unit, leftOut, spellings: [...spellings, ...digits.examples], whole: digits.whole };
    return needsTexts({ survey, context }, rows) ? undefined : survey;
  }

  take(schema: ColumnSchema, lineOf: LineOf): DenseColumn {
    const { context, use } = this.assignment;
    this.#converter ??= new CellConverter(schema, context, use === "copy");
    return this.#converter.convert(this.#cells.take(), this.#cells.spellings, lineOf);
  }
}

/** A reader for a first pass. Numbers and dates go through text where labels are or may be wanted of them. */
export function columnReader(assignment: Assignment, space: CellSpace, holdsCells: boolean): ColumnReader {
  const { column: { holds }, context: { type, isClass } } = assignment;
  const isTyped = holds === "numeric" || holds === "date";
  const mayBeLabels = type ? type === "nominal" : holds === "labels" || (isClass && holds !== "date");
  if (isTyped && !mayBeLabels && type !== "string") return new TypedColumnReader(assignment, holdsCells);
  const storage = type === "string" ? "list" : mayBeLabels ? "texts" : "shapes";
  return new TextColumnReader(assignment, space, holdsCells, storage, true);
}

/** A reader for a later pass, which holds the cells as suits a column of this type. */
export function readerLike({ assignment, storage }: ColumnReader, type: string, space: CellSpace): ColumnReader {
  if (!storage) {
    return new TypedColumnReader({ ...assignment, context: { ...assignment.context, type: "numeric" } }, true);
  }
  const suited = type === "string" ? "list" : type === "nominal" ? "texts" : storage;
  return new TextColumnReader(assignment, space, true, suited, false);
}
