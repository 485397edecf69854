import { grownShared, isShared } from "../../core/shared_arrays.ts";
import { type Codes, type Field, grown, newColumn, SparseBuilder } from "../../data/columns.ts";
import type { Attribute } from "../../schema/attribute.ts";
import type { Scanner } from "./scanner.ts";

/** The rows read so far. They are dense until the first sparse row, and all sparse from then on. */
export class RowStore {
  /** Whole rows, staged or stored. */
  rows = 0;
  /** How many rows to make room for when the stage is next emptied. */
  expectedRows = 0;
  readonly #attributes: readonly Attribute[];
  readonly #scanner: Scanner;
  #stored = 0;
  #dense: (Codes | Float64Array)[] = [];
  #sparse: SparseBuilder | undefined;
  #strings = new Map<number, (string | null)[]>();
  #weights: number[] | undefined;

  constructor(attributes: readonly Attribute[], scanner: Scanner) {
    this.#attributes = attributes;
    this.#scanner = scanner;
  }

  get isSparse(): boolean {
    return this.#sparse !== undefined;
  }

  /** The rows that wait in the scanner's memory. */
  get staged(): number {
    return this.rows - this.#stored;
  }

  /** Sets a cell of the row being read; NaN is missing. */
  set(column: number, value: number): void {
    if (this.#sparse) return this.#sparse.add(this.rows, column, value);
    const missing = this.#attributes[column].values?.length ?? NaN;
    this.#scanner.staged[column][this.staged] = Number.isNaN(value) ? missing : value;
  }

  setString(column: number, text: string | null): void {
    this.#stringsOf(column).push(text);
  }

  setWeight(weight: number): void {
    (this.#weights = padTo(this.#weights ?? [], this.rows, 1)).push(weight);
  }

  /** A string column up to the row being read. Sparse rows that left it out have "". */
  #stringsOf(column: number): (string | null)[] {
    if (!this.#strings.has(column)) this.#strings.set(column, []);
    return padTo(this.#strings.get(column)!, this.rows, "");
  }

  /** Counts in rows whose cells are all set. */
  commit(rows: number): void {
    this.rows += rows;
    if (this.staged === this.#scanner.capacity) {
      this.#emptyStage(Math.max(this.expectedRows, Math.ceil(1.5 * this.rows)));
    }
  }

  #emptyStage(room: number): void {
    if (this.#sparse || this.staged === 0) return;
    this.#scanner.staged.forEach((cells, j) => {
      if (this.#attributes[j].type === "string") return;
      this.#roomyColumn(j, room).set(cells.subarray(0, this.staged), this.#stored);
    });
    this.#stored = this.rows;
  }

  /** A dense column that holds all the rows, and `room` if it had to grow. */
  #roomyColumn(j: number, room: number): Codes | Float64Array {
    const earlier = this.#dense[j] ?? newColumn(this.#attributes[j], 0);
    if (earlier.length >= this.rows) return earlier;
    return this.#dense[j] = grown(earlier.subarray(0, this.#stored), room);
  }

  /** The columns with room for so many rows, for other threads to write the next ones into. */
  share(room: number): (Codes | Float64Array)[] {
    this.#emptyStage(this.rows);
    if (this.#dense.every((cells) => isShared(cells) && cells.length >= room)) return this.#dense;
    return this.#dense = grownShared(this.#dense.map((cells) => cells.subarray(0, this.rows)), room);
  }

  /** Counts in the rows that they wrote. */
  adopt(rows: number): void {
    this.#stored = this.rows += rows;
  }

  makeSparse(): void {
    if (this.#sparse) return;
    this.#emptyStage(this.rows);
    const sparse = this.#sparse = new SparseBuilder();
    this.#dense.forEach((cells, j) => {
      const missing = this.#attributes[j].values?.length;
      for (let row = 0; row < this.rows; row++) sparse.add(row, j, cells[row] === missing ? NaN : cells[row]);
    });
    this.#dense = [];
  }

  /** Hands over the rows. The store is not to be used again. */
  finish(): { fields: Field[]; rows: number; weights?: Float64Array } {
    this.#emptyStage(this.rows);
    const { rows } = this;
    const sparse = this.#sparse?.finish(this.#attributes.length);
    const fields = this.#attributes.map((attribute, j) => ({
      attribute,
      column: attribute.type === "string"
        ? this.#stringsOf(j)
        : sparse?.[j] ?? this.#dense[j]?.subarray(0, rows) ?? newColumn(attribute, 0),
    }));
    return { fields, rows, weights: this.#weights && Float64Array.from(padTo(this.#weights, rows, 1)) };
  }
}

function padTo<T>(items: T[], length: number, filler: T): T[] {
  while (items.length < length) items.push(filler);
  return items;
}
