// Training is one pass of counting. lib/lab/naive_bayes.ts has the same model plainly, for labels alone.
import type { Fit } from "../../passes/requests.ts";
import { learnRecipe } from "../../recipe/recipe.ts";
import type { NumbersStep } from "../../recipe/step.ts";
import type { NumbersTally } from "../../recipe/tally.ts";
import { fittedModel, tallyRows } from "../contract/fitting.ts";
import type { Fitted } from "../contract/kind.ts";
import { believedDeviations } from "../variance_floor.ts";
import type { Gaussians } from "./estimates.ts";
import type { NaiveBayesParameters } from "./parameters.ts";

/** A class that has no values of the feature gets the Gaussian of all rows. */
function gaussiansOf(tally: NumbersTally, { center }: NumbersStep): Gaussians {
  return {
    means: tally.means.map((mean, k) => tally.weights[k] > 0 ? mean : center),
    deviations: believedDeviations(tally),
  };
}

export function* fitNaiveBayes(
  alpha: number,
  earlier?: Fitted<NaiveBayesParameters>,
): Fit<Fitted<NaiveBayesParameters>> {
  const tally = yield* tallyRows(earlier && { ...earlier, features: earlier.parameters.tallies });
  const recipe = learnRecipe(tally);
  const gaussians = recipe.steps.map((step, j) =>
    step.form === "numbers" && step.scale > 0 ? gaussiansOf(tally.features[j] as NumbersTally, step) : null
  );
  return fittedModel(recipe, tally, { alpha, tallies: tally.features, gaussians });
}
