import assert from "node:assert/strict";
import {
  AdditiveModel,
  crossValidateStream,
  Dataset,
  evaluate,
  evaluateStream,
  LDA,
  LogisticRegression,
  NaiveBayes,
  QDA,
  review,
  seededRandom,
  sqlTable,
} from "classlab";
import { silentReporter } from "../../lib/core/job.ts";
import { range, sum } from "../../lib/math/vectors.ts";
import { assertClose, probabilities, quietly, withWarnings } from "../support/helpers.ts";
import { ENGINES, recording, testEach } from "./engines.ts";
import { inMemory, openOrders, ROWS } from "./orders.ts";

async function assertSameModel(blank, table, data, tolerance) {
  const [bySql, warnings] = await withWarnings(() => blank.untrained().trainStream(table));
  const [expected, expectedWarnings] = await withWarnings(() => blank.untrained().train(data));
  assert.deepEqual(bySql.attributes, expected.attributes);
  assert.deepEqual(warnings, expectedWarnings);
  assert.equal(bySql.fitted.rows, expected.fitted.rows);
  const [found, wanted] = [bySql, expected].map((model) => probabilities(model, data).flat());
  const gap = found.reduce((most, p, i) => Math.max(most, Math.abs(p - wanted[i])), 0);
  assert.ok(gap <= tolerance, `${blank.name}: probabilities differ by ${gap}`);
  return bySql;
}

/** With the tolerance, and the most queries. */
const MODELS = [
  [new NaiveBayes(), 1e-9, 3],
  [new NaiveBayes({ density: "kernel" }), 1e-9, 6],
  [new LDA(), 1e-9, 6],
  [new QDA(), 1e-9, 6],
  [new LogisticRegression(), 1e-6, 12],
  [new LogisticRegression({ eta: 1e-4, maxIterations: 3 }), 1e-9, 7],
  [new AdditiveModel({ pairs: [["far", "shop"]], l2: 1 }), 1e-6, 5],
];

for (const [model, tolerance, mostQueries] of MODELS) {
  testEach(`${model.name} is the model that the same rows give in memory`, async (engine) => {
    const query = recording(engine.query);
    await assertSameModel(model, await openOrders(engine, query), inMemory(), tolerance);
    assert.ok(query.sent.length <= 7 + mostQueries, `${query.sent.length} queries`);
    for (const sql of query.sent) assert.match(sql, /^(SELECT|WITH|SHOW STATS)\s/);
  });
}

testEach("two classes, without a penalty, on complete rows and with an interaction", async (engine) => {
  const columns = "far, amount, member, times, outcome";
  const from = (name) => ({ sql: `SELECT ${columns} FROM ${name} WHERE id % 2 = 0 AND outcome <> 'a' -- a remark` });
  const rows = ROWS.filter(({ id, outcome }) => id % 2 === 0 && outcome && outcome !== "a");
  const data = inMemory(rows).select({ drop: ["id", "day", "seen", "at", "shop"] });
  const model = new LogisticRegression({ l2: 0, missing: "drop", interactions: [["amount", "member"]] });
  const trained = await assertSameModel(model, await openOrders(engine, engine.query, from), data, 1e-6);
  const expected = model.train(data);
  assert.equal(trained.fitted.incompleteRows, expected.fitted.incompleteRows);
  assertClose(...[trained, expected].map((each) => [...each.fitted.parameters.runs[0].standardErrors]), 1e-5);
});

testEach("a wide table is split into several queries, and a column may have hundreds of labels", async (engine) => {
  const { normal } = seededRandom(2);
  const names = range(45).map((j) => `x${j}`);
  const rows = range(200).map((i) => ({ ...Object.fromEntries(names.map((name) => [name, normal()])), y: i % 2 }));
  const { dialect } = engine;
  const columns = { ...Object.fromEntries(names.map((name) => [name, "number"])), y: "integer" };
  const query = recording(engine.query);
  await assertSameModel(
    new LDA(),
    await sqlTable(query, await engine.create("wide", columns, rows), { dialect }),
    Dataset.from(rows),
    1e-9,
  );
  assert.ok(query.sent.filter((sql) => sql.includes("x0_z")).length > 1);

  const towns = range(1500).map((i) => ({ town: `t${i % 400}`, y: normal() + (i % 400) / 200 > 1 }));
  const table = await sqlTable(query, await engine.create("towns", { town: "text", y: "boolean" }, towns), { dialect });
  await assertSameModel(new LogisticRegression(), table, Dataset.from(towns), 1e-6);
});

testEach("strings that hold numbers are numbers, and vast integers stay apart, as in memory", async (engine) => {
  const rows = range(2100).map((i) => ({
    rate: `${(i * 37 % 1999 / 100).toFixed(2)}%`,
    total: i % 50 ? `${i * i % 7919 / 4}${i % 11 ? "" : "-"}` : [" ", "NA", null][i % 3],
    price: i % 9 ? `${i % 4 || ""}${i % 4 ? "." : "1"}${100 + i % 900},5 €` : i % 2 ? `(${i % 70},25 €)` : "- €",
    term: ["1 year", "3 years", "12 Years"][i % 3],
    late: i < 2050 ? null : `-${i % 7}e-1`,
    zip: i < 2090 ? String(100 + i % 5) : "007",
    token: 2n ** 60n + BigInt(i % 3),
    y: i % 5 < 2 + i % 2 ? "a" : "b",
  }));
  const { dialect, query } = engine;
  const columns = { ...Object.fromEntries(Object.keys(rows[0]).map((name) => [name, "text"])), token: "bigint" };
  const from = await engine.create("written", columns, rows);
  const data = await quietly(() => Dataset.from(rows));
  assert.deepEqual(data.attributes.map(({ type }) => type === "numeric"), range(8).map((j) => j < 5));
  const [table, warnings] = await withWarnings(() => sqlTable(query, from, { dialect }));
  assert.match(warnings.join(), /Column "zip" has "007", with a leading zero/);
  const model = await assertSameModel(new LDA(), table, data, 1e-9);
  const scored = (await query(model.toSql({ dialect, from }))).map((row) => Object.values(row)[1]);
  assertClose(sum(scored), sum(probabilities(model, data).map(([p]) => p)));

  const select = (cell) => ({ sql: `SELECT ${cell} AS x, y FROM ${from.join(".")}` });
  const stray = select("CASE WHEN zip = '007' THEN 'unknown' ELSE rate END");
  await assert.rejects(
    sqlTable(query, stray, { dialect }),
    /^\w+: Column "x" has "unknown", which is not a number.*\{ missing: \["unknown"\] \}/,
  );
  assert.equal((await sqlTable(query, stray, { dialect, missing: ["unknown"] })).attributes[0].type, "numeric");
});

testEach("testing gives the figures that it gives in memory", async (engine) => {
  const table = await openOrders(engine);
  const some = ROWS.filter(({ shop, outcome }) => shop !== "9" && outcome !== "a");
  for (const model of [new QDA({ costs: { B: 3 } }), new NaiveBayes()]) {
    await quietly(() => model.train(inMemory(model instanceof QDA ? ROWS : some)));
    const [found, warnings] = await withWarnings(() => evaluateStream(model, table));
    const [expected, expectedWarnings] = await withWarnings(() => evaluate(model, inMemory()));
    const figuresOf = ({ classes, confusion, unlabelled, cost }) => [classes, [...confusion], unlabelled, cost];
    assert.deepEqual(figuresOf(found), figuresOf(expected));
    assertClose(found.logLoss, expected.logLoss);
    // The rows stay in the database, so only a review looks at their drift.
    assert.equal(warnings.length, expectedWarnings.filter((text) => !text.includes("unlike the training rows")).length);
  }
});

testEach("a model's profile is counted in the database, and a table is reviewed as its rows are", async (engine) => {
  const table = await openOrders(engine);
  const model = await quietly(() => new LDA().trainStream(table));
  const { cuts, shares } = model.profile.numbers[model.attributes.findIndex(({ name }) => name === "amount")];
  const counted = ROWS.filter(({ amount, outcome }) => outcome && amount !== null && !Number.isNaN(amount));
  const weightUpTo = (cut) => sum(counted.filter(({ amount }) => amount <= cut).map(({ times }) => times));
  assertClose(
    [shares[0], shares[0] + shares[1]],
    [...cuts.slice(0, 2)].map((cut) => weightUpTo(cut) / weightUpTo(Infinity)),
  );

  const options = { segments: ["member"], time: "day" };
  const [found, expected] = await quietly(
    async () => [await review(model, table, options), review(model, inMemory(), options)],
  );
  const figuresOf = (
    { drift, segments, result },
  ) => [...drift.column("psi"), ...segments.column("rows"), result.logLoss];
  assertClose(figuresOf(found), figuresOf(expected));
  assert.deepEqual([found.holds, found.drift.changes], [true, []]);
});

testEach("the rows that calibrate holds out follow the groups", async (engine) => {
  const [{ outside }] = await (await openOrders(engine)).splitsByGroup("day", 2, 1, silentReporter());
  const split = outside.split(3, 0, 0);
  const [held, others] = [await downloaded(split.inside), await downloaded(split.outside)]
    .map((ids) => ids.map((id) => String(ROWS[id - 1].day)));
  assert.ok(held.length > 50 && others.length > 50 && !held.some((day) => others.includes(day)));
});

async function downloaded(table) {
  const ids = [];
  for await (const chunk of table) for (const { at } of chunk) ids.push(ROWS.find((row) => +row.at === +at).id);
  return ids;
}

testEach("folds keep a key's rows together, and each is tested by a model of the others", async (engine) => {
  const table = await openOrders(engine);
  const losses = [];
  const tested = [];
  for (const split of await table.splitsByGroup("shop", 2, 1, silentReporter())) {
    const ids = await downloaded(split.inside);
    const [inside, outside] = [true, false].map((isIn) => ROWS.filter(({ id }) => ids.includes(id) === isIn));
    assert.ok(inside.length > 0 && !inside.some(({ shop }) => outside.some((other) => other.shop === shop)));
    const [test, train] = [inside, outside].map((rows) => inMemory(rows).select({ drop: ["shop", "id"] }));
    const { logLoss, total } = await quietly(() => evaluate(new NaiveBayes().train(train), test));
    losses.push(logLoss * total);
    tested.push(...ids);
  }
  assert.deepEqual(tested.sort((a, b) => a - b), ROWS.map(({ id }) => id));
  const result = await quietly(() => crossValidateStream(new NaiveBayes(), table, { folds: 2, groups: "shop" }));
  assertClose(result.logLoss * result.total, sum(losses));
  await assert.rejects(
    crossValidateStream(new NaiveBayes(), table, { groups: "member" }),
    /3 groups, which is too few for 10/,
  );
});

testEach(
  "many groups, or rows, go by their hashes, and a column that only starts by counting is kept",
  async (engine) => {
    const { dialect, query } = engine;
    const rows = range(4400).map((i) => ({ day: i % 2100, shop: i % 1100, x: Math.sin(i), y: i % 2100 > 900 }));
    const columns = { day: "integer", shop: "integer", x: "number", y: "boolean" };
    const table = await sqlTable(query, await engine.create("days", columns, rows), { dialect });
    for (const groups of ["shop", undefined]) {
      const { total, accuracy } = await crossValidateStream(new LDA(), table, { folds: 2, groups });
      assert.ok(total === rows.length && accuracy > 0.9, `${total}, ${accuracy}`);
    }
  },
);

/** 150,000 rows that the engine makes itself, with a bend in `a`. */
const LARGE = {
  duckdb: "SELECT range AS i FROM range(150000)",
  postgres: "SELECT CAST(generate_series(0, 149999) AS bigint) AS i",
  trino: "SELECT 1000 * a + b AS i FROM UNNEST(sequence(0, 149)) AS x (a), UNNEST(sequence(0, 999)) AS y (b)",
};

testEach("a large table gives a bounded sample, and then exact gradients", async ({ dialect, query }) => {
  const cells = "i * 7919 % 1009 AS a, i * 104729 % 997 AS b, i % 3 = 0 AS c, i * i % 1013 AS noise";
  const sql = `SELECT a, b, c, abs(a - 400) + b > 2 * noise AS y FROM (SELECT ${cells} FROM (${
    LARGE[dialect]
  }) AS n) AS m`;
  const data = Dataset.from(
    range(150_000).map((i) => {
      const [a, b] = [i * 7919 % 1009, i * 104729 % 997];
      return { a, b, c: i % 3 === 0, y: Math.abs(a - 400) + b > 2 * (i * i % 1013) };
    }),
  );
  const sizes = [];
  const table = await sqlTable((sql) => query(sql).then((rows) => (sizes.push(rows.length), rows)), { sql }, {
    dialect,
  });
  await assertSameModel(new LogisticRegression(), table, data, 1e-6);
  assert.ok(sizes.length <= 16 && Math.max(...sizes) < 5000, String(sizes));

  const additive = await new AdditiveModel({ pairs: [["a", "b"]] }).trainStream(table);
  assert.match(String(additive), /from a sample of \d\d,\d{3} rows, and its weights from all/);
  const [found, expected] = [additive, additive.untrained().train(data)].map((model) => evaluate(model, data).logLoss);
  assertClose(found, expected, 1e-3);
});

testEach("calibration holds out rows where they are", async (engine) => {
  const from = (name) => ({ sql: `SELECT far, far AS again, far AS more, times, outcome FROM ${name}` });
  const table = await openOrders(engine, engine.query, from);
  const lossOf = (options) =>
    quietly(async () => (await evaluateStream(await new NaiveBayes(options).trainStream(table), table)).logLoss);
  assert.ok(await lossOf({ calibrate: true }) < await lossOf({}) - 0.03);
});

for (const { query } of ENGINES.filter(({ dialect }) => dialect === "trino")) {
  Deno.test("trino: both nodes process rows", async () => {
    const sql = "SELECT quantity, discount, shipmode, linestatus, returnflag FROM tpch.tiny.lineitem /* shared out */";
    const table = await sqlTable(query, { sql }, { dialect: "trino" });
    await assertSameModel(new NaiveBayes(), table, Dataset.from(await query(sql)), 1e-9);
    const nodes = await query(
      "SELECT node_id, sum(raw_input_rows) AS n FROM system.runtime.tasks JOIN system.runtime.queries USING (query_id) " +
        "WHERE query LIKE 'WITH%shared out%GROUPING%' GROUP BY node_id",
    );
    assert.deepEqual(nodes.map(({ n }) => n > table.length), [true, true]);
  });
}
