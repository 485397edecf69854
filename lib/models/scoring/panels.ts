import { type Codes, type Column, firstEntry, isSparse } from "../../data/columns.ts";
import { padded } from "../../math/matrices.ts";
import type { Workspace } from "../../math/workspace.ts";
import { tick } from "../../support/progress.ts";
import { infiniteValue } from "../contract/moments.ts";

/** A column that the kernels see as (x - center) * scale, with `gap` for a missing cell. Without a scale, as it is. */
export interface NumberInput {
  column: Column;
  scaling?: { name: string; center: number; scale: number; gap: number };
}

/** Some rows in the kernels' memory. Numeric columns are zero from `rows` up to `padded`. */
export interface Panel {
  first: number;
  rows: number;
  padded: number;
  /** The address of the numeric columns. */
  numbers: number;
  /** The address of the codes. */
  codes: number;
}

/** A panel of about this size stays in the processor's cache while several kernels go over it. */
const PANEL_BYTES = 2 ** 20;
const MOST_BYTES_KEPT = 2 ** 30;

/** Feeds columns to the kernels a panel of rows at a time. */
export class Panels {
  /** The bytes from one column of a panel to the next. */
  readonly stride: number;
  readonly codeSize: 1 | 4;
  readonly #space: Workspace;
  readonly #numbers: readonly NumberInput[];
  readonly #codes: readonly Codes[];
  readonly #total: number;
  readonly #height: number;
  readonly #address: number;
  /** The bytes from one panel to the next if all are kept; 0 if they take turns in one place. */
  readonly #step: number;
  #loaded = false;

  /** With `keep`, panels are made once, for a caller that goes over them many times. */
  constructor(space: Workspace, numbers: readonly NumberInput[], codes: readonly Codes[], rows: number, keep = false) {
    [this.#space, this.#numbers, this.#codes, this.#total] = [space, numbers, codes, rows];
    this.codeSize = codes.some((column) => column instanceof Uint32Array) ? 4 : 1;
    const rowBytes = 8 * numbers.length + this.codeSize * codes.length;
    this.#height = padded(Math.min(rows || 1, 2048, Math.max(rowBytes > 2 ** 17 ? 8 : 64, PANEL_BYTES / rowBytes)));
    this.stride = 8 * (this.#height + 8); // The spare cells keep columns from sharing cache sets.
    const bytes = 8 * padded(rowBytes * this.stride / 64), count = Math.ceil(rows / this.#height);
    this.#step = keep && bytes * count <= MOST_BYTES_KEPT ? bytes : 0;
    this.#address = space.reserve(this.#step ? bytes * count : bytes);
  }

  /** The address of more columns of a panel's height, for results. */
  reserve(columns: number): number {
    return this.#space.reserve(columns * this.stride);
  }

  /** `visit` must not reserve memory. */
  forEach(visit: (panel: Panel) => void): void {
    for (let first = 0, numbers = this.#address; first < this.#total; first += this.#height, numbers += this.#step) {
      const rows = Math.min(this.#height, this.#total - first);
      const panel = { first, rows, padded: padded(rows), numbers, codes: numbers + this.#numbers.length * this.stride };
      if (!this.#loaded) this.#load(panel);
      visit(panel);
      tick();
    }
    this.#loaded = this.#step > 0;
  }

  #load({ first, rows, padded, numbers, codes }: Panel): void {
    const space = this.#space, pitch = this.stride / 8, doubles = space.doubles(numbers, this.#numbers.length * pitch);
    this.#numbers.forEach(({ column, scaling }, j) => {
      const at = j * pitch;
      if (isSparse(column)) {
        doubles.fill(0, at, at + rows);
        for (let e = firstEntry(column, first); e < column.end && column.rows[e] < first + rows; e++) {
          doubles[at + column.rows[e] - first] = column.values[e];
        }
      } else doubles.set((column as Float64Array).subarray(first, first + rows), at);
      if (scaling && space.kernels.standardise(numbers + 8 * at, padded, scaling.center, scaling.scale, scaling.gap)) {
        throw infiniteValue(scaling.name);
      }
      if (rows < padded) doubles.fill(0, at + rows, at + padded);
    });
    const cells = new (this.codeSize === 1 ? Uint8Array : Uint32Array)(
      space.buffer as ArrayBuffer,
      codes,
      this.#codes.length * pitch,
    );
    this.#codes.forEach((column, j) => cells.set(column.subarray(first, first + rows), j * pitch));
  }
}
