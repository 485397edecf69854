import { addScaled, difference, dot, scaled } from "../vectors.ts";
import type { Curvature, Point } from "./problem.ts";

const REMEMBERED_STEPS = 12;

/** A step, the change that it made in the gradient, and their dot product: s, y and s . y in the textbooks. */
interface Step {
  readonly move: Float64Array;
  readonly change: Float64Array;
  readonly product: number;
}

/**
 * L-BFGS on top of a given curvature. With a fresh, exact Hessian its direction is Newton's; as the Hessian ages, the
 * remembered steps correct it.
 */
export class Lbfgs {
  readonly curvature: Curvature;
  readonly #steps: Step[] = [];

  constructor(curvature: Curvature) {
    this.curvature = curvature;
  }

  get hasMemory(): boolean {
    return this.#steps.length > 0;
  }

  remember(from: Point, to: Point): void {
    const move = difference(to.x, from.x);
    const change = difference(to.gradient, from.gradient);
    const product = dot(move, change);
    if (product > 0) this.#steps.push({ move, change, product });
    if (this.#steps.length > REMEMBERED_STEPS) this.#steps.shift();
  }

  /** The estimated way to the minimum, by the two-loop recursion. */
  direction(gradient: Float64Array): Float64Array {
    const steps = this.#steps;
    const rest = gradient.slice();
    const shares = new Float64Array(steps.length);
    for (let i = steps.length - 1; i >= 0; i--) {
      shares[i] = dot(steps[i].move, rest) / steps[i].product;
      addScaled(rest, -shares[i], steps[i].change);
    }
    const last = steps.at(-1);
    const scale = last ? last.product / dot(last.change, this.curvature(last.change)) : 1;
    const direction = scaled(this.curvature(rest), -scale);
    steps.forEach(({ move, change, product }, i) => {
      addScaled(direction, -shares[i] - dot(change, direction) / product, move);
    });
    return direction;
  }
}
