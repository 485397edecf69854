// The terms of sparse columns, which visit the stored cells alone. Arrays per row hold one cell per output.
import type { SparseColumn } from "../../data/columns.ts";
import { standardised } from "../../math/moments.ts";
import { addScaled } from "../../math/vectors.ts";
import { type Term, termValue } from "../../predict/terms.ts";
import type { Input } from "../../recipe/batch.ts";
import type { NumbersStep, RecipeStep } from "../../recipe/step.ts";

/** Stored cells add their difference from a cell of 0, which is exact only while that cell's term and z are modest. */
const MODEST = { term: 1e6, z: 1e3 };

export function suitsSparse(term: Term, step: RecipeStep, outputs: number): boolean {
  for (let k = 0; k < outputs; k++) {
    if (!(Math.abs(termValue(term, step, 0, k, outputs)) < MODEST.term)) return false;
  }
  return step.form !== "numbers" || Math.abs(step.center * step.scale) < MODEST.z;
}

/** Adds what every row gets to `common`, and the rest to each row's own scores. */
export function addSparseTerm(
  common: Float64Array,
  ofRows: Float64Array,
  term: Term,
  step: RecipeStep,
  input: Input,
): void {
  const outputs = common.length;
  const { rows, values, start, end } = input as SparseColumn;
  for (let k = 0; k < outputs; k++) {
    const ofZero = termValue(term, step, 0, k, outputs);
    common[k] += ofZero;
    for (let e = start; e < end; e++) {
      ofRows[rows[e] * outputs + k] += termValue(term, step, values[e], k, outputs) - ofZero;
    }
  }
}

/** The gradient of a linear term, shaped like its table, from each row's `residuals` and their `sums`. */
export function sparseGradient(
  step: RecipeStep,
  input: Input,
  residuals: Float64Array,
  sums: Float64Array,
): Float64Array {
  const outputs = sums.length;
  const { rows, values, start, end } = input as SparseColumn;
  const gradient = new Float64Array((step.form === "codes" ? step.labels.length + 1 : 1) * outputs);
  const add = (line: number, amount: number, row: number): void => {
    for (let k = 0; k < outputs; k++) gradient[line * outputs + k] += amount * residuals[row * outputs + k];
  };
  if (step.form === "codes") {
    // Every row starts at the first label, and each stored cell moves one away from it.
    gradient.set(sums);
    for (let e = start; e < end; e++) {
      add(0, -1, rows[e]);
      add(Number.isNaN(values[e]) ? step.labels.length : values[e], 1, rows[e]);
    }
    return gradient;
  }
  const { center, scale } = step as NumbersStep;
  const zOfZero = standardised(0, center, scale);
  addScaled(gradient, zOfZero, sums);
  for (let e = start; e < end; e++) {
    const z = Number.isNaN(values[e]) ? 0 : standardised(values[e], center, scale);
    add(0, z - zOfZero, rows[e]);
  }
  return gradient;
}
