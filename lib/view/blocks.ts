import { type Cell, plainText } from "../core/cell.ts";
import { counted, formatNumber, printable, shortenMiddle } from "../core/text.ts";

/** A table as it is shown: already cut to size. */
export interface Grid {
  /** The column names. */
  header: readonly string[];
  /** The cells, row by row. */
  rows: readonly (readonly Cell[])[];
  /** What stands for `null`; "?" by default. */
  blank?: string;
  /** Significant digits; 4 by default. */
  digits?: number;
  /** Columns from this one on, up to `exactTo`, hold the user's own values, which are not rounded into sameness. */
  exactFrom?: number;
  exactTo?: number;
}

/**
 * One part of what a result shows. All of its strings are plain text.
 * @internal
 */
export type Block = { heading: string } | { text: string } | { grid: Grid };

/** Longer text is wrapped, and only beyond this is any of it lost. */
const LONGEST_CELL = 240;
const EXACT_DIGITS = { least: 8, most: 17 };

/** A cell as it is shown. */
export function cellText(cell: Cell, { blank = "?", digits }: Partial<Grid> = {}): string {
  if (cell === null || Number.isNaN(cell)) return blank;
  if (cell instanceof Date) return Number.isNaN(cell.getTime()) ? blank : plainText(cell);
  return typeof cell === "number" ? formatNumber(cell, digits) : printable(shortenMiddle(cell, LONGEST_CELL));
}

/** The significant digits with which numbers that differ look different. */
export function digitsToTellApart(cells: readonly Cell[]): number {
  const numbers = [...new Set(cells)].filter((cell) => typeof cell === "number");
  const areApart = (digits: number): boolean =>
    new Set(numbers.map((x) => formatNumber(x, digits))).size === numbers.length;
  let digits = EXACT_DIGITS.least;
  while (digits < EXACT_DIGITS.most && !areApart(digits)) digits++;
  return digits;
}

/** A grid as strings, header first, and which of its columns hold numbers. */
export function layOut(grid: Grid): { lines: string[][]; numeric: boolean[] } {
  const { header, rows, blank, exactFrom = Infinity, exactTo = Infinity } = grid;
  const styles = header.map((_, j) => ({
    blank,
    digits: j >= exactFrom && j < exactTo ? digitsToTellApart(rows.map((row) => row[j])) : grid.digits,
  }));
  return {
    lines: [header, ...rows].map((row) => row.map((cell, j) => cellText(cell, styles[j]))),
    numeric: header.map((_, j) => rows.some((row) => typeof row[j] === "number")),
  };
}

/** Such as "3 more rows and 1 more column", or "" if nothing is left out. */
export function leftOutOfView(rows: number, columns: number): string {
  return [rows > 0 && counted(rows, "more row"), columns > 0 && counted(columns, "more column")].filter(Boolean).join(
    " and ",
  );
}
