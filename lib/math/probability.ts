import { squaredLength, sum } from "./vectors.ts";

/** The normal distribution's 97.5% point, for 95% intervals. */
export const Z_95 = 1.959963984540054;

export function sigmoid(z: number): number {
  return 1 / (1 + Math.exp(-z));
}

/** ln(1 / (1 + e^-z)), without overflow at either end. */
export function logSigmoid(z: number): number {
  return Math.min(z, 0) - Math.log1p(Math.exp(-Math.abs(z)));
}

/**
 * Subtracts from each row's scores their log-sum-exp, in place, which makes them log probabilities.
 * `scores` holds one class after another. The maximum comes off first, so nothing overflows.
 */
export function normaliseLogs(scores: Float64Array, rows: number): Float64Array {
  for (let row = 0; row < rows; row++) {
    let top = -Infinity;
    let tops = 0;
    let rest = 0;
    for (let at = row; at < scores.length; at += rows) if (scores[at] > top) top = scores[at];
    // The top's own 1 is left out of the sum, or it would swallow a tiny rest.
    for (let at = row; at < scores.length; at += rows) {
      scores[at] -= top;
      if (scores[at] === 0) tops++;
      else rest += Math.exp(scores[at]);
    }
    const logTotal = Math.log1p(tops - 1 + rest);
    for (let at = row; at < scores.length; at += rows) scores[at] -= logTotal;
  }
  return scores;
}

/** e^x for each value, in place. */
export function exponentiate(logs: Float64Array): Float64Array {
  for (let at = 0; at < logs.length; at++) logs[at] = Math.exp(logs[at]);
  return logs;
}

/** ln(p / (1 - p)) of class `k` in one row, from log probabilities laid out as above. A class past the last has p = 0. */
export function logOddsOf(logs: Float64Array, rows: number, row: number, k: number): number {
  const own = logs[k * rows + row] ?? -Infinity;
  if (own < -1e-200) return own - Math.log(-Math.expm1(own));
  let rival = -Infinity; // So near to 1, the greatest of the others stands for them all.
  for (let at = row; at < logs.length; at += rows) if (at !== k * rows + row) rival = Math.max(rival, logs[at]);
  return -rival;
}

/** P(|Z| > z) for a standard normal Z: a power series near 0, and Laplace's continued fraction in the tail. */
export function twoSidedTail(z: number): number {
  const x = Math.abs(z);
  const density = Math.exp(-x * x / 2) / Math.sqrt(2 * Math.PI);
  if (x < 2.5) {
    let series = 0;
    for (let n = 1, term = x; n < 100; n += 2, term *= x * x / n) series += term;
    return 1 - 2 * density * series;
  }
  let fraction = x;
  for (let n = 100; n > 0; n--) fraction = x + n / fraction;
  return 2 * density / fraction;
}

/** Wilson's 95% interval for a share seen in `total` trials. */
export function wilsonInterval(share: number, total: number): [number, number] {
  const pull = Z_95 ** 2 / total;
  const middle = (share + pull / 2) / (1 + pull);
  const reach = Z_95 * Math.sqrt(share * (1 - share) / total + pull / (4 * total)) / (1 + pull);
  return [Math.max(0, middle - reach), Math.min(1, middle + reach)];
}

/** P(X > x) for a chi-square X of whole `freedom`. Each two degrees add one term to the tail of 1 or of 2. */
export function chiSquareTail(x: number, freedom: number): number {
  const isOdd = freedom % 2 === 1;
  let tail = isOdd ? twoSidedTail(Math.sqrt(x)) : 0;
  // ln of (x / 2)^(k / 2) e^(-x / 2) / Gamma(k / 2 + 1)
  let logTerm = isOdd ? Math.log(2 * x / Math.PI) / 2 - x / 2 : -x / 2;
  for (let k = isOdd ? 1 : 0; k < freedom; k += 2) {
    tail += Math.exp(logTerm);
    logTerm += Math.log(x / (k + 2));
  }
  return Math.min(1, tail);
}

/** The t that 95% of Student's distribution lies within. Beyond 2 degrees of freedom it is Fisher's series, good to 0.2%. */
export function student95(freedom: number): number {
  if (freedom <= 2) return freedom === 1 ? 12.706 : 4.303;
  return Z_95 + 2.3723 / freedom + 2.8225 / freedom ** 2 + 2.5559 / freedom ** 3 + 1.5895 / freedom ** 4;
}

/** Kish's effective sample size: how many rows of equal weight would give as sure a mean. */
export function effectiveRows(rows: number, weights?: Float64Array): number {
  return weights ? sum(weights) ** 2 / squaredLength(weights) || 0 : rows;
}
