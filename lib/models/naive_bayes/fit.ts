// Training is one pass of counting. lib/lab/naive_bayes.ts has the same model plainly, for labels alone.
import { dense } from "../../data/columns.ts";
import { addScaled, indicesWhere } from "../../math/vectors.ts";
import { NODE_COUNTS } from "../../passes/grid_sums.ts";
import { ask, type Fit } from "../../passes/requests.ts";
import { columnAt } from "../../recipe/batch.ts";
import { withTallies } from "../../recipe/features.ts";
import { countValues, quantileKnots } from "../../recipe/knots.ts";
import { learnRecipe, type Recipe, type Tally } from "../../recipe/recipe.ts";
import type { NumbersStep } from "../../recipe/step.ts";
import { type GridStep, newGrid, type NumberAxis, withShares } from "../../recipe/steps/grid.ts";
import type { NumbersTally } from "../../recipe/tally.ts";
import { fittedModel, tallyRows } from "../contract/fitting.ts";
import type { Fitted } from "../contract/kind.ts";
import { drawTrainingSample } from "../evidence/training_sample.ts";
import { flooredDeviations } from "../variance_floor.ts";
import type { Gaussians } from "./estimates.ts";
import { knotProbabilities, MOST_KNOTS } from "./kernel_density.ts";
import { type Density, isVarying, type NaiveBayesParameters } from "./parameters.ts";

type Model = Fitted<NaiveBayesParameters>;

/** A class that has no values of the feature gets the Gaussian of all rows. */
function gaussiansOf(tally: NumbersTally, { center }: NumbersStep): Gaussians {
  return {
    means: tally.means.map((mean, k) => tally.weights[k] > 0 ? mean : center),
    deviations: flooredDeviations(tally),
  };
}

/** A grid for each number that varies. One pass. */
function* chooseGrids(tally: Tally, { steps }: Recipe): Fit<GridStep[]> {
  const { rows: batch } = yield* drawTrainingSample(tally);
  return indicesWhere(steps.length, (j) => isVarying(steps[j])).flatMap((source) => {
    const knots = quantileKnots(countValues(dense(columnAt(batch, source), batch.rows), batch.weights), MOST_KNOTS);
    return knots.length > 0 ? newGrid(steps, [{ source, knots }]) : [];
  });
}

/** With `earlier`, its knots stay and its counts grow. */
function* withKernels(gaussian: Model, tally: Tally, earlier?: Model): Fit<Model> {
  const K = tally.classWeights.length;
  const chosen = earlier?.recipe.grids ?? (yield* chooseGrids(tally, gaussian.recipe));
  const added = yield* ask(NODE_COUNTS, { grids: chosen });
  const counts = earlier?.parameters.kernels?.map((kernel, i) => addScaled(added[i], 1, kernel.counts)) ?? added;
  const kernels = counts.map((own, i) => ({
    counts: own,
    probabilities: knotProbabilities((chosen[i].axes[0] as NumberAxis).knots, own, K),
  }));
  const grids = chosen.map((grid, i) => withShares(grid, counts[i]));
  return { ...gaussian, recipe: { ...gaussian.recipe, grids }, parameters: { ...gaussian.parameters, kernels } };
}

export function* fitNaiveBayes(alpha: number, density: Density, earlier?: Model): Fit<Model> {
  const tally = yield* tallyRows(earlier && { ...earlier, features: earlier.parameters.tallies });
  const recipe = learnRecipe(tally);
  const gaussians = withTallies(recipe.steps, tally.features).map((feature) =>
    feature.form === "numbers" && feature.step.scale > 0 ? gaussiansOf(feature.tally, feature.step) : null
  );
  const model = fittedModel(recipe, tally, { alpha, tallies: tally.features, gaussians });
  return density === "kernel" ? yield* withKernels(model, tally, earlier) : model;
}
