import { textSql } from "../syntax.ts";
import { type Dialect, HASH_RANGE, unnestInSelect, withExponent } from "./dialect.ts";

export const DUCKDB: Dialect = {
  double: "DOUBLE",
  mostSums: 1000,
  mostNameBytes: Infinity,
  mostCharacters: Infinity,
  keepsCase: false,
  failsOnUnderflow: false,
  fence: "",
  number: withExponent,
  array: (values) => `[${values.map(withExponent).join(", ")}]`,
  text: (cell) => `(CAST(${cell} AS VARCHAR) COLLATE "binary")`,
  matches: (text, pattern) => `regexp_matches(${text}, ${textSql(pattern)})`,
  found: (text, pattern) => `NULLIF(regexp_extract(${text}, ${textSql(pattern)}), '')`,
  replaced: (text, pattern, letters) => `regexp_replace(${text}, ${textSql(pattern)}, '${letters}', 'g')`,
  toDouble: (cell) => `TRY_CAST(${cell} AS DOUBLE)`,
  tryNumber: (text) => `TRY_CAST(${text} AS DOUBLE)`,
  withoutNaN: (number) => `NULLIF(${number}, 'NaN'::DOUBLE)`,
  milliseconds: (cell) => `CAST(epoch_ms(${cell}) AS DOUBLE)`,
  dateAfter: (days) => `DATE '1970-01-01' + ${days}`,
  hash: (texts, numbers) => `CAST(hash(hash(${[...texts, ...numbers].join(", ")})) & ${HASH_RANGE - 1} AS BIGINT)`,
  unnest: unnestInSelect,
  columnNames: (query) => `SELECT column_name FROM (DESCRIBE ${query})`,
  typeOf: (cell) => `typeof(${cell})`,
  declaredTypeOf: (cell) => `typeof(${cell})`,
};
