// Which encoded columns add something, judged by the covariance of all rows: that within the classes plus that between.
import type { Reporter } from "../../core/reporter.ts";
import { Cholesky } from "../../math/cholesky.ts";
import { addOuterProduct } from "../../math/matrices.ts";
import { scrambled } from "../../math/random.ts";
import { addScaled, difference, dot, indicesWhere, rowOf, sum } from "../../math/vectors.ts";
import { presentClasses } from "../../recipe/tally.ts";
import type { ClassLayout } from "./covariance.ts";
import { matrixScatter, type Scatter } from "./scatter.ts";

/** A covariance, and the weight of the rows behind it. */
export interface Group {
  readonly scatter: Scatter;
  readonly weight: number;
}

/** Less than this share of a column's variance is rounding. */
export const ROUNDING_SHARE = 1e-12;
/** The least variance that counts, for a column whose mean is 0. */
const LEAST_VARIANCE = 1e-20;
/** Two correlations that are closer than this are the same. */
const SAME_CORRELATION = 1e-11;

export class TotalSpread {
  /** Each column's variance within the classes, and over all rows. */
  readonly within: Float64Array;
  readonly variances: Float64Array;
  /** The columns that are not constant. */
  readonly varying: readonly number[];
  readonly #groups: readonly { scatter: Scatter; share: number }[];
  /** Each class's offset from the overall mean. */
  readonly #classes: readonly { offset: Float64Array; share: number }[];
  readonly #reporter: Reporter;

  constructor(groups: readonly Group[], layout: ClassLayout, reporter: Reporter) {
    const { encoding: { width, means }, classWeights, classMeans } = layout;
    const total = sum(classWeights);
    this.#reporter = reporter;
    this.#groups = groups.map(({ scatter, weight }) => ({ scatter, share: weight / total }));
    this.#classes = presentClasses(layout).map((k) => ({
      offset: difference(rowOf(classMeans, k, width), means),
      share: classWeights[k] / total,
    }));
    this.within = new Float64Array(width);
    for (const { scatter, share } of this.#groups) addScaled(this.within, share, scatter.variances());
    const variances = this.within.slice();
    for (const { offset, share } of this.#classes) addScaled(variances, share, offset.map((cell) => cell ** 2));
    this.variances = variances;
    this.varying = indicesWhere(
      width,
      (j) => variances[j] > Math.max(LEAST_VARIANCE, ROUNDING_SHARE * (variances[j] + means[j] ** 2)),
    );
  }

  get #standardUnits(): Float64Array {
    return this.variances.map((variance) => variance ** -0.5);
  }

  /** The columns that earlier ones do not explain. Every group must have its matrix. */
  independent(): number[] {
    const matrix = new Float64Array(this.variances.length ** 2);
    for (const { scatter, share } of this.#groups) addScaled(matrix, share, scatter.matrix!);
    for (const { offset, share } of this.#classes) addOuterProduct(matrix, share, offset);
    const correlations = matrixScatter(matrix, this.#reporter).of(this.varying, this.#standardUnits).matrix!;
    return new Cholesky(correlations, this.#reporter, ROUNDING_SHARE).independent.map((i) => this.varying[i]);
  }

  /** Copies of a column, in any unit, have its correlation with a random mix of all columns. Other columns never do. */
  withoutCopies(): number[] {
    const units = this.#standardUnits;
    const mix = new Float64Array(units.length);
    for (const j of this.varying) mix[j] = (1 + scrambled(j + 1)) * units[j];
    const covariances = new Float64Array(units.length);
    for (const { scatter, share } of this.#groups) addScaled(covariances, share, scatter.times(mix));
    for (const { offset, share } of this.#classes) addScaled(covariances, share * dot(offset, mix), offset);
    const marks = covariances.map((covariance, j) => Math.abs(covariance * units[j]));

    const sorted = this.varying.toSorted((a, b) => marks[a] - marks[b]);
    const kept: number[] = [];
    sorted.forEach((j, i) => {
      const isCopy = i > 0 && marks[j] - marks[sorted[i - 1]] < SAME_CORRELATION * (1 + marks[j]);
      kept.push(isCopy ? Math.min(j, kept.pop()!) : j);
    });
    return kept.sort((a, b) => a - b);
  }
}
