import * as v from "valibot";
import { COUNT, FINITE, indexBelow, inTurn, NOT_NEGATIVE, numbers, type Schema } from "../../core/stored.ts";
import { linearScore } from "../../predict/linear.ts";
import type { Link } from "../../predict/predictor.ts";
import type { Additive } from "../../predict/terms.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { Fitted, ModelKind } from "../contract/kind.ts";

/** Why training ended. "stalled" means that rounding kept it from finding any step that helps. */
export type Stop = "converged" | "iteration limit" | "separable" | "interrupted" | "stalled";
export const STOPS: readonly Stop[] = ["converged", "iteration limit", "separable", "interrupted", "stalled"];

/** One class's weights, and how their training ended. */
export interface WeightRun {
  /** The class's place among the classes. */
  readonly class: number;
  /** One for each encoded column, then the bias. */
  readonly weights: Float64Array;
  readonly iterations: number;
  readonly stop: Stop;
  /** For the unpenalised optimum, those of the contrasts; 0 where there is none. */
  readonly standardErrors?: Float64Array;
}

/** @internal */
export interface LogisticParameters {
  readonly link: Link;
  /** Any class that is not here has weights of 0, and so is the baseline. */
  readonly runs: readonly WeightRun[];
  /** With `l2: "auto"`, the penalty that was found. */
  readonly learntL2?: number;
  /** The same with `l1: "auto"`. */
  readonly learntL1?: number;
  /** For each step, the label that its others are compared with. */
  readonly baselines?: readonly number[];
  /** That of the training rows, at the optimum. */
  readonly logLikelihood?: number;
  /** Without a penalty, how many weights were fitted. */
  readonly freeWeights?: number;
}

export function logisticMembers({ recipe, width }: Encoding): { link: Schema<Link>; runs: Schema<WeightRun[]> } {
  const run = v.strictObject({
    class: indexBelow(recipe.classes.length),
    weights: numbers(width + 1),
    iterations: COUNT,
    stop: v.picklist(STOPS),
    standardErrors: v.optional(numbers(width + 1, 0)),
  });
  return { link: v.picklist(["softmax", "one against all"]), runs: v.pipe(v.array(run), v.nonEmpty()) };
}

/** score(k) = w_k . x + b_k */
function formula({ recipe, parameters }: Fitted<LogisticParameters>, encoding: Encoding): Additive {
  const size = encoding.width + 1;
  const weights = new Float64Array(recipe.classes.length * size);
  for (const run of parameters.runs) weights.set(run.weights, run.class * size);
  return linearScore(encoding, weights);
}

export const LOGISTIC_KIND: ModelKind<LogisticParameters> = {
  command: "lr",
  title: "Logistic regression",
  argument: "eta",
  takesWarmStart: true,
  schema: (encoding) =>
    v.strictObject({
      ...logisticMembers(encoding),
      learntL2: v.optional(NOT_NEGATIVE),
      learntL1: v.optional(NOT_NEGATIVE),
      baselines: v.optional(
        inTurn(encoding.recipe.steps.map((step) => indexBelow(step.form === "codes" ? step.labels.length || 1 : 1))),
      ),
      logLikelihood: v.optional(FINITE),
      freeWeights: v.optional(COUNT),
    }),
  formula,
  link: ({ link }) => link,
};
