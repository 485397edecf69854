import { counted, grouped, percent, probabilityText } from "../core/text.ts";
import { cellAt } from "../data/columns.ts";
import { Table } from "../data/table.ts";
import { extent, indicesWhere } from "../math/vectors.ts";
import type { Block } from "../view/blocks.ts";
import { classFigures, type Confusion } from "./metrics.ts";
import { logProbabilityOf, type Outcomes } from "./outcomes.ts";

/** The members of an evaluation that it shows. */
interface Results {
  readonly model: string;
  readonly method: string;
  readonly classes: readonly string[];
  readonly confusion: Confusion;
  readonly correct: number;
  readonly total: number;
  readonly unlabelled: number;
  readonly accuracy: number;
  readonly interval: readonly number[];
  readonly foldAccuracies: readonly number[] | undefined;
  readonly balancedAccuracy: number;
  readonly kappa: number | undefined;
  readonly logLoss: number;
  readonly auc: number | undefined;
  readonly cost: number | undefined;
  readonly foldThresholds: readonly number[] | undefined;
  readonly perClass: Table;
  aucOf(label: string): number | undefined;
}

export function confusionTable({ classes, confusion }: Results): Table {
  return Table.fromRows(["actual \\ predicted", ...classes], confusion.map((row, k) => [classes[k], ...row]));
}

/** `aucNeeds` says why an AUC may be undefined. */
export function perClassTable(result: Results, aucNeeds: string): Table {
  const rows = result.classes.map((label, k) => {
    const { actual, precision, recall, f1 } = classFigures(result.confusion, k);
    return [label, actual, ...[precision, recall, f1, result.aucOf(label)].map((figure) => figure ?? null)];
  });
  const notes = [
    rows.some((row) => row[2] === null) && "Precision is undefined for a class that is never predicted.",
    rows.some((row) => row[3] === null) && "Recall is undefined for a class without rows.",
    rows.some((row) => row[5] === null) && `AUC needs ${aucNeeds}.`,
  ].filter((note) => note !== false);
  return Table.fromRows(["class", "rows", "precision", "recall", "F1", "AUC"], rows, { blank: "undefined", notes });
}

export function mistakesTable(outcomes: Outcomes): Table {
  const { actual, predicted, classes, data, target, origin } = outcomes;
  const logs = logProbabilityOf(outcomes, predicted);
  const rows = indicesWhere(data.length, (i) => actual[i] !== predicted[i] && actual[i] < classes.length);
  const features = data.parts.fields.filter(({ attribute }) => attribute.name !== target);
  return new Table([
    ["row", origin ? rows.map((i) => origin.places[i]) : rows],
    ["actual", rows.map((i) => classes[actual[i]])],
    ["predicted", rows.map((i) => classes[predicted[i]])],
    ["confidence", rows.map((i) => Math.exp(logs[i]))],
    ...features.map((field) => [field.attribute.name, () => rows.map((i) => cellAt(field, i))] as const),
  ], { title: "Mistakes", exactFrom: 4 });
}

export function intervalText({ interval }: Results): string {
  return interval.map(percent).join(" to ");
}

/** The figures that stand beside the accuracy, by name. */
export function headlineFigures(result: Results): [name: string, figure: number | null][] {
  return [
    ["balanced accuracy", result.balancedAccuracy],
    ["kappa", result.kappa ?? null],
    ["log-loss", result.logLoss],
    ["AUC", result.auc ?? null],
    ...result.cost === undefined ? [] : [["cost per row", result.cost] as [string, number]],
  ];
}

/** A sentence, if the folds' models chose different thresholds. */
export function foldThresholdsNote(thresholds: readonly number[] | undefined): string | undefined {
  if (!thresholds) return undefined;
  const [low, high] = extent(thresholds).map(probabilityText);
  return `Each fold chose its own threshold, from ${low} to ${high}, and the counts are by those.`;
}

export function summaryBlocks(result: Results): Block[] {
  const { model, method, accuracy, correct, total, unlabelled, foldAccuracies } = result;
  const figures = headlineFigures(result);
  const sentences = [
    `Accuracy ${percent(accuracy)} (${grouped(correct)} of ${grouped(total)}), 95% interval ${intervalText(result)}.`,
    foldAccuracies && `Folds range from ${extent(foldAccuracies).map(percent).join(" to ")}.`,
    foldThresholdsNote(result.foldThresholds),
    unlabelled && `Left out: ${counted(unlabelled, "row")} without a class.`,
  ];
  return [
    { heading: `${model}, ${method}` },
    { text: sentences.filter(Boolean).join(" ") },
    {
      grid: { header: figures.map(([name]) => name), rows: [figures.map(([, figure]) => figure)], blank: "undefined" },
    },
    ...confusionTable(result).view(),
    ...result.perClass.view(),
  ];
}
