import * as v from "valibot";
import { COUNT, numbers } from "../../core/stored.ts";
import type { ModelKind } from "../contract/kind.ts";
import { LOGISTIC_KIND, logisticMembers, type LogisticParameters } from "../logistic/parameters.ts";

/** @internal */
export interface AdditiveParameters extends LogisticParameters {
  /** For each of the encoding's steps, its effective degrees of freedom. */
  readonly degreesOfFreedom: Float64Array;
  /** How many rows the knots, penalties and pairs were learnt from. */
  readonly sampleRows: number;
  /** With `monotone`, the encoded columns of the nodes at the end of each stretch where it binds. */
  readonly heldBack?: readonly number[];
}

export const ADDITIVE_KIND: ModelKind<AdditiveParameters> = {
  command: "gam",
  title: "Additive model",
  schema: (encoding) =>
    v.strictObject({
      ...logisticMembers(encoding),
      degreesOfFreedom: numbers(encoding.steps.length, 0),
      sampleRows: COUNT,
      heldBack: v.optional(v.array(COUNT)),
    }),
  formula: LOGISTIC_KIND.formula,
};
