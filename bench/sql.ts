// Training in DuckDB beside streaming the same rows out of it: deno task bench:sql [MILLIONS...]
// DuckDB is not in the lock file, or every task would fetch it.
// deno-lint-ignore no-import-prefix
import { DuckDBInstance } from "npm:@duckdb/node-api@2.0.0-r.1";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { type Classifier, LogisticRegression, NaiveBayes, sqlTable, streamCsv, Table } from "classlab";

const sizes = Deno.args.length > 0 ? Deno.args.map(Number) : [5, 50];
const folder = mkdtempSync(join(tmpdir(), "classlab-bench-"));
const connection = await (await DuckDBInstance.create(join(folder, "orders.duckdb"))).connect();

const uniform = (seed: number): string => `(hash(range * 16 + ${seed}) % 1000000 / 1e6)`;

async function makeRows(millions: number): Promise<void> {
  await connection.run(`
    CREATE OR REPLACE TABLE orders AS
    SELECT * EXCLUDE (luck), luck < 1 / (1 + exp(1 + age / 40 - amount / 60 - coalesce(score, 0) - member::INTEGER)) AS returned
    FROM (
      SELECT
        (18 + 60 * ${uniform(0)})::INTEGER AS age,
        round(200 * ${uniform(1)} * ${uniform(2)}, 2) AS amount,
        CASE WHEN ${uniform(3)} > 0.05 THEN round(${uniform(4)} - ${uniform(5)}, 4) END AS score,
        DATE '2020-01-01' + (1500 * ${uniform(6)})::INTEGER AS day,
        ['basic', 'plus', 'premium'][1 + floor(3 * ${uniform(7)})::INTEGER] AS plan,
        'region ' || floor(8 * ${uniform(8)})::INTEGER AS region,
        ${uniform(9)} < 0.4 AS member,
        ${uniform(10)} AS luck
      FROM range(${millions * 1e6})
    )`);
}

async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return Number(((performance.now() - start) / 1000).toFixed(1));
}

/** Opening the table is counted too. The heap is looked at whenever rows have just come. */
async function inDatabase(model: Classifier): Promise<number[]> {
  const used = { queries: 0, bytes: 0, heap: 0 };
  const query = async (sql: string): Promise<object[]> => {
    const rows = (await connection.runAndReadAll(sql)).getRowObjects();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    used.queries++;
    used.bytes += JSON.stringify(rows).length;
    used.heap = Math.max(used.heap, heapUsed + arrayBuffers);
    return rows;
  };
  const seconds = await secondsFor(async () =>
    model.trainStream(await sqlTable(query, "orders", { dialect: "duckdb" }))
  );
  return [used.queries, Math.round(used.bytes / 1e3), Math.round(used.heap / 1e6), seconds];
}

const rows = [];
try {
  const results = [];
  for (const millions of sizes) {
    await makeRows(millions);
    const path = join(folder, `${millions}.csv`);
    await connection.run(`COPY orders TO '${path.replaceAll("'", "''")}'`);
    for (const model of [new NaiveBayes(), new LogisticRegression()]) {
      results.push({ millions, model, path, figures: await inDatabase(model) });
      console.error(millions, model.name, results.at(-1)!.figures);
    }
  }
  // Last, so that its garbage is not in the heap above.
  for (const { millions, model, path, figures } of results) {
    const streamed = model.untrained();
    const seconds = await secondsFor(async () => streamed.trainStream(await streamCsv(path)));
    const { value: some } = await (await streamCsv(path.replace(/\d+(\.\d+)?\.csv$/, `${sizes[0]}.csv`)))
      [Symbol.asyncIterator]().next();
    const [ours, theirs] = [model, streamed].map((each) => each.predictProba(some).column("true") as number[]);
    const gap = ours.reduce((most, p, i) => Math.max(most, Math.abs(p - theirs[i])), 0);
    rows.push([millions, model.name, ...figures, seconds, gap]);
  }
} finally {
  rmSync(folder, { recursive: true });
}
const header = [
  "million rows",
  "model",
  "queries",
  "KB returned",
  "heap MB",
  "seconds",
  "seconds, streamed CSV",
  "gap in probabilities",
];
console.log(Table.fromRows(header, rows));
