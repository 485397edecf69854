// Some of the features, as a model of their own.
import type { Reporter } from "../../core/reporter.ts";
import { range } from "../../math/vectors.ts";
import type { TrainingBatch } from "../../recipe/batch.ts";
import { Encoding } from "../../recipe/encoding.ts";
import type { Recipe } from "../../recipe/recipe.ts";
import { additivePrior } from "../additive/basis.ts";
import { EvidenceFit } from "../evidence/evidence.ts";
import type { Monotone } from "./monotone.ts";

/** Every unknown's, while features are being chosen. */
export const PENALTY = 1;

export class Subset {
  readonly fit: EvidenceFit;
  /** With the inputs of only its own features. */
  readonly rows: TrainingBatch;
  readonly classWeights: Float64Array;
  /** The places of its features among all. */
  features: readonly number[];
  /** The places of its unknowns among those of all the features. */
  places: readonly number[];
  readonly #monotone: Monotone | undefined;
  readonly #reporter: Reporter;

  /** All of a recipe's features. */
  constructor(
    recipe: Recipe,
    rows: TrainingBatch,
    classWeights: Float64Array,
    monotone: Monotone | undefined,
    reporter: Reporter,
  ) {
    const prior = additivePrior(new Encoding(recipe), { l2: PENALTY, monotone });
    this.fit = new EvidenceFit(prior, classWeights, rows.rows, reporter);
    this.rows = rows;
    this.classWeights = classWeights;
    this.features = range(recipe.steps.length);
    this.places = range(this.fit.x.length);
    this.#monotone = monotone;
    this.#reporter = reporter;
  }

  only(features: readonly number[]): Subset {
    const { encoding, terms, size } = this.fit.prior;
    const grids = features.flatMap((j, source) => {
      const step = encoding.steps[j];
      return step.form === "grid" ? { ...step, axes: [{ ...step.axes[0], source }] } : [];
    });
    const recipe = { ...encoding.recipe, steps: features.map((j) => encoding.recipe.steps[j]), grids };
    const rows = { ...this.rows, inputs: features.map((j) => this.rows.inputs[j]) };
    const subset = new Subset(recipe, rows, this.classWeights, this.#monotone, this.#reporter);
    const ofOneOutput = [...features.flatMap((j) => range(terms[j].count).map((r) => terms[j].first + r)), size - 1];
    subset.features = features;
    subset.places = range(this.fit.x.length / size).flatMap((k) => ofOneOutput.map((place) => k * size + place));
    return subset;
  }
}
