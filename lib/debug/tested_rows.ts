// The test rows of the debugging output.
import { blocksOf } from "../core/row_blocks.ts";
import type { Dataset } from "../data/dataset.ts";
import { matchFields } from "../data/match_fields.ts";
import { columnOf } from "../math/vectors.ts";
import { recodeClasses } from "../passes/training_rows.ts";
import type { Predictions } from "../predict/predictions.ts";
import type { Batch } from "../recipe/batch.ts";
import type { Recipe } from "../recipe/recipe.ts";

/** @internal */
export interface TestedRows {
  readonly batch: Batch;
  readonly predictions: Predictions;
  /** Null where the table does not say. */
  readonly actual: readonly (string | null)[];
}

/** One test row's result. Rows are numbered from 0, as everywhere. */
export interface RowResult {
  readonly row: number;
  readonly actual: string | null;
  readonly predicted: number;
  /** For each class. */
  readonly scores: Float64Array;
  readonly probabilities: Float64Array;
}

/** Scores are worked out for about this many bytes of rows at a time. */
const BLOCK_BYTES = 2 ** 23;

export function actualClasses(recipe: Recipe, data: Dataset): (string | null)[] {
  const hasClasses = data.length > 0 && matchFields([recipe.target], data.parts.fields)[0] !== undefined;
  if (!hasClasses) return new Array(data.length).fill(null);
  const { codes, unknown } = recodeClasses(recipe, data);
  const labels = [...recipe.classes, ...unknown];
  return Array.from(codes, (code) => labels[code] ?? null);
}

/** The results of the first `most` rows. */
export function* rowResults(
  { predictions, actual }: TestedRows,
  classCount: number,
  most = Infinity,
): Generator<RowResult> {
  const codes = predictions.codes();
  for (const [first, end] of blocksOf(Math.min(most, predictions.rows), 8 * classCount, BLOCK_BYTES)) {
    const scores = predictions.scores(first, end);
    const probabilities = predictions.probabilities(first, end);
    for (let row = first; row < end; row++) {
      const ofRow = (cells: Float64Array): Float64Array => columnOf(cells, row - first, end - first);
      yield {
        row,
        actual: actual[row],
        predicted: codes[row],
        scores: ofRow(scores),
        probabilities: ofRow(probabilities),
      };
    }
  }
}

/** The same as plain data. */
export function resultJson(
  { row, actual, predicted, scores, probabilities }: RowResult,
  classes: readonly string[],
): object {
  return {
    row,
    actual,
    predicted: classes[predicted],
    scores: Array.from(scores),
    probabilities: Array.from(probabilities),
  };
}
