// Minimising within bounds, by an active-set method. Some unknowns are held at 0, and the usual solver finds the others.
// Then those that have crossed 0 are held too, and those that the gradient pulls away from it are freed, until none is left
// of either kind. That is the Karush-Kuhn-Tucker condition for the minimum.
//
// Source: Nocedal and Wright, Numerical Optimization (2nd edition, 2006), section 16.5.
import { indicesWhere } from "../vectors.ts";
import { minimise, type Minimum, type SolverOptions } from "./minimise.ts";
import type { Point, Preconditioner, Problem } from "./problem.ts";

/** For each unknown: 1 if it must not be below 0, -1 if it must not be above 0, and 0 if it is free. */
export type Bounds = Int8Array;

export interface BoundedOptions extends SolverOptions {
  readonly bounds: Bounds;
  /** After so many rounds no unknown is freed again, so the rounds are sure to end, and to end within the bounds. */
  readonly mostExchanges: number;
  /** A better preconditioner for when these unknowns are held, if one is at hand. */
  preconditionerHolding?(held: readonly number[]): Preconditioner;
}

function withZeros(values: Float64Array, places: readonly number[]): Float64Array {
  const copy = values.slice();
  for (const j of places) copy[j] = 0;
  return copy;
}

function crossed(x: Float64Array, bounds: Bounds): number[] {
  return indicesWhere(x.length, (j) => bounds[j] * x[j] < 0);
}

/** The unknowns that are at their bound, and that the gradient presses against it. */
export function heldAt({ x, gradient }: Point, bounds: Bounds): number[] {
  return indicesWhere(x.length, (j) => bounds[j] !== 0 && x[j] === 0 && bounds[j] * gradient[j] >= 0);
}

export function* minimiseWithin<Request>(
  problem: Problem<Request>,
  options: BoundedOptions,
): Generator<Request, Minimum> {
  const { bounds, mostExchanges, preconditionerHolding = () => options.preconditioner } = options;
  let x = withZeros(options.start, crossed(options.start, bounds));
  let held = heldAt(yield* problem.at(x), bounds);
  let iterations = 0;
  const restricted = (precondition: Preconditioner): Preconditioner => (gradient) =>
    withZeros(precondition(gradient), held);
  const ofFree: Problem<Request> = {
    ...problem,
    *at(x): Generator<Request, Point> {
      const point = yield* problem.at(x);
      return { ...point, gradient: withZeros(point.gradient, held) };
    },
    *inverseHessian(x): Generator<Request, Preconditioner> {
      return restricted(yield* problem.inverseHessian(x, held));
    },
    afterStep: problem.afterStep && ((iteration, from, to) => problem.afterStep!(iterations + iteration, from, to)),
  };
  for (let round = 0;; round++) {
    const minimum = yield* minimise(ofFree, {
      ...options,
      start: x,
      preconditioner: restricted(preconditionerHolding(held)),
    });
    iterations += minimum.iterations;
    const outside = crossed(minimum.x, bounds);
    const stillHeld = round < mostExchanges && held.length > 0 ? heldAt(yield* problem.at(minimum.x), bounds) : held;
    const isSettled = outside.length === 0 && stillHeld.length >= held.length;
    x = withZeros(minimum.x, outside);
    if (isSettled || minimum.ending === "interrupted") return { ...minimum, x, iterations };
    held = [...stillHeld, ...outside];
  }
}
