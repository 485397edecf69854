// The columns' names, from one header line or from several.
import { finder } from "../../core/spelling.ts";
import type { Line } from "./header.ts";

/** A second and a third. */
export const MOST_EXTRA_HEADERS = 2;
/** A test file's header is looked for in so many lines. */
const LINES_SEARCHED = 50;

/** numpy writes "# " before a header. In "# of rooms" and "# rooms", it is part of the name. */
function nameOf(cell: string, column: number): string {
  return (column === 0 ? cell.replace(/^#+ (?!of |\S+s\b)/i, "") : cell).normalize("NFC");
}

/**
 * A heading that stands over several columns, once or again for each, is joined to what the next line has for each:
 * "Fruit: Apples". A column that has a heading to itself needs no more, so a line of units or types adds nothing.
 */
function joined(upper: readonly string[], lower: readonly string[]): string[] {
  let heading = "";
  const headings = upper.map((cell, column) => heading = cell || (lower[column] ? heading : ""));
  return headings.map((own, column) => {
    const isShared = own === headings[column - 1] || own === headings[column + 1];
    const part = lower[column] ?? "";
    return !own ? part : isShared && part && part !== own ? `${own}: ${part}` : own;
  });
}

/** "" for a column without a name. */
export function namesIn([first, ...others]: readonly Line[]): string[] {
  return others.reduce((names, { cells }) => joined(names, cells), [...first.cells]).map(nameOf);
}

/** Whether a line that fills few fields is no title, since the header under it has gaps or repeats that it settles. */
export function headsGroups({ cells: upper }: Line, { cells: lower }: Line): boolean {
  const names = lower.filter(Boolean);
  const isLacking = new Set(names).size < names.length || upper.some((cell, column) => cell && !lower[column]);
  return upper.filter(Boolean).length >= 2 && upper.length === lower.length && isLacking;
}

/** Where the fewest lines give the most of the training data's names, if that is at least half of those that they could. */
export function findKnownHeader(
  sample: readonly Line[],
  known: readonly string[],
): { start: number; length: number } | undefined {
  const find = finder(known);
  let best = { start: 0, length: 0, names: 0 };
  for (let length = 1; length <= 1 + MOST_EXTRA_HEADERS; length++) {
    for (let start = 0; start + length <= Math.min(sample.length, LINES_SEARCHED); start++) {
      const names = new Set(namesIn(sample.slice(start, start + length)).map(find).filter((place) => place >= 0)).size;
      if (names > best.names) best = { start, length, names };
      if (names === known.length) return best;
    }
  }
  return best.names > 0 && best.names >= Math.min(known.length, sample[best.start].cells.length) / 2 ? best : undefined;
}
