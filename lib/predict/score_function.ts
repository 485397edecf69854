// A model's score function: from a row to a score for each class. It is additive (terms.ts) or quadratic (quadratic.ts),
// and the rest of the library need not know which.
import { blocksOf } from "../core/row_blocks.ts";
import { type Batch, sliceBatch } from "../recipe/batch.ts";
import type { Encoding } from "../recipe/encoding.ts";
import { type Quadratic, quadraticScores, quadraticShares } from "./quadratic.ts";
import { additiveShares } from "./shares.ts";
import { type Additive, additiveScores, type Share } from "./terms.ts";

/**
 * The formula with its numbers, as plain data.
 * @internal
 */
export type ScoreFormula = Additive | Quadratic;

/** @internal */
export interface ScoreFunction {
  readonly formula: ScoreFormula;
  readonly encoding: Encoding;
  /** The formula, if it is a sum over features. Only such a score has effects. */
  readonly additive?: Additive;
  /** How many numbers are held for each row while it is scored. */
  readonly numbersPerRow: number;
  /** How many multiplications each cell takes part in. */
  readonly usesPerCell: number;
  /** Every row's scores by plain loops, one class after another. */
  scores(batch: Batch): Float64Array;
  /** For a batch of one row: what no feature gives, and then each feature's share. */
  shares(batch: Batch): Share[];
  /** For those that write the formula in a language of their own: the kernels, and SQL. */
  translate<T>(writers: { additive(formula: Additive): T; quadratic(formula: Quadratic): T }): T;
}

function additiveFunction(formula: Additive, encoding: Encoding): ScoreFunction {
  const classes = formula.start.length;
  return {
    formula,
    encoding,
    additive: formula,
    numbersPerRow: classes,
    usesPerCell: classes,
    scores: (batch) => additiveScores(formula, batch),
    shares: (batch) => additiveShares(formula, encoding.recipe, batch),
    translate: (writers) => writers.additive(formula),
  };
}

function quadraticFunction(formula: Quadratic, encoding: Encoding): ScoreFunction {
  const classes = formula.gaussians.length;
  return {
    formula,
    encoding,
    numbersPerRow: classes + encoding.width,
    usesPerCell: classes * encoding.width,
    scores: (batch) => quadraticScores(formula, encoding, batch),
    shares: (batch) => quadraticShares(formula, encoding, batch),
    translate: (writers) => writers.quadratic(formula),
  };
}

export function scoreFunction(formula: ScoreFormula, encoding: Encoding): ScoreFunction {
  return formula.shape === "additive" ? additiveFunction(formula, encoding) : quadraticFunction(formula, encoding);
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
export type Scoring = (score: ScoreFunction, batch: Batch, visit: (block: ScoreBlock) => void) => void;

/** A row's encoded columns and scores are held for about this many bytes of rows at a time. */
const PLAIN_BLOCK_BYTES = 2 ** 19;

/** Scoring by the function's own loops, which run anywhere. */
export const scorePlainly: Scoring = (score, batch, visit) => {
  for (const [first, end] of blocksOf(batch.rows, 8 * score.numbersPerRow, PLAIN_BLOCK_BYTES)) {
    const block = sliceBatch(batch, first, end);
    visit({ first, rows: block.rows, pitch: block.rows, scores: score.scores(block) });
  }
};
