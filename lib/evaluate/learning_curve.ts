import { gather } from "../data/columns.ts";
import { type Data, type Dataset, takeRows } from "../data/dataset.ts";
import { DEFAULT_SEED, stratifiedOrder } from "../data/splits.ts";
import { Table } from "../data/table.ts";
import { evenlySpaced, sum } from "../math/vectors.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { ArgumentError } from "../support/errors.ts";
import { checkArgument, checkOptions, is, type Rule } from "../support/options.ts";
import { tick, withProgress } from "../support/progress.ts";
import { distinctNames, grouped } from "../support/text.ts";
import { warnOnce } from "../support/warnings.ts";
import { MODELS } from "./compare.ts";
import { learnerOf } from "./cross_validation.ts";
import { dealFolds, FOLD_RULES, type FoldOptions } from "./folds.ts";
import { outcomesOf, tallyOf, type Verdicts } from "./outcomes.ts";

/** Options of {@linkcode learningCurve}. */
export interface LearningCurveOptions extends FoldOptions {
  /** How many rows to train on; by default eight sizes, evenly spread on a log scale. */
  sizes?: readonly number[];
}

const SIZES: Rule = [
  "an array of row counts",
  (value) => Array.isArray(value) && value.length > 0 && value.every(is.count[1]),
];

function accuracyOver(tests: readonly (readonly [Dataset, (data: Dataset) => Verdicts])[]): number {
  const matrices = tests.map(([data, judge]) => tallyOf(outcomesOf(data, judge(data))).confusion);
  return sum(matrices.flatMap((matrix) => matrix.map((row, k) => row[k]))) / sum(matrices.flat(2));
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
  const all = [models].flat(),
    { sizes: asked, ...rest } = checkOptions("learningCurve", options, { ...FOLD_RULES, sizes: SIZES });
  checkArgument("learningCurve", "the first argument", all, MODELS);
  const { table, folds } = dealFolds(data, rest), { field: { column }, labels } = table.Y;
  const parts = folds.map(({ test, train }, f) => {
    const rows = train(), order = stratifiedOrder(gather(column, rows), (rest.seed ?? DEFAULT_SEED) + f);
    return { test, order: gather(Uint32Array.from(rows), order) };
  });
  const most = Math.min(...parts.map(({ order }) => order.length)),
    least = Math.min(most, Math.max(2 * labels.length, most / 100));
  const sizes = new Set(
    asked ?? evenlySpaced(Math.log(least), Math.log(most), 8).map((log) => Math.round(Math.exp(log))),
  );
  if (Math.max(...sizes) > most) {
    throw new ArgumentError(
      `learningCurve: the folds leave ${grouped(most)} rows to train on, so no size can be larger.`,
    );
  }
  const names = distinctNames(all.map((model) => model.name));
  const measure = (model: Classifier, m: number): (string | number)[][] =>
    [...sizes].sort((a, b) => a - b).map((size) => {
      tick(`${names[m]}, ${size} rows`);
      const learner = learnerOf(model, table),
        samples = parts.map(({ order }) => takeRows(table, order.slice(0, size).sort()));
      const judges = samples.map(learner);
      const tested = accuracyOver(parts.map(({ test }, f) => [takeRows(table, test), judges[f]]));
      return [names[m], size, tested, accuracyOver(samples.map((sample, f) => [sample, judges[f]]))];
    });
  const rows = withProgress("Learning curve", () => warnOnce(() => all.flatMap(measure)));
  return Table.fromRows(["model", "rows", "test accuracy", "training accuracy"], rows, { title: "Learning curve" });
}
