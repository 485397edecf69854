import { addScaled, dot } from "../vectors.ts";
import type { Point, Problem } from "./problem.ts";

/** Armijo's rule: a step must gain at least this share of what the slope promises. */
const LEAST_SHARE_OF_GAIN = 1e-4;
/** The relative error of a value that is a sum over many rows. */
const ROUNDING = 1e-14;
/** A step that is shorter than this share of the whole is lost in that error. */
const SHORTEST_STEP = 1e-14;

/** Newton's step gains half of what its slope promises. One that gains less than this has gone far past the lowest point. */
const POOR_SHARE_OF_GAIN = 0.05;
const SHORTENING = 1 / 3;

/** A first step can land where every row is fitted and the loss is flat, and the way back from there is slow. */
function* shortened<Request>(
  problem: Problem<Request>,
  from: Point,
  direction: Float64Array,
  length: number,
  to: Point,
): Generator<Request, Point> {
  const nearer = yield* problem.at(addScaled(from.x.slice(), SHORTENING * length, direction));
  if (!(nearer.value < to.value)) return to;
  return dot(nearer.gradient, direction) > 0
    ? yield* shortened(problem, from, direction, SHORTENING * length, nearer)
    : nearer;
}

/** The first point along `direction` that is low enough, backing off from the whole step. Undefined if there is none. */
export function* searchLine<Request>(
  problem: Problem<Request>,
  from: Point,
  direction: Float64Array,
  isFirst = false,
): Generator<Request, Point | undefined> {
  const slope = dot(from.gradient, direction);
  const leeway = ROUNDING * Math.abs(from.value);
  let length = 1;
  while (slope < 0 && length > SHORTEST_STEP) {
    const to = yield* problem.at(addScaled(from.x.slice(), length, direction));
    const promised = length * slope;
    if (to.value <= from.value + LEAST_SHARE_OF_GAIN * promised + leeway) {
      const isPoor = from.value - to.value < -POOR_SHARE_OF_GAIN * promised && dot(to.gradient, direction) > 0;
      return isFirst && isPoor ? yield* shortened(problem, from, direction, length, to) : to;
    }
    // The minimum of the parabola through the two values and the slope, kept to between a tenth and a half.
    const shrink = -promised / (2 * (to.value - from.value - promised));
    length *= Math.min(0.5, Math.max(0.1, shrink || 0));
  }
  return undefined;
}
