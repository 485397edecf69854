// A fitted model, as far as prediction needs it.
import type { Batch } from "../recipe/batch.ts";
import type { Encoding } from "../recipe/encoding.ts";
import type { Decision } from "./decision.ts";
import type { ScoreFunction } from "./score_function.ts";
import type { Share } from "./terms.ts";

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

/** The shares of one row's scores. A class without training rows starts at minus infinity. */
export function sharesOf({ score, classWeights }: Predictor, batch: Batch): Share[] {
  const [start, ...rest] = score.shares(batch);
  const amounts = start.amounts.map((amount, k) => classWeights[k] > 0 ? amount : -Infinity);
  return [{ ...start, amounts }, ...rest];
}
