// Training a model on one part of the rows, to test it on another.
import type { Reporter } from "../core/reporter.ts";
import type { Task } from "../core/task.ts";
import type { Dataset } from "../data/dataset.ts";
import type { Rows } from "../data/rows.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { TooFewClassesError } from "../models/contract/fitting.ts";
import type { Fitted } from "../models/contract/kind.ts";
import { constantPredictions, type RowPredictions, rowPredictions, type Threshold, thresholdIn } from "./outcomes.ts";

export interface FoldModel {
  /** Of its training rows. */
  readonly classWeights: Float64Array;
  readonly threshold?: Threshold;
  /** What it learnt. Undefined where its rows had only one class. */
  readonly fitted?: Fitted<unknown>;
  predict(rows: Dataset): RowPredictions;
  /** To be called after the last rows, to warn of what was unusual in them. */
  finish(): void;
}

/** As much of a fit as predicting needs, which a worker can send. */
export function plainFit({ recipe, rows, classWeights, parameters, decision }: Fitted<unknown>): Fitted<unknown> {
  return { recipe, rows, classWeights, parameters, decision };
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
    yield* model.training(rows, reporter, { warmStart, isFold: true });
  } catch (error) {
    if (!(error instanceof TooFewClassesError)) throw error;
    const { classWeights } = error;
    return { classWeights, predict: ({ length }) => constantPredictions(classWeights, length), finish: () => {} };
  }
  // Folds by group or time differ from each other on purpose, so only far values are worth a word.
  const reader = model.reader(reporter, { baseline: undefined });
  return {
    classWeights: model.fitted.classWeights,
    threshold: thresholdIn(model),
    fitted: model.fitted,
    predict: ({ parts }) => rowPredictions(model.predictions(reader.read(parts), reporter)),
    finish: () => reader.finish(),
  };
}
