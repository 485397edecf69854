// Quadratic discriminant analysis takes each class to be a Gaussian with its own mean m_k and covariance S_k:
//
//   score(k) = -(x - m_k)' S_k^-1 (x - m_k) / 2 - ln |S_k| / 2 + ln(N_k / N),   and P(k | x) is the softmax of the scores.
//
// With K classes and d encoded columns, the means are K × d. Each S_k^-1 is held as a factor of at most d × d
// (lib/predict/quadratic.ts). fit.ts finds them, and ../discriminant/shrinkage.ts makes each S_k fit to invert.
//
// Source: Hastie, Tibshirani and Friedman, The Elements of Statistical Learning (2nd edition, 2009), section 4.3.
import { is, type Rules, withHelp } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import { Table } from "../../data/table.ts";
import type { Fit } from "../../passes/requests.ts";
import type { Block } from "../../view/blocks.ts";
import { Classifier } from "../contract/classifier.ts";
import type { Fitted, ModelOptions } from "../contract/kind.ts";
import { classMeanTable } from "../discriminant/covariance.ts";
import { fitQda } from "./fit.ts";
import { QDA_KIND, type QdaParameters } from "./parameters.ts";

/** Options of {@linkcode QDA}. */
export interface QDAOptions extends ModelOptions {
  /** From 0 to 1, for every class. By default it is 0 for each class whose rows do not call for more. */
  shrinkage?: number;
}

const RULES: Rules = { shrinkage: withHelp(is.share, "N", "from 0, the plain covariance, to 1, its diagonal") };

/**
 * Quadratic discriminant analysis: one Gaussian for each class, each with a covariance of its own.
 *
 * @example
 * ```ts
 * import { evaluate, QDA, readArff } from "classlab";
 *
 * const qda = new QDA().train(await readArff("input/iris_train.arff"));
 * console.log(evaluate(qda, await readArff("input/iris_test.arff")).accuracy);
 * ```
 */
export class QDA extends Classifier<QDAOptions, Fitted<QdaParameters>> {
  /** An untrained model. */
  constructor(options: QDAOptions = {}) {
    super(QDA_KIND, RULES, options);
  }

  /** @internal */
  protected estimate(reporter: Reporter): Fit<Fitted<QdaParameters>> {
    return fitQda(this.options.shrinkage, reporter);
  }

  /** How far each class's covariance was shrunk, from 0 to 1. */
  get shrinkage(): number[] {
    return this.fitted.parameters.gaussians.map((gaussian) => gaussian?.shrinkage ?? 0);
  }

  /** Each class's prior, and its mean in each encoded column, in the data's own units. */
  means(): Table {
    const { classWeights, parameters: { classMeans } } = this.fitted;
    return classMeanTable({ encoding: this.encoding, classWeights, classMeans });
  }

  /** The class means and the shrinkage. */
  protected details(): Block[] {
    return [...this.means().view(), ...new Table([["class", this.classes], ["shrinkage", this.shrinkage]]).view()];
  }
}
