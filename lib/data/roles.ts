import * as v from "valibot";
import { ArgumentError } from "../core/errors.ts";
import { is, isRecord, oneOf, type Rule, rule, type Rules } from "../core/options.ts";
import { finder } from "../core/spelling.ts";
import { listOf, quote } from "../core/text.ts";
import { type Attribute, ATTRIBUTE_TYPES, type AttributeType } from "./attribute.ts";
import type { DecimalMark, Notations } from "./notation/notation.ts";

/** Which columns play which part. */
export interface ColumnOptions {
  /** The class column; the last by default. */
  target?: string;
  /** Columns to leave out. */
  drop?: readonly string[];
}

/** The same, for sources that declare no types. Each further option settles what the cells may leave open. */
export interface TypeOptions extends ColumnOptions {
  /** Types by column name, instead of the ones that would be judged. A column named here is never taken for an id. */
  types?: Readonly<Record<string, AttributeType>>;
  /** The decimal mark, for numbers such as 1,250. */
  decimal?: DecimalMark;
  /** A pattern such as "dd/MM/yyyy", for all dates or by column name. */
  dateFormat?: string | Readonly<Record<string, string>>;
  /** More spellings of a missing value, such as "-999". */
  missing?: readonly string[];
  /** Whether labels that differ only in case, spacing or a last full stop are one, under the commonest spelling. */
  mergeLabels?: boolean;
}

/** The training Dataset, or a trained model: anything that knows its columns. */
export interface Template {
  /** The columns and their types. */
  readonly attributes: readonly Attribute[];
  /** The class column's name. */
  readonly target: string | undefined;
  /** How the columns were written, by name. */
  readonly notations?: Notations;
  /**
   * The columns that no model uses, each with the reason.
   * @internal
   */
  readonly leftOut?: ReadonlyMap<string, string>;
}

export const A_TEMPLATE: Rule = rule(
  "a Dataset or a trained model",
  (value) => Array.isArray((value as Template | null)?.attributes),
);

/** By column name. A name may be any text, even one that valibot's own records pass over. */
function byColumn(value: v.GenericSchema): v.GenericSchema {
  return v.custom((input) => isRecord(input) && v.is(v.array(value), Object.values(input)));
}

export const COLUMN_RULES: Rules = { target: is.text, drop: is.texts };
export const TYPE_RULES: Rules = {
  ...COLUMN_RULES,
  types: {
    expected: `an object from column names to ${listOf(ATTRIBUTE_TYPES)}`,
    schema: byColumn(v.picklist(ATTRIBUTE_TYPES)),
  },
  decimal: oneOf(".", ","),
  dateFormat: {
    expected: "a pattern, or an object from column names to patterns",
    schema: v.union([v.string(), byColumn(v.string())]),
  },
  missing: is.texts,
  mergeLabels: is.flag,
};

/** A function from a name that the user gave as `option` to its column's place, which throws if there is none. */
export function columnFinder(names: readonly string[]): (name: string, option: string) => number {
  let find: ((name: string) => number) | undefined;
  return (name, option) => {
    const index = (find ??= finder(names))(name);
    if (index >= 0) return index;
    throw new ArgumentError(`${option}: no column is named ${quote(name)}. The columns are ${listOf(names, 20)}.`);
  };
}

/** The places of the dropped columns and of the class, and the types asked for. `isSpare` columns are no default class. */
export function resolveRoles(
  names: readonly string[],
  { target, drop = [], types = {} }: TypeOptions,
  isSpare: (column: number) => boolean = () => false,
): { dropped: Set<number>; target: number; types: Map<number, AttributeType> } {
  const find = columnFinder(names);
  const dropped = new Set(drop.map((name) => find(name, "drop")));
  const at = target === undefined
    ? names.findLastIndex((_, j) => !dropped.has(j) && !isSpare(j))
    : find(target, "target");
  if (dropped.has(at)) throw new ArgumentError(`Column ${quote(names[at])} is both the target and dropped.`);
  return {
    dropped,
    target: at,
    types: new Map(Object.entries(types).map(([name, type]) => [find(name, "types"), type])),
  };
}
