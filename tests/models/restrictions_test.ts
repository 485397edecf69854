// maxFeatures and monotone, for the three models that take them.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import {
  AdditiveModel,
  crossValidate,
  Dataset,
  evaluate,
  loadModel,
  LogisticRegression,
  plot,
  PointsModel,
  report,
  saveModel,
  seededRandom,
} from "classlab";
import { range } from "../../lib/math/vectors.ts";
import { assertClose, folderWith, probabilities, quietly, SEEDED, task, withWarnings } from "../support/helpers.ts";
import { csvOf } from "../support/loans.ts";
import { featuresOf, FIVE, fiveOfMany, simulated } from "../support/simulated.ts";
import { inChunks, mixed } from "../support/tables.ts";

const KINDS = [LogisticRegression, AdditiveModel, PointsModel];

Deno.test("the true 5 of 5,000 columns are found", () => {
  const data = fiveOfMany(500, 1);
  for (const Model of KINDS) {
    assert.deepEqual(featuresOf(new Model({ maxFeatures: 5 }).train(data)), FIVE.map((j) => `x${j}`), Model.name);
  }
});

Deno.test("features are chosen anew in each fold, so on noise the AUC is 0.5", () =>
  quietly(() => {
    const data = simulated(400, 500, 3, () => 0);
    for (const Model of KINDS) {
      const model = new Model({ maxFeatures: 8 });
      assertClose(crossValidate(model, data, { folds: 5 }).auc, 0.5, 0.08, Model.name);
      assert.ok(evaluate(model.train(data), data).auc > 0.65, Model.name); // What choosing on all the rows would claim.
    }
  }));

Deno.test("the model is that of the chosen columns alone, and its file needs no others", async () => {
  const data = simulated(600, 12, 4, (x) => x(2) - x(5) + x(9) ** 2 * 1.5 - 1.5);
  const path = join(folderWith(), "m.json");
  for (const [Model, expected] of [[LogisticRegression, ["x2", "x5"]], [AdditiveModel, ["x2", "x5", "x9"]]]) {
    await saveModel(new Model({ maxFeatures: expected.length }).train(data), path);
    const model = await loadModel(path);
    const few = data.select({ features: expected });
    assert.deepEqual(featuresOf(model), expected);
    assertClose(probabilities(model, few), probabilities(new Model().train(few), few));
  }
});

Deno.test("a column that is best alone gives way to the two that it is a noisy sum of", () => {
  const rows = [...simulated(2000, 5, 5, (x) => 2 * x(0) + 2 * x(1))].map(({ x0, x1, x2, ...others }) => (
    { x0, x1, sum: x0 + x1 + x2 / 2, ...others }
  ));
  const chosen = (maxFeatures) => featuresOf(new LogisticRegression({ maxFeatures }).train(rows));
  assert.deepEqual([chosen(1), chosen(2)], [["sum"], ["x0", "x1"]]);
});

Deno.test("many labels of noise, a copy and a constant are not chosen, and a telling text is", () => {
  const random = seededRandom(6);
  const rows = [...simulated(800, 3, 6, (x) => 1.5 * x(0) + 0.5 * x(1))].map(({ y, ...x }) => ({
    constant: 1,
    few: `k${Math.floor(40 * random.uniform())}`,
    many: `m${Math.floor(250 * random.uniform())}`,
    ...x,
    copy: 2 * x.x0,
    note: `said ${(random.uniform() < 0.8) === (y === "yes") ? "good" : "bad"} w${Math.floor(300 * random.uniform())}`,
    y,
  }));
  const data = Dataset.from(rows, { types: { many: "nominal", note: "string", constant: "numeric" } });
  for (const Model of [LogisticRegression, AdditiveModel]) {
    const chosen = featuresOf(new Model({ maxFeatures: 3 }).train(data)).map((name) => name.replace("copy", "x0"));
    assert.deepEqual(chosen.sort(), ["note", "x0", "x1"]);
  }
});

Deno.test("with many classes, each class's column is found", () => {
  const rows = [...simulated(600, 40, 7, () => 0)].map((row) => ({
    ...row,
    y: row.x3 > 0.6 ? "a" : row.x20 > 0 ? "b" : row.x31 > 0 ? "c" : "d",
  }));
  for (const Model of [LogisticRegression, AdditiveModel]) {
    assert.deepEqual(featuresOf(new Model({ maxFeatures: 3 }).train(rows)), ["x3", "x20", "x31"]);
  }
});

Deno.test("named pairs are kept, derived columns keep their inputs, and selected weights get no standard errors", async () => {
  const data = simulated(500, 8, 8, (x) => 2 * x(0) * x(1) + x(2));
  assert.deepEqual(featuresOf(new AdditiveModel({ maxFeatures: 3, pairs: [["x0", "x1"]] }).train(data)), [
    "x0",
    "x1",
    "x2",
  ]);
  assert.deepEqual(featuresOf(new LogisticRegression({ maxFeatures: 3, interactions: [["x0", "x1"]] }).train(data)), [
    "x0",
    "x1",
    "x2",
  ]);
  const model = new LogisticRegression({ maxFeatures: 1, l2: 0, derive: { both: "x0 * x1", idle: "x5 * x6" } }).train(
    data,
  );
  assert.deepEqual(featuresOf(model), ["x0", "x1"]);
  assert.deepEqual(model.coefficients().columns, ["column", "coefficient", "odds ratio", "against"]);
  assert.throws(() => model.tests(), /selected/);
  assert.equal((await quietly(() => report(model, data))).importance.row(0).column, "both");
});

/** The truth goes against every direction in places, and the features interact. */
function wavy(rows, seed) {
  const table = simulated(
    rows,
    4,
    seed,
    (x) => x(0) + 2 * Math.sin(2.5 * x(0)) + 1.5 * x(0) * x(1) + 1.5 * x(0) * x(2) - x(1) + (x(3) > 0) * x(2) * 2,
  );
  return [...table].map(({ x0, x1, x2, x3, y }, i) => ({
    a: i % 13 ? x0 : null,
    b: x1,
    c: i % 17 ? x2 : null,
    owns: x3 > 0 ? "yes" : "no",
    y,
  }));
}

Deno.test("raising a constrained feature never lowers the probability, whatever the pairs and the calibration", () =>
  quietly(() => {
    const rows = wavy(1500, 9);
    const monotone = { a: "up", b: "down", owns: "up" };
    const models = [
      new LogisticRegression({ monotone }),
      new LogisticRegression({ monotone: { ...monotone, b: "up" }, l2: 0, positive: "no" }),
      new LogisticRegression({ monotone, l1: 1 }),
      new AdditiveModel({ monotone, calibrate: true }),
      new AdditiveModel({ monotone, pairs: [["a", "b"], ["a", "c"], ["c", "owns"], ["b", "owns"]], positive: "no" }),
      new PointsModel({ monotone, calibrate: true }),
    ].map((model) => model.train(rows));
    assert.ok(models[3].pairs.flat().includes("a"));
    const number = fc.integer({ min: -500, max: 500 }).map((hundredths) => hundredths / 100);
    const anyRow = fc.record({
      a: fc.option(number),
      b: fc.option(number),
      c: fc.option(number),
      owns: fc.constantFrom("no", "yes", null),
    });
    const rising = { a: range(81).map((i) => i / 10 - 4), b: range(81).map((i) => i / 10 - 4), owns: ["no", "yes"] };
    fc.assert(
      fc.property(anyRow, fc.constantFrom(...Object.keys(monotone)), (row, name) => {
        for (const model of models) {
          const sign = model.options.monotone[name] === "up" ? 1 : -1;
          const along = model.predictProba(rising[name].map((value) => ({ ...row, [name]: value }))).column(
            model.positive,
          );
          assert.ok(along.every((p, i) => i === 0 || sign * (p - along[i - 1]) > -1e-14), model.name);
        }
      }),
      SEEDED,
    );
  }));

Deno.test("a monotone curve is level where isotonic regression is, and the effects show it", () => {
  // Of 2,000 rows at each number of months, so many are late. Isotonic regression pools the last three, at 50%.
  const shares = [0.1, 0.3, 0.6, 0.5, 0.4];
  const rows = shares.flatMap((
    share,
    months,
  ) => [{ months, n: 2000 * share, y: "yes" }, { months, n: 2000 * (1 - share), y: "no" }]);
  const data = Dataset.from(rows, { weight: "n", types: { months: "numeric" } });
  const model = new AdditiveModel({ monotone: { months: "up" } }).train(data);
  assertClose(
    model.predictProba(range(5).map((months) => ({ months }))).column("yes"),
    [0.1, 0.3, 0.5, 0.5, 0.5],
    0.005,
  );
  assert.deepEqual([...model.effects()].filter(({ monotone }) => monotone).map(({ value }) => value), [3, 4]);
  const held = plot.effects(model).chart.panels[0].marks.find(({ name }) => name === "held back");
  assert.deepEqual([held.x[0], held.x.at(-1)], [2, 4]);
  assert.match(
    String(new LogisticRegression({ monotone: { months: "down" } }).train(data)),
    /Held at 0 by monotone.*"months"/,
  );
});

Deno.test("a monotone feature's own curve has its average effect, however many pairs it is in", () => {
  const data = simulated(
    8000,
    4,
    13,
    (x) => Math.tanh(2 * x(0)) * (2 + 0.6 * Math.sign(x(1)) + 0.6 * Math.sign(x(2)) + 0.6 * Math.sign(x(3))),
  );
  const pairs = [["x0", "x1"], ["x0", "x2"], ["x0", "x3"]];
  const curve = [...new AdditiveModel({ monotone: { x0: "up" }, pairs }).train(data).effects()]
    .filter(({ term, value }) => term === "x0" && Math.abs(value) < 2);
  assert.ok(curve.length > 10);
  for (const knot of curve) {
    assertClose(knot.effect - 2 * Math.tanh(2 * knot.value), 0, 0.3);
    assert.ok(knot["standard error"] < 0.2);
  }
});

Deno.test("a true direction costs nothing, and a feature that could only go the wrong way is not chosen", () => {
  const [train, test] = [10, 11].map((seed) =>
    simulated(2000, 6, seed, (x) => 2 * Math.tanh(2 * x(0)) - 1.5 * x(1) + 0.7 * x(2))
  );
  const lossOf = (options) => evaluate(new AdditiveModel(options).train(train), test).logLoss;
  assert.ok(lossOf({ monotone: { x0: "up", x1: "down" } }) < lossOf({}) + 0.003);
  for (const Model of KINDS) {
    assert.deepEqual(
      featuresOf(new Model({ maxFeatures: 2, monotone: { x1: "up" } }).train(train)),
      ["x0", "x2"],
      Model.name,
    );
  }
});

Deno.test("a stream gives the table's model, and so does the command line", async () => {
  const rows = wavy(400, 12);
  const data = Dataset.from(rows);
  const folder = folderWith({ "t.csv": csvOf(rows) });
  for (const Model of KINDS) {
    const model = new Model({ maxFeatures: 3, monotone: { a: "up", b: "down" } }).train(data);
    const streamed = await model.untrained().trainStream(inChunks(data, 70));
    assertClose(probabilities(streamed, data), probabilities(model, data), 1e-5);
    const { stderr } = await task(
      folder,
      model.kind.command,
      "t.csv",
      "--max-features",
      "3",
      "--monotone",
      "a=up,b=down",
      "--save",
      "m.json",
    );
    assertClose(probabilities(await loadModel(join(folder, "m.json")), data), probabilities(model, data), 1e-5, stderr);
  }
});

Deno.test("what cannot hold is refused by name", () => {
  const two = mixed(90, ["a", "b"]);
  const refused = (Model, options, pattern, data = two) => assert.throws(() => new Model(options).train(data), pattern);
  for (const Model of KINDS) {
    refused(
      Model,
      { monotone: { size: "up" } },
      /needs two classes, and these rows have 3/,
      mixed().select({ drop: ["note"] }),
    );
    const plain = two.select({ drop: ["note"] });
    refused(Model, { monotone: { sise: "up" } }, /"sise" is not a feature/, plain);
    refused(Model, { monotone: { colour: "up" } }, /"colour" is not a number, a date, or yes and no/, plain);
    refused(Model, { monotone: { size: "higher" } }, /"up" or "down"/, plain);
    refused(Model, { monotone: { size: "up", SIZE: "down" } }, /named twice/, plain);
    refused(
      Model,
      { monotone: { size: "up" }, derive: { half: "size / 2", less: "-half" } },
      /"half" is derived from "size"/,
      plain,
    );
    refused(Model, { maxFeatures: 0 }, /maxFeatures must be a whole number/);
    refused(Model, { maxFeatures: 2, numeric: "counts" }, /counts/);
  }
  refused(LogisticRegression, { monotone: { size: "up" }, eta: 0.1 }, /eta or monotone/);
  refused(LogisticRegression, { monotone: { size: "up" }, interactions: [["size", "flag"]] }, /in an interaction/);
  refused(AdditiveModel, { maxFeatures: 1, pairs: [["size", "flag"]] }, /2 features, and maxFeatures is only 1/);
});

Deno.test("costs cannot turn the directions round, and a direction that the rows go clearly against is named", async () => {
  const rows = wavy(600, 14);
  for (const Model of KINDS) {
    const options = { monotone: { a: "up" }, costs: { no: 2 } };
    assert.throws(() => new Model(options).train(rows), /costs make "no" the positive class/);
    const warningsOf = async (more) =>
      String((await withWarnings(() => new Model({ ...options, ...more }).train(rows)))[1]);
    assert.equal(await warningsOf({ positive: "yes" }), "");
    assert.match(
      await warningsOf({ positive: "no", maxFeatures: 2 }),
      /"a" is to go "up", but in these rows the probability of "no" falls/,
    );
  }
  const smokers = range(400).map((i) => ({
    smoker: i % 2 ? "yes" : "no",
    y: i % 10 < 7 === (i % 2 === 1) ? "sick" : "well",
  }));
  assert.match(
    String((await withWarnings(() => new LogisticRegression({ monotone: { smoker: "up" } }).train(smokers)))[1]),
    /"well" falls/,
  );
});

Deno.test("with pairs too, the effects show where the rows pull the other way, and nowhere else", () => {
  const data = simulated(8000, 3, 15, (x) => (x(0) < 0.5 ? 1.5 * x(0) : 1.5 - 1.5 * x(0)) + 0.7 * x(0) * x(1) + x(2));
  const model = new AdditiveModel({ monotone: { x0: "up", x2: "up" }, pairs: [["x0", "x1"], ["x1", "x2"]] }).train(
    data,
  );
  const held = [...model.effects()].filter(({ monotone, value }) => monotone && Math.abs(value) < 1.5);
  assert.ok(held.length >= 3 && held.every(({ term, value }) => term === "x0" && value > -0.3), JSON.stringify(held));
});

Deno.test("a command says what it chose", async () => {
  const folder = folderWith({ "t.csv": csvOf([...simulated(300, 6, 16, (x) => 2 * x(1) - 2 * x(4))]) });
  assert.match(
    (await task(folder, "gam", "t.csv", "--max-features", "2")).stdout,
    /^The features chosen on all training rows: "x1", "x4"\.\n\nAccuracy/,
  );
  const { l1, weightsKept } = JSON.parse((await task(folder, "lr", "t.csv", "--l1", "30", "--json")).stdout);
  assert.deepEqual([l1, weightsKept], [30, 2]);
});
