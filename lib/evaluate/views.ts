import { counted, grouped, percent } from "../core/text.ts";
import { Table } from "../data/table.ts";
import { extent } from "../math/vectors.ts";
import type { Block } from "../view/blocks.ts";
import type { Confusion } from "./metrics.ts";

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
  readonly perClass: Table;
}

export function confusionTable({ classes, confusion }: Results): Table {
  return Table.fromRows(["actual \\ predicted", ...classes], confusion.map((row, k) => [classes[k], ...row]));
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
  ];
}

export function summaryBlocks(result: Results): Block[] {
  const { model, method, accuracy, correct, total, unlabelled, foldAccuracies } = result;
  const figures = headlineFigures(result);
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
