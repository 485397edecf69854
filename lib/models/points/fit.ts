// Fitting a card, once its features are chosen:
//
//   1. fit the additive model with no pairs, and give each row a target that is mostly its probability there;
//   2. cut each feature into narrow bins with round bounds, and join those into a few ranges (ranges.ts);
//   3. give each range whole points (whole_points.ts);
//   4. join neighbouring ranges that got the same points, and leave out a feature that got none.
//
// Bounds that are fitted to the classes alone land wherever a few rows happen to differ. Smooth targets, as in knowledge
// distillation, halve the AUC that a card loses on held-out rows.
//
// A large table is sampled (../evidence/training_sample.ts).
import type { Reporter } from "../../core/reporter.ts";
import { quote } from "../../core/text.ts";
import { dense } from "../../data/columns.ts";
import { sigmoid } from "../../math/probability.ts";
import { indicesWhere, pick, range } from "../../math/vectors.ts";
import { allScores } from "../../passes/panels/scoring.ts";
import { type Fit, onSample } from "../../passes/requests.ts";
import { orderedClasses } from "../../predict/decision.ts";
import { linearScore } from "../../predict/linear.ts";
import { columnAt } from "../../recipe/batch.ts";
import { learnRecipe, type Tally, withSteps } from "../../recipe/recipe.ts";
import { type GridAxis, type GridStep, newGrid, nodeCount } from "../../recipe/steps/grid.ts";
import { withGrids } from "../additive/axes.ts";
import { correctBiases, learnTerms } from "../additive/fit.ts";
import { fittedModel, tallyRows } from "../contract/fitting.ts";
import type { Fitted } from "../contract/kind.ts";
import { drawTrainingSample, type TrainingSample } from "../evidence/training_sample.ts";
import { checkDirections, checkTwoClasses, type Monotone } from "../selection/monotone.ts";
import type { PointsParameters } from "./parameters.ts";
import { binFeatures, type GroupedFeature, groupFeatures } from "./ranges.ts";
import { fitWholePoints } from "./whole_points.ts";

/** The slope and the intercept are multiples of this, so that equal totals get the very same score, however they add up. */
const PRECISION = 2 ** -30;

/** The share of a target that is the probability. The rest is the class, which can show a step that a curve has blurred. */
const SMOOTH_SHARE = 0.85;

/** A larger share of rows whose labels the card does not name is worth a warning. */
const MOST_UNNAMED_SHARE = 0.2;

/** Step 4 for one feature: its axis, and the points of each node. */
function joined({ axis, groups }: GroupedFeature, ofGroups: readonly number[]): { axis: GridAxis; points: number[] } {
  const points = range(nodeCount(axis)).map((bin) => ofGroups[groups.findIndex((bins) => bins.includes(bin))]);
  if ("kept" in axis) return { axis, points };
  const firsts = indicesWhere(axis.knots.length, (bin) => points[bin] !== points[bin - 1]);
  return {
    axis: { ...axis, knots: pick(axis.knots, firsts) },
    points: [...firsts.map((bin) => points[bin]), points.at(-1)!],
  };
}

/** Step 1: each sampled row's probability of the positive class, by an additive model of the same features. */
function* smoothProbabilities(
  tally: Tally,
  sample: TrainingSample,
  monotone: Monotone | undefined,
  reporter: Reporter,
): Fit<Float64Array> {
  const fit = yield* onSample([sample.rows], learnTerms(tally, sample, { pairs: 0, monotone }, reporter));
  yield* onSample([sample.rows], fit.optimise());
  correctBiases(fit, tally, sample);
  const { encoding } = fit.prior;
  const logOdds = allScores(linearScore(encoding, fit.prior.weightsOf(fit.x)), encoding, sample.rows, reporter);
  return logOdds.map(sigmoid);
}

function warnOfUnnamedLabels({ name, axes: [axis], means }: GridStep, reporter: Reporter): void {
  if (!("kept" in axis) || means[axis.kept.length] < MOST_UNNAMED_SHARE) return;
  reporter.warn(
    "labels merged",
    `Column ${quote(name)} has too many rare labels for a card, so many rows count as "any other".`,
  );
}

export function* fitPoints(monotone: Monotone | undefined, reporter: Reporter): Fit<Fitted<PointsParameters>> {
  const tally = yield* tallyRows();
  checkTwoClasses("A points card", tally);
  checkDirections(tally, monotone, reporter);
  const sample = yield* drawTrainingSample(tally);
  const batch = sample.reweighted ?? sample.rows;
  const learnt = learnRecipe(tally);
  const positive = orderedClasses(learnt, tally)[1];
  const smooth = yield* smoothProbabilities(tally, sample, monotone, reporter);
  const rows = {
    targets: smooth.map((p, row) => SMOOTH_SHARE * p + (1 - SMOOTH_SHARE) * Number(batch.classes[row] === positive)),
    weights: batch.weights ?? new Float64Array(batch.rows).fill(1),
  };
  const features = groupFeatures(binFeatures(learnt, batch, monotone), rows);
  const card = fitWholePoints(features, rows);

  const items = features.map((feature, f) => joined(feature, card.points[f])).filter(({ points }) =>
    card.slope > 0 && points.some(Boolean)
  );
  const { grids = [] } = yield* withGrids(learnt, items.map(({ axis }) => newGrid(learnt.steps, [axis])), sample);
  for (const grid of grids) warnOfUnnamedLabels(grid, reporter);
  const recipe = {
    ...withSteps(learnt, items.map(({ axis }) => learnt.steps[axis.source])),
    grids: grids.map((grid, source) => ({ ...grid, axes: [{ ...grid.axes[0], source }] })),
  };
  const [intercept, slope] = [card.intercept, Math.max(0, card.slope)].map((value) =>
    Math.round(value / PRECISION) * PRECISION
  );
  const points = Float64Array.from(items.flatMap((item) => item.points));
  const isWhole = (source: number): boolean =>
    learnt.steps[source].kind === "number" && dense(columnAt(batch, source), batch.rows).every((cell) => !(cell % 1));
  return fittedModel(recipe, tally, {
    points,
    intercept,
    slope,
    areWhole: items.map(({ axis }) => isWhole(axis.source)),
  });
}
