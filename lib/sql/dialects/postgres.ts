import { type Dialect, HASH_RANGE, nullRowOf, unnestInSelect } from "./dialect.ts";

const DECIMAL = "^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9][0-9]?)? *$";

export const POSTGRES: Dialect = {
  double: "float8",
  // A select list has at most 1,664 entries.
  mostSums: 800,
  mostNameBytes: 63,
  fence: " OFFSET 0",
  number: (value) => `${value}::float8`,
  array: (values) => `'{${values.join(", ")}}'::float8[]`,
  text: (cell) => `(CAST(${cell} AS text) COLLATE "C")`,
  matches: (text, pattern) => `${text} ~ ${pattern}`,
  spaced: (text, pattern) => `regexp_replace(${text}, ${pattern}, ' ', 'g')`,
  tryNumber: (text) => `CASE WHEN ${text} ~ '${DECIMAL}' THEN CAST(${text} AS float8) END`,
  withoutNaN: (number) => `NULLIF(${number}, 'NaN')`,
  milliseconds: (cell) => `CAST(floor(extract(epoch FROM ${cell}) * 1000) AS float8)`,
  // A record's hash is a weighted sum of its cells', so it is hashed again.
  hash: (texts, numbers) =>
    `(hashint8extended(hash_record_extended(ROW(${[...texts, ...numbers].join(", ")}), 0), 0) & ${HASH_RANGE - 1})`,
  unnest: unnestInSelect,
  columnNames: (query) =>
    `SELECT json_object_keys(row_to_json(r.*)) AS column_name FROM (SELECT t.* FROM ${nullRowOf(query)}) AS r`,
  // COALESCE takes a domain to its base type.
  typeOf: (cell) => `CAST(pg_typeof(COALESCE(${cell}, NULL)) AS text)`,
};
