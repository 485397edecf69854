// The weight, mean and standard deviation of a numeric column within each class.
import { type Column, isSparse, type SparseColumn } from "../../data/columns.ts";
import type { TrainingBatch } from "../../data/schema.ts";
import { largestSize } from "../../math/vectors.ts";
import { ClasslabError } from "../../support/errors.ts";
import { quote } from "../../support/text.ts";

/** Deviations are kept, not variances, because the square of a very large or very small number does not fit. */
export interface Moments {
  weight: number;
  mean: number;
  deviation: number;
}

export const NO_MOMENTS: Moments = { weight: 0, mean: 0, deviation: 0 };

export function infiniteValue(column: string): ClasslabError {
  return new ClasslabError(`Column ${quote(column)} has an infinite value. Make it a finite number, or missing.`);
}

/** The moments of two groups of rows together (Chan, Golub and LeVeque). */
export function pooled(a: Moments, b: Moments): Moments {
  if (a.weight === 0 || b.weight === 0) return a.weight === 0 ? b : a;
  const weight = a.weight + b.weight, rootA = Math.sqrt(a.weight / weight), rootB = Math.sqrt(b.weight / weight);
  const halfGap = b.mean / 2 - a.mean / 2, halfMove = halfGap * (b.weight / weight);
  return {
    weight,
    mean: a.mean + halfMove + halfMove,
    deviation: Math.hypot(a.deviation * rootA, b.deviation * rootB, 2 * rootA * rootB * halfGap),
  };
}

/** A batch's rows in runs of one class, so that a run's sums stay in registers. */
export interface ClassRuns {
  order: Uint32Array;
  /** Run r ends at `ends[r]`, and its class is r modulo the number of classes. */
  ends: Uint32Array;
}

/** Rows are sorted by class within blocks of this size, which stay in the processor's cache. */
const BLOCK_BITS = 12;

export function classRuns({ classes, rows }: TrainingBatch, count: number): ClassRuns {
  const order = new Uint32Array(rows), ends = new Uint32Array(((rows >> BLOCK_BITS) + 1) * count + 1);
  for (let i = 0; i < rows; i++) ends[(i >> BLOCK_BITS) * count + classes[i] + 1]++;
  for (let r = 1; r < ends.length; r++) ends[r] += ends[r - 1];
  for (let i = 0; i < rows; i++) order[ends[(i >> BLOCK_BITS) * count + classes[i]]++] = i;
  return { order, ends };
}

// Four cells per class: a shift, then the sums of d and d^2 for d = unit * x - shift, then the weight of the gaps.
// The shift is one of the class's own values, so values near 1e9 keep their spread.
function denseSums(
  cells: Float64Array,
  { order, ends }: ClassRuns,
  weights: Float64Array | undefined,
  count: number,
  unit: number,
): Float64Array {
  const sums = new Float64Array(4 * count).map((_, at) => at % 4 ? 0 : NaN);
  for (let run = 0, i = 0; run < ends.length; run++) {
    const at = 4 * (run % count), end = ends[run];
    let shift = sums[at], first = 0, second = 0, gaps = 0;
    for (let next = i; next < end && shift !== shift; next++) shift = sums[at] = cells[order[next]] * unit;
    for (; i < end; i++) {
      const row = order[i], d = cells[row] * unit - shift, weight = weights ? weights[row] : 1;
      if (d === d) {
        first += weight * d;
        second += weight * d * d;
      } else gaps += weight;
    }
    sums[at + 1] += first;
    sums[at + 2] += second;
    sums[at + 3] += gaps;
  }
  return sums;
}

function sparseSums(
  cells: SparseColumn,
  { classes, weights }: TrainingBatch,
  count: number,
  unit: number,
): Float64Array {
  const sums = new Float64Array(4 * count);
  for (let e = cells.start; e < cells.end; e++) {
    const row = cells.rows[e], at = 4 * classes[row], x = cells.values[e] * unit, weight = weights ? weights[row] : 1;
    if (x !== x) sums[at + 3] += weight;
    else [sums[at + 1], sums[at + 2]] = [sums[at + 1] + weight * x, sums[at + 2] + weight * x * x];
  }
  return sums;
}

/** Each class's moments over the cells present. `totals` is each class's weight in the batch. */
export function classMoments(
  name: string,
  column: Column,
  batch: TrainingBatch,
  totals: Float64Array,
  runs: () => ClassRuns,
): Moments[] {
  const sumUp = (unit: number): Float64Array =>
    isSparse(column)
      ? sparseSums(column, batch, totals.length, unit)
      : denseSums(column as Float64Array, runs(), batch.weights, totals.length, unit);
  let unit = 1, sums = sumUp(unit);
  const squares = totals.reduce((total, _, k) => total + sums[4 * k + 2], 0);
  if (!(squares > 1e-200 && squares < 1e200) || sums.includes(Infinity) || sums.includes(-Infinity)) {
    const size = largestSize(
      isSparse(column) ? column.values.subarray(column.start, column.end) : column as Float64Array,
    );
    if (size === Infinity) throw infiniteValue(name);
    // A power of two brings the squares into range without rounding anything.
    if (size > 1e50 || (size > 0 && size < 1e-50)) {
      sums = sumUp(unit = 2 ** -Math.max(-1000, Math.floor(Math.log2(size))));
    }
  }
  return Array.from(totals, (total, k) => {
    const weight = total - sums[4 * k + 3], offset = sums[4 * k + 1] / weight;
    if (!(weight > 0) || Number.isNaN(sums[4 * k])) return NO_MOMENTS;
    const variance = Math.max(0, sums[4 * k + 2] / weight - offset ** 2);
    return { weight, mean: (sums[4 * k] + offset) / unit, deviation: Math.sqrt(variance) / unit };
  });
}
