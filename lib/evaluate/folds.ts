import { ArgumentError, ClasslabError } from "../core/errors.ts";
import { is, obeys, rule, type Rules } from "../core/options.ts";
import type { Reporter } from "../core/reporter.ts";
import { counted, quote } from "../core/text.ts";
import { type Data, Dataset } from "../data/dataset.ts";
import type { Folds } from "../data/folds.ts";
import { groupCodes, groupedFolds, timeFolds } from "../data/keyed_folds.ts";
import { keyedTable, type KeyOptions, TRAIN_RULES, type TrainOptions } from "../data/keys.ts";
import type { Rows } from "../data/rows.ts";
import { DEFAULT_SEED, stratifiedFolds } from "../data/splits.ts";
import { namesInDerive } from "../derive/bind.ts";
import { scrambled } from "../math/random.ts";
import { firstAtLeast, indicesWhere, largestSize, range } from "../math/vectors.ts";
import type { Classifier } from "../models/contract/classifier.ts";

/** How rows are divided into folds. */
export interface FoldOptions extends TrainOptions {
  /** How many folds, 10 by default; or a fold number for each row. */
  folds?: number | ArrayLike<number>;
  /** The same seed gives the same folds; 1 by default. */
  seed?: number;
}

/** What decides the folds of one table, besides its keys. */
export interface FoldSpec extends Pick<FoldOptions, "folds" | "seed"> {
  /** Whether the outcomes keep each fold's model, as a report needs for importance. */
  readonly keepsModels?: boolean;
}

export const DEFAULT_FOLDS = 10;
/** In a table of fewer rows, a weight is likely to be a count of repeated cases. */
const FEW_WEIGHTED_ROWS = 100;

function isFoldList(value: unknown): boolean {
  return (Array.isArray(value) || ArrayBuffer.isView(value)) && Array.from(value as unknown[]).every(Number.isInteger);
}

export const FOLD_RULES: Rules = {
  ...TRAIN_RULES,
  folds: rule(
    `${is.several.expected}, or a fold number for each row`,
    (value) => obeys(is.several, value) || isFoldList(value),
  ),
  seed: is.whole,
};

/** A table as the models are to see it, with any keys, and what else decides its folds. */
export function foldedTable(
  models: readonly Classifier[],
  data: Data,
  { folds, seed, ...options }: FoldOptions & KeyOptions,
): { table: Dataset; foldSpec: FoldSpec } {
  const table = keyedTable(data, options, namesInDerive(models.map((model) => model.options.derive)));
  if (table.parts.keys && typeof folds === "object") {
    throw new ArgumentError("With groups or time, folds must be a count.");
  }
  return { table, foldSpec: { folds, seed } };
}

function tableFolds(table: Dataset, foldSpec: FoldSpec, reporter: Reporter): Folds {
  const { folds: asked, seed = DEFAULT_SEED } = foldSpec;
  const { rows, weights, keys = {} } = table.parts;
  if (rows < 2) {
    throw new ClasslabError(`Cross-validation needs at least 2 rows, and the data has ${rows || "no rows"}.`);
  }
  if (typeof asked === "number" ? asked > rows : asked && asked.length !== rows) {
    const given = typeof asked === "number" ? counted(asked, "fold") : counted(asked!.length, "fold number");
    throw new ArgumentError(`folds: ${given} cannot be used for ${counted(rows, "row")}.`);
  }
  const groups = keys.groups && groupCodes(keys.groups, rows);
  const count = typeof asked === "number" ? asked : DEFAULT_FOLDS;
  if (keys.time) return timeFolds(keys.time, rows, count, groups, reporter);
  const classes = table.Y.field.column;
  const numbers = typeof asked === "object"
    ? asked
    : groups
    ? groupedFolds(classes, groups, count, seed)
    : stratifiedFolds(classes, count, seed);
  const distinct = Float64Array.from(new Set(Array.from(numbers))).sort();
  if (groups && distinct.length < (asked === undefined ? 2 : count)) {
    const name = quote(keys.groups!.attribute.name);
    throw new ArgumentError(
      `groups: ${name} has ${counted(distinct.length, "group")}, which is too few for ${count} folds.`,
    );
  }
  if (distinct.length < 2) {
    throw new ArgumentError("folds: every row has the same fold number, which leaves nothing to train on.");
  }
  if (weights && rows < FEW_WEIGHTED_ROWS && largestSize(weights) >= 2) {
    reporter.warn(
      "weighted folds",
      "Each weighted row stays whole in one fold. If the weights count repeated cases, write those out as rows to cross-validate.",
    );
  }
  const folds = new Uint32Array(rows).map((_, row) => firstAtLeast(distinct, numbers[row]));
  return { count: distinct.length, foldOf: (row) => folds[row], groups };
}

/** A table's folds are stratified and shuffled, unless they are given. A stream's depend on a row's place alone. */
export function assignFolds(rows: Rows, foldSpec: FoldSpec, reporter: Reporter): Folds {
  if (rows instanceof Dataset) return tableFolds(rows, foldSpec, reporter);
  const { folds, seed = DEFAULT_SEED } = foldSpec;
  const count = folds as number | undefined ?? DEFAULT_FOLDS;
  const offset = scrambled(seed) * 2 ** 32;
  return { count, foldOf: (row) => Math.floor(count * scrambled(row + offset)) };
}

/** The places in a chunk of the rows that each fold tests. */
export function testPlaces({ count, foldOf }: Folds, chunk: Dataset, first: number): number[][] {
  const places = range(count).map((): number[] => []);
  for (let row = 0; row < chunk.length; row++) places[foldOf(first + row)]?.push(row);
  return places;
}

/** The places in a chunk of the rows that a fold trains on. They all have a class. */
export function trainingPlaces({ foldOf, trainsOn }: Folds, fold: number, chunk: Dataset, first: number): number[] {
  const { column: classes, attribute: { values } } = chunk.Y.field;
  const isUsed = (row: number): boolean => trainsOn ? trainsOn(fold, row) : foldOf(row) !== fold;
  return indicesWhere(chunk.length, (row) => isUsed(first + row) && classes[row] < values.length);
}
