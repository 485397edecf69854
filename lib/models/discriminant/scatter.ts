// A covariance matrix S, in whichever of two forms is smaller.
import type { Reporter } from "../../core/reporter.ts";
import { Cholesky } from "../../math/cholesky.ts";
import { addToDiagonal, rowProducts, submatrix, unitVector } from "../../math/matrices.ts";
import { addScaled, columnOf, dot, rowOf, scaled, transposed } from "../../math/vectors.ts";

/** The inverse of a covariance. */
export interface Inverse {
  readonly logDeterminant: number;
  solve(b: Float64Array): Float64Array;
  /** With B the rows of `factor`, the inverse is B' B if `ridge` is 0, and otherwise ridge * I - B' B. */
  factored(): { ridge: number; factor: Float64Array };
}

export interface Scatter {
  readonly size: number;
  /** S itself, unless there are too many columns for it. */
  readonly matrix?: Float64Array;
  variances(): Float64Array;
  /** S v */
  times(vector: Float64Array): Float64Array;
  /** The sum of the squares of S's cells. */
  squares(): number;
  /** Of some columns, each multiplied by its unit. */
  of(columns: readonly number[], units: Float64Array): Scatter;
  /** The inverse of keep * S + add * I. */
  inverse(keep: number, add: number): Inverse;
}

function fromColumns(
  width: number,
  height: number,
  column: (j: number) => Float64Array,
  reporter: Reporter,
): Float64Array {
  const columns = new Float64Array(width * height);
  for (let j = 0; j < width; j++) {
    columns.set(column(j), j * height);
    reporter.progress();
  }
  return transposed(columns, height);
}

export function matrixScatter(matrix: Float64Array, reporter: Reporter): Scatter {
  const size = Math.sqrt(matrix.length);
  return {
    size,
    matrix,
    variances: () => new Float64Array(size).map((_, j) => Math.max(0, matrix[j * size + j])),
    times: (vector) => vector.map((_, i) => dot(vector, rowOf(matrix, i, size))),
    squares: () => dot(matrix, matrix),
    of(columns, units): Scatter {
      const part = submatrix(matrix, size, columns);
      let at = 0;
      for (const i of columns) {
        for (const j of columns) part[at++] *= units[i] * units[j];
      }
      return matrixScatter(part, reporter);
    },
    inverse(keep, add): Inverse {
      const cholesky = new Cholesky(addToDiagonal(scaled(matrix, keep), add), reporter);
      // S = L L', so its inverse is B' B with B = L^-1.
      const columnOfB = (j: number): Float64Array => cholesky.solveLower(unitVector(size, j));
      return {
        logDeterminant: cholesky.logDeterminant,
        solve: (b) => cholesky.solve(b),
        factored: () => ({ ridge: 0, factor: fromColumns(size, size, columnOfB, reporter) }),
      };
    },
  };
}

/** S = Z' Z, for a Z of fewer rows than columns. Woodbury's identity inverts it through the small matrix Z Z'. */
export function rowScatter(z: Float64Array, size: number, reporter: Reporter): Scatter {
  const rows = size === 0 ? 0 : z.length / size;
  let small: Float64Array | undefined;
  const smallMatrix = (): Float64Array => small ??= rowProducts(z, z, size, reporter);
  /** Z' shares */
  const mixRows = (shares: Float64Array): Float64Array => {
    const mix = new Float64Array(size);
    shares.forEach((share, i) => addScaled(mix, share, rowOf(z, i, size)));
    return mix;
  };
  return {
    size,
    variances(): Float64Array {
      const variances = new Float64Array(size);
      z.forEach((cell, at) => variances[at % size] += cell * cell);
      return variances;
    },
    times: (vector) => mixRows(rowProducts(z, vector, size)),
    squares: () => dot(smallMatrix(), smallMatrix()),
    of(columns, units): Scatter {
      const column = (i: number): Float64Array => scaled(columnOf(z, columns[i], size), units[columns[i]]);
      return rowScatter(fromColumns(columns.length, rows, column, reporter), columns.length, reporter);
    },
    // (keep Z' Z + add I)^-1 = (I - keep Z' M^-1 Z) / add, where M = keep Z Z' + add I.
    inverse(keep, add): Inverse {
      const cholesky = new Cholesky(addToDiagonal(scaled(smallMatrix(), keep), add), reporter);
      const columnOfB = (j: number): Float64Array =>
        scaled(cholesky.solveLower(columnOf(z, j, size)), Math.sqrt(keep / add));
      return {
        logDeterminant: cholesky.logDeterminant + (size - rows) * Math.log(add),
        solve: (b) => addScaled(scaled(b, 1 / add), -keep / add, mixRows(cholesky.solve(rowProducts(z, b, size)))),
        factored: () => ({ ridge: 1 / add, factor: fromColumns(size, rows, columnOfB, reporter) }),
      };
    },
  };
}
