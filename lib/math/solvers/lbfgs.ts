import { dot, scaled } from "../vectors.ts";
import type { Point, Preconditioner } from "./problem.ts";

/** With very many unknowns, going through the remembered steps costs more than the steps that they save. */
const REMEMBERED_STEPS = { usual: 12, ofVeryMany: 5 };
const VERY_MANY = 2 ** 17;

/**
 * A step, the change that it made in the gradient, and their dot product: s, y and s . y in the textbooks. They only
 * aim the next step, so single tolerance is enough, and halves the memory that each direction goes through.
 */
interface Step {
  readonly move: Float32Array;
  readonly change: Float32Array;
  readonly product: number;
}

/** to += factor * from. Returns to . next, from the same trip through memory. */
function addThenDot(to: Float64Array, factor: number, from: Float32Array, next: Float32Array): number {
  let total = 0;
  for (let i = 0; i < to.length; i++) {
    const cell = to[i] + factor * from[i];
    to[i] = cell;
    total += cell * next[i];
  }
  return total;
}

/** The same for to *= factor. */
function scaleThenDot(to: Float64Array, factor: number, next: Float32Array): number {
  let total = 0;
  for (let i = 0; i < to.length; i++) {
    const cell = factor * to[i];
    to[i] = cell;
    total += cell * next[i];
  }
  return total;
}

/**
 * L-BFGS on top of a preconditioner. With a fresh, exact Hessian its direction is Newton's; as the Hessian ages, the
 * remembered steps correct it.
 */
export class Lbfgs {
  readonly preconditioner: Preconditioner;
  readonly #steps: Step[] = [];

  constructor(preconditioner: Preconditioner) {
    this.preconditioner = preconditioner;
  }

  get hasMemory(): boolean {
    return this.#steps.length > 0;
  }

  remember(from: Point, to: Point): void {
    const { length } = from.x;
    const most = length < VERY_MANY ? REMEMBERED_STEPS.usual : REMEMBERED_STEPS.ofVeryMany;
    const oldest = this.#steps.length === most ? this.#steps.shift() : undefined;
    const { move, change } = oldest ?? { move: new Float32Array(length), change: new Float32Array(length) };
    let product = 0;
    for (let i = 0; i < length; i++) {
      move[i] = to.x[i] - from.x[i];
      change[i] = to.gradient[i] - from.gradient[i];
      product += move[i] * change[i];
    }
    if (product > 0 && product < Infinity) this.#steps.push({ move, change, product });
  }

  /** The estimated way to the minimum, by the two-loop recursion. */
  direction(gradient: Float64Array): Float64Array {
    const steps = this.#steps;
    const last = steps.at(-1);
    if (!last) return scaled(this.preconditioner(gradient), -1);

    const rest = new Float64Array(last.change);
    const scale = last.product / dot(rest, this.preconditioner(rest));
    rest.set(gradient);
    const shares = new Float64Array(steps.length);
    let along = scaleThenDot(rest, 1, last.move);
    for (let i = steps.length - 1; i >= 0; i--) {
      shares[i] = along / steps[i].product;
      along = addThenDot(rest, -shares[i], steps[i].change, (steps[i - 1] ?? last).move);
    }
    const direction = this.preconditioner(rest);
    along = scaleThenDot(direction, -scale, steps[0].change);
    steps.forEach(({ move, product }, i) => {
      along = addThenDot(direction, -shares[i] - along / product, move, (steps[i + 1] ?? last).change);
    });
    return direction;
  }
}
