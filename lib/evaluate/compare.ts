import { type Data, Dataset } from "../data/dataset.ts";
import { Table } from "../data/table.ts";
import { A_MODEL, type Classifier } from "../models/contract/classifier.ts";
import { TooWideError } from "../support/errors.ts";
import { checkArgument, checkOptions, type Rule } from "../support/options.ts";
import { withProgress } from "../support/progress.ts";
import { distinctNames } from "../support/text.ts";
import { warn, warnOnce } from "../support/warnings.ts";
import { acrossFolds, classWeights, learnerOf, majorityVerdicts } from "./cross_validation.ts";
import { evaluate } from "./evaluate.ts";
import { Evaluation } from "./evaluation.ts";
import { dealFolds, FOLD_RULES, type FoldOptions } from "./folds.ts";
import { tallyOf } from "./outcomes.ts";
import { headlineFigures, intervalText } from "./views.ts";

export const BASELINE = "Majority class";

/** The rule that an argument is a list of models. */
export const MODELS: Rule = [
  "an array of models",
  (value) => Array.isArray(value) && value.length > 0 && value.every(A_MODEL[1]),
];

/** A table of models from the most accurate down, with the baseline that always gives the commonest class. */
export class Comparison extends Table {
  /** The models' evaluations, the best first. Equal accuracies go by log-loss. */
  readonly results: readonly Evaluation[];
  /** The evaluation of always giving the commonest class. */
  readonly baseline: Evaluation;

  /** @internal */
  constructor(results: readonly Evaluation[], baseline: Evaluation) {
    const ranked = [baseline, ...results].sort((a, b) => b.accuracy - a.accuracy || a.logLoss - b.logLoss);
    const figures = ranked.map(headlineFigures), [best, ...others] = ranked;
    const close = others.filter((other) => other.accuracy >= best.interval[0]).map((other) => other.model);
    super([
      ["model", distinctNames(ranked.map((result) => result.model))],
      ["accuracy", ranked.map((result) => result.accuracy)],
      ["95% interval", ranked.map(intervalText)],
      ...figures[0].map(([name], j) => [name, figures.map((row) => row[j][1])] as const),
    ], {
      title: `Models ranked, ${baseline.method}`,
      blank: "undefined",
      notes: close.length ? [`Within the leader's interval, so perhaps as good: ${close.join("; ")}.`] : [],
    });
    this.results = ranked.filter((result) => result !== baseline);
    this.baseline = baseline;
  }
}

/** Options of {@linkcode compare}. */
export interface CompareOptions extends FoldOptions {
  /** Rows to test on, instead of cross-validating. */
  test?: Data;
}

/** No result, and a warning, for a model that the table is too wide for. Any other error is thrown on. */
export function skipIfTooWide(error: unknown): never[] {
  if (!(error instanceof TooWideError)) throw error;
  warn(`One model is left out. ${error.message}`);
  return [];
}

function resultsOf(models: readonly Classifier[], test: (model: Classifier) => Evaluation): Evaluation[] {
  let left = models.length;
  return models.flatMap((model) => {
    try {
      return test(model);
    } catch (error) {
      if (--left === 0) throw error;
      return skipIfTooWide(error);
    }
  });
}

/**
 * Cross-validates several models on the same folds, and ranks them beside the majority-class baseline.
 *
 * @example
 * ```ts
 * import { compare, LDA, LogisticRegression, NaiveBayes, readArff } from "classlab";
 *
 * const ranking = compare([new NaiveBayes(), new LogisticRegression(), new LDA()], await readArff("input/iris_train.arff"));
 * console.log(ranking, ranking.results[0].confusion);
 * ```
 */
export function compare(models: readonly Classifier[], data: Data, options: CompareOptions = {}): Comparison {
  checkArgument("compare", "the first argument", models, MODELS);
  const { test, ...rest } = checkOptions("compare", options, {
    ...FOLD_RULES,
    test: ["a table", (value) => typeof value === "object"],
  });
  const { folds: asked, seed, ...columns } = rest;
  const train = Dataset.from(data, columns);
  const folds = test ? [] : dealFolds(train, { folds: asked, seed }).folds;
  const judge = (model: Classifier): Evaluation =>
    test
      ? evaluate(model.untrained().train(train), test)
      : acrossFolds(model.name, learnerOf(model, train), train, folds);
  const results = withProgress("Comparing", () => warnOnce(() => resultsOf(models, judge))),
    [{ outcomes, method }] = results;
  const guesses = { ...outcomes, ...majorityVerdicts(classWeights(train), outcomes.data.length) };
  return new Comparison(results, new Evaluation(BASELINE, method, tallyOf(guesses), guesses));
}
