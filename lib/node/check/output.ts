// Reading what a program writes and prints, as loosely as the lab allows.
import { stripVTControlCharacters } from "node:util";
import { shorten } from "../../core/text.ts";
import type { Slip } from "../../lab/slips/slip.ts";
import type { LabTable } from "../../lab/table.ts";
import { indicesWhere, range, sum } from "../../math/vectors.ts";
import type { Attempt } from "./subject.ts";

export const OUTPUT_SLIPS = {
  actual: {
    id: "actual-labels-saved",
    did: "The labels that it writes are the test file's own.",
    asks: "Write the predicted label of each test row.",
  },
  accuracy: {
    id: "accuracy-disagrees",
    did: "It prints no accuracy that agrees with the labels that it writes.",
    asks: "Print the share of the test rows whose predicted label is their actual one.",
    formula: "accuracy = correct test rows / all test rows",
  },
  transposed: {
    id: "matrix-transposed",
    did: "Its confusion matrix has the predicted classes down the side.",
    asks: "The actual classes go down the side, and the predicted ones across.",
    formula: "matrix[actual][predicted] += 1",
  },
  matrix: {
    id: "matrix-disagrees",
    did: "It prints no confusion matrix that agrees with the labels that it writes.",
    asks: "Print how many test rows of each class were predicted as each class.",
    formula: "matrix[actual][predicted] += 1",
  },
} satisfies Record<string, Slip>;

/** The classes that a line names, also as Python prints a list, bytes or a float. */
function classesIn(line: string, classes: readonly string[]): string[] {
  const words = line.split(/[\s,;:='"[\]()]+/).map((word) => word.replace(/(?<=^\d+)\.0+$/, ""));
  return words.filter((word) => classes.includes(word));
}

/** A label to a line, with any heading or footer, or else all on one line. A line may also have its number, the actual class or a probability. */
export function readLabels(text: string, { classes, Y }: LabTable): string[] {
  const written = text.split(/\r?\n/).map((line) => line.trim()).filter(Boolean);
  const ofClasses = written.filter((line) => classesIn(line, classes).length > 0 && !/accura/i.test(line));
  const all = ofClasses.length === Y.length ? ofClasses : written;
  const lines = all.map((line) => classesIn(line, classes));
  if (lines.flat().length === Y.length && all.length < Y.length) return lines.flat();
  const isActualLast = lines.every((found, i) => found.length > 1 && found.at(-1) === Y[i]);
  const isProbabilityLast = all.every((line) => /[\s,;]\d\.\d\S*$/.test(line));
  return lines.map((found, i) => {
    const isCertain = isProbabilityLast && /[\s,;]1\.0+$/.test(all[i]) && found.at(-1) === "1";
    return found.at((isActualLast || isCertain) && found.length > 1 ? -2 : -1) ?? shorten(all[i], 40);
  });
}

export function confusionOf(labels: readonly string[], { classes, Y }: LabTable): number[][] {
  const matrix = classes.map(() => classes.map(() => 0));
  labels.forEach((label, i) => matrix[classes.indexOf(Y[i])][classes.indexOf(label)]++);
  return matrix;
}

function numbersIn(line: string): string[] {
  return line.match(/(?<![\w.])(\d+(\.\d*)?|\.\d+)/g) ?? [];
}

/** As a share or a percentage to any number of digits, rounded or cut, or else as a count. */
function statesAccuracy(line: string, correct: number, rows: number): boolean {
  const isShare = (number: string): boolean => {
    const step = 10 ** -(number.split(".")[1]?.length ?? 0);
    const scales = step < 1 ? [1, 100] : [100];
    return scales.some((scale) => Math.abs(Number(number) - scale * correct / rows) < Math.max(step, 1e-6 * scale));
  };
  const numbers = numbersIn(line);
  const decimals = numbers.filter((number) => /\.\d/.test(number));
  if (decimals.length > 0) return decimals.some(isShare);
  return numbers.some((number) => isShare(number) || [correct, correct / rows].includes(Number(number)));
}

function orders(items: readonly number[]): number[][] {
  return items.length <= 1
    ? [[...items]]
    : items.flatMap((first, i) => orders(items.toSpliced(i, 1)).map((rest) => [first, ...rest]));
}

/** Whether the numbers hold the matrix, with its classes in any order, and perhaps a total or a number beside each row. */
function holdMatrix(numbers: readonly number[], matrix: readonly (readonly number[])[]): boolean {
  const size = matrix.length;
  return orders(range(size)).some((order) =>
    [size, size + 1, size + 2].some((stride) =>
      numbers.some((_, start) =>
        order.every((k, i) => order.every((other, j) => numbers[start + i * stride + j] === matrix[k][other]))
      )
    )
  );
}

/** Such as a heading of "Actual" over the columns, or a corner of "predicted \ actual". */
const SAYS_TRANSPOSED = /^\W*(actual|true|truth)(?!.*pred)\D*$|rows?\W+(are |is )?pred|^\W*pred\w*\s*[\\/]/i;

/** A layout that is not understood is no fault. Only a plain grid of counts, or too little to be a matrix, can be one. */
function matrixSlip(
  lines: readonly string[],
  matrix: readonly (readonly number[])[],
  classes: readonly string[],
): Slip | undefined {
  const numbersOf = (some: readonly string[]): number[] => some.flatMap(numbersIn).map(Number);
  const numbers = numbersOf(lines);
  if (holdMatrix(numbers, matrix)) return undefined;
  if (numbers.length < matrix.flat().filter(Boolean).length) return OUTPUT_SLIPS.matrix;

  const isGridLine = (line: string): boolean => {
    const counts = numbersOf([line]);
    const words = line.match(/\p{L}+/gu) ?? [];
    return counts.length >= matrix.length && !line.includes(".") && words.length <= 1 &&
      words.every((word) => classes.includes(word));
  };
  const grid = numbersOf(lines.filter(isGridLine));
  if (holdMatrix(grid, matrix.map((_, k) => matrix.map((row) => row[k])))) {
    return lines.some((line) => SAYS_TRANSPOSED.test(line)) ? undefined : OUTPUT_SLIPS.transposed;
  }
  const hasCells = matrix.flat().every((count) => count === 0 || numbers.includes(count));
  return grid.length === matrix.length ** 2 && !hasCells ? OUTPUT_SLIPS.matrix : undefined;
}

/** Where classes are numbers, they cannot be told from counts. */
export function canJudgeOutput({ exercise: { test }, labels, printed }: Attempt): boolean {
  return printed !== undefined && !test.classes.some((label) => /\d/.test(label)) &&
    labels!.every((label) => test.classes.includes(label));
}

/** Where what a program prints disagrees with the labels that it writes. */
export function outputSlips(attempt: Attempt): Slip[] {
  if (!canJudgeOutput(attempt)) return [];
  const { exercise: { test }, labels, printed } = attempt;
  const lines = stripVTControlCharacters(printed!).split(/\r?\n/).filter((line) => line.trim());
  const matrix = confusionOf(labels!, test);
  const correct = sum(matrix.map((row, k) => row[k]));
  const isOfAccuracy = (line: string): boolean => /accura|\bacc\b/i.test(line);
  const named = indicesWhere(lines.length, (i) => isOfAccuracy(lines[i]));
  const candidates = named.length > 0
    ? named.map((i) => lines.slice(i, i + 3).find((line) => /\d/.test(line)) ?? "")
    : lines;
  const hasAccuracy = candidates.some((line) => statesAccuracy(line, correct, test.Y.length));
  const ofMatrix = matrixSlip(lines.map((line) => line.replace(/accura[^[\]]*/i, "")), matrix, test.classes);
  return [...hasAccuracy ? [] : [OUTPUT_SLIPS.accuracy], ...ofMatrix ? [ofMatrix] : []];
}
