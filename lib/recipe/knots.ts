// Choosing where a number's knots go.
import { firstAtLeast, largestSize, sum } from "../math/vectors.ts";

/** A sum of weights is taken to be at a boundary if it is this near, as a share of the total. */
const ROUNDING = 1e-9;

/** The distinct values of a column, ascending, and the weight of each. */
export interface ValueCounts {
  readonly values: Float64Array;
  readonly weights: Float64Array;
}

export function countValues(cells: Float64Array, rowWeights?: Float64Array): ValueCounts {
  const sorted = cells.toSorted(); // NaN goes last.
  const weights = new Float64Array(sorted.length);
  let count = 0;
  for (let i = 0; i < sorted.length && !Number.isNaN(sorted[i]); i++) {
    if (count === 0 || sorted[i] !== sorted[count - 1]) sorted[count++] = sorted[i];
    if (!rowWeights) weights[count - 1]++;
  }
  const values = sorted.subarray(0, count);
  rowWeights?.forEach((weight, row) => {
    if (!Number.isNaN(cells[row])) weights[firstAtLeast(values, cells[row])] += weight;
  });
  return { values, weights: weights.subarray(0, count) };
}

/** No value counts for more than one segment, or a column that is mostly 0 would have all its knots there. */
function cappedWeights(weights: Float64Array, segments: number): Float64Array {
  let capped = weights;
  for (let round = 0; round < 2 * segments; round++) {
    const cap = sum(capped) / segments;
    if (largestSize(capped) <= 1.01 * cap) break;
    capped = capped.map((weight) => Math.min(weight, cap));
  }
  return capped;
}

/** At most `most` quantiles, with the least and the greatest value. Those of -x are minus those of x. */
export function quantileKnots({ values, weights }: ValueCounts, most: number): Float64Array {
  const chosen = values.length <= most ? Array.from(values) : [values[0]];
  if (values.length > most) {
    const capped = cappedWeights(weights, most - 1);
    const total = sum(capped);
    let place = 0;
    let reached = capped[0];
    for (let knot = 1; knot < most - 1; knot++) {
      const wanted = total * knot / (most - 1);
      while (reached < wanted - ROUNDING * total) reached += capped[++place];
      const isBetween = reached <= wanted + ROUNDING * total;
      chosen.push(isBetween ? values[place] / 2 + values[place + 1] / 2 : values[place]);
    }
    chosen.push(values.at(-1)!);
  }
  return Float64Array.from(chosen.filter((knot, i) => i === 0 || knot / 2 > chosen[i - 1] / 2));
}
