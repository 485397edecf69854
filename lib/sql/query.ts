// A query in stages. Each column gets a name, and stands in the first stage that comes after all those that it uses.
import { ClasslabError } from "../core/errors.ts";
import { grouped } from "../core/text.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { nthSql } from "./syntax.ts";

/** Up to this many numbers are written as a CASE, and more as an array. */
const MOST_BRANCHES = 12;
const QUOTED = /'[^']*'|"[^"]*"/g;
const OUR_NAME = /\b[a-z]\w*_\d+\b/g;

/** Throws if the engine would not take a query. */
export function checkLength(sql: string, { mostCharacters }: Dialect): string {
  if (sql.length <= mostCharacters) return sql;
  throw new ClasslabError(
    `The query would have ${grouped(sql.length)} characters, and this engine takes ${grouped(mostCharacters)}. ` +
      `Use fewer columns or labels, or a smaller model.`,
  );
}

export class Query {
  readonly dialect: Dialect;
  readonly #source: string;
  /** Each column's name, by its expression. */
  readonly #names = new Map<string, string>();
  readonly #stageOf = new Map<string, number>();

  /** `source` stands after the first FROM. */
  constructor(dialect: Dialect, source: string) {
    this.dialect = dialect;
    this.#source = source;
  }

  /** The name of a column that has this expression, which uses either the source's cells or earlier columns. */
  column(about: string, expression: string): string {
    const known = this.#stageOf.has(expression) ? expression : this.#names.get(expression);
    if (known) return known;
    const word = about.toLowerCase().replace(/[^a-z\d]+/g, "_").replace(/^[\d_]+/, "").slice(0, 30).replace(/_$/, "");
    const name = `${word || "x"}_${this.#names.size + 1}`;
    const used = expression.replace(QUOTED, "").match(OUR_NAME) ?? [];
    this.#stageOf.set(name, used.reduce((stage, other) => Math.max(stage, (this.#stageOf.get(other) ?? -1) + 1), 0));
    this.#names.set(expression, name);
    return name;
  }

  number(value: number): string {
    return this.dialect.number(value);
  }

  /** The number at a place, from 0. */
  pick(about: string, place: string, values: readonly number[]): string {
    if (values.every((value) => value === values[0])) return this.number(values[0]);
    if (values.length <= MOST_BRANCHES) return nthSql(place, values.map((value) => this.number(value)));
    return `${this.column(`${about} table`, this.dialect.array(values))}[${place} + 1]`;
  }

  /** A column held within two numbers. NULL stays NULL, which `least` and `greatest` do not keep in every engine. */
  within(column: string, low: number, high: number): string {
    const [least, most] = [low, high].map((end) => this.number(end));
    return `CASE WHEN ${column} < ${least} THEN ${least} WHEN ${column} > ${most} THEN ${most} ELSE ${column} END`;
  }

  /** offset * scale. Where a vanishing product is an error, one under `least` is 0, so that others with it do not vanish. */
  scaled(offset: string, scale: number, least: number): string {
    const product = `${offset} * ${this.number(scale)}`;
    if (!this.dialect.failsOnUnderflow || !(least / scale > 0 && least / scale < Infinity)) return product;
    return `CASE WHEN abs(${offset}) < ${this.number(least / scale)} THEN 0 ELSE ${product} END`;
  }

  /** The whole query, with only the columns that it needs. `ending` gets what to select from, which has them all. */
  text(ending: (from: string) => string): string {
    const needed = new Set(ending("").replace(QUOTED, "").match(OUR_NAME));
    const stages: string[][] = [];
    for (const [expression, name] of [...this.#names].reverse()) {
      if (!needed.has(name)) continue;
      for (const other of expression.replace(QUOTED, "").match(OUR_NAME) ?? []) needed.add(other);
      (stages[this.#stageOf.get(name)!] ??= []).unshift(`${expression} AS ${name}`);
    }
    const tables = Array.from(stages.length > 0 ? stages : [["1 AS one"]], (columns, stage) => {
      const list = [...stage > 0 ? ["*"] : [], ...columns].join(",\n    ");
      const from = stage > 0 ? `classlab${stage}` : this.#source;
      return `classlab${stage + 1} AS (\n  SELECT\n    ${list}\n  FROM ${from}${this.dialect.fence}\n)`;
    });
    return `WITH ${tables.join(",\n")}\n${ending(`classlab${tables.length}`)}`;
  }
}
