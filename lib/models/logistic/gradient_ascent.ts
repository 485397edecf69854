// The lab's algorithm, on passes. lib/lab/gradient_ascent.ts has it plainly, and is the one to read first.
// With more than two classes there is a classifier for each, against all the others. They share their passes.
import { ClasslabError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { DEFAULT_ITERATIONS, DEFAULT_TOLERANCE } from "../../lab/gradient_ascent.ts";
import { addScaled, l1Norm, range, rowOf } from "../../math/vectors.ts";
import { LIKELIHOOD } from "../../passes/likelihood.ts";
import { ask, type Fit } from "../../passes/requests.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import { etaAdvice, falls } from "./overshoot.ts";
import type { LogisticParameters, Stop } from "./parameters.ts";
import { announce, Step } from "./step.ts";

export interface AscentOptions {
  readonly eta: number;
  readonly maxIterations?: number;
  readonly tolerance?: number;
}

/** Weights beyond this would soon give scores that are not finite. */
const MOST_L1_NORM = 1e150;

export function* ascend(encoding: Encoding, options: AscentOptions, reporter: Reporter): Fit<LogisticParameters> {
  const { eta, maxIterations = DEFAULT_ITERATIONS, tolerance = DEFAULT_TOLERANCE } = options;
  const { recipe } = encoding;
  const size = encoding.width + 1;
  const classes = recipe.classes.length === 2 ? [recipe.positive ?? 1] : range(recipe.classes.length);
  const allWeights = new Float64Array(classes.length * size);
  const runs = classes.map((k, output) => ({
    class: k,
    weights: rowOf(allWeights, output, size),
    iterations: 0,
    stop: "iteration limit" as Stop,
  }));
  const question = { recipe, outputs: { link: "sigmoid", classes }, weights: allWeights } as const;

  let likelihood = yield* ask(LIKELIHOOD, question);
  const logLikelihoods = [likelihood.logLikelihoods];
  let running = range(classes.length);
  for (let iteration = 1; iteration <= maxIterations && running.length > 0; iteration++) {
    const gradients = likelihood.gradient;
    const deltas = new Float64Array(classes.length);
    for (const output of running) {
      const gradient = rowOf(gradients, output, size);
      addScaled(runs[output].weights, eta, gradient); // w += eta * gradient
      deltas[output] = eta * l1Norm(gradient);
    }
    if (!(l1Norm(allWeights) < MOST_L1_NORM)) {
      throw new ClasslabError(yield* etaAdvice(encoding, eta, "the weights overflow"));
    }
    likelihood = yield* ask(LIKELIHOOD, question);
    logLikelihoods.push(likelihood.logLikelihoods);

    const isInterrupted = yield* announce(
      running.map((output) =>
        new Step(encoding, {
          ...runs[output],
          iteration,
          gradient: rowOf(gradients, output, size),
          delta: deltas[output],
          logLikelihood: likelihood.logLikelihoods[output],
        })
      ),
    );
    for (const output of running) {
      runs[output].iterations = iteration;
      if (deltas[output] < tolerance) runs[output].stop = "converged";
      else if (isInterrupted) runs[output].stop = "interrupted";
    }
    running = running.filter((output) => runs[output].stop === "iteration limit");
  }

  if (classes.some((_, output) => falls(logLikelihoods.map((values) => values[output])))) {
    const advice = yield* etaAdvice(encoding, eta, "the log-likelihood swings or falls instead of rising");
    reporter.warn("eta too large", advice, `eta ${eta}`); // Folds differ a little in the eta that they suggest.
  }
  return { link: classes.length > 1 ? "one against all" : "softmax", runs };
}
