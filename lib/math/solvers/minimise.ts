// The solver: L-BFGS with a preconditioner, which is a cheap stand-in for the inverse of the Hessian. Whenever the steps
// since the last true Hessian have cost as much as one, it pays for a new one, and that becomes the preconditioner.
//
// Source: Nocedal and Wright, Numerical Optimization (2nd edition, 2006), sections 3.1 and 7.2.
import { runSync, waitFor } from "../../core/task.ts";
import { addScaled, dot, largestSize } from "../vectors.ts";
import { Lbfgs } from "./lbfgs.ts";
import { searchLine } from "./line_search.ts";
import type { Point, Preconditioner, Problem } from "./problem.ts";

/** How to go about one problem. It changes the time taken, and the answer only within `tolerance`. */
export interface SolverOptions {
  readonly start: Float64Array;
  readonly preconditioner: Preconditioner;
  /** Whether it is from a sample of the rows, and so may be far too large in a direction that the sample missed. */
  readonly isPreconditionerSampled?: boolean;
  /** How many steps cost as much as a Hessian. With 0, this is Newton's method. */
  readonly stepsPerHessian: number;
  /** The last step is the first that moves no unknown by more than this, or this share of one above 1. */
  readonly tolerance: number;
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

/** A sampled preconditioner can make L-BFGS shorten every step, so the plain step must be within this many times the tolerance. */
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

export function* minimise<Request>(problem: Problem<Request>, options: SolverOptions): Generator<Request, Minimum> {
  const { stepsPerHessian, tolerance } = options;
  let point = yield* problem.at(options.start);
  let lbfgs = new Lbfgs(options.preconditioner);
  let isPreconditionerSampled = options.isPreconditionerSampled;
  let stepsSinceHessian = 0;
  let idleSteps = 0;
  let iterations = 0;
  while (true) {
    let direction = lbfgs.direction(point.gradient);
    if (stepsSinceHessian >= stepsPerHessian) {
      lbfgs = new Lbfgs(yield* problem.inverseHessian(point.x));
      direction = lbfgs.direction(point.gradient);
      isPreconditionerSampled = false;
      stepsSinceHessian = 0;
    }
    stepsSinceHessian++;
    const end = (ending: Ending): Minimum => ({ x: point.x, value: point.value, iterations, ending, direction });

    idleSteps = isIdle(point, direction, problem.negligibleGain) ? idleSteps + 1 : 0;
    if (idleSteps === IDLE_STEPS) return end("unbounded");

    const isLast = stepSize(direction, point.x) < tolerance &&
      (!isPreconditionerSampled ||
        stepSize(lbfgs.preconditioner(point.gradient), point.x) < PLAIN_STEP_LEEWAY * tolerance);
    const next = isLast ? lastStep(point, direction) : yield* searchLine(problem, point, direction, iterations === 0);
    if (!next) {
      if (!lbfgs.hasMemory) return end("stalled");
      lbfgs = new Lbfgs(lbfgs.preconditioner); // The remembered steps may be what misleads it.
      continue;
    }

    iterations++;
    const isInterrupted = problem.afterStep && (yield* problem.afterStep(iterations, point, next));
    lbfgs.remember(point, next);
    point = next;
    if (isLast) return end("converged");
    if (isInterrupted) return end("interrupted");
    if (iterations === options.mostIterations) return end("iteration limit");
  }
}

/** For a function that needs no passes. It keeps the first preconditioner throughout. */
export function minimisePlainly(at: (x: Float64Array) => Point, options: SolverOptions): Minimum {
  const problem: Problem<unknown> = {
    at: (x) => waitFor(at(x)),
    inverseHessian: () => waitFor(options.preconditioner),
  };
  return runSync(minimise(problem, options));
}
