// Noticing that eta is too large, and finding one that is not.
import { tidy } from "../../core/text.ts";
import { difference, dot, scaled } from "../../math/vectors.ts";
import { LIKELIHOOD } from "../../passes/likelihood.ts";
import { ask, type Fit } from "../../passes/requests.ts";
import type { Encoding } from "../../recipe/encoding.ts";

const POWER_ITERATIONS = 12;
/** Small enough that the gradient changes in proportion to it, and large enough that the change is not rounding. */
const PROBE_STEP = 1e-5;

/** Whether a run of log-likelihoods ever falls. The first step alone may overshoot, if the rest make up for it. */
export function falls(logLikelihoods: readonly number[]): boolean {
  const isBelow = (value: number, earlier: number): boolean => value < earlier - 1e-9 * Math.abs(earlier) - 1e-12;
  return isBelow(logLikelihoods.at(-1)!, logLikelihoods[0]) ||
    logLikelihoods.some((value, i) => i > 1 && isBelow(value, logLikelihoods[i - 1]));
}

/** The log-likelihood curves most at w = 0. Power iteration finds by how much, from the gradient's change over a step. */
function* greatestCurvature({ recipe, width }: Encoding): Fit<number> {
  const outputs = { link: "sigmoid", classes: [1] } as const;
  const atZero = yield* ask(LIKELIHOOD, { recipe, outputs, weights: new Float64Array(width + 1) });
  let direction: Float64Array = new Float64Array(width + 1).map((_, j) => 2 + Math.sin(j));
  const length = (): number => Math.sqrt(dot(direction, direction));
  for (let round = 0; round < POWER_ITERATIONS; round++) {
    const nearby = yield* ask(LIKELIHOOD, { recipe, outputs, weights: scaled(direction, PROBE_STEP / length()) });
    direction = difference(atZero.gradient, nearby.gradient);
  }
  return length() / PROBE_STEP;
}

/** Ascent never overshoots with eta <= 1 / the greatest curvature. */
export function* etaAdvice(encoding: Encoding, eta: number, symptom: string): Fit<string> {
  const safeEta = 1 / (yield* greatestCurvature(encoding));
  return `eta ${tidy(eta)} is too large for this data: ${symptom}. ` +
    `Use eta ${Number(safeEta.toPrecision(1))}, or leave eta out to get the optimum.`;
}
