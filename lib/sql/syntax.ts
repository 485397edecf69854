// Pieces of SQL that all engines read alike. Users' names and labels get into a query through these alone.
import { ClasslabError } from "../core/errors.ts";
import { printable, quote } from "../core/text.ts";
import { range } from "../math/vectors.ts";

/** Parsers and functions take only so many terms in a row. */
const MOST_TERMS = 50;
/** A longer CASE gets a line for each branch. */
const LONGEST_LINE = 80;

export function inGroups<T>(items: readonly T[], size: number): T[][] {
  return range(Math.ceil(items.length / size)).map((group) => items.slice(group * size, (group + 1) * size));
}

export function nameSql(name: string): string {
  if (name === "" || name.includes("\0")) throw new ClasslabError(`${quote(name)} cannot be a name in SQL.`);
  return `"${name.replaceAll('"', '""')}"`;
}

/** A column of the source. */
export function cellSql(name: string): string {
  return `t.${nameSql(name)}`;
}

/** A backslash is an escape under some settings, and a control code acts on a terminal, so both go by their numbers. */
export function textSql(text: string): string {
  const runs = text.match(
    /[\\\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]|[^\\\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu,
  ) ?? [""];
  const parts = runs.map((run) =>
    run === "\\" || run !== printable(run) ? `chr(${run.charCodeAt(0)})` : `'${run.replaceAll("'", "''")}'`
  );
  return parts.length === 1 ? parts[0] : `(${parts.join(" || ")})`;
}

/** Terms with `separator` between them, in brackets by groups where they are many. */
function chained(terms: readonly string[], separator: string, wrap: (group: string) => string): string {
  if (terms.length <= MOST_TERMS) return terms.join(separator);
  return chained(inGroups(terms, MOST_TERMS).map((group) => wrap(group.join(separator))), separator, wrap);
}

export function sumSql(terms: readonly string[], separator = " + "): string {
  return terms.length === 0 ? "0" : chained(terms, separator, (group) => `(${group})`);
}

export function greatestSql(terms: readonly string[]): string {
  const greatestOf = (group: string): string => `greatest(${group})`;
  return greatestOf(chained(terms, ", ", greatestOf));
}

/** The first of some results whose key equals `subject`. */
export function caseSql(
  subject: string,
  branches: readonly (readonly [string | number, string | number])[],
  otherwise: string | number,
): string {
  if (branches.length === 0) return String(otherwise);
  const parts = [
    `CASE ${subject}`,
    ...branches.map(([key, result]) => `WHEN ${key} THEN ${result}`),
    `ELSE ${otherwise} END`,
  ];
  const line = parts.join(" ");
  return line.length <= LONGEST_LINE ? line : parts.join("\n          ");
}

/** The result at a place, from 0. */
export function nthSql(place: string, results: readonly string[]): string {
  return caseSql(place, [...results.slice(0, -1).entries()], results.at(-1)!);
}
