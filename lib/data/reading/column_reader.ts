// One column on its way from a source to a Dataset. Its type is known only once every row has been seen, so a reader
// does three things in turn:
//
//   add      takes in a block of cells, holds them in little space, and counts how they are spelt;
//   survey   gives those counts to the judge (lib/schema/judge), which answers with a schema;
//   take     converts the held cells by that schema.
//
// Text is read by text_column_reader.ts. Numbers and dates that the source declares, as Parquet does, are read here.
import { needsTexts } from "../../schema/judge/judge.ts";
import type { Question } from "../../schema/questions.ts";
import type { ColumnSchema } from "../../schema/schema.ts";
import type { ColumnSurvey } from "../../schema/survey.ts";
import type { DenseColumn } from "../columns.ts";
import type { CellSpace } from "./cell_space.ts";
import type { ColumnPlan } from "./column_plan.ts";
import { type LineOf, withoutMissing } from "./convert_cells.ts";
import type { Block } from "./source.ts";
import type { Storage } from "./text_column.ts";
import { TextColumnReader } from "./text_column_reader.ts";
import { WholeCounter } from "./whole_counter.ts";

export interface ColumnReader {
  readonly plan: ColumnPlan;
  /** How its texts are held. Numbers and dates that the source declares have no texts. */
  readonly storage?: Storage;
  /** About the cells that `take` could not read. */
  readonly questions: readonly Question[];
  add(block: Block): void;
  /** After a pass over so many rows. Undefined if the judge needs each distinct text, which takes another pass. */
  survey(rows: number, lineOf: LineOf): ColumnSurvey | undefined;
  /** Hands over the cells added since the last call. */
  take(schema: ColumnSchema, lineOf: LineOf): DenseColumn;
}

function joined(blocks: readonly Float64Array[]): Float64Array {
  if (blocks.length === 1) return blocks[0];
  const whole = new Float64Array(blocks.reduce((total, { length }) => total + length, 0));
  let next = 0;
  for (const block of blocks) {
    whole.set(block, next);
    next += block.length;
  }
  return whole;
}

/** Declared numbers or dates. All that is left to judge is whether whole numbers are ids or codes. */
class NumberColumnReader implements ColumnReader {
  readonly plan: ColumnPlan;
  readonly questions = [];
  readonly #holdsCells: boolean;
  readonly #blocks: Float64Array[] = [];
  #wholeNumbers: WholeCounter | undefined;
  #isEmpty = true;

  constructor(plan: ColumnPlan, holdsCells: boolean) {
    this.plan = plan;
    this.#holdsCells = holdsCells;
  }

  add(block: Block): void {
    const { place, column, context } = this.plan;
    const cells = block.cellsOf(place) as Float64Array;
    this.#isEmpty &&= cells.every(Number.isNaN);
    const mayBeIds = column.holds === "numeric" && context.type === undefined;
    if (mayBeIds) {
      this.#wholeNumbers ??= new WholeCounter(column.name, block.expectedRows);
      this.#wholeNumbers.add(cells);
    }
    if (this.#holdsCells) this.#blocks.push(cells);
  }

  survey(rows: number): ColumnSurvey | undefined {
    const { column: { holds, unit, leftOut }, context } = this.plan;
    const survey = { holds, unit, leftOut, isEmpty: this.#isEmpty, whole: this.#wholeNumbers?.whole };
    return needsTexts({ survey, context }, rows) ? undefined : survey;
  }

  take({ notation }: ColumnSchema): DenseColumn {
    return withoutMissing(joined(this.#blocks.splice(0)), notation.missing);
  }
}

/** A reader for the first pass. Without `holdsCells` it only surveys, as for a file too large for memory. */
export function firstReader(plan: ColumnPlan, space: CellSpace, holdsCells: boolean): ColumnReader {
  const { column: { holds }, context: { type, isClass } } = plan;
  const textReader = (storage: Storage): ColumnReader =>
    new TextColumnReader(plan, space, { storage, holdsCells, isSurveying: true });
  if (type === "string") return textReader("strings");
  // Even declared numbers are read as text where they may become labels, as a class's do.
  const mayBeLabels = type ? type === "nominal" : holds === "labels" || (isClass && holds !== "date");
  if (mayBeLabels) return textReader("dictionary");
  return holds === "numeric" || holds === "date" ? new NumberColumnReader(plan, holdsCells) : textReader("shapes");
}

/** A reader for a later pass, once the column is known to be of this type. */
export function laterReader({ plan, storage: first }: ColumnReader, type: string, space: CellSpace): ColumnReader {
  if (!first) return new NumberColumnReader({ ...plan, context: { ...plan.context, type: "numeric" } }, true);
  const storage = type === "string" ? "strings" : type === "nominal" ? "dictionary" : first;
  return new TextColumnReader(plan, space, { storage, holdsCells: true, isSurveying: false });
}
