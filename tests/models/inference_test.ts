// Logistic regression's table, against statsmodels.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Dataset, loadModel, LogisticRegression, readCsv, saveModel } from "classlab";
import { modelFrom } from "classlab/predict";
import { assertClose, cells, fileWith, parsedFileOf, quietly, reference, ROOT } from "../support/helpers.ts";
import { inChunks } from "../support/tables.ts";

const expected = reference("inference");
const churn = await readCsv(join(ROOT, "input/churn.csv"), { drop: ["customer"] });
const options = { l2: 0, reference: { plan: "Plus" }, interactions: [["months", "autopay"]], missing: "drop" };
const model = new LogisticRegression(options).train(churn);
const figuresOf = (table) => cells(table).map((row) => row.filter((cell) => typeof cell === "number"));
const lineOf = (table, column) => [...table].find((row) => row.column === column);

Deno.test("coefficients, errors, intervals and tests equal statsmodels'", async () => {
  assertClose(figuresOf(model.coefficients()), expected.table, 1e-6);
  assertClose(figuresOf(model.tests()), expected.tests, 1e-6);
  assertClose([model.logLikelihood, model.aic], [expected.logLikelihood, expected.aic]);
  assert.deepEqual(model.coefficients().column("against").slice(0, 4), ["Monthly", "Monthly", "Plus", "Plus"]);
  assert.match(String(model.coefficients()), /Left out for a missing cell: 11 rows/);
  const streamed = await new LogisticRegression(options).trainStream(inChunks(churn, 200));
  assertClose(figuresOf(streamed.coefficients()), expected.table, 1e-6);
});

Deno.test("an interaction is stored, so that raw rows predict from a file", async () => {
  const path = fileWith("m.json", "");
  await saveModel(model, path);
  const loaded = await loadModel(path);
  const rows = [...churn.head(5)];
  assertClose(loaded.predictProba(rows).column("Yes"), expected.firstProbabilities, 1e-7);
  assertClose(
    modelFrom(parsedFileOf(model)).predictProba(rows).map(({ Yes }) => Yes),
    expected.firstProbabilities,
    1e-7,
  );
  assertClose(figuresOf(loaded.tests(churn)), expected.tests, 1e-6);
  assert.throws(() => loaded.tests(), /no longer has its training rows/);
});

Deno.test("a penalised odds ratio is the ratio of the odds of two rows that differ in that label alone", () => {
  const penalised = new LogisticRegression().train(churn);
  const oddsOf = (contract) => {
    const { No, Yes } = penalised.predictProba({ ...churn.row(0), contract }).row(0);
    return Yes / No;
  };
  const table = penalised.coefficients();
  assertClose(lineOf(table, "contract=Two years")["odds ratio"], oddsOf("Two years") / oddsOf("Monthly"));
  assert.match(String(table), /11 missing cells \(11 of "monthly bill"\)/);
  const turned = new LogisticRegression({ positive: "No" }).train(churn).coefficients();
  assertClose(lineOf(turned, "months").coefficient, -lineOf(table, "months").coefficient, 1e-6);
});

Deno.test("a label without rows is never the baseline", () => {
  const later = churn.filter((row) => row.contract !== "Monthly");
  assert.equal(lineOf(new LogisticRegression().train(later).coefficients(), "contract=Two years").against, "One year");
  assert.throws(() => new LogisticRegression({ reference: { contract: "Monthly" } }).train(later), /reference/);
});

Deno.test("a tiny slope and a date get a step that can be read", () => {
  const rows = [...churn].map(({ months, churned }) => ({
    seconds: months * 2.6e6,
    day: new Date(months % 7 * 2.6e9),
    churned,
  }));
  for (const line of [...new LogisticRegression({ l2: 0 }).train(rows).coefficients()].slice(0, 2)) {
    assert.ok(line["95% high"] - line["95% low"] > 0.005, JSON.stringify(line));
  }
});

Deno.test("a rare label that separates loses only its own standard error", async () => {
  const rare = [...churn].map((row, i) => ({ ...row, plan: i < 3 && row.churned === "No" ? "Trial" : row.plan }));
  const fit = (rows) =>
    quietly(() => new LogisticRegression({ l2: 0, missing: "drop" }).train(Dataset.from(rows)).coefficients());
  const table = await fit(rare);
  assert.deepEqual([...table].filter((line) => Number.isNaN(line["standard error"])).map((line) => line.column), [
    "plan=Trial",
  ]);
  // Rows that are fitted perfectly say nothing of the other weights.
  const without = await fit(rare.filter(({ plan }) => plan !== "Trial"));
  assertClose(lineOf(table, "months")["standard error"], lineOf(without, "months")["standard error"], 1e-6);
});
