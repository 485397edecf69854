import { lowRankEigen } from "../../math/matrices.ts";
import { addScaled, dot, greatest, rowOf, sum } from "../../math/vectors.ts";
import type { Statistics } from "../contract/statistics.ts";
import type { Encoding } from "../encoded/encoding.ts";

/** A direction along which the classes lie far apart for their spread, which is 1 along it. */
export interface Discriminant {
  /** A weight for each encoded column, then the bias. */
  weights: Float64Array;
  /** Its share of the variance between the classes. */
  share: number;
}

/**
 * Fisher's discriminants, best first. Each is a mix of the classes' weights w_k, given by an eigenvector of the small
 * matrix sqrt(p_k p_l) w_k . (m_l - m).
 */
export function discriminants(statistics: Statistics, encoding: Encoding, weights: Float64Array): Discriminant[] {
  const { present, totals, total } = statistics, { width, means } = encoding, classMeans = encoding.classMeans();
  const scaled = present.map((k) => {
    const root = Math.sqrt(totals[k] / total);
    const offset = rowOf(classMeans, k, width).map((mean, j) => root * (mean - means[j]));
    return { offset, w: rowOf(weights, k, width + 1).map((weight) => root * weight) };
  });
  const all = lowRankEigen(Float64Array.from(scaled.flatMap(({ w }) => scaled.map(({ offset }) => dot(offset, w)))));
  const kept = all.slice(0, present.length - 1).filter(({ value }) => value > 1e-12 * all[0].value);
  return kept.map(({ value, vector }) => {
    // The sign is free. Fixing it keeps a figure from flipping between runs.
    const sign = Math.sign(vector[greatest(vector.map(Math.abs), 1)[0]]), axis = new Float64Array(width + 1);
    scaled.forEach(({ w }, i) => addScaled(axis, sign * vector[i] / Math.sqrt(value), w));
    axis[width] = -dot(means, axis);
    return { weights: axis, share: value / sum(kept.map((other) => other.value)) };
  });
}
