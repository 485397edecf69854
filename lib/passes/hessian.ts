// The second derivatives of a softmax's log-loss. The first output is the baseline, and has no block.
// Block (a, b) is X' D X, where a row's D is p_a (1 - p_a) if a = b, and -p_a p_b if not.
import { exponentiate, normaliseLogs } from "../math/probability.ts";
import { range, rowOf } from "../math/vectors.ts";
import { linearScore } from "../predict/linear.ts";
import { Encoding } from "../recipe/encoding.ts";
import type { Recipe } from "../recipe/recipe.ts";
import { allScores } from "./panels/scoring.ts";
import type { Pass } from "./pass.ts";
import { addProducts, type Products, productsOf } from "./products.ts";

export interface HessianQuestion {
  readonly recipe: Recipe;
  /** A row per output: a weight for each encoded column, then the bias. */
  readonly weights: Float64Array;
}

/** The blocks on and below the diagonal, in the order of the answer. */
export function lowerBlocks(count: number): [a: number, b: number][] {
  return range(count).flatMap((a) => range(a + 1).map((b): [number, number] => [a, b]));
}

export const HESSIAN: Pass<HessianQuestion, Products[]> = {
  name: "hessian",
  answer({ recipe, weights }, batch, { reporter }): Products[] {
    const { rows } = batch;
    const encoding = new Encoding(recipe);
    const score = linearScore(encoding, weights);
    const probabilities = exponentiate(normaliseLogs(allScores(score, encoding, batch, reporter), rows));
    const d = new Float64Array(rows);
    return lowerBlocks(score.start.length - 1).map(([a, b]) => {
      const pa = rowOf(probabilities, a + 1, rows);
      const pb = rowOf(probabilities, b + 1, rows);
      const same = a === b ? 1 : 0;
      for (let i = 0; i < rows; i++) d[i] = pa[i] * (same - pb[i]) * (batch.weights ? batch.weights[i] : 1);
      return productsOf(encoding, { ...batch, weights: d }, reporter);
    });
  },
  merge: (earlier, later) => earlier.map((block, i) => addProducts(block, later[i])),
};
