// The lab's Naive Bayes, as a student would write it. The tuned model in lib/models is tested against it.
import { sum } from "../math/vectors.ts";
import { bestClass, type LabRow, type LabTable } from "./table.ts";

/** A count's share of its total, as if each of the possible values had been seen alpha more times. */
export function laplace(count: number, total: number, valueCount: number, alpha = 1): number {
  return (count + alpha) / (total + valueCount * alpha);
}

/** e^score over its sum. Taking off the highest score first changes no ratio, and keeps e^score from underflowing. */
export function normalised(scores: readonly number[]): number[] {
  const highest = Math.max(...scores);
  const raw = scores.map((score) => Math.exp(score - highest));
  const total = sum(raw);
  return raw.map((each) => each / total);
}

/** The lab's formulas. Any of them can be swapped for another. */
export const NAIVE_BAYES_STEPS = {
  /** P(class), with Laplace's one more row in every class. */
  prior: (classRows: number, allRows: number, classCount: number): number => laplace(classRows, allRows, classCount),

  /** P(label | class), with one more row for every label of the feature. */
  likelihood: (count: number, classRows: number, labelCount: number): number => laplace(count, classRows, labelCount),

  /** How many labels a feature has: all that it declares, whichever of them the rows of a class have. */
  labelCount: ({ table }: LabCounts, feature: number, _class: number): number => table.features[feature].labels.length,

  /** ln(prior * likelihood * likelihood * ...), as a sum, since the product itself could underflow to 0. */
  score: (prior: number, likelihoods: readonly number[]): number => Math.log(prior) + sum(likelihoods.map(Math.log)),
};

export type NaiveBayesSteps = typeof NAIVE_BAYES_STEPS;

export interface LabCounts {
  readonly table: LabTable;
  /** classRows[class] */
  readonly classRows: readonly number[];
  /** counts[class][feature][label] */
  readonly counts: readonly (readonly (readonly number[])[])[];
}

/** Training is counting. */
export function countRows(table: LabTable): LabCounts {
  const { features, classes, X, Y } = table;
  const classRows = classes.map(() => 0);
  const counts = classes.map(() => features.map(({ labels }) => labels.map(() => 0)));
  X.forEach((x, i) => {
    const k = classes.indexOf(Y[i]);
    classRows[k]++;
    features.forEach(({ labels }, j) => counts[k][j][labels.indexOf(x[j])]++);
  });
  return { table, classRows, counts };
}

export function classifyByCounts(
  trained: LabCounts,
  x: LabRow,
  steps: NaiveBayesSteps = NAIVE_BAYES_STEPS,
): { label: string; scores: number[]; probabilities: number[] } {
  const { table: { features, classes, Y }, classRows, counts } = trained;
  const scores = classes.map((_, k) => {
    const prior = steps.prior(classRows[k], Y.length, classes.length);
    const likelihoods = features.map(({ labels }, j) => {
      const count = counts[k][j][labels.indexOf(x[j])];
      return steps.likelihood(count, classRows[k], steps.labelCount(trained, j, k));
    });
    return steps.score(prior, likelihoods);
  });
  return { label: bestClass(classes, scores), scores, probabilities: normalised(scores) };
}
