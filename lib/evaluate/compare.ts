import { TooWideError } from "../core/errors.ts";
import { runJob } from "../core/job.ts";
import { arrayOf, checkArgument, checkOptions, type Rule, rule } from "../core/options.ts";
import type { Reporter } from "../core/reporter.ts";
import { runSync, type Task } from "../core/task.ts";
import { distinctNames } from "../core/text.ts";
import { weighCodes } from "../data/columns.ts";
import { type Data, Dataset } from "../data/dataset.ts";
import { eachChunk, headerOf, type Rows } from "../data/rows.ts";
import { Table } from "../data/table.ts";
import { addScaled } from "../math/vectors.ts";
import { A_MODEL, type Classifier } from "../models/contract/classifier.ts";
import { crossValidation } from "./cross_validation.ts";
import type { Evaluation } from "./evaluation.ts";
import { FOLD_RULES, type FoldOptions } from "./folds.ts";
import { majorityVerdicts, type Outcomes } from "./outcomes.ts";
import { Gatherer, holdOut, judge, type Trial } from "./trials.ts";
import { headlineFigures, intervalText } from "./views.ts";

const BASELINE = "Majority class";

/** The rule that an argument is a list of models. */
export const MODELS: Rule = arrayOf(A_MODEL, "an array of models");

/** A table of models from the most accurate down, with the baseline that always gives the commonest class. */
export class Comparison extends Table {
  /** The models' evaluations, the best first. Equal accuracies go by log-loss. */
  readonly results: readonly Evaluation[];
  /** The evaluation of always giving the commonest class. */
  readonly baseline: Evaluation;

  /** @internal */
  constructor(results: readonly Evaluation[], baseline: Evaluation) {
    const ranked = [baseline, ...results].sort((a, b) => b.accuracy - a.accuracy || a.logLoss - b.logLoss);
    const figures = ranked.map(headlineFigures);
    const [best, ...others] = ranked;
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

function* classWeightsOf(rows: Rows): Task<Float64Array> {
  const count = headerOf(rows).Y.labels.length;
  const totals = new Float64Array(count);
  yield* eachChunk(
    rows,
    (chunk) => void addScaled(totals, 1, weighCodes(chunk.Y.field.column, count, chunk.parts.weights)),
  );
  return totals;
}

/** Puts each model through the same trial. One that the table is too wide for is left out, unless all are. */
export function* rankModels(
  models: readonly Classifier[],
  train: Rows,
  trial: Trial,
  reporter: Reporter,
): Task<Comparison> {
  const classWeights = yield* classWeightsOf(train);
  const results: Evaluation[] = [];
  // The baseline guesses on the rows of the first model that gets as far as its test.
  const baseline = new Gatherer(trial);
  const guess = (outcomes: Outcomes): void => {
    if (results.length === 0) baseline.add({ ...outcomes, ...majorityVerdicts(classWeights, outcomes.data.length) });
  };
  for (const model of models) {
    try {
      results.push(yield* judge(model, trial, { visit: guess }));
    } catch (error) {
      const isLastHope = results.length === 0 && model === models.at(-1);
      if (!(error instanceof TooWideError) || isLastHope) throw error;
      reporter.warn("model left out", `One model is left out. ${error.message}`);
    }
  }
  return new Comparison(results, baseline.evaluation(BASELINE));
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
  const rules = { ...FOLD_RULES, test: rule("a table", (value) => typeof value === "object" && value !== null) };
  const { test, folds, seed, ...columns } = checkOptions("compare", options, rules);
  const train = Dataset.from(data, columns);
  return runJob("Comparing", (reporter) => {
    const trial = test ? holdOut(train, test, reporter) : crossValidation(train, { folds, seed }, reporter);
    return runSync(rankModels(models.map((model) => model.untrained()), train, trial, reporter));
  });
}
