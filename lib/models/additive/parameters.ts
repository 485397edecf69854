import * as v from "valibot";
import { is, type Rule } from "../../core/options.ts";
import { COUNT, numbers } from "../../core/stored.ts";
import type { ModelKind } from "../contract/kind.ts";
import { COLUMN_PAIRS, LOGISTIC_KIND, logisticMembers, type LogisticParameters } from "../logistic/parameters.ts";

/** @internal */
export interface AdditiveParameters extends LogisticParameters {
  /** For each of the encoding's steps, how many weights it has in effect. */
  readonly freedoms: Float64Array;
  /** How many rows the knots, penalties and pairs were learnt from. */
  readonly studiedRows: number;
}

const A_CHOICE_OF_PAIRS: Rule = {
  ...COLUMN_PAIRS,
  expected: `the most pairs to find, or ${COLUMN_PAIRS.expected}`,
  schema: v.union([COUNT, COLUMN_PAIRS.schema]),
};

export const ADDITIVE_KIND: ModelKind<AdditiveParameters> = {
  command: "gam",
  title: "Additive model",
  rules: { pairs: A_CHOICE_OF_PAIRS, l2: is.positive },
  schema: (encoding) =>
    v.strictObject({ ...logisticMembers(encoding), freedoms: numbers(encoding.steps.length, 0), studiedRows: COUNT }),
  scoreFunction: LOGISTIC_KIND.scoreFunction,
};
