import { dot, scaled } from "../../math/vectors.ts";
import type { Unknowns } from "./unknowns.ts";

/**
 * l2 / 2 times the sum of the squared weights, the biases apart. With more than two classes, many sets of weights have
 * the same differences, and it is of the set with the least penalty: the one that sums to 0 over the classes.
 */
export class RidgePenalty {
  readonly l2: number;
  readonly #unknowns: Unknowns;

  constructor(l2: number, unknowns: Unknowns) {
    this.l2 = l2;
    this.#unknowns = unknowns;
  }

  at(x: Float64Array): { value: number; gradient: Float64Array } {
    const { size, blocks } = this.#unknowns;
    const weights = blocks === 1 ? x.slice() : this.#unknowns.centred(x);
    for (let bias = size - 1; bias < weights.length; bias += size) weights[bias] = 0;
    return {
      value: this.l2 / 2 * dot(weights, weights),
      gradient: scaled(weights.subarray(weights.length - x.length), this.l2),
    };
  }

  /** The second derivative between the same weight in blocks `a` and `b`. */
  curvature(a: number, b: number): number {
    const { blocks, present } = this.#unknowns;
    const throughMean = blocks === 1 ? 0 : 1 / present.length;
    return this.l2 * ((a === b ? 1 : 0) - throughMean);
  }
}
