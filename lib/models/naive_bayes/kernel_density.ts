// A number's density in each class, for numbers that are not bell-shaped.
//
// Training counts the rows at up to 64 quantile knots. Each class's counts are smoothed by a Gaussian, and one more row
// is added, spread as all rows are. Distance is half by rank and half by value, so the Gaussian is narrow where values
// are many, and does not reach across a wide gap.
import { addScaled, dot, rowOf, rowSums, scaled, sum, transposed } from "../../math/vectors.ts";

export const MOST_KNOTS = 64;
/** The widths to choose from, as shares of the whole distance. */
const WIDTHS = [0.004, 0.012, 0.02, 0.03, 0.045, 0.07, 0.1, 0.15, 0.25, 0.5];
/** A knot that no row has touched still gets this share, since a later row may. */
const LEAST_SHARE = 1e-9;

/** Each knot's place from 0 to 1. */
function placesOf(knots: Float64Array, shares: Float64Array): Float64Array {
  const halfRange = knots.at(-1)! / 2 - knots[0] / 2;
  let below = 0;
  return shares.map((share, i) => {
    below += share;
    const rank = below - share / 2;
    const value = (knots[i] / 2 - knots[0] / 2) / halfRange || 0;
    return (rank + value) / 2;
  });
}

/** A row for each knot: the share of its count that goes to each. */
function smoother(places: Float64Array, shares: Float64Array, width: number): Float64Array {
  const size = places.length;
  const matrix = new Float64Array(size * size);
  for (let from = 0; from < size; from++) {
    const own = rowOf(matrix, from, size);
    for (let to = 0; to < size; to++) {
      own[to] = shares[to] * Math.exp(-(((places[to] - places[from]) / width) ** 2) / 2);
    }
    const total = sum(own);
    for (let to = 0; to < size; to++) own[to] /= total;
  }
  return matrix;
}

/** One class's smoothed counts, and how well they foretell each of its rows when that row is left out. */
function smoothed(
  counts: Float64Array,
  shares: Float64Array,
  matrix: Float64Array,
): { spread: Float64Array; fit: number } {
  const size = counts.length;
  const spread = shares.slice();
  counts.forEach((count, from) => addScaled(spread, count, rowOf(matrix, from, size)));
  const ofOthers = spread.map((all, knot) =>
    Math.max(shares[knot], all - Math.min(1, counts[knot]) * matrix[knot * size + knot])
  );
  return { spread, fit: dot(counts, ofOthers.map(Math.log)) };
}

/** P(knot | class), with a line for each knot and a cell for each class. `counts` has one more line, for missing. */
export function knotChances(knots: Float64Array, counts: Float64Array, K: number): Float64Array {
  const size = knots.length;
  const present = counts.subarray(0, size * K);
  const totals = rowSums(present, K);
  const all = sum(totals);
  const shares = totals.map((total) => Math.max(LEAST_SHARE, total / all));
  const places = placesOf(knots, shares);
  const matrices = WIDTHS.map((width) => smoother(places, shares, width));
  const byClass = transposed(present, K);
  for (let k = 0; k < K; k++) {
    const own = rowOf(byClass, k, size);
    const tried = matrices.map((matrix) => smoothed(own, shares, matrix));
    // Of widths that differ only by rounding, the first.
    const { spread } = tried.reduce((best, next) => next.fit > best.fit + 1e-9 * Math.abs(best.fit) ? next : best);
    own.set(scaled(spread, 1 / sum(spread)));
  }
  return transposed(byClass, size);
}
