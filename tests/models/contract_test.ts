// The rules for every model. A registered classifier gets all of them.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Dataset, evaluate, loadModel, saveModel } from "classlab";
import { sum } from "../../lib/math/vectors.ts";
import {
  arff,
  assertClose,
  cells,
  fileWith,
  probabilities,
  quietly,
  SEEDED,
  withWarnings,
} from "../support/helpers.ts";
import { inChunks, mixed, MIXED_TYPES, mixedRows, MODELS } from "../support/tables.ts";

const rows = mixedRows();
const data = mixed();
const changed = (change) => Dataset.from(rows.map((row, i) => ({ ...change(row, i), kind: row.kind })), MIXED_TYPES);
const HEADER = "@relation r\n@attribute f {u,v,w}\n@attribute x numeric\n@attribute c {p,q,r}\n@data\n";
const LINES = Array.from(
  { length: 40 },
  (_, i) => [["u", "u", "v", "u", "w", "u", "?"][i % 7], i % 5 ? 0 : i % 3 + i % 2 * 2, i % 2 ? "r" : "q"],
);
const body = (lines) => HEADER + lines.map((line) => `${line}\n`).join("");

for (const blank of MODELS) {
  const fit = (...args) => blank.untrained().train(...args);
  const test = (name, work) => Deno.test(`${blank.name}: ${name}`, work);
  const model = fit(data);
  const expected = probabilities(model, data);
  const loose = blank.kind.command === "lr" ? 1e-5 : 1e-8;

  test("probabilities sum to 1, and the prediction is the likeliest class", () => {
    assertClose(expected.map(sum), expected.map(() => 1));
    assert.deepEqual(model.predictAll(data.X), expected.map((row) => model.classes[row.indexOf(Math.max(...row))]));
    assert.deepEqual(rows.map((row) => model.predict(row)), model.predictAll(data));
    assert.ok(evaluate(model, data).accuracy > 0.7);
  });

  test("a Dataset, X and Y, a DataFrame and records give one model", () => {
    const X = rows.map(({ kind: _, ...row }) => row);
    const Y = rows.map((row) => row.kind);
    const ways = [[data.X, data.Y], [data.df, MIXED_TYPES], [data.df.drop("kind"), data.df.getColumn("kind")], [X, Y], [
      data,
      data.Y,
    ]];
    for (const way of ways) assert.deepEqual(probabilities(fit(...way), data.df), expected);
    assert.deepEqual(model.predictColumn(data).toArray(), model.predictAll(X));
  });

  test("columns are matched by name and labels by text, whatever their order, case or padding", () => {
    const other = rows.map(({ colour, flag, size, day, note }) => ({
      spare: 1,
      note,
      DAY: day,
      " size ": size,
      flag,
      Colour: colour && ` ${colour.toUpperCase()}`,
    }));
    assert.deepEqual(probabilities(model, other), expected);
    assert.throws(() => model.predictAll(data.select({ drop: ["size"] })), /lacks 1 column.*"size"/);
  });

  test("an unseen value is missing, with one warning", async () => {
    const [unseen, warnings] = await withWarnings(() =>
      probabilities(model, rows.map((row) => ({ ...row, colour: "mauve" })))
    );
    assert.deepEqual(unseen, probabilities(model, rows.map((row) => ({ ...row, colour: null }))));
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], /"colour".*"mauve" \(90 times\)/);
  });

  test("a column that has moved far from training is named", async () => {
    const later = rows.map((row) => ({ ...row, day: new Date(+row.day + 365 * 864e5) }));
    assert.deepEqual((await withWarnings(() => model.predictAll(rows)))[1], []);
    assert.match((await withWarnings(() => model.predictAll(later)))[1].join(), /Most values of "day" are far outside/);
  });

  test("rows without a class are left out, and counted", async () => {
    const more = Dataset.from([...rows, { ...rows[0], size: 99, note: "zebra", kind: null }], MIXED_TYPES);
    const [trained, warnings] = await withWarnings(() => fit(more));
    const result = evaluate(trained, more);
    assert.deepEqual(probabilities(trained, data), expected);
    assert.match(warnings.join(), /1 row without a class/);
    assert.deepEqual([result.total, result.unlabelled], [90, 1]);
  });

  test("ties go to the earlier class", async () => {
    const tied = await arff("@relation r\n@attribute f {u,v}\n@attribute c {z,a}\n@data\nu,a\nv,a\nu,z\nv,z\n");
    assert.deepEqual(fit(tied).predictAll(tied), ["z", "z", "z", "z"]);
  });

  test("a declared class without rows stays in the tables and is never predicted", async () => {
    const table = await arff(body(LINES));
    const trained = fit(table);
    const result = evaluate(trained, table);
    assert.deepEqual(result.classes, ["p", "q", "r"]);
    assert.deepEqual(new Set(trained.predictProba(table).column("p")), new Set([0]));
    assert.ok(!result.predictions.includes("p"));
  });

  test("a row of weight 2 is that row twice, and of weight 0 is no row", async () => {
    const weighted = await arff(body([...LINES.map((line, i) => i % 3 ? line : [...line, "{2}"]), "w,50,q,{0}"]));
    const repeated = await arff(body([...LINES, ...LINES.filter((_, i) => i % 3 === 0)]));
    assertClose(probabilities(fit(weighted), repeated), probabilities(fit(repeated), repeated), loose);
    assert.equal(evaluate(fit(weighted), weighted).correct, evaluate(fit(repeated), repeated).correct);
  });

  test("sparse rows give what dense rows give", async () => {
    const lines = Array.from(
      { length: 60 },
      (_, i) => [["v", "w", "?"][i % 17] ?? "u", [3, "?", -i][i % 13] ?? 0, i % 2 ? "r" : "q"],
    );
    const entries = lines.map((line) =>
      `{${line.map((cell, j) => `${j} ${cell}`).filter((entry) => !/ (u|0)$/.test(entry))}}`
    );
    const [dense, sparse] = [await arff(body(lines)), await arff(body(entries))];
    assertClose(probabilities(fit(sparse), sparse), probabilities(fit(dense), dense), loose);
  });

  test("a column's unit and origin change nothing", () => {
    for (const [unit, origin] of [[1e-3, 0], [-7, 100], [1e200, 0], [1e-200, 0], [1, 1e9]]) {
      const moved = changed((row) => ({ ...row, size: row.size && row.size * unit + origin }));
      assertClose(probabilities(fit(moved), moved), expected, 1e-5, `${unit} x + ${origin}`);
    }
  });

  test("no finite input gives NaN", () => {
    const number = fc.double({ noNaN: true, noDefaultInfinity: true });
    fc.assert(
      fc.property(number, (size) => assertClose(sum(probabilities(model, [{ ...rows[0], size }])[0]), 1)),
      SEEDED,
    );
    const tables = fc.array(
      fc.record({ x: fc.option(number), y: fc.constantFrom(0, 1, null), f: fc.constantFrom("u", "v", null) }),
      { minLength: 3, maxLength: 12 },
    );
    return quietly(() =>
      fc.assert(
        fc.property(tables, (X) => {
          for (const row of probabilities(fit(X, X.map((_, i) => i % 3)), X)) assertClose(sum(row), 1);
        }),
        SEEDED,
      )
    );
  });

  test("an explanation adds up to the scores", () => {
    for (const row of rows.slice(0, 12)) {
      const { reasons, scores, prediction } = model.explain(row);
      assertClose(scores.map((_, k) => sum(reasons.map(({ amounts }) => amounts[k]))), cells(model.scores(row))[0]);
      assert.equal(prediction, model.predict(row));
    }
  });

  test("a stream, or more rows later, gives the model of the whole table", async () => {
    const late = changed((row, i) => ({
      ...row,
      size: i < 20 ? null : row.size && row.size + 1e6,
      note: i < 50 ? row.note : `${row.note} yew`,
    }));
    const whole = probabilities(fit(late), late);
    assertClose(probabilities(await blank.untrained().trainStream(inChunks(late, 7)), late), whole, loose);
    if (!blank.update) return;
    const path = fileWith("model.json", "");
    await saveModel(fit(late.head(30)), path);
    assertClose(probabilities((await loadModel(path)).update(late.filter((_, i) => i >= 30)), late), whole, loose);
  });

  test("a saved model gives the same bits", async () => {
    const path = fileWith("model.json", "");
    await saveModel(model, path);
    const loaded = await loadModel(path);
    assert.deepEqual(probabilities(loaded, data), expected);
    assert.deepEqual([String(loaded), loaded.constructor], [String(model), model.constructor]);
  });

  test("one class, no rows or an infinite value is a clear error, and leaves the model as it was", () => {
    const trained = fit(data);
    const infinite = changed((row, i) => ({ ...row, size: i === 5 ? -Infinity : row.size }));
    assert.throws(() => trained.train(data.filter((row) => row.kind === "b")), /Every training row has the class "b"/);
    for (const none of [data.filter(() => false), []]) assert.throws(() => trained.train(none), /no rows/);
    assert.throws(() => trained.train(infinite), /"size" has an infinite value/);
    assert.throws(() => trained.predictAll(infinite), /"size" has an infinite value/);
    if (trained.update) assert.throws(() => trained.update(infinite), /infinite value/);
    assert.deepEqual(probabilities(trained, data), expected);
  });

  test("wrong calls are named", () => {
    assert.throws(() => new blank.constructor({ alpah: 1 }), /unknown option "alpah"/);
    assert.throws(() => blank.untrained().predict(rows[0]), /has not been trained/);
    assert.throws(() => fit(data, { taget: "kind" }), /unknown option "taget"/);
    assert.throws(() => fit(data.X, ["a"]), /90 rows, but Y has 1 value/);
    assert.throws(() => fit(Promise.resolve(data)), /await/);
    assert.throws(() => model.predict(data), /predictAll/);
    assert.throws(() => evaluate(blank.constructor, data), /is a new missing/);
    assert.equal(model.fit, undefined); // It would be taken for scikit-learn's.
    assert.throws(() => fit(data, { target: "size" }), /continuous.*target/);
  });
}
