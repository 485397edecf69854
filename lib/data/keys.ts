// Keys are the columns that folds go by: groups and time. A table carries them, so that the folds inside a fold do too.
import { ArgumentError } from "../core/errors.ts";
import { is, type Rules } from "../core/options.ts";
import { foldCase } from "../core/spelling.ts";
import { quote } from "../core/text.ts";
import type { Field } from "./columns.ts";
import { type Data, Dataset } from "./dataset.ts";
import { columnFinder, TYPE_RULES, type TypeOptions } from "./roles.ts";
import { tableColumns } from "./table_columns.ts";
import { type DerivedNames, keepingInputs, withoutFeatures } from "./unused_columns.ts";

/** Options of `train`. Its `goal` and `calibrate` hold rows out, by the same rules as cross-validation. */
export interface TrainOptions extends TypeOptions {
  /** A column whose equal cells stay in one fold, such as a customer's id. The model does not see it. */
  groups?: string;
  /** A column of dates or numbers. Each fold is then a span of time, tested by a model of the rows before it. */
  time?: string;
}

/** With columns that a report divides the rows by. If they are dropped, the table keeps them as copies, which no model uses. */
export interface KeyOptions extends TrainOptions {
  segments?: readonly string[];
}

export const TRAIN_RULES: Rules = { ...TYPE_RULES, groups: is.text, time: is.text };

function isAmong(names: readonly (string | undefined)[], name: string): boolean {
  return names.some((other) => other !== undefined && foldCase(other) === foldCase(name));
}

/** The options to read a table with, so that it still has its keys. */
export function keepingKeys({ groups, time, segments = [], ...options }: KeyOptions): TypeOptions {
  const keys = [groups, time, ...segments].filter((name) => name !== undefined);
  if (keys.length === 0) return options;
  return {
    ...options,
    drop: options.drop?.filter((name) => !isAmong(keys, name)),
    features: options.features && [...options.features, ...keys],
  };
}

/** A table that was read `keepingKeys`, as the model is to see it. */
export function withKeys(whole: Dataset, { groups, time, segments = [], drop = [], features }: KeyOptions): Dataset {
  if (groups === undefined && time === undefined && segments.length === 0) return whole;
  const find = columnFinder(whole.attributes.map(({ name }) => name));
  const keyOf = (option: string, name: string): Field => {
    const field = whole.parts.fields[find(name, option)];
    if (field.attribute.name !== whole.target) return field;
    throw new ArgumentError(`${option}: ${quote(name)} is the class column. Choose another class with target.`);
  };
  const isUnwanted = (name: string): boolean =>
    isAmong(drop, name) || (features !== undefined && !isAmong(features, name));
  const unseen = [groups ?? [], [time ?? [], segments].flat().filter(isUnwanted)].flat();
  const keys = groups === undefined && time === undefined ? undefined : {
    groups: groups === undefined ? undefined : keyOf("groups", groups),
    time: time === undefined ? undefined : keyOf("time", time),
  };
  const copies = segments.map((name) => keyOf("segments", name));
  return new Dataset({ ...whole.select({ drop: unseen }).parts, keys, copies });
}

/** A table as some models are to see it, which derive these columns. */
export function keyedTable(data: Data, given: KeyOptions, derived: DerivedNames): Dataset {
  if (derived.made.length === 0) return withKeys(Dataset.from(data, keepingKeys(given)), given);
  const names = (data instanceof Dataset ? data.attributes : tableColumns(data).columns).map(({ name }) => name);
  const target = given.target ??
    (data instanceof Dataset && !isAmong(given.drop ?? [], data.target ?? "") ? data.target : undefined);
  const { options, unused } = keepingInputs({ ...given, target }, names, derived);
  const table = withKeys(Dataset.from(data, keepingKeys(options)), options);
  return withoutFeatures(table, unused.filter((name) => !isAmong([options.groups], name)), derived.made);
}
