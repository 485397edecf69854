// The terms of sparse columns, which visit the stored cells alone. Arrays per row hold one cell per output.
import type { Column, SparseColumn } from "../../data/columns.ts";
import type { Bag } from "../../data/schema.ts";
import { infiniteValue } from "../contract/moments.ts";
import { standardised, type Term, termValue } from "./terms.ts";
import { addWordProducts } from "./word_products.ts";

/** Stored cells add their difference from a cell of 0, which is exact only while the term of 0 is modest. */
export function suitsSparse(term: Term, outputs: number): boolean {
  for (let k = 0; k < outputs; k++) if (!(Math.abs(termValue(term, 0, k, outputs)) < 1e6)) return false;
  return !("scale" in term) || Math.abs(term.center * term.scale) < 1e3;
}

/** Adds what every row gets to `start`, and the rest to each row's `totals`. */
export function addSparseTerm(
  start: Float64Array,
  totals: Float64Array,
  name: string,
  input: Column | Bag,
  term: Term,
): void {
  const outputs = start.length, column = input as SparseColumn;
  if (term.kind === "words") return addWordProducts(input as Bag, term.table, totals, outputs, false);
  for (let k = 0; k < outputs; k++) {
    const ofZero = termValue(term, 0, k, outputs);
    start[k] += ofZero;
    for (let e = column.start; e < column.end; e++) {
      if (Math.abs(column.values[e]) === Infinity) throw infiniteValue(name);
      totals[column.rows[e] * outputs + k] += termValue(term, column.values[e], k, outputs) - ofZero;
    }
  }
}

/** The gradient of a term's table, given each row's `residuals` and their `sums`. */
export function sparseGradient(
  input: Column | Bag,
  term: Term,
  residuals: Float64Array,
  sums: Float64Array,
): Float64Array {
  const outputs = sums.length, gradient = new Float64Array(term.table.length);
  const add = (line: number, amount: number, row: number): void => {
    for (let k = 0; k < outputs; k++) gradient[line * outputs + k] += amount * residuals[row * outputs + k];
  };
  if (term.kind === "words") {
    addWordProducts(input as Bag, gradient, residuals, outputs, true);
    return gradient;
  }
  const { rows, values, start, end } = input as SparseColumn;
  const ofZero = "scale" in term ? standardised(0, term.center, term.scale) : 1;
  sums.forEach((sum, k) => gradient[k] = ofZero * sum);
  for (let e = start; e < end; e++) {
    const missing = Number.isNaN(values[e]);
    if ("scale" in term) add(0, (missing ? 0 : standardised(values[e], term.center, term.scale)) - ofZero, rows[e]);
    else {
      add(0, -1, rows[e]);
      add(missing ? gradient.length / outputs - 1 : values[e], 1, rows[e]);
    }
  }
  return gradient;
}
