// The three engines, reached by the manual's own lines. ENGINES=duckdb leaves out those that need servers.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { fileWith, readText, ROOT } from "../support/helpers.ts";

const SNIPPETS = Array.from(
  readText(join(ROOT, "docs/sql.md")).matchAll(/```js ignore\n(import [^]*?)```/g),
  ([, code]) => code,
);

/** The manual's function that has this text in it. */
export async function connect(driver) {
  const path = fileWith("connect.js", `${SNIPPETS.find((code) => code.includes(driver))}export { query };`);
  return (await import(pathToFileURL(path).href)).query;
}

/** `loose` is text under a collation that folds case, where the engine has one. `setUp` puts the session far from UTC. */
const KINDS = {
  duckdb: {
    driver: "npm:@duckdb/node-api@",
    schema: ["main"],
    types: {
      number: "DOUBLE",
      text: "VARCHAR",
      loose: "VARCHAR COLLATE NOCASE",
      zoned: "TIMESTAMPTZ",
      list: "INTEGER[]",
    },
    setUp: ["SET TimeZone = 'Asia/Tokyo'"],
  },
  postgres: {
    driver: "npm:pg@",
    schema: ["public"],
    types: { number: "float8", text: "text", loose: "text COLLATE loose", zoned: "timestamptz", list: "integer[]" },
    setUp: ["CREATE COLLATION IF NOT EXISTS loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)"],
  },
  trino: {
    driver: "X-Trino-User",
    schema: ["memory", "default"],
    types: {
      number: "double",
      text: "varchar",
      loose: "varchar",
      zoned: "timestamp(3) with time zone",
      list: "array(integer)",
    },
    setUp: [],
  },
};

export const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

function literal(cell, type) {
  if (cell === null) return "NULL";
  if (cell instanceof Date) {
    const text = cell.toISOString().replace("T", " ");
    return type === "date" ? `DATE '${text.slice(0, 10)}'` : `'${text.replace("Z", type === "zoned" ? "+00:00" : "")}'`;
  }
  return `'${String(cell).replaceAll("'", "''")}'`;
}

async function start(dialect) {
  const { driver, schema, types, setUp } = KINDS[dialect];
  const query = await connect(driver);
  for (const statement of setUp) await query(statement);

  /** Makes a table of records, given each column's type, and gives the parts of its name. */
  async function create(name, columns, rows) {
    const from = [...schema, name];
    const table = from.map(quoted).join(".");
    const typed = Object.entries(columns).map(([column, type]) => [column, type, types[type] ?? type]);
    await query(`DROP TABLE IF EXISTS ${table}`);
    await query(`CREATE TABLE ${table} (${typed.map(([column, , own]) => `${quoted(column)} ${own}`)})`);
    const casts = typed.map(([, , own], j) => `CAST(c${j} AS ${own.replace(/ COLLATE .*/, "")})`);
    const atOnce = Math.ceil(5000 / typed.length);
    for (let first = 0; first < rows.length; first += atOnce) {
      const values = rows.slice(first, first + atOnce).map((row) =>
        `(${typed.map(([column, type]) => literal(row[column], type))})`
      );
      await query(
        `INSERT INTO ${table} SELECT ${casts} FROM (VALUES ${values}) AS v (${typed.map((_, j) => `c${j}`)})`,
      );
    }
    return from;
  }
  return { dialect, query, create };
}

export const ENGINES = await Promise.all((Deno.env.get("ENGINES")?.split(",") ?? Object.keys(KINDS)).map(start));

/** A test for each engine, or for those that are named. */
export function testEach(name, check, dialects = Object.keys(KINDS)) {
  for (const engine of ENGINES.filter(({ dialect }) => dialects.includes(dialect))) {
    Deno.test(`${engine.dialect}: ${name}`, () => check(engine));
  }
}

/** The same query function, which keeps what it is sent. */
export function recording(query) {
  const sent = [];
  return Object.assign((sql) => (sent.push(sql), query(sql)), { sent });
}
