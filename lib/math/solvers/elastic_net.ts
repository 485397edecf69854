// The elastic net's penalty, l1 |x| + l2 x^2 / 2 for each unknown but the biases, together with any bounds.
import type { Bounds } from "./bounds.ts";

/** A penalty that is a sum over the unknowns, and is smooth but for a corner or a bound at 0. */
export interface Penalty {
  /** How much it rises when unknown `j` goes from one value to another. */
  change(j: number, from: number, to: number): number;
  /** The x that minimises curvature x^2 / 2 - pull x + the penalty. */
  minimiser(j: number, pull: number, curvature: number): number;
  /** Its first and second derivatives, away from 0. */
  slope(j: number, x: number): number;
  curvature(j: number): number;
  /** Whether an unknown has a corner or a bound at 0, and so may come to rest there. */
  restsAtZero(j: number): boolean;
}

export class ElasticNet implements Penalty {
  readonly #l1: number;
  readonly #l2: number;
  readonly #size: number;
  readonly #bounds: Bounds | undefined;

  /** The unknowns come in blocks of `size`, each of which ends with its bias. */
  constructor(l1: number, l2: number, size: number, bounds?: Bounds) {
    this.#l1 = l1;
    this.#l2 = l2;
    this.#size = size;
    this.#bounds = bounds;
  }

  restsAtZero(j: number): boolean {
    return (j + 1) % this.#size !== 0;
  }

  change(j: number, from: number, to: number): number {
    return this.restsAtZero(j)
      ? this.#l1 * (Math.abs(to) - Math.abs(from)) + this.#l2 * (to - from) * (to + from) / 2
      : 0;
  }

  /** Soft thresholding: a pull that is no stronger than l1 leaves exactly 0. */
  minimiser(j: number, pull: number, curvature: number): number {
    if (!this.restsAtZero(j)) return pull / curvature;
    const excess = Math.abs(pull) - this.#l1;
    const isBarred = this.#bounds !== undefined && this.#bounds[j] * pull < 0;
    return excess <= 0 || isBarred ? 0 : Math.sign(pull) * excess / (curvature + this.#l2);
  }

  slope(j: number, x: number): number {
    return this.restsAtZero(j) ? this.#l1 * Math.sign(x) + this.#l2 * x : 0;
  }

  curvature(j: number): number {
    return this.restsAtZero(j) ? this.#l2 : 0;
  }
}
