import * as v from "valibot";
import { inTurn, NOT_NEGATIVE, numbers, type Schema } from "../../core/stored.ts";
import { grown } from "../../data/columns.ts";
import type { Additive, Term } from "../../predict/terms.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import { withTallies } from "../../recipe/features.ts";
import { talliesSchema } from "../../recipe/schema.ts";
import type { NumbersStep, RecipeStep } from "../../recipe/step.ts";
import type { GridStep } from "../../recipe/steps/grid.ts";
import type { FeatureTally } from "../../recipe/tally.ts";
import type { Fitted, ModelKind } from "../contract/kind.ts";
import { type Gaussians, gaussianTerm, logLikelihoods, priors } from "./estimates.ts";

/** How a number's likelihood is estimated. */
export type Density = "gaussian" | "kernel";

/** A number's kernel density. Each array has a line for each knot, with a cell per class. */
export interface KernelDensity {
  /** With one more line, for missing. */
  readonly counts: Float64Array;
  /** P(knot | class) */
  readonly probabilities: Float64Array;
}

export function isVarying(step: RecipeStep): step is NumbersStep {
  return step.form === "numbers" && step.scale > 0;
}

/** @internal */
export interface NaiveBayesParameters {
  /** What is added to every count. */
  readonly alpha: number;
  /** For each step: the counts of its labels or words, or the moments of its numbers. */
  readonly tallies: readonly FeatureTally[];
  /** For each step: its Gaussians, or null unless it is a number that varies. */
  readonly gaussians: readonly (Gaussians | null)[];
  /** With kernel densities, one for each of the recipe's grids. They take the place of those Gaussians. */
  readonly kernels?: readonly KernelDensity[];
}

/** score(k) = ln P(k) + the sum over features of ln P(x | k). A missing cell and a constant feature add 0. */
function logScore({ recipe, classWeights, parameters }: Fitted<NaiveBayesParameters>): Additive {
  const { alpha, tallies, gaussians } = parameters;
  const K = classWeights.length;
  const terms = withTallies(recipe.steps, tallies).map(({ form, step, place, tally }): Term => {
    if (form === "codes") {
      return { kind: "lookup", step, place, table: logLikelihoods(tally.counts, step.labels.length, K, alpha) };
    }
    if (form === "bag") {
      return { kind: "words", step, place, table: logLikelihoods(tally.counts, step.words.length, K, alpha) };
    }
    const own = gaussians[place];
    return own ? gaussianTerm(step, place, own) : { kind: "slope", step, place, slopes: new Float64Array(K) };
  });
  recipe.grids?.forEach((step, i) => {
    const place = step.axes[0].source;
    const table = grown(parameters.kernels![i].probabilities.map(Math.log), step.means.length * K);
    terms[place] = { kind: "grid", step, place, sources: [recipe.steps[place]], table };
  });
  return { shape: "additive", start: priors(classWeights, alpha).map(Math.log), terms, startsFrom: "prior" };
}

function schema({ recipe }: Encoding): Schema<NaiveBayesParameters> {
  const K = recipe.classes.length;
  const gaussians = v.strictObject({ means: numbers(K), deviations: numbers(K, Number.MIN_VALUE) });
  const kernelOf = ({ axes, means: { length } }: GridStep): Schema<KernelDensity> =>
    axes.length === 1 && "knots" in axes[0]
      ? v.strictObject({ counts: numbers(length * K, 0), probabilities: numbers((length - 1) * K, Number.MIN_VALUE) })
      : v.never("Expected a grid of one number");
  return v.strictObject({
    alpha: NOT_NEGATIVE,
    tallies: talliesSchema(recipe),
    gaussians: inTurn<Gaussians | null>(recipe.steps.map((step) => isVarying(step) ? gaussians : v.null())),
    kernels: recipe.grids ? inTurn(recipe.grids.map(kernelOf)) : v.optional(v.never()),
  });
}

export const NAIVE_BAYES_KIND: ModelKind<NaiveBayesParameters> = {
  command: "nb",
  title: "Naive Bayes",
  rawCounts: true,
  hasSummableStatistics: true,
  schema,
  formula: logScore,
};
