import { checkOptions, is } from "../core/options.ts";
import { formatNumber, grouped, percent, sentences } from "../core/text.ts";
import { Evaluation } from "../evaluate/evaluation.ts";
import { greatest, sum } from "../math/vectors.ts";
import { Figure } from "../view/figure.ts";
import { expect, leftOut } from "./common.ts";

/** Options of {@linkcode confusion}. */
export interface ConfusionOptions {
  /** Shows each cell as a share of its actual class. */
  normalise?: boolean;
}

const MOST_CLASSES = 40;

/** Short enough for a cell among many. */
function brief(count: number, classes: number): string {
  if (classes <= 8 || count < 1000) return formatNumber(count, 3);
  return count < 1e6 ? `${Math.round(count / 1e3)}k` : `${Math.round(count / 1e6)}M`;
}

/** The confusion matrix, with the counts in its cells. */
export function confusion(result: Evaluation, options: ConfusionOptions = {}): Figure {
  expect("confusion", result, Evaluation, "the result of evaluate or crossValidate");
  const { normalise } = checkOptions("plot.confusion", options, { normalise: is.flag });
  const totals = result.confusion.map(sum);
  const shown = greatest(totals, MOST_CLASSES).sort((a, b) => a - b);
  const labels = shown.map((k) => result.classes[k]);
  const top = Math.max(...shown.map((k) => Math.max(...result.confusion[k])));
  const cells = <T>(make: (count: number, share: number, i: number, j: number) => T): T[][] =>
    shown.map((k, i) =>
      shown.map((other, j) => make(result.confusion[k][other], result.confusion[k][other] / totals[k] || 0, i, j))
    );
  const headline = `${grouped(result.correct)} of ${grouped(result.total)} correct (${percent(result.accuracy)})`;
  const worst = cells((count, _, i, j) => ({ count: i === j ? 0 : count, i, j })).flat().reduce((a, b) =>
    b.count > a.count ? b : a
  );
  const text = (count: number, share: number): string => {
    if (count === 0 && shown.length > 10) return "";
    return normalise ? `${Math.round(100 * share)}${shown.length > 14 ? "" : "%"}` : brief(count, shown.length);
  };
  return new Figure({
    title: `Confusion matrix: ${headline}`,
    subtitle: sentences(
      `${result.model}, ${result.method}.`,
      normalise && "Cells are percentages of their actual class.",
      leftOut(totals.length - shown.length, "class", "classes"),
    ),
    alt: sentences(
      `Actual against predicted class: ${headline}.`,
      worst.count > 0 && `The commonest mistake is ${labels[worst.i]} taken for ${labels[worst.j]}.`,
    ),
    table: {
      header: ["actual \\ predicted", ...labels],
      rows: cells((count) => count).map((row, i) => [labels[i], ...row]),
    },
    panels: [{
      x: { title: "predicted class", labels },
      y: { title: "actual class", labels },
      marks: [{
        kind: "cells",
        shades: cells((count, share) => normalise ? share : count / top),
        texts: cells(text),
        notes: cells((count, share, i, j) =>
          `actual ${labels[i]}, predicted ${labels[j]}: ${grouped(count)} (${percent(share)})`
        ),
      }],
    }],
  });
}
