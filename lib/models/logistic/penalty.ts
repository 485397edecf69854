import type { Unknowns } from "./unknowns.ts";

/**
 * The sum over weights of strength / 2 times the weight squared, the biases apart. With more than two classes, many sets
 * of weights have the same differences, and it is of the set with the least penalty: the one that sums to 0 over the
 * classes.
 */
export class RidgePenalty {
  /** One for each weight of a block, and 0 for its bias. */
  readonly strengths: Float64Array;
  /** Whether this is no penalty at all, as for maximum likelihood. */
  readonly isZero: boolean;
  readonly #unknowns: Unknowns;

  /** `l2` is one strength for all the weights, or one for each of a block. */
  constructor(l2: number | Float64Array, unknowns: Unknowns) {
    const { size } = unknowns;
    this.strengths = typeof l2 === "number" ? new Float64Array(size).fill(l2) : l2.slice();
    this.strengths[size - 1] = 0;
    this.isZero = l2 === 0;
    this.#unknowns = unknowns;
  }

  /** `weights` has a block for each output. */
  valueAt(weights: Float64Array): number {
    const { strengths } = this;
    const { size } = this.#unknowns;
    let total = 0;
    for (let first = 0; first < weights.length; first += size) {
      for (let j = 0; j < size - 1; j++) total += strengths[j] * weights[first + j] * weights[first + j];
    }
    return total / 2;
  }

  /** Turns the gradient of the log-likelihood into that of the objective, which is the penalty minus it, in place. */
  toObjectiveGradient(gradient: Float64Array, weights: Float64Array): void {
    const { strengths } = this;
    const { size } = this.#unknowns;
    for (let first = 0; first < weights.length; first += size) {
      for (let j = 0; j < size; j++) gradient[first + j] = strengths[j] * weights[first + j] - gradient[first + j];
    }
  }

  /** The second derivative by weight `j` of block `a` and by weight `j` of block `b`. */
  secondDerivative(j: number, a: number, b: number): number {
    const { blocks, present } = this.#unknowns;
    const throughMean = blocks === 1 ? 0 : 1 / present.length;
    return this.strengths[j] * ((a === b ? 1 : 0) - throughMean);
  }
}
