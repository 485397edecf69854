// The terms of sparse columns, which visit the stored cells alone. Arrays per row hold one cell per output.
import type { SparseColumn } from "../../data/columns.ts";
import { standardised } from "../../math/moments.ts";
import { addScaled } from "../../math/vectors.ts";
import { type CellTerm, termValue } from "../../predict/terms.ts";

export interface SparseTerm {
  readonly term: CellTerm;
  readonly column: SparseColumn;
}

/** Stored cells add their difference from a cell of 0, which is exact only while that cell's term and z are modest. */
const MODEST = { term: 1e6, z: 1e3 };

export function suitsSparse(term: CellTerm, outputs: number): boolean {
  for (let k = 0; k < outputs; k++) {
    if (!(Math.abs(termValue(term, 0, k, outputs)) < MODEST.term)) return false;
  }
  return term.kind === "lookup" || Math.abs(term.step.center * term.step.scale) < MODEST.z;
}

/** Adds what every row gets to `common`, and the rest to each row's own scores. */
export function addSparseTerm(common: Float64Array, ofRows: Float64Array, { term, column }: SparseTerm): void {
  const outputs = common.length;
  const { rows, values, start, end } = column;
  for (let k = 0; k < outputs; k++) {
    const ofZero = termValue(term, 0, k, outputs);
    common[k] += ofZero;
    for (let e = start; e < end; e++) ofRows[rows[e] * outputs + k] += termValue(term, values[e], k, outputs) - ofZero;
  }
}

/** The gradient of a linear term, shaped like its table, from each row's `residuals` and their `sums`. */
export function sparseGradient(
  { term: { step }, column }: SparseTerm,
  residuals: Float64Array,
  sums: Float64Array,
): Float64Array {
  const outputs = sums.length;
  const { rows, values, start, end } = column;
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
  const { center, scale } = step;
  const zOfZero = standardised(0, center, scale);
  addScaled(gradient, zOfZero, sums);
  for (let e = start; e < end; e++) {
    const z = Number.isNaN(values[e]) ? 0 : standardised(values[e], center, scale);
    add(0, z - zOfZero, rows[e]);
  }
  return gradient;
}
