// With a model, nothing is judged: one row in is one row out, whatever its neighbours.
import assert from "node:assert/strict";
import { NaiveBayes, readCsv, readTable } from "classlab";
import { modelFrom } from "classlab/predict";
import {
  cells,
  fileWith,
  fixturePath,
  parsedFileOf,
  probabilities,
  quietly,
  withWarnings,
} from "../support/helpers.ts";

const file = (name) => fixturePath(`files/${name}`);
const modelOf = (name) => quietly(async () => new NaiveBayes().train(await readCsv(file(name))));
const csv = (text, options) => quietly(() => readCsv(fileWith("t.csv", text), options));

Deno.test("59:30 is minutes and seconds, as the training file's 1:09:10 shows", async () => {
  const model = await modelOf("race.csv");
  const data = await readCsv(file("race-new.csv"), { like: model });
  assert.deepEqual([data.row(0).finish, model.predictAll(data), model.predict({ finish: "59:30" })], [
    3570,
    ["fast"],
    "fast",
  ]);
});

Deno.test("a file that is month first throughout is read so, and says so", async () => {
  const like = await modelOf("days.csv");
  const [data, warnings] = await withWarnings(() => readCsv(file("days-new.csv"), { like }));
  assert.deepEqual(data.row(0).d, new Date("2024-02-11"));
  assert.match(warnings.join(), /"d" has dates of the form "MM\/dd\/yyyy" throughout this file.*"dd\/MM\/yyyy"/);
});

Deno.test("records never change the convention: each is read as it is alone, with a warning of one that cannot be", async () => {
  const model = await modelOf("days.csv");
  const saved = modelFrom(parsedFileOf(model));
  const rows = ["02/11/2024", "01/13/2024", "01/14/2024", "01/15/2024"].map((d) => ({ d }));
  const expected = probabilities(
    model,
    ["2024-11-02", "2024-01-13", "2024-01-14", "2024-01-15"].map((d) => ({ d: new Date(d) })),
  );
  for (const predict of [() => probabilities(model, rows), () => saved.predictProba(rows).map(Object.values)]) {
    const [found, warnings] = await withWarnings(predict);
    assert.deepEqual(found, expected);
    assert.match(warnings.join(), /"01\/13\/2024", but the training data had/);
  }
});

Deno.test("a date that the training data gives no order for is never guessed", async () => {
  const model = new NaiveBayes().train(await csv("d,c\n2024-01-05,a\n2024-06-07,b\n"));
  for (const d of ["03/04/24", "03/04/2024"]) {
    assert.throws(() => model.predictAll([{ d }, { d: "13/04/2024" }]), /never guessed/);
  }
});

/** The two files, the rows to predict, and the warnings. */
const TEST_FILES = [
  ["plans", "plans-new", 15, /^$/],
  ["units", "units-hash", 4, /Line 4 .* looks like a comment .* so it is a row\.$/],
  ["units", "units-dashes", 4, /Line 2 has no values.* taken for a row\.$/],
];

for (const [train, test, rows, warning] of TEST_FILES) {
  Deno.test(`${test}.csv gets ${rows} predictions`, async () => {
    const like = await modelOf(`${train}.csv`);
    const [data, warnings] = await withWarnings(() => readCsv(file(`${test}.csv`), { like }));
    assert.equal(like.predictAll(data).length, rows);
    assert.match(warnings.join(), warning);
  });
}

Deno.test("a line is passed over only if the schema cannot read it", async () => {
  const like = await csv("name,a,c\nx,1.5,p\ny,2.5,q\nx,3.5,p\n");
  const rowsOf = async (text) => cells(await csv(text, { like }));
  assert.deepEqual(await rowsOf("name,a\n# 2,1\nTotal,2\n"), [["# 2", 1], ["Total", 2]]);
  assert.deepEqual(await rowsOf("a,name\n1,x\n# paused,at noon\na,name\n2,y\nTotal,\n"), [[1, "x"], [2, "y"]]);
  assert.equal((await rowsOf("name,a\nwho,cm\nx,1\nx,2\ny,3\nx,4\ny,5\n")).length, 5);
  await assert.rejects(rowsOf("name,a\nx,tall\nx,1\nx,2\ny,3\nx,4\ny,5\n"), /line 2: .*"tall"/);
  const headerless = await csv("5,1.5,2,p\n6,2.5,3,q\n7,0.5,1,p\n");
  assert.deepEqual(cells(await csv(",,\n5,,\n6,1,2\n7,2,2\n", { like: headerless })).map(([first]) => first), [
    null,
    5,
    6,
    7,
  ]);
});

Deno.test("empty lines at the end of a single column are no rows, and a warning says so", async () => {
  const like = await csv("x,y\n1.5,a\n2.5,b\n");
  const [data, warnings] = await withWarnings(() => readCsv(fileWith("t.csv", "x\n\n1\n\n"), { like }));
  assert.deepEqual(cells(data), [[null], [1]]);
  assert.match(warnings.join(), /empty lines at the end are no rows/);
});

Deno.test("a file whose percentages or times have become plain numbers is told how they are read", async () => {
  const like = await csv("rate,lap,pay,y\n5%,0:10:00,$5,a\n20%,0:20:00,$7,b\n");
  const warningsOf = async (name, text) => (await withWarnings(() => readTable(fileWith(name, text), { like })))[1];
  for (
    const [name, text] of [["t.csv", "rate,lap,pay\n0.05,0.007,5\n"], ["t.jsonl", '{"rate":0.05,"lap":0.007,"pay":5}']]
  ) {
    const [ofRate, ofLap, ...others] = await warningsOf(name, text);
    assert.match(ofRate, /"rate" has plain numbers.*0\.5 is 0\.5%/);
    assert.match(ofLap, /"lap" has plain numbers.*60 is a minute/);
    assert.deepEqual(others, []);
  }
  assert.deepEqual(await warningsOf("t.csv", "rate,lap,pay\n5%,0:10:00,5\n"), []);
});
