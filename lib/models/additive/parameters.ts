import * as v from "valibot";
import { is, type Rule, withHelp } from "../../core/options.ts";
import { COUNT, numbers } from "../../core/stored.ts";
import type { ModelKind } from "../contract/kind.ts";
import { COLUMN_PAIRS, LOGISTIC_KIND, logisticMembers, type LogisticParameters } from "../logistic/parameters.ts";

/** @internal */
export interface AdditiveParameters extends LogisticParameters {
  /** For each of the encoding's steps, its effective degrees of freedom. */
  readonly degreesOfFreedom: Float64Array;
  /** How many rows the knots, penalties and pairs were learnt from. */
  readonly sampleRows: number;
}

const A_CHOICE_OF_PAIRS: Rule = {
  ...COLUMN_PAIRS,
  expected: `the most pairs to find, or ${COLUMN_PAIRS.expected}`,
  schema: v.union([COUNT, COLUMN_PAIRS.schema]),
};

export const ADDITIVE_KIND: ModelKind<AdditiveParameters> = {
  command: "gam",
  title: "Additive model",
  rules: {
    pairs: withHelp(A_CHOICE_OF_PAIRS, "N", "the most pairs of features to find; or the pairs, as age:sex"),
    l2: withHelp(is.positive, "N", "one fixed penalty, instead of learning each"),
  },
  schema: (encoding) =>
    v.strictObject({
      ...logisticMembers(encoding),
      degreesOfFreedom: numbers(encoding.steps.length, 0),
      sampleRows: COUNT,
    }),
  formula: LOGISTIC_KIND.formula,
};
