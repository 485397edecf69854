// Choosing how the solver goes about one table: where it starts, by what curvature, and when it is done.
import type { Reporter } from "../../core/reporter.ts";
import { minimise, type Plan } from "../../math/solvers/minimise.ts";
import type { Curvature, Problem } from "../../math/solvers/problem.ts";
import { sum } from "../../math/vectors.ts";
import { type Fit, onSample, type PassRequest, type Update } from "../../passes/requests.ts";
import type { Tally } from "../../recipe/recipe.ts";
import { curvatureCosts } from "./costs.ts";
import { diagonalCurvature, gramCurvature } from "./curvature.ts";
import type { Objective } from "./objective.ts";
import { drawSample } from "./sample.ts";

/** A Hessian of more unknowns than this takes too much memory and time. */
export const MOST_HESSIAN_ROWS = 3000;
const MOST_ITERATIONS = 5000;
/** In passes for the gradient: what a first curvature may cost, and what a better one from the sample may. */
const AFFORDABLE = { gram: 60, sampleHessian: 10 };
/** The fewest steps between Hessians. After a start from a sample, so few are left that one seldom pays. */
const LEAST_PATIENCE = { usual: 2, sampled: 8 };
/** The more rows, the better each step is aimed, and the less is left after a last step of a given size. */
const PRECISION = { finest: 2e-6, perRow: 1e-9, coarsest: 1e-4, onSample: 0.01 };

function precisionFor(rows: number): number {
  return Math.min(PRECISION.coarsest, Math.max(PRECISION.finest, PRECISION.perRow * rows));
}

/** Standard errors need a Hessian of all rows at the end, so without a penalty there is one at every step. */
export function newtonPlan({ unknowns }: Objective, rows: number, classWeights: Float64Array): Plan {
  const start = unknowns.start(classWeights);
  return {
    start,
    curvature: (gradient) => gradient,
    isCurvatureUnsure: false,
    patience: 0,
    precision: precisionFor(rows),
    mostIterations: MOST_ITERATIONS,
  };
}

/** `nearby` is the optimum of much the same rows, if one is known. */
export function* planOptimum(
  objective: Objective,
  problem: Problem<PassRequest | Update>,
  tally: Tally,
  reporter: Reporter,
  nearby?: Float64Array,
): Fit<Plan> {
  const { rows, classWeights } = tally;
  const sample = yield* drawSample(tally, objective.encoding);
  const costs = curvatureCosts(objective, rows, sample ? sum(sample.map((batch) => batch.rows)) : rows);
  const hasHessian = objective.unknowns.length <= MOST_HESSIAN_ROWS;
  const hessianCost = hasHessian ? curvatureCosts(objective, rows, rows).hessian : Infinity;
  const hasGram = objective.unknowns.size <= MOST_HESSIAN_ROWS && costs.gram < AFFORDABLE.gram;
  const hasSampleHessian = sample && hasHessian && costs.hessian < AFFORDABLE.sampleHessian;
  function* firstCurvature(): Fit<Curvature> {
    if (nearby && hasSampleHessian) return yield* onSample(sample, problem.exactCurvature(nearby));
    if (hasGram) return gramCurvature(objective, yield* onSample(sample, objective.gramMatrix()), reporter);
    return diagonalCurvature(objective, sum(classWeights));
  }
  const plan: Plan = {
    start: nearby ?? objective.unknowns.start(classWeights),
    curvature: yield* firstCurvature(),
    isCurvatureUnsure: sample !== undefined,
    patience: Math.max(sample ? LEAST_PATIENCE.sampled : LEAST_PATIENCE.usual, hessianCost),
    // Engines add up in their own order, so only the optimum itself is the same on all of them.
    precision: tally.areRowsRemote ? PRECISION.finest : precisionFor(rows),
    mostIterations: MOST_ITERATIONS,
  };
  if (!sample || nearby) return plan;

  const rough = { ...plan, patience: Infinity, precision: PRECISION.onSample };
  const { x: start } = yield* onSample(sample, minimise({ ...problem, afterStep: undefined }, rough));
  const curvature = hasSampleHessian ? yield* onSample(sample, problem.exactCurvature(start)) : plan.curvature;
  return { ...plan, start, curvature };
}
