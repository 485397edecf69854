import type { Cell } from "../core/cell.ts";
import { ArgumentError } from "../core/errors.ts";
import { checkArgument, is, wrongArgument } from "../core/options.ts";
import { distinctNames, grouped, listOf, quote } from "../core/text.ts";
import { range } from "../math/vectors.ts";
import { type Block, leftOutOfView } from "../view/blocks.ts";
import { Displayable } from "../view/displayable.ts";
import { frameOf } from "./frame.ts";
import { cellSeries, type DataFrame, type Series } from "./polars.ts";

/** How a table is shown. */
export interface TableStyle {
  /** The heading. */
  title?: string;
  /** Lines under the table. */
  notes?: readonly string[];
  /** What stands for an empty cell. */
  blank?: string;
  /** The most rows to show; 30 by default. */
  rows?: number;
  /** The first of the columns that hold the user's own values, which are shown with all the digits that they need. */
  exactFrom?: number;
}

/** A column's cells, or a function that makes them when they are first wanted. */
export type TableColumn = readonly Cell[] | Float64Array | (() => readonly Cell[]);

const SHOWN_COLUMNS = 30;

/** The line under a cut table. */
export function omissions(rows: number, columns: number): Block[] {
  const cut = leftOutOfView(rows, columns);
  return cut ? [{ text: `… ${cut} not shown; .df has everything.` }] : [];
}

/** A polars column has one type, so dates among numbers get a column of their own. */
function seriesFor(name: string, cells: readonly Cell[] | Float64Array): Series[] {
  const isMixed = Array.isArray(cells) && cells.some((cell) => cell instanceof Date) &&
    cells.some((cell) => typeof cell === "number") && !cells.some((cell) => typeof cell === "string");
  if (!isMixed) return [cellSeries(name, cells)];
  const only = (isDate: boolean): Cell[] => cells.map((cell) => cell instanceof Date === isDate ? cell : null);
  return [cellSeries(name, only(false)), cellSeries(`${name} (date)`, only(true))];
}

/**
 * A result with rows and columns. It shows itself, iterates as records, and converts to a polars DataFrame.
 *
 * @example
 * ```ts
 * import { NaiveBayes, readArff } from "classlab";
 *
 * const counts = new NaiveBayes().train(await readArff("input/tennis_train.arff")).counts();
 * console.log(counts.column("Yes"), counts.row(1), counts.df.shape);
 * ```
 */
export class Table extends Displayable {
  /** The column names. */
  readonly columns: readonly string[];
  readonly #sources: TableColumn[];
  readonly #style: TableStyle;
  #df: DataFrame | undefined;

  /** A table from its columns. A name that repeats an earlier one gets a number. */
  constructor(columns: readonly (readonly [string, TableColumn])[], style: TableStyle = {}) {
    super();
    this.columns = distinctNames(columns.map(([name]) => name));
    this.#sources = columns.map(([, cells]) => cells);
    this.#style = style;
  }

  /** A table from its rows. */
  static fromRows(header: readonly string[], rows: readonly (readonly Cell[])[], style: TableStyle = {}): Table {
    return new Table(header.map((name, j) => [name, rows.map((row) => row[j])]), style);
  }

  #cells(column: number): readonly Cell[] | Float64Array {
    const source = this.#sources[column];
    return typeof source === "function" ? this.#sources[column] = source() : source;
  }

  /** The number of rows. */
  get length(): number {
    return this.columns.length > 0 ? this.#cells(0).length : 0;
  }

  /** The whole table as a polars DataFrame. */
  get df(): DataFrame {
    return this.#df ??= frameOf(this.columns.flatMap((name, j) => seriesFor(name, this.#cells(j))));
  }

  /** One column's cells. */
  column(name: string): Cell[] {
    const cells = this.#cells(this.columns.indexOf(name));
    if (!cells) {
      throw new ArgumentError(`No column is named ${quote(String(name))}. There are ${listOf(this.columns)}.`);
    }
    return Array.from<Cell>(cells);
  }

  /** One row, from 0, as a record. */
  row(index: number): Record<string, Cell> {
    checkRowIndex(index, this.length);
    return Object.fromEntries(this.columns.map((name, j) => [name, this.#cells(j)[index]]));
  }

  /** The first rows, all of which are shown. */
  head(rows = 5): Table {
    checkArgument("head", "the number of rows", rows, is.count);
    return new Table(this.columns.map((name, j) => [name, () => Array.from<Cell>(this.#cells(j).slice(0, rows))]), {
      ...this.#style,
      rows,
    });
  }

  /** The rows as records. */
  *[Symbol.iterator](): IterableIterator<Record<string, Cell>> {
    for (let i = 0; i < this.length; i++) yield this.row(i);
  }

  /** The rows as records, for `JSON.stringify`. */
  toJSON(): Record<string, Cell>[] {
    return [...this];
  }

  /** The first rows and columns, and how many are left out. */
  view(most: number = this.#style.rows ?? 30): Block[] {
    const { title, notes = [], blank, exactFrom } = this.#style;
    const cells = this.columns.slice(0, SHOWN_COLUMNS).map((_, j) => this.#cells(j));
    const rows = range(Math.min(most, this.length)).map((i) => cells.map((column) => column[i]));
    return [
      ...title ? [{ heading: title }] : [],
      rows.length
        ? { grid: { header: this.columns.slice(0, SHOWN_COLUMNS), rows, blank, exactFrom } }
        : { text: "No rows." },
      ...omissions(this.length - rows.length, this.columns.length - cells.length),
      ...notes.map((text) => ({ text })),
    ];
  }
}

/** Throws unless `index` is one of `length` rows. */
export function checkRowIndex(index: number, length: number): void {
  if (Number.isInteger(index) && index >= 0 && index < length) return;
  throw wrongArgument("row", "the index", index, `a whole number from 0 to under ${grouped(length)}`);
}
