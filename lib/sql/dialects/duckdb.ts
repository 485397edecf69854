import { type Dialect, HASH_RANGE, unnestInSelect, withExponent } from "./dialect.ts";

export const DUCKDB: Dialect = {
  double: "DOUBLE",
  mostSums: 1000,
  mostNameBytes: Infinity,
  fence: "",
  number: withExponent,
  array: (values) => `[${values.map(withExponent).join(", ")}]`,
  text: (cell) => `(CAST(${cell} AS VARCHAR) COLLATE "binary")`,
  matches: (text, pattern) => `regexp_matches(${text}, ${pattern})`,
  spaced: (text, pattern) => `regexp_replace(${text}, ${pattern}, ' ', 'g')`,
  tryNumber: (text) => `TRY_CAST(${text} AS DOUBLE)`,
  withoutNaN: (number) => `NULLIF(${number}, 'NaN'::DOUBLE)`,
  milliseconds: (cell) => `CAST(epoch_ms(${cell}) AS DOUBLE)`,
  hash: (texts, numbers) => `CAST(hash(hash(${[...texts, ...numbers].join(", ")})) & ${HASH_RANGE - 1} AS BIGINT)`,
  unnest: unnestInSelect,
  columnNames: (query) => `SELECT column_name FROM (DESCRIBE ${query})`,
  typeOf: (cell) => `typeof(${cell})`,
};
