// Columns that are no features but are still read, because a derived column is made from them.
import { ArgumentError } from "../core/errors.ts";
import { finder } from "../core/spelling.ts";
import { quote } from "../core/text.ts";
import { Dataset } from "./dataset.ts";
import { columnFinder, resolveRoles, type TypeOptions } from "./roles.ts";
import { headerOf, type Rows } from "./rows.ts";
import { DatasetStream } from "./stream.ts";

/** The reason for leaving out a column that the user has dropped, which needs no warning. */
export const DROPPED = "dropped";

/** The names that some expressions read, and those of the columns that they make. */
export interface DerivedNames {
  readonly read: readonly string[];
  readonly made: readonly string[];
}

/**
 * The options by which to read a table that has these `names`, so that it keeps the columns that are derived from. `unused`
 * are the columns, derived or not, that must then be no features.
 */
export function keepingInputs<
  Options extends TypeOptions & { groups?: string; time?: string; segments?: readonly string[] },
>(
  given: Options,
  names: readonly string[],
  { read, made }: DerivedNames,
): { options: Options; unused: string[] } {
  if (made.length === 0) return { options: given, unused: [] };
  const findMade = finder(made);
  const isMade = (name: string): boolean => findMade(name) >= 0;
  const key = [given.groups, given.time].find((name) => name !== undefined && isMade(name));
  if (key) throw new ArgumentError(`Folds go by a column of the data, and ${quote(key)} is derived inside the model.`);
  const plain = {
    ...given,
    segments: given.segments?.filter((name) => !isMade(name)),
    drop: given.drop?.filter((name) => !isMade(name)),
    features: given.features?.filter((name) => !isMade(name)),
  };
  const { dropped, target } = resolveRoles(names, plain);
  const find = finder(names);
  const kept = new Set(read.map(find).filter((j) => dropped.has(j)));
  const keptNames = [...kept].map((j) => names[j]);
  const options = {
    ...plain,
    // A column after the class would otherwise be taken for it.
    target: [...kept].some((j) => j > target) ? names[target] : plain.target,
    drop: plain.drop?.filter((name) => !kept.has(find(name))),
    features: plain.features && [...plain.features, ...keptNames],
  };
  return { options, unused: [...keptNames, ...given.drop?.filter(isMade) ?? []] };
}

/** The same rows, where no model takes the `unused` columns as features. They may be among the `derived` ones. */
export function withoutFeatures<R extends Rows>(
  rows: R,
  unused: readonly string[] = [],
  derived: readonly string[] = [],
): R {
  if (unused.length === 0) return rows;
  const { parts, attributes, target } = headerOf(rows);
  const names = [...attributes.map(({ name }) => name), ...derived];
  const find = columnFinder(names);
  const leftOut = new Map(parts.leftOut);
  for (const name of unused.map((typed) => names[find(typed, "drop")])) {
    if (name === target) throw new ArgumentError(`drop: ${quote(name)} is the class column.`);
    leftOut.set(name, DROPPED);
  }
  const marked = new Dataset({ ...parts, leftOut });
  return (rows instanceof DatasetStream ? rows.withHeader(marked) : marked) as R;
}
