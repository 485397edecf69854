// The estimates of Naive Bayes, from its counts. Tables have one line per value, with one cell per class.
import { newShared } from "../../core/shared_arrays.ts";
import { standardised } from "../../math/moments.ts";
import { sum } from "../../math/vectors.ts";
import type { GaussianTerm } from "../../predict/terms.ts";
import type { NumbersStep } from "../../recipe/step.ts";

/** P(k) = (N_k + alpha) / (N + K alpha) */
export function priors(classWeights: Float64Array, alpha: number): Float64Array {
  const total = sum(classWeights);
  return classWeights.map((count) => (count + alpha) / (total + classWeights.length * alpha));
}

/** P(v | k) = (N_kv + alpha) / (N_k + V alpha), for V labels or words. N_k leaves out missing cells; 0 / 0 is 1 / V. */
export function likelihoods(counts: Float64Array, V: number, K: number, alpha: number): Float64Array {
  const denominators = new Float64Array(K);
  for (let v = 0; v < V; v++) {
    for (let k = 0; k < K; k++) denominators[k] += counts[v * K + k];
  }
  for (let k = 0; k < K; k++) denominators[k] += V * alpha;
  const table = new Float64Array(V * K);
  for (let v = 0; v < V; v++) {
    for (let k = 0; k < K; k++) {
      table[v * K + k] = denominators[k] > 0 ? (counts[v * K + k] + alpha) / denominators[k] : 1 / V;
    }
  }
  return table;
}

/** Each class's Gaussian for one number, in the data's own units. */
export interface Gaussians {
  readonly means: Float64Array;
  readonly deviations: Float64Array;
}

/** ln N(x; m, s) = -ln(s sqrt(2 pi)) - (x - m)^2 / (2 s^2), for x and m that are standardised as the step does it. */
export function gaussianTerm(step: NumbersStep, place: number, { means, deviations }: Gaussians): GaussianTerm {
  const { center, scale } = step;
  return {
    kind: "gaussian",
    step,
    place,
    means: means.map((mean) => standardised(mean, center, scale)),
    curvatures: deviations.map((deviation) => -0.5 / (deviation * scale) ** 2),
    peaks: deviations.map((deviation) => -Math.log(deviation) - Math.log(2 * Math.PI) / 2),
  };
}

/** ln P(v | k) for each label or word. A label's table has one more line, of zeros, for missing. */
export function logLikelihoods(counts: Float64Array, V: number, K: number, alpha: number): Float64Array {
  const estimates = likelihoods(counts, V, K, alpha);
  const table = newShared(counts, counts.length);
  for (let at = 0; at < estimates.length; at++) table[at] = Math.log(estimates[at]);
  return table;
}
