import { formatNumber } from "../../core/text.ts";
import { l1Norm } from "../../math/vectors.ts";
import type { Fit, Update } from "../../passes/requests.ts";
import { namesWithBias } from "../../recipe/encoded_columns.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { Block } from "../../view/blocks.ts";
import { Displayable } from "../../view/displayable.ts";
import { Weights } from "../contract/weights.ts";
import type { Stop } from "./parameters.ts";

/** How the training of one class's weights ended. */
export interface Run {
  /** The class whose weights these are. */
  class: string;
  /** How many updates were made. */
  iterations: number;
  /** Why there were no more. */
  stop: Stop;
}

/** A history holds the weights of every step up to this many numbers. After that, of steps 1, 2, 4, 8... alone. */
const MOST_WEIGHTS_KEPT = 4e6;

interface StepFigures {
  readonly class: number;
  readonly iteration: number;
  readonly delta: number;
  readonly logLikelihood: number;
  readonly weights: Float64Array;
  /** For gradient ascent, the one that gave this update. */
  readonly gradient?: Float64Array;
}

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
  /** @internal */
  readonly gradient: Float64Array | undefined;
  readonly #encoding: Encoding;

  /** @internal */
  constructor(encoding: Encoding, figures: StepFigures) {
    super();
    const { iteration, weights } = figures;
    const { classes } = encoding.recipe;
    this.#encoding = encoding;
    this.class = classes[figures.class];
    this.iteration = iteration;
    this.delta = figures.delta;
    this.l1Norm = l1Norm(weights);
    this.logLikelihood = figures.logLikelihood;
    const hasRoom = iteration * weights.length * classes.length <= MOST_WEIGHTS_KEPT;
    this.values = hasRoom || Number.isInteger(Math.log2(iteration)) ? weights.slice() : undefined;
    this.gradient = this.values && figures.gradient?.slice();
  }

  /** The weights by name, with the bias last. Empty for most late steps of a model with very many weights. */
  get weights(): Weights {
    return new Weights(this.values ? namesWithBias(this.#encoding) : [], this.values!);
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

/** One iteration, with a step for each class whose weights are still changing. */
export interface StepUpdate extends Update {
  readonly steps: readonly Step[];
}

/** Tells whoever is watching of an iteration, and returns whether they want training to end. */
export function* announce(steps: readonly Step[]): Fit<boolean> {
  const update: StepUpdate = { kind: "update", steps };
  return (yield update) === true;
}
