// A trial is a way to test a model, on a table or a stream. This file has the plain one: on rows that it has not seen.
import { ClasslabError } from "../core/errors.ts";
import { checkLimit } from "../core/limits.ts";
import type { Reporter } from "../core/reporter.ts";
import type { Task } from "../core/task.ts";
import { counted, listOf, quote } from "../core/text.ts";
import { type Data, Dataset } from "../data/dataset.ts";
import { eachChunk, headerOf, type Rows } from "../data/rows.ts";
import { DatasetStream } from "../data/stream.ts";
import { tableFor } from "../models/contract/arguments.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import type { DecisionOptions } from "../models/decision/options.ts";
import { findClasses, recodeClasses } from "../passes/training_rows.ts";
import type { RecipeReader } from "../recipe/reader.ts";
import { Evaluation } from "./evaluation.ts";
import { type Outcomes, rowPredictions, thresholdIn, withCachedProbabilities } from "./outcomes.ts";
import { totalsOf, TotalsSum } from "./totals.ts";

/** Is shown the outcomes of each chunk. */
export type Visit = (outcomes: Outcomes) => Task<void> | void;

export interface Trial {
  /** Such as "tested on iris". */
  readonly method: string;
  /** Whether the test rows are one table, which an evaluation can keep. */
  readonly keepsRows: boolean;
  run(model: Classifier, visit: Visit): Task<void>;
}

export function testOutcomes(model: Classifier, data: Dataset, reader: RecipeReader, reporter: Reporter): Outcomes {
  const { recipe } = model;
  const { codes: actual, unknown } = data.length > 0
    ? recodeClasses(recipe, data)
    : { codes: new Uint8Array(0), unknown: [] };
  const target = data.length > 0 ? findClasses(recipe, data).attribute.name : recipe.target;
  const classes = [...recipe.classes, ...unknown];
  checkLimit("classes", classes.length, `Column ${quote(target)}`);
  const predictions = withCachedProbabilities(rowPredictions(model.predictions(reader.read(data.parts), reporter)));
  const threshold = thresholdIn(model);
  const thresholds = threshold && [threshold];
  return { ...predictions, data, actual, target, classes, known: recipe.classes.length, thresholds };
}

/** Tells the user about test classes that the model lacks. If there are no others, nothing could be right. */
export function reportUnknownClasses(
  model: Classifier,
  unknown: readonly string[],
  hasKnown: boolean,
  reporter: Reporter,
): void {
  if (unknown.length === 0) return;
  if (hasKnown) {
    return reporter.warn(
      "unknown classes",
      `The model has no class ${listOf(unknown)}, so those test rows count as wrong.`,
    );
  }
  throw new ClasslabError(
    `No test row has a class that the model knows. The test rows have ${listOf(unknown)}, and the model has ` +
      `${listOf(model.classes)}. Name the classes alike in both.`,
  );
}

function* testModel(model: Classifier, rows: Rows, reporter: Reporter, visit: Visit): Task<void> {
  const reader = model.reader(reporter);
  const unknown = new Set<string>();
  let hasKnown = false;
  yield* eachChunk(rows, (chunk) => {
    const outcomes = testOutcomes(model, chunk, reader, reporter);
    hasKnown ||= outcomes.actual.some((code) => code < outcomes.known);
    for (const label of outcomes.classes.slice(outcomes.known)) unknown.add(label);
    reporter.progress();
    return visit(outcomes);
  });
  reader.finish();
  reportUnknownClasses(model, [...unknown], hasKnown, reporter);
}

/** Tests a model on `test`. With `train`, it is first trained on those rows. The outcomes keep the columns of `others`. */
export function holdOut(
  train: Rows | undefined,
  test: Rows | Data,
  reporter: Reporter,
  others?: readonly string[],
): Trial {
  const isStream = test instanceof DatasetStream;
  return {
    method: `tested on ${isStream || test instanceof Dataset ? headerOf(test).name : "table"}`,
    keepsRows: !isStream,
    *run(model, visit): Task<void> {
      if (train) yield* model.training(train, reporter);
      yield* testModel(model, isStream ? test : tableFor(model.recipe, test, others), reporter, visit);
    },
  };
}

/** Gathers the outcomes of a trial's chunks into an evaluation. */
export class EvaluationBuilder {
  readonly #trial: Trial;
  readonly #sum: TotalsSum;
  #whole: Outcomes | undefined;

  /** Without `withLoss`, a stream's evaluation has no log-loss, and takes less time. */
  constructor(trial: Trial, withLoss = true) {
    this.#trial = trial;
    this.#sum = new TotalsSum(withLoss);
  }

  add(outcomes: Outcomes): void {
    if (this.#trial.keepsRows) this.#whole = outcomes;
    else this.#sum.add(totalsOf(outcomes));
  }

  evaluation(model: string, decision: DecisionOptions): Evaluation {
    const whole = this.#whole;
    return new Evaluation(model, this.#trial.method, whole ? totalsOf(whole) : this.#sum, decision, whole);
  }
}

export function* runTrial(
  model: Classifier,
  trial: Trial,
  options: { withLoss?: boolean; visit?: Visit } = {},
): Task<Evaluation> {
  const builder = new EvaluationBuilder(trial, options.withLoss);
  yield* trial.run(model, (outcomes) => {
    builder.add(outcomes);
    return options.visit?.(outcomes);
  });
  return builder.evaluation(model.name, model.options);
}

/** For output that does not show the evaluation itself, which says so. */
export function warnOfUnlabelled({ unlabelled }: Evaluation, reporter: Reporter): void {
  if (unlabelled > 0) {
    reporter.warn("rows without a class", `Left out of scoring: ${counted(unlabelled, "row")} without a class.`);
  }
}
