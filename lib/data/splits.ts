import { ArgumentError } from "../core/errors.ts";
import { checkOptions, is } from "../core/options.ts";
import { stoppable } from "../core/stop.ts";
import { counted } from "../core/text.ts";
import { seededRandom, shuffle } from "../math/random.ts";
import { indicesWhere, range } from "../math/vectors.ts";
import { type Data, Dataset, takeRows } from "./dataset.ts";
import { TYPE_RULES, type TypeOptions } from "./roles.ts";

export const DEFAULT_SEED = 1;

/** The rows of each class code, shuffled. */
function shuffledByClass(classes: ArrayLike<number>, seed: number): number[][] {
  const groups: number[][] = [];
  const random = seededRandom(seed);
  for (let row = 0; row < classes.length; row++) (groups[classes[row]] ??= []).push(row);
  return groups.filter(Boolean).map((rows) => shuffle(rows, random));
}

/** A fold number per row, dealt like cards so that each fold has its share of each class. */
export function stratifiedFolds(classes: ArrayLike<number>, folds: number, seed: number): Uint32Array {
  const foldOf = new Uint32Array(classes.length);
  shuffledByClass(classes, seed).flat().forEach((row, turn) => foldOf[row] = turn % folds);
  return foldOf;
}

/** The rows in an order whose every beginning has each class in about its share, starting with one row of each. */
export function stratifiedOrder(classes: ArrayLike<number>, seed: number): number[] {
  const place = new Float64Array(classes.length);
  for (const rows of shuffledByClass(classes, seed)) {
    rows.forEach((row, i) => place[row] = i && (i + 0.5) / rows.length);
  }
  return range(classes.length).sort(stoppable((a, b) => place[a] - place[b]));
}

/** Options of {@linkcode split}. */
export interface SplitOptions extends TypeOptions {
  /** The share of the rows to test on; a quarter by default. */
  test?: number;
  /** The same seed gives the same split; 1 by default. */
  seed?: number;
}

/**
 * Splits the rows at random into a training and a test part, each with its share of each class.
 *
 * @example
 * ```ts
 * import { readArff, split } from "classlab";
 *
 * const { train, test } = split(await readArff("input/iris_train.arff"), { test: 0.2, seed: 7 });
 * console.log(train.length, test.length); // 80 20
 * ```
 */
export function split(data: Data, options: SplitOptions = {}): { train: Dataset; test: Dataset } {
  const rules = { ...TYPE_RULES, test: is.share, seed: is.whole };
  const { test = 0.25, seed = DEFAULT_SEED, ...columns } = checkOptions("split", options, rules);
  const table = Dataset.from(data, columns);
  const size = Math.round(test * table.length);
  if (size === 0 || size === table.length) {
    throw new ArgumentError(`split: a test share of ${test} of ${counted(table.length, "row")} leaves one part empty.`);
  }
  const tested = new Set(stratifiedOrder(table.Y.field.column, seed).slice(-size));
  const part = (isTest: boolean): Dataset =>
    takeRows(table, indicesWhere(table.length, (i) => tested.has(i) === isTest));
  return { train: part(false), test: part(true) };
}
