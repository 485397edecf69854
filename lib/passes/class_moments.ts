// The weight, mean and standard deviation of numeric columns within each class.
import { infiniteValue } from "../core/errors.ts";
import { type Column, isSparse, type SparseColumn } from "../data/columns.ts";
import { type Moments, NO_MOMENTS } from "../math/moments.ts";
import { largestSize, range, sum } from "../math/vectors.ts";
import type { TrainingBatch } from "../recipe/batch.ts";

/**
 * A cell for each class, of d = unit * x - shift. The shift is one of the class's own values, so that values near 1e9
 * keep their spread, and values that all agree have none.
 */
interface ShiftedSums {
  /** NaN until the class has had a value. */
  readonly shifts: Float64Array;
  /** The sum of weight * d. */
  readonly firsts: Float64Array;
  /** The sum of weight * d^2. */
  readonly seconds: Float64Array;
  /** The weight of the rows that lack a value. */
  readonly gaps: Float64Array;
}

/** A batch's rows in runs of one class, so that a run's sums stay in registers. */
interface ClassRuns {
  readonly order: Uint32Array;
  /** Run r ends at `ends[r]`, and its class is r modulo the number of classes. */
  readonly ends: Uint32Array;
}

/** Rows are sorted by class within blocks of 2 to this power, which stay in the processor's cache. */
const BLOCK_BITS = 12;
/** Outside these sizes, squares come near to overflowing or vanishing. */
const SAFE_SIZE = { least: 1e-50, most: 1e50 };

/** A power of two that brings the squares of numbers up to `size` into range, without rounding anything. */
export function safeUnit(size: number): number {
  const isSafe = size === 0 || (size >= SAFE_SIZE.least && size <= SAFE_SIZE.most);
  return isSafe ? 1 : 2 ** -Math.max(-1000, Math.floor(Math.log2(size)));
}

/** From the sums of weight * d and of weight * d^2, where d = unit * x - shift. */
export function shiftedMoments(weight: number, shift: number, first: number, second: number, unit: number): Moments {
  if (!(weight > 0) || Number.isNaN(shift)) return NO_MOMENTS;
  const offset = first / weight;
  const variance = Math.max(0, second / weight - offset ** 2);
  return { weight, mean: (shift + offset) / unit, deviation: Math.sqrt(variance) / unit };
}

function emptySums(classCount: number): ShiftedSums {
  const cells = (): Float64Array => new Float64Array(classCount);
  return { shifts: cells().fill(NaN), firsts: cells(), seconds: cells(), gaps: cells() };
}

/** A counting sort. */
function classRuns({ classes, rows }: TrainingBatch, classCount: number): ClassRuns {
  const order = new Uint32Array(rows);
  const ends = new Uint32Array(((rows >> BLOCK_BITS) + 1) * classCount + 1);
  for (let i = 0; i < rows; i++) ends[(i >> BLOCK_BITS) * classCount + classes[i] + 1]++;
  for (let run = 1; run < ends.length; run++) ends[run] += ends[run - 1];
  for (let i = 0; i < rows; i++) order[ends[(i >> BLOCK_BITS) * classCount + classes[i]]++] = i;
  return { order, ends };
}

/** The usual run has no weights and no gaps, and is summed without a test for either. Returns false if it had a gap. */
function addPlainRun(
  sums: ShiftedSums,
  k: number,
  cells: Float64Array,
  order: Uint32Array,
  start: number,
  end: number,
): boolean {
  const shift = sums.shifts[k];
  // Each addition waits for the one before it, so even and odd rows have sums of their own.
  const last = (end - start) % 2 === 1 ? cells[order[end - 1]] - shift : 0;
  let first = last;
  let second = last * last;
  let oddFirst = 0;
  let oddSecond = 0;
  for (let i = start + 1; i < end; i += 2) {
    const even = cells[order[i - 1]] - shift;
    const odd = cells[order[i]] - shift;
    first += even;
    second += even * even;
    oddFirst += odd;
    oddSecond += odd * odd;
  }
  first += oddFirst;
  second += oddSecond;
  if (Number.isNaN(first)) return false;
  sums.firsts[k] += first;
  sums.seconds[k] += second;
  return true;
}

function addDense(
  sums: ShiftedSums,
  cells: Float64Array,
  { order, ends }: ClassRuns,
  weights: Float64Array | undefined,
  unit: number,
): void {
  const { shifts, firsts, seconds, gaps } = sums;
  let mayBePlain = !weights && unit === 1;
  for (let run = 0; run < ends.length; run++) {
    const k = run % shifts.length;
    const start = run === 0 ? 0 : ends[run - 1];
    const end = ends[run];
    for (let i = start; i < end && Number.isNaN(shifts[k]); i++) shifts[k] = cells[order[i]] * unit;
    mayBePlain &&= addPlainRun(sums, k, cells, order, start, end);
    if (mayBePlain) continue;
    const shift = shifts[k];
    let first = 0;
    let second = 0;
    let missing = 0;
    for (let i = start; i < end; i++) {
      const d = cells[order[i]] * unit - shift;
      const weight = weights ? weights[order[i]] : 1;
      if (Number.isNaN(d)) {
        missing += weight;
      } else {
        first += weight * d;
        second += weight * d * d;
      }
    }
    firsts[k] += first;
    seconds[k] += second;
    gaps[k] += missing;
  }
}

function addSparse(
  sums: ShiftedSums,
  cells: SparseColumn,
  batch: TrainingBatch,
  classWeights: Float64Array,
  unit: number,
): void {
  const { shifts, firsts, seconds, gaps } = sums;
  const stored = new Float64Array(classWeights.length);
  const add = (k: number, value: number, weight: number): void => {
    if (Number.isNaN(shifts[k])) shifts[k] = value;
    const d = value - shifts[k];
    firsts[k] += weight * d;
    seconds[k] += weight * d * d;
  };
  for (let e = cells.start; e < cells.end; e++) {
    const k = batch.classes[cells.rows[e]];
    const weight = batch.weights ? batch.weights[cells.rows[e]] : 1;
    stored[k] += weight;
    if (Number.isNaN(cells.values[e])) gaps[k] += weight;
    else add(k, cells.values[e] * unit, weight);
  }
  // The cells that are not stored are zeros.
  classWeights.forEach((total, k) => total > stored[k] && add(k, 0, total - stored[k]));
}

/** Finds the moments of one batch's columns. */
export class MomentFinder {
  readonly #batch: TrainingBatch;
  readonly #classWeights: Float64Array;
  #runs: ClassRuns | undefined;

  /** `classWeights` is each class's weight in the batch. */
  constructor(batch: TrainingBatch, classWeights: Float64Array) {
    this.#batch = batch;
    this.#classWeights = classWeights;
  }

  #sumUp(column: Column, unit: number): ShiftedSums {
    const classCount = this.#classWeights.length;
    const sums = emptySums(classCount);
    if (isSparse(column)) {
      addSparse(sums, column, this.#batch, this.#classWeights, unit);
    } else {
      this.#runs ??= classRuns(this.#batch, classCount);
      addDense(sums, column as Float64Array, this.#runs, this.#batch.weights, unit);
    }
    return sums;
  }

  /** Each class's moments over the cells that are present. */
  of(name: string, column: Column): Moments[] {
    let unit = 1;
    let sums = this.#sumUp(column, unit);
    const squares = sum(sums.seconds);
    const isSafe = squares > SAFE_SIZE.least ** 4 && squares < SAFE_SIZE.most ** 4;
    if (!isSafe || largestSize(sums.shifts) === Infinity) {
      const size = largestSize(
        isSparse(column) ? column.values.subarray(column.start, column.end) : column as Float64Array,
      );
      if (size === Infinity) throw infiniteValue(name);
      unit = safeUnit(size);
      if (unit !== 1) sums = this.#sumUp(column, unit);
    }
    return range(this.#classWeights.length).map((k) => {
      const weight = this.#classWeights[k] - sums.gaps[k];
      return shiftedMoments(weight, sums.shifts[k], sums.firsts[k], sums.seconds[k], unit);
    });
  }
}
