import assert from "node:assert/strict";
import { join } from "node:path";
import {
  AdditiveModel,
  Dataset,
  LDA,
  LogisticRegression,
  NaiveBayes,
  QDA,
  readCsv,
  saveModel,
  sqlTable,
} from "classlab";
import { range } from "../../lib/math/vectors.ts";
import { assertClose, fileWith, folderWith, probabilities, quietly, ROOT, task } from "../support/helpers.ts";
import { testEach } from "./engines.ts";
import { COLUMNS, inMemory, ROWS } from "./orders.ts";

/** `rows` have their places, from 0, in `id`. */
async function assertScoresAlike(model, rows, found) {
  found.sort((a, b) => a.id - b.id);
  assert.deepEqual(found.map(({ prediction }) => prediction), await quietly(() => model.predictAll(rows)), model.name);
  const bySql = found.map((row) => Object.values(row).slice(-model.classes.length).map(Number));
  assertClose(bySql, await quietly(() => probabilities(model, rows)), 1e-9, model.name);
}

async function assertSelects({ dialect, query }, model, from, rows) {
  await assertScoresAlike(model, rows, await query(model.toSql({ dialect, from, keep: ["id"] })));
}

const ODD_ROWS = [{ amount: 1e300 }, { amount: -1e308, far: 0 }, { shop: "new", day: new Date(Date.UTC(2090, 0)) }];
const NEW_ROWS = [...ROWS.slice(0, 100), ...ODD_ROWS.map((odd) => ({ ...ROWS[0], ...odd }))].map((row, id) => ({
  ...row,
  id,
}));
const TWO_CLASSES = ROWS.filter(({ outcome }) => outcome !== "a");

const MODELS = await quietly(() => [
  ...[
    new NaiveBayes(),
    new NaiveBayes({ density: "kernel", calibrate: true }),
    new LDA({ balanced: true }),
    new QDA({ costs: { a: 3 } }),
    new LogisticRegression({ interactions: [["day", "member"]] }),
    new LogisticRegression({ eta: 1e-3 }),
    new AdditiveModel({ pairs: [["far", "amount"], ["shop", "day"]] }),
  ].map((model) => model.train(inMemory())),
  new LogisticRegression({ positive: "B", threshold: 0.3 }).train(inMemory(TWO_CLASSES)),
  new QDA().train(inMemory().filter(({ outcome }) => outcome !== "B")),
]);

testEach("toSql gives the library's labels and probabilities, for vast numbers too", async (engine) => {
  const from = await engine.create("new_orders", COLUMNS, NEW_ROWS);
  for (const model of MODELS) await assertSelects(engine, model, from, NEW_ROWS);
});

testEach("ties, rows that every class rules out, and counts", async (engine) => {
  const train = [["x", "u", 2, 0, "p"], ["y", "v", 0, 3, "q"], ["y", "v", 1, 1, "q"], ["z", "w", 1, 0, "r"]];
  const records = train.map(([a, b, m, n, c]) => ({ a, b, m, n, c }));
  const rows = [["x", "v"], ["x", "u"], [null, null], ["z", "w"]].map(([a, b], id) => ({
    id,
    a,
    b,
    m: id,
    n: id ? 2 : null,
  }));
  const from = await engine.create("few", { id: "integer", a: "text", b: "text", m: "integer", n: "number" }, rows);
  const models = [
    new NaiveBayes({ alpha: 0 }).train(records, { drop: ["m", "n"] }),
    new NaiveBayes().train(records.toSpliced(2, 1), { drop: ["m", "n"] }),
    new NaiveBayes({ numeric: "counts" }).train(records),
    new LogisticRegression({ numeric: "counts" }).train(records),
  ];
  for (const model of models) await assertSelects(engine, model, from, rows);
});

testEach("a model from a file finds its labels in columns of other types, through the command", async (engine) => {
  const lines = range(40).map((i) =>
    `${["Yes", "No"][i % 2]},${1 + i % 3},${i % 5 ? i : -999},${i % 4 ? "" : "x"},${"ab"[i % 7 > 3 ? 1 : 0]}`
  );
  const path = fileWith("t.csv", ["said,level,size,box,c", ...lines].join("\n"));
  const model = new NaiveBayes().train(await readCsv(path, { types: { level: "nominal" }, missing: ["-999"] }));
  const rows = range(6).map((id) => ({
    id,
    said: [" YES", "no"][id % 2],
    level: 1 + id % 3,
    size: id ? id : -999,
    box: id % 4 ? null : "x",
  }));
  const from = await engine.create("typed", {
    id: "integer",
    said: "text",
    level: "number",
    size: "integer",
    box: "text",
  }, rows);
  const saved = join(folderWith(), "m.json");
  await saveModel(model, saved);
  const { stdout } = await task(
    ROOT,
    "sql",
    saved,
    "--dialect",
    engine.dialect,
    "--from",
    from.join("."),
    "--keep",
    "id",
  );
  await assertScoresAlike(model, rows, await engine.query(stdout));
});

testEach("a file's yes and no may be booleans, and its percentages numbers or text", async (engine) => {
  const records = range(30).map((id) => ({ id, said: id % 3 ? "Yes" : "No", rate: `${id % 7},5%`, c: "ab"[id % 2] }));
  const model = await quietly(() => new LogisticRegression().train(records, { drop: ["id"] }));
  for (const [rate, valueOf] of [["number", (row) => row.id % 7 + 0.5], ["text", (row) => row.rate]]) {
    const rows = records.map((row) => ({ id: row.id, said: row.said === "Yes", rate: valueOf(row) }));
    await assertSelects(
      engine,
      model,
      await engine.create("loaded", { id: "integer", said: "boolean", rate }, rows),
      records,
    );
  }
});

testEach("a cell is the label or the number that it is in memory, however it is spelt", async (engine) => {
  const train = range(24).map((i) => ({
    town: ["New York", "Zürich", "N.Y."][i % 3],
    said: i % 5 < 2,
    flag: String(i % 7 % 2),
    comma: `${i},5`,
    point: `${i}.5%`,
    c: "ab"[i % 4 % 3 % 2],
  }));
  const model = await quietly(() => new LogisticRegression().train(train, { types: { flag: "nominal" } }));
  const rows = [
    ["new  york\r", "Yes", "true", "1.5", "8,5%"],
    ["\tZürich\u00a0", "0", "false", "0.125", "0,125%"],
    ["n.y", "t", "1.0\n", "1,000.5", "1.000,125%"],
    ["zürich.", "FALSE", "0", "12,5-", "2.5%"],
  ].map(([town, said, flag, comma, point], id) => ({ id, town, said, flag, comma, point }));
  const columns = { ...Object.fromEntries(Object.keys(rows[0]).map((name) => [name, "text"])), id: "integer" };
  const plain = [
    ["New York", true, "1", 1.5, 8.5],
    ["Zürich", false, "0", 0.125, 0.125],
    ["N.Y.", true, "1", 1000.5, 1000.125],
    ["Zürich", false, "0", -12.5, 2.5],
  ].map(([town, said, flag, comma, point]) => ({ town, said, flag, comma, point }));
  await assertSelects(engine, model, await engine.create("spelt", columns, rows), plain);
  assertClose(rows.map((row) => probabilities(model, [row])[0]), probabilities(model, plain));
});

const HOSTILE = [
  `o'b "x"`,
  "a\\",
  "\\'; drop table orders; --",
  "select",
  "/* c",
  "日本語 ع 😀",
  "$1 ? %s",
  "a\nb\u001b[0m",
  "top_1",
];

testEach("hostile names and labels stay text", async (engine) => {
  const { dialect, query } = engine;
  const rows = range(150).map((id) => ({
    id,
    ...Object.fromEntries(HOSTILE.map((name, j) => [name, j % 2 ? Math.sin(id * j) : HOSTILE[(id * id + j * id) % 9]])),
    prediction: HOSTILE[id % 9],
  }));
  const columns = {
    id: "integer",
    ...Object.fromEntries(HOSTILE.map((name, j) => [name, j % 2 ? "number" : "text"])),
    prediction: "text",
  };
  const from = await engine.create(`a.b'"; --`, columns, rows);
  const model = await new NaiveBayes().trainStream(await sqlTable(query, from, { dialect, drop: ["id"] }));
  const expected = new NaiveBayes().train(Dataset.from(rows, { drop: ["id"] }));
  assert.deepEqual(model.attributes, expected.attributes);
  assert.deepEqual(model.classes, HOSTILE.toSorted());
  const found = await query(model.toSql({ dialect, from, keep: ["id", HOSTILE[2], "prediction"] }));
  await assertScoresAlike(expected, rows, found);
  assert.deepEqual(
    found.map((row) => [row[HOSTILE[2]], row["prediction (2)"]]),
    rows.map((row) => [row[HOSTILE[2]], row.prediction]),
  );
});

Deno.test("a model with text has no SQL", () => {
  const model = new NaiveBayes().train([{ note: "a b", c: "x" }, { note: "c", c: "y" }], { types: { note: "string" } });
  assert.throws(() => model.toSql({ dialect: "duckdb", from: "t" }), /Column "note" is text/);
  assert.throws(() => MODELS[0].toSql({ from: "t" }), /dialect must be one of "duckdb"/);
});
