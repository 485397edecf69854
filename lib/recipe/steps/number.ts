// A numeric column, standardised by the training rows' mean and population deviation.
import * as v from "valibot";
import { FINITE, NOT_NEGATIVE, numbers, type Schema } from "../../core/stored.ts";
import { dense, isThin } from "../../data/columns.ts";
import type { Moments } from "../../math/moments.ts";
import { sum } from "../../math/vectors.ts";
import { type Interval, type NumbersStep, STEP_MEMBERS, type StepKind } from "../step.ts";
import { classMoments, type NumbersTally, overallMoments } from "../tally.ts";

/** A deviation below this has no finite inverse. */
const LEAST_DEVIATION = 1e-300;
/** A value is far if it is more deviations than this from the mean, and near no class's mean either. */
const FAR_DEVIATIONS = 4;

/** A rare class may itself lie far from the overall mean. */
export function usualRange(tally: NumbersTally, { mean, deviation }: Moments): Interval {
  let low = mean - FAR_DEVIATIONS * deviation;
  let high = mean + FAR_DEVIATIONS * deviation;
  for (const own of classMoments(tally)) {
    if (own.weight === 0) continue;
    low = Math.min(low, own.mean - own.deviation - deviation);
    high = Math.max(high, own.mean + own.deviation + deviation);
  }
  return [Math.max(low, -Number.MAX_VALUE), Math.min(high, Number.MAX_VALUE)];
}

export const INTERVAL: Schema<Interval> = v.pipe(
  v.strictTuple([FINITE, FINITE]),
  v.check(([low, high]) => low <= high, "Expected the lower end first"),
);

export const NUMBER_MEMBERS = {
  ...STEP_MEMBERS,
  form: v.literal("numbers"),
  means: numbers(1),
  center: FINITE,
  scale: NOT_NEGATIVE,
  usual: INTERVAL,
};

export const NUMBER: StepKind<NumbersStep, NumbersTally> = {
  schema: v.strictObject({ ...NUMBER_MEMBERS, kind: v.literal("number") }),

  driftAdvice: "and may decide every prediction. Check their unit. If one is a counter that moves on, train again " +
    "without it (drop, or --drop).",

  takes: (type, { numbersAreCounts }) => type === "numeric" && !numbersAreCounts,

  start([{ name }]): NumbersStep {
    const means = Float64Array.of(0);
    return { kind: "number", form: "numbers", name, center: 0, scale: 0, usual: [0, 0], means, missingShare: 0 };
  },

  learn(step, tally, { classWeights }): NumbersStep {
    const moments = overallMoments(tally);
    return {
      ...step,
      center: moments.mean,
      scale: moments.deviation > LEAST_DEVIATION ? 1 / moments.deviation : 0,
      usual: usualRange(tally, moments),
      missingShare: Math.max(0, 1 - moments.weight / sum(classWeights)),
    };
  },

  reads: ({ name }) => ({ names: [name], type: "numeric" }),

  apply: (_step, [column], { rows }) => isThin(column, rows) ? column : dense(column, rows),

  columnNames: ({ name }) => [name],
};
