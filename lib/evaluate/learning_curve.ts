import { ArgumentError } from "../core/errors.ts";
import { runJob } from "../core/job.ts";
import { arrayOf, checkArgument, checkOptions, is } from "../core/options.ts";
import type { Reporter } from "../core/reporter.ts";
import { runSync } from "../core/task.ts";
import { counted, distinctNames } from "../core/text.ts";
import { gather, weighCodes } from "../data/columns.ts";
import { type Data, type Dataset, takeRows } from "../data/dataset.ts";
import { DEFAULT_SEED, stratifiedOrder } from "../data/splits.ts";
import { Table } from "../data/table.ts";
import { evenlySpaced, extent } from "../math/vectors.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { MODELS } from "./compare.ts";
import { checkFoldClasses } from "./cross_validation.ts";
import { trainFoldModel } from "./fold_model.ts";
import {
  assignFolds,
  FOLD_RULES,
  foldedTable,
  type FoldOptions,
  type FoldSpec,
  testPlaces,
  trainingPlaces,
} from "./folds.ts";
import { correctIn, totalIn } from "./metrics.ts";
import { outcomesOf } from "./outcomes.ts";
import { type TestTotals, totalsOf, TotalsSum } from "./totals.ts";

/** Options of {@linkcode learningCurve}. */
export interface LearningCurveOptions extends FoldOptions {
  /** How many rows to train on; by default eight sizes, evenly spread on a log scale. */
  sizes?: readonly number[];
}

const RULES = { ...FOLD_RULES, sizes: arrayOf(is.count, "an array of row counts") };
const DEFAULT_SIZES = 8;

/** One fold: the rows that it tests, and the places of its training rows in the order in which samples take them. */
interface Part {
  readonly test: readonly number[];
  readonly order: Uint32Array;
}

function partsOfFolds(table: Dataset, options: FoldSpec, reporter: Reporter): Part[] {
  const folds = assignFolds(table, options, reporter);
  return testPlaces(folds, table, 0).map((test, fold) => {
    const rows = Uint32Array.from(trainingPlaces(folds, fold, table, 0));
    const order = stratifiedOrder(gather(table.Y.field.column, rows), (options.seed ?? DEFAULT_SEED) + fold);
    return { test, order: gather(rows, order) };
  });
}

function chooseSizes(asked: readonly number[] | undefined, parts: readonly Part[], classCount: number): number[] {
  const [most] = extent(parts.map(({ order }) => order.length));
  const least = Math.min(most, Math.max(2 * classCount, most / 100));
  const sizes = asked ??
    evenlySpaced(Math.log(least), Math.log(most), DEFAULT_SIZES).map((log) => Math.round(Math.exp(log)));
  if (sizes.some((size) => size > most)) {
    throw new ArgumentError(
      `learningCurve: the folds leave ${counted(most, "row")} to train on, so no size can be larger.`,
    );
  }
  return [...new Set(sizes)].sort((a, b) => a - b);
}

/** The accuracy on the folds' test rows, and on the samples that were trained on. */
function accuraciesAt(
  size: number,
  model: Classifier,
  table: Dataset,
  parts: readonly Part[],
  reporter: Reporter,
): number[] {
  const onTest = new TotalsSum(false);
  const onSample = new TotalsSum(false);
  for (const { test, order } of parts) {
    const sample = takeRows(table, order.slice(0, size).sort());
    const foldModel = runSync(trainFoldModel(model, sample, reporter));
    const scoreOn = (rows: Dataset): TestTotals => totalsOf(outcomesOf(rows, foldModel.predict(rows)));
    onTest.add(scoreOn(takeRows(table, test)));
    onSample.add(scoreOn(sample));
  }
  return [onTest, onSample].map(({ confusion }) => correctIn(confusion) / totalIn(confusion));
}

/**
 * Accuracy against the number of training rows. In each fold, each model trains on growing stratified samples and is
 * tested on the fold and on its own sample.
 *
 * @example
 * ```ts
 * import { LDA, learningCurve, NaiveBayes, plot, readArff } from "classlab";
 *
 * const curve = learningCurve([new NaiveBayes(), new LDA()], await readArff("input/iris_train.arff"), { folds: 5 });
 * console.log(curve, plot.learningCurve(curve));
 * ```
 */
export function learningCurve(
  models: Classifier | readonly Classifier[],
  data: Data,
  options: LearningCurveOptions = {},
): Table {
  const all = [models].flat();
  checkArgument("learningCurve", "the first argument", all, MODELS);
  const { sizes: asked, ...folding } = checkOptions("learningCurve", options, RULES);
  const { table, foldSpec } = foldedTable(all, data, folding);
  const names = distinctNames(all.map((model) => model.name));
  const rows = runJob("Learning curve", (reporter) => {
    const parts = partsOfFolds(table, foldSpec, reporter);
    const { field, labels } = table.Y;
    checkFoldClasses(table, weighCodes(field.column, labels.length, table.parts.weights).slice(0, -1));
    const sizes = chooseSizes(asked, parts, labels.length);
    return all.flatMap((model, m) =>
      sizes.map((size) => {
        reporter.progress(`${names[m]}, ${counted(size, "row")}`);
        return [names[m], size, ...accuraciesAt(size, model, table, parts, reporter)];
      })
    );
  });
  return Table.fromRows(["model", "rows", "test accuracy", "training accuracy"], rows, { title: "Learning curve" });
}
