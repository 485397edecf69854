// A Parquet file as a source of rows, a row group at a time. hyparquet does the decoding.
import {
  type AsyncBuffer,
  type ColumnData,
  type FileMetaData,
  parquetMetadataAsync,
  type ParquetParsers,
  parquetRead,
  parquetSchema,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { ClasslabError, ContentError, FileError } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";
import { quote } from "../../core/text.ts";
import type { Block, Cells } from "../../data/reading/source.ts";
import { MOST_CODED } from "../../data/source_column.ts";
import { sum } from "../../math/vectors.ts";
import { type FileSource, tableName } from "../file_source.ts";
import type { InputFile } from "../input_file.ts";
import { annotationsOf } from "./annotations.ts";
import { asDigits, describeColumn, isWideInteger, type ParquetColumn } from "./columns.ts";

/** Times stay numbers, since a Date for each cell would be most of the work. JSON stays text. */
const PARSERS: Partial<ParquetParsers> = {
  dateFromDays: (days) => days * 86_400_000,
  timestampFromMilliseconds: Number,
  timestampFromMicroseconds: (time) => Math.floor(Number(time) / 1000),
  timestampFromNanoseconds: (time) => Math.floor(Number(time / 1000n) / 1000),
  jsonFromBytes: (bytes) => bytes,
};

const UNNAMED_INDEX = /^__index_level_\d+__$/;

export interface ParquetFile extends FileSource {
  readonly rows: number;
  readonly columns: readonly ParquetColumn[];
}

interface Group {
  readonly start: number;
  readonly rows: number;
}

/** What goes wrong in decoding means that the file is damaged, unless it is the system's error or already ours. */
function asDamage(error: unknown): never {
  if (error instanceof ClasslabError || /^E[A-Z]+$/.test((error as { code?: string }).code ?? "")) throw error;
  throw new ContentError(`this is not a whole Parquet file: ${quote((error as Error).message, 200)}.`);
}

/** The pages of some columns in a row group, by name. */
async function readPages(
  file: AsyncBuffer,
  metadata: FileMetaData,
  columns: string[],
  { start, rows }: Group,
): Promise<Map<string, ColumnData[]>> {
  const pages = new Map(columns.map((name) => [name, [] as ColumnData[]]));
  const onChunk = (page: ColumnData): unknown => pages.get(page.columnName)!.push(page);
  const options = { file, metadata, columns, compressors, parsers: PARSERS as ParquetParsers, utf8: false, onChunk };
  if (columns.length > 0) await parquetRead({ ...options, rowStart: start, rowEnd: start + rows });
  for (const [name, own] of pages) {
    if (sum(own.map(({ columnData }) => columnData.length)) === rows) continue;
    throw new ContentError(`this is not a whole Parquet file: column ${quote(name)} lacks rows after row ${start}.`);
  }
  return pages;
}

/** Undefined if there are too many distinct values. */
function codedCells(
  pages: readonly ColumnData[],
  { cellOf }: ParquetColumn,
  { start, rows }: Group,
): Cells | undefined {
  const places = new Map<unknown, number>([[null, 0], [undefined, 0]]);
  const texts: (string | null)[] = [null];
  const codes = new Uint32Array(rows);
  for (const { columnData: values, rowStart } of pages) {
    for (let i = 0; i < values.length; i++) {
      let code = places.get(values[i]);
      if (code === undefined) {
        if (texts.length === MOST_CODED) return undefined;
        code = texts.push(cellOf(values[i] as never) as string) - 1;
        places.set(values[i], code);
      }
      codes[rowStart - start + i] = code;
    }
  }
  return { texts, codes };
}

function stringCells(pages: readonly ColumnData[], { cellOf }: ParquetColumn, { start, rows }: Group): Cells {
  const cells = new Array<string | null>(rows).fill(null);
  for (const { columnData: values, rowStart } of pages) {
    for (let i = 0; i < values.length; i++) {
      if (values[i] !== null && values[i] !== undefined) {
        cells[rowStart - start + i] = cellOf(values[i] as never) as string;
      }
    }
  }
  return cells;
}

/** From their two halves, which is several times faster than making a BigInt of each. */
function copyIntegers(values: BigInt64Array, cells: Float64Array): void {
  const halves = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  for (let i = 0; i < values.length; i++) cells[i] = halves[2 * i + 1] * 2 ** 32 + (halves[2 * i] >>> 0);
}

function copyNumbers(values: ArrayLike<unknown>, cells: Float64Array): void {
  for (let i = 0; i < values.length; i++) {
    const value = values[i] ?? NaN;
    cells[i] = typeof value === "number" ? value : Number(value);
  }
}

function numberCells(pages: readonly ColumnData[], { cellOf }: ParquetColumn, { start, rows }: Group): Cells {
  const cells = new Float64Array(rows);
  for (const { columnData: values, rowStart } of pages) {
    const own = cells.subarray(rowStart - start);
    if (cellOf !== Number) {
      own.set(Array.from(values, (value) => value === null ? NaN : cellOf(value as never) as number));
    } else if (values instanceof BigInt64Array) copyIntegers(values, own);
    else if (Array.isArray(values) || values instanceof BigUint64Array) copyNumbers(values, own);
    else own.set(values as Float64Array);
  }
  return cells;
}

function cellsIn(pages: readonly ColumnData[], column: ParquetColumn, group: Group): Cells {
  if (column.holds === "numeric" || column.holds === "date") return numberCells(pages, column, group);
  return codedCells(pages, column, group) ?? stringCells(pages, column, group);
}

function isVast(value: unknown): boolean {
  return Math.abs(Number(value)) > Number.MAX_SAFE_INTEGER;
}

/** Whether a column of integers goes past 2^53: by the file's statistics, or where it has none, by the values. */
async function hasUnsafeIntegers(
  file: AsyncBuffer,
  metadata: FileMetaData,
  name: string,
  leaf: number,
  groups: readonly Group[],
): Promise<boolean> {
  for (const [index, group] of groups.entries()) {
    const { min_value, max_value } = metadata.row_groups[index].columns[leaf].meta_data?.statistics ?? {};
    const isKnown = min_value !== undefined && max_value !== undefined;
    const pages = isKnown || group.rows === 0 ? [] : (await readPages(file, metadata, [name], group)).get(name)!;
    if (
      isVast(min_value) || isVast(max_value) ||
      pages.some(({ columnData }) => Array.from<unknown>(columnData).some(isVast))
    ) return true;
  }
  return false;
}

/** Reads the file's description of itself. */
export function parquetSource(input: InputFile): Promise<ParquetFile> {
  return describeFile(input).catch(asDamage);
}

async function describeFile(input: InputFile): Promise<ParquetFile> {
  const { path, size: byteLength } = input;
  const file: AsyncBuffer = { byteLength, slice: (start, end = byteLength) => input.range(start, end).buffer };
  const metadata = await parquetMetadataAsync(file);
  const trees = parquetSchema(metadata).children;
  const annotations = annotationsOf(metadata);
  checkLimit("columns", trees.length, "the file");
  let totalRows = 0;
  const groups = metadata.row_groups.map(({ num_rows }) => {
    const group = { start: totalRows, rows: Number(num_rows) };
    if (!(group.rows >= 0)) throw new RangeError("a row group has no number of rows");
    totalRows += group.rows;
    return group;
  });
  const leaves = new Map(
    metadata.row_groups[0]?.columns.map(({ meta_data }, leaf) => [meta_data?.path_in_schema[0], leaf]),
  );
  const { indexNames, range } = annotations;
  const stored: ParquetColumn[] = [];
  for (const tree of trees) {
    const { name } = tree.element;
    const column = { ...describeColumn(tree, annotations), isIndex: indexNames.has(name) && UNNAMED_INDEX.test(name) };
    const mayBeVast = column.holds === "numeric" && !column.unit && isWideInteger(tree.element);
    const isCode = mayBeVast && await hasUnsafeIntegers(file, metadata, name, leaves.get(name)!, groups);
    stored.push(isCode ? asDigits(column, tree.element) : column);
  }
  // An index with a name comes first, as in the CSV file that pandas would write.
  const isCounted = range && !leaves.has(range.name) &&
    Math.ceil((range.stop - range.start) / range.step) === totalRows;
  const counted: ParquetColumn[] = isCounted ? [{ name: range.name, holds: "numeric", cellOf: Number }] : [];
  const columns = [
    ...counted,
    ...stored.sort((a, b) => Number(indexNames.has(b.name)) - Number(indexNames.has(a.name))),
  ];

  async function readCells(wanted: readonly number[], group: Group): Promise<Map<number, Cells>> {
    const names = new Set(wanted.filter((place) => place >= counted.length).map((place) => columns[place].name));
    const pages = await readPages(file, metadata, [...names], group);
    const cellsOf = (column: ParquetColumn): Cells =>
      names.has(column.name)
        ? cellsIn(pages.get(column.name)!, column, group)
        : new Float64Array(group.rows).map((_, row) => range!.start + range!.step * (group.start + row));
    return new Map(wanted.map((place) => [place, cellsOf(columns[place])]));
  }

  async function* blocks(_space: unknown, wanted: readonly number[]): AsyncGenerator<Block> {
    for (const group of groups.filter(({ rows }) => rows > 0)) {
      const bytes = 8 * group.rows * columns.length;
      checkLimit("bytes held in memory after decompression", bytes, "a row group");
      const cells = await readCells(wanted, group).catch(asDamage);
      yield {
        rows: group.rows,
        bytes,
        expectedRows: totalRows,
        lineOf: (row) => group.start + row,
        cellsOf: (place) => cells.get(place)!,
      };
    }
  }

  const decodedBytes = sum(metadata.row_groups.map(({ total_byte_size }) => Number(total_byte_size)));
  return {
    file: path,
    name: tableName(path),
    rows: totalRows,
    columns,
    size: 8 * totalRows * columns.length,
    memoryNeeded: Math.max(8 * totalRows * columns.length, decodedBytes),
    notes: () => [],
    warnings: () => [],
    locate: (problem, row) => new FileError(path, row === undefined ? problem : `row ${row}: ${problem}`),
    blocks,
  };
}
