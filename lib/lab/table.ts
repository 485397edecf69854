// The lab's data: nominal features, no gaps, and every row of weight 1.

export interface LabFeature {
  readonly name: string;
  /** In declared order, whether or not the rows have them all. */
  readonly labels: readonly string[];
}

/** A label for each feature. */
export type LabRow = readonly string[];

export interface LabTable {
  readonly features: readonly LabFeature[];
  /** In declared order. */
  readonly classes: readonly string[];
  readonly X: readonly LabRow[];
  /** Each row's class. */
  readonly Y: readonly string[];
}

/** The class with the highest score, and of equal ones the first. */
export function bestClass(classes: readonly string[], scores: readonly number[]): string {
  return classes[scores.indexOf(Math.max(...scores))];
}
