// Eigenvalues and eigenvectors of small symmetric matrices.
import { Cholesky } from "./cholesky.ts";
import { addToDiagonal, rowProducts } from "./matrices.ts";
import { greatest, range, rowOf, transposed } from "./vectors.ts";

export interface Eigenpair {
  value: number;
  vector: Float64Array;
}

/** Jacobi's method doubles its correct digits with each sweep, so this is never reached. */
const MOST_SWEEPS = 50;

/** Turns two lines of `count` cells, which start at `first` and `second`, by an angle. */
function rotate(cells: Float64Array, first: number, second: number, step: number, count: number, angle: number): void {
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  for (let at = 0; at < count * step; at += step) {
    const x = cells[first + at];
    const y = cells[second + at];
    cells[first + at] = cos * x - sin * y;
    cells[second + at] = sin * x + cos * y;
  }
}

/** Greatest first, by Jacobi rotations: each makes one cell off the diagonal zero. */
export function eigen(matrix: Float64Array): Eigenpair[] {
  const size = Math.sqrt(matrix.length);
  const a = matrix.slice();
  const vectors = addToDiagonal(new Float64Array(matrix.length), 1);
  let isDiagonal = false;
  for (let sweep = 0; sweep < MOST_SWEEPS && !isDiagonal; sweep++) {
    isDiagonal = true;
    for (let p = 0; p < size; p++) {
      for (let q = p + 1; q < size; q++) {
        const app = a[p * size + p];
        const aqq = a[q * size + q];
        const apq = a[p * size + q];
        if (Math.abs(apq) <= 1e-15 * (Math.abs(app) + Math.abs(aqq))) continue;
        isDiagonal = false;
        const angle = Math.atan(2 * apq / (aqq - app)) / 2;
        rotate(a, p, q, size, size, angle);
        rotate(a, p * size, q * size, 1, size, angle);
        rotate(vectors, p * size, q * size, 1, size, angle);
      }
    }
  }
  const values = range(size).map((i) => a[i * size + i]);
  return greatest(values, size).map((i) => ({ value: values[i], vector: rowOf(vectors, i, size) }));
}

/** The same for a positive semidefinite matrix of low rank, without the zeros: for A = G G', through the small G' G. */
export function lowRankEigen(matrix: Float64Array): Eigenpair[] {
  const factor = new Cholesky(matrix, undefined, 1e-10);
  const { size, independent } = factor;
  const rank = independent.length;
  const g = new Float64Array(size * rank);
  for (let i = 0; i < size; i++) {
    const row = factor.solveLower(rowOf(matrix, i, size));
    g.set(independent.map((j) => row[j]), i * rank);
  }
  const columns = transposed(g, rank);
  return eigen(rowProducts(columns, columns, size)).map(({ value, vector }) => ({
    value,
    vector: rowProducts(g, vector, rank).map((cell) => cell / Math.sqrt(value)),
  }));
}
