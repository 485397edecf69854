// Making covariances fit to invert: columns that add nothing go, and what is still singular or unsure is shrunk.
import { Cholesky } from "../../math/matrices.ts";
import { scrambled } from "../../math/random.ts";
import { addScaled, dot, indicesWhere, rowOf, sum } from "../../math/vectors.ts";
import type { Statistics } from "../contract/statistics.ts";
import type { Encoding } from "./encoding.ts";
import { type Inverse, matrixScatter, type Scatter } from "./scatter.ts";

/** A covariance, and the weight of the rows behind it. */
export interface Group {
  scatter: Scatter;
  weight: number;
}

/** The inverses are of the `columns` alone, each multiplied by its unit. */
export interface Inverted {
  columns: number[];
  units: Float64Array;
  groups: { inverse: Inverse; shrinkage: number }[];
}

/** Less than this share of a column's variance is rounding. */
const NOTHING = 1e-12;

/** Oracle approximating shrinkage (Chen, Wiesel, Eldar and Hero, 2010). */
function oracleShrinkage(scatter: Scatter, rows: number): number {
  const trace = sum(scatter.variances()), squares = scatter.squares();
  const spread = (rows + 1) * (squares - trace ** 2 / scatter.size);
  return spread > 0 ? Math.min(1, (squares + trace ** 2) / spread) : 1;
}

function isRegular(scatter: Scatter): boolean {
  return scatter.variances().every((variance) => variance > 1e-8) &&
    new Cholesky(scatter.matrix!, NOTHING).independent.length === scatter.size;
}

/** The covariance of all rows: that within the groups plus that between the classes. */
function totalScatter(groups: readonly Group[], offsets: Float64Array, { totals, total }: Statistics): Scatter {
  const { size } = groups[0].scatter, matrix = new Float64Array(size * size);
  for (const { scatter, weight } of groups) addScaled(matrix, weight / total, scatter.matrix!);
  totals.forEach((weight, k) => {
    const offset = rowOf(offsets, k, size);
    offset.forEach((cell, i) => addScaled(rowOf(matrix, i, size), weight / total * cell, offset));
  });
  return matrixScatter(matrix);
}

/** Copies of a column, in any unit, have its correlation with a random mix of all columns. Other columns never do. */
function withoutCopies(
  columns: readonly number[],
  standard: Float64Array,
  groups: readonly Group[],
  offsets: Float64Array,
  { totals, total }: Statistics,
): number[] {
  const mix = new Float64Array(standard.length), covariances = mix.slice();
  for (const j of columns) mix[j] = (1 + scrambled(j + 1)) * standard[j];
  for (const { scatter, weight } of groups) addScaled(covariances, weight / total, scatter.times(mix));
  totals.forEach((weight, k) => {
    const offset = rowOf(offsets, k, mix.length);
    addScaled(covariances, weight / total * dot(offset, mix), offset);
  });
  const marks = covariances.map((covariance, j) => Math.abs(covariance * standard[j])), kept: number[] = [];
  columns.toSorted((a, b) => marks[a] - marks[b]).forEach((j, i, sorted) => {
    const isCopy = marks[j] - marks[sorted[i - 1]] < 1e-11 * (1 + marks[j]);
    kept.push(isCopy ? Math.min(j, kept.pop()!) : j);
  });
  return kept.sort((a, b) => a - b);
}

/**
 * Inverts each group's covariance. Unless `shrinkage` is given, one is shrunk only if it is singular or has fewer than
 * `rowsPerColumn` rows for each column. Shrinking keeps part of it and moves the rest to the diagonal.
 */
export function invert(
  groups: readonly Group[],
  statistics: Statistics,
  encoding: Encoding,
  rowsPerColumn: number,
  shrinkage?: number,
): Inverted {
  const { width, means } = encoding, { totals, total } = statistics;
  const offsets = encoding.classMeans().map((mean, at) => mean - means[at % width]), within = new Float64Array(width);
  for (const { scatter, weight } of groups) addScaled(within, weight / total, scatter.variances());
  const variances = within.slice();
  offsets.forEach((offset, at) => variances[at % width] += totals[Math.floor(at / width)] / total * offset ** 2);
  let columns = indicesWhere(
    width,
    (j) => variances[j] > 1e-12 * (variances[j] + means[j] ** 2) && variances[j] > 1e-20,
  );
  // The floor keeps a column that is constant within each class finite, and lets it outweigh the others.
  const units = variances.map((variance, j) => 1 / Math.sqrt(Math.max(within[j], variance / Math.min(total + 1, 1e6))));
  const unsure = (weight: number, size: number): boolean =>
    shrinkage === undefined ? weight < rowsPerColumn * size : shrinkage > 0;

  const standard = variances.map((variance) => variance ** -0.5);
  let shrinks = groups.map(() => true);
  if (groups.every(({ scatter }) => scatter.matrix)) {
    const correlations = totalScatter(groups, offsets, statistics).of(columns, standard).matrix!;
    const basis = new Cholesky(correlations, NOTHING).independent.map((i) => columns[i]);
    shrinks = groups.map(({ scatter, weight }) => unsure(weight, basis.length) || !isRegular(scatter.of(basis, units)));
    if (!shrinks.every(Boolean)) columns = basis;
  }
  // With few rows, columns explain each other by accident, so only outright copies go.
  if (shrinks.every(Boolean)) columns = withoutCopies(columns, standard, groups, offsets, statistics);

  const inverted = groups.map(({ scatter, weight }, g) => {
    const scaled = scatter.of(columns, units),
      level = Math.max(sum(scaled.variances()) / scaled.size || 0, 1 / Math.min(weight + 1, 1e3));
    const amount = shrinks[g] ? Math.max(1e-8, shrinkage ?? oracleShrinkage(scaled, weight)) : 0;
    return { inverse: scaled.inverse(1 - amount, amount * level), shrinkage: amount };
  });
  return { columns, units, groups: inverted };
}
