// The log-likelihood of a linear model's weights, and its gradient: the sum over rows of (y - p) x.
import { addScaled } from "../math/vectors.ts";
import { linearScore } from "../predict/linear.ts";
import type { ModelQuestion } from "./grid_sums.ts";
import { GradientCache, type Likelihood } from "./panels/gradient.ts";
import { scoringBlocks } from "./panels/scoring.ts";
import type { Pass } from "./pass.ts";

/** Rows that fit in one block stay loaded between passes, and each further block costs a walk over all the weights. */
const LEAST_BLOCK_BYTES = 2 ** 25;

export const LIKELIHOOD: Pass<ModelQuestion, Likelihood> = {
  name: "likelihood",
  answer({ recipe, outputs, weights }, batch, context): Likelihood {
    const { reporter } = context;
    const gradients = context.gradients ??= new GradientCache();
    const { encoding } = gradients.select(recipe, outputs);
    const score = linearScore(encoding, weights);
    const total = {
      logLikelihoods: new Float64Array(outputs.classes.length),
      gradient: new Float64Array(weights.length),
    };
    const blockBytes = Math.max(LEAST_BLOCK_BYTES, weights.byteLength);
    for (const { block } of scoringBlocks(batch, outputs.classes.length, blockBytes)) {
      if (block !== batch) gradients.release();
      gradients.load(block, score).addTo(total, score, reporter);
    }
    return total;
  },
  merge: (earlier, later) => ({
    logLikelihoods: addScaled(earlier.logLikelihoods, 1, later.logLikelihoods),
    gradient: addScaled(earlier.gradient, 1, later.gradient),
  }),
};
