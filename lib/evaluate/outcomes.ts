// What a model said of each row beside what is true, before any figure is worked out.
import { blocksOf } from "../core/row_blocks.ts";
import type { Codes } from "../data/columns.ts";
import type { Dataset } from "../data/dataset.ts";
import { greatest, indicesWhere, pick, sum } from "../math/vectors.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import type { Fitted } from "../models/contract/kind.ts";
import type { Predictions } from "../predict/predictions.ts";

/** @internal */
export interface RowPredictions {
  /** Each row's class. */
  readonly predicted: Uint16Array;
  /** For the rows from `from` up to `to`, one class after another. */
  logProbabilities(from: number, to: number): Float64Array;
}

/**
 * Class `k` is predicted where its probability is above this.
 * @internal
 */
export interface Threshold {
  readonly k: number;
  readonly above: number;
}

export function thresholdIn({ threshold, positive, classes }: Classifier): Threshold | undefined {
  return threshold === undefined ? undefined : { k: classes.indexOf(positive!), above: threshold };
}

/** @internal */
export interface Outcomes extends RowPredictions {
  readonly data: Dataset;
  /** The model's classes, then any that only these rows have. */
  readonly classes: readonly string[];
  /** How many of `classes` are the model's. */
  readonly known: number;
  /** One past the last class for a row without one. */
  readonly actual: Codes;
  readonly target: string;
  /** For cross-validation, the rows that each fold tested. */
  readonly folds?: readonly (readonly number[])[];
  /** Each row's group, where rows of one group are alike. */
  readonly groups?: Uint32Array;
  /** Where only some of a table's rows were tested: their places in it, and its length. */
  readonly origin?: { readonly places: readonly number[]; readonly rows: number };
  /** For two classes, the model's threshold, or that of each fold's model. */
  readonly thresholds?: readonly Threshold[];
  /** What each fold's model learnt, if that was asked for. */
  readonly foldFits?: readonly (Fitted<unknown> | undefined)[];
}

/** Probabilities of up to this many bytes are worked out once and kept. More are worked out anew, a block at a time. */
const KEPT_BYTES = 2 ** 27;
const BLOCK_BYTES = 2 ** 24;

export function canKeepProbabilities(rows: number, classes: number): boolean {
  return 8 * rows * classes <= KEPT_BYTES;
}

export function rowPredictions(predictions: Predictions): RowPredictions {
  return { predicted: predictions.codes(), logProbabilities: (from, to) => predictions.logProbabilities(from, to) };
}

/** The same predictions, which keep their probabilities once all have been asked for. */
export function withCachedProbabilities({ predicted, logProbabilities }: RowPredictions): RowPredictions {
  let all: Float64Array | undefined;
  return {
    predicted,
    logProbabilities: (from, to) =>
      to - from < predicted.length ? logProbabilities(from, to) : all ??= logProbabilities(from, to),
  };
}

/** Always one class, by default the commonest, with the classes' shares as probabilities. */
export function constantPredictions(
  classWeights: Float64Array,
  rows: number,
  k: number = greatest(classWeights, 1)[0],
): RowPredictions {
  const total = sum(classWeights);
  return {
    predicted: new Uint16Array(rows).fill(k),
    logProbabilities(from, to): Float64Array {
      const count = to - from;
      const logs = new Float64Array(classWeights.length * count);
      classWeights.forEach((weight, k) => logs.fill(Math.log(weight / total || 0), k * count, (k + 1) * count));
      return logs;
    },
  };
}

/** The outcomes on rows whose classes are the model's own, as they are in cross-validation. */
export function outcomesOf(data: Dataset, predictions: RowPredictions): Outcomes {
  const { column: actual, attribute: { name: target, values: classes } } = data.Y.field;
  return { ...withCachedProbabilities(predictions), data, actual, target, classes, known: classes.length };
}

/** The log probabilities of `rows` rows from `first` on. Row i's of class k is at `k * rows + i`. */
export interface ProbabilityBlock {
  readonly first: number;
  readonly rows: number;
  readonly logs: Float64Array;
}

/** All the rows' log probabilities of the model's classes, in blocks that fit in memory. */
export function* probabilityBlocks({ predicted, known, logProbabilities }: Outcomes): Generator<ProbabilityBlock> {
  const mostBytes = canKeepProbabilities(predicted.length, known) ? KEPT_BYTES : BLOCK_BYTES;
  for (const [first, end] of blocksOf(predicted.length, 8 * known, mostBytes)) {
    yield { first, rows: end - first, logs: logProbabilities(first, end) };
  }
}

/** Each row's log probability of one class, which `classOf` gives. A class that the model lacks has minus infinity. */
export function logProbabilityOf(outcomes: Outcomes, classOf: ArrayLike<number>): Float64Array {
  const own = new Float64Array(classOf.length);
  for (const { first, rows, logs } of probabilityBlocks(outcomes)) {
    for (let i = 0; i < rows; i++) own[first + i] = logs[classOf[first + i] * rows + i] ?? -Infinity;
  }
  return own;
}

/** The rows that count, by fold. Rows that one model tested are one fold. */
export function scoredRows({ actual, classes, folds, data: { parts: { weights } } }: Outcomes): number[][] {
  const counts = (row: number): boolean => actual[row] < classes.length && weights?.[row] !== 0;
  return folds?.map((rows) => rows.filter(counts)) ?? [indicesWhere(actual.length, counts)];
}

export function weightsAt({ data: { parts: { weights } } }: Outcomes, rows: readonly number[]): Float64Array {
  return weights ? pick(weights, rows) : new Float64Array(rows.length).fill(1);
}

/** Of the folds that have rows with a class. */
export function foldAccuraciesOf(outcomes: Outcomes): number[] {
  const { actual, predicted } = outcomes;
  const weigh = (rows: readonly number[]): number => sum(weightsAt(outcomes, rows));
  const folds = scoredRows(outcomes).filter((rows) => rows.length > 0);
  return folds.map((rows) => weigh(rows.filter((row) => actual[row] === predicted[row])) / weigh(rows));
}
