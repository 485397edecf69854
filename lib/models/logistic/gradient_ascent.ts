// The lab's algorithm. With more than two classes there is a one-vs-all classifier for each; they share their passes.
import { addScaled, dot, l1Norm, range, rowOf } from "../../math/vectors.ts";
import { ClasslabError } from "../../support/errors.ts";
import { warn } from "../../support/warnings.ts";
import type { Fit } from "../contract/classifier.ts";
import type { Encoding } from "../encoded/encoding.ts";
import { type Likelihood, likelihoodFunction } from "./likelihood.ts";
import { type Solution, Step } from "./step.ts";

export const DEFAULT_ITERATIONS = 100;
export const DEFAULT_TOLERANCE = 1e-4;

export function* gradientAscent(
  encoding: Encoding,
  { eta, maxIterations = DEFAULT_ITERATIONS, tolerance = DEFAULT_TOLERANCE }: {
    eta: number;
    maxIterations?: number;
    tolerance?: number;
  },
): Fit<Solution, Step[]> {
  const count = encoding.schema.classes.length, classes = count === 2 ? [1] : range(count), size = encoding.width + 1;
  const likelihoodOf = likelihoodFunction(encoding, { kind: "sigmoid", classes }, true);
  const weights = new Float64Array(classes.length * size), history: Likelihood["logLikelihoods"][] = [];
  const ends: Solution["ends"] = classes.map(() => ({ iterations: 0, stop: "iteration limit" }));

  // gradient[j] = the sum over rows of (y - p) x[j], where p = 1 / (1 + e^(-w . x))
  let { gradient, logLikelihoods } = yield* likelihoodOf(weights), running = range(classes.length);
  history.push(logLikelihoods);
  for (let iteration = 1; iteration <= maxIterations && running.length > 0; iteration++) {
    for (const k of running) addScaled(rowOf(weights, k, size), eta, rowOf(gradient, k, size)); // w += eta * gradient
    const deltas = classes.map((_, k) => eta * l1Norm(rowOf(gradient, k, size)));
    if (!(l1Norm(weights) < 1e150)) throw new ClasslabError(yield* tooLarge(encoding, eta, "the weights overflow"));
    ({ gradient, logLikelihoods } = yield* likelihoodOf(weights));
    history.push(logLikelihoods);

    const steps = running.map((k) =>
      new Step(encoding, classes[k], iteration, deltas[k], logLikelihoods[k], rowOf(weights, k, size))
    );
    const interrupted = yield steps;
    for (const k of running) {
      ends[k] = {
        iterations: iteration,
        stop: deltas[k] < tolerance ? "converged" : interrupted ? "interrupted" : "iteration limit",
      };
    }
    running = running.filter((k) => ends[k].stop === "iteration limit");
  }
  if (classes.some((_, k) => falls(history.map((values) => values[k])))) {
    warn(yield* tooLarge(encoding, eta, "the log-likelihood swings or falls instead of rising"));
  }
  return { classes, weights, ends };
}

/** The first step alone may overshoot, as long as the rest make up for it. */
function falls(logLikelihoods: readonly number[]): boolean {
  const below = (value: number, earlier: number): boolean => value < earlier - 1e-9 * Math.abs(earlier) - 1e-12;
  return below(logLikelihoods.at(-1)!, logLikelihoods[0]) ||
    logLikelihoods.some((value, i) => i > 1 && below(value, logLikelihoods[i - 1]));
}

/**
 * Ascent never overshoots with eta <= 1 / L, where L is the largest curvature. That is at w = 0, and is found by power
 * iteration on the change in the gradient over a small step.
 */
function* tooLarge(encoding: Encoding, eta: number, symptom: string): Fit<string> {
  const likelihoodOf = likelihoodFunction(encoding, { kind: "sigmoid", classes: [1] }), STEP = 1e-5;
  let direction: Float64Array = new Float64Array(encoding.width + 1), curvature = 1;
  const { gradient: atZero } = yield* likelihoodOf(direction);
  direction = direction.map((_, j) => 2 + Math.sin(j));
  for (let round = 0; round < 12; round++) {
    const length = Math.sqrt(dot(direction, direction));
    const { gradient } = yield* likelihoodOf(direction.map((cell) => STEP * cell / length));
    direction = addScaled(atZero.slice(), -1, gradient);
    curvature = Math.sqrt(dot(direction, direction)) / STEP;
  }
  return `eta ${eta} is too large for this data: ${symptom}. ` +
    `Use eta ${Number((1 / curvature).toPrecision(1))}, or leave eta out to get the optimum.`;
}
