import { dot, scaled } from "../../math/vectors.ts";
import type { Unknowns } from "./unknowns.ts";

/**
 * l2 / 2 times the sum of the squared weights, the biases apart. With more than two classes, many sets of weights have
 * the same differences, and it is of the set with the least penalty: the one that sums to 0 over the classes.
 */
export class RidgePenalty {
  /** One for all the weights, or one for each of a block. */
  readonly #strengths: number | Float64Array;
  readonly #unknowns: Unknowns;

  constructor(strengths: number | Float64Array, unknowns: Unknowns) {
    this.#strengths = strengths;
    this.#unknowns = unknowns;
  }

  /** NaN if the weights differ in it. */
  get l2(): number {
    return typeof this.#strengths === "number" ? this.#strengths : NaN;
  }

  at(x: Float64Array): { value: number; gradient: Float64Array } {
    const { size, blocks } = this.#unknowns;
    const weights = blocks === 1 ? x.slice() : this.#unknowns.centred(x);
    for (let bias = size - 1; bias < weights.length; bias += size) weights[bias] = 0;
    const strengths = this.#strengths;
    const pulls = typeof strengths === "number"
      ? scaled(weights, strengths)
      : weights.map((weight, at) => weight * strengths[at % size]);
    return { value: dot(weights, pulls) / 2, gradient: pulls.subarray(weights.length - x.length) };
  }

  /** The second derivative between the same weight in blocks `a` and `b`. */
  curvature(a: number, b: number): number {
    const { blocks, present } = this.#unknowns;
    const throughMean = blocks === 1 ? 0 : 1 / present.length;
    return this.l2 * ((a === b ? 1 : 0) - throughMean);
  }
}
