// The covariance of rows around their class's mean, in whichever of two forms is smaller.
import { addToDiagonal, Cholesky, rowProducts, submatrix, unitVector } from "../../math/matrices.ts";
import { addScaled, columnOf, dot, rowOf, transposed } from "../../math/vectors.ts";

/** The inverse of a covariance. */
export interface Inverse {
  logDeterminant: number;
  solve(b: Float64Array): Float64Array;
  /** The inverse is B' B if `ridge` is 0, and otherwise ridge * I - B' B. */
  factors(): { ridge: number; rows: Float64Array };
}

/** A covariance S. */
export interface Scatter {
  readonly size: number;
  /** S itself, unless there are too many columns for it. */
  readonly matrix?: Float64Array;
  variances(): Float64Array;
  /** S v */
  times(v: Float64Array): Float64Array;
  /** The sum of the squares of S's cells. */
  squares(): number;
  /** Of some columns, each multiplied by its unit. */
  of(columns: readonly number[], units: Float64Array): Scatter;
  /** The inverse of keep * S + add * I. */
  inverse(keep: number, add: number): Inverse;
}

export function matrixScatter(matrix: Float64Array): Scatter {
  const size = Math.sqrt(matrix.length);
  return {
    size,
    matrix,
    variances: () => new Float64Array(size).map((_, j) => Math.max(0, matrix[j * size + j])),
    times: (v) => v.map((_, i) => dot(v, rowOf(matrix, i, size))),
    squares: () => dot(matrix, matrix),
    of(columns, units): Scatter {
      const part = submatrix(matrix, size, columns);
      for (let i = 0, at = 0; i < columns.length; i++) {
        for (const j of columns) part[at++] *= units[columns[i]] * units[j];
      }
      return matrixScatter(part);
    },
    inverse(keep, add): Inverse {
      const factor = new Cholesky(addToDiagonal(addScaled(new Float64Array(matrix.length), keep, matrix), add));
      return {
        logDeterminant: factor.logDeterminant,
        solve: (b) => factor.solve(b),
        factors: () => ({ ridge: 0, rows: fromColumns(size, size, (j) => factor.solveLower(unitVector(size, j))) }),
      };
    },
  };
}

function fromColumns(width: number, height: number, column: (j: number) => Float64Array): Float64Array {
  const columns = new Float64Array(width * height);
  for (let j = 0; j < width; j++) columns.set(column(j), j * height);
  return transposed(columns, height);
}

/** S = Z' Z for fewer rows than columns. Woodbury's identity inverts it through the small matrix Z Z'. */
export function rowScatter(z: Float64Array, size: number): Scatter {
  const count = size && z.length / size;
  let gram: Float64Array | undefined;
  const small = (): Float64Array => gram ??= rowProducts(z, z, size);
  return {
    size,
    variances(): Float64Array {
      const variances = new Float64Array(size);
      z.forEach((cell, at) => variances[at % size] += cell * cell);
      return variances;
    },
    times: (v) =>
      rowProducts(z, v, size).reduce(
        (total, share, i) => addScaled(total, share, rowOf(z, i, size)),
        new Float64Array(size) as Float64Array,
      ),
    squares: () => dot(small(), small()),
    of: (columns, units) =>
      rowScatter(
        fromColumns(columns.length, count, (i) => columnOf(z, columns[i], size).map((x) => x * units[columns[i]])),
        columns.length,
      ),
    inverse(keep, add): Inverse {
      const factor = new Cholesky(addToDiagonal(small().map((cell) => keep * cell), add));
      return {
        logDeterminant: factor.logDeterminant + (size - count) * Math.log(add),
        solve(b): Float64Array {
          const x = b.map((cell) => cell / add), shares = factor.solve(rowProducts(z, b, size));
          shares.forEach((share, i) => addScaled(x, -share * keep / add, rowOf(z, i, size)));
          return x;
        },
        factors: () => ({
          ridge: 1 / add,
          rows: fromColumns(
            size,
            count,
            (j) => factor.solveLower(columnOf(z, j, size)).map((x) => x * Math.sqrt(keep / add)),
          ),
        }),
      };
    },
  };
}
