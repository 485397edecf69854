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

/** What one run of a program is given. */
export interface Exercise {
  /** The dataset's name. */
  readonly name: string;
  readonly train: LabTable;
  /** With the same features and classes. */
  readonly test: LabTable;
  /** For logistic regression. */
  readonly eta?: number;
}

/** The same exercise with both of its tables changed. */
export function withTables(exercise: Exercise, change: (table: LabTable) => LabTable): Exercise {
  return { ...exercise, train: change(exercise.train), test: change(exercise.test) };
}

export function withRows(table: LabTable, rows: readonly number[]): LabTable {
  return { ...table, X: rows.map((i) => table.X[i]), Y: rows.map((i) => table.Y[i]) };
}

export function withFeatures(table: LabTable, kept: readonly number[]): LabTable {
  return { ...table, features: kept.map((j) => table.features[j]), X: table.X.map((x) => kept.map((j) => x[j])) };
}

/** The class with the highest score, and of equal ones the first. */
export function bestClass(classes: readonly string[], scores: readonly number[]): string {
  return classes[scores.indexOf(Math.max(...scores))];
}
