// Searching for the best subset of features, where the log-loss is taken to be quadratic in the unknowns.
//
// With A = the Hessian + the penalty, and b = A x - the gradient at x, the best unknowns for any subset S are A_SS^-1 b_S.
// The subset is judged by the logarithm of its evidence, which for a penalty of 1 is
//
//   b_S' A_SS^-1 b_S / 2 - ln det(A_SS) / 2
//
// The first part is how much it lowers the loss. The second is the Occam factor, its charge for the weights that it needs,
// which keeps a column of many labels from winning by chance. The sweep operator updates A and b when an unknown joins the
// subset or leaves it, so no subset is ever fitted.
//
// Sources: Goodnight, "A tutorial on the SWEEP operator" (1979); Miller, Subset Selection in Regression (2002), chapter 3.
import { checkStop } from "../../core/stop.ts";
import { submatrix } from "../../math/matrices.ts";
import { addScaled, greatest, pick, rowOf } from "../../math/vectors.ts";

/** A and b of one class. A is symmetric, and is held in full. */
export interface QuadraticLoss {
  readonly matrix: Float64Array;
  readonly vector: Float64Array;
}

export interface Candidate {
  /** Its unknowns in A and b. */
  readonly places: readonly number[];
  /** For a feature too wide to be in A: its log evidence, which is taken not to depend on the others. */
  readonly ownEvidence?: number;
}

/** An exchange must gain this much, so that two features that are alike do not change places for ever. */
const LEAST_GAIN = 1e-6;

/** The formula above for one unknown. */
export function evidenceOfOne(b: number, a: number): number {
  return (b ** 2 / a - Math.log(Math.abs(a))) / 2;
}

/** Moves unknown `k` into the subset or out of it, in place. Its diagonal cell is negative while it is inside. */
function sweep({ matrix, vector }: QuadraticLoss, k: number): void {
  const size = vector.length;
  const pivot = matrix[k * size + k];
  const pivotRow = rowOf(matrix, k, size).slice();
  for (let i = 0; i < size; i++) {
    if (i === k) continue;
    addScaled(rowOf(matrix, i, size), -pivotRow[i] / pivot, pivotRow);
    vector[i] -= pivotRow[i] / pivot * vector[k];
    matrix[i * size + k] = matrix[k * size + i] = pivotRow[i] / Math.abs(pivot);
  }
  vector[k] /= Math.abs(pivot);
  matrix[k * size + k] = -1 / pivot;
}

/** The change in the log evidence if a candidate joins the subset or, if it is inside, leaves it. */
function changeBy(losses: readonly QuadraticLoss[], places: readonly number[]): number {
  let change = 0;
  for (const { matrix, vector } of losses) {
    const own = { matrix: submatrix(matrix, vector.length, places), vector: pick(vector, places) };
    places.forEach((_, k) => {
      change += evidenceOfOne(own.vector[k], own.matrix[k * places.length + k]);
      sweep(own, k);
    });
  }
  return change;
}

/**
 * The places of `count` candidates, among them those that are `forced`. They are added one at a time (forward selection),
 * and then each is exchanged for any better one (sequential replacement). It writes over the losses.
 */
export function bestSubset(
  losses: readonly QuadraticLoss[],
  candidates: readonly Candidate[],
  count: number,
  forced: readonly number[],
): number[] {
  const chosen = new Set<number>();
  const toggle = (c: number): void => {
    checkStop();
    for (const loss of losses) for (const k of candidates[c].places) sweep(loss, k);
    if (!chosen.delete(c)) chosen.add(c);
  };
  const gains = (): number[] =>
    candidates.map(({ places, ownEvidence }, c) => chosen.has(c) ? -Infinity : ownEvidence ?? changeBy(losses, places));
  forced.forEach(toggle);
  while (chosen.size < Math.min(count, candidates.length)) toggle(greatest(gains(), 1)[0]);
  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (const c of [...chosen].filter((c) => !forced.includes(c))) {
      toggle(c);
      const all = gains();
      const [best] = greatest(all, 1);
      const isBetter = all[best] > all[c] + LEAST_GAIN * (1 + Math.abs(all[c]));
      toggle(isBetter ? best : c);
      hasChanged ||= isBetter;
    }
  }
  return [...chosen];
}
