import { Table } from "../../data/table.ts";
import { is } from "../../support/options.ts";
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
import { classMeanTable } from "../encoded/tables.ts";
import { fitQda } from "./fit.ts";
import { quadraticScoring } from "./scoring.ts";

/** Options of {@linkcode QDA}. */
export interface QDAOptions extends ModelOptions {
  /** From 0 to 1, for every class. By default it is 0 for each class whose rows do not call for more. */
  shrinkage?: number;
}

const KIND: ModelKind = { command: "qda", title: "QDA", rules: { shrinkage: is.share } };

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
export class QDA extends Classifier<QDAOptions> {
  /** An untrained model. */
  constructor(options: QDAOptions = {}) {
    super(KIND, options);
  }

  /** @internal */
  protected estimate(statistics: Statistics): Fit<Parameters> {
    return fitQda(statistics, this.options.shrinkage);
  }

  /** @internal */
  protected scoring(trained: Trained): Scoring {
    return quadraticScoring(trained);
  }

  /** How far each class's covariance was shrunk, from 0 to 1. */
  get shrinkage(): number[] {
    return Array.from(this.trained.parameters.shrinkage);
  }

  /** Each class's prior, and its mean in each encoded column, in the data's own units. */
  means(): Table {
    return classMeanTable(this.trained.statistics);
  }

  /** The class means and the shrinkage. */
  protected details(): Block[] {
    return [...this.means().view(), ...new Table([["class", this.classes], ["shrinkage", this.shrinkage]]).view()];
  }
}
