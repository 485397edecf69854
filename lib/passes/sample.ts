// Some of the rows, weighted to stand for all. Which rows depends on their places alone, not on the chunks.
import { scrambled } from "../math/random.ts";
import { takeBatch, type TrainingBatch } from "../recipe/batch.ts";
import type { Pass } from "./pass.ts";

export interface SampleQuestion {
  /** For each class, the chance that one of its rows is taken. */
  readonly samplingRates: Float64Array;
}

/** A run of 2^3 rows shares one random draw, since rows that lie together in memory are quicker to copy. */
const RUN_BITS = 3;

export const SAMPLE: Pass<SampleQuestion, TrainingBatch[]> = {
  name: "sample",
  mostPieces: () => 1,
  answer({ samplingRates }, batch, _context, first): TrainingBatch[] {
    if (samplingRates.every((chance) => chance === 1)) return [batch];
    const { classes } = batch;
    const chosen: number[] = [];
    for (let row = 0; row < batch.rows; row++) {
      const luck = scrambled(((first + row) >> RUN_BITS) + 1);
      if (luck < samplingRates[classes[row]]) chosen.push(row);
    }
    const part = takeBatch(batch, chosen);
    const weights = new Float64Array(part.rows).map((_, i) =>
      (part.weights?.[i] ?? 1) / samplingRates[part.classes[i]]
    );
    return [{ ...part, weights }];
  },
  merge: (earlier, later) => [...earlier, ...later],
};
