// A table's columns, as the engine declares them.
import { ClasslabError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { quote } from "../../core/text.ts";
import type { AttributeType } from "../../data/attribute.ts";
import type { Notation } from "../../data/notation/notation.ts";
import { numberSql } from "../cells.ts";
import { type Dialect, nullRowOf } from "../dialects/dialect.ts";
import { cellSql } from "../syntax.ts";
import { cellsOf, numbered, rowsOf, type SqlQuery } from "./engine.ts";

/** "other" is a list, a record or the like, which has no place in a model. */
export type Declared = "integer" | "real" | "date" | "boolean" | "text" | "other";

export interface DeclaredColumn {
  readonly name: string;
  readonly typeName: string;
  readonly declared: Declared;
}

/** A column, and the type that it is to have. */
export interface PlannedColumn extends DeclaredColumn {
  readonly type: AttributeType;
  /** Its cells as that type. Strings stay strings until it is settled how they write numbers. */
  readonly cell: string;
  /** Whether it is used whatever it looks like. */
  readonly isChosen: boolean;
  /** How its strings write numbers or labels. */
  readonly notation?: Notation;
}

/** The first that fits. Any other type, such as an enum or a UUID, is read as its text. */
const TYPE_NAMES: readonly [Declared, RegExp][] = [
  ["text", /^enum\b/],
  ["other", /\[\d*\]$|^(array|row|map|struct|union|jsonb?|xml|blob|bytea|varbinary|interval|time|money|variant)\b/],
  ["integer", /^(u?(tiny|small|big|huge)int|u?integer)$/],
  ["real", /^(real|float|double|decimal|numeric)\b/],
  ["date", /^(date$|timestamp)/],
  ["boolean", /^boolean$/],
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
  const list = numbered(names.map((name) => dialect.typeOf(cellSql(name))));
  const [types] = await rowsOf(run, `SELECT\n  ${list}\nFROM ${nullRowOf(all)}`, "c0", "its types", reporter);
  return cellsOf(types, names.length).map((type, j) => {
    const typeName = String(type).toLowerCase();
    return {
      name: names[j],
      typeName,
      declared: TYPE_NAMES.find(([, pattern]) => pattern.test(typeName))?.[0] ?? "text",
    };
  });
}

export function usualType({ declared }: DeclaredColumn): AttributeType {
  return declared === "integer" || declared === "real" ? "numeric" : declared === "date" ? "date" : "nominal";
}

/** A column's cells as a double, or as text. */
export function cellAs(dialect: Dialect, { name, declared }: DeclaredColumn, type: AttributeType): string {
  const cell = cellSql(name);
  if (type === "nominal" || declared === "text") return dialect.text(cell);
  if (type === "date") return dialect.milliseconds(cell);
  if (declared === "real") return numberSql(dialect, cell);
  return `CAST(${declared === "boolean" ? `CAST(${cell} AS INTEGER)` : cell} AS ${dialect.double})`;
}
