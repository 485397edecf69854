// The ways in which a column's cells are spelt. Types are judged on these, and not on every cell.
import type { WrittenTime } from "../notation/clock.ts";
import type { WrittenNumber } from "../notation/numbers.ts";

/** A cell, for a message. */
export interface Example {
  readonly text: string;
  /** Its line in the file, or its row where there are no lines. */
  readonly line: number;
}

/** A text, or a shape with the first text that had it. The text is trimmed. */
export interface Spelling extends Example {
  /** How many cells are spelt so. */
  count: number;
  /** Whether it stands for all texts that differ from it only in their digits. */
  readonly isShape: boolean;
  /** Whether a cell of this shape gives its value in place of its digits, which are too many. */
  readonly givesValue: boolean;
  /** The number or time that it is, once that has been asked. */
  quantity?: Quantity;
}

/** A number or a time, with "" for no unit. */
export type Written =
  | { readonly unit: string; readonly number: WrittenNumber; readonly time?: undefined }
  | { readonly unit: string; readonly time: WrittenTime; readonly number?: undefined };

export type Quantity = Written & { readonly cell: Spelling };
