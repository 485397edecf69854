import * as v from "valibot";
import { is } from "../../core/options.ts";
import { inTurn, NOT_NEGATIVE, numbers, type Schema } from "../../core/stored.ts";
import type { Additive, Term } from "../../predict/terms.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import { valuesOf } from "../../recipe/recipe.ts";
import { talliesSchema } from "../../recipe/schema.ts";
import type { NumbersStep, RecipeStep } from "../../recipe/step.ts";
import type { FeatureTally } from "../../recipe/tally.ts";
import type { Fitted, ModelKind } from "../contract/kind.ts";
import { countTerm, type Gaussians, gaussianTerm, priors } from "./estimates.ts";

/** @internal */
export interface NaiveBayesParameters {
  /** What is added to every count. */
  readonly alpha: number;
  /** For each step: the counts of its labels or words, or the moments of its numbers. */
  readonly tallies: readonly FeatureTally[];
  /** For each step: its Gaussians, or null unless it is a number that varies. */
  readonly gaussians: readonly (Gaussians | null)[];
}

/** score(k) = ln P(k) + the sum over features of ln P(x | k). A missing cell and a constant feature add 0. */
function logScore({ recipe, classWeights, parameters }: Fitted<NaiveBayesParameters>): Additive {
  const { alpha, tallies, gaussians } = parameters;
  const K = classWeights.length;
  const terms = recipe.steps.map((step, j): Term => {
    const tally = tallies[j];
    if (tally.form !== "numbers") return countTerm(tally, valuesOf(step)!.length, K, alpha);
    const own = gaussians[j];
    return own ? gaussianTerm(own, step as NumbersStep) : { kind: "slope", slopes: new Float64Array(K) };
  });
  return { shape: "additive", start: priors(classWeights, alpha).map(Math.log), terms, startsFrom: "prior" };
}

function schema({ recipe }: Encoding): Schema<NaiveBayesParameters> {
  const K = recipe.classes.length;
  const gaussians = v.strictObject({ means: numbers(K), deviations: numbers(K, Number.MIN_VALUE) });
  const varying = (step: RecipeStep): boolean => step.form === "numbers" && step.scale > 0;
  return v.strictObject({
    alpha: NOT_NEGATIVE,
    tallies: talliesSchema(recipe),
    gaussians: inTurn<Gaussians | null>(recipe.steps.map((step) => varying(step) ? gaussians : v.null())),
  });
}

export const NAIVE_BAYES_KIND: ModelKind<NaiveBayesParameters> = {
  command: "nb",
  title: "Naive Bayes",
  rules: { alpha: is.nonNegative },
  rawCounts: true,
  schema,
  scoreFunction: logScore,
};
