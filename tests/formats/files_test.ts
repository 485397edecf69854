// Small files that each show one way to misread a table in silence.
import assert from "node:assert/strict";
import { crossValidate, evaluate, LogisticRegression, NaiveBayes, readArff, readCsv, readParquet } from "classlab";
import {
  assertClose,
  cells,
  fixturePath,
  folderWith,
  quietly,
  readText,
  task,
  withWarnings,
} from "../support/helpers.ts";

const file = (name) => fixturePath(`files/${name}`);
const csv = (name, options) => quietly(() => readCsv(file(name), options));
const names = (data) => data.attributes.map(({ name }) => name);
const column = (data, name) => [...data].map((row) => row[name]);
const accuracy = (model, data) => quietly(() => crossValidate(model, data).accuracy);
const fields = (name, delimiter = ",") =>
  readText(file(name)).trimEnd().split("\n").map((line) => line.split(delimiter));

Deno.test("the index that pandas lists in a Parquet file is no column", async () => {
  const data = await readParquet(file("pandas-index.parquet"));
  assert.deepEqual([names(data), data.target], [["noise", "y"], "y"]);
  assertClose(await accuracy(new LogisticRegression(), data), 0.55, 0.02);
  const asked = await readParquet(file("pandas-index.parquet"), { types: { __index_level_0__: "numeric" } });
  assert.deepEqual([names(asked).length, asked.target], [3, "y"]);
});

for (const [name, read] of [["idgap.csv", readCsv], ["idsorted.arff", readArff]]) {
  Deno.test(`the id of ${name} is left out, and the user is told`, async () => {
    const data = await read(file(name));
    const [result, warnings] = await withWarnings(() => crossValidate(new LogisticRegression(), data));
    assert.match(warnings.join(), /"id" is a running number, so it is left out/);
    assertClose(result.accuracy, 0.45, 0.02);
  });
}

Deno.test("2.450 is read as in training, in a test file and through a saved model", async () => {
  const folder = folderWith();
  const tested = await task(folder, "nb", file("marks-train.tsv"), "--test", file("marks-new.tsv"), "--save", "m.json");
  assert.equal(readText(`${folder}/output/NB/marks-train.labels`), "yes\nyes\nno\n", tested.stderr);
  const { stdout } = await task(folder, "predict", "m.json", file("marks-new.tsv"));
  assert.deepEqual(stdout.match(/^\w+/gm), ["prediction", "yes", "yes", "no"]);
});

Deno.test("2.450 is read as in training from records, and refused if it has already been read otherwise", async () => {
  const model = new NaiveBayes().train(await csv("marks-train.tsv"));
  assert.deepEqual(
    model.predictProba({ amount: "2.450", rate: "1" }).row(0),
    model.predictProba({ amount: 2450, rate: 1 }).row(0),
  );
  const alone = await csv("marks-new.tsv", { decimal: undefined }).catch((error) => error);
  assert.match(alone.message, /"2.450", which may have decimals or thousands/);
  const guessed = await readCsv(`${folderWith({ "t.csv": "amount,rate\n2.450,1\n" })}/t.csv`, { target: "rate" });
  assert.throws(() => model.predictAll(guessed), /"amount" was read with the decimal mark "\.".*like: model/);
});

Deno.test("thousands are numbers and lists of choices are labels, in one file", async () => {
  const data = await csv("multi-select.csv");
  assert.deepEqual(column(data, "income").slice(0, 2), [542, 2331]);
  assert.deepEqual(data.attributes[1].values, ["1", "2", "3", "1,2", "1,3", "2,3"]);
});

Deno.test("stray and escaped quotes lose no row", async () => {
  for (const name of ["open-quote.tsv", "lead-quote.tsv"]) {
    assert.deepEqual(cells(await csv(name)), fields(name, "\t").slice(1));
  }
  const escaped = await csv("backslash-quote.csv");
  assert.deepEqual([escaped.length, escaped.row(9).text], [60, 'good fine nice item 9 is "big", really']);
});

Deno.test("codes of 20 digits stay apart", async () => {
  const data = await csv("long-codes.csv");
  assert.deepEqual(data.attributes[0].values, [0, 1, 2, 3].map((last) => `1189850876250608320${last}`));
  assert.equal(await accuracy(new NaiveBayes(), data), 1);
});

Deno.test("predict gives kept cells back as they are, and a line for each row of the sheet", async () => {
  const folder = folderWith({
    "ids.arff":
      "@relation r\n@attribute id numeric\n@attribute a numeric\n@attribute b numeric\n@data\n007,0.10,1\n1234567890123456789,5,1\n",
    "odd.csv": 'id,a,b\n=1+1,1,1\n"two\nlines",1,1\n" x ",1,1\n',
  });
  await task(folder, "nb", file("ab.csv"), "--save", "m.json");
  const predict = async (...args) => (await task(folder, "predict", "m.json", ...args)).stdout;
  const kept = async (path) => (await predict(path, "--keep", "id")).match(/^[^,\n]+/gm).slice(1);
  assert.deepEqual(await kept(file("id64.parquet")), ["1234567890123456789", "1234567890123456790"]);
  assert.deepEqual(await kept(file("keep.csv")), ["007", "NA", "1234567890123456789", "-5"]);
  assert.match(
    await predict("ids.arff", "--keep", "id,a"),
    /^id,a,prediction.*\n007,0\.10,lo.*\n1234567890123456789,5,hi/,
  );
  assert.match(await predict("odd.csv", "--keep", "id"), /\n'=1\+1,lo.*\n"two\nlines",lo.*\n" x ",lo/);
  assert.match(await predict(file("gaprow.csv")), /^prediction.*\nlo.*\nhi,0\.5,0\.5\nhi.*\nlo.*\n$/);
});

Deno.test("a box that is x or blank is two labels, also for the rows to predict", async () => {
  const data = await csv("tick.csv");
  assert.deepEqual(data.attributes[1].values, ["(blank)", "x"]);
  assert.equal(await accuracy(new LogisticRegression(), data), 1);
  const model = new LogisticRegression().train(data);
  assert.deepEqual(model.predictAll(["x", "", null].map((flag) => ({ x: 0.5, flag }))), ["b", "a", "a"]);
  const unticked = await readCsv(`${folderWith({ "t.csv": "x,flag\n0.5,\n0.6,\n" })}/t.csv`, { like: model });
  assert.deepEqual(model.predictAll(unticked), ["a", "a"]);
});

Deno.test("\\N is missing", async () => {
  const expected = fields("mysql-null-mostly.csv").slice(1).map(([, dose]) => dose === "\\N" ? null : Number(dose));
  assert.deepEqual(column(await csv("mysql-null-mostly.csv"), "dose"), expected);
});

Deno.test("no header, a second header, a comment and R's row names each leave 60 rows", async () => {
  const headerless = await csv("headerless-int.csv");
  assert.deepEqual([headerless.length, headerless.row(0)], [60, { "column 1": 20, "column 2": 170, "column 3": "no" }]);
  const [twoHeaders, warnings] = await withWarnings(() => readCsv(file("two-headers-labels.csv")));
  assert.deepEqual([twoHeaders.length, twoHeaders.Y.labels], [60, ["no", "yes"]]);
  assert.match(warnings.join(), /Line 2.*second header/);
  assert.equal((await csv("two-headers-labels.csv", { header: true })).length, 61);
  const commented = await csv("comment.csv");
  assert.deepEqual([commented.length, names(commented)], [60, ["x", "z", "y"]]);
  const fromR = await csv("r-rownames-subset.tsv");
  assert.deepEqual([fromR.length, names(await quietly(() => new NaiveBayes().train(fromR)))], [60, ["x", "z", "y"]]);
});

Deno.test("durations, padded classes, thousands and day-first dates have their values", async () => {
  const laps = await csv("duration.csv");
  assert.deepEqual([laps.row(0).lap, laps.notations.get("lap").unit], [1280, "s"]);
  assert.deepEqual((await csv("zero-codes.csv")).Y.labels, ["01", "02"]);
  assert.deepEqual(column(await csv("thousands-comma.csv"), "amount").slice(0, 2), [524, 2643]);
  assert.deepEqual((await csv("day-first-dates.csv")).row(0).paid, new Date("2021-03-13"));
});

Deno.test("Weka's own CSV is the same table as its ARFF", async () => {
  const arff = await readArff(file("weka-saved.arff"));
  for (const options of [{}, { like: arff }]) {
    const data = await csv("weka-saved.csv", options);
    assert.deepEqual([names(data), cells(data)], [names(arff), cells(arff)]);
  }
});

for (const name of ["float", "allnan"]) {
  Deno.test(`${name}-test.csv is scored by the model of ${name}-train.csv`, async () => {
    const train = await csv(`${name}-train.csv`);
    const model = await quietly(() => new NaiveBayes().train(train));
    for (const like of [train, model, undefined]) {
      const test = await csv(`${name}-test.csv`, { like });
      const [result, warnings] = await withWarnings(() => evaluate(model, test));
      assert.deepEqual([result.correct, result.total, warnings], [53, 60, []]);
    }
  });
}

Deno.test("half-precision numbers and pandas periods are read", async () => {
  assert.deepEqual(column(await readParquet(file("pq-f16.parquet")), "c").slice(0, 2), [7.0390625, 4.44140625]);
  assert.deepEqual(column(await readParquet(file("pq-period.parquet")), "c").slice(0, 2), [
    new Date("2020-01"),
    new Date("2020-02"),
  ]);
  assert.deepEqual(names(await readParquet(file("pq-period.parquet"), { drop: ["c"] })), ["y"]);
});

Deno.test("a stray cell does not change how a test file's other cells are read, but a file of such cells does", async () => {
  const read = (text, options) => readCsv(`${folderWith({ "t.tsv": text })}/t.tsv`, { header: true, ...options });
  const like = await read("price\tday\tc\n1200.50\t25/01/2022\ta\n3.5\t02/03/2022\tb\n");
  const test = (...rows) => read(`price\tday\n${rows.map((row) => `${row.join("\t")}\n`).join("")}`, { like });
  await assert.rejects(test(["2,500", "?"], ["12,50", "?"]), /line 3: .*"12,50".*--decimal/);
  await assert.rejects(
    test([1, "01/11/2022"], [1, "02/13/2022"]),
    /line 3: .*"02\/13\/2022".*"dd\/MM\/yyyy".*--date-format/,
  );
  const other = await test(["2,500", "01/11/2022"], ["1,5", "02/13/2022"], ["2,5", "02/14/2022"], [
    "3,5",
    "02/15/2022",
  ]);
  assert.deepEqual(other.row(0), { price: 2.5, day: new Date("2022-01-11") });
});
