// Sums over the rows on each node of some grids, which need not be in the recipe.
import type { Reporter } from "../core/reporter.ts";
import { blocksOf } from "../core/row_blocks.ts";
import { exponentiate, normaliseLogs, sigmoid } from "../math/probability.ts";
import { addScaled } from "../math/vectors.ts";
import { linearScore } from "../predict/linear.ts";
import { sliceBatch, type TrainingBatch } from "../recipe/batch.ts";
import { Encoding } from "../recipe/encoding.ts";
import type { Recipe } from "../recipe/recipe.ts";
import type { GridStep } from "../recipe/steps/grid.ts";
import type { Outputs } from "./panels/gradient.ts";
import { sumsByNode } from "./panels/grid_terms.ts";
import type { Panel } from "./panels/panels.ts";
import { allScores } from "./panels/scoring.ts";
import type { Pass } from "./pass.ts";

export interface GridQuestion {
  readonly grids: readonly GridStep[];
}

/** A linear model to ask about. */
export interface ModelQuestion {
  readonly recipe: Recipe;
  readonly outputs: Outputs;
  /** A row per output: a weight for each encoded column, then the bias. */
  readonly weights: Float64Array;
}

/** A model's probabilities are worked out for about this many bytes of rows at a time. */
const BLOCK_BYTES = 2 ** 24;

/** Parts of a batch, each with its rows' probability of each output, one output after another. */
export function* withProbabilities(
  { recipe, outputs, weights }: ModelQuestion,
  batch: TrainingBatch,
  reporter: Reporter,
): Generator<{ block: TrainingBatch; probabilities: Float64Array }> {
  const encoding = new Encoding(recipe);
  const score = linearScore(encoding, weights);
  for (const [first, end] of blocksOf(batch.rows, 8 * outputs.classes.length, BLOCK_BYTES)) {
    const block = sliceBatch(batch, first, end);
    const scores = allScores(score, encoding, block, reporter);
    const probabilities = outputs.link === "sigmoid"
      ? scores.map(sigmoid)
      : exponentiate(normaliseLogs(scores, block.rows));
    yield { block, probabilities };
  }
}

export function addEach(earlier: Float64Array[], later: Float64Array[]): Float64Array[] {
  return later.map((sums, i) => addScaled(sums, 1, earlier[i]));
}

/** For each grid and node, the weight of each class. */
export const NODE_COUNTS: Pass<GridQuestion, Float64Array[]> = {
  name: "nodeCounts",
  answer({ grids }, batch, { recipe, reporter }): Float64Array[] {
    const fill = (amounts: Float64Array, pitch: number, { first, rows }: Panel): void => {
      amounts.fill(0);
      for (let i = 0; i < rows; i++) amounts[batch.classes[first + i] * pitch + i] = batch.weights?.[first + i] ?? 1;
    };
    return sumsByNode(grids, recipe.steps, batch, recipe.classes.length, fill, reporter);
  },
  merge: addEach,
};

/**
 * For each grid and node: each output's sum of y - p, and then each one's variance of that sum. The variance is half the
 * model's, p (1 - p), and half the observed, (y - p)^2, so that one surprising row cannot seem a strong signal.
 */
export const NODE_RESIDUALS: Pass<GridQuestion & ModelQuestion, Float64Array[]> = {
  name: "nodeResiduals",
  answer(question, batch, { recipe, reporter }): Float64Array[] {
    const { grids, outputs: { classes } } = question;
    const count = classes.length;
    let sums = grids.map(({ means }) => new Float64Array(2 * count * means.length) as Float64Array);
    for (const { block, probabilities } of withProbabilities(question, batch, reporter)) {
      const fill = (amounts: Float64Array, pitch: number, { first, rows }: Panel): void => {
        for (let k = 0; k < count; k++) {
          for (let i = 0; i < rows; i++) {
            const p = probabilities[k * block.rows + first + i];
            const y = block.classes[first + i] === classes[k] ? 1 : 0;
            const weight = block.weights ? block.weights[first + i] : 1;
            amounts[k * pitch + i] = weight * (y - p);
            amounts[(count + k) * pitch + i] = weight * (p * (1 - p) + (y - p) ** 2) / 2;
          }
        }
      };
      sums = addEach(sums, sumsByNode(grids, recipe.steps, block, 2 * count, fill, reporter));
    }
    return sums;
  },
  merge: addEach,
};
