// The lab's logistic regression, as a student would write it. The tuned model in lib/models is tested against it.
import { dot, sum } from "../math/vectors.ts";
import { bestClass, type LabFeature, type LabRow, type LabTable } from "./table.ts";

export const DEFAULT_ITERATIONS = 100;
export const DEFAULT_TOLERANCE = 1e-4;

type Vector = readonly number[];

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

  /** The sigmoid of w . x. */
  probability: (w: Vector, x: Vector): number => 1 / (1 + Math.exp(-dot(w, x))),

  error: (y: number, p: number): number => y - p,

  /** gradient[j] = the sum over rows of error * x[j] */
  gradient: (X: readonly Vector[], errors: Vector): number[] =>
    X[0].map((_, j) => sum(X.map((x, i) => errors[i] * x[j]))),

  update: (w: Vector, gradient: Vector, eta: number): number[] => w.map((weight, j) => weight + eta * gradient[j]),

  isDone: (iteration: number, delta: number): boolean => delta < DEFAULT_TOLERANCE || iteration >= DEFAULT_ITERATIONS,
};

export type AscentSteps = typeof ASCENT_STEPS;

/** Every quantity of one iteration. The first three are found with the weights of the one before. */
export interface LabIteration {
  readonly probabilities: Vector;
  readonly errors: Vector;
  readonly gradient: Vector;
  readonly weights: Vector;
  /** The L1 norm of the change in the weights. */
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
  let w: Vector = X[0].map(() => 0);
  while (true) {
    const probabilities = X.map((x) => steps.probability(w, x));
    const errors = probabilities.map((p, i) => steps.error(y[i], p));
    const gradient = steps.gradient(X, errors);
    const weights = steps.update(w, gradient, eta);
    const delta = sum(weights.map((weight, j) => Math.abs(weight - w[j])));
    iterations.push({ probabilities, errors, gradient, weights, delta });
    if (steps.isDone(iterations.length, delta)) return iterations;
    w = weights;
  }
}

/** Two classes need one classifier, for the second. More need one each, against all the others. */
export function trainByAscent(table: LabTable, eta: number, steps: AscentSteps = ASCENT_STEPS): Vector[] {
  const positives = table.classes.length === 2 ? table.classes.slice(1) : table.classes;
  return positives.map((positive) => ascendPlainly(table, positive, eta, steps).at(-1)!.weights);
}

export function classifyByWeights(
  { features, classes }: LabTable,
  classifiers: readonly Vector[],
  row: LabRow,
  steps: AscentSteps = ASCENT_STEPS,
): { label: string; probabilities: number[] } {
  const x = steps.encode(features, row);
  const own = classifiers.map((w) => steps.probability(w, x));
  const total = sum(own);
  const probabilities = classes.length === 2 ? [1 - own[0], own[0]] : own.map((p) => p / total);
  return { label: bestClass(classes, probabilities), probabilities };
}
