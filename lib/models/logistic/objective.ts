import type { Point } from "../../math/quasi_newton.ts";
import { addScaled, dot, rowOf, sum } from "../../math/vectors.ts";
import type { Fit } from "../contract/classifier.ts";
import type { Statistics } from "../contract/statistics.ts";
import type { Encoding } from "../encoded/encoding.ts";
import { type Likelihood, likelihoodFunction } from "./likelihood.ts";

/**
 * The summed log-loss plus l2 / 2 times the squared weights, bias apart. Only differences between classes matter to a
 * softmax, so the unknowns `x` are each later class's weights minus the first class's. Of all weights with those
 * differences, the ones that sum to zero have the least penalty.
 */
export class Objective {
  readonly statistics: Statistics;
  readonly encoding: Encoding;
  readonly l2: number;
  /** The classes that have rows. */
  readonly present: readonly number[];
  /** The weights in a row of `x`. */
  readonly size: number;
  /** The rows of `x`. */
  readonly blocks: number;
  readonly #likelihoodOf: (weights: Float64Array) => Fit<Likelihood>;

  constructor(statistics: Statistics, encoding: Encoding, l2: number) {
    [this.statistics, this.encoding, this.l2] = [statistics, encoding, l2];
    const present = this.present = statistics.present;
    [this.size, this.blocks] = [encoding.width + 1, present.length - 1];
    const kind = this.blocks === 1 ? "sigmoid" : "softmax";
    this.#likelihoodOf = likelihoodFunction(encoding, { kind, classes: present.slice(this.blocks === 1 ? 1 : 0) });
  }

  /** The penalty's second derivative between the same weight in rows `a` and `b` of x. */
  penaltyCurvature(a: number, b: number): number {
    return this.l2 * (Number(a === b) - (this.blocks === 1 ? 0 : 1 / this.present.length));
  }

  /** The best weights that ignore every feature. */
  start(): Float64Array {
    const { totals } = this.statistics,
      [first, ...others] = this.present,
      x = new Float64Array(this.blocks * this.size);
    others.forEach((k, block) => x[(block + 1) * this.size - 1] = Math.log(totals[k] / totals[first]));
    return x;
  }

  /** `x` with the first class's row of zeros before it. */
  withBaseline(x: Float64Array): Float64Array {
    const weights = new Float64Array(x.length + this.size);
    weights.set(x, this.size);
    return weights;
  }

  /** The weights as users see them, with their classes. Without a penalty, the first class stays the baseline. */
  shown(x: Float64Array): { classes: readonly number[]; weights: Float64Array } {
    const { present, size, blocks } = this;
    if (blocks === 1 || this.l2 === 0) return { classes: present.slice(1), weights: x };
    const weights = this.withBaseline(x), mean = new Float64Array(size);
    for (let block = 0; block < blocks; block++) addScaled(mean, 1 / present.length, rowOf(x, block, size));
    present.forEach((_, k) => addScaled(rowOf(weights, k, size), -1, mean));
    return { classes: present, weights };
  }

  #penalised(x: Float64Array): Float64Array {
    const weights = this.shown(x).weights.slice();
    for (let at = this.size - 1; at < weights.length; at += this.size) weights[at] = 0;
    return weights;
  }

  logLikelihood({ x, value }: Point): number {
    const weights = this.#penalised(x);
    return this.l2 / 2 * dot(weights, weights) - value;
  }

  /** One pass over the rows. */
  *at(x: Float64Array): Fit<Point> {
    const { logLikelihoods, gradient } = yield* this.#likelihoodOf(this.blocks === 1 ? x : this.withBaseline(x));
    const weights = this.#penalised(x), value = this.l2 / 2 * dot(weights, weights) - sum(logLikelihoods);
    const ofLoss = addScaled(new Float64Array(x.length), -1, gradient.subarray(-x.length));
    return { x, value, gradient: addScaled(ofLoss, this.l2, weights.subarray(-x.length)) };
  }
}
