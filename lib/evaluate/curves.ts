// One class against the rest, over every threshold on its probability. A cross-validation's curve is the mean of those
// of its folds, for the reason that auc.ts gives, and the area under it is the mean of their areas.
import { checkStop, stoppable } from "../core/stop.ts";
import { counted } from "../core/text.ts";
import { weighCodes } from "../data/columns.ts";
import { Table } from "../data/table.ts";
import { sigmoid } from "../math/probability.ts";
import { firstAtLeast, greatest, pick, range, sum } from "../math/vectors.ts";
import { logOddsColumns } from "./auc.ts";
import { canKeepProbabilities, type Outcomes, scoredRows, weightsAt } from "./outcomes.ts";

/** Some rows: each one's log-odds of the class, whether it is of that class, and its weight. */
export interface Scored {
  readonly logOdds: Float64Array;
  readonly isPositive: Uint8Array;
  readonly weights: Float64Array;
}

/** A point for each threshold, from high to low. `x` never falls. */
interface Curve {
  readonly thresholds: readonly number[];
  readonly x: readonly number[];
  readonly y: readonly number[];
}

/** Thresholds from high to low, with the weight of the positives and negatives at or above each. Ties are one step. */
interface Sweep {
  readonly thresholds: number[];
  readonly hits: number[];
  readonly alarms: number[];
}

/** Where probabilities are not kept, each look at them is dear, and a figure is about to ask for the next largest classes too. */
const CLASSES_AT_ONCE = 32;

/** A function from a class to the rows of each fold. */
export function foldScorer(outcomes: Outcomes): (k: number) => Scored[] {
  const { actual, known, classes } = outcomes;
  const count = canKeepProbabilities(actual.length, known) ? 1 : CLASSES_AT_ONCE;
  let held = new Map<number, Float64Array>();
  return (k) => {
    if (!held.has(k)) {
      const bySize = greatest(
        weighCodes(actual, classes.length, outcomes.data.parts.weights).subarray(0, -1),
        classes.length,
      );
      const wanted = bySize.slice(bySize.indexOf(k)).slice(0, count);
      const columns = logOddsColumns(outcomes, wanted.map((each) => () => each));
      held = new Map(wanted.map((each, i) => [each, columns[i]]));
    }
    return scoredRows(outcomes).map((rows) => ({
      logOdds: pick(held.get(k)!, rows),
      isPositive: new Uint8Array(rows.map((row) => actual[row] === k ? 1 : 0)),
      weights: weightsAt(outcomes, rows),
    }));
  };
}

function sweep({ logOdds, isPositive, weights }: Scored): Sweep {
  const order = Uint32Array.from(range(weights.length)).sort(stoppable((a, b) => logOdds[b] - logOdds[a] || 0));
  const result: Sweep = { thresholds: [Infinity], hits: [0], alarms: [0] };
  let hits = 0;
  let alarms = 0;
  order.forEach((row, i) => {
    if (isPositive[row]) hits += weights[row];
    else alarms += weights[row];
    if (logOdds[order[i + 1]] === logOdds[row]) return;
    result.thresholds.push(sigmoid(logOdds[row]));
    result.hits.push(hits);
    result.alarms.push(alarms);
  });
  return result;
}

/** Of several folds, only those that have rows both in and out of the class have a curve. */
function sweepsOf(folds: readonly Scored[]): Sweep[] {
  const isMixed = ({ isPositive }: Scored): boolean => isPositive.includes(0) && isPositive.includes(1);
  return (folds.length > 1 ? folds.filter(isMixed) : folds).map(sweep);
}

function sharesOfLast(counts: readonly number[]): number[] {
  return counts.map((count) => count / counts.at(-1)!);
}

/** Every x that any of the curves has, ascending. */
function allX(curves: readonly Curve[]): number[] {
  return Array.from(Float64Array.from(new Set(curves.flatMap(({ x }) => x))).sort());
}

type Point = readonly [threshold: number, y: number];

/** A point at `x` that is the mean of some, as a row of a table. */
function meanPoint(x: number, points: readonly Point[]): number[] {
  checkStop();
  const mean = (part: 0 | 1): number => sum(points.map((point) => point[part])) / points.length;
  return [mean(0), x, mean(1)];
}

/** An ROC curve may rise straight up at `x`, so it has a point where it arrives there and one where it leaves. */
function rocPointsAt({ thresholds, x: xs, y }: Curve, x: number): { arriving: Point; leaving: Point } {
  const next = firstAtLeast(xs, x);
  if (xs[next] > x) {
    const along = (x - xs[next - 1]) / (xs[next] - xs[next - 1]);
    const between: Point = [thresholds[next], y[next - 1] + along * (y[next] - y[next - 1])];
    return { arriving: between, leaving: between };
  }
  let last = next;
  while (xs[last + 1] === x) last++;
  return { arriving: [thresholds[next], y[next]], leaving: [Math.min(1, thresholds[last]), y[last]] };
}

/** The mean true positive rate at each false positive rate. */
function meanRoc(curves: readonly Curve[]): number[][] {
  return allX(curves).flatMap((x) => {
    const points = curves.map((curve) => rocPointsAt(curve, x));
    const arriving = meanPoint(x, points.map((each) => each.arriving));
    const leaving = meanPoint(x, points.map((each) => each.leaving));
    return leaving[2] > arriving[2] ? [arriving, leaving] : [arriving];
  });
}

/** The mean, at each recall, of the precision at the first threshold that reaches it. */
function meanPrecisionRecall(curves: readonly Curve[]): number[][] {
  const pointAt = ({ thresholds, x, y }: Curve, recall: number): Point => {
    const first = firstAtLeast(x, recall);
    return [thresholds[first], y[first]];
  };
  const recalls = allX(curves).filter((recall) => recall > 0);
  return recalls.map((recall) => meanPoint(recall, curves.map((curve) => pointAt(curve, recall))));
}

function curveTable(
  title: string,
  axes: readonly [x: string, y: string],
  curves: readonly Curve[],
  meanOf: (curves: readonly Curve[]) => number[][],
): Table {
  const style = { title, blank: "undefined", rows: 15 };
  if (curves.length === 1) {
    const [{ thresholds, x, y }] = curves;
    return new Table([["threshold", thresholds], [axes[0], x], [axes[1], y]], style);
  }
  const note = curves.length > 0
    ? `The mean of the curves of ${counted(curves.length, "fold")}, and of their thresholds.`
    : "No fold has rows both in and out of the class.";
  return Table.fromRows(["threshold", ...axes], meanOf(curves), { ...style, notes: [note] });
}

export function rocTable(folds: readonly Scored[], positive: string): Table {
  const curves = sweepsOf(folds).map(({ thresholds, hits, alarms }) => ({
    thresholds,
    x: sharesOfLast(alarms),
    y: sharesOfLast(hits),
  }));
  return curveTable(
    `ROC, with ${positive} as positive`,
    ["false positive rate", "true positive rate"],
    curves,
    meanRoc,
  );
}

export function precisionRecallTable(folds: readonly Scored[], positive: string): Table {
  const curves = sweepsOf(folds).map(({ thresholds, hits, alarms }) => ({
    thresholds: thresholds.slice(1),
    x: sharesOfLast(hits).slice(1),
    y: hits.map((hit, i) => hit / (hit + alarms[i])).slice(1),
  }));
  const title = `Precision and recall, with ${positive} as positive`;
  return curveTable(title, ["recall", "precision"], curves, meanPrecisionRecall);
}

export function gainsTable(folds: readonly Scored[], positive: string): Table {
  const curves = sweepsOf(folds).map(({ thresholds, hits, alarms }) => ({
    thresholds,
    x: sharesOfLast(hits.map((hit, i) => hit + alarms[i])),
    y: sharesOfLast(hits),
  }));
  return curveTable(`Gains, with ${positive} as positive`, ["share of rows flagged", "share caught"], curves, meanRoc);
}

/** The share that is caught by flagging this share of the rows, from that table. */
export function caughtAt(gains: Table, flagged: number): number {
  const [thresholds, x, y] = gains.columns.map((name) => gains.column(name) as number[]);
  return rocPointsAt({ thresholds, x, y }, flagged).leaving[1];
}

/** The mean of the precision at each positive row, from that table. */
export function averagePrecision(curve: Table): number {
  const recalls = curve.column("recall") as number[];
  const precisions = curve.column("precision") as number[];
  return sum(recalls.map((recall, i) => (recall - (recalls[i - 1] ?? 0)) * precisions[i]));
}

/**
 * For each of `bins` equal spans of probability that has rows: the mean probability, and the share that is positive.
 * No row is compared with another here, so folds are pooled.
 */
export function calibrationTable(folds: readonly Scored[], positive: string, bins: number): Table {
  const sums = range(bins).map(() => ({ weight: 0, predicted: 0, observed: 0 }));
  for (const { logOdds, isPositive, weights } of folds) {
    logOdds.map(sigmoid).forEach((probability, row) => {
      const bin = sums[Math.max(0, Math.ceil(probability * bins) - 1)];
      bin.weight += weights[row];
      bin.predicted += weights[row] * probability;
      bin.observed += weights[row] * isPositive[row];
    });
  }
  const filled = sums.filter(({ weight }) => weight > 0);
  const rows = filled.map(({ weight, predicted, observed }) => [predicted / weight, observed / weight, weight]);
  return Table.fromRows(["predicted probability", "observed share", "rows"], rows, {
    title: `Calibration of P(${positive})`,
  });
}
