// Figures from a confusion matrix, whose rows are the actual classes. One that would be 0 / 0 is undefined.
import { dot, rowOf, sum } from "../math/vectors.ts";

export type Confusion = readonly (readonly number[])[];

export function ratio(part: number, whole: number): number | undefined {
  return whole > 0 ? part / whole : undefined;
}

/** The mean of the figures that are defined. */
export function meanOfDefined(figures: readonly (number | undefined)[]): number | undefined {
  const defined = figures.filter((figure) => figure !== undefined);
  return ratio(sum(defined), defined.length);
}

export function correctIn(confusion: Confusion): number {
  return sum(confusion.map((row, k) => row[k]));
}

export function totalIn(confusion: Confusion): number {
  return sum(confusion.map(sum));
}

/** The summed cost of the mistakes. */
export function costIn(confusion: Confusion, costs: Float64Array): number {
  return sum(confusion.map((row, k) => dot(row, rowOf(costs, k, row.length))));
}

export function classFigures(
  confusion: Confusion,
  k: number,
): { actual: number; predicted: number; precision?: number; recall?: number; f1?: number } {
  const hits = confusion[k][k];
  const actual = sum(confusion[k]);
  const predicted = sum(confusion.map((row) => row[k]));
  return {
    actual,
    predicted,
    precision: ratio(hits, predicted),
    recall: ratio(hits, actual),
    f1: ratio(2 * hits, actual + predicted),
  };
}

/** Cohen's kappa: (accuracy - chance) / (1 - chance), where chance is the agreement that the two margins alone give. */
export function kappa(confusion: Confusion): number | undefined {
  const total = totalIn(confusion);
  const correct = correctIn(confusion);
  const chance = sum(
    confusion.map((_, k) => classFigures(confusion, k)).map(({ actual, predicted }) => actual * predicted),
  );
  return ratio(total * correct - chance, total * total - chance);
}
