// A table's columns, as the engine declares them.
import { ClasslabError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { quote } from "../../core/text.ts";
import type { Holding } from "../../schema/survey.ts";
import { numberSql } from "../cells.ts";
import { type Dialect, nullRowOf } from "../dialects/dialect.ts";
import { cellSql } from "../syntax.ts";
import { cellsOf, numbered, rowsOf, type SqlQuery } from "./engine.ts";

/** "exact" numbers are integers and decimals. "other" is any type that is not known to mean what its text says. */
export type Declared = "exact" | "float" | "date" | "text" | "enum" | "other";

export interface DeclaredColumn {
  readonly name: string;
  readonly typeName: string;
  readonly declared: Declared;
}

const TYPE_NAMES: readonly [Declared, RegExp][] = [
  ["enum", /^enum(\(.*\))?$/s],
  ["exact", /^(u?(tiny|small|big|huge)int|u?integer|(decimal|numeric)(\([\d, ]+\))?)$/],
  ["float", /^(real|float|double( precision)?)$/],
  ["date", /^(date|timestamp(_[mn]?s)?(\(\d+\))?( with(out)? time zone)?)$/],
  ["text", /^((var)?char(\(\d+\))?|varchar collate .*|character( varying)?|"char"|(ci)?text|name|uuid|boolean)$/],
];

/** Two queries, which read no rows. */
export async function declaredColumns(
  run: SqlQuery,
  dialect: Dialect,
  source: string,
  reporter: Reporter,
): Promise<DeclaredColumn[]> {
  const all = `SELECT * FROM ${source}`;
  const described = await rowsOf(run, dialect.columnNames(all), "column_name", "its columns", reporter);
  const names = described.flatMap(({ column_name: name }) => name === null ? [] : String(name));
  const twin = names.find((name, j) => names.indexOf(name) !== j);
  if (twin !== undefined) throw new ClasslabError(`Two columns are named ${quote(twin)}. Give each its own name.`);
  if (names.length === 0) throw new ClasslabError("The table has no columns.");
  const list = numbered(names.map((name) => dialect.declaredTypeOf(cellSql(name))));
  const [types] = await rowsOf(run, `SELECT\n  ${list}\nFROM ${nullRowOf(all)}`, "c0", "its types", reporter);
  return cellsOf(types, names.length).map((type, j) => {
    const typeName = String(type).toLowerCase();
    return {
      name: names[j],
      typeName,
      declared: TYPE_NAMES.find(([, pattern]) => pattern.test(typeName))?.[0] ?? "other",
    };
  });
}

export function holdingOf({ declared }: DeclaredColumn): Holding {
  if (declared === "exact" || declared === "float") return "numeric";
  return declared === "enum" ? "labels" : declared === "date" ? "date" : "text";
}

/** A column of numbers or dates as doubles. */
export function valueSql(dialect: Dialect, { name, declared }: DeclaredColumn): string {
  return declared === "date" ? dialect.milliseconds(cellSql(name)) : numberSql(dialect, cellSql(name));
}

/** Any column as text. A number that is NaN has none. */
export function cellAsText(dialect: Dialect, column: DeclaredColumn): string {
  const text = dialect.text(cellSql(column.name));
  return column.declared === "float" ? `CASE WHEN ${valueSql(dialect, column)} IS NOT NULL THEN ${text} END` : text;
}
