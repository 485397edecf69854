// A generalised additive model, with a few pairwise interactions:
//
//   score(k) = b_k + the sum over features j of f_kj(x_j) + the sum over some pairs (i, j) of f_kij(x_i, x_j)
//
// and P(k | x) is the softmax of the scores. Each f is a weighted sum of basis functions, so this is logistic regression on
// those, with a ridge penalty that is learnt for each group of them. The weights, like logistic regression's, are d + 1
// numbers for each class that has any. Here d counts every knot, label and cell of a pair, and the bias is last.
//
// fit.ts has the steps of training, and is the file to read next.
//
// Source: Hastie, Tibshirani and Friedman, The Elements of Statistical Learning (2nd edition, 2009), sections 5.2 and 9.1.
import * as v from "valibot";
import { runJob } from "../../core/job.ts";
import { is, type Rule, type Rules, withHelp } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import { COUNT } from "../../core/stored.ts";
import type { Task } from "../../core/task.ts";
import { counted } from "../../core/text.ts";
import type { Data } from "../../data/dataset.ts";
import type { Rows } from "../../data/rows.ts";
import type { Table } from "../../data/table.ts";
import type { Fit } from "../../passes/requests.ts";
import type { Recipe } from "../../recipe/recipe.ts";
import type { Block } from "../../view/blocks.ts";
import { Classifier } from "../contract/classifier.ts";
import type { Fitted, ModelOptions } from "../contract/kind.ts";
import { pairPlaces } from "../logistic/baselines.ts";
import { COLUMN_PAIRS } from "../logistic/options.ts";
import {
  checkRestrictions,
  restrictedRecipe,
  RESTRICTION_RULES,
  type Restrictions,
} from "../selection/restrictions.ts";
import { additivePrior } from "./basis.ts";
import { fitAdditive } from "./fit.ts";
import { ADDITIVE_KIND, type AdditiveParameters } from "./parameters.ts";
import { basisTable, effectTable, termTable } from "./tables.ts";

/** Options of {@linkcode AdditiveModel}. None is needed. */
export interface AdditiveModelOptions extends ModelOptions, Restrictions {
  /** The most pairs of features to find, or the pairs themselves. By default, those that the rows give evidence for. */
  pairs?: number | readonly (readonly [string, string])[];
  /** Fixes every penalty at this value. By default each is learnt from the training rows. */
  l2?: number;
}

const A_CHOICE_OF_PAIRS: Rule = {
  ...COLUMN_PAIRS,
  expected: `the most pairs to find, or ${COLUMN_PAIRS.expected}`,
  schema: v.union([COUNT, COLUMN_PAIRS.schema]),
};

const RULES: Rules = {
  pairs: withHelp(A_CHOICE_OF_PAIRS, "N", "the most pairs of features to find; or the pairs, as age:sex"),
  l2: withHelp(is.positive, "N", "one fixed penalty, instead of learning each"),
  ...RESTRICTION_RULES,
};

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
    super(ADDITIVE_KIND, RULES, options);
    checkRestrictions(this.options);
  }

  /** @internal */
  protected override *fitting(rows: Rows, recipe: Recipe, reporter: Reporter): Task<Fitted<AdditiveParameters>> {
    const { pairs } = this.options;
    const paired = typeof pairs === "object" ? pairPlaces("pairs", recipe.steps, pairs).flat() : [];
    const restricted = yield* restrictedRecipe(rows, recipe, this.options, { hasCurves: true, paired }, reporter);
    return yield* super.fitting(rows, restricted, reporter);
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
    return basisTable(additivePrior(this.encoding, this.options), batch);
  }

  /** The terms. */
  protected details(): Block[] {
    const { rows, parameters: { sampleRows } } = this.fitted;
    const text = `Its knots, penalties and pairs are from a sample of ${
      counted(sampleRows, "row")
    }, and its weights from all.`;
    return [...sampleRows < rows ? [{ text }] : [], ...this.terms().view()];
  }

  /** The terms, and every number. */
  override debugView(): Block[] {
    return [...this.view(), ...this.effects().view(Infinity)];
  }
}
