// What one look at the rows learns of each feature within each class. Recipes and Naive Bayes are made from it.
import { type Moments, NO_MOMENTS, pooled } from "../math/moments.ts";
import { indicesWhere, range } from "../math/vectors.ts";

/** The size of the training data. */
export interface Totals {
  /** The number of rows, whatever their weights. */
  readonly rows: number;
  /** The summed weight of each class's rows. */
  readonly classWeights: Float64Array;
}

export interface CodesTally {
  readonly form: "codes";
  /** A line for each label and then one for missing, with a cell for each class. */
  readonly counts: Float64Array;
}

/** Each array has a cell for each class, over the rows that have the feature. */
export interface NumbersTally {
  readonly form: "numbers";
  readonly weights: Float64Array;
  readonly means: Float64Array;
  readonly deviations: Float64Array;
  /** The least and the greatest value, where the step needs them and there are any. */
  readonly range?: readonly [low: number, high: number];
}

export interface BagTally {
  readonly form: "bag";
  /** A line for each word, with a cell for each class. */
  readonly counts: Float64Array;
  readonly blankRows: number;
}

/** @internal */
export type FeatureTally = CodesTally | NumbersTally | BagTally;

/** The classes that have rows. */
export function presentClasses({ classWeights }: Pick<Totals, "classWeights">): number[] {
  return indicesWhere(classWeights.length, (k) => classWeights[k] > 0);
}

export function classMoments({ weights, means, deviations }: NumbersTally): Moments[] {
  return range(weights.length).map((k) => ({ weight: weights[k], mean: means[k], deviation: deviations[k] }));
}

export function overallMoments(tally: NumbersTally): Moments {
  return classMoments(tally).reduce(pooled, NO_MOMENTS);
}

export function numbersTally(classes: readonly Moments[], extremes?: NumbersTally["range"]): NumbersTally {
  const weights = new Float64Array(classes.length);
  const means = new Float64Array(classes.length);
  const deviations = new Float64Array(classes.length);
  classes.forEach(({ weight, mean, deviation }, k) => {
    weights[k] = weight;
    means[k] = mean;
    deviations[k] = deviation;
  });
  return { form: "numbers", weights, means, deviations, range: extremes };
}
