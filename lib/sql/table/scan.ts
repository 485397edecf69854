// Sums over a table's rows, by groups. Every such query also takes their fingerprint, and so notices if they change.
import type { Reporter } from "../../core/reporter.ts";
import { range, sum } from "../../math/vectors.ts";
import type { Dialect } from "../dialects/dialect.ts";
import { checkLength, Query } from "../query.ts";
import { inGroups } from "../syntax.ts";
import { asNumber, cellsOf, numbered, rowsOf, type SqlQuery } from "./engine.ts";
import { checkSameRows, type Fingerprint, fingerprintSums, type RowCells, rowHash } from "./fingerprint.ts";

/** A table, and how to reach it. */
export interface Origin {
  readonly run: SqlQuery;
  readonly dialect: Dialect;
  /** What stands after FROM. */
  readonly source: string;
  readonly cells: RowCells;
  /** From the first query over all rows. */
  fingerprint?: Fingerprint;
}

/** For each key that has rows, its sums. */
export type Groups = Map<string, Float64Array>;

export interface Grouping {
  /** For the progress line. */
  readonly purpose: string;
  /** Each groups all the rows anew. They must not be NULL, and be all whole numbers or all text. */
  readonly keys: readonly string[];
  /** Such as `sum(x)`. NULL comes back as NaN. */
  readonly sums: readonly string[];
  /** It throws if any key has more than `most` groups. */
  readonly limit?: { readonly most: number; refuse(): never };
  /** Makes each row several, with columns of these names. The key `COUNTED` must stand once among each row's. */
  readonly arrays?: ReadonlyMap<string, readonly string[]>;
}

export const COUNTED = "-1";
const MOST_KEYS = 60;
/** A result's first cells are the place of the key, its value, and the three of the fingerprint. */
const LEADING = 5;

/** The places of the keys and of the sums that one query has. */
interface Part {
  readonly keys: readonly number[];
  readonly sums: readonly number[];
}

/** Which of some keys a group is of. The others are NULL in it. */
function placeSql(keys: readonly string[]): string {
  return keys.length > 1
    ? `CASE ${keys.map((key, place) => `WHEN ${key} IS NOT NULL THEN ${place}`).join(" ")} END`
    : "0";
}

function groupingSql(keys: readonly string[]): string {
  return keys.length > 0 ? `GROUP BY GROUPING SETS (${keys.map((key) => `(${key})`).join(", ")})` : "";
}

export class Scan {
  readonly query: Query;
  readonly #origin: Origin;
  readonly #reporter: Reporter;

  constructor(origin: Origin, reporter: Reporter) {
    this.query = new Query(origin.dialect, origin.source);
    this.#origin = origin;
    this.#reporter = reporter;
  }

  /** The column with each row's hash. */
  get hash(): string {
    return rowHash(this.query, this.#origin.cells);
  }

  /** The number of rows, once any query has summed over them. */
  get rows(): number {
    return this.#origin.fingerprint!.rows;
  }

  #selectSql(list: readonly string[], ending: string, arrays?: Grouping["arrays"]): string {
    const fromOf = (stage: string): string =>
      arrays ? `(${this.query.dialect.unnest(stage, arrays)}) AS entries` : stage;
    return this.query.text((stage) => `SELECT\n  ${numbered(list)}\nFROM ${fromOf(stage)} ${ending}`);
  }

  async #run(purpose: string, sql: string, width: number): Promise<unknown[][]> {
    const { run, dialect } = this.#origin;
    return (await rowsOf(run, checkLength(sql, dialect), "c0", purpose, this.#reporter)).map((row) =>
      cellsOf(row, width)
    );
  }

  /** The cells of each row of `SELECT list FROM ... ending`. */
  select(purpose: string, list: readonly string[], ending = ""): Promise<unknown[][]> {
    return this.#run(purpose, this.#selectSql(list, ending), list.length);
  }

  asDouble(expression: string): string {
    return `CAST(${expression} AS ${this.#origin.dialect.double})`;
  }

  #groupingSql({ keys, sums, limit, arrays }: Grouping): string {
    const list = [
      this.asDouble(placeSql(keys)),
      this.query.dialect.text(keys.length > 1 ? `COALESCE(${keys.join(", ")})` : keys[0] ?? "0"),
      ...[...fingerprintSums(this.query, this.#origin.cells), ...sums].map((each) => this.asDouble(each)),
    ];
    return this.#selectSql(list, groupingSql(keys) + (limit ? ` LIMIT ${limit.most * keys.length + 1}` : ""), arrays);
  }

  #checkSameRows(groups: readonly unknown[][]): void {
    const [rows, hashes, checksum] = [2, 3, 4].map((i) => sum(groups.map((cells) => asNumber(cells[i]) || 0)));
    checkSameRows(this.#origin.fingerprint ??= { rows, hashes, checksum }, { rows, hashes, checksum });
  }

  /** The queries for a part: one, or if the engine would not take that, those of its halves. */
  #queriesFor(grouping: Grouping, part: Part): [Part, string][] {
    const sqlOf = ({ keys, sums }: Part): string =>
      this.#groupingSql({
        ...grouping,
        keys: keys.map((i) => grouping.keys[i]),
        sums: sums.map((i) => grouping.sums[i]),
      });
    const sql = sqlOf(part);
    if (sql.length <= this.query.dialect.mostCharacters) return [[part, sql]];
    for (const side of ["keys", "sums"] as const) {
      const halves = inGroups(part[side], Math.ceil(part[side].length / 2)).map((half) => ({ ...part, [side]: half }));
      const helps = halves.length > 1 && halves.some((half) => sqlOf(half).length < 0.9 * sql.length);
      if (helps) return halves.flatMap((half) => this.#queriesFor(grouping, half));
    }
    return [[part, sql]];
  }

  /** The groups of each key, or without keys one group, "0". A request that is too wide for one query takes several. */
  async sumBy(grouping: Grouping): Promise<Groups[]> {
    const { purpose, sums, limit, arrays } = grouping;
    const keys = arrays ? grouping.keys : grouping.keys.map((key) => this.query.column("key", key));
    const distinct = [...new Set(keys)];
    const found = range(Math.max(1, distinct.length)).map((): Groups => new Map());
    const placesIn = (count: number, most: number): number[][] => count > 0 ? inGroups(range(count), most) : [[]];
    const parts = placesIn(distinct.length, MOST_KEYS)
      .flatMap((own) => placesIn(sums.length, this.query.dialect.mostSums).map((some) => ({ keys: own, sums: some })));
    for (const [part, sql] of parts.flatMap((each) => this.#queriesFor({ ...grouping, keys: distinct }, each))) {
      const rows = await this.#run(purpose, sql, LEADING + part.sums.length);
      for (const cells of rows) {
        const groups = found[part.keys[Number(cells[0])] ?? 0];
        const value = String(cells[1]);
        if (!groups.has(value)) groups.set(value, new Float64Array(sums.length));
        groups.get(value)!.set(cells.slice(LEADING).map(asNumber), part.sums[0]);
      }
      if (limit && found.some(({ size }) => size > limit.most)) limit.refuse();
      this.#checkSameRows(rows.filter(([place, value]) => arrays ? value === COUNTED : Number(place) === 0));
    }
    return keys.length === 0 ? found : keys.map((key) => found[distinct.indexOf(key)]);
  }

  /** How many distinct values each expression has besides NULL. They must be all numbers or all text. */
  async countDistinct(expressions: readonly string[]): Promise<number[]> {
    const counts: number[] = [];
    for (const some of inGroups(expressions, MOST_KEYS)) {
      const keys = some.map((each) => this.query.column("key", each));
      const list = keys.map((key) => this.asDouble(`count(${key})`));
      const sql = this.query.text((stage) =>
        `SELECT\n  ${numbered(list)}\nFROM (SELECT ${keys.join(", ")} FROM ${stage} ${groupingSql(keys)}) AS found`
      );
      const [cells] = await this.#run("its distinct values", sql, keys.length);
      counts.push(...cells.map(asNumber));
    }
    return counts;
  }

  /** Sums over all the rows. */
  async total(purpose: string, sums: readonly string[]): Promise<Float64Array> {
    const [groups] = await this.sumBy({ purpose, keys: [], sums });
    return groups.get("0")!;
  }
}
