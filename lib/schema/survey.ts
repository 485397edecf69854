// A survey is all that the judge is told of a table. It is plain data, and the same whatever the source, so nothing in
// it depends on the order of the rows, which a database does not have.
import type { Quantity } from "./quantities.ts";

/** A cell, for a message. */
export interface Example {
  readonly text: string;
  /** Its line in the file, or its row where there are no lines. */
  readonly line: number;
}

/**
 * A trimmed text, or a shape with one text that has it. A shape stands for all texts that differ only in their digits,
 * so a million prices are a handful of spellings.
 */
export interface Spelling extends Example {
  /** How many cells are spelt so. It is 0 for a cell that shows more than its shape, which has counted it. */
  count: number;
  readonly isShape: boolean;
  /** Whether a cell of this shape gives its value in place of its digits, which are too many. */
  readonly givesValue?: boolean;
  /** The number or time that it is, once that has been asked. */
  quantity?: Quantity;
}

/** A column whose values are all whole numbers. */
export interface WholeNumbers {
  /** The cells that are not missing. */
  readonly present: number;
  readonly distinct: number;
  readonly least: number;
  readonly greatest: number;
}

/** What a source says that a column holds. "text" is yet to be judged; "labels" are labels whatever they look like. */
export type Holding = "text" | "labels" | "numeric" | "date";

export interface ColumnSurvey {
  readonly holds: Holding;
  readonly unit?: string;
  /** Why no model should use it, where the source knows. */
  readonly leftOut?: string;
  /** Numbers and dates that the source declares have none, unless the judge has asked for them. */
  readonly spellings?: readonly Spelling[];
  /** Set if the spellings are only some of them: about how many there are in all. */
  readonly distinct?: number;
  /** For a column without spellings: whether every cell is missing. */
  readonly isEmpty?: boolean;
  /** A source may leave this out where the numbers are seen to repeat too often to count the rows. */
  readonly whole?: WholeNumbers;
  /** If the judge has asked: for each class, its rows in each of some equal ranges of those numbers. */
  readonly classCounts?: readonly (readonly number[])[];
}

/** How many cells these spellings stand for. */
export function cellCount(spellings: readonly Spelling[]): number {
  return spellings.reduce((total, { count }) => total + count, 0);
}

/** Each distinct text once, and each row's place among them. */
export function spellingsOf(texts: readonly (string | null)[]): { spellings: Spelling[]; codes: Uint32Array } {
  const spellings: Spelling[] = [];
  const places = new Map<string, number>();
  const codes = Uint32Array.from(texts, (cell, row) => {
    const text = cell?.trim() ?? "";
    if (!places.has(text)) {
      places.set(text, spellings.length);
      spellings.push({ text, line: row, count: 0, isShape: false });
    }
    const place = places.get(text)!;
    spellings[place].count++;
    return place;
  });
  return { spellings, codes };
}
