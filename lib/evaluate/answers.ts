// A model's answers on some rows, in the few plain arrays that segments and slices are summed from.
import type { Codes } from "../data/columns.ts";
import { exponentiate } from "../math/probability.ts";
import { squaredLength, sum } from "../math/vectors.ts";
import { logProbabilityOf, type Outcomes } from "./outcomes.ts";

export interface Answers {
  readonly predicted: Uint16Array;
  /** Undefined without a class column. A row whose class is `classCount` has none. */
  readonly actual?: Codes;
  readonly classCount: number;
  /** The class of interest, if there is one. */
  readonly positive?: { readonly k: number; readonly label: string };
  /** Each row's probability of that class or, without one, of the predicted class. */
  readonly probabilities: Float64Array;
  readonly weights?: Float64Array;
}

export function answersOf(outcomes: Outcomes, k: number | undefined, hasClasses = true): Answers {
  const { predicted, actual, classes, data } = outcomes;
  const classOf = k === undefined ? predicted : new Uint16Array(data.length).fill(k);
  return {
    predicted,
    actual: hasClasses ? actual : undefined,
    classCount: classes.length,
    positive: k === undefined ? undefined : { k, label: classes[k] },
    probabilities: exponentiate(logProbabilityOf(outcomes, classOf)),
    weights: data.parts.weights,
  };
}

/** How many independent rows one unit of weight is worth. Tests multiply counts by it, so that weights make them no surer. */
export function worthOfWeight(weights: Float64Array | undefined): number {
  return weights ? sum(weights) / squaredLength(weights) : 1;
}
