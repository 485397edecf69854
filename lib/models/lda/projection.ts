import { lowRankEigen } from "../../math/eigen.ts";
import { addScaled, difference, dot, greatest, rowOf, scaled, sum } from "../../math/vectors.ts";
import { presentClasses } from "../../recipe/tally.ts";
import { ROUNDING_SHARE } from "../discriminant/columns.ts";
import type { ClassLayout } from "../discriminant/covariance.ts";

/** A direction along which the classes lie far apart for their spread, which is 1 along it. */
export interface Discriminant {
  /** A weight for each encoded column, then the bias. */
  readonly weights: Float64Array;
  /** Its share of the variance between the classes. */
  readonly share: number;
}

/**
 * Fisher's discriminants, best first. Each is a mix of the classes' weights w_k, given by an eigenvector of the small
 * matrix sqrt(p_k p_l) w_k . (m_l - m).
 */
export function discriminants(layout: ClassLayout, weights: Float64Array): Discriminant[] {
  const { encoding: { width, means }, classWeights, classMeans } = layout;
  const total = sum(classWeights);
  const classes = presentClasses(layout).map((k) => {
    const root = Math.sqrt(classWeights[k] / total);
    return {
      offset: scaled(difference(rowOf(classMeans, k, width), means), root),
      w: scaled(rowOf(weights, k, width + 1), root),
    };
  });
  const matrix = Float64Array.from(classes.flatMap(({ w }) => classes.map(({ offset }) => dot(offset, w))));
  const all = lowRankEigen(matrix);
  const kept = all.slice(0, classes.length - 1).filter(({ value }) => value > ROUNDING_SHARE * all[0].value);
  const between = sum(kept.map(({ value }) => value));
  return kept.map(({ value, vector }) => {
    // The sign is free. Fixing it keeps a figure from flipping between runs.
    const [largest] = greatest(vector.map(Math.abs), 1);
    const factor = Math.sign(vector[largest]) / Math.sqrt(value);
    const axis = new Float64Array(width + 1);
    classes.forEach(({ w }, i) => addScaled(axis, factor * vector[i], w));
    axis[width] = -dot(means, axis);
    return { weights: axis, share: value / between };
  });
}
