// From a raw file to a decision, and to a report on it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { LDA, LogisticRegression, readCsv, report, seededRandom } from "classlab";
import { assertClose, folderWith, quietly, readText, reference, ROOT, task, wordsOf } from "../support/helpers.ts";

const CHURN = join(ROOT, "input/churn.csv");

Deno.test("a raw CSV file becomes a saved rule, and that a scored file with reasons", async () => {
  const fresh = "customer,autopay,contract,plan,months,monthly bill,support calls\n" +
    "A,no,Monthly,Plus,12,$45.00,2\nB,yes,Two years,Basic,30,$24.00,1\n";
  const folder = folderWith({ "new.csv": fresh });
  const trained = await task(
    folder,
    "lr",
    CHURN,
    "--positive",
    "yes",
    "--costs",
    "Yes=5",
    "--calibrate",
    "--save",
    "m.json",
  );
  assert.match(trained.stdout, /"Yes": threshold 0.1667, precision .*, cost per row/, trained.stderr);
  const { stdout } = await task(folder, "predict", "m.json", "new.csv", "--keep", "customer", "--why", "2");
  const [header, a, b] = stdout.trimEnd().split("\n").map((line) => line.split(","));
  assert.deepEqual(header, ["customer", "prediction", "P(No)", "P(Yes)", "reason 1", "reason 2"]);
  assert.ok(a[1] === "Yes" && a[3] > 1 / 6 && a[3] < 0.5, String(a));
  assert.deepEqual(a.slice(4).sort(), ["contract is Monthly (for Yes)", "support calls is 2 (for Yes)"]);
  assert.deepEqual([b[1], b[4]], ["No", "contract is Two years (against Yes)"]);
});

Deno.test("the command line gives statsmodels' table, and --json the warnings", async () => {
  const flags = ["--l2", "0", "--reference", "plan=Plus", "--interactions", "months:autopay", "--missing", "drop"];
  const { stdout } = await task(folderWith(), "lr", CHURN, ...flags, "--coefficients", "--json");
  const { coefficients, tests, warnings } = JSON.parse(stdout);
  const expected = reference("inference");
  assertClose(coefficients.map((line) => line["standard error"]), expected.table.map((line) => line[1]), 1e-6);
  assertClose(tests.map((line) => line["chi-square"]), expected.tests.map((line) => line[1]), 1e-6);
  assert.deepEqual(warnings.map(({ code }) => code), ["column left out", "no better than guessing"]);
});

Deno.test("--time leaves the earliest rows without a label, and --groups hides its column from the model", async () => {
  const lines = Array.from({ length: 40 }, (_, i) => `${2020 + i % 4},g${i % 10},${i % 3},${i % 3 ? "a" : "b"}`);
  const folder = folderWith({ "t.csv": `year,who,x,y\n${lines.join("\n")}\n` });
  await task(folder, "nb", "t.csv", "--time", "year", "--drop", "year", "--folds", "3");
  const labels = readText(join(folder, "output/NB/t.labels")).trimEnd().split("\n");
  assert.deepEqual(labels.map((label) => label === "?"), lines.map((line) => line.startsWith("2020")));
  await task(folder, "nb", "t.csv", "--groups", "who", "--save", "m.json");
  assert.doesNotMatch(readText(join(folder, "m.json")), /"who"/);
  assert.equal((await task(folder, "nb", "t.csv", "--groups", "who", "--test", "t.csv")).code, 2);
});

Deno.test("on noise, compare and its report say that nothing beats guessing", async () => {
  const random = seededRandom(8);
  const lines = Array.from(
    { length: 300 },
    (_, i) => `${random.normal()},${random.normal()},${i % 5 ? "ok" : "fraud"}`,
  );
  const folder = folderWith({ "n.csv": `a,b,y\n${lines.join("\n")}\n` });
  const { stdout, stderr } = await task(folder, "compare", "n.csv", "--save", "m.json", "--report", "r.html");
  for (const text of [stdout, stderr]) assert.match(text, /No model beats guessing/);
  const [opening] = wordsOf(readText(join(folder, "r.html"))).split("What matters most");
  assert.match(opening, /No model beats guessing[^]*Of 60 rows that are "fraud", it catches none and misses 60/);
});

Deno.test("the library's report has the counts of its test, and every warning", () =>
  quietly(async () => {
    const churn = await readCsv(CHURN);
    const costed = report(new LogisticRegression({ costs: { Yes: 5 } }), churn);
    const [[, alarms], [missed, caught]] = costed.result.confusion;
    assert.equal(costed.summary[0], "The model does better than guessing.");
    assert.match(
      costed.summary[3],
      new RegExp(`above 0.1667.*catches ${caught} .*misses ${missed}.*${alarms} false alarms`),
    );

    const inDays = [...churn].map((row) => ({ ...row, months: 30 * row.months }));
    const drifted = report([new LDA(), new LogisticRegression()], churn, { test: inDays });
    assert.deepEqual(drifted.warnings.map(({ code }) => code), ["column left out", "drift"]);
    assert.match(
      wordsOf(await drifted.toHTML()),
      /unlike the training rows[^]*Warnings[^]*"months" are far outside[^]*What matters/,
    );

    const lines = Array.from({ length: 30 }, (_, i) => `${i % 7},${i % 2 ? "a" : "b"}`);
    const titled = await readCsv(join(folderWith({ "t.csv": `Sales report\n\nx,y\n${lines.join("\n")}\n` }), "t.csv"));
    assert.deepEqual(report(new LDA(), titled).warnings.map(({ code }) => code), ["lines passed over"]);
  }));
