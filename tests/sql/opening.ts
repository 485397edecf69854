import assert from "node:assert/strict";
import { ClasslabError, crossValidateStream, LogisticRegression, NaiveBayes, sqlTable } from "classlab";
import { Reporter } from "../../lib/core/reporter.ts";
import { StoppedError } from "../../lib/core/stop.ts";
import { runAsync } from "../../lib/core/task.ts";
import { range } from "../../lib/math/vectors.ts";
import { parsedFileOf, quietly } from "../support/helpers.ts";
import { recording, testEach } from "./engines.ts";
import { openOrders, ROWS } from "./orders.ts";

testEach("a table shows its size, types and class balance", async (engine) => {
  const text = String(await openOrders(engine)).replace(/ +/g, " ");
  const count = (test) => ROWS.filter(test).length;
  assert.match(text, /orders: 700 rows × 9 columns, weighted by times/);
  assert.match(text, /Column "id" is a running number/);
  assert.match(text, new RegExp(`member nominal boolean ${count(({ member }) => member === null)} 2: false, true`));
  assert.match(text, new RegExp(`\\nB ${count(({ outcome }) => outcome === "B")} `));
});

testEach("what has no place in a model is refused by name", async ({ dialect, query, create }) => {
  const rows = range(1100).map((i) => ({
    note: `the ${i} words of a sentence`,
    town: `t${i}`,
    x: i ? i / 7 : Infinity,
    tags: null,
    y: i % 2,
  }));
  const from = await create("odd", { note: "text", town: "text", x: "number", tags: "list", y: "integer" }, rows);
  const only = (name, options) => {
    const drop = ["note", "town", "x", "tags"].filter((other) => other !== name);
    return sqlTable(query, from, { dialect, drop, ...options });
  };
  await assert.rejects(only("note"), /Column "note" is text.*drop: \["note"\]/);
  await assert.rejects(only("tags"), /Column "tags" has the type/);
  await assert.rejects(only("x"), /Column "x" has an infinite value/);
  await assert.rejects(only("x", { target: "x" }), /The class column "x" holds continuous values/);
  await assert.rejects(only("town", { types: { town: "nominal" } }), /Column "town" has more than 1,000 labels/);
  await assert.rejects(only("x", { target: "z" }), /no column is named "z"/);
  await assert.rejects(
    sqlTable(query, { sql: `SELECT x, y FROM ${from.join(".")} WHERE y > 1;` }, { dialect }),
    /has no rows/,
  );
  await assert.rejects(crossValidateStream(new NaiveBayes(), await only("none")), /alike in every cell/);
});

testEach(
  "labels that differ only in case are one label, unless they are kept apart",
  async ({ dialect, query, create }) => {
    const from = await create(
      "cased",
      { x: "text", y: "boolean" },
      range(20).map((i) => ({ x: i < 5 ? "YES" : i < 15 ? "yes" : "no", y: i % 2 === 0 })),
    );
    const labels = async (options) =>
      (await quietly(() => sqlTable(query, from, { dialect, ...options }))).attributes[0].values;
    assert.deepEqual([await labels({}), await labels({ mergeLabels: false })], [["no", "yes"], ["YES", "no", "yes"]]);
    await assert.rejects(sqlTable(query, "select * from cased", { dialect }), /or \{ sql: "SELECT/);
  },
);

testEach("a failed query has the engine's message, and leaves the model as it was", async (engine) => {
  const { dialect, query } = engine;
  await assert.rejects(sqlTable(query, "nowhere.to.be_found", { dialect }), /The query failed: .*nowhere/);
  await assert.rejects(
    sqlTable(async (sql) => ({ rows: await query(sql) }), { sql: "SELECT 1 AS a" }, { dialect }),
    /must give an array/,
  );
  let isBroken = false;
  const table = await openOrders(
    engine,
    (sql) => query(isBroken && sql.includes("residual") ? "SELECT no_such_column" : sql),
  );
  const model = await quietly(() =>
    new LogisticRegression().train(ROWS.slice(0, 50), { drop: ["shop", "outcome"], target: "member" })
  );
  const before = parsedFileOf(model);
  isBroken = true;
  await assert.rejects(
    quietly(() => model.trainStream(table)),
    (error) => error instanceof ClasslabError && /no_such_column/.test(error.message),
  );
  assert.deepEqual(parsedFileOf(model), before);
});

testEach("a table that changes between passes is noticed", async ({ dialect, query, create }) => {
  const columns = { x: "number", y: "text" };
  const rows = range(30).map((i) => ({ x: i % 7, y: "ab"[i % 2] }));
  const swapped = rows.with(0, { x: 1, y: "a" }).with(1, { x: 0, y: "b" });
  for (
    const [changed, message] of [[rows.slice(1), /it had 30 rows, and now has 29/], [
      swapped,
      /some of its cells differ/,
    ]]
  ) {
    const from = await create("moving", columns, rows);
    const changing = async (sql) => {
      if (sql.includes("offset_")) await create("moving", columns, changed);
      return await query(sql);
    };
    const model = new NaiveBayes();
    await assert.rejects(model.trainStream(await sqlTable(changing, from, { dialect })), message);
    assert.ok(!model.isTrained);
  }
});

testEach("progress shows while a query runs, and Stop sends no other", async (engine) => {
  let hangs = false;
  const query = recording((sql) => hangs ? new Promise(() => {}) : engine.query(sql));
  const table = await openOrders(engine, query);
  const opened = query.sent.length;
  hangs = true;
  const lines = [];
  const watchStop = () => () => {
    if (lines.length > 0) throw new StoppedError();
  };
  const reporter = new Reporter({ watchStop, showProgress: (line) => lines.push(line) });
  await assert.rejects(
    reporter.during("Training", () => runAsync(new NaiveBayes().training(table, reporter))),
    StoppedError,
  );
  assert.match(lines[0], /^Training · means · \d+ s$/);
  assert.equal(query.sent.length, opened + 1);
});
