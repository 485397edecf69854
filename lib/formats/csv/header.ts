// Which line names the columns, and what it names them.
import { FileError } from "../../support/errors.ts";
import { quote } from "../../support/text.ts";

/** A record and the line where it starts. */
export interface Line {
  cells: string[];
  number: number;
}

/** The fields up to the last that is not empty. */
export function width({ cells }: Line): number {
  return cells.findLastIndex(Boolean) + 1;
}

/** How many lines stand above the header. A title is a line that fills fewer fields than the table has. */
export function findHeader(sample: readonly Line[]): number {
  const widths = sample.map(width).sort((a, b) => a - b), usual = widths[Math.floor(0.6 * widths.length)];
  const filled = (line: Line): number => line.cells.filter(Boolean).length;
  const isTitle = (line: Line): boolean => usual > 1 && filled(line) < usual - 1 || (usual === 2 && width(line) === 1);
  const isData = (line: Line): boolean => line.cells.some((cell) => /^-?\d+([.,]\d+)?$/.test(cell));
  const first = Math.max(0, sample.findIndex((line) => !isTitle(line)));
  // A line of several names with data right below it is the header, however short: its rows are then too long.
  return first > 0 && filled(sample[first - 1]) > 1 && isData(sample[first]) ? first - 1 : first;
}

/** Whether the rows start with R's row numbers, for which the header has no field at all. */
export function hasRowNames(header: Line, body: readonly Line[]): boolean {
  const numbered = (row: Line, i: number): boolean =>
    width(row) === header.cells.length + 1 && row.cells[0] === `${i + 1}`;
  return body.length > 1 && body.every(numbered);
}

/**
 * Names that recur in their own columns are values. Numbers can be names, such as years or wavelengths, but then they
 * are whole or many, and run in order.
 */
function looksLikeData(names: readonly string[], columns: readonly (readonly string[])[]): boolean {
  const recurring = names.filter((name, j) => columns[j].indexOf(name) !== columns[j].lastIndexOf(name)).length;
  const numbers = names.filter((name) => /^-?\d+([.,]\d+)?$/.test(name)).map((name) => Number(name.replace(",", ".")));
  const runs = (sign: number): boolean => numbers.every((number, i) => !i || sign * (number - numbers[i - 1]) > 0);
  const plausible = (runs(1) || runs(-1)) && (numbers.length >= 8 || numbers.every(Number.isInteger));
  return (recurring >= 2 && recurring + numbers.length >= names.length / 2) ||
    (numbers.length >= names.length / 3 && !plausible);
}

/** The names of the columns at `kept`. One without a name gets pandas' "unnamed: 0". */
export function columnNames(
  file: string,
  { cells, number }: Line,
  kept: readonly number[],
  columns: readonly (readonly string[])[],
): string[] {
  const names = kept.map((j) => cells[j].normalize("NFC") || `unnamed: ${j}`), seen = new Set<string>();
  const repeated = names.find((name) => seen.size === seen.add(name).size);
  const fault = looksLikeData(names, kept.map((j) => columns[j]))
    ? `the header, ${quote(names.join(", "))}, looks like data`
    : repeated !== undefined && `two columns are named ${quote(repeated)}`;
  if (fault) throw new FileError(file, `${fault}. The first row must name each column once.`, number);
  return names;
}
