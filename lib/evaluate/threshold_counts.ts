// What flagging the rows above a threshold would do. Folds are pooled, since no row is compared with another.
import { firstAtLeast, sum } from "../math/vectors.ts";
import type { Scored } from "./curves.ts";

/** Weights of rows. Those of the class are caught or missed, and the others are false alarms or passed. */
export interface ThresholdCounts {
  readonly threshold: number;
  readonly caught: number;
  readonly missed: number;
  readonly alarms: number;
  readonly passed: number;
}

/** For each of some ascending thresholds. A row is flagged if its probability is above it. */
export function countsAtThresholds(thresholds: readonly number[], folds: readonly Scored[]): ThresholdCounts[] {
  // For the other rows and for the class's: the weight that each threshold is the first not to flag.
  const byStep = [0, 1].map(() => new Float64Array(thresholds.length + 1));
  const bars = thresholds.map((threshold) => Math.log(threshold / (1 - threshold)));
  for (const { logOdds, isPositive, weights } of folds) {
    logOdds.forEach((own, row) => byStep[isPositive[row]][firstAtLeast(bars, own)] += weights[row]);
  }
  return thresholds.map((threshold, i) => {
    const [passed, missed] = byStep.map((steps) => sum(steps.subarray(0, i + 1)));
    const [alarms, caught] = byStep.map((steps) => sum(steps.subarray(i + 1)));
    return { threshold, caught, missed, alarms, passed };
  });
}
