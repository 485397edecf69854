// Every quantity of the lab's debugging output. The view in a cell, `--debug --json` and the page's own sums all come
// from these functions, which are sent to the page as they stand (see lib/view/browser/dom.ts).
import { sigmoid } from "../math/probability.ts";
import { dot, sum } from "../math/vectors.ts";
import { laplace, normalised } from "./naive_bayes.ts";

/** What Naive Bayes has learnt of one feature. Every array of numbers has a cell for each class. */
export type TracedFeature =
  | {
    readonly kind: "labels" | "words";
    readonly name: string;
    readonly values: readonly string[];
    /** For each of `values`. */
    readonly counts: readonly (readonly number[])[];
    /** The sums of the counts of all the feature's values, and how many it has, whether or not all are listed. */
    readonly totals: readonly number[];
    readonly valueCount: number;
  }
  | {
    /** A date is in days since 1970. */
    readonly kind: "number" | "date";
    readonly name: string;
    readonly means: readonly number[];
    readonly deviations: readonly number[];
    /** The range that its values are held within, if any. */
    readonly range?: readonly number[];
    /** A density is per this many of the model's own units, as a day is so many milliseconds. */
    readonly unit: number;
  };

/** A label's place or a number, or null if it is missing. For words, each one's place and how often it comes. */
export type TracedCell = number | null | readonly (readonly [place: number, times: number])[];

/** One factor of the product, for each class. */
export interface Factor {
  readonly feature: string;
  readonly value: string | number;
  /** How often it is multiplied in. */
  readonly times: number;
  /** For a count: (count + alpha) / (total + valueCount * alpha). */
  readonly fraction?: {
    readonly counts: readonly number[];
    readonly totals: readonly number[];
    readonly valueCount: number;
  };
  readonly probabilities: readonly number[];
  /** times * ln probability */
  readonly logs: readonly number[];
}

export function countFactor(
  feature: string,
  value: string,
  fraction: Factor["fraction"] & object,
  alpha: number,
  times = 1,
): Factor {
  const { counts, totals, valueCount } = fraction;
  const probabilities = counts.map((count, k) =>
    totals[k] + alpha > 0 ? laplace(count, totals[k], valueCount, alpha) : 1 / valueCount
  );
  return { feature, value, times, fraction, probabilities, logs: probabilities.map((p) => times * Math.log(p)) };
}

/** A missing cell has no factor. */
export function factorsOf(feature: TracedFeature, cell: TracedCell, alpha: number): Factor[] {
  if (cell === null) return [];
  if ("counts" in feature) {
    const { name, values, counts, totals, valueCount } = feature;
    const found = typeof cell === "number" ? [[cell, 1]] : cell;
    return found.map(([place, times]) =>
      countFactor(name, values[place], { counts: counts[place], totals, valueCount }, alpha, times)
    );
  }
  const { name, means, deviations, unit, range: [low, high] = [-Infinity, Infinity] } = feature;
  const x = Math.max(low, Math.min(high, cell as number));
  const logs = means.map((mean, k) =>
    -(((x - mean) / deviations[k]) ** 2) / 2 - Math.log(deviations[k] * unit * Math.sqrt(2 * Math.PI))
  );
  const value = feature.kind === "date" ? new Date(Math.round(x * unit)).toJSON().replace("T00:00:00.000Z", "") : x;
  return [{ feature: name, value, times: 1, probabilities: logs.map(Math.exp), logs }];
}

export interface BayesTrace {
  /** The prior first. */
  readonly factors: readonly Factor[];
  readonly scores: readonly number[];
  /** e^score */
  readonly rawScores: readonly number[];
  readonly probabilities: readonly number[];
}

/** `rest` is what features that are not listed add to each score. */
export function traceBayes(
  classRows: readonly number[],
  features: readonly TracedFeature[],
  cells: readonly TracedCell[],
  alpha: number,
  rest?: readonly number[],
): BayesTrace {
  const allRows = sum(classRows);
  const prior = countFactor("prior", "", {
    counts: classRows,
    totals: classRows.map(() => allRows),
    valueCount: classRows.length,
  }, alpha);
  const factors = [prior, ...features.flatMap((feature, j) => factorsOf(feature, cells[j], alpha))];
  const scores = classRows.map((rows, k) =>
    rows > 0 ? sum(factors.map(({ logs }) => logs[k])) + (rest?.[k] ?? 0) : -Infinity
  );
  const isPossible = scores.some((score) => score > -Infinity);
  const probabilities = isPossible ? normalised(scores) : classRows.map((rows) => rows / allRows);
  return { factors, scores, rawScores: scores.map(Math.exp), probabilities };
}

/** One row in one iteration of gradient ascent. `rest` is what columns that are not listed add to w . x. */
export function traceAscentRow(
  w: ArrayLike<number>,
  x: ArrayLike<number>,
  y: number,
  rest = 0,
): { z: number; p: number; error: number } {
  const z = dot(w, x) + rest;
  const p = sigmoid(z);
  return { z, p, error: y - p };
}
