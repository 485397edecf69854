// Feeding columns to the kernels, a panel of rows at a time.
import { infiniteValue } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { type Codes, type Column, firstEntry, isSparse, type SparseColumn } from "../../data/columns.ts";
import type { Address } from "../../math/kernels/kernels.ts";
import type { Workspace } from "../../math/kernels/workspace.ts";
import { padded } from "../../math/matrices.ts";
import type { RecipeStep } from "../../recipe/step.ts";
import { type GridAxis, nodesByCode, positionOf } from "../../recipe/steps/grid.ts";

/** A number becomes (x - center) * scale, and a missing one `gap`. The name is for errors. */
export interface Scaling {
  readonly name: string;
  readonly center: number;
  readonly scale: number;
  readonly gap: number;
}

/** A column of numbers. Without a scaling or an axis, the kernels see it as it is. */
export interface NumberInput {
  readonly column: Column;
  readonly scaling?: Scaling;
  /** Turns the cells into positions on an axis. */
  readonly located?: { readonly axis: GridAxis; readonly source: RecipeStep };
}

/** Some rows in the kernels' memory. Numeric columns are zero from `rows` up to `padded`. */
export interface Panel {
  readonly first: number;
  readonly rows: number;
  readonly padded: number;
  readonly numbers: Address;
  readonly codes: Address;
}

/** A panel of about this size stays in the processor's cache while several kernels go over it. */
const PANEL_BYTES = 2 ** 20;
const MOST_ROWS = 2048;
/** The kernels are slow on fewer rows than this, which only a very wide table gets. */
const USUAL_LEAST_ROWS = 64;
const VERY_WIDE_BYTES = 2 ** 17;
/** These cells after each column keep the columns from sharing cache sets. */
const SPARE_CELLS = 8;
const MOST_BYTES_KEPT = 2 ** 30;

function panelHeight(rows: number, rowBytes: number): number {
  const least = rowBytes > VERY_WIDE_BYTES ? 1 : USUAL_LEAST_ROWS;
  return padded(Math.min(rows || 1, MOST_ROWS, Math.max(least, PANEL_BYTES / rowBytes)));
}

function copySparse(cells: Float64Array, at: number, column: SparseColumn, { first, rows }: Panel): void {
  cells.fill(0, at, at + rows);
  for (let e = firstEntry(column, first); e < column.end && column.rows[e] < first + rows; e++) {
    cells[at + column.rows[e] - first] = column.values[e];
  }
}

export class Panels {
  /** The cells, and the bytes, from one column of a panel to the next. */
  readonly pitch: number;
  readonly stride: number;
  readonly codeSize: 1 | 4;
  /** The most rows in a panel. */
  readonly height: number;
  readonly #space: Workspace;
  readonly #numbers: readonly NumberInput[];
  readonly #codes: readonly Codes[];
  readonly #rows: number;
  readonly #address: Address;
  /** The bytes from one panel to the next if all are kept; 0 if they take turns in one place. */
  readonly #step: number;
  /** For each column that is located among knots, where those are. */
  readonly #knots: readonly Address[];
  #isLoaded = false;

  /** With `keep`, panels are made once, for a caller that goes over them many times. */
  constructor(space: Workspace, numbers: readonly NumberInput[], codes: readonly Codes[], rows: number, keep = false) {
    this.#space = space;
    this.#numbers = numbers;
    this.#knots = numbers.map(({ located }) => located && "knots" in located.axis ? space.put(located.axis.knots) : 0);
    this.#codes = codes;
    this.#rows = rows;
    this.codeSize = codes.some((column) => column instanceof Uint32Array) ? 4 : 1;
    const rowBytes = 8 * numbers.length + this.codeSize * codes.length;
    this.height = panelHeight(rows, rowBytes);
    this.pitch = this.height + SPARE_CELLS;
    this.stride = 8 * this.pitch;
    const panelBytes = 64 * Math.ceil(rowBytes * this.pitch / 64);
    const allBytes = panelBytes * Math.ceil(rows / this.height);
    const isKept = keep && space.size + allBytes <= MOST_BYTES_KEPT;
    this.#step = isKept ? panelBytes : 0;
    this.#address = space.reserve(isKept ? allBytes : panelBytes);
  }

  /** More columns of a panel's height, for results. */
  reserve(columns: number): Address {
    return this.#space.reserve(columns * this.stride);
  }

  /** `visit` must not reserve memory. */
  forEach(reporter: Reporter, visit: (panel: Panel) => void): void {
    let numbers = this.#address;
    for (let first = 0; first < this.#rows; first += this.height) {
      const rows = Math.min(this.height, this.#rows - first);
      const panel = { first, rows, padded: padded(rows), numbers, codes: numbers + this.#numbers.length * this.stride };
      if (!this.#isLoaded) {
        this.#loadNumbers(panel);
        this.#loadCodes(panel);
      }
      visit(panel);
      reporter.progress();
      numbers += this.#step;
    }
    this.#isLoaded = this.#step > 0;
  }

  #loadNumbers(panel: Panel): void {
    const { first, rows, padded, numbers } = panel;
    const { kernels } = this.#space;
    const cells = this.#space.doubles(numbers, this.#numbers.length * this.pitch);
    this.#numbers.forEach(({ column, scaling, located }, j) => {
      const at = j * this.pitch;
      if (isSparse(column)) copySparse(cells, at, column, panel);
      else cells.set((column as Float64Array).subarray(first, first + rows), at);
      if (scaling) {
        const hasInfinity = kernels.standardise(numbers + 8 * at, padded, scaling.center, scaling.scale, scaling.gap);
        if (hasInfinity) throw infiniteValue(scaling.name);
      }
      if (located) this.#locate(located, cells.subarray(at, at + rows), this.#knots[j]);
      if (rows < padded) cells.fill(0, at + rows, at + padded);
    });
  }

  #locate({ axis, source }: NumberInput["located"] & object, cells: Float64Array, knots: Address): void {
    if ("knots" in axis && axis.isStepped) {
      for (let i = 0; i < cells.length; i++) cells[i] = positionOf(axis, source, cells[i]);
      return;
    }
    if ("knots" in axis) {
      if (this.#space.kernels.locate(cells.byteOffset, cells.length, knots, axis.knots.length)) {
        throw infiniteValue(source.name);
      }
      return;
    }
    const nodes = nodesByCode(axis, source);
    for (let i = 0; i < cells.length; i++) cells[i] = nodes[Number.isNaN(cells[i]) ? nodes.length - 1 : cells[i] | 0];
  }

  #loadCodes({ first, rows, codes }: Panel): void {
    const CodeArray = this.codeSize === 1 ? Uint8Array : Uint32Array;
    const cells = new CodeArray(this.#space.buffer as ArrayBuffer, codes, this.#codes.length * this.pitch);
    this.#codes.forEach((column, j) => cells.set(column.subarray(first, first + rows), j * this.pitch));
  }
}
