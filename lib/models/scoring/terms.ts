// Naive Bayes, logistic regression and LDA all score a row as a start plus one term per feature.
import { type Column, storedAt } from "../../data/columns.ts";
import type { Bag, Batch, Schema } from "../../data/schema.ts";
import { rowOf } from "../../math/vectors.ts";
import type { Share } from "../contract/predictions.ts";

/** Each table is lines of one cell per output. For numbers, z = (x - center) * scale, and a gap adds nothing. */
export type Term =
  /** A line for each label, then one for missing. */
  | { kind: "labels"; table: Float64Array }
  /** A line for each word, which is multiplied by its count. */
  | { kind: "words"; table: Float64Array }
  /** One line of slopes: slope * z. */
  | { kind: "line"; table: Float64Array; center: number; scale: number }
  /** Not lines, but a mean, a curve and a peak per output: peak + curve * (z - mean)^2. */
  | { kind: "bell"; table: Float64Array; center: number; scale: number };

/** A score function. */
export interface Additive {
  /** Each output's prior or bias. */
  start: Float64Array;
  /** In the order of the features. */
  terms: readonly Term[];
}

/** Held within 1e100, as in the kernels, so that squares stay finite. */
export function standardised(x: number, center: number, scale: number): number {
  return Math.max(-1e100, Math.min(1e100, (x / 2 - center / 2) * scale * 2));
}

/** What a cell adds to one of `outputs` scores. The cell is a number or a code, and NaN if it is missing. */
export function termValue(term: Term, cell: number, output: number, outputs: number): number {
  const { table } = term;
  if (!("scale" in term)) return table[(Number.isNaN(cell) ? table.length - outputs : cell * outputs) + output];
  if (Number.isNaN(cell)) return 0;
  const z = standardised(cell, term.center, term.scale);
  if (term.kind === "line") return table[output] * z;
  return table[3 * output + 2] + table[3 * output + 1] * (z - table[3 * output]) ** 2;
}

/** The terms of the first row, one by one. */
export function sharesOf({ start, terms }: Additive, startName: string, schema: Schema, batch: Batch): Share[] {
  const shares = terms.flatMap((term, j): Share[] => {
    const { name: feature, values } = schema.features[j];
    if (term.kind !== "words") {
      const cell = storedAt(batch.inputs[j] as Column, 0) as number;
      return [{ feature, amounts: start.map((_, k) => termValue(term, cell, k, start.length)) }];
    }
    const { words, columns } = batch.inputs[j] as Bag;
    return columns.flatMap((column, i) => {
      const count = storedAt(column, 0) as number, line = rowOf(term.table, words[i], start.length);
      return count ? [{ feature, word: values![words[i]], amounts: line.map((amount) => amount * count) }] : [];
    });
  });
  return [{ feature: startName, amounts: start }, ...shares];
}
