import { textSql } from "../syntax.ts";
import { type Dialect, HASH_RANGE, nullRowOf, unnestInSelect } from "./dialect.ts";

const DECIMAL = "^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-2]?[0-9]?[0-9])? *$";

/** A database in LATIN1 refuses a query with a character that it lacks, but not a pattern with that character's number. */
function patternSql(pattern: string): string {
  return textSql(
    pattern.replace(/[^\0-~]/gu, (letter) => `\\U${letter.codePointAt(0)!.toString(16).padStart(8, "0")}`),
  );
}

/** COALESCE takes a domain to its base type. */
function typeOf(cell: string): string {
  return `pg_typeof(COALESCE(${cell}, NULL))`;
}

export const POSTGRES: Dialect = {
  double: "float8",
  // A select list has at most 1,664 entries.
  mostSums: 800,
  mostNameBytes: 63,
  mostCharacters: Infinity,
  keepsCase: true,
  failsOnUnderflow: true,
  fence: " OFFSET 0",
  number: (value) => `${value}::float8`,
  array: (values) => `'{${values.join(", ")}}'::float8[]`,
  text: (cell) => `(CAST(${cell} AS text) COLLATE "C")`,
  matches: (text, pattern) => `${text} ~ ${patternSql(pattern)}`,
  found: (text, pattern) => `substring(${text} FROM ${patternSql(pattern)})`,
  replaced: (text, pattern, letters) => `regexp_replace(${text}, ${patternSql(pattern)}, '${letters}', 'g')`,
  toDouble: (cell) => `CAST(CAST(${cell} AS text) AS float8)`,
  tryNumber: (text) => `CASE WHEN ${text} ~ '${DECIMAL}' THEN CAST(${text} AS float8) END`,
  withoutNaN: (number) => `NULLIF(${number}, 'NaN')`,
  milliseconds: (cell) => `CAST(floor(extract(epoch FROM ${cell}) * 1000) AS float8)`,
  dateAfter: (days) => `DATE '1970-01-01' + ${days}`,
  // A record's hash is a weighted sum of its cells', so it is hashed again.
  hash: (texts, numbers) =>
    `(hashint8extended(hash_record_extended(ROW(${[...texts, ...numbers].join(", ")}), 0), 0) & ${HASH_RANGE - 1})`,
  unnest: unnestInSelect,
  columnNames: (query) =>
    `SELECT json_object_keys(row_to_json(r.*)) AS column_name FROM (SELECT t.* FROM ${nullRowOf(query)}) AS r`,
  typeOf: (cell) => `CAST(${typeOf(cell)} AS text)`,
  declaredTypeOf: (cell) =>
    `(SELECT CASE WHEN typtype = 'e' THEN 'enum' WHEN typnamespace = 'pg_catalog'::regnamespace OR typname = 'citext' ` +
    `THEN format_type(oid, NULL) ELSE CAST(typnamespace::regnamespace AS text) || '.' || typname END ` +
    `FROM pg_catalog.pg_type WHERE oid = ${typeOf(cell)})`,
};
