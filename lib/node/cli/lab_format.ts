// Results laid out as the lab prints them.
import { formatNumber, printable } from "../../core/text.ts";
import type { Evaluation } from "../../evaluate/evaluation.ts";
import { displayWidth, pad } from "../../view/plain_text.ts";

/** A share as Python prints round(share, 6): halves go to the even digit, 1 is "1.0", and 0.00001 is "1e-05". */
export function pythonRounded(share: number): string {
  const isHalf = share * 128 % 2 === 1;
  const below = Math.floor(share * 1e6); // Only odd 128ths end exactly on a half.
  const rounded = isHalf ? (below + below % 2) / 1e6 : Number(share.toFixed(6));
  if (Number.isInteger(rounded)) return rounded.toFixed(1);
  return rounded < 1e-4 ? rounded.toExponential().replace("e-", "e-0") : String(rounded);
}

export function labReport({ accuracy, correct, total, classes, confusion }: Evaluation): string {
  const labels = classes.map(printable);
  const number = (count: number): string => formatNumber(count, 7);
  const rows = confusion.map((row, k) => [labels[k], ...row.map(number)]);
  const widest = (cells: string[]): number => cells.reduce((most, cell) => Math.max(most, displayWidth(cell)), 0);
  const width = Math.max(widest(labels) + 3, widest(rows.flat()) + 1);
  return [
    `Accuracy: ${pythonRounded(accuracy)} (${number(correct)} out of ${number(total)} correct)`,
    "",
    `${" ".repeat((labels.length + 1) * (width + 1) / 2)}Prediction`,
    ...[["", ...labels], ...rows].map((cells) => cells.map((cell) => `${pad(cell, width, true)} `).join("")),
    "",
  ].join("\n");
}
