// Fitting a card, once its features are chosen:
//
//   1. cut each feature into narrow bins with round bounds, and join those into a few ranges (ranges.ts);
//   2. give each range whole points (whole_points.ts);
//   3. join neighbouring ranges that got the same points, and leave out a feature that got none.
//
// A large table is sampled (../evidence/training_sample.ts).
import { indicesWhere, pick, range } from "../../math/vectors.ts";
import type { Fit } from "../../passes/requests.ts";
import { orderedClasses } from "../../predict/decision.ts";
import { learnRecipe, withSteps } from "../../recipe/recipe.ts";
import { type GridAxis, newGrid, nodeCount } from "../../recipe/steps/grid.ts";
import { withGrids } from "../additive/axes.ts";
import { fittedModel, tallyRows } from "../contract/fitting.ts";
import type { Fitted } from "../contract/kind.ts";
import { drawTrainingSample } from "../evidence/training_sample.ts";
import { checkTwoClasses, type Monotone } from "../selection/monotone.ts";
import type { PointsParameters } from "./parameters.ts";
import { binFeatures, type GroupedFeature, groupFeatures } from "./ranges.ts";
import { fitWholePoints } from "./whole_points.ts";

/** The slope and the intercept are multiples of this, so that equal totals get the very same score, however they add up. */
const PRECISION = 2 ** -30;

/** Step 3 for one feature: its axis, and the points of each node. */
function joined({ axis, groups }: GroupedFeature, ofGroups: readonly number[]): { axis: GridAxis; points: number[] } {
  const points = range(nodeCount(axis)).map((bin) => ofGroups[groups.findIndex((bins) => bins.includes(bin))]);
  if ("kept" in axis) return { axis, points };
  const firsts = indicesWhere(axis.knots.length, (bin) => points[bin] !== points[bin - 1]);
  return {
    axis: { ...axis, knots: pick(axis.knots, firsts) },
    points: [...firsts.map((bin) => points[bin]), points.at(-1)!],
  };
}

export function* fitPoints(monotone: Monotone | undefined): Fit<Fitted<PointsParameters>> {
  const tally = yield* tallyRows();
  checkTwoClasses("A points card", tally);
  const sample = yield* drawTrainingSample(tally);
  const batch = sample.reweighted ?? sample.rows;
  const learnt = learnRecipe(tally);
  const positive = orderedClasses(learnt, tally)[1];
  const rows = {
    isPositive: Uint8Array.from(batch.classes, (k) => Number(k === positive)),
    weights: batch.weights ?? new Float64Array(batch.rows).fill(1),
  };
  const features = groupFeatures(binFeatures(learnt, batch, monotone), rows);
  const card = fitWholePoints(features, rows);

  const items = features.map((feature, f) => joined(feature, card.points[f])).filter(({ points }) =>
    card.slope > 0 && points.some(Boolean)
  );
  const { grids = [] } = yield* withGrids(learnt, items.map(({ axis }) => newGrid(learnt.steps, [axis])), sample);
  const recipe = {
    ...withSteps(learnt, items.map(({ axis }) => learnt.steps[axis.source])),
    grids: grids.map((grid, source) => ({ ...grid, axes: [{ ...grid.axes[0], source }] })),
  };
  const [intercept, slope] = [card.intercept, Math.max(0, card.slope)].map((value) =>
    Math.round(value / PRECISION) * PRECISION
  );
  return fittedModel(recipe, tally, {
    points: Float64Array.from(items.flatMap(({ points }) => points)),
    intercept,
    slope,
  });
}
