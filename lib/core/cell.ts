import { formatNumber } from "./text.ts";

/** One value of a table. `null` is missing or undefined. */
export type Cell = string | number | Date | null;

/** A cell in a sentence, with a date as its day if it has no time. */
export function plainText(cell: NonNullable<Cell>): string {
  return cell instanceof Date
    ? String(cell.toJSON()).replace(/(T00:00:00)?\.000Z$/, "")
    : typeof cell === "number"
    ? formatNumber(cell, 8)
    : cell;
}
