import type { Data } from "../../data/dataset.ts";
import type { Table } from "../../data/table.ts";
import { checkArgument, is } from "../../support/options.ts";
import type { Block } from "../../view/blocks.ts";
import {
  Classifier,
  type Fit,
  type ModelKind,
  type ModelOptions,
  type Parameters,
  type Trained,
} from "../contract/classifier.ts";
import type { Scoring } from "../contract/predictions.ts";
import type { Statistics } from "../contract/statistics.ts";
import type { Classes } from "../contract/training.ts";
import { additiveScoring } from "../scoring/scorer.ts";
import { logScore } from "./estimates.ts";
import { countTable, gaussianTable, likelihoodTable, tellingWordTable } from "./tables.ts";

/** Options of {@linkcode NaiveBayes}. */
export interface NaiveBayesOptions extends ModelOptions {
  /** What is added to every count: 1 (Laplace) by default, 0 for maximum likelihood. */
  alpha?: number;
}

const KIND: ModelKind = { command: "nb", title: "Naive Bayes", rules: { alpha: is.nonNegative }, rawCounts: true };

/**
 * Naive Bayes over any mix of labels, numbers and text.
 *
 * @example
 * ```ts
 * import { NaiveBayes, readArff } from "classlab";
 *
 * const nb = new NaiveBayes().train(await readArff("input/tennis_train.arff"));
 * console.log(nb.predict({ Outlook: "Sunny", Temperature: "Cool", Humidity: "High", Wind: "Strong" })); // No
 * ```
 */
export class NaiveBayes extends Classifier<NaiveBayesOptions> {
  /** An untrained model. */
  constructor(options: NaiveBayesOptions = {}) {
    super(KIND, options);
  }

  /** What is added to every count. */
  get alpha(): number {
    return this.options.alpha ?? 1;
  }

  /**
   * Training is counting, and nothing else.
   * @internal
   */
  protected *estimate(statistics: Statistics): Fit<Parameters> {
    yield* statistics.gather();
    return {};
  }

  /** @internal */
  protected scoring({ statistics }: Trained): Scoring {
    return additiveScoring(statistics.schema, logScore(statistics, this.alpha), "prior");
  }

  /** Learns from more rows, as if trained on all of them at once. The labels and classes stay those of the first rows. */
  update(data: Data, classes?: Classes): this {
    return this.trainFurther(data, classes);
  }

  /** How often each class, and each label or word within it, came up in training. */
  counts(): Table {
    return countTable(this.trained.statistics);
  }

  /** The prior of each class, and the smoothed probability of each label or word within it. */
  likelihoods(): Table {
    return likelihoodTable(this.trained.statistics, this.alpha);
  }

  /** The Gaussian of each numeric feature within each class. */
  gaussians(): Table {
    return gaussianTable(this.trained.statistics);
  }

  /** The words that say most for each class. */
  tellingWords(count = 10): Table {
    checkArgument("tellingWords", "the count", count, is.count);
    return tellingWordTable(this.trained.statistics, this.alpha, count);
  }

  /** The counts, or the telling words of a model of text, and the Gaussians. */
  protected details(): Block[] {
    const has = (kind: string): boolean => this.schema.features.some((feature) => feature.kind === kind);
    return [
      ...(has("words") ? this.tellingWords(5) : this.counts()).view(),
      ...has("numeric") ? this.gaussians().view() : [],
    ];
  }

  /** Every count and Gaussian. */
  override debugView(): Block[] {
    return [this.counts(), this.gaussians()].flatMap((table) => table.length ? table.view(Infinity) : []);
  }
}
