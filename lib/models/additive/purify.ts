// A monotone pair only ever rises with its feature, so in fitting it takes over part of that feature's own effect, and could
// leave the curve level. Afterwards the pair's average over the other feature is moved into the curve. That changes no score,
// and the curve is again the feature's whole average effect.
//
// Source: Lengerich, Tan, Chang, Hooker and Caruana, "Purifying interaction effects with the functional ANOVA" (2020).
import { addScaled } from "../../math/vectors.ts";
import type { Encoding, Span } from "../../recipe/encoding.ts";
import type { RecipeStep } from "../../recipe/step.ts";
import { type GridAxis, type GridStep, nodeCount, positionOf } from "../../recipe/steps/grid.ts";
import { directionsOf, type Monotone } from "../selection/monotone.ts";
import { axisShares } from "./basis.ts";

/** Takes a pair's average over the other axis out of its weights, and gives it for each node of axis `a`. */
function takeAverages(grid: GridStep, weights: Float64Array, a: number): Float64Array {
  const width = nodeCount(grid.axes[1]);
  const otherShares = axisShares(grid, 1 - a);
  const nodesOf = (at: number): number[] => [Math.floor(at / width), at % width];
  const averages = new Float64Array(nodeCount(grid.axes[a]));
  weights.forEach((weight, at) => averages[nodesOf(at)[a]] += otherShares[nodesOf(at)[1 - a]] * weight);
  weights.forEach((_, at) => weights[at] -= averages[nodesOf(at)[a]]);
  return averages;
}

/** Values on the nodes of a pair's axis, as they are at each node of the curve's, which has all its knots and more. */
function atFinerNodes(values: Float64Array, coarse: GridAxis, fine: GridAxis, source: RecipeStep): Float64Array {
  if (!("knots" in fine)) return values;
  return Float64Array.of(...fine.knots, NaN).map((knot) => {
    const position = positionOf(coarse, source, knot);
    const lower = Math.floor(position);
    return position === lower
      ? values[lower]
      : values[lower] + (position - lower) * (values[lower + 1] - values[lower]);
  });
}

/** It writes over the weights, which are those of one output. */
export function withAveragesInCurves(
  weights: Float64Array,
  { recipe, spans }: Encoding,
  monotone?: Monotone,
): Float64Array {
  const directions = directionsOf(recipe, monotone);
  const weightsOf = ({ first, width }: Span): Float64Array => weights.subarray(first, first + width);
  for (const pair of spans.slice(recipe.steps.length)) {
    const grid = pair.step as GridStep;
    grid.axes.forEach((axis, a) => {
      const curve = spans[axis.source];
      if (directions[axis.source] === 0 || curve.step.form !== "grid") return;
      const averages = takeAverages(grid, weightsOf(pair), a);
      addScaled(weightsOf(curve), 1, atFinerNodes(averages, axis, curve.step.axes[0], recipe.steps[axis.source]));
    });
  }
  return weights;
}
