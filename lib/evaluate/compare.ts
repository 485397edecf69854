import { ArgumentError, TooWideError } from "../core/errors.ts";
import { runJob } from "../core/job.ts";
import { arrayOf, checkArgument, checkOptions, oneOf, type Rule, rule, type Rules } from "../core/options.ts";
import type { Reporter } from "../core/reporter.ts";
import { foldCase } from "../core/spelling.ts";
import { runSync, type Task } from "../core/task.ts";
import { tidy } from "../core/text.ts";
import type { Data, Dataset } from "../data/dataset.ts";
import type { KeyOptions } from "../data/keys.ts";
import { headerOf, type Rows } from "../data/rows.ts";
import { greatest } from "../math/vectors.ts";
import { A_MODEL, type Classifier } from "../models/contract/classifier.ts";
import { A_COSTS, type Costs, DECISION_RULES, type DecisionOptions, hasRule } from "../models/decision/options.ts";
import { Comparison } from "./comparison.ts";
import { crossValidation } from "./cross_validation.ts";
import { decisionSetting } from "./decision_setting.ts";
import { FOLD_RULES, foldedTable, type FoldOptions } from "./folds.ts";
import { bestGuess, classWeightsOf, guessedOutcomes } from "./guessing.ts";
import type { Outcomes } from "./outcomes.ts";
import { type Candidate, CRITERIA, type Criterion, Jackknife } from "./paired.ts";
import { repeatedShare, warnOfRepeats } from "./repeats.ts";
import { EvaluationBuilder, holdOut, type Trial } from "./trials.ts";

/** The rule that an argument is a list of models. */
export const MODELS: Rule = arrayOf(A_MODEL, "an array of models");

/** Options of {@linkcode compare}. */
export interface CompareOptions extends FoldOptions {
  /** Rows to test on, instead of cross-validating. */
  test?: Data;
  /** The figure to rank by: "logLoss" by default, or "cost" where there are costs. */
  by?: Criterion;
  /** What mistakes cost. All models are judged by them, and those without a rule of their own decide by them. */
  costs?: Costs;
  /** The class of interest, for models that name none. */
  positive?: DecisionOptions["positive"];
}

export const A_CRITERION: Rule = {
  ...oneOf(...Object.keys(CRITERIA)),
  // As the table heads them, too: log-loss, balanced-accuracy, AUC.
  fromText: (text) => Object.keys(CRITERIA).find((name) => foldCase(name) === foldCase(text).replace(/[ _-]/g, "")),
};

export const COMPARE_RULES: Rules = {
  ...FOLD_RULES,
  test: rule("a table", (value) => typeof value === "object" && value !== null),
  by: A_CRITERION,
  costs: A_COSTS,
  positive: DECISION_RULES.positive,
};

/** What models are judged by. */
export type Judging = Pick<CompareOptions, "by" | "costs" | "positive">;

/** One standard for all: what was asked for, or else what the models' own options agree on. */
function commonStandard(models: readonly Classifier[], asked: Judging): Judging & { by: Criterion } {
  const distinct = <Name extends "costs" | "positive">(name: Name): Judging[Name][] => {
    const given = models.map(({ options }) => options[name]).filter((value) => value !== undefined);
    return asked[name] !== undefined
      ? [asked[name]]
      : [...new Map(given.map((value) => [tidy(value), value])).values()];
  };
  const costs = distinct("costs");
  const positives = distinct("positive");
  const by = asked.by ?? (costs.length > 0 ? "cost" : "logLoss");
  if (by === "cost" && costs.length !== 1) {
    throw new ArgumentError(
      costs.length === 0
        ? "Ranking by cost needs costs."
        : "The models have different costs. Give the costs to judge all by, or another figure as by.",
    );
  }
  return {
    by,
    costs: costs.length === 1 ? costs[0] : undefined,
    positive: positives.length === 1 ? positives[0] : undefined,
  };
}

/** Puts each model through the same trial. One that the table is too wide for is left out, unless all are. */
export function* rankModels(
  models: readonly Classifier[],
  train: Rows,
  trial: Trial,
  judging: Judging,
  reporter: Reporter,
): Task<{ comparison: Comparison; best: Classifier }> {
  const { by, ...standard } = commonStandard(models, judging);
  if (by === "auc" && !trial.keepsRows) throw new ArgumentError("Ranking by AUC needs rows that fit in memory.");
  const { labels } = headerOf(train).Y;
  const classWeights = yield* classWeightsOf(train);
  const guess = bestGuess(classWeights, decisionSetting(standard, labels, labels.length), by);
  const newRecord = () => {
    const builder = new EvaluationBuilder(trial);
    const jackknife = new Jackknife(by, standard);
    return {
      add(outcomes: Outcomes): void {
        builder.add(outcomes);
        jackknife.add(outcomes);
      },
      candidate: (name: string): Candidate => ({
        result: builder.evaluation(name, standard),
        figures: jackknife.figures(),
      }),
    };
  };

  const candidates: (Candidate & { model: Classifier })[] = [];
  const baseline = newRecord();
  for (const model of models) {
    const record = newRecord();
    try {
      yield* trial.run(model, (outcomes) => {
        record.add(outcomes);
        // The baseline guesses on the rows of the first model that gets as far as its test.
        if (candidates.length === 0) baseline.add(guessedOutcomes(outcomes, classWeights, guess));
      });
      candidates.push({
        ...record.candidate(model.name),
        model,
        isCalibrated: model.options.calibrate,
        isCard: model.kind.isCard,
      });
    } catch (error) {
      const isLastHope = candidates.length === 0 && model === models.at(-1);
      if (!(error instanceof TooWideError) || isLastHope) throw error;
      reporter.warn("model left out", `One model is left out. ${error.message}`);
    }
  }
  const name = guess === greatest(classWeights, 1)[0] ? "Majority class" : `Always ${labels[guess]}`;
  const comparison = new Comparison(candidates, baseline.candidate(name), by);
  return { comparison, best: candidates.find(({ result }) => result === comparison.results[0])!.model };
}

/** Untrained copies, which have the positive class and the costs unless their own options say otherwise. */
export function contenders(models: readonly Classifier[], { costs, positive }: Judging): Classifier[] {
  return models.map((model) =>
    model.withOptions({ positive: model.options.positive ?? positive, ...!hasRule(model.options) && { costs } })
  );
}

/** The training rows, and the test on `test` or else by cross-validation. */
export function planTrial(
  models: readonly Classifier[],
  data: Data,
  { test, ...folding }: Omit<CompareOptions, keyof Judging> & KeyOptions,
  reporter: Reporter,
  keepsModels = false,
): { train: Dataset; trial: Trial } {
  if (test && (folding.groups !== undefined || folding.time !== undefined)) {
    throw new ArgumentError("groups and time are for cross-validation, and there are rows to test on.");
  }
  const { table: train, foldSpec } = foldedTable(models, data, folding);
  return {
    train,
    trial: test
      ? holdOut(train, test, reporter, folding.segments)
      : crossValidation(train, { ...foldSpec, keepsModels }, reporter),
  };
}

/**
 * Cross-validates several models on the same folds, and ranks them beside guessing.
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
  const { by, costs, positive, ...testing } = checkOptions("compare", options, COMPARE_RULES);
  const judging = { by, costs, positive };
  return runJob("Comparing", (reporter) => {
    const { train, trial } = planTrial(models, data, testing, reporter);
    const { comparison } = runSync(rankModels(contenders(models, judging), train, trial, judging, reporter));
    if (testing.test) warnOfRepeats(repeatedShare(train, comparison.baseline.outcomes.data), reporter);
    return comparison;
  });
}
