import { l1Norm } from "../../math/vectors.ts";
import { formatNumber } from "../../support/text.ts";
import type { Block } from "../../view/blocks.ts";
import { Displayable } from "../../view/displayable.ts";
import type { Encoding } from "../encoded/encoding.ts";
import { Weights } from "../encoded/tables.ts";

/** Why training ended. */
export type Stop = "converged" | "iteration limit" | "separable" | "interrupted";
export const STOPS: readonly Stop[] = ["converged", "iteration limit", "separable", "interrupted"];

/** How the training of one class's weights ended. */
export interface Run {
  /** The class whose weights these are. */
  class: string;
  /** How many updates were made. */
  iterations: number;
  /** Why there were no more. */
  stop: Stop;
}

/** What a solver gives: a row of weights for each of `classes`, and how each ended. */
export interface Solution {
  classes: readonly number[];
  weights: Float64Array;
  ends: Omit<Run, "class">[];
  /** For the unpenalised optimum: standard errors in the data's own units, 0 where there is none. */
  errors?: Float64Array;
}

/** A history holds the weights of every step up to this many numbers. After that, of steps 1, 2, 4, 8... alone. */
const MOST_WEIGHTS_KEPT = 4e6;

/** One class's weights after one update. */
export class Step extends Displayable {
  /** The class whose weights these are. */
  readonly class: string;
  /** From 1. */
  readonly iteration: number;
  /** The L1 norm of the change in the weights. */
  readonly delta: number;
  /** The L1 norm of the weights. */
  readonly l1Norm: number;
  /** The log-likelihood of the training rows after the update. */
  readonly logLikelihood: number;
  /** @internal */
  readonly values: Float64Array | undefined;
  readonly #encoding: Encoding;

  /** @internal */
  constructor(
    encoding: Encoding,
    k: number,
    iteration: number,
    delta: number,
    logLikelihood: number,
    values: Float64Array,
  ) {
    super();
    this.#encoding = encoding;
    this.class = encoding.schema.classes[k];
    this.iteration = iteration;
    this.delta = delta;
    this.l1Norm = l1Norm(values);
    this.logLikelihood = logLikelihood;
    const hasRoom = iteration * values.length * encoding.schema.classes.length <= MOST_WEIGHTS_KEPT;
    this.values = hasRoom || Number.isInteger(Math.log2(iteration)) ? values.slice() : undefined;
  }

  /** The weights by name, with the bias last. Empty for most late steps of a model with very many weights. */
  get weights(): Weights {
    return new Weights(this.values ? [...this.#encoding.names, "bias"] : [], this.values!);
  }

  /** The figures and the weights. */
  view(): Block[] {
    const [delta, norm, likelihood] = [this.delta, this.l1Norm, this.logLikelihood].map((value) =>
      formatNumber(value, 6)
    );
    return [
      { heading: `Class ${this.class}, iteration ${this.iteration}` },
      { text: `delta ${delta}, L1 norm ${norm}, log-likelihood ${likelihood}` },
      ...this.weights.view().slice(1),
    ];
  }
}
