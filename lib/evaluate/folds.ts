import { ArgumentError, ClasslabError } from "../core/errors.ts";
import { is, obeys, rule, type Rules } from "../core/options.ts";
import type { Reporter } from "../core/reporter.ts";
import { foldCase } from "../core/spelling.ts";
import { counted, quote } from "../core/text.ts";
import type { Field } from "../data/columns.ts";
import { type Data, Dataset } from "../data/dataset.ts";
import { columnFinder, TYPE_RULES, type TypeOptions } from "../data/roles.ts";
import type { Rows } from "../data/rows.ts";
import { DEFAULT_SEED, stratifiedFolds } from "../data/splits.ts";
import { scrambled } from "../math/random.ts";
import { firstAtLeast, indicesWhere, largestSize, range } from "../math/vectors.ts";
import { type Folds, groupCodes, groupedFolds, timeFolds } from "./keyed_folds.ts";

/** How rows are divided into folds. */
export interface FoldOptions extends TypeOptions {
  /** How many folds, 10 by default; or a fold number for each row. */
  folds?: number | ArrayLike<number>;
  /** The same seed gives the same folds; 1 by default. */
  seed?: number;
  /** A column whose equal cells stay in one fold, such as a customer's id. The model does not see it. */
  groups?: string;
  /** A column of dates or numbers. Each fold is then a span of time, tested by a model of the rows before it. */
  time?: string;
}

/** What decides the folds of one table. */
export interface FoldSpec extends Pick<FoldOptions, "folds" | "seed"> {
  readonly groups?: Field;
  readonly time?: Field;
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
  groups: is.text,
  time: is.text,
};

function isAmong(names: readonly (string | undefined)[], name: string): boolean {
  return names.some((other) => other !== undefined && foldCase(other) === foldCase(name));
}

/** The options to read a table with, so that it still has the columns that the folds go by. */
export function withKeys(options: TypeOptions, { groups, time }: FoldOptions): TypeOptions {
  const keys = [groups, time].filter((name) => name !== undefined);
  return {
    ...options,
    drop: options.drop?.filter((name) => !isAmong(keys, name)),
    features: options.features && [...options.features, ...keys],
  };
}

/** A table as the model is to see it, and what decides its folds. */
export function foldedTable(data: Data, options: FoldOptions): { table: Dataset; foldSpec: FoldSpec } {
  const { folds: _folds, seed: _seed, groups: _groups, time: _time, ...columns } = options;
  return tableForFolds(Dataset.from(data, withKeys(columns, options)), options);
}

/** The same for a table that has been read `withKeys`. */
export function tableForFolds(whole: Dataset, options: FoldOptions): { table: Dataset; foldSpec: FoldSpec } {
  const { folds, seed, groups, time, drop = [], features } = options;
  if (groups === undefined && time === undefined) return { table: whole, foldSpec: { folds, seed } };
  if (typeof folds === "object") throw new ArgumentError("With groups or time, folds must be a count.");
  const find = columnFinder(whole.attributes.map(({ name }) => name));
  const keyOf = (option: string, name: string | undefined): Field | undefined => {
    const field = name === undefined ? undefined : whole.parts.fields[find(name, option)];
    if (!field || field.attribute.name !== whole.target) return field;
    throw new ArgumentError(`${option}: ${quote(name!)} is the class column. Choose another class with target.`);
  };
  const foldSpec = { folds, seed, groups: keyOf("groups", groups), time: keyOf("time", time) };
  const isTimeUnseen = time !== undefined && (isAmong(drop, time) || (features && !isAmong(features, time)));
  const unseen = [groups, isTimeUnseen ? time : undefined].filter((name) => name !== undefined);
  return { table: whole.select({ drop: unseen }), foldSpec };
}

function tableFolds(table: Dataset, foldSpec: FoldSpec, reporter: Reporter): Folds {
  const { folds: asked, seed = DEFAULT_SEED } = foldSpec;
  const { rows, weights } = table.parts;
  if (rows < 2) {
    throw new ClasslabError(`Cross-validation needs at least 2 rows, and the data has ${rows || "no rows"}.`);
  }
  if (typeof asked === "number" ? asked > rows : asked && asked.length !== rows) {
    const given = typeof asked === "number" ? counted(asked, "fold") : counted(asked!.length, "fold number");
    throw new ArgumentError(`folds: ${given} cannot be used for ${counted(rows, "row")}.`);
  }
  const groups = foldSpec.groups && groupCodes(foldSpec.groups, rows);
  const count = typeof asked === "number" ? asked : DEFAULT_FOLDS;
  if (foldSpec.time) return timeFolds(foldSpec.time, rows, count, groups, reporter);
  const classes = table.Y.field.column;
  const numbers = typeof asked === "object"
    ? asked
    : groups
    ? groupedFolds(classes, groups, count, seed)
    : stratifiedFolds(classes, count, seed);
  const distinct = Float64Array.from(new Set(Array.from(numbers))).sort();
  if (groups && distinct.length < (asked === undefined ? 2 : count)) {
    const name = quote(foldSpec.groups!.attribute.name);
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
