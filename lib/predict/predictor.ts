// A fitted model as plain data, and its scores by plain loops.
import { blocksOf } from "../core/row_blocks.ts";
import { type Batch, sliceBatch } from "../recipe/batch.ts";
import type { Encoding } from "../recipe/encoding.ts";
import type { Decision } from "./decision.ts";
import { type Quadratic, quadraticScores, quadraticShares } from "./quadratic.ts";
import { additiveShares } from "./shares.ts";
import { type Additive, additiveScores, type Share } from "./terms.ts";

/** @internal */
export type ScoreFunction = Additive | Quadratic;

/**
 * How scores become probabilities. With "softmax" they are e^score over its sum. With "one against all" each score has
 * its own sigmoid, and those are divided by their sum.
 */
export type Link = "softmax" | "one against all";

/**
 * All that prediction needs.
 * @internal
 */
export interface Predictor {
  readonly encoding: Encoding;
  /** The summed weight of each class's training rows. */
  readonly classWeights: Float64Array;
  readonly score: ScoreFunction;
  readonly link: Link;
  readonly decision?: Decision;
}

/**
 * The scores of `rows` rows from row `first` on. Class k's begin at `k * pitch`.
 * @internal
 */
export interface ScoreBlock {
  readonly first: number;
  readonly rows: number;
  readonly pitch: number;
  readonly scores: Float64Array;
}

/**
 * A way to work out scores. A block is valid only while `visit` runs.
 * @internal
 */
export type Scoring = (
  score: ScoreFunction,
  encoding: Encoding,
  batch: Batch,
  visit: (block: ScoreBlock) => void,
) => void;

/** A row's encoded columns and scores are held for about this many bytes of rows at a time. */
const PLAIN_BLOCK_BYTES = 2 ** 19;

/** Scoring by plain loops, which runs anywhere. `scoresOf` may stand in for those. */
export function scorePlainly(
  score: ScoreFunction,
  encoding: Encoding,
  batch: Batch,
  visit: (block: ScoreBlock) => void,
  scoresOf = (block: Batch): Float64Array =>
    score.shape === "additive"
      ? additiveScores(score, encoding.recipe, block)
      : quadraticScores(score, encoding, block),
): void {
  const numbersPerRow = score.shape === "additive" ? score.start.length : score.gaussians.length + encoding.width;
  for (const [first, end] of blocksOf(batch.rows, 8 * numbersPerRow, PLAIN_BLOCK_BYTES)) {
    const block = sliceBatch(batch, first, end);
    visit({ first, rows: block.rows, pitch: block.rows, scores: scoresOf(block) });
  }
}

/** The shares of one row's scores. A class without training rows starts at minus infinity. */
export function sharesOf({ score, encoding, classWeights }: Predictor, batch: Batch): Share[] {
  const [start, ...rest] = score.shape === "additive"
    ? additiveShares(score, encoding.recipe, batch)
    : quadraticShares(score, encoding, batch);
  const amounts = start.amounts.map((amount, k) => classWeights[k] > 0 ? amount : -Infinity);
  return [{ ...start, amounts }, ...rest];
}
