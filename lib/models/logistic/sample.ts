// A large table is first fitted on a sample, which also gives its first curvature.
import { takeBatch, type TrainingBatch } from "../../data/schema.ts";
import { scrambled } from "../../math/random.ts";
import type { Fit } from "../contract/classifier.ts";
import { type Pass, Statistics } from "../contract/statistics.ts";
import type { Objective } from "./objective.ts";

const ROWS_PER_COLUMN = 200;
const MOST_CELLS = 4e6;

/** All the rows, unless a sample would be much smaller. Standard errors need all of them. */
function sampleSize({ statistics: { rows, schema }, size, l2 }: Objective): number {
  const wanted = Math.max(
    4000,
    Math.min(ROWS_PER_COLUMN * size, Math.max(20 * size, MOST_CELLS / schema.features.length)),
  );
  return l2 === 0 || 3 * wanted > rows ? rows : wanted;
}

/** False if the sample missed, or caught too many of, some rows of great weight or with outlying values. */
function isFaithful(sample: readonly TrainingBatch[], whole: Statistics): boolean {
  const own = new Statistics(whole.schema), near = (a: number, b: number): boolean => a <= 1.4 * b && b <= 1.4 * a;
  for (const batch of sample) own.add(batch);
  return whole.totals.every((total, k) => near(total, own.totals[k])) &&
    whole.schema.features.every(({ kind }, j) =>
      kind !== "numeric" || near(whole.moments(j).deviation, own.moments(j).deviation)
    );
}

/** Rows weighted to stand for all, or undefined if all rows should be used. Chunks do not matter. */
export function* drawSample(objective: Objective): Fit<TrainingBatch[] | undefined> {
  const { totals, total, rows, present } = objective.statistics, wanted = sampleSize(objective);
  if (wanted === rows) return undefined;
  const chances = totals.map((weight) => Math.min(1, wanted / present.length / (rows * weight / total))),
    sample: TrainingBatch[] = [];
  let first = 0;
  yield (batch) => {
    const chosen = [], { classes } = batch;
    // Eight rows in a run share their luck, as they share a cache line.
    for (let i = 0; i < batch.rows; i++) if (scrambled((first + i >> 3) + 1) < chances[classes[i]]) chosen.push(i);
    const part = takeBatch(batch, chosen);
    sample.push({
      ...part,
      weights: new Float64Array(part.rows).map((_, i) => (part.weights?.[i] ?? 1) / chances[part.classes[i]]),
    });
    first += batch.rows;
  };
  return isFaithful(sample, objective.statistics) ? sample : undefined;
}

/** Runs a fit with its passes over the sample, if there is one, and its news unheard. */
export function* onSample<T>(sample: readonly TrainingBatch[] | undefined, fit: Fit<T, unknown>): Fit<T> {
  for (let next = fit.next();; next = fit.next()) {
    if (next.done) return next.value;
    if (typeof next.value !== "function") continue;
    if (sample) sample.forEach(next.value as Pass);
    else yield next.value as Pass;
  }
}
