import { runJob } from "../../core/job.ts";
import type { Reporter } from "../../core/reporter.ts";
import { counted } from "../../core/text.ts";
import type { Data } from "../../data/dataset.ts";
import type { Table } from "../../data/table.ts";
import type { Fit } from "../../passes/requests.ts";
import type { Block } from "../../view/blocks.ts";
import { Classifier } from "../contract/classifier.ts";
import type { Fitted, ModelOptions } from "../contract/kind.ts";
import { fitAdditive } from "./fit.ts";
import { ADDITIVE_KIND, type AdditiveParameters } from "./parameters.ts";
import { additivePrior } from "./shapes.ts";
import { effectTable, shapeTable, termTable } from "./tables.ts";

/** Options of {@linkcode AdditiveModel}. None is needed. */
export interface AdditiveModelOptions extends ModelOptions {
  /** The most pairs of features to find, or the pairs themselves. By default, those that the rows give evidence for. */
  pairs?: number | readonly (readonly [string, string])[];
  /** Fixes every penalty at this value. By default each is learnt from the training rows. */
  l2?: number;
}

/**
 * Logistic regression on a smooth curve for each number, a weight for each label, and a few pairs of features.
 *
 * @example
 * ```ts
 * import { AdditiveModel, plot, readArff } from "classlab";
 *
 * const model = new AdditiveModel().train(await readArff("input/titanic_train.arff"));
 * console.log(model, model.pairs, model.effects());
 * await plot.effects(model).save("output/effects.html");
 * ```
 */
export class AdditiveModel extends Classifier<AdditiveModelOptions, Fitted<AdditiveParameters>> {
  /** An untrained model. */
  constructor(options: AdditiveModelOptions = {}) {
    super(ADDITIVE_KIND, options);
  }

  /** @internal */
  protected estimate(reporter: Reporter): Fit<Fitted<AdditiveParameters>> {
    return fitAdditive(this.options, reporter);
  }

  /** The pairs of features that act together. */
  get pairs(): [string, string][] {
    const { steps, grids = [] } = this.recipe;
    return grids.filter(({ axes }) => axes.length === 2).map((
      { axes: [a, b] },
    ) => [steps[a.source].name, steps[b.source].name]);
  }

  /** Each term, from the one that moves the scores most. */
  terms(): Table {
    return termTable(this.fitted, this.encoding);
  }

  /** Every number of the model: what each knot, label or gap adds to the score, with its standard error. */
  effects(): Table {
    return effectTable(this.fitted, this.encoding);
  }

  /** Rows as the columns whose weights are penalised, with the bias last. With `l2`, the model is logistic regression on these. */
  encode(data: Data): Table {
    const batch = runJob("Encoding", (reporter) => this.read(data, reporter));
    return shapeTable(additivePrior(this.encoding), batch);
  }

  /** The terms. */
  protected details(): Block[] {
    const { rows, parameters: { studiedRows } } = this.fitted;
    const text = `Its knots, penalties and pairs are from a sample of ${
      counted(studiedRows, "row")
    }, and its weights from all.`;
    return [...studiedRows < rows ? [{ text }] : [], ...this.terms().view()];
  }

  /** The terms, and every number. */
  override debugView(): Block[] {
    return [...this.view(), ...this.effects().view(Infinity)];
  }
}
