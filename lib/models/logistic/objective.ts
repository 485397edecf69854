// What logistic regression minimises: the log-loss, summed over the rows, plus a ridge penalty.
//
//   objective(W) = -sum_i s_i ln p_i[y_i] + 1/2 sum_k sum_j penalty_j W[k][j]^2
//   p_i          = softmax(W x_i), which for two classes is the sigmoid of w . x_i
//   gradient     = sum_i s_i (p_i - onehot(y_i)) x_i' + penalty * W
//   Hessian      = sum_i s_i (diag(p_i) - p_i p_i') ⊗ x_i x_i' + the penalty's
//
//   x_i   row i in the encoded columns, and then 1 for the bias     size
//   s_i   its weight, usually 1; y_i is its class
//   W     a row of weights for each output                          outputs × size, row after row
//   x     the solver's unknowns (unknowns.ts)                       (classes - 1) × size
//
// Source: Hastie, Tibshirani and Friedman, The Elements of Statistical Learning (2nd edition, 2009), section 4.4.
import type { Point } from "../../math/solvers/problem.ts";
import { rowOf, sum } from "../../math/vectors.ts";
import { HESSIAN, lowerBlocks } from "../../passes/hessian.ts";
import { LIKELIHOOD } from "../../passes/likelihood.ts";
import type { ModelQuestion } from "../../passes/grid_sums.ts";
import type { Outputs } from "../../passes/panels/gradient.ts";
import { encodedProducts, GRAM } from "../../passes/products.ts";
import { ask, type Fit } from "../../passes/requests.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import { RidgePenalty } from "./penalty.ts";
import { Unknowns } from "./unknowns.ts";

/** A linear map from the unknowns of each class to its weights. */
export interface Basis {
  /** The unknowns of one class, with the bias last. */
  readonly size: number;
  weightsOf(unknowns: Float64Array): Float64Array;
  /** The gradient of the unknowns, from that of the weights. */
  timesBasis(gradient: Float64Array): Float64Array;
}

export class Objective {
  readonly encoding: Encoding;
  readonly unknowns: Unknowns;
  readonly penalty: RidgePenalty;
  readonly outputs: Outputs;
  readonly #basis: Basis | undefined;
  /** For the points that the solver holds. */
  readonly #centred = new WeakMap<Float64Array, Float64Array>();

  /** Without a basis, the unknowns are the weights. */
  constructor(encoding: Encoding, present: readonly number[], l2: number | Float64Array, basis?: Basis) {
    this.encoding = encoding;
    this.unknowns = new Unknowns(present, basis?.size ?? encoding.width + 1);
    this.penalty = new RidgePenalty(l2, this.unknowns);
    this.outputs = present.length === 2
      ? { link: "sigmoid", classes: present.slice(1) }
      : { link: "softmax", classes: present };
    this.#basis = basis;
  }

  /** A block for each output. Those of a softmax sum to 0 over the classes. */
  #ofOutputs(x: Float64Array): Float64Array {
    if (this.outputs.link === "sigmoid") return x;
    if (!this.#centred.has(x)) this.#centred.set(x, this.unknowns.centred(x));
    return this.#centred.get(x)!;
  }

  /** The model that `x` stands for, as a pass takes it. */
  modelAt(x: Float64Array): ModelQuestion {
    const own = this.#ofOutputs(x);
    return { recipe: this.encoding.recipe, outputs: this.outputs, weights: this.#basis?.weightsOf(own) ?? own };
  }

  /** The log-loss is minus the log-likelihood. One pass. */
  *at(x: Float64Array): Fit<Point> {
    const likelihood = yield* ask(LIKELIHOOD, this.modelAt(x));
    const gradient = this.#basis?.timesBasis(likelihood.gradient) ?? likelihood.gradient;
    const own = this.#ofOutputs(x);
    this.penalty.toObjectiveGradient(gradient, own);
    return {
      x,
      value: this.penalty.valueAt(own) - sum(likelihood.logLikelihoods),
      gradient: gradient.subarray(gradient.length - x.length),
    };
  }

  /** Its blocks on and below the diagonal. One pass, but a costly one. */
  *hessian(x: Float64Array): Fit<Float64Array> {
    const { encoding, unknowns } = this;
    const { size, blocks, length } = unknowns;
    const ofLoss = yield* ask(HESSIAN, { recipe: encoding.recipe, weights: unknowns.withBaseline(x) });
    const matrix = new Float64Array(length * length);
    lowerBlocks(blocks).forEach(([a, b], i) => {
      const block = encodedProducts(ofLoss[i], encoding);
      for (let j = 0; j < size - 1; j++) block[j * size + j] += this.penalty.secondDerivative(j, a, b);
      for (let j = 0; j < size; j++) matrix.set(rowOf(block, j, size), (a * size + j) * length + b * size);
    });
    return matrix;
  }

  /** X' W X, with the bias last. One pass. */
  *gramMatrix(): Fit<Float64Array> {
    return encodedProducts(yield* ask(GRAM, { recipe: this.encoding.recipe }), this.encoding);
  }

  logLikelihood({ x, value }: Pick<Point, "x" | "value">): number {
    return this.penalty.valueAt(this.#ofOutputs(x)) - value;
  }

  /** The weights as users see them. Of two classes, or without a penalty, the first class stays the baseline. */
  shown(x: Float64Array): { class: number; weights: Float64Array }[] {
    const { present, size, blocks } = this.unknowns;
    const hasBaseline = blocks === 1 || this.penalty.isZero;
    const weights = hasBaseline ? x : this.#ofOutputs(x);
    return present.slice(hasBaseline ? 1 : 0).map((k, i) => ({ class: k, weights: rowOf(weights, i, size) }));
  }
}
