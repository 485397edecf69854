// The chunks of a sample as one batch.
import { LIMITS } from "../core/limits.ts";
import {
  type Codes,
  type Column,
  dense,
  isSparse,
  newCodes,
  SparseBuilder,
  type SparseColumn,
} from "../data/columns.ts";
import { range, sum } from "../math/vectors.ts";
import { gatherBag } from "./bag.ts";
import { bagAt, columnAt, type Input, type TrainingBatch } from "./batch.ts";
import type { RecipeStep } from "./step.ts";

function joinColumns(parts: readonly Column[], sizes: readonly number[], labels?: number): Column {
  const whole = labels === undefined ? new Float64Array(sum(sizes)) : newCodes(labels, sum(sizes));
  let first = 0;
  parts.forEach((part, i) => {
    whole.set(dense(part, sizes[i], labels) as Float64Array, first);
    first += sizes[i];
  });
  return whole;
}

function joinSparse(parts: readonly SparseColumn[], sizes: readonly number[]): SparseColumn {
  const builder = new SparseBuilder();
  let first = 0;
  parts.forEach(({ rows, values, start, end }, part) => {
    for (let e = start; e < end; e++) builder.add(first + rows[e], 0, values[e]);
    first += sizes[part];
  });
  return builder.finish(1)[0];
}

/** The rows of some batches as one. */
export function joinBatches(batches: readonly TrainingBatch[], steps: readonly RecipeStep[]): TrainingBatch {
  if (batches.length === 1) return batches[0];
  const sizes = batches.map(({ rows }) => rows);
  const inputs = steps.map((step, j): Input => {
    if (step.form === "bag") {
      return gatherBag(batches.flatMap((batch) => range(batch.rows).map((row) => [bagAt(batch, j), row] as const)));
    }
    const parts = batches.map((batch) => columnAt(batch, j));
    if (parts.every(isSparse)) return joinSparse(parts, sizes);
    return joinColumns(parts, sizes, step.form === "codes" ? step.labels.length : undefined);
  });
  const allWeights = batches.map(({ weights, rows }) => weights ?? new Float64Array(rows).fill(1));
  return {
    rows: sum(sizes),
    inputs,
    weights: batches.some(({ weights }) => weights) ? joinColumns(allWeights, sizes) as Float64Array : undefined,
    classes: joinColumns(batches.map(({ classes }) => classes), sizes, LIMITS.classes) as Codes,
  };
}
