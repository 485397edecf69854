// ROC, precision-recall and calibration: a line for each model or, for one model of many classes, for each class.
import { ClasslabError } from "../core/errors.ts";
import { checkOptions } from "../core/options.ts";
import { distinctNames, formatNumber } from "../core/text.ts";
import type { Table } from "../data/table.ts";
import { Comparison } from "../evaluate/compare.ts";
import { averagePrecision } from "../evaluate/curves.ts";
import { Evaluation } from "../evaluate/evaluation.ts";
import { range, sum, thinned } from "../math/vectors.ts";
import type { Panel, Trace } from "../view/chart.ts";
import { Figure } from "../view/figure.ts";
import { A_CLASS, expect, leftOut, MOST_POINTS, MOST_SERIES, sentences } from "./common.ts";

/** One evaluation, several, or a comparison. */
export type Results = Evaluation | readonly Evaluation[] | Comparison;

/** Options of the curves. */
export interface CurveOptions {
  /** The class to draw against the rest. By default the second of two, or else every class. */
  positive?: string | number;
}

interface Style {
  caller: string;
  title: string;
  x: string;
  y: string;
  kind: Trace["kind"];
  table(result: Evaluation, positive: string): Table;
  /** The figure for the legend. Curves that have one rank the rows, and so are undefined wherever the AUC is. */
  score?(result: Evaluation, positive: string, table: Table): string;
  guide: { name: string; y(share: number): [number, number] };
}

function curveFigure(style: Style, given: Results, options: CurveOptions): Figure {
  const results = given instanceof Comparison ? given.results : [given].flat();
  for (const result of results.length ? results : [given]) {
    expect(style.caller, result, Evaluation, "an evaluation, or an array of them");
  }
  const { positive } = checkOptions(`plot.${style.caller}`, options, {
    positive: A_CLASS,
  });
  const models = distinctNames(results.map((result) => result.model));
  const all = results.flatMap((result, m) => {
    const labels = positive === undefined ? result.positives : [result.classes[result.placeOf(String(positive))]];
    return labels.map((label) => {
      const share = sum(result.confusion[result.classes.indexOf(label)]) / result.total;
      const name = labels.length === 1 ? models[m] : results.length === 1 ? label : `${models[m]}: ${label}`;
      return { result, label, share, name };
    });
  });
  const isDefined = ({ result, label, share }: (typeof all)[number]): boolean =>
    style.score && result.foldAccuracies ? result.aucOf(label) !== undefined : share > 0 && share < 1;
  const curves = all.filter(isDefined).slice(0, MOST_SERIES);
  const areFolds = style.score !== undefined && results[0].foldAccuracies !== undefined;
  if (curves.length === 0) {
    const needed = `${areFolds ? "a fold with " : ""}rows both in and out of the class`;
    throw new ClasslabError(`plot.${style.caller}: the curve is undefined, because it needs ${needed}.`);
  }
  const traces = curves.map(({ result, label, name }, color): Trace => {
    const table = style.table(result, label);
    const points = thinned(range(table.length), MOST_POINTS).map((i) => table.row(i) as Record<string, number>);
    return {
      kind: style.kind,
      name: style.score ? `${name} (${style.score(result, label, table)})` : name,
      color,
      x: points.map((point) => point[style.x]),
      y: points.map((point) => point[style.y]),
      notes: points.map((point) =>
        Object.entries(point).map(([column, value]) => `${column} ${formatNumber(value, 3)}`).join(", ")
      ),
    };
  });
  const oneClass = curves.every(({ label }) => label === curves[0].label);
  const guide: Trace = {
    kind: "guide",
    name: style.guide.name,
    x: [0, 1],
    y: style.guide.y(oneClass ? curves[0].share : NaN),
  };
  const axis = (title: string): Panel["x"] => ({ title, range: [-0.02, 1.02] });
  return new Figure({
    title: `${style.title}: ${oneClass ? `${curves[0].label} is the positive class` : "each class against the rest"}`,
    subtitle: sentences(
      results.length === 1
        ? `${results[0].model}, ${results[0].method}.`
        : `Each model ${results[0].method.replace(/^(?=\d)/, "by ")}.`,
      areFolds && "A curve is the mean of the folds' curves.",
      leftOut(all.length - curves.length, "curve"),
    ),
    alt: `${style.y} against ${style.x} for ${traces.map(({ name }) => name).join("; ")}.`,
    panels: [{
      x: axis(style.x),
      y: axis(style.y),
      height: 380,
      marks: Number.isNaN(guide.y[0]) ? traces : [...traces, guide],
    }],
  });
}

/** ROC curves, with the threshold on hover. */
export function roc(results: Results, options: CurveOptions = {}): Figure {
  return curveFigure(
    {
      caller: "roc",
      title: "ROC",
      x: "false positive rate",
      y: "true positive rate",
      kind: "line",
      table: (result, positive) => result.roc(positive),
      score: (result, positive) => `AUC ${result.aucOf(positive)!.toFixed(3)}`,
      guide: { name: "chance", y: () => [0, 1] },
    },
    results,
    options,
  );
}

/** Precision against recall, with the threshold on hover and the average precision (AP) in the legend. */
export function precisionRecall(results: Results, options: CurveOptions = {}): Figure {
  return curveFigure(
    {
      caller: "precisionRecall",
      title: "Precision and recall",
      x: "recall",
      y: "precision",
      kind: "line",
      table: (result, positive) => result.precisionRecall(positive),
      score: (_result, _positive, table) => `AP ${averagePrecision(table).toFixed(3)}`,
      guide: { name: "chance", y: (share) => [share, share] },
    },
    results,
    options,
  );
}

/** The observed share of a class against its predicted probability. A model on the diagonal means what it says. */
export function calibration(results: Results, options: CurveOptions = {}): Figure {
  return curveFigure(
    {
      caller: "calibration",
      title: "Calibration",
      x: "predicted probability",
      y: "observed share",
      kind: "dotted line",
      table: (result, positive) => result.calibration(positive),
      guide: { name: "perfect", y: () => [0, 1] },
    },
    results,
    options,
  );
}
