// The solver: L-BFGS, which pays for a true Hessian whenever the steps since the last one have cost as much.
import { runSync, waitFor } from "../../core/task.ts";
import { addScaled, dot, largestSize } from "../vectors.ts";
import { Lbfgs } from "./lbfgs.ts";
import { searchLine } from "./line_search.ts";
import type { Curvature, Point, Problem } from "./problem.ts";

/** How to go about one problem. It changes the time taken, and the answer only within `precision`. */
export interface Plan {
  readonly start: Float64Array;
  readonly curvature: Curvature;
  /** Whether that curvature may be far too low in some direction, as that of a sample may be. */
  readonly isCurvatureUnsure: boolean;
  /** How many steps cost as much as a Hessian. With 0, this is Newton's method. */
  readonly patience: number;
  /** The last step is the first that moves no unknown by more than this, or this share of one above 1. */
  readonly precision: number;
  readonly mostIterations: number;
}

/** "stalled" means that no step lowers the value, though the gradient says that the minimum is not reached. */
export type Ending = "converged" | "iteration limit" | "unbounded" | "interrupted" | "stalled";

export interface Minimum {
  readonly x: Float64Array;
  readonly value: number;
  readonly iterations: number;
  readonly ending: Ending;
  /** Where it was last heading. */
  readonly direction: Float64Array;
}

/** Within this many times the precision, another step or two is cheaper than a Hessian. */
const NEARLY_DONE = 30;
/** Unsure curvature makes L-BFGS shorten every step, so the plain step must be within this many times the precision. */
const PLAIN_STEP_LEEWAY = 3;
/** So many long steps in a row that gain nothing mean that the minimum is at infinity. */
const IDLE_STEPS = 3;
const LONG_STEP = { absolute: 0.1, relative: 1e-3 };

/** The largest move of an unknown, as a share of that unknown where it is above 1. */
function stepSize(direction: Float64Array, x: Float64Array): number {
  let size = 0;
  for (let j = 0; j < x.length; j++) {
    const move = Math.abs(direction[j]);
    if (!(move <= size)) size = Math.max(size, move / Math.max(1, Math.abs(x[j])));
  }
  return size;
}

function isIdle({ x, gradient }: Point, direction: Float64Array, negligibleGain: number | undefined): boolean {
  if (negligibleGain === undefined || -dot(gradient, direction) >= negligibleGain) return false;
  return largestSize(direction) > LONG_STEP.absolute && stepSize(direction, x) > LONG_STEP.relative;
}

/** A step too small to need checking. The value is the quadratic model's, and the gradient is stale. */
function lastStep({ x, value, gradient }: Point, direction: Float64Array): Point {
  return { x: addScaled(x.slice(), 1, direction), value: value + dot(gradient, direction) / 2, gradient };
}

export function* minimise<Request>(problem: Problem<Request>, plan: Plan): Generator<Request, Minimum> {
  const { patience, precision } = plan;
  let point = yield* problem.at(plan.start);
  let lbfgs = new Lbfgs(plan.curvature);
  let isCurvatureUnsure = plan.isCurvatureUnsure;
  let curvatureAge = 0;
  let idleSteps = 0;
  let iterations = 0;
  while (true) {
    let direction = lbfgs.direction(point.gradient);
    const isFar = stepSize(direction, point.x) > NEARLY_DONE * precision;
    if (curvatureAge >= (isFar ? patience : 2 * patience)) {
      lbfgs = new Lbfgs(yield* problem.exactCurvature(point.x));
      direction = lbfgs.direction(point.gradient);
      isCurvatureUnsure = false;
      curvatureAge = 0;
    }
    curvatureAge++;
    const end = (ending: Ending): Minimum => ({ x: point.x, value: point.value, iterations, ending, direction });

    idleSteps = isIdle(point, direction, problem.negligibleGain) ? idleSteps + 1 : 0;
    if (idleSteps === IDLE_STEPS) return end("unbounded");

    const isLast = stepSize(direction, point.x) < precision &&
      (!isCurvatureUnsure || stepSize(lbfgs.curvature(point.gradient), point.x) < PLAIN_STEP_LEEWAY * precision);
    const next = isLast ? lastStep(point, direction) : yield* searchLine(problem, point, direction, iterations === 0);
    if (!next) {
      if (!lbfgs.hasMemory) return end("stalled");
      lbfgs = new Lbfgs(lbfgs.curvature); // The remembered steps may be what misleads it.
      continue;
    }

    iterations++;
    const isInterrupted = problem.afterStep && (yield* problem.afterStep(iterations, point, next));
    lbfgs.remember(point, next);
    point = next;
    if (isLast) return end("converged");
    if (isInterrupted) return end("interrupted");
    if (iterations === plan.mostIterations) return end("iteration limit");
  }
}

/** For a function that needs no passes. It keeps the plan's curvature throughout. */
export function minimisePlainly(at: (x: Float64Array) => Point, plan: Plan): Minimum {
  const problem: Problem<unknown> = { at: (x) => waitFor(at(x)), exactCurvature: () => waitFor(plan.curvature) };
  return runSync(minimise(problem, plan));
}
