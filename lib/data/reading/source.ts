// A source gives cells, with any types that it declares, and judges nothing.
import type { Locate } from "../../schema/questions.ts";
import type { Template, TypeOptions } from "../roles.ts";
import type { CodedTexts, SourceColumn } from "../source_column.ts";
import type { StagedCells } from "./cell_space.ts";

/** Text in the kernels' memory, strings, or numbers with NaN for missing. */
export type Cells = StagedCells | readonly (string | null)[] | CodedTexts | Float64Array;

/** Some rows. They are valid until the next block is asked for. */
export interface Block {
  readonly rows: number;
  /** About how much of the source they are. */
  readonly bytes: number;
  /** A guess at the rows in the whole table. */
  readonly expectedRows: number;
  /** The line of the row at this place in the block. Where there are no lines, it is the row's number. */
  lineOf(row: number): number;
  cellsOf(column: number): Cells;
}

export interface Source {
  readonly name: string;
  /** Its path, if it is a file. */
  readonly file?: string;
  readonly columns: readonly SourceColumn[];
  /** What separates the fields of a text file. */
  readonly delimiter?: string;
  /** What was decided about the table's shape, in sentences. They are complete after a pass. */
  notes(): readonly string[];
  readonly locate: Locate;
}

export interface ReadOptions extends TypeOptions {
  /** The training data or the model, for a test file. */
  like?: Template;
  /** With false, no column is taken for the class. */
  hasClass?: boolean;
  /** Columns to copy as the source has them, besides reading them. */
  keep?: readonly string[];
  /** Whether to pass over the columns that `like` does not have. */
  onlyKnown?: boolean;
  /** With `onlyKnown`, more columns to read as they are. */
  others?: readonly string[];
  /** Whether the training data was read with these options, so that they count only for what it left open. */
  areTrainingOptions?: boolean;
}
