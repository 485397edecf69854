// Cutting each feature into a few ranges or groups of labels, by backfitting: each feature in turn gets the ranges that best
// fit what the others leave (segments.ts), and that goes round several times.
import { checkStop } from "../../core/stop.ts";
import { dense, numberAt, weighCodes } from "../../data/columns.ts";
import { sigmoid } from "../../math/probability.ts";
import { addScaled, dot, greatest, range, sum } from "../../math/vectors.ts";
import { type Batch, columnAt } from "../../recipe/batch.ts";
import { countValues, quantileKnots } from "../../recipe/knots.ts";
import type { Recipe } from "../../recipe/recipe.ts";
import { type GridAxis, nodeCount, positionOf } from "../../recipe/steps/grid.ts";
import { axisUnit } from "../../recipe/units.ts";
import { type Direction, directionsOf, type Monotone } from "../selection/monotone.ts";
import { roundestBetween } from "./round_numbers.ts";
import { bestSegments, type BinSums, scoreOf } from "./segments.ts";

/** A feature cut into narrow bins, which are the nodes of its axis. The last is for missing. */
export interface BinnedFeature {
  readonly axis: GridAxis;
  readonly direction: Direction;
  readonly binOfRow: Uint8Array;
}

/** The same with its bins in groups, each with a score in log-odds. The last group has missing, and any rare label. */
export interface GroupedFeature extends BinnedFeature {
  readonly groups: readonly (readonly number[])[];
  readonly scores: Float64Array;
}

/** The rows that a card is fitted to. */
export interface CardRows {
  /** y: 1 for the positive class, 0 for the other, or a probability between. */
  readonly targets: Float64Array;
  readonly weights: Float64Array;
}

const MOST_RANGES = 5;
/** A range, or a label that is named, has at least this share of the weight. */
const LEAST_SHARE = 0.005;
const MOST_BINS = 24;
const MOST_LABELS = 60;
/** A range must lower the loss by this much. The targets have little noise, so this only spares a line that says nothing. */
const CHARGE = 0.2;
/** The share of Newton's step that each round takes. It starts small, so that the first feature does not take what several share. */
const STEPS = [0.3, 0.4, 0.5, 0.7, 1, 1, 1, 1];

/** An axis whose bounds are round numbers near the quantiles, or one of the commonest labels. */
function narrowAxis(recipe: Recipe, source: number, batch: Batch, direction: Direction): GridAxis {
  const step = recipe.steps[source];
  const column = columnAt(batch, source);
  if (step.form === "codes" && direction !== 0) return { source, kept: range(step.labels.length) };
  if (step.form === "codes") {
    const sizes = weighCodes(dense(column, batch.rows, step.labels.length), step.labels.length, batch.weights);
    const common = greatest(sizes.subarray(0, -1), MOST_LABELS).filter((code) =>
      sizes[code] >= LEAST_SHARE * sum(sizes)
    );
    return { source, kept: common.sort((a, b) => a - b) };
  }
  const [least = 0, ...quantiles] = quantileKnots(countValues(dense(column, batch.rows), batch.weights), MOST_BINS);
  const bounds = quantiles.map((high, i) => roundestBetween(quantiles[i - 1] ?? least, high, axisUnit(recipe, step)));
  return { source, knots: Float64Array.of(least, ...bounds), isStepped: true };
}

export function binFeatures(recipe: Recipe, batch: Batch, monotone?: Monotone): BinnedFeature[] {
  return directionsOf(recipe, monotone).map((direction, source) => {
    const axis = narrowAxis(recipe, source, batch, direction);
    const column = columnAt(batch, source);
    const binOfRow = new Uint8Array(batch.rows);
    for (let row = 0; row < batch.rows; row++) {
      binOfRow[row] = positionOf(axis, recipe.steps[source], numberAt(column, row));
    }
    return { axis, direction, binOfRow };
  });
}

/** Labels have no order, so unless they are monotone they are put in that of their scores. */
function bestGroups({ axis, direction }: BinnedFeature, sums: BinSums): (readonly number[])[] {
  const valueBins = ("knots" in axis ? axis.knots : axis.kept).length;
  const order = range(valueBins);
  if ("kept" in axis && direction === 0) order.sort((a, b) => scoreOf(sums, [a]) - scoreOf(sums, [b]));
  const rules = { mostSegments: MOST_RANGES, leastWeight: LEAST_SHARE * sum(sums.weights), charge: CHARGE, direction };
  return [...bestSegments(sums, order, rules), range(nodeCount(axis)).slice(valueBins)];
}

export function groupFeatures(features: readonly BinnedFeature[], { targets, weights }: CardRows): GroupedFeature[] {
  const total = sum(weights);
  const positives = dot(weights, targets);
  const logOdds = new Float64Array(weights.length).fill(Math.log(positives / (total - positives)));
  const binScores = features.map(({ axis }) => new Float64Array(nodeCount(axis)));

  function refit(feature: BinnedFeature, scores: Float64Array, step: number): GroupedFeature {
    checkStop();
    const { binOfRow } = feature;
    const [pulls, curvatures, sizes] = range(3).map(() => new Float64Array(scores.length));
    for (let row = 0; row < logOdds.length; row++) {
      const p = sigmoid(logOdds[row]);
      const bin = binOfRow[row];
      pulls[bin] += weights[row] * (targets[row] - p);
      curvatures[bin] += weights[row] * p * (1 - p);
      sizes[bin] += weights[row];
    }
    // The scores are measured from their mean, since it is towards that that the ridge pulls them.
    const mean = (dot(curvatures, scores) + sum(pulls)) / sum(curvatures) || 0;
    const sums = {
      pulls: pulls.map((pull, bin) => pull + curvatures[bin] * (scores[bin] - mean)),
      curvatures,
      weights: sizes,
    };
    const groups = bestGroups(feature, sums);
    const groupScores = Float64Array.from(groups, (bins) => scoreOf(sums, bins));
    const moves = new Float64Array(scores.length);
    groups.forEach((bins, g) => bins.forEach((bin) => moves[bin] = step * (mean + groupScores[g] - scores[bin])));
    addScaled(scores, 1, moves);
    for (let row = 0; row < logOdds.length; row++) logOdds[row] += moves[binOfRow[row]];
    return { ...feature, groups, scores: groupScores };
  }

  return STEPS.map((step) => features.map((feature, f) => refit(feature, binScores[f], step))).at(-1)!;
}
