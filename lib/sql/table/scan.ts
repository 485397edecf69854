// Sums over a table's rows, by groups. Every such query also sums a hash of the rows, and so notices if they change.
import { ClasslabError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { counted, grouped } from "../../core/text.ts";
import { range, sum } from "../../math/vectors.ts";
import type { Dialect } from "../dialects/dialect.ts";
import { Query } from "../query.ts";
import { asNumber, cellsOf, numbered, rowsOf, type SqlQuery } from "./engine.ts";

/** A table, and how to reach it. */
export interface Origin {
  readonly run: SqlQuery;
  readonly dialect: Dialect;
  /** What stands after FROM. */
  readonly source: string;
  /** The cells that tell one row from another. */
  readonly texts: readonly string[];
  readonly numbers: readonly string[];
  /** From the first query over all rows. */
  fingerprint?: { readonly rows: number; readonly hashes: number };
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
  /** It throws, given the key with the most groups, if there are more than `most` for each. */
  readonly limit?: { readonly most: number; refuse(key: number): never };
  /** Makes each row several, with columns of these names. The key `COUNTED` must stand once among each row's. */
  readonly arrays?: ReadonlyMap<string, readonly string[]>;
}

export const COUNTED = "-1";
/** With hashes under this, their sum over any table is exact in a double. */
const HASH_MODULUS = 65_521;
const MOST_KEYS = 60;
/** A result's first cells are the place of the key, its value, and the two of the fingerprint. */
const LEADING = 4;

export class Scan {
  readonly query: Query;
  /** The column with each row's hash. */
  readonly hash: string;
  readonly #origin: Origin;
  readonly #reporter: Reporter;

  constructor(origin: Origin, reporter: Reporter) {
    this.query = new Query(origin.dialect, origin.source);
    this.hash = this.query.column("hash", origin.dialect.hash(origin.texts, origin.numbers));
    this.#origin = origin;
    this.#reporter = reporter;
  }

  /** The cells of each row of `SELECT list FROM ... ending`. */
  async select(
    purpose: string,
    list: readonly string[],
    ending = "",
    arrays?: Grouping["arrays"],
  ): Promise<unknown[][]> {
    const { dialect, run } = this.#origin;
    const fromOf = (stage: string): string => arrays ? `(${dialect.unnest(stage, arrays)}) AS entries` : stage;
    const sql = this.query.text((stage) => `SELECT\n  ${numbered(list)}\nFROM ${fromOf(stage)} ${ending}`);
    return (await rowsOf(run, sql, "c0", purpose, this.#reporter)).map((row) => cellsOf(row, list.length));
  }

  asDouble(expression: string): string {
    return `CAST(${expression} AS ${this.#origin.dialect.double})`;
  }

  #checkSameRows(groups: readonly unknown[][]): void {
    const [rows, hashes] = [2, 3].map((i) => sum(groups.map((cells) => asNumber(cells[i]) || 0)));
    const first = this.#origin.fingerprint ??= { rows, hashes };
    if (rows === first.rows && hashes === first.hashes) return;
    const how = rows === first.rows
      ? "some of its cells differ"
      : `it had ${counted(first.rows, "row")}, and now has ${grouped(rows)}`;
    throw new ClasslabError(
      `The table has changed since it was opened: ${how}. Call sqlTable again, on a snapshot or on rows that stay as they are.`,
    );
  }

  async #oneQuery({ purpose, keys, sums, limit, arrays }: Grouping): Promise<unknown[][]> {
    const places = keys.map((key, place) => `WHEN ${key} IS NOT NULL THEN ${place}`);
    const key = keys.length > 1 ? `COALESCE(${keys.join(", ")})` : keys[0];
    const list = [
      this.asDouble(keys.length > 1 ? `CASE ${places.join(" ")} END` : "0"),
      this.query.dialect.text(key ?? "0"),
      ...["count(*)", `sum(${this.hash} % ${HASH_MODULUS})`, ...sums].map((each) => this.asDouble(each)),
    ];
    const grouping = keys.length > 0 ? `GROUP BY GROUPING SETS (${keys.map((each) => `(${each})`).join(", ")})` : "";
    const most = limit && limit.most * keys.length;
    const rows = await this.select(purpose, list, most ? `${grouping} LIMIT ${most + 1}` : grouping, arrays);
    if (!most || rows.length <= most) {
      this.#checkSameRows(rows.filter(([place, value]) => arrays ? value === COUNTED : Number(place) === 0));
    }
    return rows;
  }

  /** The groups of each key, or without keys one group, "0". A request that is too wide for one query takes several. */
  async sumBy(grouping: Grouping): Promise<Groups[]> {
    const { sums, limit, arrays } = grouping;
    const keys = arrays ? grouping.keys : grouping.keys.map((key) => this.query.column("key", key));
    const distinct = [...new Set(keys)];
    const found = range(Math.max(1, distinct.length)).map((): Groups => new Map());
    const { mostSums } = this.query.dialect;
    for (let firstKey = 0; firstKey < found.length; firstKey += MOST_KEYS) {
      for (let firstSum = 0; firstSum < Math.max(1, sums.length); firstSum += mostSums) {
        const part = {
          keys: distinct.slice(firstKey, firstKey + MOST_KEYS),
          sums: sums.slice(firstSum, firstSum + mostSums),
        };
        for (const cells of await this.#oneQuery({ ...grouping, ...part })) {
          const groups = found[firstKey + Number(cells[0])];
          const value = String(cells[1]);
          if (!groups.has(value)) groups.set(value, new Float64Array(sums.length));
          groups.get(value)!.set(cells.slice(LEADING).map(asNumber), firstSum);
        }
        const widest = found.findIndex(({ size }) => size > (limit?.most ?? Infinity));
        if (widest >= 0) limit!.refuse(keys.indexOf(distinct[widest]));
      }
    }
    return keys.length === 0 ? found : keys.map((key) => found[distinct.indexOf(key)]);
  }

  /** Sums over all the rows. */
  async total(purpose: string, sums: readonly string[]): Promise<Float64Array> {
    const [groups] = await this.sumBy({ purpose, keys: [], sums });
    return groups.get("0")!;
  }
}
