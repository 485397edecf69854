import { runJob } from "../core/job.ts";
import { checkArgument, checkOptions } from "../core/options.ts";
import type { Reporter } from "../core/reporter.ts";
import { runSync, type Task } from "../core/task.ts";
import { gather } from "../data/columns.ts";
import { type Data, Dataset, takeRows } from "../data/dataset.ts";
import { changedRows, eachChunk, headerOf, type Rows } from "../data/rows.ts";
import { addScaled, firstAtLeast, indicesWhere } from "../math/vectors.ts";
import { A_MODEL, type Classifier } from "../models/contract/classifier.ts";
import { checkClasses } from "../models/contract/fitting.ts";
import type { Evaluation } from "./evaluation.ts";
import { type FoldModel, trainFoldModel } from "./fold_model.ts";
import {
  assignFolds,
  FOLD_RULES,
  foldedTable,
  type FoldOptions,
  type FoldSpec,
  testPlaces,
  trainingPlaces,
} from "./folds.ts";
import type { Folds } from "./keyed_folds.ts";
import { meanOfDefined } from "./metrics.ts";
import { canKeepProbabilities, type Outcomes, outcomesOf, type RowPredictions } from "./outcomes.ts";
import { testFolds } from "./table_folds.ts";
import { runTrial, type Trial, type Visit } from "./trials.ts";

/** Throws unless the rows of all folds together have two classes. */
export function checkFoldClasses(header: Dataset, classWeights: Float64Array): void {
  checkClasses({ target: header.target!, classes: header.Y.labels }, classWeights);
}

/** The predictions on all of a chunk's rows, from those of each fold on its own. */
class PooledPredictions {
  readonly #predicted: Uint16Array;
  readonly #classCount: number;
  /** All the log probabilities or, if they are too many to keep, what can work them out. */
  readonly #logs: Float64Array | undefined;
  readonly #folds: { places: readonly number[]; predictions: RowPredictions }[] = [];

  constructor(rows: number, classCount: number) {
    this.#predicted = new Uint16Array(rows);
    this.#classCount = classCount;
    this.#logs = canKeepProbabilities(rows, classCount) ? new Float64Array(rows * classCount) : undefined;
  }

  add(places: readonly number[], predictions: RowPredictions): void {
    places.forEach((row, i) => this.#predicted[row] = predictions.predicted[i]);
    if (this.#logs) this.#copy(this.#logs, 0, this.#predicted.length, places, predictions);
    else this.#folds.push({ places, predictions });
  }

  /** Copies one fold's log probabilities of the rows from `from` up to `to`. */
  #copy(logs: Float64Array, from: number, to: number, places: readonly number[], predictions: RowPredictions): void {
    const start = firstAtLeast(places, from);
    const count = firstAtLeast(places, to) - start;
    const own = predictions.logProbabilities(start, start + count);
    for (let k = 0; k < this.#classCount; k++) {
      for (let i = 0; i < count; i++) logs[k * (to - from) + places[start + i] - from] = own[k * count + i];
    }
  }

  get predictions(): RowPredictions {
    const logProbabilities = (from: number, to: number): Float64Array => {
      if (this.#logs) return this.#logs; // Those that are kept are asked for whole.
      const logs = new Float64Array((to - from) * this.#classCount);
      for (const { places, predictions } of this.#folds) this.#copy(logs, from, to, places, predictions);
      return logs;
    };
    return { predicted: this.#predicted, logProbabilities };
  }
}

export function describeFolds(count: number, name: string, groups?: string, time?: string): string {
  return [
    `${count}-fold cross-validation on ${name}`,
    time && `each fold later by ${time} than its training rows`,
    groups && `each ${groups} kept on one side`,
  ].filter(Boolean).join(", ");
}

/** The rows that some fold tests, and the folds in terms of their places. */
function testedPart(rows: Rows, folds: Folds): { tested: Rows; ofTested: Folds; origin?: Outcomes["origin"] } {
  if (!folds.trainsOn || !(rows instanceof Dataset)) return { tested: rows, ofTested: folds };
  const places = indicesWhere(rows.length, (row) => folds.foldOf(row) >= 0);
  const groups = folds.groups && gather(folds.groups, places);
  return {
    tested: takeRows(rows, places),
    ofTested: { count: folds.count, foldOf: (row) => folds.foldOf(places[row]), groups },
    origin: { places, rows: rows.length },
  };
}

/** Each row is classed by a model that was trained on the other folds. */
export function crossValidation(rows: Rows, foldSpec: FoldSpec, reporter: Reporter): Trial {
  const folds = assignFolds(rows, foldSpec, reporter);
  const { tested, ofTested, origin } = testedPart(rows, folds);
  const header = headerOf(rows);
  const classCount = header.Y.labels.length;
  const isTable = rows instanceof Dataset;

  function* run(model: Classifier, visit: Visit): Task<void> {
    // Every chunk of a stream needs every fold's model. A table needs each only once.
    const held: FoldModel[] = [];
    for (let fold = 0; !isTable && fold < folds.count; fold++) {
      reporter.progress(`${model.name}, fold ${fold + 1} of ${folds.count}`);
      const others = changedRows(rows, (chunk, first) => takeRows(chunk, trainingPlaces(folds, fold, chunk, first)));
      held.push(yield* trainFoldModel(model, others, reporter));
    }
    yield* eachChunk(tested, function* (chunk, first): Task<void> {
      const places = testPlaces(ofTested, chunk, first);
      const results = isTable ? testFolds(model, rows, folds, foldSpec, reporter) : held.map((foldModel, fold) => ({
        ...foldModel,
        predictions: foldModel.predict(takeRows(chunk, places[fold])),
      }));
      const all = new PooledPredictions(chunk.length, classCount);
      const classWeights = new Float64Array(classCount);
      const thresholds: (number | undefined)[] = [];
      for (const fold of results) {
        all.add(places[thresholds.length], fold.predictions);
        addScaled(classWeights, 1, fold.classWeights);
        thresholds.push(fold.threshold);
      }
      checkFoldClasses(header, classWeights);
      const ofFolds = { folds: places, groups: ofTested.groups, origin, threshold: meanOfDefined(thresholds) };
      yield* visit({ ...outcomesOf(chunk, all.predictions), ...ofFolds }) ?? [];
    });
    for (const foldModel of held) foldModel.finish();
  }

  const method = describeFolds(
    folds.count,
    header.name,
    foldSpec.groups?.attribute.name,
    foldSpec.time?.attribute.name,
  );
  return { method, keepsRows: isTable, run };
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
  const { table, foldSpec } = foldedTable(data, checkOptions("crossValidate", options, FOLD_RULES));
  return runJob(
    "Cross-validating",
    (reporter) => runSync(runTrial(model, crossValidation(table, foldSpec, reporter))),
  );
}
