// Shares of rows in bins, and how far two sets of shares are apart.
import * as v from "valibot";
import { numbers, type Schema } from "../core/stored.ts";
import { chiSquareTail } from "../math/probability.ts";
import { sum } from "../math/vectors.ts";
import { countValues, quantileKnots, type ValueCounts } from "./knots.ts";

/** Bin b has the values above `cuts[b - 1]`, up to and with `cuts[b]`. The first and the last bin have no outer end. */
export interface Histogram {
  readonly cuts: Float64Array;
  /** One more than the cuts. They are shares of the rows that have a value. */
  readonly shares: Float64Array;
}

/** Counts, or shares, in some bins, and how many rows they are worth as evidence. */
export interface Binned {
  readonly shares: Float64Array;
  readonly rows: number;
}

const BINS = 10;
/** An empty bin counts as having this share, as is usual, since the logarithm of 0 would be infinite. */
const LEAST_SHARE = 1e-4;

export const HISTOGRAM: Schema<Histogram> = v.pipe(
  v.strictObject({ cuts: numbers(), shares: numbers(undefined, 0) }),
  v.check(
    ({ cuts, shares }) => shares.length === cuts.length + 1 && cuts.every((cut, b) => b === 0 || cut > cuts[b - 1]),
    "Expected rising cuts, and one more share",
  ),
);

export function asShares(counts: Float64Array): Float64Array {
  const total = sum(counts);
  return counts.map((count) => count / total || 0);
}

/** Cuts into bins of about equal weight. Where there are few values, each has its own bin. */
export function quantileCuts(counts: ValueCounts, bins: number = BINS): Float64Array {
  const cuts = counts.values.length <= bins ? counts.values.slice(0, -1) : quantileKnots(counts, bins + 1).slice(1, -1);
  return cuts.filter(Number.isFinite);
}

/** A value's bin, which for NaN is one past the last. */
export function binOf(cuts: Float64Array, value: number): number {
  if (Number.isNaN(value)) return cuts.length + 1;
  let bin = 0;
  for (let b = 0; b < cuts.length; b++) bin += Number(value > cuts[b]); // Without a branch, this beats a binary search.
  return bin;
}

/** With these `cuts`, or else with the deciles. */
export function histogramOf(cells: Float64Array, weights?: Float64Array, given?: Float64Array): Histogram {
  const cuts = given ?? quantileCuts(countValues(cells, weights));
  const counts = new Float64Array(cuts.length + 2);
  for (let row = 0; row < cells.length; row++) counts[binOf(cuts, cells[row])] += weights ? weights[row] : 1;
  return { cuts, shares: asShares(counts.subarray(0, -1)) };
}

/** The population stability index: the sum over bins of (now - before) ln(now / before). */
export function stabilityIndex(before: Float64Array, now: Float64Array): number {
  return sum(before.map((share, b) => {
    const [p, q] = [Math.max(LEAST_SHARE, share), Math.max(LEAST_SHARE, now[b])];
    return (q - p) * Math.log(q / p);
  }));
}

/**
 * The chance that two samples of one population would differ so much, by the G-test: G = 2 × the sum of
 * count × ln(count / expected count), which is about chi-square, with one degree of freedom less than there are bins.
 */
export function chanceOfDifference(one: Binned, other: Binned): number {
  let g = 0;
  let bins = 0;
  one.shares.forEach((_, b) => {
    const pooled = (one.rows * one.shares[b] + other.rows * other.shares[b]) / (one.rows + other.rows);
    if (pooled > 0) bins++;
    for (const { rows, shares } of [one, other]) {
      if (shares[b] > 0) g += 2 * rows * shares[b] * Math.log(shares[b] / pooled);
    }
  });
  return bins > 1 && g > 0 ? chiSquareTail(g, bins - 1) : 1;
}
