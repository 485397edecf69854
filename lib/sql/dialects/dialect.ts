// What differs from one SQL engine to another. Every argument and result is SQL, unless it is a number.

/** A hash is a whole number from 0 to under this. */
export const HASH_RANGE = 2 ** 40;

/** @internal */
export interface Dialect {
  /** The type of a double. */
  readonly double: string;
  /** The most sums that one query should ask for. */
  readonly mostSums: number;
  /** The engine cuts a longer column name. */
  readonly mostNameBytes: number;
  /** The engine refuses a longer query. */
  readonly mostCharacters: number;
  /** Whether Age and age are two names. */
  readonly keepsCase: boolean;
  /** Whether a product too small for a double is an error, and not 0. */
  readonly failsOnUnderflow: boolean;
  /** Ends a stage of a query, so that its columns are worked out once and not wherever they are used. */
  readonly fence: string;
  /** A finite number as a double. */
  number(value: number): string;
  /** An array of doubles, indexed from 1. */
  array(values: readonly number[]): string;
  /** Any cell as text that is equal only to the very same characters, whatever the column's collation. */
  text(cell: string): string;
  /** Whether a regular expression matches somewhere in a text. Here and below, the pattern is not yet SQL. */
  matches(text: string, pattern: string): string;
  /** The first match, or NULL. The pattern must have no group. */
  found(text: string, pattern: string): string;
  /** A text with some plain letters for each match. */
  replaced(text: string, pattern: string, letters: string): string;
  /** A number as a double, by an expression that the engine takes for a cell of any type. */
  toDouble(cell: string): string;
  /** The number that a text spells, or NULL. */
  tryNumber(text: string): string;
  /** NULL for NaN. */
  withoutNaN(number: string): string;
  /** A date or a timestamp as a double. One without a zone is in UTC. */
  milliseconds(cell: string): string;
  /** The date that is a whole number of days after 1 January 1970. */
  dateAfter(days: string): string;
  /** Of some texts and some doubles, at least one in all. */
  hash(texts: readonly string[], numbers: readonly string[]): string;
  /** The rows of `from`, each once for every place in some arrays, whose cells become columns of these names. */
  unnest(from: string, arrays: ReadonlyMap<string, readonly string[]>): string;
  /** A query that gives a `column_name` for each column of a query, in order. */
  columnNames(query: string): string;
  /** The name of a cell's type. */
  typeOf(cell: string): string;
  /** The same, but "enum" for any enum, and no name of a type that a user has made can pass for the engine's own. */
  declaredTypeOf(cell: string): string;
}

/** For engines where arrays in a select list are taken side by side. */
export function unnestInSelect(from: string, arrays: ReadonlyMap<string, readonly string[]>): string {
  const columns = Array.from(arrays, ([name, cells]) => `unnest(ARRAY[${cells.join(", ")}]) AS ${name}`);
  return `SELECT *, ${columns.join(", ")} FROM ${from}`;
}

/** With an exponent, which makes it a double and not a decimal. */
export function withExponent(value: number): string {
  const text = String(value);
  return text.includes("e") ? text : `${text}e0`;
}

/** A query's columns in one row of nulls, for which no row is read. */
export function nullRowOf(query: string): string {
  return `(SELECT 1 AS one) AS one LEFT JOIN (${query} LIMIT 0) AS t ON true`;
}
