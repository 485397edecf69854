// The threshold as something to drag. Every stop is worked out beforehand, so the figure needs no kernel.
import { ArgumentError, ClasslabError } from "../core/errors.ts";
import { checkOptions } from "../core/options.ts";
import { formatNumber, grouped, percent, probabilityText, sentences } from "../core/text.ts";
import type { Scored } from "../evaluate/curves.ts";
import { Evaluation } from "../evaluate/evaluation.ts";
import { classFigures, costIn } from "../evaluate/metrics.ts";
import { countsAtThresholds, type ThresholdCounts } from "../evaluate/threshold_counts.ts";
import { foldThresholdsNote } from "../evaluate/views.ts";
import { sigmoid } from "../math/probability.ts";
import { extent, greatest, range, sum } from "../math/vectors.ts";
import { A_COSTS, costMatrix, type Costs } from "../models/decision/options.ts";
import type { Cells, Trace } from "../view/chart.ts";
import { Figure } from "../view/figure.ts";
import { A_CLASS, expect } from "./common.ts";

/** Options of {@linkcode threshold}. */
export interface ThresholdOptions {
  /** The class to flag. By default the positive one. */
  positive?: string | number;
  /** What mistakes cost. By default the model's costs, or 1 each. */
  costs?: Costs;
}

const STEPS = 100;
/** Where the scale may end. A rare class has small probabilities, which would all fall into a few steps. */
const ENDS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1];

/** Even steps, one of which gives way to the model's own threshold. */
function thresholdsFor(folds: readonly Scored[], own: number): { thresholds: number[]; chosen: number } {
  const highest = sigmoid(extent(folds.map(({ logOdds }) => extent(logOdds)[1]))[1]);
  const end = ENDS.find((each) => each >= Math.max(highest, own))!;
  const chosen = Math.round(STEPS * own / end);
  return { thresholds: range(STEPS + 1).map((step) => step * end / STEPS).with(chosen, own), chosen };
}

/** What the model itself did, which is what every other view of the result counts. */
function ownCounts({ confusion, total }: Evaluation, k: number, threshold: number): ThresholdCounts {
  const { actual, predicted } = classFigures(confusion, k);
  const caught = confusion[k][k];
  return {
    threshold,
    caught,
    missed: actual - caught,
    alarms: predicted - caught,
    passed: total - actual - predicted + caught,
  };
}

/** The mean cost of a row. With more than two classes, only a miss and a false alarm are told apart. */
function costOf(
  { caught, missed, alarms, passed }: ThresholdCounts,
  costs: Float64Array | undefined,
  k: number,
): number {
  const total = caught + missed + alarms + passed;
  if (!costs) return (missed + alarms) / total;
  const confusion = [[passed, alarms], [missed, caught]];
  return costIn(confusion, k === 1 ? costs : costs.toReversed()) / total;
}

function matrixOf({ caught, missed, alarms, passed }: ThresholdCounts): Cells {
  const counts = [[passed, alarms], [missed, caught]];
  const names = [["passed", "false alarms"], ["missed", "caught"]];
  const shades = counts.map((row) => row.map((count) => count / sum(row) || 0));
  return {
    kind: "cells",
    shades,
    texts: counts.map((row, i) => row.map((count, j) => `${grouped(count)} ${names[i][j]}`)),
    notes: shades.map((row) => row.map((share) => `${percent(share)} of the class`)),
  };
}

/** Drag the threshold, and watch the confusion matrix, the precision, the recall and the cost. */
export function threshold(result: Evaluation, options: ThresholdOptions = {}): Figure {
  expect("threshold", result, Evaluation, "the result of evaluate or crossValidate");
  const given = checkOptions("plot.threshold", options, { positive: A_CLASS, costs: A_COSTS });
  const { classes } = result;
  const k = result.placeOf(given.positive?.toString());
  if (given.costs && classes.length > 2) throw new ArgumentError("plot.threshold: costs need two classes.");
  const costs = given.costs
    ? costMatrix(given.costs, classes)
    : classes.length === 2
    ? result.setting.costs
    : undefined;
  const folds = result.scored(k);
  const { threshold: own, ofFolds } = result.thresholdsOf(k);
  const { thresholds, chosen } = thresholdsFor(folds, own ?? 0.5);
  const cuts = countsAtThresholds(thresholds, folds);
  if (own !== undefined) cuts[chosen] = ownCounts(result, k, own);
  const positives = cuts[0].caught + cuts[0].missed;
  const negatives = cuts[0].alarms + cuts[0].passed;
  if (positives === 0 || negatives === 0) {
    throw new ClasslabError("plot.threshold needs rows both in and out of the class.");
  }

  const precisions = cuts.map(({ caught, alarms }) => caught / (caught + alarms));
  const recalls = cuts.map(({ caught }) => caught / positives);
  const rowCosts = cuts.map((cut) => costOf(cut, costs, k));
  const ofGuessing = Math.min(
    costOf({ threshold: 0, caught: positives, missed: 0, alarms: negatives, passed: 0 }, costs, k),
    costOf({ threshold: 1, caught: 0, missed: positives, alarms: 0, passed: negatives }, costs, k),
  );
  const costName = costs ? "cost" : "mistakes";
  const share = (value: number): string => Number.isNaN(value) ? "undefined" : `${Math.round(100 * value)}%`;
  const labels = thresholds.map((at, i) =>
    `${probabilityText(at)}: precision ${share(precisions[i])}, recall ${share(recalls[i])}, ${costName} ${
      costs ? formatNumber(rowCosts[i]) : percent(rowCosts[i])
    }`
  );
  const stops = cuts.map((cut, i) => ({
    label: labels[i],
    marks: [matrixOf(cut), { kind: "guide", x: [cut.threshold, cut.threshold], y: [0, 1.1] } as const],
  }));
  const line = (name: string, color: number, y: number[]): Trace => ({ kind: "line", name, color, x: thresholds, y });
  const [matrix, marker] = stops[chosen].marks;
  const [cheapest] = greatest(rowCosts.map((cost) => -cost), 1);
  const sides = [classes.length === 2 ? classes[1 - k] : "another", classes[k]];
  const standing = `At ${own === undefined ? "" : "the model's threshold of "}${labels[chosen]}.`;
  return new Figure({
    title: `The threshold for flagging ${classes[k]}`,
    subtitle: sentences(
      `${result.model}, ${result.method}.`,
      standing,
      foldThresholdsNote(ofFolds),
      `These rows ${costs ? "cost least" : "have fewest mistakes"} at ${probabilityText(thresholds[cheapest])}.`,
    ),
    alt: sentences(`The confusion matrix, and precision, recall and ${costName} against the threshold.`, standing),
    slider: { title: "At", chosen, followsAxis: true, stops },
    panels: [
      {
        x: { title: "predicted class", labels: sides },
        y: { title: "actual class", labels: sides },
        height: 90,
        marks: [matrix],
      },
      {
        x: { title: `threshold on P(${classes[k]})`, range: [0, thresholds.at(-1)!] },
        y: { title: "share", range: [0, 1.1] },
        height: 210,
        marks: [
          line("precision", 0, precisions),
          line("recall", 2, recalls),
          line(`${costName}, as a share of guessing's`, 1, rowCosts.map((cost) => cost / ofGuessing)),
          marker,
        ],
      },
    ],
  });
}
