import { addScaled, dot } from "./vectors.ts";

/** A function's value and gradient at `x`. */
export interface Point {
  x: Float64Array;
  value: number;
  gradient: Float64Array;
}

/** Multiplies by the inverse of a Hessian, or of a stand-in for it. */
export type Curvature = (gradient: Float64Array) => Float64Array;

const REMEMBERED_STEPS = 12;

/**
 * L-BFGS on top of a given curvature. With a fresh, exact Hessian its step is Newton's; as the Hessian ages, the
 * remembered steps correct it. `evaluate` is a generator so that it can ask its caller for passes over data.
 */
export class QuasiNewton<Request> {
  point: Point;
  readonly #evaluate: (x: Float64Array) => Generator<Request, Point>;
  #curvature: Curvature;
  #steps: { move: Float64Array; change: Float64Array; product: number }[] = [];

  constructor(start: Point, curvature: Curvature, evaluate: (x: Float64Array) => Generator<Request, Point>) {
    this.point = start;
    this.#curvature = curvature;
    this.#evaluate = evaluate;
  }

  /** Starts afresh from a newer curvature. */
  restart(curvature: Curvature): void {
    this.#curvature = curvature;
    this.#steps = [];
  }

  /** The estimated way to the minimum, by the two-loop recursion. */
  direction(): Float64Array {
    const steps = this.#steps, rest = this.point.gradient.slice(), shares = new Float64Array(steps.length);
    for (let i = steps.length - 1; i >= 0; i--) {
      shares[i] = dot(steps[i].move, rest) / steps[i].product;
      addScaled(rest, -shares[i], steps[i].change);
    }
    const last = steps.at(-1), scale = last ? last.product / dot(last.change, this.#curvature(last.change)) : 1;
    const direction = addScaled(new Float64Array(rest.length), -scale, this.#curvature(rest));
    steps.forEach(({ move, change, product }, i) =>
      addScaled(direction, -shares[i] - dot(change, direction) / product, move)
    );
    return direction;
  }

  /** Takes a last step, too small to need checking. The value is the quadratic model's, and the gradient is stale. */
  finish(direction: Float64Array): void {
    const { x, value, gradient } = this.point;
    this.point = { x: addScaled(x.slice(), 1, direction), value: value + dot(gradient, direction) / 2, gradient };
  }

  /** Moves along `direction`, backing off until the value falls (Armijo). Returns false if no step lowers it. */
  *advance(direction: Float64Array): Generator<Request, boolean> {
    const from = this.point, slope = dot(from.gradient, direction), rounding = 1e-14 * Math.abs(from.value);
    for (let length = 1; slope < 0 && length > 1e-14;) {
      const to = yield* this.#evaluate(addScaled(from.x.slice(), length, direction));
      if (to.value <= from.value + 1e-4 * length * slope + rounding) {
        const move = addScaled(to.x.slice(), -1, from.x), change = addScaled(to.gradient.slice(), -1, from.gradient);
        const product = dot(move, change);
        if (product > 0) this.#steps = [...this.#steps.slice(1 - REMEMBERED_STEPS), { move, change, product }];
        this.point = to;
        return true;
      }
      // The minimum of the parabola through the two values and the slope, kept to between a tenth and a half.
      const shrink = -slope * length / (2 * (to.value - from.value - slope * length));
      length *= Math.min(0.5, Math.max(0.1, shrink || 0));
    }
    return false;
  }
}
