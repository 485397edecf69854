import { inGroups } from "../syntax.ts";
import { type Dialect, HASH_RANGE, withExponent } from "./dialect.ts";

/** An array or a function takes no more arguments than about this. */
const MOST_ARGUMENTS = 100;

function joinedText(cells: readonly string[]): string {
  if (cells.length === 1) return `COALESCE(CAST(${cells[0]} AS varchar), chr(1))`;
  const parts = inGroups(cells, cells.length > MOST_ARGUMENTS ? MOST_ARGUMENTS : 1).map(joinedText);
  return `concat_ws(chr(31), ${parts.join(", ")})`;
}

export const TRINO: Dialect = {
  double: "double",
  // The time to compile a query grows faster than its sums.
  mostSums: 200,
  mostNameBytes: Infinity,
  fence: "",
  number: withExponent,
  array: (values) => `CAST(json_parse('[${values.join(", ")}]') AS array(double))`,
  text: (cell) => `CAST(${cell} AS varchar)`,
  tryNumber: (text) => `TRY_CAST(${text} AS double)`,
  withoutNaN: (number) => `IF(is_nan(${number}), NULL, ${number})`,
  // A cast would give a timestamp without a zone that of the session.
  milliseconds: (cell) =>
    `CAST(date_diff('millisecond', TIMESTAMP '1970-01-01 00:00:00 UTC', IF(typeof(${cell}) LIKE '%zone', ` +
    `CAST(${cell} AS timestamp(3) with time zone), with_timezone(CAST(${cell} AS timestamp(3)), 'UTC'))) AS double)`,
  hash: (cells) => `bitwise_and(from_big_endian_64(xxhash64(to_utf8(${joinedText(cells)}))), ${HASH_RANGE - 1})`,
  unnest(from, arrays): string {
    const lists = Array.from(arrays.values(), (cells) => `ARRAY[${cells.join(", ")}]`);
    return `SELECT * FROM ${from} CROSS JOIN UNNEST(${lists.join(", ")}) AS u (${[...arrays.keys()].join(", ")})`;
  },
  columnNames: (query) => `SHOW STATS FOR (${query} LIMIT 0)`,
  typeOf: (cell) => `typeof(${cell})`,
};
