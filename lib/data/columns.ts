// How a column's cells are stored, and the operations that depend on that.
import type { Cell } from "../core/cell.ts";
import { firstAtLeast, pick } from "../math/vectors.ts";
import type { Attribute } from "../schema/attribute.ts";

/** Nominal cells as places among the declared labels. One past the last label means missing. */
export type Codes = Uint8Array | Uint32Array;

/** Entries `start` to `end` of arrays that many columns share. Rows ascend. Other cells are 0; NaN is missing. */
export interface SparseColumn {
  readonly rows: Uint32Array;
  readonly values: Float64Array;
  readonly start: number;
  readonly end: number;
}

/** Codes, numbers (dates in milliseconds; NaN is missing) or strings. */
export type DenseColumn = Codes | Float64Array | (string | null)[];

/** @internal */
export type Column = DenseColumn | SparseColumn;

/** A column with its name and type. */
export interface Field {
  readonly attribute: Attribute;
  readonly column: Column;
}

export function isSparse(column: Column): column is SparseColumn {
  return (column as SparseColumn).rows !== undefined;
}

/** The bytes in a code, for so many labels and the code for missing. */
export function codeSize(labels: number): 1 | 4 {
  return labels < 256 ? 1 : 4;
}

export function newCodes(labels: number, rows: number): Codes {
  return codeSize(labels) === 1 ? new Uint8Array(rows) : new Uint32Array(rows);
}

export function newColumn(attribute: Attribute, rows: number): DenseColumn {
  if (attribute.type === "string") return new Array(rows).fill("");
  return attribute.values ? newCodes(attribute.values.length, rows) : new Float64Array(rows);
}

/** A column with every cell stored. Pass the number of labels for a nominal one. */
export function dense(column: Column, rows: number): Float64Array;
export function dense(column: Column, rows: number, labels: number): Codes;
export function dense(column: Column, rows: number, labels?: number): DenseColumn;
export function dense(column: Column, rows: number, labels?: number): DenseColumn {
  if (!isSparse(column)) return column;
  const cells = labels === undefined ? new Float64Array(rows) : newCodes(labels, rows);
  for (let e = column.start; e < column.end; e++) {
    cells[column.rows[e]] = Number.isNaN(column.values[e]) ? labels ?? NaN : column.values[e];
  }
  return cells;
}

/** The first entry at or after `row`. */
export function firstEntry({ rows, start, end }: SparseColumn, row: number): number {
  return firstAtLeast(rows, row, start, end);
}

/** One cell as it is stored, dense or not. */
export function storedAt(column: Column, row: number): number | string | null {
  if (!isSparse(column)) return column[row];
  const entry = firstEntry(column, row);
  return entry < column.end && column.rows[entry] === row ? column.values[entry] : 0;
}

/** The same for a column of numbers or codes. */
export function numberAt(column: Column, row: number): number {
  return storedAt(column, row) as number;
}

/** One cell as a user sees it. */
export function numbersAt(column: Column, rows: readonly number[]): Float64Array {
  const cells = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) cells[i] = numberAt(column, rows[i]);
  return cells;
}

export function cellAt({ attribute, column }: Field, row: number): Cell {
  const stored = storedAt(column, row);
  if (typeof stored !== "number") return stored;
  if (attribute.values) return attribute.values[stored] ?? null;
  return Number.isNaN(stored) ? null : attribute.type === "date" ? new Date(stored) : stored;
}

/** Whether any of a column's cells is not missing. `labels` is the number of them, for a nominal one. */
export function hasValue(column: Column, rows: number, labels?: number): boolean {
  if (isSparse(column) && column.end - column.start < rows) return true;
  const cells = isSparse(column) ? column.values.subarray(column.start, column.end) : column;
  for (const cell of cells) if (cell !== null && cell !== "" && cell !== labels && !Number.isNaN(cell)) return true;
  return false;
}

export function countMissing({ attribute, column }: Field): number {
  const cells = isSparse(column) ? column.values.subarray(column.start, column.end) : column;
  const absent = attribute.values?.length ?? null;
  let missing = 0;
  for (let i = 0; i < cells.length; i++) if (cells[i] === absent || Number.isNaN(cells[i])) missing++;
  return missing;
}

/** Whether a sparse column has so few cells stored that it is faster, and no less exact, to leave it sparse. */
export function isThin(column: Column, rows: number): column is SparseColumn {
  return isSparse(column) && column.end - column.start <= rows / 4;
}

/** The total weight of each code from 0 to `labels`; the last is that of the missing cells. */
export function weighCodes(codes: Codes, labels: number, weights?: Float64Array): Float64Array {
  const totals = new Float64Array(labels + 1);
  if (weights) {
    for (let i = 0; i < codes.length; i++) totals[codes[i]] += weights[i];
  } else {
    for (let i = 0; i < codes.length; i++) totals[codes[i]]++;
  }
  return totals;
}

/** The cells at `rows`, of a dense column. */
export function gather<T extends DenseColumn>(column: T, rows: ArrayLike<number>): T {
  // A loop that only ever sees one type of array is several times as fast.
  if (column instanceof Float64Array) return pick(column, rows) as T;
  const cells = new (column.constructor as new (length: number) => T)(rows.length);
  for (let i = 0; i < rows.length; i++) cells[i] = column[rows[i]];
  return cells;
}

/** Copies parts of sparse columns into arrays that they share. */
class EntryCopier {
  #rows = new Uint32Array(0);
  #values = new Float64Array(0);
  #used = 0;

  /** Entries `from` to `to`, of which at most `most` stay. `placeOf` gives a row's new place, or -1 to leave it out. */
  copy(column: SparseColumn, from: number, to: number, most: number, placeOf: (row: number) => number): SparseColumn {
    if (this.#used + most > this.#rows.length) {
      const size = Math.max(most, 2 * this.#rows.length);
      this.#rows = new Uint32Array(size);
      this.#values = new Float64Array(size);
      this.#used = 0;
    }
    const rows = this.#rows;
    const values = this.#values;
    const start = this.#used;
    let end = start;
    for (let e = from; e < to; e++) {
      const place = placeOf(column.rows[e]);
      if (place < 0) continue;
      rows[end] = place;
      values[end++] = column.values[e];
    }
    this.#used = end;
    return { rows, values, start, end };
  }
}

type RowPicker = <T extends Column>(column: T) => T;

/** A function that keeps the cells at `rows`, which must ascend, of any column of `total` rows. */
export function rowTaker(rows: ArrayLike<number>, total: number): RowPicker {
  const copier = new EntryCopier();
  let places: Int32Array | undefined;
  const placeOf = (row: number): number => places![row];
  const takeSparse = (column: SparseColumn): SparseColumn => {
    if (!places) {
      places = new Int32Array(total).fill(-1);
      for (let i = 0; i < rows.length; i++) places[rows[i]] = i;
    }
    const { start, end } = column;
    return copier.copy(column, start, end, Math.min(rows.length, end - start), placeOf);
  };
  return (column) => (isSparse(column) ? takeSparse(column) : gather(column, rows)) as typeof column;
}

/** The same for a run of rows, of columns that are not strings. Dense ones are not copied. */
export function rowSlicer(from: number, to: number): RowPicker {
  const copier = new EntryCopier();
  const placeOf = (row: number): number => row - from;
  const sliceSparse = (column: SparseColumn): SparseColumn => {
    const start = firstEntry(column, from);
    const end = firstEntry(column, to);
    return copier.copy(column, start, end, end - start, placeOf);
  };
  return (column) =>
    (isSparse(column) ? sliceSparse(column) : (column as Float64Array).subarray(from, to)) as typeof column;
}

/** A longer array that begins with the cells of `cells`. */
export function grown<T extends Codes | Uint16Array | Float64Array>(cells: T, length: number): T {
  const longer = new (cells.constructor as new (length: number) => T)(length);
  longer.set(cells);
  return longer;
}

/** Collects entries in any order of columns, rows ascending within each, and sorts them into sparse columns. */
export class SparseBuilder {
  #rows = new Uint32Array(256);
  #columns = new Uint32Array(256);
  #values = new Float64Array(256);
  size = 0;

  add(row: number, column: number, value: number): void {
    if (value === 0) return;
    if (this.size === this.#rows.length) {
      this.#rows = grown(this.#rows, 2 * this.size);
      this.#columns = grown(this.#columns, 2 * this.size);
      this.#values = grown(this.#values, 2 * this.size);
    }
    this.#rows[this.size] = row;
    this.#columns[this.size] = column;
    this.#values[this.size++] = value;
  }

  /** A counting sort by column. */
  finish(columnCount: number): SparseColumn[] {
    const rows = new Uint32Array(this.size);
    const values = new Float64Array(this.size);
    const ends = new Uint32Array(columnCount + 1);
    const columns: SparseColumn[] = [];
    for (let e = 0; e < this.size; e++) ends[this.#columns[e] + 1]++;
    for (let j = 0; j < columnCount; j++) {
      ends[j + 1] += ends[j];
      columns.push({ rows, values, start: ends[j], end: ends[j + 1] });
    }
    for (let e = 0; e < this.size; e++) {
      const at = ends[this.#columns[e]]++;
      rows[at] = this.#rows[e];
      values[at] = this.#values[e];
    }
    return columns;
  }
}

/** Replaces each code by its entry in a table, in place unless there is a `column` to write to. */
export function renumber(codes: Codes, table: Uint32Array, column: Codes = codes): Codes {
  if (column === codes && table.every((code, i) => code === i)) return column;
  for (let row = 0; row < codes.length; row++) column[row] = table[codes[row]];
  return column;
}
