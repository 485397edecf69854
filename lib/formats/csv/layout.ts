// Where a file's table starts, and what its columns are called.
import { ContentError, FileError } from "../../core/errors.ts";
import { finder } from "../../core/spelling.ts";
import { counted, distinctNames, listOf, quote } from "../../core/text.ts";
import { ROW_INDEX } from "../../data/identifiers.ts";
import type { SourceColumn } from "../../data/source_column.ts";
import type { CellSpace } from "../../data/typing/cell_space.ts";
import { eachRecord, type Head } from "./dialect.ts";
import { hasRowNames, holdsValues, isSecondHeader, judgeFirstLine, type Line } from "./header.ts";
import { cellText, type Dialect, FLAG, RECORD, startsWithHash } from "./tokenizer.ts";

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
  readonly notes: readonly string[];
}

type Top = Omit<Layout, "hasComments" | "totals">;

export interface LayoutOptions {
  header?: boolean;
  /** The names of the training data's columns. */
  known?: readonly string[];
}

export const TOTAL = /^((grand|sub) ?)?total$/i;

const SAMPLE = { lines: 1000, cells: 6000, leastLines: 4 };
const MOST_EXTRA_HEADERS = 2;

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
        hasQuoted,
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

/** numpy writes "# " before a header. In "# of rooms" and "# rooms", it is part of the name. */
function nameOf(cell: string, column: number): string {
  return (column === 0 ? cell.replace(/^#+ (?!of |\S+s\b)/i, "") : cell).normalize("NFC");
}

/** The place of the first line that has most of the names that it could have from the training data, or -1. */
function findKnownHeader(sample: readonly Line[], known: readonly string[]): number {
  const find = finder(known);
  const scores = sample.slice(0, 50).map(({ cells }) =>
    new Set(cells.map((cell, column) => find(nameOf(cell, column))).filter((place) => place >= 0)).size
  );
  const best = Math.max(...scores);
  return best > 0 && best >= Math.min(known.length, sample[scores.indexOf(best)].cells.length) / 2
    ? scores.indexOf(best)
    : -1;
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

function withoutHeader(table: readonly Line[]): Top {
  const [first] = table;
  const leastFields = table.reduce((most, line) => Math.max(most, Math.min(widthOf(line), first.cells.length)), 0);
  return {
    columns: first.cells.map((_, j) => ({ name: `column ${j + 1}`, holds: "text", isSpare: j >= leastFields })),
    leastFields,
    measure: `line ${first.number}`,
    lastLineAbove: first.number - 1,
    notes: [`There is no header, so the columns are "column 1" to "column ${leastFields}".`],
  };
}

function withHeader(
  [header, ...below]: readonly Line[],
  delimiter: string,
  options: LayoutOptions,
): Top {
  const isRepeat = ({ cells }: Line): boolean => header.cells.every((cell, column) => cell === cells[column]);
  const body = below.filter((line) =>
    !isRepeat(line) && !(line.startsWithHash && line.cells.length !== header.cells.length)
  );
  let extra = 0;
  const mayHaveMore = options.header === undefined && header.cells.length > 1;
  while (
    mayHaveMore && extra < Math.min(MOST_EXTRA_HEADERS, body.length) &&
    isSecondHeader(body[extra], body.slice(MOST_EXTRA_HEADERS))
  ) extra++;
  const rowNames = hasRowNames(header, body.slice(extra), delimiter) ? [""] : [];
  const written = [...rowNames, ...header.cells.map(nameOf)];
  const given = written.map((name, column) => name || `unnamed: ${column}`); // As pandas calls them.
  const names = distinctNames(given);
  const renamed = names.filter((name, column) => name !== given[column]);
  const mayBeData = header.cells.every((cell, column) => body.some(({ cells }) => cells[column] === cell));
  return {
    columns: names.map((name, column) => ({
      name,
      holds: "text",
      leftOut: column < rowNames.length ? ROW_INDEX : undefined,
      isSpare: !written[column] && !body.some(({ cells }) => cells[column]),
    })),
    leastFields: rowNames.length + widthOf(header),
    measure: `the header on line ${header.number}`,
    lastLineAbove: extra > 0 ? body[extra - 1].number : header.number,
    header: header.cells.length > 1 && !mayBeData ? header.cells : undefined,
    notes: [
      ...describeSkipped(body.slice(0, extra), "a second header. If it is a row, pass { header: true } or --header"),
      ...renamed.length > 0 ? [`Names that repeat are numbered: ${listOf(renamed)}.`] : [],
    ],
  };
}

/** Finds the table in a file's first lines. */
export function findLayout(file: string, sample: readonly Line[], delimiter: string, options: LayoutOptions): Layout {
  if (sample.length === 0) throw new ContentError("the file is empty.");
  const knownHeader = options.known && options.header !== false ? findKnownHeader(sample, options.known) : -1;
  const wasHeaderless = options.known?.every((name) => /^column \d+$/.test(name));
  const header = options.header ?? (wasHeaderless ? false : undefined);
  const comments = countComments(sample);
  const start = knownHeader >= 0 ? knownHeader : comments + countTitles(sample.slice(comments), header !== false);
  const table = sample.slice(start);
  const layout = knownHeader >= 0 || hasHeader(file, table, header)
    ? withHeader(table, delimiter, options)
    : withoutHeader(table);
  const above = sample.slice(0, start);
  const titles = describeSkipped(above.slice(comments), "a title");
  const startsWithValues = holdsValues(table.slice(1), 0);
  const isTotalALabel = table.slice(1, -1).some(({ cells }) => TOTAL.test(cells[0]));
  return {
    ...layout,
    hasComments: comments > 0 || startsWithValues,
    totals: startsWithValues ? "always" : isTotalALabel || options.known ? undefined : "with a gap",
    notes: [...describeSkipped(above.slice(0, comments), "a comment"), ...titles, ...layout.notes],
  };
}
