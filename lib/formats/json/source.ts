// JSON lines, or an array of records, as a source of rows. A record within a record gives columns such as "address.city".
import { utf8Text } from "../../core/bytes.ts";
import { ContentError, FileError } from "../../core/errors.ts";
import { host } from "../../core/host.ts";
import { checkLimit } from "../../core/limits.ts";
import { isRecord } from "../../core/options.ts";
import { quote } from "../../core/text.ts";
import type { Block } from "../../data/reading/source.ts";
import { MemberNames, valuesColumn } from "../../data/records.ts";
import { ENCODING_ADVICE, expectedSize, utf8Chunks } from "../bytes.ts";
import { type FileSource, tableName } from "../file_source.ts";
import type { InputFile } from "../input_file.ts";
import { parseJson } from "./parse.ts";
import { RecordScanner, WANTED } from "./scanner.ts";

function parseRecord(text: string, file: string, line: number): Record<string, unknown> {
  try {
    return parseJson(text) as Record<string, unknown>;
  } catch (error) {
    throw new FileError(file, `the record is not valid JSON: ${quote((error as Error).message)}.`, line);
  }
}

/** Records gathered into columns. */
class RecordTable {
  /** Each row's line. */
  readonly lines: number[] = [];
  readonly #names = new MemberNames();
  readonly #columns = new Map<string, unknown[]>();
  /** The names that have had a record within them. */
  readonly #parents = new Set<string>();

  #addMembers(record: Record<string, unknown>, prefix: string, names: string[]): void {
    const row = this.lines.length;
    for (const key of Object.keys(record)) {
      const name = prefix + key;
      const value = record[key];
      if (isRecord(value)) {
        this.#parents.add(name);
        this.#addMembers(value, `${name}.`, names);
        continue;
      }
      if (!this.#columns.has(name)) this.#columns.set(name, []);
      const cells = this.#columns.get(name)!;
      if (cells.length > row) throw new ContentError(`two members of a record are both the column ${quote(name)}.`);
      while (cells.length < row) cells.push(null);
      cells.push(value);
      names.push(name);
    }
  }

  add(record: Record<string, unknown>, line: number): void {
    const names: string[] = [];
    this.#addMembers(record, "", names);
    this.#names.add(names);
    this.lines.push(line);
    checkLimit("cells per JSON file", this.lines.length * this.#columns.size, "the table");
  }

  /** A record that is null in some rows is no column of its own. */
  get columns(): [name: string, cells: unknown[]][] {
    return this.#names.inOrder.flatMap((name) => {
      const cells = this.#columns.get(name)!;
      while (cells.length < this.lines.length) cells.push(null);
      return this.#parents.has(name) && cells.every((cell) => cell === null) ? [] : [[name, cells]];
    });
  }
}

/** The rows of a file that is one record: those of its only array of records, as in {"data": [...]}, or else itself. */
function rowsWithin(only: Record<string, unknown>): Record<string, unknown>[] {
  const members = Object.values(only);
  const tables = members.filter((member) => Array.isArray(member) && member.length > 0 && member.every(isRecord));
  if (tables.length === 1) return tables[0] as Record<string, unknown>[];
  const holdsColumns = members.every((member) => Array.isArray(member) || (isRecord(member) && "0" in member));
  if (tables.length === 0 && !holdsColumns) return [only];
  throw new ContentError(
    `this is one record of several arrays or columns. ${WANTED} In pandas, that is orient="records".`,
  );
}

export async function jsonSource(input: InputFile, encoding: string | undefined): Promise<FileSource> {
  const file = input.path;
  const scanner = new RecordScanner(file);
  const table = new RecordTable();
  /** The first record waits until it is known not to be the only one. */
  let first: [Record<string, unknown>, number] | undefined;
  let size = 0;
  checkLimit("bytes per JSON file", expectedSize(input), "the file");
  for await (const chunk of utf8Chunks(input, encoding)) {
    checkLimit("bytes per JSON file", size += chunk.length, "the file");
    if (size === chunk.length && chunk.includes(0)) {
      throw new FileError(file, `the text is not UTF-8. ${ENCODING_ADVICE}`);
    }
    const { bytes, spans } = scanner.add(chunk);
    for (const [start, end, line] of spans) {
      const text = utf8Text(bytes.subarray(start, end));
      if (text.includes("\ufffd") && !host.isUtf8(bytes.subarray(start, end))) {
        throw new FileError(file, `the text is not valid UTF-8. ${ENCODING_ADVICE}`, line);
      }
      const record = parseRecord(text, file, line);
      if (first && table.lines.length === 0) table.add(...first);
      if (first) table.add(record, line);
      first ??= [record, line];
    }
  }
  scanner.end();
  if (!first) throw new ContentError(`the file has no records. ${WANTED}`);
  if (table.lines.length === 0) {
    const isOneRow = scanner.hasArray || /\.(jsonl|ndjson)(\.gz)?$/i.test(file);
    for (const record of isOneRow ? [first[0]] : rowsWithin(first[0])) table.add(record, first[1]);
  }
  return sourceOf(table, file, size);
}

function sourceOf(table: RecordTable, file: string, size: number): FileSource {
  const { lines } = table;
  const rows = lines.length;
  const columns = table.columns.map(([name, cells]) => valuesColumn(name, cells));
  // Where records share their lines, a line would not say which one is meant.
  const hasLines = lines.every((line, row) => line !== lines[row - 1]);
  const block: Block = {
    rows,
    bytes: size,
    expectedRows: rows,
    lineOf: (row) => row,
    cellsOf: (place) => columns[place].cells(),
  };
  return {
    file,
    name: tableName(file),
    columns,
    size,
    memoryNeeded: 0,
    notes: () => [],
    warnings: () => [],
    locate: (problem, row) =>
      row === undefined || hasLines
        ? new FileError(file, problem, lines[row!])
        : new FileError(file, `row ${row}: ${problem}`),
    async *blocks(): AsyncGenerator<Block> {
      yield block;
    },
  };
}
