// A date is a number that is held within the training range. Time moves on, so new rows usually lie past that range,
// and a trend that was carried on without end would outweigh every other feature.
import * as v from "valibot";
import { dense } from "../../data/columns.ts";
import type { Input } from "../batch.ts";
import type { Interval, NumbersStep, StepKind } from "../step.ts";
import type { NumbersTally } from "../tally.ts";
import { INTERVAL, NUMBER, NUMBER_MEMBERS } from "./number.ts";

export interface DateStep extends NumbersStep {
  /** The first and the last training date, in milliseconds. A model from a version 1 file has none. */
  readonly range?: Interval;
}

export const DATE: StepKind<DateStep, NumbersTally> = {
  ...NUMBER,

  schema: v.strictObject({ ...NUMBER_MEMBERS, kind: v.literal("date"), range: v.optional(INTERVAL) }),

  needsRange: true,

  isTime: true,

  driftAdvice:
    "so they say little: each counts as the nearest training date, unless the model is from a version 1 file.",

  takes: (type) => type === "date",

  start: (attributes, options) => ({ ...NUMBER.start(attributes, options), kind: "date" }),

  learn: (step, tally, totals) => ({ ...NUMBER.learn(step, tally, totals), range: tally.range }),

  reads: ({ name }) => ({ names: [name], type: "date" }),

  apply({ range }, [column], { rows, isTraining }): Input {
    const times = dense(column, rows);
    if (isTraining || !range) return times;
    const [first, last] = range;
    return times.map((time) => Math.max(first, Math.min(last, time)));
  },
};
