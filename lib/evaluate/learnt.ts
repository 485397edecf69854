// Training a model on one part of the rows, to test it on another.
import type { Reporter } from "../core/reporter.ts";
import type { Task } from "../core/task.ts";
import type { Dataset } from "../data/dataset.ts";
import type { Rows } from "../data/rows.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { TooFewClassesError } from "../models/contract/fitting.ts";
import { constantVerdicts, type Verdicts, verdictsOf } from "./outcomes.ts";

/** What was learnt from some rows. */
export interface Learnt {
  readonly classWeights: Float64Array;
  readonly threshold?: number;
  /** For a model of much the same rows. */
  readonly hint?: unknown;
  verdicts(rows: Dataset): Verdicts;
  /** To be called after the last rows. */
  finish(): void;
}

/** Trains a copy of a model. Where the rows have lost all their classes but one, that one is all there is to predict. */
export function* learnFrom(blank: Classifier, rows: Rows, reporter: Reporter, hint?: unknown): Task<Learnt> {
  const model = blank.untrained();
  model.hint = hint;
  try {
    yield* model.training(rows, reporter);
  } catch (error) {
    if (!(error instanceof TooFewClassesError)) throw error;
    const { classWeights } = error;
    return { classWeights, verdicts: ({ length }) => constantVerdicts(classWeights, length), finish: () => {} };
  }
  const reader = model.reader(reporter);
  return {
    classWeights: model.fitted.classWeights,
    threshold: model.threshold,
    hint: model.takesHints ? model.fitted.parameters : undefined,
    verdicts: ({ parts }) => verdictsOf(model.predictions(reader.read(parts), reporter)),
    finish: () => reader.finish(),
  };
}
