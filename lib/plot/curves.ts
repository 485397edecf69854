// ROC, precision-recall and calibration: a line for each model or, for one model of many classes, for each class.
import { ClasslabError } from "../core/errors.ts";
import { checkOptions } from "../core/options.ts";
import { counted, distinctNames, formatNumber, percent, probabilityText, sentences } from "../core/text.ts";
import type { Table } from "../data/table.ts";
import { Comparison } from "../evaluate/comparison.ts";
import { averagePrecision, caughtAt } from "../evaluate/curves.ts";
import { Evaluation } from "../evaluate/evaluation.ts";
import { range, sum, thinned } from "../math/vectors.ts";
import { isShownUnder, type Panel, type Trace } from "../view/chart.ts";
import { Figure } from "../view/figure.ts";
import { A_CLASS, expect } from "./common.ts";
import { styleLines } from "./lines.ts";

/** One evaluation, several, or a comparison. */
export type Results = Evaluation | readonly Evaluation[] | Comparison;

/** Options of the curves. */
export interface CurveOptions {
  /** The class to draw against the rest. By default the positive one, or without one every class. */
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

function modelNames(results: readonly Evaluation[]): string[] {
  return distinctNames(results.map((result) => result.model));
}

function howTested(results: readonly Evaluation[], names: readonly string[]): string {
  const [{ method }] = results;
  const areAlike = results.length > 1 && results.every((result) => result.method === method);
  if (areAlike) return `Each model ${method.replace(/^(?=\d)/, "by ")}.`;
  return results.map((result, m) => `${names[m]}, ${result.method}.`).join(" ");
}

function curveFigure(style: Style, given: Results, options: CurveOptions): Figure {
  const results = given instanceof Comparison ? given.results : [given].flat();
  for (const result of results.length ? results : [given]) {
    expect(style.caller, result, Evaluation, "an evaluation, or an array of them");
  }
  const { positive } = checkOptions(`plot.${style.caller}`, options, {
    positive: A_CLASS,
  });
  const all = results.flatMap((result, model) => {
    const labels = positive === undefined ? result.positives : [result.classes[result.placeOf(String(positive))]];
    return labels.map((label) => ({
      result,
      model,
      label,
      share: sum(result.confusion[result.classes.indexOf(label)]) / result.total,
    }));
  });
  const isByFold = (result: Evaluation): boolean => style.score !== undefined && result.foldAccuracies !== undefined;
  const defined = all.filter(({ result, label, share }) =>
    isByFold(result) ? result.aucOf(label) !== undefined : share > 0 && share < 1
  );
  if (defined.length === 0) {
    const needed = `${results.some(isByFold) ? "a fold with " : ""}rows both in and out of the class`;
    throw new ClasslabError(`plot.${style.caller}: the curve is undefined, because it needs ${needed}.`);
  }
  const models = modelNames(results);
  const shares = new Map(defined.map(({ label, share }) => [label, share]));
  const { lines, options: offered, points, note } = styleLines(defined, models, (label) => shares.get(label)!);
  const traces = lines.map(({ result, label, name, color, option }): Trace => {
    const table = style.table(result, label);
    const rows = thinned(range(table.length), points).map((i) => table.row(i) as Record<string, number>);
    return {
      kind: style.kind,
      name: style.score ? `${name} (${style.score(result, label, table)})` : name,
      color,
      option,
      x: rows.map((point) => point[style.x]),
      y: rows.map((point) => point[style.y]),
      notes: rows.map((point) =>
        Object.entries(point).map(([column, value]) =>
          `${column} ${column === "threshold" ? probabilityText(value) : formatNumber(value, 3)}`
        ).join(", ")
      ),
    };
  });
  // Chance may depend on the class's share, and is drawn only where the lines on view agree on it.
  const guides = (offered ? range(offered.length) : [undefined]).flatMap((option): Trace[] => {
    const own = new Set(lines.filter((line) => line.option === option).map(({ share }) => share));
    const y = style.guide.y(own.size === 1 ? [...own][0] : NaN);
    return Number.isNaN(y[0]) ? [] : [{ kind: "guide", name: style.guide.name, option, x: [0, 1], y }];
  });
  const axis = (title: string): Panel["x"] => ({ title, range: [-0.02, 1.02] });
  return new Figure({
    title: `${style.title}: ${
      shares.size === 1
        ? `${defined[0].label} is the positive class`
        : `${offered ? "one" : "each"} class against the rest`
    }`,
    subtitle: sentences(
      howTested(results, models),
      results.some(isByFold) && "A cross-validated curve is the mean of its folds' curves.",
      note,
      all.length > defined.length && `Undefined, for want of rows: ${counted(all.length - defined.length, "curve")}.`,
    ),
    alt: `${style.y} against ${style.x} for ${
      traces.filter((trace) => isShownUnder(trace, 0)).map(({ name }) => name).join("; ")
    }.`,
    options: offered,
    panels: [{ x: axis(style.x), y: axis(style.y), height: 380, marks: [...traces, ...guides] }],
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

/** How much of a class is caught by flagging the likeliest rows first. The legend has the share in the first tenth. */
export function gains(results: Results, options: CurveOptions = {}): Figure {
  return curveFigure(
    {
      caller: "gains",
      title: "Gains",
      x: "share of rows flagged",
      y: "share caught",
      kind: "line",
      table: (result, positive) => result.gains(positive),
      score: (_result, _positive, table) => `${percent(caughtAt(table, 0.1))} in the first tenth`,
      guide: { name: "chance", y: () => [0, 1] },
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
