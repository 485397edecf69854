// What a table looks like before its types are judged, whatever it comes from.
import type { Origin } from "../identifiers.ts";
import type { Template, TypeOptions } from "../roles.ts";
import type { StagedCells } from "./cell_space.ts";

export interface SourceColumn {
  readonly name: string;
  /** "text" is yet to be judged. "labels" are strings that the source itself calls labels. */
  readonly holds: "text" | "labels" | "numeric" | "date";
  readonly unit?: string;
  /** Why no model should use it, where the source knows. */
  readonly leftOut?: string;
  /** Whether it names the rows, and is read only if it is asked for by name. */
  readonly isIndex?: boolean;
  /** Whether it has no name and seems to have no cells. It is dropped if it really has none. */
  readonly isSpare?: boolean;
  /** Whether it holds bytes, which may turn out not to be text. */
  readonly isBinary?: boolean;
  /** Why it cannot be read, which matters only if it is needed. */
  readonly fault?: string;
}

/** Text in the kernels' memory, strings, or numbers with NaN for missing. */
export type Cells = StagedCells | readonly (string | null)[] | Float64Array;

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
  readonly origin: Origin;
  readonly columns: readonly SourceColumn[];
  /** What separates the fields of a text file. */
  readonly delimiter?: string;
  /** What was decided about the table's shape, in sentences. They are complete after a pass. */
  notes(): readonly string[];
  /** An error that says where a line is. */
  locate(problem: string, line: number): Error;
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
}
