// Finding a model's columns in a table that has not been seen, as each engine treats names.
import { ClasslabError } from "../core/errors.ts";
import { listOf, quote } from "../core/text.ts";
import type { ColumnFinder } from "./cells.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { cellSql, nameSql, textSql } from "./syntax.ts";

/** No model reads a column of this type, and every expression of ours takes it. */
const ABSENT = "timetz";

/** Throws if the engine would read one column for two of these names. */
export function checkNames({ keepsCase, mostNameBytes }: Dialect, names: readonly string[]): void {
  const seen = new Map<string, string>();
  for (const name of names) {
    const bytes = new TextEncoder().encode(keepsCase ? name : name.toLowerCase());
    const key = new TextDecoder().decode(bytes.subarray(0, Math.min(bytes.length, mostNameBytes)));
    const other = seen.get(key) ?? name;
    seen.set(key, name);
    if (other === name) continue;
    const why = keepsCase
      ? `share their first ${mostNameBytes} bytes, which is all that it reads`
      : "differ only in case";
    throw new ClasslabError(
      `To this engine, ${listOf([other, name])} are one column: the names ${why}. Rename one, and train again.`,
    );
  }
}

/**
 * PostgreSQL has Age as age unless it was made with quotes, so a query must take whichever is there. A name that the table
 * lacks is found in an outer row of nulls instead, whose type shows that. `others` must be there as they are spelt.
 */
export function inEitherCase(
  source: string,
  names: readonly string[],
  others: readonly string[],
): { source: string; column?: ColumnFinder } {
  const lowerOf = (name: string): string => name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  const all = new Set(names);
  const either = new Set(names.filter((name) => !all.has(lowerOf(name))));
  if (either.size === 0) return { source };
  const optional = new Set([...either].flatMap((name) => [name, lowerOf(name)]));
  const needed = new Set([...names, ...others].filter((name) => !optional.has(name)));
  const nulls = Array.from(optional, (name) => `CAST(NULL AS ${ABSENT}) AS ${nameSql(name)}`);
  const list = [
    ...Array.from(optional, (name) => others.includes(name) ? cellSql(name) : nameSql(name)),
    ...Array.from(needed, cellSql),
  ];
  const isAbsent = (name: string): string => `pg_typeof(${cellSql(name)}) = '${ABSENT}'::regtype`;
  // A cast that fails is the only way for a query to raise an error of its own.
  const failure = (name: string): string =>
    `CAST(${textSql(`The table has no column ${quote(name)}`)} || left(CAST(pg_typeof(${
      cellSql(name)
    }) AS text), 0) AS boolean)`;
  const checks = Array.from(
    either,
    (name) => `CASE WHEN ${isAbsent(name)} AND ${isAbsent(lowerOf(name))} THEN ${failure(name)} ELSE true END`,
  );
  return {
    source:
      `(SELECT t.*\n    FROM (SELECT ${nulls.join(", ")}) AS absent,\n      LATERAL (SELECT ${
        list.join(", ")
      } FROM ${source}) AS t\n` +
      `    WHERE ${checks.join("\n      AND ")}) AS t`,
    column: (name, of) =>
      either.has(name)
        ? `CASE WHEN ${isAbsent(name)}\n      THEN ${of(cellSql(lowerOf(name)))}\n      ELSE ${of(cellSql(name))} END`
        : of(cellSql(name)),
  };
}
