// Matrices are Float64Arrays, row after row.
import { tick } from "../support/progress.ts";
import { greatest, indicesWhere, range, rowOf, transposed } from "./vectors.ts";
import { Workspace } from "./workspace.ts";

/** Rounds up to the multiple of 8 that the kernels work in. */
export function padded(length: number): number {
  return Math.ceil(length / 8) * 8;
}

/** A B' for matrices with `width` columns: the dot product of each row of `a` with each row of `b`. */
export function rowProducts(a: Float64Array, b: Float64Array, width: number): Float64Array {
  if (width === 0) return new Float64Array(0);
  return Workspace.borrow((space) => {
    const stride = padded(width), [aRows, bRows] = [a.length / width, b.length / width];
    const [left, right] = [a, b].map((matrix) => {
      const rows = matrix.length / width, address = space.reserve(rows * stride * 8);
      const cells = space.doubles(address, rows * stride);
      for (let i = 0; i < rows; i++) cells.set(rowOf(matrix, i, width), i * stride);
      return address;
    });
    const out = space.reserve(aRows * bRows * 8);
    for (let i = 0; i < aRows; i += 64, tick()) {
      const count = Math.min(64, aRows - i);
      space.kernels.addProducts(out + i * bRows * 8, left + i * stride * 8, count, right, bRows, stride, stride * 8, 0);
    }
    return space.doubles(out, aRows * bRows).slice();
  });
}

/** The rows and columns `keep` of a square matrix. */
export function submatrix(matrix: Float64Array, size: number, keep: readonly number[]): Float64Array {
  const result = new Float64Array(keep.length ** 2);
  for (let i = 0, at = 0; i < keep.length; i++) {
    for (let j = 0; j < keep.length; j++) result[at++] = matrix[keep[i] * size + keep[j]];
  }
  return result;
}

/** Adds `amount` to the diagonal of a square matrix, in place. */
export function addToDiagonal(matrix: Float64Array, amount: number): Float64Array {
  for (let at = 0, step = Math.sqrt(matrix.length) + 1; at < matrix.length; at += step) matrix[at] += amount;
  return matrix;
}

/** A = L L' for a symmetric matrix. A row that earlier rows explain gets a zero pivot, and is 0 in every solution. */
export class Cholesky {
  readonly size: number;
  readonly #lower: Float64Array;

  /** `tolerance` is the share of a diagonal cell that must be left unexplained. Only the lower triangle is read. */
  constructor(matrix: Float64Array, tolerance = 1e-13) {
    const size = this.size = Math.sqrt(matrix.length);
    this.#lower = Workspace.borrow((space) => {
      const address = space.put(matrix);
      for (let from = 0; from < size; from += 16, tick()) {
        space.kernels.cholesky(address, size, from, Math.min(size, from + 16), tolerance);
      }
      return space.doubles(address, matrix.length).slice();
    });
  }

  /** The rows that earlier rows do not explain. */
  get independent(): number[] {
    return indicesWhere(this.size, (i) => this.#lower[i * this.size + i] > 0);
  }

  get logDeterminant(): number {
    return range(this.size).reduce((total, i) => total + 2 * Math.log(this.#lower[i * this.size + i]), 0);
  }

  /** The x with L x = b. */
  solveLower(b: Float64Array): Float64Array {
    const { size } = this, lower = this.#lower, x = b.slice(), first = Math.max(0, x.findIndex((value) => value !== 0));
    for (let i = first; i < size; i++) {
      let rest = x[i];
      for (let j = first; j < i; j++) rest -= lower[i * size + j] * x[j];
      x[i] = lower[i * size + i] > 0 ? rest / lower[i * size + i] : 0;
    }
    return x;
  }

  /** The x with A x = b. */
  solve(b: Float64Array): Float64Array {
    const { size } = this, lower = this.#lower, x = this.solveLower(b);
    for (let i = size - 1; i >= 0; i--) {
      const value = x[i] = lower[i * size + i] > 0 ? x[i] / lower[i * size + i] : 0;
      for (let j = 0; j < i; j++) x[j] -= lower[i * size + j] * value;
    }
    return x;
  }
}

/** All zeros but for a 1 at `index`. */
export function unitVector(size: number, index: number): Float64Array {
  return new Float64Array(size).fill(1, index, index + 1);
}

/** The eigenvalues of a small symmetric matrix, greatest first, with their vectors. Jacobi rotations. */
export function eigen(matrix: Float64Array): { value: number; vector: Float64Array }[] {
  const size = Math.sqrt(matrix.length), a = matrix.slice();
  const vectors = addToDiagonal(new Float64Array(matrix.length), 1);
  for (let sweep = 0, rotated = true; rotated && sweep < 50; sweep++, tick()) {
    rotated = false;
    for (let p = 0; p < size; p++) {
      for (let q = p + 1; q < size; q++) {
        const app = a[p * size + p], aqq = a[q * size + q], apq = a[p * size + q];
        if (Math.abs(apq) <= 1e-15 * (Math.abs(app) + Math.abs(aqq))) continue;
        rotated = true;
        const angle = Math.atan(2 * apq / (aqq - app)) / 2, cos = Math.cos(angle), sin = Math.sin(angle);
        const rotate = (cells: Float64Array, from: number, to: number, step: number): void => {
          for (let i = 0; i < size; i++, from += step, to += step) {
            const x = cells[from], y = cells[to];
            cells[from] = cos * x - sin * y;
            cells[to] = sin * x + cos * y;
          }
        };
        rotate(a, p, q, size);
        rotate(a, p * size, q * size, 1);
        rotate(vectors, p * size, q * size, 1);
      }
    }
  }
  const values = range(size).map((i) => a[i * size + i]);
  return greatest(values, size).map((i) => ({ value: values[i], vector: rowOf(vectors, i, size) }));
}

/** The same for a positive semidefinite matrix of low rank, without the zeros: for A = G G', through the small G' G. */
export function lowRankEigen(matrix: Float64Array): ReturnType<typeof eigen> {
  const factor = new Cholesky(matrix, 1e-10),
    { size, independent } = factor,
    g = new Float64Array(size * independent.length);
  for (let i = 0; i < size; i++) {
    const row = factor.solveLower(rowOf(matrix, i, size));
    independent.forEach((j, r) => g[i * independent.length + r] = row[j]);
  }
  const columns = transposed(g, independent.length);
  return eigen(rowProducts(columns, columns, size)).map(({ value, vector }) => (
    { value, vector: rowProducts(g, vector, vector.length).map((cell) => cell / Math.sqrt(value)) }
  ));
}
