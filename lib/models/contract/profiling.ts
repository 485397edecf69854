// Making a model's profile (lib/recipe/profile.ts), from a sample of its training rows or by a query.
import type { Reporter } from "../../core/reporter.ts";
import { dense } from "../../data/columns.ts";
import { RowSample } from "../../data/row_sample.ts";
import { headerOf, type Rows } from "../../data/rows.ts";
import { effectiveRows } from "../../math/probability.ts";
import { addScaled, scaled } from "../../math/vectors.ts";
import type { RemoteRows } from "../../passes/executors.ts";
import { type Batch, columnAt } from "../../recipe/batch.ts";
import { asShares, histogramOf } from "../../recipe/histogram.ts";
import { hasHistogram, type Profile, scoresFrom } from "../../recipe/profile.ts";
import type { Recipe } from "../../recipe/recipe.ts";
import type { Fitted } from "./kind.ts";

/** The sample has about this many cells, and rows within this range. Its noise adds about 9 / rows to a stability index. */
const SAMPLE = { cells: 50_000, leastRows: 200, mostRows: 5000 };
/** The deciles of the standard normal distribution. */
const NORMAL_DECILES = [-1.28, -0.84, -0.52, -0.25, 0, 0.25, 0.52, 0.84, 1.28];

export function newSample(rows: Rows): RowSample {
  const affordable = SAMPLE.cells / headerOf(rows).parts.fields.length;
  return new RowSample(Math.max(SAMPLE.leastRows, Math.min(SAMPLE.mostRows, affordable)));
}

/** `logs` are the model's log probabilities of the batch. */
export function profileOf(recipe: Recipe, batch: Batch, logs: Float64Array, positive: number | undefined): Profile {
  const { rows, weights } = batch;
  return {
    rows: effectiveRows(rows, weights),
    numbers: recipe.steps.map((step, j) =>
      hasHistogram(step) ? histogramOf(dense(columnAt(batch, j), rows), weights) : null
    ),
    scores: histogramOf(scoresFrom(logs, rows, positive), weights),
  };
}

/**
 * The profile after `update`, with the same cuts. `batch` is a sample of the new rows, which are `share` of all. The
 * earlier scores were another model's, so there are none.
 */
export function updatedProfile(earlier: Profile, batch: Batch, share: number): Profile {
  const numbers = earlier.numbers.map((histogram, j) => {
    if (!histogram) return null;
    const added = histogramOf(dense(columnAt(batch, j), batch.rows), batch.weights, histogram.cuts);
    return { ...histogram, shares: asShares(addScaled(scaled(histogram.shares, 1 - share), share, added.shares)) };
  });
  return { rows: earlier.rows + effectiveRows(batch.rows, batch.weights), numbers };
}

/** No row leaves the database for it. So it has no scores, and its cuts are those of a normal distribution. */
export async function remoteProfile(
  table: RemoteRows,
  { recipe, rows }: Fitted<unknown>,
  reporter: Reporter,
): Promise<Profile> {
  const cuts = recipe.steps.map((step) => {
    if (!hasHistogram(step)) return null;
    const deciles = NORMAL_DECILES.map((z) => step.center + z / step.scale);
    return Float64Array.from(new Set(deciles.filter(Number.isFinite)));
  });
  const counts = await table.countBins(recipe, cuts, reporter);
  return { rows, numbers: cuts.map((own, j) => own && { cuts: own, shares: asShares(counts[j]!.subarray(0, -1)) }) };
}
