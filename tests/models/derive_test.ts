// Derived columns: what the expressions mean, that they go wherever a model goes, and what is refused.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import {
  AdditiveModel,
  compare,
  crossValidate,
  crossValidateStream,
  Dataset,
  LDA,
  loadModel,
  LogisticRegression,
  NaiveBayes,
  plot,
  readCsv,
  report,
  review,
  saveModel,
  seededRandom,
} from "classlab";
import { modelFrom } from "classlab/predict";
import {
  ALL_DROPPED,
  deriveOf,
  EXPRESSIONS,
  nestedExpressions,
  ROWS,
  TABLE,
  valuesIn,
} from "../support/expressions.ts";
import {
  assertClose,
  folderWith,
  parsedFileOf,
  probabilities,
  quietly,
  SEEDED,
  task,
  withWarnings,
} from "../support/helpers.ts";
import { csvOf } from "../support/loans.ts";
import { inChunks, MODELS } from "../support/tables.ts";

const trainedOn = (texts) => new NaiveBayes({ derive: deriveOf(texts) }).train(TABLE, ALL_DROPPED);

Deno.test("each function gives what was worked out by hand", () =>
  quietly(() => {
    const values = valuesIn(trainedOn(EXPRESSIONS.map(([text]) => text)), ROWS[0]);
    EXPRESSIONS.forEach(([text, expected], j) =>
      typeof expected === "number"
        ? assertClose(values[j] ?? NaN, expected, 1e-12, text)
        : assert.deepEqual(values[j], expected, text)
    );
  }));

Deno.test("a gap, a division by zero and a number out of range give a gap", () =>
  quietly(() => {
    const model = trainedOn([
      "a + 1",
      "b / a",
      "log(a)",
      "a > 0 and b > 9",
      "if(a, 1, 2)",
      "min(a, b)",
      "exp(b * 400)",
    ]);
    assert.deepEqual(valuesIn(model, { a: null, b: 2 }), [null, null, null, null, null, null, null]);
    assert.deepEqual(valuesIn(model, { a: 0, b: -2 }), [1, null, null, 0, 2, -2, 0]);
  }));

Deno.test("classlab/predict derives what the library does", () =>
  quietly(() => {
    const check = (texts) => {
      const model = trainedOn(texts);
      const saved = modelFrom(parsedFileOf(model), { onWarning() {} });
      for (const row of ROWS.slice(0, 20)) assert.deepEqual(valuesIn(saved, row), valuesIn(model, row));
      assertClose(saved.predictProba(ROWS).map(Object.values), probabilities(model, ROWS));
    };
    check(EXPRESSIONS.map(([text]) => text));
    fc.assert(fc.property(nestedExpressions, (text) => check([text])), { ...SEEDED, numRuns: 20 });
  }));

const random = seededRandom(1);
const upTo = (most) => Math.ceil(most * random.uniform());
const LOANS = Array.from({ length: 240 }, (_, i) => {
  const [debt, income] = [100 + upTo(900), i % 40 ? 500 + upTo(1500) : 0];
  const zip = `${["AB", "CD", "EF"][i % 3]}${i % 7}`;
  return { debt, income, zip, late: debt / income + (i % 3) / 5 + (i % 11) / 20 > 0.9 ? "yes" : "no" };
});
const DERIVE = { area: "left(zip, 2)", logged: "log(share)", share: "debt / income" };
const BY_HAND = LOANS.map(({ debt, income, zip, late }) => {
  const share = income ? debt / income : null;
  return { income, area: zip.slice(0, 2), logged: share && Math.log(share), late };
});
const DROP = { drop: ["debt", "zip", "share"] };

Deno.test("every model is the model of the columns made by hand, and reads raw rows after it is saved", async () => {
  const path = join(folderWith(), "model.json");
  for (const blank of MODELS) {
    const model = await quietly(() => blank.withOptions({ derive: DERIVE }).train(LOANS, DROP));
    const expected = await quietly(() => probabilities(blank.untrained().train(BY_HAND), BY_HAND));
    await saveModel(model, path);
    const loaded = await loadModel(path);
    assertClose(probabilities(loaded, LOANS), expected, 1e-6, blank.name);
    assert.deepEqual(loaded.attributes.map(({ name }) => name).sort(), ["debt", "income", "late", "zip"]);
  }
});

Deno.test("folds, streams, reports and reviews take a dropped column that is derived from", async () => {
  const model = new LDA({ derive: DERIVE });
  const expected = crossValidate(new LDA(), BY_HAND).logLoss;
  assertClose(crossValidate(model, LOANS, DROP).logLoss, expected);
  assertClose(crossValidate(model, LOANS, { features: ["income"], drop: ["share"] }).logLoss, expected);
  assertClose(compare([model], Dataset.from(LOANS), DROP).results[0].logLoss, expected);
  assert.deepEqual(report(model, LOANS, DROP).importance.column("column").toSorted(), ["area", "income", "logged"]);

  const stream = inChunks(Dataset.from(LOANS), 50);
  await model.trainStream(stream, DROP);
  assertClose(probabilities(model, LOANS), probabilities(new LDA().train(BY_HAND), BY_HAND));
  const ofHand = await crossValidateStream(new LDA(), inChunks(Dataset.from(BY_HAND), 50));
  assertClose((await crossValidateStream(model, stream, DROP)).logLoss, ofHand.logLoss);

  const inCents = LOANS.map((row) => ({ ...row, debt: 100 * row.debt }));
  assert.equal(review(model, inCents).drift.row(0).column, "logged");
  assert.match(String(model.why({ debt: 100, income: 1000, zip: "AB1" })), /logged is -2.30/);
  assert.match(String(plot.regions(model, LOANS)), /regions/);
});

Deno.test("a dropped last column does not become the class", () => {
  const rows = LOANS.map(({ zip, ...others }) => ({ ...others, zip }));
  const model = new LDA({ derive: { area: "left(zip, 2)" } }).train(rows, { drop: ["zip"] });
  assert.deepEqual([model.target, model.recipe.steps.map(({ name }) => name)], ["late", ["debt", "income", "area"]]);
});

Deno.test("a new label of an input keeps its text, and a loosely spelt one is the known one", () => {
  const model = new NaiveBayes({ derive: { area: "left(zip, 2)" } }).train(LOANS, { features: [] });
  assert.deepEqual(["CD9", " cd1 "].map((zip) => valuesIn(model, { zip })[0]), ["CD", "CD"]);
});

Deno.test("complete rows are those that have the derived columns too", () => {
  const model = new LogisticRegression({ derive: { share: "debt / income" }, missing: "drop" }).train(LOANS);
  assert.equal(model.fitted.incompleteRows, 6);
});

Deno.test("a derived column that gives the class away is named", async () => {
  const rows = LOANS.map(({ debt, income }, i) => ({
    debt,
    paid: debt + (i % 2 ? 1 : -1),
    income,
    late: i % 2 ? "no" : "yes",
  }));
  const model = new LDA({ derive: { owed: "debt - paid" } });
  for (const work of [() => model.train(rows), () => crossValidate(model, rows)]) {
    assert.match(String((await withWarnings(work))[1]), /"owed" alone gives the class/);
  }
});

Deno.test("the command line derives, drops, saves, and predicts a raw file", async () => {
  const folder = folderWith({ "loans.csv": csvOf(LOANS), "new.csv": 'zip,income,debt\nCD9,"$1,000",250\n' });
  const flags = Object.entries(DERIVE).flatMap(([name, text]) => ["--derive", `${name}=${text}`]);
  const trained = await task(folder, "lda", "loans.csv", ...flags, "--drop", "debt,zip,share", "--save", "m.json");
  assert.equal(trained.code, 0, trained.stderr);
  const { stdout } = await task(folder, "predict", "m.json", "new.csv", "--why", "1");
  const expected = new LDA().train(BY_HAND).predictProba({ income: 1000, area: "CD", logged: Math.log(0.25) });
  assertClose(Number(stdout.split("\n")[1].split(",")[2]), expected.row(0).yes);
  assert.match(stdout, /logged is -1.386/);
  const wrong = await task(folder, "lda", "loans.csv", "--derive", "share=debt / incom");
  assert.equal(wrong.code, 2);
  assert.match(wrong.stderr, /no column is named "incom".*\n {2}debt \/ incom\n {9}\^\n/);
});

Deno.test("a wrong expression is an error that points at the place", async () => {
  const faults = [
    ["debt / ", 8, /Expected expression after \//],
    ["debt + incom", 8, /no column is named "incom"/],
    ["debt * (1 + zip)", 11, /\+ takes \(number, number\), not \(number, text\)/],
    ["debt + lg(income)", 8, /no function "lg"/],
    ["log(debt, 2)", 1, /log takes \(number\), not/],
    ["monthly bill", 9, /backticks/],
    ['debt / "income"', 6, /backticks/],
    ["debt ^ 2", 6, /pow/],
    ["1 < debt < 5", 10, /join two comparisons/],
    ["bin(debt, 5, 3)", 14, /rising bounds/],
    ['zip == "XY1"', 8, /no label "XY1"/],
    ['if(late == "yes", 1, 0)', 4, /is the class/],
    ["debt == null", 9, /missing\(x\)/],
    ['date("2023-02-30")', 1, /a day in quotes/],
    ["debt.constructor", 1, /no dots/],
    ['constructor("return 1")()', 1, /nothing of this kind/],
    ["toString(debt)", 1, /no function/],
    ["", 1, /empty/],
  ];
  for (const [text, character, pattern] of faults) {
    assert.throws(() => new LDA({ derive: { x: text } }).train(LOANS), ({ name, message }) => {
      assert.match(message, pattern);
      assert.equal(name, "ArgumentError");
      assert.ok(message.endsWith(`\n  ${text}\n  ${" ".repeat(character - 1)}^`), message);
      return true;
    });
  }
  const data = await readCsv(new File([csvOf(LOANS)], "loans.csv"), { drop: ["debt"] });
  assert.throws(() => new LDA({ derive: DERIVE }).train(data), /drop it in training instead/);
});

Deno.test("a long or deep expression, a circle and a name that is taken are refused", () => {
  const made = (derive) => () => new AdditiveModel({ derive }).train(LOANS);
  assert.throws(made({ x: "debt + ".repeat(300) + "1" }), /limit of 2,000 characters/);
  assert.throws(made({ x: "abs(".repeat(50) + "debt" + ")".repeat(50) }), /limit of 50 levels/);
  assert.throws(made({ x: "(".repeat(20) + "debt" + " % 2)".repeat(20) }), /limit of (50 levels|2,000 parts)/);
  assert.throws(made({ x: "y + 1", y: "z", z: "2 * x" }), /circle: "x" needs "y" needs "z" needs "x"/);
  assert.throws(made({ debt: "income" }), /there is a column "debt" already/);
  assert.throws(made({ x: 5 }), /derive must be an expression for each new column/);
});

Deno.test("a model file's expressions are checked, and are only data", () => {
  const file = parsedFileOf(new LDA({ derive: { share: "debt / income" } }).train(LOANS));
  const withExpression = (expression) => () => {
    file.model.recipe.derivation.columns[0].expression = expression;
    modelFrom(file);
  };
  let deep = { column: "debt" };
  for (let level = 0; level < 10_000; level++) deep = { call: "abs", args: [deep] };
  for (
    const wrong of [
      { call: "constructor", args: [] },
      { column: "late" },
      { call: "+", args: [{ text: "1" }] },
      "1 + 1",
      deep,
    ]
  ) {
    assert.throws(withExpression(wrong), /derivation/);
  }
});

Deno.test("a derived column can be a segment, but not the groups of folds, and an empty one is named", async () => {
  const model = new LDA({ derive: DERIVE });
  const sizes = (segments) => [...segments].map(({ value, rows }) => [value, rows]);
  const expected = [["AB", 80], ["CD", 80], ["EF", 80]];
  assert.deepEqual(sizes(report(model, LOANS, { segments: ["area"], drop: ["area", "zip"] }).segments), expected);
  assert.deepEqual(sizes(review(model.train(LOANS), LOANS, { segments: ["area"] }).segments), expected);
  assert.throws(() => crossValidate(model, LOANS, { groups: "area" }), /"area" is derived inside the model/);

  const folder = folderWith({ "loans.csv": csvOf(LOANS) });
  const flags = ["--derive", "area=left(zip, 2)", "--features", "area,debt", "--segments", "area"];
  const { code, stderr } = await task(folder, "lda", "loans.csv", ...flags, "--report", "r.html", "--save", "m.json");
  assert.equal(code, 0, stderr);
  const { stdout } = await task(folder, "review", "m.json", "loans.csv", "--segments", "area", "--json");
  assert.deepEqual(sizes(JSON.parse(stdout).segments), expected);
  assert.match(
    String((await withWarnings(() => new LDA({ derive: { x: "debt / 0" } }).train(LOANS)))[1]),
    /"x" is missing in every row/,
  );
});
