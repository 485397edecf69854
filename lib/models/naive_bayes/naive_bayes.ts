// Naive Bayes takes the features to be independent within each class. So, by Bayes' rule,
//
//   score(k) = ln P(k) + the sum over features j of ln P(x_j | k),   and P(k | x) is the softmax of the scores.
//
// With K classes, a feature's parameters are:
//
//   V labels    counts, (V + 1) × K, the last line for missing     P(v | k) = (count + alpha) / (the class's + V alpha)
//   V words     counts, V × K                                      the same, once for each time that the word occurs
//   a number    means and deviations, K each                       a Gaussian, or a kernel density (kernel_density.ts)
//
// fit.ts counts, estimates.ts has the estimates, and parameters.ts the score. lib/lab/naive_bayes.ts is the plain version.
//
// Source: Hastie, Tibshirani and Friedman, The Elements of Statistical Learning (2nd edition, 2009), section 6.6.3.
import { checkArgument, is, oneOf, type Rules, withHelp } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import type { Data } from "../../data/dataset.ts";
import type { Table } from "../../data/table.ts";
import type { Fit } from "../../passes/requests.ts";
import type { Block } from "../../view/blocks.ts";
import type { Classes } from "../contract/arguments.ts";
import { Classifier } from "../contract/classifier.ts";
import type { Fitted, ModelOptions, Start } from "../contract/kind.ts";
import { fitNaiveBayes } from "./fit.ts";
import { type Density, NAIVE_BAYES_KIND, type NaiveBayesParameters } from "./parameters.ts";
import { countTable, gaussianTable, kernelTable, likelihoodTable, tellingWordTable } from "./tables.ts";

/** Options of {@linkcode NaiveBayes}. */
export interface NaiveBayesOptions extends ModelOptions {
  /** What is added to every count: 1 (Laplace) by default, 0 for maximum likelihood. */
  alpha?: number;
  /** "gaussian" by default. "kernel" suits numbers that are not bell-inBasis. */
  density?: Density;
}

const RULES: Rules = {
  alpha: withHelp(is.nonNegative, "N", "what is added to every count (1)"),
  density: withHelp(
    oneOf("gaussian", "kernel"),
    "WORD",
    "for numbers: gaussian, or kernel if they are not bell-shaped",
  ),
};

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
export class NaiveBayes extends Classifier<NaiveBayesOptions, Fitted<NaiveBayesParameters>> {
  /** An untrained model. */
  constructor(options: NaiveBayesOptions = {}) {
    super(NAIVE_BAYES_KIND, RULES, options);
  }

  /** What is added to every count. */
  get alpha(): number {
    return this.options.alpha ?? 1;
  }

  /** @internal */
  protected estimate(
    _reporter: Reporter,
    { earlier }: Start<Fitted<NaiveBayesParameters>>,
  ): Fit<Fitted<NaiveBayesParameters>> {
    return fitNaiveBayes(this.alpha, this.options.density ?? "gaussian", earlier);
  }

  /** Learns from more rows, as if trained on all of them at once. The labels and classes stay those of the first rows. */
  update(data: Data, classes?: Classes): this {
    return this.trainFurther(data, classes);
  }

  /** How often each class, and each label or word within it, came up in training. */
  counts(): Table {
    return countTable(this.fitted);
  }

  /** The prior of each class, and the smoothed probability of each label or word within it. */
  likelihoods(): Table {
    return likelihoodTable(this.fitted);
  }

  /** The Gaussian of each numeric feature within each class. */
  gaussians(): Table {
    return gaussianTable(this.fitted);
  }

  /** The words that say most for each class. */
  tellingWords(count = 10): Table {
    checkArgument("tellingWords", "the count", count, is.count);
    return tellingWordTable(this.fitted, count);
  }

  /** The counts, or the telling words of a model of text, and the Gaussians. */
  protected details(): Block[] {
    const has = (form: string): boolean => this.recipe.steps.some((step) => step.form === form);
    return [
      ...(has("bag") ? this.tellingWords(5) : this.counts()).view(),
      ...has("numbers") ? this.#numberBlocks() : [],
    ];
  }

  #numberBlocks(): Block[] {
    const text = "Numbers have kernel densities, which plot.densities and plot.effects draw.";
    return this.fitted.parameters.kernels ? [{ text }] : this.gaussians().view();
  }

  /** Every count and Gaussian. */
  override debugView(): Block[] {
    const ofNumbers = this.fitted.parameters.kernels ? kernelTable(this.fitted) : this.gaussians();
    return [this.counts(), ofNumbers].flatMap((table) => table.length ? table.view(Infinity) : []);
  }
}
