// Choosing how the solver goes about one table: where it starts, its preconditioner, and when it is done. None of this
// changes the optimum, only the time taken to reach it. Each gain below is in the whole fit's time, as measured with
// that choice switched off.
import type { Reporter } from "../../core/reporter.ts";
import { minimise, type SolverOptions } from "../../math/solvers/minimise.ts";
import type { Preconditioner, Problem } from "../../math/solvers/problem.ts";
import { sum } from "../../math/vectors.ts";
import { type Fit, onSample, type PassRequest, type Update } from "../../passes/requests.ts";
import type { Tally } from "../../recipe/recipe.ts";
import type { Objective } from "./objective.ts";
import { diagonalPreconditioner, gramPreconditioner } from "./preconditioners.ts";
import { drawSample } from "./sample.ts";
import { costsInPasses } from "./work.ts";

/** A Hessian of more unknowns than this takes too much memory and time. */
export const MOST_HESSIAN_ROWS = 3000;
const MOST_ITERATIONS = 5000;
/** The Gram matrix gains 2.6 times on correlated columns, and loses up to 25 times on wide tables. */
const MOST_PASSES_FOR_GRAM = 60;
/** The sample's Hessian gains 1.8 times on a large table of labels. */
const MOST_PASSES_FOR_SAMPLE_HESSIAN = 10;
/**
 * L-BFGS has a step to learn from between two Hessians. After a start from a sample, so few steps are left that a Hessian
 * of all rows seldom pays. To wait longer for it gains 2.4 times on a long table of few columns.
 */
const LEAST_STEPS_PER_HESSIAN = { usual: 2, afterSample: 8 };
/** The more rows, the better each step is aimed, so the less is left after a last step of a given size. Gains 1.3 times. */
const TOLERANCE = { finest: 2e-6, perRow: 1e-9, coarsest: 1e-4, onSample: 0.01 };

function toleranceFor(rows: number): number {
  return Math.min(TOLERANCE.coarsest, Math.max(TOLERANCE.finest, TOLERANCE.perRow * rows));
}

/** Standard errors need a Hessian of all rows at the end, so without a penalty there is one at every step. */
export function newtonOptions({ unknowns }: Objective, rows: number, classWeights: Float64Array): SolverOptions {
  return {
    start: unknowns.start(classWeights),
    preconditioner: (gradient) => gradient,
    stepsPerHessian: 0,
    tolerance: toleranceFor(rows),
    mostIterations: MOST_ITERATIONS,
  };
}

/** `warmStart` is the optimum of much the same rows, if one is known. */
export function* planOptimum(
  objective: Objective,
  problem: Problem<PassRequest | Update>,
  tally: Tally,
  reporter: Reporter,
  warmStart?: Float64Array,
): Fit<SolverOptions> {
  const { rows, classWeights } = tally;
  const { unknowns } = objective;
  const sample = yield* drawSample(tally, objective.encoding);
  const sampleRows = sample ? sum(sample.map((batch) => batch.rows)) : rows;
  const costs = costsInPasses(objective, rows, sampleRows);
  const canHoldHessian = unknowns.length <= MOST_HESSIAN_ROWS;
  const hessianCost = canHoldHessian ? costsInPasses(objective, rows, rows).hessian : Infinity;
  const usesGram = unknowns.size <= MOST_HESSIAN_ROWS && costs.gram < MOST_PASSES_FOR_GRAM;
  const usesSampleHessian = sample && canHoldHessian && costs.hessian < MOST_PASSES_FOR_SAMPLE_HESSIAN;

  function* firstPreconditioner(): Fit<Preconditioner> {
    if (warmStart && usesSampleHessian) return yield* onSample(sample, problem.inverseHessian(warmStart));
    if (usesGram) return gramPreconditioner(objective, yield* onSample(sample, objective.gramMatrix()), reporter);
    return diagonalPreconditioner(objective, sum(classWeights));
  }
  const options: SolverOptions = {
    start: warmStart ?? unknowns.start(classWeights),
    preconditioner: yield* firstPreconditioner(),
    isPreconditionerSampled: sample !== undefined,
    // Hessians gain up to 3 times over none, and this spacing gains up to 16 times over a fixed one.
    stepsPerHessian: Math.max(LEAST_STEPS_PER_HESSIAN[sample ? "afterSample" : "usual"], hessianCost),
    // Engines add up in their own order, so only the optimum itself is the same on all of them.
    tolerance: tally.areRowsRemote ? TOLERANCE.finest : toleranceFor(rows),
    mostIterations: MOST_ITERATIONS,
  };
  if (!sample || warmStart) return options;

  // Starting from the sample's optimum gains 1.5 to 4 times.
  const rough = { ...options, stepsPerHessian: Infinity, tolerance: TOLERANCE.onSample };
  const { x: start } = yield* onSample(sample, minimise({ ...problem, afterStep: undefined }, rough));
  if (!usesSampleHessian) return { ...options, start };
  return { ...options, start, preconditioner: yield* onSample(sample, problem.inverseHessian(start)) };
}
