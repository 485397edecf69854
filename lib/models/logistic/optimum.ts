import { type Curvature, type Point, QuasiNewton } from "../../math/quasi_newton.ts";
import { addScaled, dot, l1Norm, largestSize, range, rowOf, sum } from "../../math/vectors.ts";
import { warn } from "../../support/warnings.ts";
import type { Fit } from "../contract/classifier.ts";
import type { Pass } from "../contract/statistics.ts";
import { curvatureCosts, diagonalCurvature, exactCurvature, gramCurvature, gramMatrix, hessian } from "./curvature.ts";
import type { Objective } from "./objective.ts";
import { drawSample, onSample } from "./sample.ts";
import { type Solution, Step, type Stop } from "./step.ts";
import { freeUnknowns, separationWarning, standardErrors } from "./unpenalised.ts";

const MOST_ITERATIONS = 5000;
const MOST_HESSIAN_ROWS = 3000;

interface Plan {
  start: Float64Array;
  curvature: Curvature;
  /** Whether that curvature is from a sample. */
  isSampled: boolean;
  /** The unknowns that may move. */
  free: readonly number[];
  /** How many steps cost as much as a Hessian of all rows. */
  patience: number;
  /** The last step is the first that moves no weight by more than this, or this share of a weight above 1. */
  precision: number;
}

function stepSize(direction: Float64Array, x: Float64Array): number {
  return direction.reduce((most, change, j) => Math.max(most, Math.abs(change) / Math.max(1, Math.abs(x[j]))), 0);
}

function stepsBetween(objective: Objective, iteration: number, from: Point, to: Point): Step[] {
  const { encoding, size } = objective,
    { classes, weights } = objective.shown(to.x),
    logLikelihood = objective.logLikelihood(to);
  const change = addScaled(weights.slice(), -1, objective.shown(from.x).weights);
  return classes.map((k, i) =>
    new Step(encoding, k, iteration, l1Norm(rowOf(change, i, size)), logLikelihood, rowOf(weights, i, size))
  );
}

/** L-BFGS, which pays for a true Hessian whenever the steps since the last one have cost as much. */
function* minimise(
  objective: Objective,
  plan: Plan,
): Fit<{ x: Float64Array; iterations: number; stop: Stop; errors?: Float64Array }, Step[]> {
  const { l2, statistics: { total, rows } } = objective, { free, patience, precision } = plan;
  const solver = new QuasiNewton<Pass>(yield* objective.at(plan.start), plan.curvature, (x) => objective.at(x));
  let age = 0, drifting = 0, exact: ReturnType<typeof exactCurvature> | undefined;
  for (let iterations = 0;;) {
    const from = solver.point;
    let direction = solver.direction();
    // Close to the end, another step or two is cheaper than a Hessian.
    if (age++ >= patience && (l2 === 0 || stepSize(direction, from.x) > 30 * precision || age > 2 * patience)) {
      exact = exactCurvature(yield* hessian(objective, from.x), free);
      solver.restart(exact.curvature);
      [direction, age] = [solver.direction(), 1];
    }
    // Long steps that gain nothing mean that the likelihood's maximum is at infinity.
    const gain = -dot(from.gradient, direction) / Math.min(total, rows);
    drifting = l2 === 0 && largestSize(direction) > 0.1 && stepSize(direction, from.x) > 1e-3 && gain < 1e-8
      ? drifting + 1
      : 0;
    if (drifting === 3) {
      warn(separationWarning(objective, direction));
      return { x: from.x, iterations, stop: "separable" };
    }
    // Where a sample understates the curvature, L-BFGS shortens every step, so the plain step must be short too.
    const isShort = (step: Float64Array, slack: number): boolean => stepSize(step, from.x) < slack * precision;
    const isLast = isShort(direction, 1) &&
      (!plan.isSampled || exact !== undefined || isShort(plan.curvature(from.gradient), 3));
    if (isLast) solver.finish(direction);
    const moved = isLast || (yield* solver.advance(direction)), { x } = solver.point;
    const interrupted = moved && (yield stepsBetween(objective, ++iterations, from, solver.point));
    if (isLast || !moved) {
      return {
        x,
        iterations,
        stop: "converged",
        errors: l2 === 0 ? standardErrors(objective, exact!.factor, free) : undefined,
      };
    }
    if (interrupted || iterations === MOST_ITERATIONS) {
      return { x, iterations, stop: interrupted ? "interrupted" : "iteration limit" };
    }
  }
}

/** The weights that minimise the objective. Without a penalty every step gets a Hessian, which is Newton's method. */
export function* optimum(objective: Objective): Fit<Solution, Step[]> {
  const { l2, size, statistics: { rows } } = objective, start = objective.start();
  const free = l2 === 0 ? yield* freeUnknowns(objective, MOST_HESSIAN_ROWS) : range(start.length);
  const sample = yield* drawSample(objective), hasHessian = free.length <= MOST_HESSIAN_ROWS;
  const costs = curvatureCosts(objective, sample ? sum(sample.map((batch) => batch.rows)) : rows);
  const curvature = size <= MOST_HESSIAN_ROWS && costs.gram < 60
    ? gramCurvature(objective, yield* onSample(sample, gramMatrix(objective)))
    : diagonalCurvature(objective);
  const hessianCost = hasHessian ? curvatureCosts(objective, rows).hessian : Infinity;
  const patience = l2 === 0 ? 0 : Math.max(sample ? 8 : 2, hessianCost);
  // The more rows, the better each step is aimed, and the less is left after a last step of a given size.
  const precision = Math.min(1e-4, Math.max(2e-6, 1e-9 * rows));
  const plan: Plan = { start, curvature, isSampled: sample !== undefined, free, patience, precision };
  if (sample) {
    plan.start = (yield* onSample(sample, minimise(objective, { ...plan, patience: Infinity, precision: 0.01 }))).x;
    if (hasHessian && costs.hessian < 10) {
      plan.curvature = exactCurvature(yield* onSample(sample, hessian(objective, plan.start)), free).curvature;
    }
  }
  const { x, errors, ...end } = yield* minimise(objective, plan), { classes, weights } = objective.shown(x);
  if (end.stop === "iteration limit") {
    warn(`Logistic regression did not converge in ${end.iterations} iterations. A larger l2 would help.`);
  }
  return { classes, weights, errors, ends: classes.map(() => end) };
}
