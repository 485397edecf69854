// One class against the rest, over every threshold on its probability.
import { Table } from "../data/table.ts";
import { range } from "../math/vectors.ts";
import { ratio } from "./metrics.ts";

/** Each scored row's log-odds of the class, whether it is of that class, and its weight. */
export interface Scored {
  /** These still rank rows whose probabilities have all rounded to 1. */
  logOdds: Float64Array;
  isPositive: Uint8Array;
  weights: Float64Array;
}

/** Thresholds from high to low, with the weight of the positives and negatives at or above each. Ties are one step. */
export interface Sweep {
  thresholds: number[];
  hits: number[];
  alarms: number[];
}

const probabilityOf = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

export function sweep({ logOdds, isPositive, weights }: Scored): Sweep {
  const order = Uint32Array.from(range(weights.length)).sort((a, b) => logOdds[b] - logOdds[a] || 0);
  const result: Sweep = { thresholds: [Infinity], hits: [0], alarms: [0] };
  let hits = 0, alarms = 0;
  order.forEach((row, i) => {
    if (isPositive[row]) hits += weights[row];
    else alarms += weights[row];
    if (logOdds[order[i + 1]] === logOdds[row]) return;
    result.thresholds.push(probabilityOf(logOdds[row]));
    result.hits.push(hits);
    result.alarms.push(alarms);
  });
  return result;
}

/** The area under the ROC curve, by trapezia: the chance that a positive row outranks a negative one. */
export function areaUnderRoc({ hits, alarms }: Sweep): number | undefined {
  const area = hits.reduce((total, _, i) => i && total + (alarms[i] - alarms[i - 1]) * (hits[i] + hits[i - 1]) / 2, 0);
  return ratio(area, hits.at(-1)! * alarms.at(-1)!);
}

/** The mean of the precision at each positive row. */
export function averagePrecision({ hits, alarms }: Sweep): number | undefined {
  const area = hits.reduce((total, hit, i) => i && total + (hit - hits[i - 1]) * hit / (hit + alarms[i]), 0);
  return ratio(area, hits.at(-1)!);
}

export function rocTable({ thresholds, hits, alarms }: Sweep, positive: string): Table {
  const shares = (counts: number[]): number[] => counts.map((count) => count / counts.at(-1)!);
  const columns = [["threshold", thresholds], ["false positive rate", shares(alarms)], [
    "true positive rate",
    shares(hits),
  ]] as const;
  return new Table(columns, { title: `ROC, with ${positive} as positive`, blank: "undefined", rows: 15 });
}

export function precisionRecallTable({ thresholds, hits, alarms }: Sweep, positive: string): Table {
  const rows = thresholds.map((threshold, i) => [threshold, hits[i] / hits.at(-1)!, hits[i] / (hits[i] + alarms[i])])
    .slice(1);
  const title = `Precision and recall, with ${positive} as positive`;
  return Table.fromRows(["threshold", "recall", "precision"], rows, { title, blank: "undefined", rows: 15 });
}

/** For each of `bins` equal spans of probability that has rows: the mean probability, and the share that is positive. */
export function calibrationTable(
  { logOdds, isPositive, weights }: Scored,
  positive: string,
  bins: number,
): Table {
  const sums = range(bins).map(() => ({ weight: 0, predicted: 0, observed: 0 }));
  logOdds.map(probabilityOf).forEach((probability, row) => {
    const bin = sums[Math.max(0, Math.ceil(probability * bins) - 1)];
    bin.weight += weights[row];
    bin.predicted += weights[row] * probability;
    bin.observed += weights[row] * isPositive[row];
  });
  const rows = sums.filter(({ weight }) => weight > 0).map((
    { weight, predicted, observed },
  ) => [predicted / weight, observed / weight, weight]);
  return Table.fromRows(["predicted probability", "observed share", "rows"], rows, {
    title: `Calibration of P(${positive})`,
  });
}
