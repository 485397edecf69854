import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Dataset, evaluate, evaluateStream, LogisticRegression, NaiveBayes, PointsModel, sqlTable } from "classlab";
import { anyCells } from "../../lib/sql/cells.ts";
import { DerivedCells } from "../../lib/sql/derived.ts";
import { dialectNamed, sourceSql } from "../../lib/sql/options.ts";
import { Query } from "../../lib/sql/query.ts";
import { ALL_DROPPED, COLUMNS, deriveOf, EXPRESSIONS, nestedExpressions, ROWS, TABLE } from "../support/expressions.ts";
import { assertClose, probabilities, quietly, SEEDED } from "../support/helpers.ts";
import { simulated } from "../support/simulated.ts";
import { testEach } from "./engines.ts";

const LATER = [...ROWS, { ...ROWS[0], id: 70, "plan name": " plus" }, { ...ROWS[0], id: 71, "plan name": "Gold" }];

async function assertDerivesAlike(engine, from, texts) {
  const model = await quietly(() => new NaiveBayes({ derive: deriveOf(texts) }).train(TABLE, ALL_DROPPED));
  const dialect = dialectNamed("test", engine.dialect);
  const query = new Query(dialect, sourceSql(from));
  const cells = new DerivedCells(query, model.recipe, anyCells(dialect));
  const list = [`${query.column("id", "t.id")} AS id`, ...texts.map((_, j) => `${cells.text(`d${j}`, [])} AS d${j}`)];
  const found = await engine.query(query.text((stage) => `SELECT ${list} FROM ${stage} ORDER BY 1`));
  const inMemory = model.featuresOf(Dataset.from(LATER, { types: { note: "string", "plan name": "string" } }));
  found.forEach((row, i) =>
    texts.forEach((text, j) => {
      const [actual, expected] = [row[`d${j}`], inMemory.row(i)[`d${j}`]?.valueOf() ?? null];
      const isNear = typeof expected === "number" && actual !== null &&
        Math.abs(actual - expected) <= 1e-12 * Math.abs(expected);
      assert.ok(isNear || actual === expected, `${text} in row ${i}: ${actual} in SQL, and ${expected} in memory`);
    })
  );
}

testEach("each function of derive gives what it gives in memory, alone and nested", async (engine) => {
  const from = await engine.create("to_derive", COLUMNS, LATER);
  await assertDerivesAlike(engine, from, EXPRESSIONS.map(([text]) => text));
  const several = fc.array(nestedExpressions, { minLength: 5, maxLength: 5 });
  await fc.assert(fc.asyncProperty(several, (texts) => assertDerivesAlike(engine, from, texts)), {
    ...SEEDED,
    numRuns: 8,
  });
});

testEach(
  "a model with derived columns trains in the database, is tested there, and scores raw rows",
  async (engine) => {
    const { dialect, query } = engine;
    const rows = ROWS.map((row, i) => ({
      ...row,
      a: i % 9 || null,
      b: i % 4,
      note: ["AB1", "AB2", "CD1"][i % 4] ?? null,
    }));
    const from = await engine.create("raw_rows", COLUMNS, rows);
    const derive = {
      share: "a / b",
      area: "left(note, 2)",
      size: "bin(a, 3, 6)",
      wait: "t - u",
      plus: '`plan name` == "Plus"',
    };
    const drop = ["a", "note", "t", "u", "plan name"];
    await quietly(async () => {
      const table = await sqlTable(query, from, { dialect, drop: ["id"] });
      for (const missing of ["mean", "drop"]) {
        const model = new LogisticRegression({ derive, missing }).train(rows, { drop: ["id", ...drop] });
        const remote = await model.untrained().trainStream(table, { drop });
        assertClose(probabilities(remote, rows), probabilities(model, rows), 1e-6);
        assertClose((await evaluateStream(model, table)).logLoss, evaluate(model, rows).logLoss);
        const scored = await query(`${model.toSql({ dialect, from, keep: ["id"] })} ORDER BY 1`);
        assertClose(scored.map((row) => Object.values(row).slice(-2).map(Number)), probabilities(model, rows));
      }
    });
  },
);

testEach(
  "few features, bounds and a card train in the database, and a card scores there as on paper",
  async (engine) => {
    const { dialect, query } = engine;
    const rows = [...simulated(500, 5, 1, (x) => 2 * x(0) - x(3) - 0.5 * x(4))]
      .map((row, id) => ({ id, ...row, x0: id % 9 ? Math.round(10 * row.x0) / 10 : null }));
    const columns = {
      id: "integer",
      ...Object.fromEntries([0, 1, 2, 3, 4].map((j) => [`x${j}`, "number"])),
      y: "text",
    };
    const from = await engine.create("to_select", columns, rows);
    const table = await sqlTable(query, from, { dialect, drop: ["id"] });
    for (const Model of [LogisticRegression, PointsModel]) {
      const model = new Model({ maxFeatures: 3, monotone: { x0: "up", x3: "down" } }).train(rows, { drop: ["id"] });
      assertClose(probabilities(await model.untrained().trainStream(table), rows), probabilities(model, rows), 1e-5);
      const scored = await query(`${model.toSql({ dialect, from, keep: ["id"] })} ORDER BY 1`);
      assertClose(scored.map((row) => Object.values(row).slice(-2).map(Number)), probabilities(model, rows));
    }
    await assert.rejects(new LogisticRegression({ l1: 1 }).trainStream(table), /l1 needs the rows in memory/);
  },
);
