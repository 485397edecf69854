import type { Reporter } from "../core/reporter.ts";
import { checkStop } from "../core/stop.ts";
import { Workspace } from "./kernels/workspace.ts";
import { indicesWhere } from "./vectors.ts";

/** How many rows the kernel is given between two reports of progress. */
const ROWS_AT_ONCE = 16;

/** The sum of matrix[row + j] * x[j] for j from `from` up to `to`. Four sums run side by side, since one would wait for itself. */
function partialDot(matrix: Float64Array, row: number, x: Float64Array, from: number, to: number): number {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  let j = from;
  for (; j + 4 <= to; j += 4) {
    a += matrix[row + j] * x[j];
    b += matrix[row + j + 1] * x[j + 1];
    c += matrix[row + j + 2] * x[j + 2];
    d += matrix[row + j + 3] * x[j + 3];
  }
  for (; j < to; j++) a += matrix[row + j] * x[j];
  return a + b + c + d;
}

/** A = L L' for a symmetric matrix. A row that earlier rows explain gets a zero pivot, and is 0 in every solution. */
export class Cholesky {
  readonly size: number;
  readonly #lower: Float64Array;

  /** `tolerance` is the share of a diagonal cell that must be left unexplained. Only the lower triangle is read. */
  constructor(matrix: Float64Array, reporter?: Reporter, tolerance = 1e-13) {
    const size = Math.sqrt(matrix.length);
    this.size = size;
    this.#lower = Workspace.borrow((space) => {
      const address = space.put(matrix);
      for (let from = 0; from < size; from += ROWS_AT_ONCE) {
        space.kernels.cholesky(address, size, from, Math.min(size, from + ROWS_AT_ONCE), tolerance);
        reporter?.progress();
      }
      return space.doubles(address, matrix.length).slice();
    });
  }

  #pivot(i: number): number {
    return this.#lower[i * this.size + i];
  }

  /** The rows that earlier rows do not explain. */
  get independent(): number[] {
    return indicesWhere(this.size, (i) => this.#pivot(i) > 0);
  }

  /** ln |A| = 2 (the sum of ln L[i][i]) */
  get logDeterminant(): number {
    let total = 0;
    for (let i = 0; i < this.size; i++) total += 2 * Math.log(this.#pivot(i));
    return total;
  }

  /** A matrix R with A^-1 = R R'. So a cell of the inverse is the dot product of two of its rows. */
  inverseRoots(): Float64Array {
    const { size } = this;
    return Workspace.borrow((space) => {
      const factor = space.put(this.#lower);
      const roots = space.reserve(8 * size * size);
      for (let from = 0; from < size; from += ROWS_AT_ONCE) {
        space.kernels.invertFactor(roots, factor, size, from, Math.min(size, from + ROWS_AT_ONCE));
        checkStop();
      }
      return space.doubles(roots, size * size).slice();
    });
  }

  /** The x with L x = b, by forward substitution. */
  solveLower(b: Float64Array): Float64Array {
    const { size } = this;
    const lower = this.#lower;
    const x = b.slice();
    const first = Math.max(0, x.findIndex((value) => value !== 0));
    for (let i = first; i < size; i++) {
      const rest = x[i] - partialDot(lower, i * size, x, first, i);
      x[i] = this.#pivot(i) > 0 ? rest / this.#pivot(i) : 0;
    }
    return x;
  }

  /** The x with A x = b, by forward and then back substitution. */
  solve(b: Float64Array): Float64Array {
    const { size } = this;
    const lower = this.#lower;
    const x = this.solveLower(b);
    for (let i = size - 1; i >= 0; i--) {
      const value = this.#pivot(i) > 0 ? x[i] / this.#pivot(i) : 0;
      x[i] = value;
      for (let j = 0; j < i; j++) x[j] -= lower[i * size + j] * value;
    }
    return x;
  }
}
