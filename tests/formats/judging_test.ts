// What is decided about a training file, and what is asked.
import assert from "node:assert/strict";
import pl from "nodejs-polars";
import {
  crossValidate,
  Dataset,
  LDA,
  LogisticRegression,
  NaiveBayes,
  plot,
  readArff,
  readCsv,
  readTable,
  streamArff,
  streamCsv,
} from "classlab";
import {
  assertClose,
  cells,
  fileWith,
  fixturePath,
  probabilities,
  quietly,
  readText,
  withWarnings,
} from "../support/helpers.ts";

const file = (name) => fixturePath(`files/${name}`);
const read = (name, options) => quietly(() => readTable(file(name), options));
const csv = (text, options) => quietly(() => readCsv(fileWith("t.csv", text), options));
const count = (length, make) => Array.from({ length }, (_, i) => make(i));
const lines = (length, make) => count(length, (i) => `${make(i)}\n`).join("");
const names = (data) => data.attributes.map(({ name }) => name);
const labels = (data, name) => data.attributes.find((attribute) => attribute.name === name).values;
const fields = (name) => readText(file(name)).trimEnd().split("\n").slice(1).map((line) => line.split(","));
const accuracy = (model, data, options) => quietly(() => crossValidate(model, data, options).accuracy);

/** The file, its options, the model, and its accuracy when it is read rightly. */
const ACCURACIES = [
  ["ticked.csv", {}, LogisticRegression, 0.985],
  ["ticked.parquet", {}, LogisticRegression, 0.985],
  ["none-feature.csv", { types: { children: "nominal" } }, LogisticRegression, 0.92],
  ["employee-number.csv", {}, LogisticRegression, 0.5],
  ["seq.csv", {}, LogisticRegression, 0.5],
  ["stores.csv", {}, NaiveBayes, 0.92],
  ["nitric-oxide.csv", {}, NaiveBayes, 0.92],
  ["versions.csv", {}, NaiveBayes, 0.89],
];

for (const [name, options, Model, expected] of ACCURACIES) {
  Deno.test(`${name} scores about ${expected}`, async () => {
    assertClose(await accuracy(new Model(), await read(name, options)), expected, expected === 0.5 ? 0.04 : 0.015);
  });
}

Deno.test("true or null is a tick box in records too", async () => {
  const records = fields("ticked.csv").map(([promo, x, y]) => ({ promo: promo ? true : null, x: Number(x), y }));
  assert.deepEqual(cells(Dataset.from(records)), cells(await read("ticked.csv")));
});

Deno.test("None is a class, with or without a type", async () => {
  for (const options of [{}, { types: { y: "nominal" } }]) {
    assert.deepEqual((await read("none-class.csv", options)).Y.toArray(), fields("none-class.csv").map(([, y]) => y));
  }
});

Deno.test("classes are spelt as the file has them, and an option may name one by its value", async () => {
  assert.deepEqual((await read("true-false.csv")).Y.labels, ["False", "True"]);
  const data = await csv("x,c\n1.5,1.0\n2.5,0.0\n1.7,1.0\n2.2,0.0\n1.1,1\n");
  assert.deepEqual(data.Y.toArray(), ["1.0", "0.0", "1.0", "0.0", "1.0"]);
  assert.equal(new NaiveBayes({ positive: 0 }).train(data).positive, "0.0");
  const model = new LogisticRegression({ eta: 0.1 }).train(data);
  assert.deepEqual([...model.weightsOf("1")], [...model.weightsOf("1.0")]);
  assert.match(plot.effects(model, { class: 0 }).plotly.layout.title.text, /c = 0\.0/);
  assert.deepEqual(plot.weights(model, { class: 1 }).plotly, plot.weights(model, { class: "1.0" }).plotly);
  const row = { x: -50 };
  assert.deepEqual(plot.explain(model, row, { against: "0" }).plotly, plot.explain(model, row).plotly);
});

Deno.test("an id is left out with a warning, and a store's number is labels", async () => {
  const [, warnings] = await withWarnings(async () => new LDA().train(await read("employee-number.csv")));
  assert.match(warnings.join(), /"EmployeeNumber" is a running number/);
  assert.deepEqual(labels(await read("stores.csv"), "store_id"), count(30, (i) => String(i + 1)));
  const many = await csv(`user_id,c\n${lines(6000, (i) => `${i % 1500},${i % 2}`)}`);
  assert.equal(many.leftOut.get("user_id"), "a code with over 1,000 values");
});

Deno.test("the whole column says whether it counts the rows, in memory and in a stream", async () => {
  const rows = 150_000;
  const path = fileWith("t.csv", `n,day,c\n${lines(rows, (i) => `${i * 7919 % rows},${i % 110_000},${i % 2}`)}`);
  for (const data of [await readCsv(path), (await streamCsv(path)).header]) {
    assert.deepEqual([...data.leftOut.keys()], ["n"]);
  }
});

Deno.test("a series that may be a row number is a question only if it tells the class", async () => {
  const message = /"age" runs from 18 to 77.*--drop age.*--numeric age/;
  const arff = fileWith(
    "t.arff",
    `@relation r\n@attribute age real\n@attribute x real\n@attribute y {no,yes}\n@data\n${
      fields("ages.csv").join("\n")
    }`,
  );
  await assert.rejects(read("ages.csv"), message);
  await assert.rejects(streamCsv(file("ages.csv")), message);
  for (const open of [readArff, streamArff]) await assert.rejects(open(arff), message);
  assert.throws(
    () => Dataset.from(fields("ages.csv").map(([age, , y]) => ({ age: Number(age), y }))),
    /Column "age" runs/,
  );
  for (const options of [{ types: { age: "numeric" } }, { features: ["age"] }]) {
    assert.ok(await accuracy(new NaiveBayes(), await read("ages.csv", options)) > 0.85);
    assert.equal((await readArff(arff, options)).leftOut.size, 0);
  }
  assert.deepEqual([...(await csv(`age,c\n${lines(60, (i) => `${18 + i},${i % 2}`)}`)).leftOut.keys()], ["age"]);
});

Deno.test("3.1 and 3.10 stay apart, also for a model that has seen only one of them", async () => {
  assert.deepEqual(labels(await read("versions.csv"), "version").toSorted(), ["3.1", "3.10", "3.11", "3.9"]);
  const model = new NaiveBayes().train(await csv(`version,c\n${lines(8, (i) => i % 2 ? "3.1,a" : "3.2,b")}`));
  const [, warnings] = await withWarnings(() => model.predict({ version: "3.10" }));
  assert.match(warnings.join(), /"3.10" \(1 time\), not seen/);
});

Deno.test("a first line with a label that recurs below it is a question", async () => {
  await assert.rejects(read("headerless-labels.csv"), /line 1: .*names or the first row.*--no-header/);
  assert.equal((await read("headerless-labels.csv", { header: false })).length, 31);
});

Deno.test("spellings of a word are one label, and error cells and a bare unit are missing", async () => {
  const [data, warnings] = await withWarnings(() => readCsv(file("spellings.csv")));
  assert.deepEqual(labels(data, "fat"), ["Low Fat", "Regular"]);
  assert.deepEqual([70, 130].map((row) => data.row(row).weight), [null, null]);
  assert.match(warnings.join(), /"fat" reads "low fat" as "Low Fat"/);
});

Deno.test("short codes are merged only when that is asked for, in training and after it", async () => {
  const [data, warnings] = await withWarnings(() => readCsv(file("genotypes.csv")));
  assert.deepEqual(labels(data, "gene"), ["AA", "Aa", "aa"]);
  assert.match(warnings.join(), /kept apart.*--merge-labels/);
  assert.equal(labels(await read("genotypes.csv", { mergeLabels: true }), "gene").length, 1);
  const model = new NaiveBayes().train(await csv("gene,c\nAA,x\nAa,y\nBB,x\nAA,x\n"));
  assert.match((await withWarnings(() => model.predict({ gene: "Bb" })))[1].join(), /"Bb" \(1 time\), not seen/);
});

Deno.test("R's bare NA is missing, also in the class, and its quoted one is a label", async () => {
  const text = '"country","x","c"\n"NA",1.5,"a"\nNA,NA,"b"\n"FR",2.5,NA\n"NA",3.5,"b"\n';
  const train = await csv(text);
  assert.deepEqual(cells(train), [["NA", 1.5, "a"], [null, null, "b"], ["FR", 2.5, null], ["NA", 3.5, "b"]]);
  assert.deepEqual(cells(await csv('"country","x"\nNA,1\n', { like: train })), [[null, 1]]);
  assert.deepEqual(labels(await csv('"country","c"\nNA,a\nFR,b\n'), "country"), ["FR", "NA"]);
  const large = await csv(text + '"DE",4.5,"a"\nNA,5.5,NA\n'.repeat(500_000));
  assert.deepEqual([large.Y.labels, large.row(900_001)], [["a", "b"], { country: null, x: 5.5, c: null }]);
});

Deno.test("further header rows give names and never rows, also in a test file", async () => {
  const three = await read("three-headers.tab", { target: "kind" });
  assert.deepEqual([three.length, names(three), three.Y.labels], [40, ["a", "b", "kind", "name"], ["u", "v"]]);
  const survey = await read("survey-two-headers.csv", { target: "Member" });
  assert.deepEqual(
    [survey.length, ...[0, 2, 7, 13].map((j) => names(survey)[j])],
    [60, "Id", "Which fruits do you buy?: Pears", "Rank them: Apples", "Member"],
  );
  const labelled = await read("two-headers-labels.csv");
  for (
    const [name, train] of [["three-headers.tab", three], ["survey-two-headers.csv", survey], [
      "two-headers-labels.csv",
      labelled,
    ]]
  ) {
    const model = await quietly(() => new NaiveBayes().train(train));
    assert.deepEqual(probabilities(model, await read(name, { like: model })), probabilities(model, train), name);
  }
  const boxes = await csv(
    `Buys,,,Member\nApples,Pears,Figs,Response\n${
      lines(
        12,
        (i) => `${i % 2 ? "Apples" : ""},${i % 3 ? "Pears" : ""},${i % 4 ? "" : "Figs"},${i % 5 ? "No" : "Yes"}`,
      )
    }`,
  );
  assert.deepEqual([boxes.length, names(boxes)], [12, ["Buys: Apples", "Buys: Pears", "Buys: Figs", "Member"]]);
});

Deno.test("months have an order, and next month is no unseen label", async () => {
  const [dotted, named] = [await read("time-mdot.csv"), await read("time-mon.csv")];
  const months = fields("time-mdot.csv").map(([text]) => new Date(`${text.slice(3)}-${text.slice(0, 2)}`));
  for (const data of [dotted, named]) assert.deepEqual([...data].map(({ period }) => period), months);
  const { total } = crossValidate(new LDA(), dotted, { time: "period", folds: 3 });
  const start = months.toSorted((a, b) => a - b)[months.length / 4];
  assert.equal(total, months.filter((month) => month >= start).length);
  const model = new LDA().train(named);
  assert.deepEqual((await withWarnings(() => model.predict({ period: "Jan 2031", x: 0 })))[1], []);
});

Deno.test("$691K and $1.3M are amounts", async () => {
  const data = await read("k-and-m.csv");
  assert.deepEqual([data.row(0).takings, data.row(1).takings, data.notations.get("takings").unit], [691e3, 1.3e6, "$"]);
});

Deno.test("an infinite number names its line and an option, which also holds for typed numbers", async () => {
  await assert.rejects(read("inf.csv"), /line 9: .*"inf".*--missing inf/);
  assert.equal((await read("inf.csv", { missing: ["inf"] })).row(7).ratio, null);
  assert.equal(Dataset.from([{ x: -Infinity, c: "a" }], { missing: ["inf", "-inf"] }).row(0).x, null);
});

Deno.test("a format that is not read is named, with those that are", async () => {
  for (const options of [{}, { encoding: "latin1" }]) {
    await assert.rejects(
      read("not-text.sav", options),
      (error) => /an SPSS file.*ARFF, CSV/.test(error.message) && !/encoding/.test(error.message),
    );
  }
  await assert.rejects(
    readTable(fileWith("t.bin", Uint8Array.of(1, 0, 2, 0))),
    /a binary file, which classlab does not read/,
  );
  await assert.rejects(
    readCsv(fileWith("t.csv", "a\0b\n"), { encoding: "latin1" }),
    /zero byte, so it is not "LATIN1" text\.$/,
  );
  await assert.rejects(readCsv(file("orders.ndjson")), /not a CSV file\. readTable/);
});

Deno.test("a column may have the name of any member of a polars frame", async () => {
  const heights = await read("height.csv");
  const expected = probabilities(new LDA().train(heights), heights);
  for (
    const name of [
      "height",
      "width",
      "columns",
      "shape",
      "getColumns",
      "head",
      "clone",
      "withColumn",
      "length",
      "toFrame",
    ]
  ) {
    const data = Dataset.from([...heights].map(({ height, ...rest }) => ({ [name]: height, ...rest })));
    assert.deepEqual(cells(Dataset.from(data.df)), cells(heights), name);
    assert.deepEqual(probabilities(new LDA().train(data.df), data.df), expected, name);
    assert.deepEqual(
      cells(data.pipe((df) => df.filter(pl.col(name).gt(170)))),
      cells(heights).filter(([h]) => h > 170),
      name,
    );
    assert.match(data.df[Symbol.for("Jupyter.display")]()["text/plain"], /40 rows × 3 columns/);
  }
});

Deno.test("the weeks of a dateFormat are ISO weeks", async () => {
  const weeks = ["2021-W01-1", "2020-W53-7", "2020-W01-1", "2024-W10-3"];
  const data = await csv(`week,c\n${lines(4, (i) => `${weeks[i]},${i % 2}`)}`, { dateFormat: "YYYY-'W'ww-u" });
  assert.deepEqual(
    [...data].map(({ week }) => week),
    ["2021-01-04", "2021-01-03", "2019-12-30", "2024-03-06"].map((day) => new Date(day)),
  );
  assert.deepEqual(
    (await csv("week\n2021-W01-1\n", { like: new NaiveBayes().train(data) })).row(0).week,
    new Date("2021-01-04"),
  );
});

Deno.test("features and weight work for every format, and a weight is so many rows", async () => {
  const rows = count(12, (i) => ({ x: i * i % 7 + 0.5, noise: i % 5 + 0.25, c: "ab"[i % 2], n: 1 + i % 3 }));
  const repeated = rows.flatMap(({ x, c, n }) => count(n, () => ({ x, c })));
  const expected = probabilities(new LDA().train(repeated), rows);
  const body = lines(12, (i) => Object.values(rows[i]));
  const paths = [
    fileWith("t.csv", `x,noise,c,n\n${body}`),
    fileWith("t.json", JSON.stringify(rows)),
    fileWith(
      "t.arff",
      `@relation r\n@attribute x real\n@attribute noise real\n@attribute c {a,b}\n@attribute n real\n@data\n${body}`,
    ),
  ];
  const options = { features: ["x"], weight: "n" };
  const tables = [
    ...await Promise.all(paths.map((path) => readTable(path, options))),
    Dataset.from(rows, options),
    Dataset.from(rows).select(options),
  ];
  for (const data of tables) assertClose(probabilities(new LDA().train(data), rows), expected);
  assertClose(probabilities(await new LDA().trainStream(await streamCsv(paths[0], options)), rows), expected);
  await assert.rejects(
    csv("x,c,n\n1,a,1\n2,b,-1\n", { weight: "n" }),
    /line 3: column "n" has "-1", which is no weight/,
  );
  assert.throws(() => Dataset.from(rows, { features: ["x", "n"] }), /"n" is the class, unless target/);
});

Deno.test("numbers that never repeat are an id under a name that may be one, and a quantity under others", async () => {
  const isUsed = async (name, step = 997) => {
    const data = await csv(`${name},x,y\n${lines(60, (i) => `${step * (i + 1)},${i % 7}.5,${"ab"[i % 2]}`)}`);
    return (await quietly(() => new NaiveBayes().train(data))).attributes.some((column) => column.name === name);
  };
  for (const name of ["CUSTID", "SK_ID_CURR", "encounter_nbr", "MRN", "CustomerKey"]) {
    assert.ok(!await isUsed(name), name);
  }
  for (const name of ["amount_paid", "bid", "uric acid", "time_to_code"]) assert.ok(await isUsed(name), name);
});

Deno.test("a code that pandas wrote as 5.0 or 5,0 is the label 5", async () => {
  for (const mark of [".", ","]) {
    const data = await csv(
      `store_id;y\n${lines(30, (i) => `${i === 9 ? "" : `${5 + i % 3}${mark}0`};${"ab"[i % 2]}`)}`,
    );
    assert.deepEqual(labels(data, "store_id"), ["5", "6", "7"]);
  }
});

Deno.test("30K is thousands in a column of many such, and units may have two words or a power", async () => {
  const data = await csv(
    `pay,warmth,floor,plot,bmi,y\n${
      lines(20, (i) => `${30 + i}K,${300 + i} K,${900 + i} sq ft,${40 + i} m2,2${i}.5 kg/m2,a`)
    }`,
  );
  assert.deepEqual(cells(data)[1], [31_000, 301, 901, 41, 21.5, "a"]);
  assert.deepEqual(labels(await csv(`screen,y\n${lines(20, (i) => `${2 ** (1 + i % 3)}K,a`)}`), "screen"), [
    "2K",
    "4K",
    "8K",
  ]);
  const like = await csv("pay,y\n$250K,a\n$1.3M,b\n");
  assert.deepEqual(cells(await csv("pay\n250K\n", { like })), [[250_000]]);
});

Deno.test("footnotes are passed over, and so are the totals above them", async () => {
  const table = "shop,x,y\nNorth,1.5,a\nSouth,2.5,b\n";
  for (const end of ["\nSource: our tills\n", "Total,4,\n,,\nNote: in thousands,,\n* Provisional,,\n"]) {
    const [data, warnings] = await withWarnings(() => readCsv(fileWith("t.csv", table + end)));
    assert.deepEqual(cells(data), [["North", 1.5, "a"], ["South", 2.5, "b"]]);
    assert.match(warnings.join(), /Passed over: \d comments?/);
  }
});

Deno.test("drop takes a column out of the features", async () => {
  assert.deepEqual(names(await csv("a,b,c,y\n1,2,3,p\n", { features: ["a", "b"], drop: ["b"] })), ["a", "y"]);
});
