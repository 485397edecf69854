// What tells one row from another, and so one state of a table from another.
// An engine adds up a group in any order, so `avg(amount) ... GROUP BY` gives other last bits each time that it is run.
// Nothing here may depend on those.
import { ClasslabError } from "../../core/errors.ts";
import { counted, grouped } from "../../core/text.ts";
import type { Dialect } from "../dialects/dialect.ts";
import type { Query } from "../query.ts";
import { sumSql } from "../syntax.ts";
import { cellAsText, type DeclaredColumn, holdingOf, valueSql } from "./columns.ts";

/** With hashes under this, their sum over any table is exact in a double. */
const HASH_MODULUS = 65_521;
/** A float counts in the checksum to about one part in so many, and in a row's hash to one such part of its range. */
const STEPS = 2 ** 20;
/** Single precision has too few bits for that. */
const SINGLE_STEPS = 2 ** 10;

/** Sums over all the rows. */
export interface Fingerprint {
  readonly rows: number;
  /** Of the hashes of their exact cells. */
  readonly hashes: number;
  /** Of their floats. */
  readonly checksum: number;
}

/** The columns that are read. A float's range is known once the table has been surveyed. */
export interface RowCells {
  readonly columns: readonly DeclaredColumn[];
  readonly ranges: Map<DeclaredColumn, { readonly least: number; readonly greatest: number }>;
}

function exactHash(query: Query, { columns }: RowCells): string {
  const { dialect } = query;
  const exact = columns.filter(({ declared }) => declared !== "float");
  const hasValues = (column: DeclaredColumn): boolean => /^(numeric|date)$/.test(holdingOf(column));
  const texts = exact.filter((column) => !hasValues(column)).map((column) => cellAsText(dialect, column));
  const numbers = exact.filter(hasValues).map((column) => valueSql(dialect, column));
  return query.column("hash", dialect.hash(texts, exact.length > 0 ? numbers : [query.number(0)]));
}

/** Which of many equal steps of its range a float is in. The steps start at no round number, where averages often lie. */
function stepSql(dialect: Dialect, x: string, least: number, greatest: number, steps: number): string {
  const width = greatest / steps - least / steps;
  if (!(width > 1e-300 && width < Infinity)) return dialect.number(0);
  return `floor((${x} - ${dialect.number(least - width / Math.PI)}) / ${dialect.number(width)})`;
}

/** A column with each row's hash. */
export function rowHash(query: Query, cells: RowCells): string {
  const { dialect } = query;
  const steps = Array.from(cells.ranges, ([column, { least, greatest }]) => {
    const isSingle = /^(real|float)$/.test(column.typeName);
    return stepSql(
      dialect,
      query.column(column.name, valueSql(dialect, column)),
      least,
      greatest,
      isSingle ? SINGLE_STEPS : STEPS,
    );
  });
  const exact = exactHash(query, cells);
  return steps.length === 0
    ? exact
    : query.column("hash", dialect.hash([], [`CAST(${exact} AS ${dialect.double})`, ...steps]));
}

/** The three sums. Each float counts by its logarithm, and with a weight from its column and its row's exact cells. */
export function fingerprintSums(query: Query, cells: RowCells): string[] {
  const hash = `${exactHash(query, cells)} % ${HASH_MODULUS}`;
  const floats = cells.columns.filter(({ declared }) => declared === "float");
  const terms = floats.map((column, j) => {
    const x = query.column(column.name, valueSql(query.dialect, column));
    return `COALESCE(sign(${x}) * ln(1 + abs(${x})), ${query.number(Math.E)}) * ${query.number(1 + j / floats.length)}`;
  });
  const weight = `(${query.number(STEPS)} + ${STEPS / 2 ** 16} * (${hash}))`;
  return ["count(*)", `sum(${hash})`, `sum(floor(${query.number(0.5)} + ${weight} * (${sumSql(terms)})))`];
}

/** Throws if the rows are not those that the table had. Last bits move each row's checksum by 1 at most, up or down. */
export function checkSameRows(first: Fingerprint, { rows, hashes, checksum }: Fingerprint): void {
  const leeway = 4 + 2 * Math.sqrt(rows) + 1e-12 * Math.abs(checksum);
  if (rows === first.rows && hashes === first.hashes && !(Math.abs(checksum - first.checksum) > leeway)) return;
  const how = rows === first.rows
    ? "some of its cells differ"
    : `it had ${counted(first.rows, "row")}, and now has ${grouped(rows)}`;
  throw new ClasslabError(
    `The table has changed since it was opened: ${how}. Call sqlTable again, on a snapshot or on rows that stay as they are.`,
  );
}
