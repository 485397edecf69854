// What users say of an engine and a table.
import * as v from "valibot";
import { checkArgument, oneOf, type Rule } from "../core/options.ts";
import type { DialectName, SqlSource } from "../models/contract/extensions.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { DUCKDB } from "./dialects/duckdb.ts";
import { POSTGRES } from "./dialects/postgres.ts";
import { TRINO } from "./dialects/trino.ts";
import { nameSql } from "./syntax.ts";

const DIALECTS = { duckdb: DUCKDB, postgres: POSTGRES, trino: TRINO };

export const A_DIALECT: Rule = oneOf(...Object.keys(DIALECTS));

export const A_SOURCE: Rule = {
  expected: 'the name of a table, such as "sales.orders", or { sql: "SELECT ..." }',
  schema: v.union([
    v.pipe(v.string(), v.regex(/^(?!\s*(select|with)\s)[^.]+(\.[^.]+)*$/i)),
    v.pipe(v.array(v.pipe(v.string(), v.nonEmpty())), v.nonEmpty()),
    v.strictObject({ sql: v.pipe(v.string(), v.regex(/\S/)) }),
  ]),
};

export function dialectNamed(caller: string, name: DialectName): Dialect {
  checkArgument(caller, "dialect", name, A_DIALECT);
  return DIALECTS[name];
}

/** What stands after FROM. Its columns are those of `t`. */
export function sourceSql(from: SqlSource): string {
  // The line break ends any comment at the end of the user's query.
  if (typeof from === "object" && "sql" in from) return `(${from.sql.trimEnd().replace(/;$/, "")}\n) AS t`;
  return `${(typeof from === "string" ? from.split(".") : from).map(nameSql).join(".")} AS t`;
}
