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

/** A B', for matrices with `width` columns. */
export type RowProducts = (a: Float64Array, b: Float64Array, width: number) => Float64Array;

function plainRowProducts(a: Float64Array, b: Float64Array, width: number): Float64Array {
  if (width === 0) return new Float64Array(0);
  const bRows = b.length / width;
  const products = new Float64Array(a.length / width * bRows);
  return products.map((_, at) => dot(rowOf(a, Math.floor(at / bRows), width), rowOf(b, at % bRows, width)));
}

/** d for each of some rows that are written out in all `width` encoded columns. */
function offsetsFrom(
  { mean, units }: ClassGaussian,
  columns: readonly number[],
  cells: Float64Array,
  rows: number,
): Float64Array {
  const width = cells.length / rows;
  const size = columns.length;
  const offsets = new Float64Array(rows * size);
  for (let row = 0; row < rows; row++) {
    for (let i = 0; i < size; i++) offsets[row * size + i] = (cells[row * width + columns[i]] - mean[i]) * units[i];
  }
  return offsets;
}

/** Every row's scores, one class after another. */
export function quadraticScores(
  { columns, gaussians }: Quadratic,
  encoding: Encoding,
  batch: Batch,
  multiply: RowProducts = plainRowProducts,
): Float64Array {
  const { rows } = batch;
  const cells = encoding.expand(batch);
  const scores = new Float64Array(gaussians.length * rows);
  gaussians.forEach((gaussian, k) => {
    if (!gaussian) return;
    const { peak, ridge, factor } = gaussian;
    const offsets = offsetsFrom(gaussian, columns, cells, rows);
    const turned = multiply(offsets, factor, columns.length);
    for (let row = 0; row < rows; row++) {
      const d = rowOf(offsets, row, columns.length);
      const bd = rowOf(turned, row, turned.length / rows);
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
    const d = offsetsFrom(gaussian, columns, cells, 1);
    const solved = scaled(d, ridge);
    plainRowProducts(d, factor, d.length).forEach((bd, i) => {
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
