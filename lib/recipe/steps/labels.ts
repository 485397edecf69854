// A nominal column. As in the lab, two labels are one column, which is 1 for the second; more are a column each.
import * as v from "valibot";
import { DISTINCT_TEXTS, type Schema } from "../../core/stored.ts";
import { rowSums, sum } from "../../math/vectors.ts";
import { type CodesStep, hasMeans, STEP_MEMBERS, type StepKind } from "../step.ts";
import type { CodesTally } from "../tally.ts";

export const LABELS: StepKind<CodesStep, CodesTally> = {
  schema: v.pipe(
    v.strictObject({
      ...STEP_MEMBERS,
      kind: v.literal("labels"),
      form: v.literal("codes"),
      labels: DISTINCT_TEXTS,
      firstEncoded: v.picklist([0, 1]),
    }) as Schema<CodesStep>,
    hasMeans<CodesStep>(({ labels, firstEncoded }) => labels.length - firstEncoded),
  ),

  takes: (type) => type === "nominal",

  start([{ name, values }]): CodesStep {
    const labels = values!;
    const firstEncoded = labels.length === 2 ? 1 : 0;
    const means = new Float64Array(labels.length - firstEncoded);
    return { kind: "labels", form: "codes", name, labels, firstEncoded, means, missingShare: 0 };
  },

  learn(step, { counts }, { classWeights }): CodesStep {
    const lineSums = rowSums(counts, classWeights.length);
    const missing = lineSums[step.labels.length];
    const labelCounts = lineSums.subarray(0, step.labels.length);
    const present = sum(labelCounts);
    const means = labelCounts.subarray(step.firstEncoded).map((count) => present > 0 ? count / present : 0);
    return { ...step, means, missingShare: missing / (missing + present) };
  },

  reads: ({ name, labels }) => ({ names: [name], type: "nominal", labels }),

  apply: (_step, [codes]) => codes,

  columnNames: ({ name, labels, firstEncoded }) => labels.slice(firstEncoded).map((label) => `${name}=${label}`),
};
