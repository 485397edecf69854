import { ArgumentError, ClasslabError } from "../core/errors.ts";
import { is, obeys, rule, type Rules } from "../core/options.ts";
import type { Reporter } from "../core/reporter.ts";
import { counted } from "../core/text.ts";
import { Dataset } from "../data/dataset.ts";
import { TYPE_RULES, type TypeOptions } from "../data/roles.ts";
import type { Rows } from "../data/rows.ts";
import { DEFAULT_SEED, stratifiedFolds } from "../data/splits.ts";
import { scrambled } from "../math/random.ts";
import { firstAtLeast, indicesWhere, largestSize, range } from "../math/vectors.ts";

/** How rows are dealt into folds. */
export interface FoldOptions extends TypeOptions {
  /** How many folds, 10 by default; or a fold number for each row. */
  folds?: number | ArrayLike<number>;
  /** The same seed gives the same folds; 1 by default. */
  seed?: number;
}

export const DEFAULT_FOLDS = 10;
/** In a table of fewer rows, a weight is likely to be a count of repeated cases. */
const FEW_WEIGHTED_ROWS = 100;

function isFoldList(value: unknown): boolean {
  return (Array.isArray(value) || ArrayBuffer.isView(value)) && Array.from(value as unknown[]).every(Number.isInteger);
}

export const FOLD_RULES: Rules = {
  ...TYPE_RULES,
  folds: rule(
    `${is.several.expected}, or a fold number for each row`,
    (value) => obeys(is.several, value) || isFoldList(value),
  ),
  seed: is.whole,
};

export interface Folds {
  readonly count: number;
  /** From a row's place among all rows to its fold, from 0. */
  foldOf(row: number): number;
}

function tableFolds(table: Dataset, asked: FoldOptions["folds"], seed: number, reporter: Reporter): Folds {
  const { rows, weights } = table.parts;
  if (rows < 2) {
    throw new ClasslabError(`Cross-validation needs at least 2 rows, and the data has ${rows || "no rows"}.`);
  }
  if (typeof asked === "number" ? asked > rows : asked && asked.length !== rows) {
    const given = typeof asked === "number" ? counted(asked, "fold") : counted(asked!.length, "fold number");
    throw new ArgumentError(`folds: ${given} cannot be used for ${counted(rows, "row")}.`);
  }
  const numbers = typeof asked === "object"
    ? asked
    : stratifiedFolds(table.Y.field.column, asked ?? DEFAULT_FOLDS, seed);
  const distinct = Float64Array.from(new Set(Array.from(numbers))).sort();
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
  return { count: distinct.length, foldOf: (row) => folds[row] };
}

/** A table's folds are stratified and shuffled, unless they are given. A stream's depend on a row's place alone. */
export function dealFolds(rows: Rows, { folds, seed = DEFAULT_SEED }: FoldOptions, reporter: Reporter): Folds {
  if (rows instanceof Dataset) return tableFolds(rows, folds, seed, reporter);
  const count = folds as number | undefined ?? DEFAULT_FOLDS;
  const offset = scrambled(seed) * 2 ** 32;
  return { count, foldOf: (row) => Math.floor(count * scrambled(row + offset)) };
}

/** The places in a chunk of the rows that each fold tests. */
export function testPlaces({ count, foldOf }: Folds, chunk: Dataset, first: number): number[][] {
  const places = range(count).map((): number[] => []);
  for (let row = 0; row < chunk.length; row++) places[foldOf(first + row)].push(row);
  return places;
}

/** The places in a chunk of the rows that a fold trains on: those of the other folds that have a class. */
export function trainingPlaces({ foldOf }: Folds, fold: number, chunk: Dataset, first: number): number[] {
  const { column: classes, attribute: { values } } = chunk.Y.field;
  return indicesWhere(chunk.length, (row) => foldOf(first + row) !== fold && classes[row] < values.length);
}
