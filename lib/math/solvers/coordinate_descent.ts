// Minimising a quadratic plus a penalty that has corners:
//
//   g . d + d' H d / 2 + penalty(start + d)
//
// Coordinate descent sets one unknown at a time to its best value, and soon finds which are 0. But it crawls along a valley,
// as correlated columns make. So now and then, conjugate gradients move all the unknowns that are not 0 together.
//
// Source: Friedman, Hastie and Tibshirani, "Regularization paths for generalized linear models via coordinate descent" (2010).
import { checkStop } from "../../core/stop.ts";
import { addScaled, dot, indicesWhere } from "../vectors.ts";
import type { Penalty } from "./elastic_net.ts";

/** H d for a vector d that is built up one unknown at a time, from 0. H itself need never be written out. */
export interface HessianProduct {
  readonly diagonal: Float64Array;
  /** d = 0 */
  clear(): void;
  /** d[i] += amount */
  add(i: number, amount: number): void;
  /** (H d)[i] */
  at(i: number): number;
}

/** The arrays have a cell for each of `places`, which are the unknowns that may move, as the penalty numbers them. */
export interface QuadraticProblem {
  readonly places: readonly number[];
  readonly start: Float64Array;
  readonly gradient: Float64Array;
  readonly hessian: HessianProduct;
  readonly penalty: Penalty;
}

const SWEEPS_PER_ROUND = 6;
const MOST_ROUNDS = 50;
const MOST_CONJUGATE_STEPS = 50;
/**
 * The quadratic is only an approximation, so a sweep that gains less than this share of all so far is not worth its time.
 * On text, going on to a share of 0.001 takes over twice as long, for the same path.
 */
const LEAST_SHARE_OF_GAIN = 0.04;
/** Under this share of its diagonal's, a direction's curvature is only rounding. */
const FLAT = 1e-12;

/** Sets each unknown in turn to its best value. Returns about how much that gained. */
function sweep(x: Float64Array, { places, gradient, hessian, penalty }: QuadraticProblem): number {
  let gain = 0;
  for (let i = 0; i < x.length; i++) {
    const curvature = hessian.diagonal[i];
    if (!(curvature > 0)) continue;
    const best = penalty.minimiser(places[i], curvature * x[i] - gradient[i] - hessian.at(i), curvature);
    if (best === x[i]) continue;
    gain += curvature * (best - x[i]) ** 2 / 2;
    hessian.add(i, best - x[i]);
    x[i] = best;
  }
  return gain;
}

/** Preconditioned conjugate gradients on the unknowns that are not 0. One that reaches 0 stays there. Returns the gain. */
function conjugateGradients(x: Float64Array, problem: QuadraticProblem, leastGain: number): number {
  const { places, start, gradient, hessian, penalty } = problem;
  const moving = indicesWhere(
    x.length,
    (i) => hessian.diagonal[i] > 0 && (x[i] !== 0 || !penalty.restsAtZero(places[i])),
  );
  const ofMoving = (valueOf: (i: number, m: number) => number): Float64Array => new Float64Array(moving.map(valueOf));
  const residual = ofMoving((i) => -gradient[i] - hessian.at(i) - penalty.slope(places[i], x[i]));
  const inverses = ofMoving((i) => 1 / (hessian.diagonal[i] + penalty.curvature(places[i])));
  let direction: Float64Array = new Float64Array(moving.length);
  let lastSize = Infinity;
  let gain = 0;
  for (let step = 0; step < MOST_CONJUGATE_STEPS; step++) {
    const preconditioned = residual.map((cell, m) => cell * inverses[m]);
    const size = dot(residual, preconditioned);
    if (!(size > leastGain)) break;
    direction = addScaled(preconditioned, size / lastSize, direction);
    lastSize = size;

    hessian.clear();
    moving.forEach((i, m) => direction[m] !== 0 && hessian.add(i, direction[m]));
    const product = ofMoving((i, m) => hessian.at(i) + penalty.curvature(places[i]) * direction[m]);
    const curvature = dot(direction, product);
    const toZero = ofMoving((i, m) =>
      penalty.restsAtZero(places[i]) && x[i] * direction[m] < 0 ? -x[i] / direction[m] : Infinity
    );
    const length = toZero.reduce(
      (least, own) => Math.min(least, own),
      curvature > FLAT * size ? size / curvature : Infinity,
    );
    if (length === Infinity) break;

    gain += length * size - length ** 2 * curvature / 2;
    addScaled(residual, -length, product);
    moving.forEach((i, m) => {
      x[i] += length * direction[m];
      if (toZero[m] > length * (1 + FLAT)) return;
      x[i] = inverses[m] = 0;
      lastSize = Infinity; // The directions so far were for other unknowns, so it starts afresh.
    });
  }
  hessian.clear();
  x.forEach((value, i) => value !== start[i] && hessian.add(i, value - start[i]));
  return gain;
}

/** The unknowns at the minimum, to within about `tolerance` of its value. */
export function minimiseQuadratic(problem: QuadraticProblem, tolerance: number): Float64Array {
  const x = problem.start.slice();
  let total = 0;
  const leastGain = (): number => Math.max(tolerance, total) * LEAST_SHARE_OF_GAIN;
  problem.hessian.clear();
  for (let round = 0; round < MOST_ROUNDS; round++) {
    checkStop();
    for (let sweeps = 0; sweeps < SWEEPS_PER_ROUND; sweeps++) {
      const gain = sweep(x, problem);
      total += gain;
      if (gain <= leastGain()) return x;
    }
    total += conjugateGradients(x, problem, leastGain());
  }
  return x;
}
