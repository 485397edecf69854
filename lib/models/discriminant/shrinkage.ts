// Making covariances fit to invert: columns that add nothing go, and what is still singular or unsure is shrunk.
// Shrinking by an amount a turns S into (1 - a) S + a (its mean variance) I, for columns that are scaled to like size.
import type { Reporter } from "../../core/reporter.ts";
import { Cholesky } from "../../math/cholesky.ts";
import { pick, sum } from "../../math/vectors.ts";
import { type Group, ROUNDING_SHARE, TotalSpread } from "./columns.ts";
import type { ClassLayout } from "./covariance.ts";
import type { Inverse, Scatter } from "./scatter.ts";

export interface InversionOptions {
  /** The amount, if the user gave one. */
  readonly shrinkage?: number;
  /** Otherwise a covariance is shrunk only if it is singular, or has fewer rows than this for each column. */
  readonly rowsPerColumn: number;
  /** A group's own units, from those that suit the pooled covariance. */
  readonly ownUnits?: (group: number, units: Float64Array) => Float64Array;
}

export interface Inverted {
  /** The encoded columns in use. */
  readonly columns: readonly number[];
  readonly groups: readonly InvertedGroup[];
}

/** The inverse is of the columns in use, each multiplied by its unit. */
export interface InvertedGroup {
  readonly inverse: Inverse;
  readonly units: Float64Array;
  /** ln |S| in the pooled units, which are the same for every group. */
  readonly logDeterminant: number;
  readonly shrinkage: number;
}

/** A singular covariance is shrunk by at least this, and a scaled variance under it counts as none. */
const LEAST_SHRINKAGE = 1e-8;
/** A variance that is 0 is taken to be one part in the rows' number, up to so many rows. */
const MOST_ROWS_COUNTED = { column: 1e6, group: 1e3 };

/** Oracle approximating shrinkage (Chen, Wiesel, Eldar and Hero, 2010). */
function oracleShrinkage(scatter: Scatter, rows: number): number {
  const trace = sum(scatter.variances());
  const squares = scatter.squares();
  const spread = (rows + 1) * (squares - trace ** 2 / scatter.size);
  return spread > 0 ? Math.min(1, (squares + trace ** 2) / spread) : 1;
}

function isRegular(scatter: Scatter, reporter: Reporter): boolean {
  return scatter.variances().every((variance) => variance > LEAST_SHRINKAGE) &&
    new Cholesky(scatter.matrix!, reporter, ROUNDING_SHARE).independent.length === scatter.size;
}

/** 1 over each column's deviation within the classes. One that has none stays finite, and outweighs the others. */
function pooledUnits({ within, variances }: TotalSpread, rows: number): Float64Array {
  const leastShare = 1 / Math.min(rows + 1, MOST_ROWS_COUNTED.column);
  return variances.map((variance, j) => 1 / Math.sqrt(Math.max(within[j], leastShare * variance)));
}

export function invert(
  groups: readonly Group[],
  layout: ClassLayout,
  options: InversionOptions,
  reporter: Reporter,
): Inverted {
  const { shrinkage, rowsPerColumn, ownUnits } = options;
  const spread = new TotalSpread(groups, layout, reporter);
  const common = pooledUnits(spread, sum(layout.classWeights));
  const units = groups.map((_, g) => ownUnits?.(g, common) ?? common);

  const basis = groups.every(({ scatter }) => scatter.matrix) ? spread.independent() : undefined;
  const needsShrinking = groups.map(({ scatter, weight }, g) => {
    if (!basis) return true;
    const isUnsure = shrinkage === undefined ? weight < rowsPerColumn * basis.length : shrinkage > 0;
    return isUnsure || !isRegular(scatter.of(basis, units[g]), reporter);
  });
  // With few rows, columns explain each other by accident, so only outright copies go.
  const columns = needsShrinking.every(Boolean) ? spread.withoutCopies() : basis!;

  const inverted = groups.map(({ scatter, weight }, g): InvertedGroup => {
    const own = scatter.of(columns, units[g]);
    const meanVariance = own.size > 0 ? sum(own.variances()) / own.size : 0;
    const level = Math.max(meanVariance, 1 / Math.min(weight + 1, MOST_ROWS_COUNTED.group));
    const amount = needsShrinking[g] ? Math.max(LEAST_SHRINKAGE, shrinkage ?? oracleShrinkage(own, weight)) : 0;
    const inverse = own.inverse(1 - amount, amount * level);
    const logStretch = sum(columns.map((j) => Math.log(units[g][j] / common[j])));
    return {
      inverse,
      units: pick(units[g], columns),
      logDeterminant: inverse.logDeterminant - 2 * logStretch,
      shrinkage: amount,
    };
  });
  return { columns, groups: inverted };
}
