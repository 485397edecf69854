import type { Unknowns } from "./unknowns.ts";

/**
 * l2 / 2 times the sum of the squared weights, the biases apart. With more than two classes, many sets of weights have
 * the same differences, and it is of the set with the least penalty: the one that sums to 0 over the classes.
 */
export class RidgePenalty {
  /** NaN if the weights differ in it. */
  readonly l2: number;
  /** One for each weight of a block, and 0 for its bias. */
  readonly #strengths: Float64Array;
  readonly #unknowns: Unknowns;

  /** `l2` is one strength for all the weights, or one for each of a block. */
  constructor(l2: number | Float64Array, unknowns: Unknowns) {
    const { size } = unknowns;
    this.l2 = typeof l2 === "number" ? l2 : NaN;
    this.#strengths = (typeof l2 === "number" ? new Float64Array(size).fill(l2) : l2.slice()).fill(0, size - 1);
    this.#unknowns = unknowns;
  }

  /** `weights` has a block for each output. */
  valueAt(weights: Float64Array): number {
    const strengths = this.#strengths;
    const { size } = this.#unknowns;
    let total = 0;
    for (let first = 0; first < weights.length; first += size) {
      for (let j = 0; j < size - 1; j++) total += strengths[j] * weights[first + j] * weights[first + j];
    }
    return total / 2;
  }

  /** Turns the gradient of the log-likelihood into that of the penalty minus it, in place. */
  subtractFromPull(gradient: Float64Array, weights: Float64Array): void {
    const strengths = this.#strengths;
    const { size } = this.#unknowns;
    for (let first = 0; first < weights.length; first += size) {
      for (let j = 0; j < size; j++) gradient[first + j] = strengths[j] * weights[first + j] - gradient[first + j];
    }
  }

  /** The second derivative between the same weight in blocks `a` and `b`. */
  curvature(a: number, b: number): number {
    const { blocks, present } = this.#unknowns;
    const throughMean = blocks === 1 ? 0 : 1 / present.length;
    return this.l2 * ((a === b ? 1 : 0) - throughMean);
  }
}
