// A column's cells as codes of the labels that a model knows.
import { labelParser } from "../schema/apply/labels.ts";
import type { Notation } from "../schema/notation/notation.ts";
import { type Codes, type Field, newCodes, renumber } from "./columns.ts";
import { asLabels } from "./labels.ts";

export function sameLabels(a: readonly string[] | undefined, b: readonly string[]): boolean {
  return a === b || (a?.length === b.length && a.every((label, code) => label === b[code]));
}

/**
 * A column's cells as codes of `known`, and the labels that are not among them. Those get the codes after `known`, and
 * missing the code after theirs. `trained` is how the training data wrote the column, and `own` how this table does.
 */
export function recode(
  field: Field,
  rows: number,
  known: readonly string[],
  trained: Notation = {},
  own: Notation = {},
): { codes: Codes; unknown: string[] } {
  const { attribute: { values }, column } = asLabels(field, rows);
  // Where nothing was ticked, a table that was not read as boxes has missing cells.
  const ofGaps = own.blank === undefined ? trained.blank ?? null : null;
  if (sameLabels(values, known) && ofGaps === null) return { codes: column, unknown: [] };
  const isUsed = new Uint8Array(values.length + 1);
  for (let row = 0; row < rows; row++) isUsed[column[row]] = 1;
  const labelOf = labelParser(known, trained);
  const labels = [
    ...values.map((value, code) => isUsed[code] ? labelOf(value === own.blank ? "" : value) : null),
    ofGaps,
  ];
  const places = new Map<string | null, number>(known.map((label, place) => [label, place]));
  const unknown = [...new Set(labels)].filter((label): label is string => label !== null && !places.has(label));
  for (const label of [...unknown, null]) places.set(label, places.size);
  const newCodeOf = Uint32Array.from(labels, (label) => places.get(label)!);
  const codes = renumber(column, newCodeOf, newCodes(places.size - 1, rows));
  return { codes, unknown };
}
