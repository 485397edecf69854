// A table in a database is judged and read as the same cells are anywhere else.
import assert from "node:assert/strict";
import process from "node:process";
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
  readCsv,
  sqlTable,
} from "classlab";
import { TRINO } from "../../lib/sql/dialects/trino.ts";
import { range } from "../../lib/math/vectors.ts";
import { assertClose, fixturePath, probabilities, quietly, readText, SEEDED } from "../support/helpers.ts";
import { checkOneSchema } from "../support/sources.ts";
import { connect, recording, testEach } from "./engines.ts";

const file = (name) => fixturePath(`files/${name}`);
const scoresOf = (found, classes) =>
  found.sort((a, b) => a.id - b.id).map((row) => Object.values(row).slice(-classes).map(Number));

/** A file's cells as text, or null, with each row's place as `id`. */
function recordsOf(name) {
  const [names, ...rows] = readText(file(name)).trimEnd().split("\n").map((line) => line.split(","));
  return rows.map((cells, id) => ({ id, ...Object.fromEntries(names.map((column, j) => [column, cells[j] || null])) }));
}

async function assertSameModel(Model, table, rows, tolerance = 1e-9) {
  const [bySql, inMemory] = await quietly(async () => [await new Model().trainStream(table), new Model().train(rows)]);
  assert.deepEqual(bySql.attributes, inMemory.attributes);
  assertClose(probabilities(bySql, rows), probabilities(inMemory, rows), tolerance, inMemory.name);
  return bySql;
}

testEach(
  "a generated table has the schema and the probabilities that it has from every other source",
  ({ dialect, query, create }) => {
    async function inEngine({ types, rows }) {
      const from = await create("generated", { id: "integer", ...types }, rows.map((row, id) => ({ id, ...row })));
      const table = await sqlTable(query, from, { dialect, drop: ["id"] });
      async function check(model, expected) {
        const isRefused = model.attributes.some(({ name }) => name === "paid" || name === "finish");
        if (isRefused) assert.throws(() => model.toSql({ dialect, from }), /held dates or times as text/);
        else {assertClose(
            scoresOf(await query(model.toSql({ dialect, from, keep: ["id"] })), 3),
            expected,
            1e-9,
            "toSql",
          );}
      }
      return Object.assign(table, { check });
    }
    return checkOneSchema({ [dialect]: inEngine }, { ...SEEDED, numRuns: dialect === "trino" ? 8 : 60 });
  },
);

testEach(
  "a row number is left out, a tick box is one, and a series that tells the class is a question",
  async ({ dialect, query, create }) => {
    const open = async (name, columns, options) =>
      await sqlTable(query, await create("judged", columns, recordsOf(name)), { dialect, ...options });
    const accuracyOf = (table) =>
      quietly(async () => (await crossValidateStream(new LogisticRegression(), table, { folds: 2 })).accuracy);
    assertClose(await accuracyOf(await open("seq.csv", { x: "number", seq: "integer", y: "text" })), 0.5, 0.1);
    assertClose(await accuracyOf(await open("ticked.csv", { promo: "boolean", x: "number", y: "text" })), 0.985, 0.01);
    for (const age of ["integer", "text"]) {
      await assert.rejects(
        open("ages.csv", { age, y: "text" }),
        /^\w+: Column "age" runs from 18 to 77.*drop/,
      );
    }
  },
);

testEach("the whole column is judged, also where it has too many texts to list", async ({ dialect, query, create }) => {
  const rows = range(2400).map((i) => ({
    n: String(i * 7 % 2400),
    ref: i % 8 ? `K${i}` : null,
    day: i % 2100 + 1,
    late: i < 2300 ? null : ["red", "green"][i % 2],
    y: "ab"[i % 2],
  }));
  const from = await create("whole", { n: "text", ref: "text", day: "integer", late: "text", y: "text" }, rows);
  const model = await assertSameModel(NaiveBayes, await sqlTable(query, from, { dialect }), rows);
  assert.deepEqual(model.attributes.map(({ name }) => name), ["day", "late", "y"]);
});

testEach("a table to test on is read like the training data", async ({ dialect, query, create }) => {
  const model = new NaiveBayes().train(await readCsv(file("race.csv")));
  const rows = [{ finish: "59:30", y: "fast" }, { finish: "58:00", y: "fast" }];
  const from = await create("races", { finish: "text", y: "text" }, rows);
  await assert.rejects(evaluateStream(model, await sqlTable(query, from, { dialect })), /like: model/);
  assertClose(
    (await evaluateStream(model, await sqlTable(query, from, { dialect, like: model }))).logLoss,
    evaluate(model, rows).logLoss,
  );
});

testEach(
  "averages whose last bits differ from query to query are the same table",
  async ({ dialect, query, create }) => {
    const rows = range(600).map((i) => ({
      customer: i % 150,
      amount: (i * 7919 % 1000) / 100 - 5,
      y: "ab"[i % 150 % 7 % 2],
    }));
    const from = (await create("payments", { customer: "integer", amount: "number", y: "text" }, rows)).join(".");
    // What an engine does when it adds in another order.
    let queries = 0;
    const jittering = (sql) =>
      query(sql.replaceAll("/* noise */", `* (1 + ${++queries % 5}e-16) + ${queries % 3 - 1}e-16`));
    const sql =
      `SELECT avg(amount) /* noise */ AS mean, 0e0 /* noise */ + avg(amount) - avg(amount) + min(customer % 2) AS net, min(y) AS y FROM ${from} GROUP BY customer`;
    const table = await sqlTable(jittering, { sql }, { dialect, types: { net: "numeric" } });
    await assertSameModel(LDA, table, await query(sql));
    assert.equal((await crossValidateStream(new NaiveBayes(), table, { folds: 3 })).total, 150);
  },
);

testEach("averages over parallel scans train", async ({ dialect, query }) => {
  const numbers = dialect === "duckdb" ? "range(1500000) AS n (i)" : "generate_series(1, 1500000) AS n (i)";
  await query(`CREATE TABLE parallel_sums AS SELECT i % 5003 AS customer, sin(i) * 100 AS amount FROM ${numbers}`);
  try {
    const sql =
      "SELECT avg(amount) AS mean, sum(amount) AS total, customer % 2 AS y FROM parallel_sums GROUP BY customer";
    const model = await new LDA().trainStream(await sqlTable(query, { sql }, { dialect }));
    assert.equal(model.fitted.rows, 5003);
  } finally {
    await query("DROP TABLE parallel_sums");
  }
}, ["duckdb", "postgres"]);

testEach("decimal codes of 20 digits stay apart", async ({ dialect, query, create }) => {
  const rows = range(30).map((i) => ({ account: `1189850876250608320${i % 3}`, y: "abc"[i % 3] }));
  const from = await create("decimals", { account: "decimal(20,0)", y: "text" }, rows);
  await assertSameModel(NaiveBayes, await quietly(() => sqlTable(query, from, { dialect })), rows);
});

testEach(
  "an enum is labels whatever its values or its name, and a record is refused by name",
  async ({ dialect, query }) => {
    for (const name of ["time_of_day", "decimal_code"]) {
      await query(`DROP TYPE IF EXISTS ${name}`);
      await query(`CREATE TYPE ${name} AS ENUM ('1', '2', '10')`);
      const sql = `SELECT CAST(x AS ${name}) AS x, y FROM (VALUES ('1', 'a'), ('2', 'b'), ('10', 'b')) AS v (x, y)`;
      assert.deepEqual((await sqlTable(query, { sql }, { dialect })).attributes[0], {
        name: "x",
        type: "nominal",
        values: ["1", "2", "10"],
      });
    }
    const others = dialect === "postgres"
      ? ["ROW(2, 11)", "point(2, 11)", "int4range(2, 11)", "B'101'"]
      : ["ROW(2, 11)", "'101'::BIT"];
    for (const cell of others) {
      await assert.rejects(
        sqlTable(query, { sql: `SELECT ${cell} AS x, 'a' AS y` }, { dialect }),
        /Column "x" has the type .*Cast it/,
      );
    }
  },
  ["duckdb", "postgres"],
);

testEach("values under 1e-170, and one of 1e200, train and score", async ({ dialect, query, create }) => {
  const rows = range(60).map((id) => ({
    id,
    tiny: (2 + Math.sin(id) + id % 2) * 1e-172,
    p: id % 4 ? 0 : 10 ** (-5 * id),
    wild: id === 7 ? 1e200 : Math.cos(id) + id % 2,
    y: "ab"[id % 2],
  }));
  const from = await create(
    "extremes",
    { id: "integer", tiny: "number", p: "number", wild: "number", y: "text" },
    rows,
  );
  const table = await sqlTable(query, from, { dialect });
  for (const Model of [NaiveBayes, LDA, QDA, LogisticRegression, AdditiveModel]) {
    const model = await assertSameModel(Model, table, rows, 1e-6);
    assertClose(
      scoresOf(await query(model.toSql({ dialect, from, keep: ["id"] })), 2),
      probabilities(model, rows),
      1e-6,
      model.name,
    );
  }
});

testEach(
  "toSql reads a trailing minus, booleans as numbers and 1.0 as true, and fails on a word",
  async ({ dialect, query, create }) => {
    const scored = async (model, columns, rows) =>
      scoresOf(
        await query(
          model.toSql({ dialect, from: await create("cells", { id: "integer", ...columns }, rows), keep: ["id"] }),
        ),
        2,
      );
    const minus = new LogisticRegression().train(await readCsv(file("trailing-minus.csv")));
    const amounts = [
      ...recordsOf("trailing-minus.csv"),
      ...["#DIV/0!", "\\N", "$5", "(1,200.5)", " NA "].map((amount, i) => ({ id: 200 + i, amount })),
    ];
    assertClose(await scored(minus, { amount: "text" }, amounts), await quietly(() => probabilities(minus, amounts)));
    await assert.rejects(scored(minus, { amount: "text" }, [{ id: 0, amount: "tall" }]), /tall/);

    const model = new LogisticRegression().train(
      range(20).map((i) => ({ flag: i % 3 === 0, count: i % 4, y: "ab"[i % 5 % 2] })),
    );
    const rows = range(4).map((id) => ({ id, flag: id % 2, count: id > 1 }));
    const plain = rows.map(({ flag, count }) => ({ flag: flag === 1, count: Number(count) }));
    assertClose(probabilities(model, rows), probabilities(model, plain));
    assertClose(await scored(model, { flag: "number", count: "boolean" }, rows), probabilities(model, plain));

    const written = range(40).map((id) => ({
      id,
      store_id: `${id % 3},0`,
      floor: `${900 + id % 17} sq ft`,
      plot: `${22 + id % 13} m2`,
      pay: `${30 + id % 19}K`,
      y: "ab"[id % 5 % 2],
    }));
    const ofText = await quietly(() => new LDA().train(written, { drop: ["id"] }));
    const texts = { store_id: "text", floor: "text", plot: "text", pay: "text" };
    assert.deepEqual(ofText.attributes.map(({ type }) => type), [
      "nominal",
      "numeric",
      "numeric",
      "numeric",
      "nominal",
    ]);
    assertClose(await scored(ofText, texts, written), probabilities(ofText, written));
  },
);

testEach(
  "toSql reads months and quarters in their usual spellings, and as dates",
  async ({ dialect, query, create }) => {
    const model = new LDA().train(await readCsv(file("time-mon.csv")));
    const spellings = [
      "Feb 2022",
      "03.2022",
      "2022-04",
      "May-22",
      "2022M06",
      "2022Q3",
      "Q4 2022",
      "4Q22",
      "September, 2022",
      "2022-10-15",
      "NA",
    ];
    const rows = spellings.map((period, id) => ({ id, period, x: 0.5 }));
    const days = rows.slice(0, 2).map((row) => ({ ...row, period: new Date(Date.UTC(2022, 5, 9 + row.id)) }));
    for (const [period, own] of [["text", rows], ["date", days]]) {
      const from = await create("months", { id: "integer", period, x: "number" }, own);
      assertClose(scoresOf(await query(model.toSql({ dialect, from, keep: ["id"] })), 2), probabilities(model, own));
    }
  },
);

testEach(
  "Age is found as Age or as age, and a column that is neither is an error",
  async ({ dialect, query, create }) => {
    const rows = range(20).map((id) => ({
      id,
      Age: id % 7 + 0.5,
      Plan: "pq"[id % 2],
      Day: new Date(864e5 * (id % 5)),
      y: "ab"[id % 3 % 2],
    }));
    const model = new LogisticRegression().train(rows, { drop: ["id"] });
    const select = async (names) => {
      const columns = { id: "integer", [names[0]]: "number", [names[1]]: "text", [names[2]]: "date" };
      const renamed = rows.map(({ id, Age, Plan, Day }) => ({
        id,
        [names[0]]: Age,
        [names[1]]: Plan,
        [names[2]]: Day,
      }));
      return await query(model.toSql({ dialect, from: await create("people", columns, renamed), keep: ["id"] }));
    };
    for (const names of [["Age", "plan", "Day"], ["age", "Plan", "day"]]) {
      assertClose(
        scoresOf(await select(names), 2),
        probabilities(model, rows),
      );
    }
    await assert.rejects(select(["years", "plan", "day"]), /age/i);
  },
);

testEach("a database in LATIN1 takes our queries", async ({ dialect, query }) => {
  await query("DROP DATABASE IF EXISTS latin");
  await query("CREATE DATABASE latin ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
  const database = Deno.env.get("PGDATABASE");
  Deno.env.set("PGDATABASE", "latin");
  try {
    const inLatin = await connect("npm:pg@");
    const rows = range(12).map((id) => ({
      id,
      price: `£${id % 5}.50${id % 3 ? "" : "-"}`,
      town: ["Zürich", "Nîmes"][id % 2],
      y: "ab"[id % 3 % 2],
    }));
    const from = {
      sql: `SELECT * FROM (VALUES ${
        rows.map(({ id, price, town, y }) => `(${id}, '${price}', '${town}', '${y}')`)
      }) AS v (id, price, town, y)`,
    };
    const model = await assertSameModel(LDA, await sqlTable(inLatin, from, { dialect }), rows);
    assertClose(scoresOf(await inLatin(model.toSql({ dialect, from, keep: ["id"] })), 2), probabilities(model, rows));
  } finally {
    Deno.env.set("PGDATABASE", database);
  }
}, ["postgres"]);

testEach("a request that is too long for the engine goes as several queries", async ({ dialect, query, create }) => {
  const names = range(6).map((j) => `town${j}`);
  const label = (i) => `${"a long name for a town ".repeat(4).replaceAll(" ", "_")}${i % 70}`;
  const rows = range(280).map((i) => ({
    ...Object.fromEntries(names.map((name, j) => [name, label(i * (2 * j + 1) + j)])),
    y: "ab"[i % 3 % 2],
  }));
  const from = await create("towns", Object.fromEntries([...names, "y"].map((name) => [name, "text"])), rows);
  const { mostCharacters } = TRINO;
  const sent = recording(query);
  Object.assign(TRINO, { mostCharacters: 30_000 });
  try {
    await assertSameModel(NaiveBayes, await sqlTable(sent, from, { dialect }), rows);
    assert.ok(
      sent.sent.every(({ length }) => length <= 30_000) && sent.sent.filter(({ length }) => length > 8000).length > 1,
    );
  } finally {
    Object.assign(TRINO, { mostCharacters });
  }
}, ["trino"]);

Deno.test("toSql refuses names that an engine takes for one, and a query that is too long for Trino", async () => {
  const long = new LogisticRegression().train(await readCsv(file("long-columns.csv")));
  assert.throws(() => long.toSql({ dialect: "postgres", from: "t" }), /share their first 63 bytes/);
  assert.match(long.toSql({ dialect: "duckdb", from: "t" }), /stay - food/);
  const cased = new LDA().train(range(9).map((i) => ({ Age: i % 2, age: i % 4, y: "ab"[i % 3 % 2] })));
  assert.throws(() => cased.toSql({ dialect: "duckdb", from: "t" }), /"Age", "age" are one column/);
  const wide = new LDA().train(
    Dataset.from(range(4).map((i) => ({ ...range(1500).map((j) => Math.sin(i * j)), y: "ab"[i % 2] }))),
  );
  assert.throws(() => wide.toSql({ dialect: "trino", from: "t" }), /this engine takes 1,000,000/);
});

Deno.test("the manual's Trino function has the rows and errors of the first reply, and tries again after a 503", async () => {
  const columns = [{ name: "x" }];
  const replies = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => replies.shift());
  const { TRINO_URL } = process.env;
  const url = process.env.TRINO_URL = `http://127.0.0.1:${server.addr.port}`;
  try {
    const query = await connect("X-Trino-User");
    replies.push(
      Response.json({ columns, data: [[1]], nextUri: url }),
      new Response("busy", { status: 503 }),
      Response.json({ columns, data: [[2]] }),
    );
    assert.deepEqual(await query("SELECT"), [{ x: 1 }, { x: 2 }]);
    replies.push(Response.json({ error: { message: "too long" } }));
    await assert.rejects(query("SELECT"), /too long/);
  } finally {
    process.env.TRINO_URL = TRINO_URL ?? "";
    await server.shutdown();
  }
});
