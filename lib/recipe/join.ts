// The chunks of a sample as one batch.
import { LIMITS } from "../core/limits.ts";
import { type Codes, isSparse } from "../data/columns.ts";
import { joinColumns, joinSparse, joinWeights } from "../data/join.ts";
import { range, sum } from "../math/vectors.ts";
import { gatherBag } from "./bag.ts";
import { bagAt, columnAt, type Input, type TrainingBatch } from "./batch.ts";
import type { RecipeStep } from "./step.ts";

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
  return {
    rows: sum(sizes),
    inputs,
    weights: joinWeights(batches),
    classes: joinColumns(batches.map(({ classes }) => classes), sizes, LIMITS.classes) as Codes,
  };
}
