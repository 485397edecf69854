import type { Cell } from "../core/cell.ts";
import { formatNumber, printable, shorten } from "../core/text.ts";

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
}

/**
 * One part of what a result shows. All of its strings are plain text.
 * @internal
 */
export type Block = { heading: string } | { text: string } | { grid: Grid };

const LONGEST_CELL = 64;

/** A cell as it is shown. */
export function cellText(cell: Cell, { blank = "?", digits }: Partial<Grid> = {}): string {
  if (cell === null || Number.isNaN(cell)) return blank;
  if (cell instanceof Date) return cell.toISOString().replace(/(T00:00:00)?\.000Z$/, "");
  return typeof cell === "number" ? formatNumber(cell, digits) : printable(shorten(cell, LONGEST_CELL));
}

/** A grid as strings, header first, and which of its columns hold numbers. */
export function layOut(grid: Grid): { lines: string[][]; numeric: boolean[] } {
  return {
    lines: [grid.header, ...grid.rows].map((row) => row.map((cell) => cellText(cell, grid))),
    numeric: grid.header.map((_, j) => grid.rows.some((row) => typeof row[j] === "number")),
  };
}
