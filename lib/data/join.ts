// Chunks of rows as one.
import { sum } from "../math/vectors.ts";
import type { Attribute } from "../schema/attribute.ts";
import {
  type Column,
  dense,
  type Field,
  isSparse,
  newCodes,
  renumber,
  SparseBuilder,
  type SparseColumn,
} from "./columns.ts";
import { Dataset } from "./dataset.ts";
import { textCells } from "./labels.ts";

export function joinColumns(parts: readonly Column[], sizes: readonly number[], labels?: number): Column {
  const whole = labels === undefined ? new Float64Array(sum(sizes)) : newCodes(labels, sum(sizes));
  let first = 0;
  parts.forEach((part, i) => {
    whole.set(dense(part, sizes[i], labels) as Float64Array, first);
    first += sizes[i];
  });
  return whole;
}

export function joinSparse(parts: readonly SparseColumn[], sizes: readonly number[]): SparseColumn {
  const builder = new SparseBuilder();
  let first = 0;
  parts.forEach(({ rows, values, start, end }, part) => {
    for (let e = start; e < end; e++) builder.add(first + rows[e], 0, values[e]);
    first += sizes[part];
  });
  return builder.finish(1)[0];
}

/** Chunks of a test file may each have met other labels. */
function joinLabels(fields: readonly Field[], sizes: readonly number[]): Field {
  const values = [...new Set(fields.flatMap(({ attribute }) => attribute.values!))];
  const codeOf = new Map(values.map((label, code) => [label, code]));
  const parts = fields.map(({ attribute, column }, i) => {
    const newCodeOf = Uint32Array.from([...attribute.values!.map((label) => codeOf.get(label)!), values.length]);
    return renumber(dense(column, sizes[i], attribute.values!.length), newCodeOf, newCodes(values.length, sizes[i]));
  });
  const attribute: Attribute = { name: fields[0].attribute.name, type: "nominal", values };
  return { attribute, column: joinColumns(parts, sizes, values.length) };
}

function joinFields(fields: readonly Field[], sizes: readonly number[]): Field {
  const [{ attribute }] = fields;
  if (attribute.values) return joinLabels(fields, sizes);
  const parts = fields.map(({ column }) => column);
  if (attribute.type === "string") {
    return {
      attribute,
      column: fields.flatMap((field, i) => textCells(field, sizes[i])),
    };
  }
  return { attribute, column: parts.every(isSparse) ? joinSparse(parts, sizes) : joinColumns(parts, sizes) };
}

/** The weights of all the rows, unless no chunk has any. */
export function joinWeights(chunks: readonly { rows: number; weights?: Float64Array }[]): Float64Array | undefined {
  if (!chunks.some(({ weights }) => weights)) return undefined;
  const parts = chunks.map(({ weights, rows }) => weights ?? new Float64Array(rows).fill(1));
  return dense(joinColumns(parts, chunks.map(({ rows }) => rows)), sum(chunks.map(({ rows }) => rows)));
}

/** The chunks of a stream, of which there must be one at least. */
export function joinTables(chunks: readonly Dataset[]): Dataset {
  if (chunks.length === 1) return chunks[0];
  const all = chunks.map(({ parts }) => parts);
  const sizes = all.map(({ rows }) => rows);
  const fields = all[0].fields.map((_, j) => joinFields(all.map(({ fields }) => fields[j]), sizes));
  return new Dataset({ ...all[0], fields, rows: sum(sizes), weights: joinWeights(all), copies: undefined });
}
