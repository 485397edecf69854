// Cross-validation on a table in memory. Plainly, it is this loop:
//
//   for each fold: train a new model on the other folds' rows, and predict this fold's rows.
//
// Three shortcuts make it faster, and give the plain loop's results. The gains are for ten folds of about 50,000 rows, on
// two cores.
//
//   Summed statistics   Each fold's rows are counted once (summed_folds.ts).      Naive Bayes 3 times, LDA 1.4
//   A warm start        Later folds start from the first fold's weights.          Logistic regression 1.3 times
//   Workers             Whole folds go to whichever thread is free.               The additive model 1.2 to 1.4 times
import { runPieces } from "../core/parallel.ts";
import type { Reporter, SubjectWarning } from "../core/reporter.ts";
import { runSync } from "../core/task.ts";
import type { PieceRunner } from "../core/workers.ts";
import { Dataset, takeRows } from "../data/dataset.ts";
import type { Folds } from "../data/folds.ts";
import type { DatasetParts } from "../data/parts.ts";
import type { Rows } from "../data/rows.ts";
import { CATALOGUE } from "../models/catalogue.ts";
import { Classifier } from "../models/contract/classifier.ts";
import type { ModelOptions } from "../models/contract/kind.ts";
import { needsHeldOutRows } from "../models/decision/options.ts";
import { type FoldModel, plainFit, trainFoldModel } from "./fold_model.ts";
import { assignFolds, type FoldSpec, testPlaces, trainingPlaces } from "./folds.ts";
import { canKeepProbabilities, type RowPredictions } from "./outcomes.ts";
import { FoldStatistics, SummedRows } from "./summed_folds.ts";

/** Below this, a fold takes too little time for the first two shortcuts to matter. */
const MANY_ROWS = 20_000;
/** Each fold adds up all the others' statistics, which grows as the square of their number. */
const MOST_SUMMED_FOLDS = 20;
/** Each thread holds a copy of its fold's training rows. On a larger table, the threads share each fold's passes instead. */
const MOST_CELLS_FOR_WORKERS = 2 ** 23;
/** How long a new worker takes to load and compile all of a model's code. */
const WARM_UP_MS = 450;

/** A counting model's statistics for a fold are the sum of the other folds', so the rows need be counted only once. */
function sumsStatistics({ kind, options }: Classifier, table: Dataset, folds: Folds): boolean {
  const arePartition = folds.trainsOn === undefined; // Folds by time train on only some of the others.
  // Each fold needs its own words, and its own labels of a derived column.
  const hasText = table.attributes.some(({ type }) => type === "string") || options.derive !== undefined;
  const pays = table.length >= MANY_ROWS && folds.count <= MOST_SUMMED_FOLDS;
  return Boolean(kind.hasSummableStatistics) && !needsHeldOutRows(options) && arePartition && !hasText && pays;
}

/**
 * The first fold's weights were fitted to rows that later folds test, but that is no leak. The objective is convex, so a
 * fold ends at its own optimum wherever it starts, to within the solver's tolerance. A near start only saves iterations.
 */
function startsWarm({ kind }: Classifier, table: Dataset): boolean {
  return Boolean(kind.takesWarmStart) && table.length >= MANY_ROWS;
}

/** A worker makes the model anew from its name and options, and sends back all its fold's probabilities. */
function suitsWorkers(model: Classifier, table: Dataset): boolean {
  const isBuiltIn = CATALOGUE.has(model.kind.command) && Object.getPrototypeOf(model.constructor) === Classifier;
  const isSmall = table.length * table.parts.fields.length <= MOST_CELLS_FOR_WORKERS;
  return isBuiltIn && isSmall && canKeepProbabilities(table.length, table.Y.labels.length);
}

/** What one fold's model said of that fold's rows. */
export interface TestedFold extends Pick<FoldModel, "classWeights" | "threshold" | "fitted"> {
  readonly predictions: RowPredictions;
}

/** The same as plain data, which a worker can send. */
interface FoldResult extends Pick<FoldModel, "classWeights" | "threshold" | "fitted"> {
  readonly predicted: Uint16Array;
  readonly logs: Float64Array;
  readonly warnings: readonly SubjectWarning[];
}

/** The folds that are left: each piece is one of them. */
interface RemainingFolds {
  readonly first: number;
  readonly warmStart?: unknown;
  readonly keepsModels?: boolean;
}

class FoldTester implements PieceRunner<RemainingFolds, FoldResult> {
  readonly #model: Classifier;
  readonly #table: Dataset;
  readonly #folds: Folds;
  /** For each fold, the rows that it tests. */
  readonly #places: readonly number[][];
  readonly #reporter: Reporter;
  readonly #statistics: FoldStatistics | undefined;

  constructor(model: Classifier, table: Dataset, folds: Folds, reporter: Reporter) {
    this.#model = model;
    this.#table = table;
    this.#folds = folds;
    this.#places = testPlaces(folds, table, 0);
    this.#reporter = reporter;
    if (sumsStatistics(model, table, folds)) {
      this.#statistics = new FoldStatistics(this.#places.map((places) => takeRows(table, places)));
    }
  }

  #rowsOf(fold: number): { train: Rows; test: Dataset } {
    const table = this.#table;
    const statistics = this.#statistics;
    const trainingRows = (): Dataset => takeRows(table, trainingPlaces(this.#folds, fold, table, 0));
    if (!statistics) return { train: trainingRows(), test: takeRows(table, this.#places[fold]) };
    return { train: new SummedRows(table, statistics, fold, trainingRows), test: statistics.folds[fold] };
  }

  /** The body of the plain loop. */
  test(fold: number, warmStart?: unknown, reporter = this.#reporter): TestedFold {
    reporter.progress(`${this.#model.name}, fold ${fold + 1} of ${this.#folds.count}`);
    const { train, test } = this.#rowsOf(fold);
    const trained = runSync(trainFoldModel(this.#model, train, reporter, warmStart));
    const predictions = trained.predict(test);
    trained.finish();
    const { classWeights, threshold, fitted } = trained;
    return { classWeights, threshold, fitted, predictions };
  }

  /** Pieces end in any order, so all but the first hold their warnings back, to be given in the folds' order. */
  run({ first, warmStart, keepsModels }: RemainingFolds, piece: number): FoldResult {
    const reporter = piece === 0 ? this.#reporter : this.#reporter.muted();
    const { classWeights, threshold, fitted, predictions } = this.test(first + piece, warmStart, reporter);
    const { predicted } = predictions;
    const logs = predictions.logProbabilities(0, predicted.length);
    const kept = keepsModels && fitted ? plainFit(fitted) : undefined;
    return { classWeights, threshold, fitted: kept, predicted, logs, warnings: reporter.withSubjects };
  }
}

/** All that a worker needs, as plain data. The same table and seed give it the same folds. */
interface WorkerData {
  readonly command: string;
  readonly options: ModelOptions;
  readonly parts: DatasetParts;
  readonly spec: FoldSpec;
}

export async function foldRunner(
  { command, options, parts, spec }: WorkerData,
  reporter: Reporter,
): Promise<FoldTester> {
  const Model = await CATALOGUE.get(command)!();
  const table = new Dataset(parts);
  return new FoldTester(new Model(options), table, assignFolds(table, spec, reporter), reporter);
}

/** Each fold's result, in order. `folds` are those that `spec` gives. */
export function* testFolds(
  model: Classifier,
  table: Dataset,
  folds: Folds,
  spec: FoldSpec,
  reporter: Reporter,
): Generator<TestedFold> {
  const tester = new FoldTester(model, table, folds, reporter);
  let remaining: RemainingFolds = { first: 0, keepsModels: spec.keepsModels };
  if (startsWarm(model, table)) {
    const firstFold = tester.test(0);
    yield firstFold;
    remaining = { ...remaining, first: 1, warmStart: firstFold.fitted?.parameters };
  }

  // Summed statistics leave a fold too little work to be worth sending.
  if (sumsStatistics(model, table, folds) || !suitsWorkers(model, table)) {
    for (let fold = remaining.first; fold < folds.count; fold++) yield tester.test(fold, remaining.warmStart);
    return;
  }
  const data = (): WorkerData => ({ command: model.kind.command, options: model.options, parts: table.parts, spec });
  const job = { name: "folds", runner: tester, data, warmUpMs: WARM_UP_MS } as const;
  for (const result of runPieces(job, folds.count - remaining.first, reporter, remaining)) {
    const { predicted, logs, warnings, ...learnt } = result;
    for (const { code, message, subject } of warnings) reporter.warn(code, message, subject);
    yield { ...learnt, predictions: { predicted, logProbabilities: () => logs } };
  }
}
