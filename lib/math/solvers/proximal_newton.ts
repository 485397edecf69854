// Minimising a smooth loss plus a penalty that has corners, as the lasso's has. Each step of the proximal Newton method
// minimises the loss's quadratic approximation plus the penalty itself (coordinate_descent.ts).
//
// Most unknowns stay at 0, so only a working set is moved. When that has settled, the whole gradient shows whether any
// other unknown would leave 0 (the Karush-Kuhn-Tucker condition), and if so it joins the set.
//
// Source: Lee, Sun and Saunders, "Proximal Newton-type methods for minimizing composite functions" (2014).
import { difference, dot, pick, sum } from "../vectors.ts";
import { type HessianProduct, minimiseQuadratic, type QuadraticProblem } from "./coordinate_descent.ts";
import type { Penalty } from "./elastic_net.ts";
import type { Ending } from "./minimise.ts";
import type { Point } from "./problem.ts";

/** The smooth part. `P` is a point with whatever else the loss keeps of it. */
export interface Loss<P extends Point> {
  /** The value, and the gradient of only these unknowns. All others are 0 in `x`. */
  at(x: Float64Array, places: readonly number[]): P;
  withWholeGradient(point: P): P;
  /** Among these unknowns. `step` counts those taken for this minimum, and many mean that an approximation serves badly. */
  hessian(point: P, places: readonly number[], step: number): HessianProduct;
}

export interface ProximalMinimum<P> {
  /** With its whole gradient, so that it can be the start for another penalty. */
  readonly point: P;
  readonly iterations: number;
  readonly ending: Extract<Ending, "converged" | "iteration limit">;
}

const MOST_ITERATIONS = 500;
const MOST_HALVINGS = 40;
/** Armijo's rule: a step must gain at least this share of what its slope promises. */
const LEAST_SHARE_OF_GAIN = 0.1;
/** The relative error of a value that is a sum over many rows. */
const ROUNDING = 1e-13;
/** An unknown joins the working set early if a pull this many times as strong would move it, which often spares a whole gradient. */
const FORESIGHT = 1.1;

/** The unknowns that are not 0, or that would leave it if their gradient were `factor` times what it is. */
function wouldMove({ x, gradient }: Point, penalty: Penalty, factor: number): number[] {
  const places: number[] = [];
  for (let j = 0; j < x.length; j++) {
    if (x[j] !== 0 || !penalty.restsAtZero(j) || penalty.minimiser(j, -factor * gradient[j], 1) !== 0) places.push(j);
  }
  return places;
}

/** The next point, or undefined if the step would gain under `tolerance`. */
function newtonStep<P extends Point>(
  loss: Loss<P>,
  from: P,
  problem: QuadraticProblem,
  tolerance: number,
  isFirst: boolean,
): P | undefined {
  const { places, start, gradient, penalty } = problem;
  const penaltyChange = (to: Float64Array): number =>
    sum(to.map((value, i) => penalty.change(places[i], start[i], value)));
  let target = minimiseQuadratic(problem, tolerance);
  for (let halvings = 0; halvings < MOST_HALVINGS; halvings++) {
    const promised = -dot(gradient, difference(target, start)) - penaltyChange(target);
    if (!(promised > (isFirst ? 0 : tolerance))) break;
    const x = from.x.slice();
    places.forEach((j, i) => x[j] = target[i]);
    const to = loss.at(x, places);
    const gain = from.value - to.value - penaltyChange(target);
    if (gain >= LEAST_SHARE_OF_GAIN * promised - ROUNDING * from.value) return to;
    target = target.map((value, i) => (start[i] + value) / 2);
  }
  return undefined;
}

/** `start` has its whole gradient. It stops when a step would gain under `tolerance`. */
export function minimiseProximally<P extends Point>(
  loss: Loss<P>,
  penalty: Penalty,
  start: P,
  tolerance: number,
): ProximalMinimum<P> {
  let point = start;
  let iterations = 0;
  let places = wouldMove(point, penalty, FORESIGHT);
  while (true) {
    for (let step = 0; iterations < MOST_ITERATIONS; step++) {
      const hessian = loss.hessian(point, places, step);
      const problem = {
        places,
        start: pick(point.x, places),
        gradient: pick(point.gradient, places),
        hessian,
        penalty,
      };
      const next = newtonStep(loss, point, problem, tolerance, step === 0);
      if (!next) break;
      point = next;
      iterations++;
    }
    point = loss.withWholeGradient(point);
    if (iterations === MOST_ITERATIONS) return { point, iterations, ending: "iteration limit" };
    const inSet = new Set(places);
    const others = wouldMove(point, penalty, 1).filter((j) => !inSet.has(j));
    if (others.length === 0) return { point, iterations, ending: "converged" };
    places = [...places, ...others].sort((a, b) => a - b);
  }
}
