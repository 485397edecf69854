import { type Curvature, QuasiNewton } from "../../math/quasi_newton.ts";
import { addScaled, dot, l1Norm, largestSize, range, rowOf } from "../../math/vectors.ts";
import { warn } from "../../support/warnings.ts";
import type { Fit } from "../contract/classifier.ts";
import type { Pass } from "../contract/statistics.ts";
import { curvatureCosts, diagonalCurvature, exactCurvature, gramCurvature, gramMatrix, hessian } from "./curvature.ts";
import type { Objective } from "./objective.ts";
import { type Solution, Step, type Stop } from "./step.ts";
import { freeUnknowns, separationWarning, standardErrors } from "./unpenalised.ts";

/** Training ends when the next step would move no weight by more than this. */
const PRECISION = 1e-6;
const MOST_ITERATIONS = 5000;
const MOST_HESSIAN_ROWS = 3000;

function* firstCurvature(objective: Objective): Fit<Curvature> {
  const affordable = objective.size <= MOST_HESSIAN_ROWS && curvatureCosts(objective).gram < 60;
  return affordable ? gramCurvature(objective, yield* gramMatrix(objective)) : diagonalCurvature(objective);
}

/**
 * Minimises the objective by L-BFGS. It starts from a cheap curvature, and pays for a true Hessian whenever the passes
 * since the last one have cost as much. Without a penalty every step gets one, which is Newton's method.
 */
export function* optimum(objective: Objective): Fit<Solution, Step[]> {
  const { encoding, size, l2, statistics } = objective, start = objective.start();
  const free = l2 === 0 ? yield* freeUnknowns(objective, MOST_HESSIAN_ROWS) : range(start.length);
  const patience = l2 === 0
    ? 0
    : free.length > MOST_HESSIAN_ROWS
    ? Infinity
    : Math.max(2, curvatureCosts(objective).hessian);
  const solver = new QuasiNewton<Pass>(
    yield* objective.at(start),
    yield* firstCurvature(objective),
    (x) => objective.at(x),
  );
  let iterations = 0,
    age = 0,
    drifting = 0,
    stop: Stop | undefined,
    exact: ReturnType<typeof exactCurvature> | undefined;
  while (!stop) {
    const { x, gradient } = solver.point;
    let direction = solver.direction();
    // Close to the end, another step or two is cheaper than a Hessian.
    if (age++ >= patience && (l2 === 0 || largestSize(direction) > 30 * PRECISION || age > 2 * patience)) {
      exact = exactCurvature(yield* hessian(objective, x), free);
      solver.restart(exact.curvature);
      [direction, age] = [solver.direction(), 1];
    }
    // Long steps that gain nothing mean that the likelihood's maximum is at infinity.
    const isDrift = l2 === 0 && largestSize(direction) > 0.01 && -dot(gradient, direction) < 1e-8 * statistics.total;
    drifting = isDrift ? drifting + 1 : 0;
    if (drifting === 3) {
      warn(separationWarning(objective, direction));
      stop = "separable";
    } else if (largestSize(direction) < PRECISION || !(yield* solver.advance(direction))) stop = "converged";
    else {
      const { classes, weights } = objective.shown(solver.point.x),
        change = addScaled(weights.slice(), -1, objective.shown(x).weights);
      const iteration = ++iterations, logLikelihood = objective.logLikelihood(solver.point);
      const interrupted = yield classes.map((k, i) =>
        new Step(encoding, k, iteration, l1Norm(rowOf(change, i, size)), logLikelihood, rowOf(weights, i, size))
      );
      stop = interrupted ? "interrupted" : iterations === MOST_ITERATIONS ? "iteration limit" : undefined;
    }
  }
  if (stop === "iteration limit") {
    warn(`Logistic regression did not converge in ${iterations} iterations. A larger l2 would help.`);
  }
  const { classes, weights } = objective.shown(solver.point.x);
  const errors = l2 === 0 && stop === "converged" ? standardErrors(objective, exact!.factor, free) : undefined;
  return { classes, weights, errors, ends: classes.map(() => ({ iterations, stop })) };
}
