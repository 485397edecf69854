// Where a file's table starts, and what its columns are called.
import { ContentError, FileError } from "../../core/errors.ts";
import { counted, distinctNames, listOf, quote } from "../../core/text.ts";
import type { CellSpace } from "../../data/reading/cell_space.ts";
import type { Template } from "../../data/roles.ts";
import type { SourceColumn } from "../../data/source_column.ts";
import { ROW_INDEX } from "../../schema/judge/identifiers.ts";
import { spellsMissing } from "../../schema/notation/missing.ts";
import { eachRecord, type Head } from "./dialect.ts";
import { canRead, type Expected, expectedIn, hasKnownLabel, isSubheading } from "./expected.ts";
import {
  hasRowNames,
  holdsValues,
  isFurtherHeader,
  isRule,
  judgeFirstLine,
  type Line,
  quotesLabels,
} from "./header.ts";
import { findKnownHeader, headsGroups, MOST_EXTRA_HEADERS, namesIn } from "./names.ts";
import { cellText, type Dialect, FLAG, isQuoted, RECORD, startsWithHash } from "./tokenizer.ts";

export interface Layout {
  readonly columns: readonly SourceColumn[];
  /** The fields that a row must have. Any after them are in columns without a name. */
  readonly leastFields: number;
  /** The line that sets the number of fields, for messages. */
  readonly measure: string;
  /** The rows are the records after this line. */
  readonly lastLineAbove: number;
  /** The header's fields, where a row that repeats them cannot be data. */
  readonly header?: readonly string[];
  /** Whether a line that starts with "# " is a comment even if it has a row's number of fields. */
  readonly hasComments: boolean;
  /** What a row that starts with "Total" needs to be passed over: nothing, or a gap. Unset where that is a label. */
  readonly totals?: "always" | "with a gap";
  /** For a test file. A line that these can read is a row, whatever else it looks like. */
  readonly expected?: readonly Expected[];
  readonly notes: readonly string[];
}

type Top = Omit<Layout, "hasComments" | "totals">;

export interface LayoutOptions {
  header?: boolean;
  /** For a test file: the training data or the model, and the user's further spellings of missing. */
  like?: Template;
  missing?: readonly string[];
}

export const TOTAL = /^((grand|sub) ?)?total$/i;

const SAMPLE = { lines: 1000, cells: 6000, leastLines: 4 };

/** The first records that are not blank. A fault after the first few is left for the reading to find. */
export function sampleLines(head: Head, space: CellSpace, dialect: Dialect): Line[] {
  const lines: Line[] = [];
  let cellCount = 0;
  try {
    eachRecord(head, space, dialect, (record) => {
      const { words } = space;
      const cells = Array.from(
        { length: words[record + RECORD.count] },
        (_, column) => cellText(space, record, column),
      );
      const hasQuoted = (words[record + RECORD.flags] & FLAG.hasQuoted) !== 0;
      lines.push({
        cells,
        number: words[record + RECORD.line],
        quoted: hasQuoted ? cells.map((_, column) => isQuoted(space, record, column)) : undefined,
        startsWithHash: startsWithHash(space, record),
      });
      cellCount += cells.length;
      return lines.length < SAMPLE.leastLines || (lines.length < SAMPLE.lines && cellCount < SAMPLE.cells);
    });
  } catch (error) {
    if (lines.length < SAMPLE.leastLines) throw error;
  }
  return lines;
}

/** The fields up to the last that is not empty. */
function widthOf({ cells }: Line): number {
  return cells.findLastIndex(Boolean) + 1;
}

function filledIn({ cells }: Line): number {
  return cells.filter(Boolean).length;
}

/** How many lines are comments at the top. A last one that fits the rows below it, and is not over a header, is one. */
function countComments(sample: readonly Line[]): number {
  const count = sample.findIndex((line) => !line.startsWithHash);
  if (count <= 0) return 0;
  const last = sample[count - 1];
  const [next, ...below] = sample.slice(count);
  if (last.cells.length !== next.cells.length || last.cells.length === 1) return count;
  const isName = /^#(\S.*)?$/.test(last.cells[0]) && !last.cells.some((cell) => cell.includes(" "));
  const isOverNames = below.length > 0 &&
    next.cells.some((text, column) => holdsValues(below, column) && text && !holdsValues([next], column));
  return isOverNames || (!isName && judgeFirstLine(next, below) === "names") ? count : count - 1;
}

/** How many lines are titles. A title fills fewer fields than the table has, but so may a row where no header is. */
function countTitles(sample: readonly Line[], mayHaveHeader: boolean): number {
  const widths = sample.map(widthOf).sort((a, b) => a - b);
  const usual = widths[Math.floor(0.6 * widths.length)];
  const isSparse = (line: Line): boolean => line.cells.length < usual || (mayHaveHeader && filledIn(line) < usual / 2);
  const isTitle = (line: Line): boolean =>
    usual > 1 && (widthOf(line) === 1 || (filledIn(line) < usual - 1 && isSparse(line)));
  const first = Math.max(0, sample.findIndex((line) => !isTitle(line)));
  // A line of several fields right above data belongs to the table, however few it fills.
  const isOverData = first > 0 && filledIn(sample[first - 1]) > 1 &&
    sample[first].cells.some((_, column) => holdsValues([sample[first]], column));
  return isOverData ? first - 1 : first;
}

function hasHeader(file: string, [first, ...below]: readonly Line[], header: boolean | undefined): boolean {
  if (header !== undefined) return header;
  const verdict = judgeFirstLine(first, below.filter(({ startsWithHash }) => !startsWithHash));
  if (verdict !== "open") return verdict === "names";
  const advice = "Say which, with { header: true } or { header: false }, or with --header or --no-header.";
  throw new FileError(
    file,
    `${quote(first.cells.join(", "))} may be the columns' names or the first row. ${advice}`,
    first.number,
  );
}

function describeSkipped(lines: readonly Line[], what: string): string[] {
  if (lines.length > 3) return [`The first ${counted(lines.length, "line")} are taken for ${what}.`];
  return lines.map(({ number, cells }) =>
    `Line ${number}, ${quote(cells.filter(Boolean).join(", "))}, is taken for ${what}.`
  );
}

function withoutHeader(
  sample: readonly Line[],
  start: number,
  { like, missing }: LayoutOptions,
): Top & { start: number } {
  const width = sample[start].cells.length;
  const names = sample[start].cells.map((_, j) => `column ${j + 1}`);
  const expected = like && expectedIn(names, like, missing);
  const isRow = ({ cells }: Line, place: number): boolean =>
    place === start || (expected !== undefined && cells.length === width && canRead(cells, expected));
  const first = sample.findIndex(isRow);
  const table = sample.slice(first);
  const leastFields = table.reduce((most, line) => Math.max(most, Math.min(widthOf(line), width)), 0);
  return {
    start: first,
    columns: names.map((name, j) => ({
      name,
      holds: "text",
      isSpare: j >= leastFields,
      quotesLabels: quotesLabels(table, j),
    })),
    leastFields,
    measure: `line ${table[0].number}`,
    lastLineAbove: first === 0 ? 0 : table[0].number - 1,
    expected,
    notes: [`There is no header, so the columns are "column 1" to "column ${leastFields}".`],
  };
}

/** Whether the line after some header lines is another. In a test file, the schema says so. */
function continuesHeader(headers: readonly Line[], [line, ...below]: readonly Line[], options: LayoutOptions): boolean {
  const body = below.slice(MOST_EXTRA_HEADERS - headers.length);
  if (!options.like) return isFurtherHeader(line, headers, body);
  const expected = expectedIn(namesIn(headers), options.like, options.missing);
  if (isRule(line) || isSubheading(line.cells, headers.length - 1, expected)) return true;
  const isForeign = !canRead(line.cells, expected) && !expected.some((column) => hasKnownLabel(line.cells, column));
  return isForeign && isFurtherHeader(line, headers, body);
}

/** `leastHeaders` of the lines are known to be header lines. */
function withHeader(
  [header, ...below]: readonly Line[],
  leastHeaders: number,
  delimiter: string,
  options: LayoutOptions,
): Top {
  const isRepeat = ({ cells }: Line): boolean => header.cells.every((cell, column) => cell === cells[column]);
  const body = below.filter((line) =>
    !isRepeat(line) && !(line.startsWithHash && line.cells.length !== header.cells.length)
  );
  const headers = [header, ...body.splice(0, leastHeaders - 1)];
  const mayHaveMore = options.header === undefined && header.cells.length > 1;
  while (
    mayHaveMore && headers.length <= MOST_EXTRA_HEADERS && body.length > 0 && continuesHeader(headers, body, options)
  ) {
    headers.push(body.shift()!);
  }
  const further = headers.slice(1).filter((line) => !isRule(line));
  const rowNames = hasRowNames(header, body, delimiter) ? [""] : [];
  const written = [...rowNames, ...namesIn([header, ...further])];
  const given = written.map((name, column) => name || `unnamed: ${column}`); // As pandas calls them.
  const names = distinctNames(given);
  const renamed = names.filter((name, column) => name !== given[column]);
  const expected = options.like && expectedIn(names, options.like, options.missing);
  const mayBeData = expected?.length
    ? expected.every((column) => hasKnownLabel(header.cells, column))
    : header.cells.every((cell, column) => body.some(({ cells }) => cells[column] === cell));
  const isFirstVoid = expected !== undefined && body[0]?.cells.every(spellsMissing);
  // Where a column has nothing but NA, only its name shows whether the file quotes its labels.
  const hasLabel = (column: number): boolean => body.some(({ cells }) => cells[column] && cells[column] !== "NA");
  return {
    columns: names.map((name, column) => ({
      name,
      holds: "text",
      leftOut: column < rowNames.length ? ROW_INDEX : undefined,
      isSpare: !written[column] && !body.some(({ cells }) => cells[column]),
      quotesLabels: quotesLabels(hasLabel(column) ? body : [header], column),
      subheadings: further.length > 0 ? further.map(({ cells }) => cells[column] ?? "") : undefined,
    })),
    leastFields: written.findLastIndex(Boolean) + 1,
    measure: `the header on line ${header.number}`,
    lastLineAbove: headers.at(-1)!.number,
    header: header.cells.length > 1 && !mayBeData ? header.cells : undefined,
    expected,
    notes: [
      ...describeSkipped(headers.slice(1), "a second header. If it is a row, pass { header: true } or --header"),
      ...isFirstVoid
        ? [`Line ${body[0].number} has no values, as a row of units might not, but it is taken for a row.`]
        : [],
      ...renamed.length > 0 ? [`Names that repeat are numbered: ${listOf(renamed)}.`] : [],
    ],
  };
}

function findTop(
  file: string,
  sample: readonly Line[],
  delimiter: string,
  options: LayoutOptions,
): Top & { start: number } {
  const known = options.like?.attributes.map(({ name }) => name);
  const found = known && options.header !== false ? findKnownHeader(sample, known) : undefined;
  if (found) return { start: found.start, ...withHeader(sample.slice(found.start), found.length, delimiter, options) };
  const wasHeaderless = known?.every((name) => /^column \d+$/.test(name));
  const header = options.header ?? (wasHeaderless ? false : undefined);
  const comments = countComments(sample);
  const next = comments + countTitles(sample.slice(comments), header !== false);
  if (!hasHeader(file, sample.slice(next), header)) return withoutHeader(sample, next, options);
  const start = header === undefined && next > comments && headsGroups(sample[next - 1], sample[next])
    ? next - 1
    : next;
  return { start, ...withHeader(sample.slice(start), 1 + next - start, delimiter, options) };
}

/** Finds the table in a file's first lines. */
export function findLayout(file: string, sample: readonly Line[], delimiter: string, options: LayoutOptions): Layout {
  if (sample.length === 0) throw new ContentError("the file is empty.");
  const { start, ...top } = findTop(file, sample, delimiter, options);
  const comments = countComments(sample);
  const above = sample.slice(0, start);
  const body = sample.slice(start + 1);
  const startsWithValues = holdsValues(body, 0);
  const isTotalALabel = body.filter((line) => filledIn(line) > 1).slice(0, -1).some(({ cells }) =>
    TOTAL.test(cells[0])
  );
  return {
    ...top,
    hasComments: comments > 0 || startsWithValues || top.expected !== undefined,
    totals: startsWithValues || top.expected ? "always" : isTotalALabel ? undefined : "with a gap",
    notes: [
      ...describeSkipped(above.slice(0, comments), "a comment"),
      ...describeSkipped(above.slice(comments), "a title"),
      ...top.notes,
    ],
  };
}
