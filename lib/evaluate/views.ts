import { Table } from "../data/table.ts";
import { extent } from "../math/vectors.ts";
import { counted, grouped, percent } from "../support/text.ts";
import type { Block } from "../view/blocks.ts";
import type { Evaluation } from "./evaluation.ts";

export function confusionTable({ classes, confusion }: Evaluation): Table {
  return Table.fromRows(["actual \\ predicted", ...classes], confusion.map((row, k) => [classes[k], ...row]));
}

export function intervalText({ interval }: Evaluation): string {
  return interval.map(percent).join(" to ");
}

/** The figures that stand beside the accuracy, by name. */
export function headlineFigures(result: Evaluation): [name: string, figure: number | null][] {
  return [
    ["balanced accuracy", result.balancedAccuracy],
    ["kappa", result.kappa ?? null],
    ["log-loss", result.logLoss],
    ["AUC", result.auc ?? null],
  ];
}

export function summaryBlocks(result: Evaluation): Block[] {
  const { model, method, accuracy, correct, total, unlabelled, foldAccuracies } = result,
    figures = headlineFigures(result);
  const sentences = [
    `Accuracy ${percent(accuracy)} (${grouped(correct)} of ${grouped(total)}), 95% interval ${intervalText(result)}.`,
    foldAccuracies && `Folds range from ${extent(foldAccuracies).map(percent).join(" to ")}.`,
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
