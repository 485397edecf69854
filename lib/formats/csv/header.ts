// Whether the first lines of a table name its columns or are already data.
import { dateLayout } from "../../schema/notation/dates.ts";
import { spellsMissing } from "../../schema/notation/missing.ts";
import { parseDecimal } from "../../schema/notation/numbers.ts";
import { splitQuantity } from "../../schema/quantities.ts";

/** A record and the line where it starts. */
export interface Line {
  readonly cells: readonly string[];
  readonly number: number;
  /** Whether each cell is in quotes, if any is. */
  readonly quoted?: readonly boolean[];
  readonly startsWithHash: boolean;
}

/**
 * How a cell stands to the cells below it.
 * - "name": a word above numbers or dates. "value": a number or date above others.
 * - "known": one of the labels below. "new": not among them, though they repeat.
 * - "silent": it says nothing, as above free text.
 */
type Standing = "name" | "value" | "known" | "new" | "silent";

function isValue(text: string): boolean {
  return splitQuantity(text) !== undefined || dateLayout(text) !== undefined;
}

function cellsBelow(body: readonly Line[], column: number): string[] {
  return body.map(({ cells }) => cells[column] ?? "").filter((text) => !spellsMissing(text));
}

/** Whether most of a column's first cells are numbers or dates. */
export function holdsValues(body: readonly Line[], column: number): boolean {
  const first = cellsBelow(body, column).slice(0, 20);
  return first.filter(isValue).length > first.length / 2;
}

function standingOf(text: string, body: readonly Line[], column: number): Standing {
  if (spellsMissing(text)) return "silent";
  const below = cellsBelow(body, column);
  const labels = new Set(below);
  // A box that is ticked often holds its column's name.
  const isKnown = labels.has(text) && (labels.size > 1 || below.length === body.length);
  if (holdsValues(body, column)) return isValue(text) ? "value" : isKnown ? "known" : "name";
  if (isKnown) return "known";
  return labels.size > 1 && labels.size <= below.length / 3 ? "new" : "silent";
}

/** Numbers that are names, such as years or wavelengths, run in order and are not like the numbers below them. */
function judgeNumbers(line: Line, body: readonly Line[], columns: readonly number[]): "names" | "data" | "open" {
  const numberIn = (text: string): number => parseDecimal(text.replace(",", ".")) ?? NaN;
  const numbers = columns.map((column) => numberIn(line.cells[column]));
  const steps = numbers.slice(1).map((number, i) => number - numbers[i]);
  if (!(steps.every((step) => step > 0) || steps.every((step) => step < 0))) return "data";
  const isUnlike = (column: number, i: number): boolean => {
    const below = cellsBelow(body, column).map(numberIn);
    const margin = (Math.max(...below) - Math.min(...below)) / 2;
    const isFar = numbers[i] < Math.min(...below) - margin || numbers[i] > Math.max(...below) + margin;
    return isFar || (Number.isInteger(numbers[i]) && !below.some(Number.isInteger));
  };
  const unlike = columns.filter(isUnlike).length;
  const isCounting = steps.length >= 2 && numbers[0] <= 1 && steps.every((step) => step === 1);
  if (unlike > columns.length / 2 && (isCounting || columns.length >= 3)) return "names";
  if (isCounting) return columns.length >= 5 ? "names" : "open";
  return unlike > columns.length / 2 ? "open" : "data";
}

/** Whether a line is a header, by the lines below it. */
export function judgeFirstLine(line: Line, below: readonly Line[]): "names" | "data" | "open" {
  const body = below.filter(({ cells }) => cells.some((text, column) => text !== line.cells[column]));
  if (body.length === 0) return line.cells.filter(isValue).length >= line.cells.length / 2 ? "data" : "names";
  const standings: Standing[] = [];
  for (const [column, text] of line.cells.entries()) {
    standings.push(standingOf(text, body, column));
    if (standings[column] === "name") return "names";
  }
  const count = (standing: Standing): number => standings.filter((each) => each === standing).length;
  if (count("known") > count("new")) return "data";
  // A name is seldom one of the labels under it, but one among many may be.
  if (count("value") === 0) return count("known") > 0 && count("new") <= 3 * count("known") ? "open" : "names";
  const valueColumns = standings.flatMap((standing, column) => standing === "value" ? [column] : []);
  const verdict = judgeNumbers(line, body, valueColumns);
  if (count("new") <= count("known")) return verdict;
  // A new label beside numbers: a header of years or dates, or the one row of a rare class.
  const areDates = valueColumns.every((column) =>
    dateLayout(line.cells[column]) && !dateLayout(cellsBelow(body, column)[0])
  );
  return verdict !== "data" || areDates ? "names" : count("value") > 2 * count("new") ? "data" : "open";
}

/** Whether a line only underlines the header. A single dash is a missing value. */
export function isRule({ cells }: Line): boolean {
  return cells.every((text) => /^(-{3,}|={3,}|)$/.test(text));
}

/**
 * Whether a line under the header is another, of units, questions or types: it is unlike the data in every column.
 * `above` are the header lines so far.
 */
export function isFurtherHeader(line: Line, above: readonly Line[], body: readonly Line[]): boolean {
  if (isRule(line)) return true;
  const standings: Standing[] = [];
  for (const [column, text] of line.cells.entries()) {
    standings.push(standingOf(text, body, column));
    if (standings[column] === "value" || standings[column] === "known") return false;
  }
  if (standings.includes("name")) return body.length >= 3;
  const gaps = line.cells.filter((text) => text === "").length;
  const namesGaps = above[0].cells.filter((name, column) => !name && line.cells[column]).length >= 2;
  if (standings.includes("new") && (namesGaps || (above.length > 1 && gaps >= line.cells.length / 2))) return true;
  const wordsIn = (text: string): number => text.split(" ").length;
  const isQuestion = (column: number): boolean =>
    wordsIn(line.cells[column]) >= 3 && cellsBelow(body, column).every((label) => wordsIn(label) < 3);
  const newColumns = standings.flatMap((standing, column) => standing === "new" ? [column] : []);
  return body.length >= 10 && (newColumns.length >= 3 || newColumns.some(isQuestion));
}

/** Whether the rows start with R's row names, for which the header has no field at all. */
export function hasRowNames(header: Line, body: readonly Line[], delimiter: string): boolean {
  const isLonger = ({ cells }: Line): boolean => cells.length === header.cells.length + 1;
  if (body.length === 0 || !body.every(isLonger) || !body.some(({ cells }) => cells.at(-1))) return false;
  const names = body.map(({ cells }) => cells[0]);
  // Among commas, the extra field could also be the decimals of a number.
  const isLikeR = header.quoted !== undefined || delimiter !== "," || names.every((name, row) => name === `${row + 1}`);
  return isLikeR && new Set(names).size === names.length;
}

/** Whether a column's labels are all in quotes, as R writes them. Its NA has none. */
export function quotesLabels(lines: readonly Line[], column: number): boolean {
  return lines.some(({ quoted }) => quoted?.[column]) &&
    lines.every(({ cells, quoted }) => quoted?.[column] || !cells[column] || cells[column] === "NA");
}
