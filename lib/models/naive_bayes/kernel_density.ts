// A number's density in each class, for numbers that are not bell-inBasis.
//
// Training counts the rows at up to 64 quantile knots. Each class's counts are smoothed by a Gaussian, and one more row
// is added, spread as all rows are. Distance is half by rank and half by value, so the Gaussian is narrow where values
// are many, and does not reach across a wide gap.
import { addScaled, columnOf, range, rowOf, rowSums, scaled, sum, transposed } from "../../math/vectors.ts";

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

/** Each class's smoothed counts, and how well they foretell the class of each row when that row is left out. */
function smoothed(
  byClass: readonly Float64Array[],
  shares: Float64Array,
  matrix: Float64Array,
): { spreads: Float64Array[]; fit: number } {
  const size = shares.length;
  const spreads = byClass.map((counts) =>
    counts.reduce(
      (spread, count, from) => addScaled(spread, count, rowOf(matrix, from, size)),
      shares.slice() as Float64Array,
    )
  );
  let fit = 0;
  for (let knot = 0; knot < size; knot++) {
    const all = sum(spreads.map((spread) => spread[knot]));
    byClass.forEach((counts, k) => {
      const ofRow = Math.min(1, counts[knot]) * matrix[knot * size + knot];
      fit += counts[knot] * Math.log(Math.max(shares[knot], spreads[k][knot] - ofRow) / (all - ofRow));
    });
  }
  return { spreads, fit };
}

/** P(knot | class), with a line for each knot and a cell for each class. `counts` has one more line, for missing. */
export function knotProbabilities(knots: Float64Array, counts: Float64Array, K: number): Float64Array {
  const size = knots.length;
  const present = counts.subarray(0, size * K);
  const totals = rowSums(present, K);
  const all = sum(totals);
  const shares = totals.map((total) => Math.max(LEAST_SHARE, total / all));
  const places = placesOf(knots, shares);
  const byClass = range(K).map((k) => columnOf(present, k, K));
  const tried = WIDTHS.map((width) => smoothed(byClass, shares, smoother(places, shares, width)));
  // Of widths that differ only by rounding, the first.
  const { spreads } = tried.reduce((best, next) => next.fit > best.fit + 1e-9 * Math.abs(best.fit) ? next : best);
  return transposed(Float64Array.from(spreads.flatMap((spread) => [...scaled(spread, 1 / sum(spread))])), size);
}
