// score(k) = peak_k - d' S_k^-1 d / 2, where d is the row's offset from the mean of class k.
import { addScaled, dot, rowOf, scaled, sum } from "../math/vectors.ts";
import type { Batch } from "../recipe/batch.ts";
import type { Encoding } from "../recipe/encoding.ts";
import type { Share } from "./terms.ts";

/** One class's Gaussian over the columns in use. */
export interface ClassGaussian {
  readonly mean: Float64Array;
  /** What each column's offset is multiplied by, since the inverse is of columns of like size. */
  readonly units: Float64Array;
  /** The score at the mean: ln P(k) - ln |S| / 2. */
  readonly peak: number;
  /** With B the rows of `factor`, S^-1 is B' B if `ridge` is 0, and otherwise ridge * I - B' B. */
  readonly ridge: number;
  readonly factor: Float64Array;
}

/** @internal */
export interface Quadratic {
  readonly shape: "quadratic";
  /** The encoded columns in use. */
  readonly columns: readonly number[];
  /** Null for a class without rows. */
  readonly gaussians: readonly (ClassGaussian | null)[];
}

/** d for a row that is written out in all its encoded columns. */
function offsetFrom({ mean, units }: ClassGaussian, columns: readonly number[], row: Float64Array): Float64Array {
  return mean.map((center, i) => (row[columns[i]] - center) * units[i]);
}

/** B d */
function turned({ factor }: ClassGaussian, d: Float64Array): Float64Array {
  return new Float64Array(factor.length / d.length || 0).map((_, i) => dot(rowOf(factor, i, d.length), d));
}

/** Every row's scores, one class after another. */
export function quadraticScores({ columns, gaussians }: Quadratic, encoding: Encoding, batch: Batch): Float64Array {
  const { rows } = batch;
  const cells = encoding.expand(batch);
  const scores = new Float64Array(gaussians.length * rows);
  gaussians.forEach((gaussian, k) => {
    if (!gaussian) return;
    const { peak, ridge } = gaussian;
    for (let row = 0; row < rows; row++) {
      const d = offsetFrom(gaussian, columns, rowOf(cells, row, encoding.width));
      const bd = turned(gaussian, d);
      const squaredDistance = ridge > 0 ? ridge * dot(d, d) - dot(bd, bd) : dot(bd, bd);
      scores[k * rows + row] = peak - squaredDistance / 2;
    }
  });
  return scores;
}

/** For a batch of one row. Column j's share of d' S^-1 d is d_j (S^-1 d)_j, which splits each product of two evenly. */
export function quadraticShares({ columns, gaussians }: Quadratic, encoding: Encoding, batch: Batch): Share[] {
  const cells = encoding.expand(batch);
  const byColumn = gaussians.map((gaussian) => {
    const amounts = new Float64Array(encoding.width);
    if (!gaussian) return amounts;
    const { ridge, factor } = gaussian;
    const d = offsetFrom(gaussian, columns, cells);
    const solved = scaled(d, ridge);
    turned(gaussian, d).forEach((bd, i) => {
      addScaled(solved, ridge > 0 ? -bd : bd, rowOf(factor, i, d.length));
    });
    columns.forEach((column, i) => amounts[column] = -d[i] * solved[i] / 2);
    return amounts;
  });
  const shares = encoding.spans.map(({ step, first, width }) => ({
    feature: step.name,
    amounts: Float64Array.from(byColumn, (amounts) => sum(amounts.subarray(first, first + width))),
  }));
  const peaks = Float64Array.from(gaussians, (gaussian) => gaussian?.peak ?? 0);
  return [{ feature: "prior and spread", amounts: peaks }, ...shares];
}
