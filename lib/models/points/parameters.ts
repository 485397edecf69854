import * as v from "valibot";
import { FINITE, NOT_NEGATIVE, numbers } from "../../core/stored.ts";
import { scaled } from "../../math/vectors.ts";
import { orderedClasses } from "../../predict/decision.ts";
import { linearScore } from "../../predict/linear.ts";
import type { Additive } from "../../predict/terms.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import { presentClasses } from "../../recipe/tally.ts";
import type { Fitted, ModelKind } from "../contract/kind.ts";

/** @internal */
export interface PointsParameters {
  /** For each encoded column, which is a range, a label or missing: its points, a whole number from 0 up. */
  readonly points: Float64Array;
  /** The positive class's log-odds are intercept + slope × the total. */
  readonly intercept: number;
  readonly slope: number;
  /** For each feature, whether its values were all whole numbers, so that a range can be written as "1 to 3". */
  readonly areWhole: readonly boolean[];
}

function formula(fitted: Fitted<PointsParameters>, encoding: Encoding): Additive {
  const { recipe, parameters: { points, intercept, slope } } = fitted;
  const size = encoding.width + 1;
  const weights = new Float64Array(recipe.classes.length * size);
  weights.set([...scaled(points, slope), intercept], orderedClasses(recipe, fitted)[1] * size);
  return linearScore(encoding, weights);
}

export const POINTS_KIND: ModelKind<PointsParameters> = {
  command: "points",
  title: "Points card",
  isCard: true,
  schema: ({ width, steps }, totals) =>
    v.pipe(
      v.strictObject({
        points: numbers(width, 0),
        intercept: FINITE,
        slope: NOT_NEGATIVE,
        areWhole: v.array(v.boolean()),
      }),
      v.check(
        ({ points }) =>
          points.every((own) => Number.isInteger(own) && own < 100) && steps.every(({ form }) => form === "grid") &&
          presentClasses(totals).length === 2,
        "Expected a card for two classes",
      ),
    ),
  formula,
};
