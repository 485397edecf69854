// Reviewing a model on later rows, and the drift that prediction warns of.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import {
  AdditiveModel,
  crossValidate,
  Dataset,
  evaluate,
  evaluateStream,
  loadModel,
  LogisticRegression,
  NaiveBayes,
  plot,
  readCsv,
  readTable,
  report,
  review,
  saveModel,
} from "classlab";
import { modelFrom } from "classlab/predict";
import {
  assertClose,
  fixturePath,
  folderWith,
  parsedFileOf,
  quietly,
  readText,
  ROOT,
  SEEDED,
  task,
  withWarnings,
  wordsOf,
} from "../support/helpers.ts";
import { csvOf, loanRows, loans } from "../support/loans.ts";
import { inChunks } from "../support/tables.ts";

const earlier = loans(3000, 1);
const model = report(new LogisticRegression(), earlier).model;
const changed = (found) => found.toJSON().drift.filter((column) => column.changed).map(({ column }) => column);
const warningsOf = async (work) => (await withWarnings(work))[1];

const FAULTS = [
  ["income", (row) => ({ ...row, income: row.income / 1000 }), /"income" is about 1,000 times smaller/],
  ["debt", (row) => ({ ...row, debt: 0 }), /"debt" is stuck at 0/],
  ["age", (row, random) => ({ ...row, age: random.uniform() < 0.8 ? null : row.age }), /"age" is missing in [78]/],
  ["plan", (row) => ({ ...row, plan: "pro" }), /"plan" is "pro" in 100.0%/],
];

Deno.test("drift and the segments' figures are those of pandas", async () => {
  const expected = JSON.parse(readText(fixturePath("review/expected.json")));
  const [first, second] = await Promise.all(
    ["first", "second"].map((name) => readCsv(fixturePath(`review/${name}.csv`))),
  );
  const found = review(new LogisticRegression({ positive: "yes" }).train(first), second, { segments: ["region"] });
  for (const { column, psi } of found.drift) assertClose([psi], [expected.psi[column]], 1e-9, column);
  assertClose([found.scores.psi], [expected.scores]);
  assert.equal(found.segments.length, 3);
  for (const { value, ...figures } of expected.segments) {
    const own = [...found.segments].find((row) => row.value === value);
    assertClose(Object.keys(figures).map((name) => own[name]), Object.values(figures), 1e-5, value);
  }
});

Deno.test("under 1 in 20 files that are like the training rows raises an alarm, a slice or a gap", async () => {
  for (const [rows, files] of [[50, 200], [2000, 40], [50_000, 2]]) {
    let alarms = 0;
    for (let seed = 0; seed < files; seed++) {
      const like = loans(rows, 100 + seed, (row, random) => ({ desk: `d${Math.floor(5 * random.uniform())}`, ...row }));
      const [found, warnings] = await withWarnings(() =>
        model.predictAll(like) && review(model, like, { segments: ["desk"] })
      );
      alarms += Number(
        !found.holds || warnings.length + found.warnings.length + found.slices.length + found.segments.gaps.length > 0,
      );
    }
    assert.ok(alarms < files / 20, `${alarms} of ${files} files of ${rows} rows`);
  }
});

Deno.test("a changed unit, a stuck column and a mostly blank one are found, in few rows or many", async () => {
  for (const [name, change, message] of FAULTS) {
    for (const rows of [50, 5000]) {
      const found = await quietly(() => review(model, loanRows(rows, 2, change).map(({ late: _, ...row }) => row)));
      assert.deepEqual([changed(found), found.drift.row(0).column, found.holds], [[name], name, false]);
      assert.match(found.summary.join(" "), message);
      assert.equal(found.result, undefined);
    }
  }
});

Deno.test("prediction warns of them once: in the library, of a stream, and in classlab/predict", async () => {
  for (const [, change, message] of FAULTS) {
    const rows = loanRows(200, 3, change);
    const heard = [];
    modelFrom(parsedFileOf(model), { onWarning: ({ message }) => heard.push(message) }).predictAll(rows);
    const ofTable = await warningsOf(() => model.predictAll(rows));
    const ofStream = await warningsOf(() => evaluateStream(model, inChunks(Dataset.from(rows), 7)));
    for (const warnings of [heard, ofTable, ofStream]) {
      assert.equal(warnings.length, 1);
      assert.match(warnings[0], message);
    }
  }
});

Deno.test("the drift that matters to the model comes before greater drift that does not", () => {
  const found = review(model, loans(3000, 4, (row) => ({ ...row, debt: row.debt + 2, region: "west" })));
  assert.deepEqual(changed(found), ["debt", "region"]);
  assert.ok(found.drift.row(1).psi > found.drift.row(0).psi);
});

Deno.test("a new label is drift of its own, and not a missing value", async () => {
  const found = await quietly(() =>
    review(model, loans(500, 4, (row) => ({ ...row, plan: row.plan.replace("basic", "free") })))
  );
  assert.match(found.summary.join(" "), /"plan" has a new or rare label/);
});

Deno.test("a planted bad segment is found as a slice, and as a gap if its column is named", () => {
  const flip = (row) => ({ ...row, late: row.late === "yes" ? "no" : "yes" });
  const found = review(model, loans(4000, 5, (row) => row.region === "west" ? flip(row) : row), {
    segments: ["region"],
  });
  assert.deepEqual([found.holds, found.slices.column("slice")[0]], [false, "region is west"]);
  assert.match([...found.segments].find(({ value }) => value === "west")["beyond chance"], /recall, false alarms/);

  const inPair = review(model, loans(8000, 6, (row) => row.plan === "pro" && row.age > 59 ? flip(row) : row));
  assert.match(inPair.slices.row(0).slice, /^(?=.*plan is pro)(?=.*age is over (59|60))/);
  const byMainFeature = review(model, loans(4000, 7, (row) => row.debt < 1 ? flip(row) : row));
  assert.match(byMainFeature.slices.row(0).slice, /^debt is up to (0\.9|1)/);
});

Deno.test("a model that has become worse no longer holds, though no column has moved", () => {
  const found = review(model, loans(3000, 8, (row, random) => random.uniform() < 0.5 ? { ...row, late: "no" } : row));
  assert.deepEqual([found.holds, changed(found)], [false, []]);
  assert.match(found.summary[0], /no longer holds/);
  assert.match(found.summary.join(" "), /The class "yes" has 1\d.\d% of the rows, against 3\d.\d% in training/);
});

Deno.test("a file keeps the test that it is given, and only one of that model", async () => {
  const path = join(folderWith(), "m.json");
  const own = new NaiveBayes().train(earlier);
  const tested = crossValidate(own, earlier);
  await saveModel(own, path, { tested });
  const later = loans(500, 9);
  const { figures } = review(await loadModel(path), later);
  const accuracy = { figure: "accuracy", "when tested": tested.accuracy, now: evaluate(own, later).accuracy };
  assert.deepEqual(figures.row(0), { ...figures.row(0), ...accuracy });
  assert.match(review(own, later).summary.join(" "), /keeps no record of a test/);
  await assert.rejects(
    saveModel(model, path, { tested }),
    /tested must be the result of evaluate or crossValidate for Logistic/,
  );
});

Deno.test("a stream gives the profile and the review that its table gives", async () => {
  const table = loans(12_000, 10);
  const [ofTable, ofStream] = [new NaiveBayes().train(table), await new NaiveBayes().trainStream(inChunks(table, 700))];
  assert.deepEqual(ofStream.profile.numbers, ofTable.profile.numbers);
  assertClose([ofTable.profile.rows], [5000], 0.002);
  const options = { segments: ["plan"] };
  assert.equal(String(await review(model, inChunks(table, 700), options)), String(review(model, table, options)));
});

Deno.test("update adds its rows to the profile", () => {
  const rich = (row) => ({ ...row, income: row.income + 1e6 });
  const updated = new NaiveBayes().train(loans(1000, 1)).update(loans(3000, 2, rich));
  assertClose([updated.profile.numbers[0].shares.at(-1)], [0.75 + 0.25 / 10], 0.002);
});

Deno.test("weights count as repeated rows in drift and in segments", () => {
  const rows = loanRows(60, 11);
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 3 }), { minLength: 60, maxLength: 60 }), (counts) => {
      fc.pre(counts.filter(Boolean).length > 20);
      const weighted = Dataset.from(rows.map((row, i) => ({ count: counts[i], ...row })), { weight: "count" });
      const repeated = rows.flatMap((row, i) => Array(counts[i]).fill(row));
      const [one, other] = [weighted, repeated].map((data) => {
        const { drift, segments } = review(model, data, { segments: ["plan"] });
        const plans = [...segments].sort((a, b) => a.value.localeCompare(b.value));
        return [
          ...drift.column("psi").sort((a, b) => a - b),
          ...plans.flatMap(({ rows, flagged, expected }) => [rows, flagged, expected]),
        ];
      });
      assertClose(one, other);
    }),
    { ...SEEDED, numRuns: 10 },
  );
});

Deno.test("periods are days, weeks, months or quarters, in order", () => {
  const periodsOver = (days) => {
    const rows = loanRows(400, 12).map((row, i) => ({ ...row, on: new Date(Date.UTC(2026, 0, days - i % days)) }));
    return review(model, rows, { time: "on" }).segments;
  };
  assert.deepEqual(periodsOver(3).column("value"), ["2026-01-01", "2026-01-02", "2026-01-03"]);
  assert.deepEqual(periodsOver(20).column("value").slice(0, 2), ["week of 2025-12-29", "week of 2026-01-05"]);
  const months = periodsOver(200);
  assert.deepEqual([months.row(1).value, months.column("rows")], ["2026-02", [62, 56, 62, 60, 62, 60, 38]]);
  const quarters = loanRows(30, 1).map((row, i) => ({ ...row, on: ["2026Q2", "2025Q4", "2026Q1"][i % 3] }));
  assert.equal(review(model, quarters, { time: "on" }).segments.length, 3);
  assert.throws(() => review(model, earlier, { time: "plan" }), /no dates or numbers/);
  assert.throws(() => review(model, earlier, { segments: ["county"] }), /segments.*"county"/);
});

Deno.test("with many classes, segments give the accuracy", async () => {
  const data = await readCsv(fixturePath("files/none-class.csv"));
  const own = new NaiveBayes().train(data);
  const { segments } = await quietly(() => review(own, data, { segments: [data.attributes[0].name] }));
  const right = [...segments].reduce((total, { rows, accuracy }) => total + rows * accuracy, 0);
  assertClose([right], [evaluate(own, data).correct]);
});

Deno.test("a model from an older file is reviewed by its labels, its gaps and its usual ranges", async () => {
  const old = new LogisticRegression();
  old.fitted = { ...model.fitted, sample: undefined, tested: undefined };
  const found = review(old, loans(500, 13, (row) => ({ ...row, plan: "pro", income: 1000 * row.income })));
  assert.deepEqual(changed(found).sort(), ["income", "plan"]);
  assert.match(String(found), /has no profile/);
  assert.equal(found.scores, undefined);

  const frozen = await loadModel(fixturePath("models/v1-titanic-lr.json"));
  const ofFrozen = review(frozen, await readTable(join(ROOT, "input/titanic_test.arff")));
  assert.deepEqual([ofFrozen.holds, ofFrozen.drift.length], [true, frozen.attributes.length - 1]);
});

Deno.test("the command gives one review as text, as JSON and as a page, by a column that is no feature", async () => {
  const withBranch = (row, random) => ({ branch: random.uniform() < 0.5 ? "<b>A</b>" : "B", ...row, debt: 0 });
  const folder = folderWith({ "a.csv": csvOf(loanRows(1000, 1)), "b.csv": csvOf(loanRows(600, 2, withBranch)) });
  await task(folder, "lr", "a.csv", "--save", "m.json", "--out", ".");
  const args = ["review", "m.json", "b.csv", "--segments", "branch"];
  const { stdout: text } = await task(folder, ...args, "--report", "r.html");
  const json = JSON.parse((await task(folder, ...args, "--json")).stdout);
  const html = readText(join(folder, "r.html"));
  assert.deepEqual([json.holds, json.drift[0].column, json.warnings[0].code], [false, "debt", "drift"]);
  assert.deepEqual(json.segments.map(({ value }) => value).sort(), ["<b>A</b>", "B"]);
  assert.equal(json.importance.length, 5);
  assert.ok(json.figures[0]["when tested"] > 0.7);
  for (const sentence of json.summary) assert.ok(text.includes(sentence) && wordsOf(html).includes(sentence), sentence);
  assert.ok(!html.includes("<b>A"));

  for (const call of [[...args, "--report", "r.pdf"], ["lr", "a.csv", "--report", "r.pdf"]]) {
    const { code, stderr } = await task(folder, ...call);
    assert.equal(code, 2);
    assert.match(stderr, /must end in .html/);
  }
});

Deno.test("a report takes segments, even of a column that is dropped", async () => {
  const made = report(new AdditiveModel(), earlier, { segments: ["region"], drop: ["region"] });
  assert.ok(!made.model.attributes.some(({ name }) => name === "region"));
  const { predictions } = made.result;
  const west = [...earlier].flatMap(({ region }, row) => region === "west" ? predictions[row] : []);
  const { rows, flagged } = [...made.segments].find(({ value }) => value === "west");
  assertClose([rows, flagged], [west.length, west.filter((label) => label === "yes").length / west.length]);
  assert.equal(plot.segments(made).chart.panels.length, 2);
  assert.match(wordsOf(await made.toHTML()), /Segments.*west/s);
});
