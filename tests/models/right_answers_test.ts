// Answers that are easy to get wrong.
import assert from "node:assert/strict";
import {
  Dataset,
  DatasetStream,
  evaluate,
  evaluateStream,
  LDA,
  LogisticRegression,
  NaiveBayes,
  plot,
  QDA,
  readCsv,
  seededRandom,
  streamArff,
} from "classlab";
import { dot, range, sum } from "../../lib/math/vectors.ts";
import {
  assertClose,
  cells,
  fileWith,
  fixturePath,
  probabilities,
  quietly,
  reference,
  sample,
  withWarnings,
} from "../support/helpers.ts";
import { inChunks, mixed, mixedRows, MODELS } from "../support/tables.ts";

const [titanic, passengers] = await sample("titanic");

for (const [name, expected] of Object.entries(reference("peers").tightClasses)) {
  Deno.test(`tight classes beside a wide one keep their own variance, as in scikit-learn: ${name}`, async () => {
    const data = await readCsv(fixturePath(`files/${name}.csv`));
    const [bayes, qda] = [new NaiveBayes().train(data), new QDA().train(data)];
    assertClose(bayes.gaussians().column("variance"), expected.variances);
    assertClose(probabilities(qda, data.head(12)), expected.qda, 1e-8);
    assertClose([bayes, qda].map((model) => evaluate(model, data).accuracy), [expected.accuracy, expected.accuracy]);
  });
}

Deno.test("tight classes stay apart when their rows are few, their covariance singular, or the other class vast", () => {
  const table = (rows, wide, seed) => {
    const { normal } = seededRandom(seed);
    return range(rows).map((i) => {
      const x = [10 + normal() / 2, 20 + normal() / 2, wide * (5 + normal())][i % 3];
      return { x, noise: normal(), flag: i % 3 === 2 && normal() > 0 ? "on" : "off", kind: "abc"[i % 3] };
    });
  };
  for (const [rows, wide] of [[24, 1e3], [600, 1e3], [600, 1e9]]) {
    for (const model of [new NaiveBayes(), new QDA()]) {
      // The classes are 20 deviations apart, so a model of the right spread makes no mistake.
      const { accuracy } = evaluate(model.train(table(rows, wide, 1)), table(90, wide, 2));
      assert.equal(accuracy, 1, `${model.name}, ${rows} rows, ${wide}`);
    }
  }
});

Deno.test("a few values that nearly agree are pulled part of the way to the floor, on the log scale", () => {
  // Deviations 2 and 0.02 have the geometric mean 0.2. The floor is that over sqrt(2 + 1), and the doubt 2/4 * 28/30.
  const model = new NaiveBayes().train([0, 4, 6.98, 7.02].map((x) => ({ x })), ["a", "a", "b", "b"]);
  assertClose(model.gaussians().column("deviation"), [2, 0.02 * (0.2 / Math.sqrt(3) / 0.02) ** (7 / 15)]);
});

Deno.test("a linear model's reasons are measured from the training average, whatever the labels are called", () => {
  const renamed = (data) => [...data].map((row) => ({ ...row, sex: { female: "woman", male: "man" }[row.sex] }));
  const woman = [...passengers].findIndex((row) => row.sex === "female");
  for (const blank of [new LogisticRegression(), new LDA()]) {
    const pushes = (train, row) =>
      blank.untrained().train(train).explain(row).reasons.map(({ amounts }) => amounts[1] - amounts[0]);
    assertClose(
      pushes(renamed(titanic), renamed(passengers)[woman]),
      pushes([...titanic], passengers.row(woman)),
      1e-5,
    );
  }
  // By statsmodels' coefficient for being male: a woman is below the average by the share of men.
  const { columns, coefficients } = reference("titanic").logisticUnpenalised;
  const men = [...titanic].filter((row) => row.sex === "male").length / titanic.length;
  const { reasons } = new LogisticRegression({ l2: 0 }).train(titanic).explain(passengers.row(woman));
  assertClose(
    reasons.find(({ feature }) => feature === "sex").amounts[1],
    -men * coefficients[columns.indexOf("sex=male")],
    1e-6,
  );
});

Deno.test("over the training rows, each feature's reasons in a linear model average 0, words included", () => {
  const model = new LogisticRegression().train(mixed());
  const reasons = mixedRows().flatMap((row) => model.explain(row).reasons);
  for (const feature of ["colour", "flag", "size", "day", "note"]) {
    assertClose(
      sum(reasons.filter((each) => each.feature === feature).map(({ amounts }) => amounts[1])),
      0,
      1e-10,
      feature,
    );
  }
  const meanRow = model.encode(mixed()).columns.map((_, j) => sum(cells(model.encode(mixed())).map((x) => x[j])) / 90);
  assertClose(reasons[0].amounts[1], dot(meanRow, [...model.weightsOf("b").values()]));
});

for (const blank of MODELS) {
  Deno.test(`${blank.name}: a date outside the training range counts as the nearest training date`, async () => {
    const rows = mixedRows();
    const model = blank.untrained().train(mixed());
    const days = rows.map(({ day }) => +day);
    const on = (time) => quietly(() => probabilities(model, rows.map((row) => ({ ...row, day: new Date(time) }))));
    assert.deepEqual(await on(Date.UTC(2040, 0, 1)), await on(Math.max(...days)));
    assert.deepEqual(await on(Date.UTC(1990, 0, 1)), await on(Math.min(...days)));
    assert.notDeepEqual(await on(Math.max(...days) - 864e5), await on(Math.max(...days)));
  });
}

Deno.test("a column that is blank in every row is named, unless that is likely or there is one row", async () => {
  const model = new LogisticRegression().train(titanic);
  const warningsOf = async (work) => (await withWarnings(work))[1];
  const without = (name) => [...passengers].map((row) => ({ ...row, [name]: null }));
  assert.match((await warningsOf(() => model.predictAll(without("sex")))).join(), /"sex" is blank in all 436 rows/);
  assert.deepEqual(await warningsOf(() => model.predict(without("sex")[0])), []);
  assert.deepEqual(await warningsOf(() => model.predictAll(without("age").slice(0, 3))), []); // A fifth lack an age.

  const streamOf = (rows) => inChunks(Dataset.from(rows, { types: { fare: "numeric", pclass: "nominal" } }), 100);
  assert.match(
    (await warningsOf(() => evaluateStream(model, streamOf(without("fare"))))).join(),
    /"fare" is blank in all 436/,
  );
  const nearlyBlank = await warningsOf(() =>
    evaluateStream(model, streamOf(without("fare").with(250, passengers.row(0))))
  );
  assert.equal(nearlyBlank.length, 1);
  assert.match(nearlyBlank[0], /"fare" is missing in 99.8% of the rows/);
});

Deno.test("plot.regions has no warning for the training rows", async () => {
  const model = new NaiveBayes().train(titanic);
  assert.deepEqual((await withWarnings(() => plot.regions(model, titanic, { x: "age", y: "fare" })))[1], []);
});

Deno.test("drift is judged on all of a stream, not on its first chunk", async () => {
  const model = new NaiveBayes().train(titanic);
  const warningsOf = async (isFar) => {
    const rows = [...passengers].map((row, i) => ({ ...row, age: isFar(i) ? 5000 + i % 9 : row.age }));
    return (await withWarnings(() => evaluateStream(model, inChunks(Dataset.from(rows), 20))))[1].join();
  };
  assert.match(await warningsOf((i) => i >= 40), /Most values of "age"/);
  assert.equal(await warningsOf((i) => i < 40), "");
});

Deno.test("a stream that is not the same each time, or not of Datasets, is an error", async () => {
  const once = inChunks(titanic, 500)[Symbol.asyncIterator]();
  await assert.rejects(new QDA().trainStream(new DatasetStream(titanic, () => once)), /873 rows at first, and then 0/);
  await assert.rejects(
    new QDA().trainStream(new DatasetStream(titanic, () => [[...titanic]])),
    /each chunk must be a Dataset/,
  );
  const numbered = fileWith("n.arff", "@relation r\n@attribute x real\n@attribute c real\n@data\n1,0\n2,1\n");
  await assert.rejects(new QDA().trainStream(await streamArff(numbered)), /"c" has no labels\. Declare it as nominal/);
});

Deno.test("the bias keeps its name beside a feature called bias", () => {
  // One step of 0.1 from 0: the bias's gradient is the sum of y - 1/2.
  const model = new LogisticRegression({ eta: 0.1, maxIterations: 1 }).train([1, 5, 2].map((bias) => ({ bias })), [
    0,
    1,
    1,
  ]);
  assert.deepEqual([...model.weightsOf().keys()], ["bias (2)", "bias"]);
  assertClose(model.weightsOf().get("bias"), 0.05);
});
