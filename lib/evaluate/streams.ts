// Testing on rows that are not held: a stream's, or those of a table in a database.
import { ArgumentError } from "../core/errors.ts";
import { runJob } from "../core/job.ts";
import { checkArgument, checkOptions, is } from "../core/options.ts";
import type { Reporter } from "../core/reporter.ts";
import { runAsync } from "../core/task.ts";
import { DEFAULT_SEED } from "../data/splits.ts";
import { A_STREAM, type DatasetStream } from "../data/stream.ts";
import { withoutFeatures } from "../data/unused_columns.ts";
import { range, sum } from "../math/vectors.ts";
import { A_MODEL, type Classifier } from "../models/contract/classifier.ts";
import { RemoteRows } from "../passes/executors.ts";
import { crossValidation, describeFolds } from "./cross_validation.ts";
import { Evaluation } from "./evaluation.ts";
import { DEFAULT_FOLDS } from "./folds.ts";
import { type Threshold, thresholdIn } from "./outcomes.ts";
import { LEAST_LOG_PROBABILITY, type TestTotals, TotalsSum } from "./totals.ts";
import { holdOut, reportUnknownClasses, runTrial } from "./trials.ts";

/** Options of {@linkcode crossValidateStream}. */
export interface StreamFoldOptions {
  /** How many folds; 10 by default. */
  folds?: number;
  /** The same seed gives the same folds; 1 by default. */
  seed?: number;
  /** For a table in a database: a key column, whose rows stay in one fold. The model does not see it. */
  groups?: string;
  /** Columns that are no features, though they can still be derived from. */
  drop?: readonly string[];
}

const RULES = { folds: is.several, seed: is.whole, groups: is.text, drop: is.texts };

async function remoteTotals(model: Classifier, table: RemoteRows, reporter: Reporter): Promise<TestTotals> {
  const { loss, ...counts } = await table.test(model.predictor, LEAST_LOG_PROBABILITY, reporter);
  const threshold = thresholdIn(model);
  const thresholds = threshold && [threshold];
  return { ...counts, thresholds, known: model.classes.length, loss: () => loss };
}

async function testRemotely(model: Classifier, table: RemoteRows, reporter: Reporter): Promise<Evaluation> {
  const totals = await remoteTotals(model, table, reporter);
  const { classes, known, confusion } = totals;
  reportUnknownClasses(model, classes.slice(known), sum(confusion.slice(0, known).flat()) > 0, reporter);
  return new Evaluation(model.name, `tested on ${table.header.name}`, totals, model.options);
}

async function crossValidateRemotely(
  model: Classifier,
  table: RemoteRows,
  options: StreamFoldOptions,
  reporter: Reporter,
): Promise<Evaluation> {
  const { folds: count = DEFAULT_FOLDS, seed = DEFAULT_SEED, groups } = options;
  const total = new TotalsSum(true);
  const splits = groups === undefined
    ? range(count).map((fold) => table.split(count, fold, seed))
    : await table.splitsByGroup(groups, count, seed, reporter);
  const thresholds: Threshold[] = [];
  for (const { inside, outside } of splits) {
    const copy = model.untrained();
    await runAsync(copy.training(outside, reporter, { isFold: true }));
    total.add(await remoteTotals(copy, inside, reporter));
    thresholds.push(...total.thresholds ?? []);
  }
  total.thresholds = thresholds;
  return new Evaluation(model.name, describeFolds(count, table.header.name, groups), total, model.options);
}

/**
 * Tests a trained model on a stream. No rows are kept, so the result has every figure but the AUC, and no curves.
 * To label a stream's rows, call `predictAll` on each chunk.
 *
 * @example
 * ```ts
 * import { evaluateStream, NaiveBayes, streamArff } from "classlab";
 *
 * const nb = await new NaiveBayes().trainStream(await streamArff("input/zoo_train.arff"));
 * const test = await streamArff("input/zoo_test.arff");
 * console.log((await evaluateStream(nb, test)).accuracy);
 * for await (const chunk of test) console.log(nb.predictAll(chunk));
 * ```
 */
export async function evaluateStream(model: Classifier, stream: DatasetStream): Promise<Evaluation> {
  checkArgument("evaluateStream", "the first argument", model, A_MODEL);
  checkArgument("evaluateStream", "the data", stream, A_STREAM);
  return await runJob(
    "Evaluating",
    (reporter) =>
      stream instanceof RemoteRows
        ? testRemotely(model, stream, reporter)
        : runAsync(runTrial(model, holdOut(undefined, stream, reporter))),
  );
}

/**
 * Tests every row of a stream with a model trained on the other folds. A row's fold is a hash: of its place in a file,
 * and in a database of its cells, unless `groups` decides it. The model that is passed in does not change.
 *
 * @example
 * ```ts
 * import { crossValidateStream, LDA, streamArff } from "classlab";
 *
 * console.log(await crossValidateStream(new LDA(), await streamArff("input/iris_train.arff"), { folds: 5 }));
 * ```
 */
export async function crossValidateStream(
  model: Classifier,
  given: DatasetStream,
  options: StreamFoldOptions = {},
): Promise<Evaluation> {
  checkArgument("crossValidateStream", "the first argument", model, A_MODEL);
  checkArgument("crossValidateStream", "the data", given, A_STREAM);
  const { groups, drop, ...foldSpec } = checkOptions("crossValidateStream", options, RULES);
  const stream = withoutFeatures(given, drop, Object.keys(model.options.derive ?? {}));
  if (groups !== undefined && !(stream instanceof RemoteRows)) {
    throw new ArgumentError("groups: a file's rows must be in memory for this. Use crossValidate.");
  }
  return await runJob(
    "Cross-validating",
    (reporter) =>
      stream instanceof RemoteRows
        ? crossValidateRemotely(model, stream, { ...foldSpec, groups }, reporter)
        : runAsync(runTrial(model, crossValidation(stream, foldSpec, reporter))),
  );
}
