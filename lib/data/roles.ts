import * as v from "valibot";
import { ArgumentError } from "../core/errors.ts";
import { is, isRecord, oneOf, type Rule, rule, type Rules } from "../core/options.ts";
import { finder } from "../core/spelling.ts";
import { listOf, quote } from "../core/text.ts";
import { type Attribute, ATTRIBUTE_TYPES, type AttributeType } from "../schema/attribute.ts";
import type { DecimalMark, Notations } from "../schema/notation/notation.ts";

/** Which columns play which part. */
export interface ColumnOptions {
  /** The class column; the last by default. */
  target?: string;
  /** Columns to leave out. */
  drop?: readonly string[];
  /** The only columns to read besides the class. One that is named here is never taken for an id. */
  features?: readonly string[];
  /** A column of row weights, such as how many cases each row stands for. It is no feature. */
  weight?: string;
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
  /**
   * Whether labels that differ only in case, spacing or a last full stop are one, under the commonest spelling. By default
   * words are, and short codes such as AA and Aa are not.
   */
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

export const COLUMN_RULES: Rules = { target: is.text, drop: is.texts, features: is.texts, weight: is.text };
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

/** The part that each column plays, by its place. -1 is no column. */
export interface Roles {
  readonly target: number;
  readonly weight: number;
  readonly dropped: ReadonlySet<number>;
  /** Those that the user named as features. */
  readonly features: ReadonlySet<number>;
  readonly types: ReadonlyMap<number, AttributeType>;
}

/** Unless the options name the class, it is `knownTarget`, or else the last column that is not dropped or spare. */
export function resolveRoles(
  names: readonly string[],
  options: TypeOptions,
  isSpare: (column: number) => boolean = () => false,
  knownTarget?: number,
): Roles {
  const find = columnFinder(names);
  const dropped = new Set(options.drop?.map((name) => find(name, "drop")));
  const features = new Set(options.features?.map((name) => find(name, "features")).filter((j) => !dropped.has(j)));
  const weight = options.weight === undefined ? -1 : find(options.weight, "weight");
  const last = names.findLastIndex((_, j) => !dropped.has(j) && j !== weight && !isSpare(j));
  const usual = knownTarget === undefined
    ? last
    : dropped.has(knownTarget) || knownTarget === weight
    ? -1
    : knownTarget;
  const target = options.target === undefined ? usual : find(options.target, "target");

  if (features.delete(target) && options.target === undefined) {
    throw new ArgumentError(`features: ${quote(names[target])} is the class, unless target names another.`);
  }

  const parts = { "the target": [target], "the weight": [weight], "a feature": [...features], "dropped": [...dropped] };
  const partOf = new Map<number, string>();
  for (const [part, places] of Object.entries(parts)) {
    for (const place of places.filter((place) => place >= 0)) {
      if (!partOf.has(place)) partOf.set(place, part);
      else throw new ArgumentError(`Column ${quote(names[place])} is both ${partOf.get(place)} and ${part}.`);
    }
  }
  if (options.features) names.forEach((_, j) => partOf.has(j) || dropped.add(j));
  const types = new Map(Object.entries(options.types ?? {}).map(([name, type]) => [find(name, "types"), type]));
  return { target, weight, dropped, features, types };
}
