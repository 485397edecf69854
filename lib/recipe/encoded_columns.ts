// The encoded columns as people read them: their names, and their weights in the data's own units.
import { distinctNames } from "../core/text.ts";
import { grown } from "../data/columns.ts";
import { dot } from "../math/vectors.ts";
import type { Encoding } from "./encoding.ts";
import { kindOf } from "./recipe.ts";
import type { GridStep } from "./steps/grid.ts";
import { unitOf } from "./units.ts";

/** Such as "Outlook=Sunny" and "age". */
export function encodedNames({ steps }: Encoding): string[] {
  const ofGrid = ({ name, means }: GridStep): string[] => Array.from(means, (_, node) => `${name}[${node}]`);
  return steps.flatMap((step) => step.form === "grid" ? ofGrid(step) : kindOf(step).columnNames(step));
}

/** The same, and "bias" last. A feature of that name is "bias (2)". */
export function namesWithBias(encoding: Encoding): string[] {
  const [bias, ...names] = distinctNames(["bias", ...encodedNames(encoding)]);
  return [...names, bias];
}

/** For each column, what turns the data's own units into encoded ones: (x - center) * scale. Dates are in days. */
export function scalingOf({ spans, width }: Encoding): { centers: Float64Array; scales: Float64Array } {
  const centers = new Float64Array(width);
  const scales = new Float64Array(width).fill(1);
  for (const { step, first } of spans) {
    if (step.form !== "numbers") continue;
    centers[first] = step.center / unitOf(step);
    scales[first] = step.scale * unitOf(step);
  }
  return { centers, scales };
}

/** Weights, with the bias last, for columns in the data's own units. */
export function weightsInOwnUnits(weights: Float64Array, encoding: Encoding): Float64Array {
  const { centers, scales } = scalingOf(encoding);
  const slopes = scales.map((scale, j) => weights[j] * scale);
  const intercept = weights[encoding.width] - dot(slopes, centers);
  const own = grown(slopes, encoding.width + 1);
  own[encoding.width] = intercept;
  return own;
}
