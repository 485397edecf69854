// The estimates of Naive Bayes, from the counts that training keeps. Tables have one line per value, one cell per class.
import { sum } from "../../math/vectors.ts";
import type { Moments } from "../contract/moments.ts";
import type { Statistics } from "../contract/statistics.ts";
import { type Additive, standardised, type Term } from "../scoring/terms.ts";

/** P(k) = (N_k + alpha) / (N + K alpha) */
export function priors({ totals }: Statistics, alpha: number): Float64Array {
  const total = sum(totals);
  return totals.map((count) => (count + alpha) / (total + totals.length * alpha));
}

/** P(v | k) = (N_kv + alpha) / (N_k + V alpha), for V labels or words. N_k leaves out missing cells; 0 / 0 is 1 / V. */
export function likelihoods({ schema, tallies }: Statistics, feature: number, alpha: number): Float64Array {
  const K = schema.classes.length, V = schema.features[feature].values!.length;
  const counts = tallies[feature].subarray(0, V * K), totals = new Float64Array(K), table = new Float64Array(V * K);
  for (let v = 0; v < V; v++) for (let k = 0; k < K; k++) totals[k] += counts[v * K + k];
  for (let k = 0; k < K; k++) {
    const denominator = totals[k] + V * alpha;
    for (let v = 0; v < V; v++) table[v * K + k] = denominator > 0 ? (counts[v * K + k] + alpha) / denominator : 1 / V;
  }
  return table;
}

/**
 * Each class's Gaussian, or undefined for a constant feature. A variance is at least the pooled within-class variance
 * over N_k + 1, and that is at least 1e-9 of the total, so a class whose few values agree does not become a spike.
 */
export function gaussians(statistics: Statistics, feature: number): Moments[] | undefined {
  const all = statistics.moments(feature), classes = statistics.classMoments(feature);
  if (!(all.deviation > 1e-300)) return undefined;
  const withinShare = sum(
    classes.map(({ weight, deviation }) => weight / all.weight * (deviation / all.deviation) ** 2),
  );
  const within = all.deviation * Math.sqrt(Math.max(withinShare, 1e-9));
  return classes.map(({ weight, mean, deviation }) =>
    weight > 0 ? { weight, mean, deviation: Math.max(deviation, within / Math.sqrt(weight + 1)) } : { ...all, weight }
  );
}

/** ln N(x; m, s) = -ln(s sqrt(2 pi)) - (x - m)^2 / (2 s^2), with x and m in units of the feature's deviation. */
function gaussianTerm(statistics: Statistics, feature: number): Term {
  const bells = gaussians(statistics, feature), { mean: center, deviation: unit } = statistics.moments(feature);
  const table = new Float64Array(3 * statistics.totals.length);
  bells?.forEach(({ mean, deviation }, k) => {
    const peak = -Math.log(deviation) - Math.log(2 * Math.PI) / 2;
    table.set([standardised(mean, center, 1 / unit), -0.5 / (deviation / unit) ** 2, peak], 3 * k);
  });
  return { kind: "bell", table, center, scale: bells ? 1 / unit : 0 };
}

/** score(k) = ln P(k) + the sum over features of ln P(x | k). A missing cell adds 0. */
export function logScore(statistics: Statistics, alpha: number): Additive {
  const terms = statistics.schema.features.map(({ kind }, j): Term => {
    if (kind === "numeric") return gaussianTerm(statistics, j);
    const estimates = likelihoods(statistics, j, alpha), table = new Float64Array(statistics.tallies[j].length);
    for (let at = 0; at < estimates.length; at++) table[at] = Math.log(estimates[at]);
    return { kind: kind === "words" ? "words" : "labels", table };
  });
  return { start: priors(statistics, alpha).map(Math.log), terms };
}
