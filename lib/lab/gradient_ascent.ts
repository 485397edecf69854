// The lab's logistic regression, as a student would write it. The tuned model in lib/models is tested against it.
import { dot, sum } from "../math/vectors.ts";
import { bestClass, type LabFeature, type LabRow, type LabTable } from "./table.ts";

export const DEFAULT_ITERATIONS = 100;
export const DEFAULT_TOLERANCE = 1e-4;

export type Vector = readonly number[];

/** The lab's formulas. Any of them can be swapped for another. */
export const ASCENT_STEPS = {
  /** A feature of two labels is one column, which is 1 for the second. Others have a column each. The bias is last. */
  encode(features: readonly LabFeature[], row: LabRow): number[] {
    const columns = features.flatMap(({ labels }, j) => {
      const encoded = labels.length === 2 ? labels.slice(1) : labels;
      return encoded.map((label) => row[j] === label ? 1 : 0);
    });
    return [...columns, 1];
  },

  /** Two classes need one classifier, for the second. More need one each, against all the others. */
  positives: (classes: readonly string[]): readonly string[] => classes.length === 2 ? classes.slice(1) : classes,

  start: (width: number): Vector => new Array(width).fill(0),

  /** The sigmoid of w . x. */
  probability: (w: Vector, x: Vector): number => 1 / (1 + Math.exp(-dot(w, x))),

  error: (y: number, p: number): number => y - p,

  /** gradient[j] = the sum over rows of error * x[j] */
  gradient: (X: readonly Vector[], errors: Vector): number[] =>
    X[0].map((_, j) => sum(X.map((x, i) => errors[i] * x[j]))),

  update: (w: Vector, gradient: Vector, eta: number): number[] => w.map((weight, j) => weight + eta * gradient[j]),

  /** The L1 norm of the change in the weights. */
  delta: (before: Vector, after: Vector): number => sum(after.map((weight, j) => Math.abs(weight - before[j]))),

  isDone: (iteration: number, delta: number): boolean => delta < DEFAULT_TOLERANCE || iteration >= DEFAULT_ITERATIONS,
};

export type AscentSteps = typeof ASCENT_STEPS & { iterate?: typeof iterate };

/** One pass over the rows, and one update. */
export function iterate(X: readonly Vector[], y: Vector, w: Vector, eta: number, steps: AscentSteps): Vector {
  const errors = X.map((x, i) => steps.error(y[i], steps.probability(w, x)));
  return steps.update(w, steps.gradient(X, errors), eta);
}

export interface LabIteration {
  readonly weights: Vector;
  readonly delta: number;
}

/** Trains one classifier, whose y is 1 for the rows of class `positive` and 0 for all others. */
export function ascendPlainly(
  table: LabTable,
  positive: string,
  eta: number,
  steps: AscentSteps = ASCENT_STEPS,
): LabIteration[] {
  const X = table.X.map((row) => steps.encode(table.features, row));
  const y = table.Y.map((label) => label === positive ? 1 : 0);
  const iterations: LabIteration[] = [];
  let w = steps.start(X[0].length);
  while (true) {
    const weights = (steps.iterate ?? iterate)(X, y, w, eta, steps);
    const delta = steps.delta(w, weights);
    iterations.push({ weights, delta });
    if (steps.isDone(iterations.length, delta)) return iterations;
    w = weights;
  }
}

export function trainByAscent(table: LabTable, eta: number, steps: AscentSteps = ASCENT_STEPS): Vector[] {
  return steps.positives(table.classes).map((positive) => ascendPlainly(table, positive, eta, steps).at(-1)!.weights);
}

export function classifyByWeights(
  { features, classes }: LabTable,
  classifiers: readonly Vector[],
  row: LabRow,
  steps: AscentSteps = ASCENT_STEPS,
): { label: string; scores: number[]; probabilities: number[] } {
  const x = steps.encode(features, row);
  const own = classifiers.map((w) => steps.probability(w, x));
  const scores = own.length === 1 ? [1 - own[0], own[0]] : own;
  const total = sum(scores);
  return { label: bestClass(classes, scores), scores, probabilities: scores.map((p) => p / total) };
}
