// Cross-validation: each row is classed by a model that was trained on the other folds, and the results are pooled.
//
// folds.ts decides which rows a fold has. A table's folds are then run one by one (table_folds.ts). A stream cannot be
// held, so all its folds' models are trained first, and one more pass tests each row with its fold's model.
import { runJob } from "../core/job.ts";
import { checkArgument, checkOptions } from "../core/options.ts";
import type { Reporter } from "../core/reporter.ts";
import { runSync, type Task } from "../core/task.ts";
import { gather } from "../data/columns.ts";
import { type Data, Dataset, takeRows } from "../data/dataset.ts";
import type { Folds } from "../data/folds.ts";
import { changedRows, eachChunk, headerOf, type Rows } from "../data/rows.ts";
import { addScaled, indicesWhere } from "../math/vectors.ts";
import { A_MODEL, type Classifier } from "../models/contract/classifier.ts";
import { warnOfDerived } from "../models/contract/deriving.ts";
import { checkClasses } from "../models/contract/fitting.ts";
import type { Fitted } from "../models/contract/kind.ts";
import { warnOfLeaksIn } from "../models/contract/leaks.ts";
import { newSample } from "../models/contract/profiling.ts";
import type { Evaluation } from "./evaluation.ts";
import { type FoldModel, plainFit, trainFoldModel } from "./fold_model.ts";
import {
  assignFolds,
  FOLD_RULES,
  foldedTable,
  type FoldOptions,
  type FoldSpec,
  testPlaces,
  trainingPlaces,
} from "./folds.ts";
import { type Outcomes, outcomesOf, type Threshold } from "./outcomes.ts";
import { PooledPredictions } from "./pooled_predictions.ts";
import { warnOfCopies } from "./repeats.ts";
import { type TestedFold, testFolds } from "./table_folds.ts";
import { runTrial, type Trial, type Visit } from "./trials.ts";

/** Throws unless the rows of all folds together have two classes. */
export function checkFoldClasses(header: Dataset, classWeights: Float64Array): void {
  checkClasses({ target: header.target!, classes: header.Y.labels }, classWeights);
}

export function describeFolds(count: number, name: string, groups?: string, time?: string): string {
  return [
    `${count}-fold cross-validation on ${name}`,
    time && `each fold later by ${time} than its training rows`,
    groups && `each ${groups} kept on one side`,
  ].filter(Boolean).join(", ");
}

/** The outcomes of all of a chunk's rows. Fold f tested the rows at `places[f]`, and gave the f-th of `results`. */
function pool(
  chunk: Dataset,
  places: readonly number[][],
  results: Iterable<TestedFold>,
  keepsModels = false,
): Outcomes {
  const classCount = chunk.Y.labels.length;
  const pooled = new PooledPredictions(chunk.length, classCount);
  const classWeights = new Float64Array(classCount);
  const thresholds: Threshold[] = [];
  const foldFits: (Fitted<unknown> | undefined)[] = [];
  let fold = 0;
  for (const result of results) {
    pooled.add(places[fold++], result.predictions);
    addScaled(classWeights, 1, result.classWeights);
    if (result.threshold) thresholds.push(result.threshold);
    if (keepsModels) foldFits.push(result.fitted && plainFit(result.fitted));
  }
  checkFoldClasses(chunk, classWeights);
  return {
    ...outcomesOf(chunk, pooled.predictions),
    folds: places,
    thresholds: classCount === 2 || thresholds.length === fold ? thresholds : undefined,
    foldFits,
  };
}

/** The rows that some fold tests, and the folds in terms of their places. Folds by time never test the first span. */
function testedPart(table: Dataset, folds: Folds): { tested: Dataset; ofTested: Folds; origin?: Outcomes["origin"] } {
  const testsEveryRow = folds.trainsOn === undefined;
  if (testsEveryRow) return { tested: table, ofTested: folds };
  const places = indicesWhere(table.length, (row) => folds.foldOf(row) >= 0);
  const groups = folds.groups && gather(folds.groups, places);
  return {
    tested: takeRows(table, places),
    ofTested: { count: folds.count, foldOf: (row) => folds.foldOf(places[row]), groups },
    origin: { places, rows: table.length },
  };
}

function onTable(table: Dataset, folds: Folds, foldSpec: FoldSpec, reporter: Reporter): Trial["run"] {
  const { tested, ofTested, origin } = testedPart(table, folds);
  const places = testPlaces(ofTested, tested, 0);
  warnOfLeaksIn(table, reporter);
  if (!table.parts.keys?.groups) warnOfCopies(table, reporter);
  return (model, visit) =>
    eachChunk(tested, (whole) => {
      warnOfDerived(table, model.options.derive, reporter);
      const outcomes = pool(whole, places, testFolds(model, table, folds, foldSpec, reporter), foldSpec.keepsModels);
      return visit({ ...outcomes, groups: ofTested.groups, origin });
    });
}

function onStream(rows: Rows, folds: Folds, reporter: Reporter): Trial["run"] {
  return function* (model: Classifier, visit: Visit): Task<void> {
    const foldModels: FoldModel[] = [];
    for (let fold = 0; fold < folds.count; fold++) {
      reporter.progress(`${model.name}, fold ${fold + 1} of ${folds.count}`);
      const others = changedRows(rows, (chunk, first) => takeRows(chunk, trainingPlaces(folds, fold, chunk, first)));
      foldModels.push(yield* trainFoldModel(model, others, reporter));
    }
    const sample = newSample(rows);
    yield* eachChunk(sample.watch(rows), (chunk, first) => {
      const places = testPlaces(folds, chunk, first);
      const results = foldModels.map((foldModel, fold) => {
        return { ...foldModel, predictions: foldModel.predict(takeRows(chunk, places[fold])) };
      });
      return visit(pool(chunk, places, results));
    });
    for (const foldModel of foldModels) foldModel.finish();
    warnOfLeaksIn(sample.table ?? headerOf(rows), reporter);
  };
}

export function crossValidation(rows: Rows, foldSpec: FoldSpec, reporter: Reporter): Trial {
  const folds = assignFolds(rows, foldSpec, reporter);
  const { groups, time } = headerOf(rows).parts.keys ?? {};
  const method = describeFolds(folds.count, headerOf(rows).name, groups?.attribute.name, time?.attribute.name);
  return rows instanceof Dataset
    ? { method, keepsRows: true, run: onTable(rows, folds, foldSpec, reporter) }
    : { method, keepsRows: false, run: onStream(rows, folds, reporter) };
}

/**
 * Tests every row with a model trained on the other folds. The model that is passed in does not change.
 *
 * @example
 * ```ts
 * import { crossValidate, LDA, readArff } from "classlab";
 *
 * console.log(crossValidate(new LDA(), await readArff("input/iris_train.arff"), { folds: 5, seed: 1 }));
 * ```
 */
export function crossValidate(model: Classifier, data: Data, options: FoldOptions = {}): Evaluation {
  checkArgument("crossValidate", "the first argument", model, A_MODEL);
  const { table, foldSpec } = foldedTable([model], data, checkOptions("crossValidate", options, FOLD_RULES));
  return runJob(
    "Cross-validating",
    (reporter) => runSync(runTrial(model, crossValidation(table, foldSpec, reporter))),
  );
}
