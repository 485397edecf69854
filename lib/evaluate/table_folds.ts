// The folds of a table in memory: each is trained and tested, by whichever thread is free.
import { type PieceRunner, runPieces } from "../core/parallel.ts";
import type { Reporter, Said } from "../core/reporter.ts";
import { runSync } from "../core/task.ts";
import { Dataset, takeRows } from "../data/dataset.ts";
import type { DatasetParts } from "../data/parts.ts";
import type { Rows } from "../data/rows.ts";
import { CATALOGUE } from "../models/catalogue.ts";
import { Classifier } from "../models/contract/classifier.ts";
import type { ModelOptions } from "../models/contract/kind.ts";
import { dealFolds, type Dealing, testPlaces, trainingPlaces } from "./folds.ts";
import type { Folds } from "./keyed_folds.ts";
import { learnFrom, type Learnt } from "./learnt.ts";
import { canKeepProbabilities, type Verdicts } from "./outcomes.ts";
import { OtherParts, SummedParts } from "./summed_folds.ts";

/** Below this, a fold takes too little time for shortcuts to matter. */
const MANY_ROWS = 20_000;
/** The parts' sums are merged anew for each fold. */
const MOST_SUMMED_FOLDS = 20;
/** Each thread holds a copy of its fold's training rows, so a larger table shares each fold's passes instead. */
const MOST_CELLS_SHARED = 2 ** 23;
/** A fold needs all of a model's code. */
const WARM_UP_MS = 450;

/** A fold's model, and what it said of the fold's rows. */
export interface TestedFold extends Pick<Learnt, "classWeights" | "threshold"> {
  readonly verdicts: Verdicts;
}

/** The same as plain data. */
interface FoldResult extends Pick<Learnt, "classWeights" | "threshold"> {
  readonly predicted: Uint16Array;
  readonly logs: Float64Array;
  readonly said: readonly Said[];
}

interface Order {
  /** How many folds come before the first piece. */
  readonly done: number;
  readonly hint?: unknown;
}

class FoldTester implements PieceRunner<Order, FoldResult> {
  readonly isSummed: boolean;
  readonly #model: Classifier;
  readonly #table: Dataset;
  readonly #folds: Folds;
  readonly #places: readonly number[][];
  readonly #reporter: Reporter;
  #parts: { tables: Dataset[]; sums: SummedParts } | undefined;

  constructor(model: Classifier, table: Dataset, folds: Folds, reporter: Reporter) {
    this.#model = model;
    this.#table = table;
    this.#folds = folds;
    this.#places = testPlaces(folds, table, 0);
    this.#reporter = reporter;
    const { calibrate, goal } = model.options;
    this.isSummed = "update" in model && !calibrate && !goal && !folds.trainsOn && table.length >= MANY_ROWS &&
      folds.count <= MOST_SUMMED_FOLDS && !table.attributes.some(({ type }) => type === "string");
  }

  #rowsOf(fold: number): { train: Rows; test: Dataset } {
    const table = this.#table;
    const gather = (): Dataset => takeRows(table, trainingPlaces(this.#folds, fold, table, 0));
    if (!this.isSummed) return { train: gather(), test: takeRows(table, this.#places[fold]) };
    if (!this.#parts) {
      const tables = this.#places.map((places) => takeRows(table, places));
      this.#parts = { tables, sums: new SummedParts(tables) };
    }
    return { train: new OtherParts(table, this.#parts.sums, fold, gather), test: this.#parts.tables[fold] };
  }

  test(fold: number, hint: unknown, reporter = this.#reporter): TestedFold & { hint?: unknown } {
    reporter.progress(`${this.#model.name}, fold ${fold + 1} of ${this.#folds.count}`);
    const { train, test } = this.#rowsOf(fold);
    const learnt = runSync(learnFrom(this.#model, train, reporter, hint));
    const verdicts = learnt.verdicts(test);
    learnt.finish();
    return { classWeights: learnt.classWeights, threshold: learnt.threshold, verdicts, hint: learnt.hint };
  }

  /** The warnings of all but the first wait for their fold's turn. */
  run({ done, hint }: Order, piece: number): FoldResult {
    const reporter = piece === 0 ? this.#reporter : this.#reporter.muted();
    const { classWeights, threshold, verdicts: { predicted, logProbabilities } } = this.test(
      done + piece,
      hint,
      reporter,
    );
    return { classWeights, threshold, predicted, logs: logProbabilities(0, predicted.length), said: reporter.said };
  }
}

interface Shared {
  readonly command: string;
  readonly options: ModelOptions;
  readonly parts: DatasetParts;
  readonly dealing: Dealing;
}

/** What a helper does. */
export async function foldRunner(
  { command, options, parts, dealing }: Shared,
  reporter: Reporter,
): Promise<FoldTester> {
  const Model = await CATALOGUE.get(command)!();
  const table = new Dataset(parts);
  return new FoldTester(new Model(options), table, dealFolds(table, dealing, reporter), reporter);
}

/** Each fold in turn. Where a model can use a hint, the later folds start from the first one's. */
export function* testFolds(
  model: Classifier,
  table: Dataset,
  folds: Folds,
  dealing: Dealing,
  reporter: Reporter,
): Generator<TestedFold> {
  const { parts } = table;
  const { kind: { command }, options } = model;
  const runner = new FoldTester(model, table, folds, reporter);
  const first = model.takesHints && table.length >= MANY_ROWS ? runner.test(0, undefined) : undefined;
  if (first) yield first;
  const order = { done: first ? 1 : 0, hint: first?.hint };

  const isOurs = CATALOGUE.has(command) && Object.getPrototypeOf(model.constructor) === Classifier;
  const isShared = isOurs && !runner.isSummed && parts.rows * parts.fields.length <= MOST_CELLS_SHARED &&
    canKeepProbabilities(parts.rows, table.Y.labels.length);
  if (!isShared) {
    for (let fold = order.done; fold < folds.count; fold++) yield runner.test(fold, order.hint);
    return;
  }
  const data = (): Shared => ({ command, options, parts, dealing });
  const job = { name: "folds", runner, data, warmUpMs: WARM_UP_MS } as const;
  for (const { predicted, logs, said, ...learnt } of runPieces(job, folds.count - order.done, reporter, order)) {
    for (const { code, message, subject } of said) reporter.warn(code, message, subject);
    yield { ...learnt, verdicts: { predicted, logProbabilities: () => logs } };
  }
}
