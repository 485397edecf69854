// From CSV text to a header and columns of trimmed strings. csv-parse does the splitting.
import { CsvError, type Options, parse } from "csv-parse/sync";
import { ContentError, FileError } from "../../support/errors.ts";
import { blameFile } from "../../support/files.ts";
import { checkLimit, LIMITS, overLimit } from "../../support/limits.ts";
import { tick } from "../../support/progress.ts";
import { counted, quote } from "../../support/text.ts";
import { ENCODING_ADVICE } from "../bytes.ts";
import { columnNames, findHeader, hasRowNames, type Line, width } from "./header.ts";

/** A CSV file's cells, all still text. */
export interface Sheet {
  names: string[];
  columns: string[][];
  /** Each row's line in the file. */
  lines: number[];
  delimiter: string;
  notes: string[];
}

const DELIMITERS = [",", ";", "\t", "|"];
const SAMPLE = { lines: 60, characters: 2 ** 20 };
/** Sharing one string among equal cells saves most of the memory. Past this many, a column is not repetitive. */
const MOST_SHARED = 10_000;

const LENIENT: Options = { record_delimiter: "\n", relax_column_count: true, relax_quotes: true, trim: true };

/** Calls `visit` with each record that is not blank. */
function eachLine(file: string, text: string, delimiter: string, visit: (line: Line) => void): void {
  let number = 1;
  const on_record = (record: string[], { lines }: { lines: number }): null => {
    const cells = record.map((cell) => cell.trim());
    if (cells.some(Boolean)) visit({ cells, number });
    number = lines + 1;
    return null;
  };
  try {
    parse(text, { ...LENIENT, delimiter, max_record_size: LIMITS["bytes per line"], on_record });
  } catch (error) {
    if (!(error instanceof CsvError)) throw blameFile(file, error, number);
    const problem = error.code === "CSV_MAX_RECORD_SIZE"
      ? overLimit("bytes per line", "the line")
      : 'a quote that opens here is not closed at the end of its field. Write a quote inside a quoted field as "".';
    throw new FileError(file, problem, number);
  }
}

/** The first records that are not blank, as far as they can be read with this delimiter. */
function firstLines(text: string, delimiter: string): Line[] {
  return parse(text, { ...LENIENT, delimiter, to: SAMPLE.lines, skip_records_with_error: true })
    .map((record, number) => ({ cells: record.map((cell) => cell.trim()), number }))
    .filter(({ cells }) => cells.some(Boolean));
}

/** The delimiter that gives the most lines one and the same number of fields, and of those the most fields. */
function findDelimiter(text: string): string {
  const score = (delimiter: string): number => {
    const lines = firstLines(text, delimiter), tally = new Map<number, number>();
    for (const { cells } of lines) if (cells.length > 1) tally.set(cells.length, (tally.get(cells.length) ?? 0) + 1);
    return Math.max(0, ...Array.from(tally, ([fields, times]) => times / lines.length - 1e-3 / fields));
  };
  const scores = DELIMITERS.map((delimiter) => text.includes(delimiter) ? score(delimiter) : 0);
  return DELIMITERS[scores.indexOf(Math.max(...scores))];
}

/** Refuses lines past the limits before the parser builds them. Quoted delimiters are not columns. */
function checkLines(file: string, text: string): void {
  for (let start = 0, number = 1; start < text.length; number++) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    if (end - start > LIMITS.columns) {
      try {
        checkLimit("bytes per line", end - start, "the line");
        const marks = text.slice(start, end).replace(/"[^"]*"|[^,;\t|"]+/g, "").length;
        checkLimit("columns", marks + 1, "the line");
      } catch (error) {
        throw blameFile(file, error, number);
      }
    }
    start = end;
  }
}

/** Splits a file's text. No row is padded or cut, except for empty fields past the last column. */
export function readSheet(file: string, raw: string, chosen: string | undefined): Sheet {
  if (raw.includes("\0")) {
    throw new ContentError(`the file has zero bytes, so it is not UTF-8 text. ${ENCODING_ADVICE}`);
  }
  const hint = /^"?sep=(.)"?[,;\t]*(?=[\r\n])/i.exec(raw);
  const text = raw.slice(hint?.[0].length).replace(/\r\n?/g, "\n");
  checkLines(file, text);
  const start = text.slice(0, text.indexOf("\n", SAMPLE.characters) + 1 || undefined);
  const delimiter = chosen ?? hint?.[1] ?? findDelimiter(start), sample = firstLines(start, delimiter);
  const skipped = findHeader(sample), columns: string[][] = [], lines: number[] = [], notes: string[] = [];
  const shared: Map<string, string>[] = [];
  let header: Line | undefined, seen = 0, named = 0, fullLength = 0;
  eachLine(file, text, delimiter, (line) => {
    const { cells, number } = line;
    if (seen++ < skipped) {
      return void notes.push(`Line ${number}, ${quote(cells.join(" ").trim())}, is taken for a title.`);
    }
    if (!header) {
      header = { cells: hasRowNames(line, sample.slice(skipped + 1)) ? ["", ...cells] : cells, number };
      [named, fullLength] = [width(header), header.cells.length];
      return header.cells.forEach(() => (columns.push([]), shared.push(new Map())));
    }
    if (cells.length < named || width(line) > fullLength) {
      const advice = cells.length < named
        ? "Keep a delimiter for each missing value, and remove notes and totals."
        : `Quote values that hold ${quote(delimiter)}.`;
      throw new ContentError(
        `the row has ${
          counted(cells.length, "field")
        }, but the header on line ${header.number} has ${named}. ${advice}`,
      );
    }
    for (let j = 0; j < fullLength; j++) {
      const cell = cells[j] ?? "", known = shared[j].get(cell);
      if (cell.length > LIMITS["bytes per value"]) checkLimit("bytes per value", cell.length, "a value");
      if (known === undefined && shared[j].size < MOST_SHARED) shared[j].set(cell, cell);
      columns[j].push(known ?? cell);
    }
    if (lines.push(number) % 1024 === 0) tick(counted(lines.length, "row"));
  });
  if (!header) throw new ContentError("the file is empty.");
  const kept = columns.map((_, j) => j).filter((j) => header!.cells[j] || columns[j].some(Boolean));
  const names = columnNames(file, header, kept, columns);
  return { names, columns: kept.map((j) => columns[j]), lines, delimiter, notes };
}
