import { inGroups, textSql } from "../syntax.ts";
import { type Dialect, HASH_RANGE, withExponent } from "./dialect.ts";

/** An array or a function takes no more arguments than about this. */
const MOST_ARGUMENTS = 100;

function joined(parts: readonly string[]): string {
  if (parts.length === 1) return parts[0];
  return `concat(${(parts.length > MOST_ARGUMENTS ? inGroups(parts, MOST_ARGUMENTS).map(joined) : parts).join(", ")})`;
}

function hash(texts: readonly string[], numbers: readonly string[]): string {
  const bytes = [
    ...texts.map((text) => `COALESCE(xxhash64(to_utf8(${text})), X'00')`),
    ...numbers.map((number) => `COALESCE(to_ieee754_64(${number}), X'00')`),
  ];
  return `bitwise_and(from_big_endian_64(xxhash64(${joined(bytes)})), ${HASH_RANGE - 1})`;
}

export const TRINO: Dialect = {
  double: "double",
  // The time to compile a query grows faster than its sums.
  mostSums: 200,
  mostNameBytes: Infinity,
  mostCharacters: 1_000_000,
  keepsCase: false,
  failsOnUnderflow: false,
  fence: "",
  number: withExponent,
  array: (values) => `CAST(json_parse('[${values.join(", ")}]') AS array(double))`,
  text: (cell) => `CAST(${cell} AS varchar)`,
  matches: (text, pattern) => `regexp_like(${text}, ${textSql(pattern)})`,
  found: (text, pattern) => `regexp_extract(${text}, ${textSql(pattern)})`,
  replaced: (text, pattern, letters) => `regexp_replace(${text}, ${textSql(pattern)}, '${letters}')`,
  toDouble: (cell) => `CAST(${cell} AS double)`,
  tryNumber: (text) => `TRY_CAST(${text} AS double)`,
  withoutNaN: (number) => `IF(is_nan(${number}), NULL, ${number})`,
  // A cast would give a timestamp without a zone that of the session.
  milliseconds: (cell) =>
    `CAST(date_diff('millisecond', TIMESTAMP '1970-01-01 00:00:00 UTC', IF(typeof(${cell}) LIKE '%zone', ` +
    `CAST(${cell} AS timestamp(3) with time zone), with_timezone(CAST(${cell} AS timestamp(3)), 'UTC'))) AS double)`,
  dateAfter: (days) => `date_add('day', ${days}, DATE '1970-01-01')`,
  hash,
  unnest(from, arrays): string {
    const lists = Array.from(arrays.values(), (cells) => `ARRAY[${cells.join(", ")}]`);
    return `SELECT * FROM ${from} CROSS JOIN UNNEST(${lists.join(", ")}) AS u (${[...arrays.keys()].join(", ")})`;
  },
  columnNames: (query) => `SHOW STATS FOR (${query} LIMIT 0)`,
  typeOf: (cell) => `typeof(${cell})`,
  declaredTypeOf: (cell) => `typeof(${cell})`,
};
