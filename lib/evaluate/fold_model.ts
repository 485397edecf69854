// Training a model on one part of the rows, to test it on another.
import type { Reporter } from "../core/reporter.ts";
import type { Task } from "../core/task.ts";
import type { Dataset } from "../data/dataset.ts";
import type { Rows } from "../data/rows.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { TooFewClassesError } from "../models/contract/fitting.ts";
import { constantPredictions, type RowPredictions, rowPredictions } from "./outcomes.ts";

export interface FoldModel {
  /** Of its training rows. */
  readonly classWeights: Float64Array;
  readonly threshold?: number;
  /** What it learnt, as a warm start for a model of much the same rows. */
  readonly parameters?: unknown;
  predict(rows: Dataset): RowPredictions;
  /** To be called after the last rows, to warn of what was unusual in them. */
  finish(): void;
}

/** Trains a copy of a model. Where the rows have lost all their classes but one, that one is all there is to predict. */
export function* trainFoldModel(
  blank: Classifier,
  rows: Rows,
  reporter: Reporter,
  warmStart?: unknown,
): Task<FoldModel> {
  const model = blank.untrained();
  try {
    yield* model.training(rows, reporter, { warmStart });
  } catch (error) {
    if (!(error instanceof TooFewClassesError)) throw error;
    const { classWeights } = error;
    return { classWeights, predict: ({ length }) => constantPredictions(classWeights, length), finish: () => {} };
  }
  const reader = model.reader(reporter);
  return {
    classWeights: model.fitted.classWeights,
    threshold: model.threshold,
    parameters: model.fitted.parameters,
    predict: ({ parts }) => rowPredictions(model.predictions(reader.read(parts), reporter)),
    finish: () => reader.finish(),
  };
}
