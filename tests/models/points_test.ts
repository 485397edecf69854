// The points card, read as someone with a pencil would read it.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { AdditiveModel, Dataset, evaluate, loadModel, plot, PointsModel, readCsv, review, saveModel } from "classlab";
import { modelFrom } from "classlab/predict";
import { range, sum } from "../../lib/math/vectors.ts";
import { roundestBetween } from "../../lib/models/points/round_numbers.ts";
import { bestSegments } from "../../lib/models/points/segments.ts";
import { fitWholePoints } from "../../lib/models/points/whole_points.ts";
import {
  assertClose,
  folderWith,
  parsedFileOf,
  probabilities,
  quietly,
  ROOT,
  SEEDED,
  task,
  withWarnings,
} from "../support/helpers.ts";
import { featuresOf, simulated } from "../support/simulated.ts";
import { mixed } from "../support/tables.ts";

const CHURN = join(ROOT, "input/churn.csv");
const churn = await readCsv(CHURN, { drop: ["customer"] });

/** Whether a cell is one of the values on a printed line. */
function isOn(values, cell) {
  return values.split("; ").some((value) => {
    if (cell === null) return value.endsWith("missing");
    if (typeof cell === "string") return value === cell;
    const [first, second] = value.replace(/[$,]/g, "").match(/-?[\d.]+/g)?.map(Number) ?? [];
    if (value.startsWith("under")) return cell < first;
    if (value.endsWith("or less")) return Math.floor(cell) <= first;
    if (/^-?\d+( to -?\d+)?$/.test(value)) return Math.floor(cell) >= first && Math.floor(cell) <= (second ?? first);
    return value.endsWith("or more") ? cell >= first : value === "any value" || (cell >= first && cell < second);
  });
}

/** A row's total, probability and class, from the card's text alone. */
function byPencil(text, row) {
  const byFeature = new Map();
  let feature;
  for (const [, name, values, points] of text.matchAll(/^(\S.*?|) {2,}(\S.*?) {2,}(\d)$/gm)) {
    feature = name || feature;
    byFeature.set(feature, [...byFeature.get(feature) ?? [], { values, points: Number(points) }]);
  }
  const total = sum([...byFeature].map(([name, lines]) => {
    const found = lines.filter(({ values }) => isOn(values, row[name]));
    assert.ok(found.length <= 1, `${name} ${row[name]} is on two lines`);
    return (found[0] ?? lines.find(({ values }) => values.includes("any other"))).points;
  }));
  // The cell in the line for the tens that starts under the heading for the units.
  const lines = text.slice(text.indexOf("\ntotal ") + 1).split("\n");
  const line = lines.find((own) => parseInt(own) === total - total % 10);
  const percent = parseFloat(line.slice(lines[0].indexOf(`+${total % 10}`)).replace(/^[<>]/, "").match(/^\S*/));
  const [, positive, least, negative] = text.match(/Predict "(\w+)" at (\d+) points? or more, and otherwise "(\w+)"/);
  return { total, probability: percent / 100, prediction: total >= Number(least) ? positive : negative };
}

Deno.test("a card's printed points sum to its score, and its table gives the probability and the class", () =>
  quietly(() => {
    const models = [{}, { costs: { Yes: 5 }, calibrate: true }, { positive: "No", maxFeatures: 3 }].map((options) =>
      new PointsModel(options).train(churn)
    );
    const whole = (max) => fc.option(fc.integer({ min: -2, max }), { freq: 8 });
    const anyRow = fc.record({
      contract: fc.constantFrom("Monthly", "One year", "Two years", "New", null),
      plan: fc.constantFrom("Basic", "Plus", "Family", null),
      months: fc.oneof(whole(80), fc.integer({ min: 0, max: 80 }).map((months) => months + 0.5)),
      "monthly bill": fc.option(fc.integer({ min: 0, max: 200 }).map((halves) => halves / 2)),
      "support calls": whole(7),
      autopay: fc.constantFrom("no", "yes", null),
    });
    const check = (model, row) => {
      const { total, probability, prediction } = byPencil(String(model.card()), row);
      const { intercept, slope } = model.fitted.parameters;
      assert.deepEqual([total, prediction], [model.points(row)[0], model.predict(row)]);
      assert.equal(model.scores(row).row(0)[model.positive], intercept + slope * total);
      assert.equal(sum(model.explain(row).reasons.map(({ points = 0 }) => points)), total);
      assertClose(model.predictProba(row).row(0)[model.positive], probability, 1e-3);
    };
    fc.assert(fc.property(fc.constantFrom(...models), anyRow, check), { ...SEEDED, numRuns: 150 });
    for (const row of churn.head(40)) check(models[0], row);
  }));

Deno.test("equal totals have the very same probability, in a long table, a file and classlab/predict", async () => {
  const model = new PointsModel().train(churn);
  const expected = Object.fromEntries([...model.card().totals].map(({ total, probability }) => [total, probability]));
  const ofRows = model.points(churn).map((total) => expected[total]);
  const path = join(folderWith(), "card.json");
  await saveModel(model, path);
  const loaded = await loadModel(path);
  assert.deepEqual(loaded.predictProba(churn).column("Yes"), ofRows);
  assert.deepEqual(modelFrom(parsedFileOf(model)).predictProba([...churn]).map(({ Yes }) => Yes), ofRows);
  assert.equal(String(loaded.card()), String(model.card()));
  assert.equal(review(loaded, churn).holds, true);
});

Deno.test("a card is small, is nearly as good as curves, and finds a true card's bounds", () => {
  const truth = (x) => 1.5 * (x(0) >= 0.5) + (x(1) < -1 ? 2 : 0) + x(2) - 0.5 * x(3) ** 2 - 0.5;
  const [train, test] = [1, 2].map((seed) => simulated(6000, 12, seed, truth));
  const model = new PointsModel({ maxFeatures: 4 }).train(train);
  const lines = [...model.card()];
  assert.deepEqual(featuresOf(model), ["x0", "x1", "x2", "x3"]);
  assert.ok(lines.length <= 24 && lines.every(({ points }) => Number.isInteger(points) && points >= 0 && points <= 9));
  assert.ok(lines.some(({ feature, value }) => feature === "x0" && /^0\.5 /.test(value)), String(model));
  assert.ok(lines.some(({ feature, value }) => feature === "x1" && /^-1 /.test(value)), String(model));
  assert.ok(
    evaluate(model, test).auc >
      evaluate(new AdditiveModel({ pairs: 0, maxFeatures: 4 }).train(train), test).auc - 0.015,
  );
  const { x, y } = plot.effects(model, { features: ["x0"] }).chart.panels[0].marks.find(({ kind }) => kind === "line");
  const at = x.indexOf(0.5);
  assert.ok(y[at] - y[at - 1] > 0.5 && x[at] - x[at - 1] < 1e-4);
});

Deno.test("the points are fitted, and not only rounded", () => {
  // The truth is 2 and 3 points of 0.5 each. The scores that it starts from have them the other way round.
  const rows = range(4).map((i) => [i % 2, i >> 1]);
  const features = [3, 2].map((score, source) => ({
    axis: { source, knots: Float64Array.of(0, 1) },
    direction: 0,
    binOfRow: Uint8Array.from(rows, (row) => row[source]),
    groups: [[0], [1], [2]],
    scores: Float64Array.of(-score / 2, score / 2, 0),
  }));
  const targets = Float64Array.from(rows, ([a, b]) => 1 / (1 + Math.exp(1 - a - 1.5 * b)));
  const { points, slope, intercept } = fitWholePoints(features, { targets, weights: new Float64Array(4).fill(1e6) });
  assertClose([intercept, slope * points[0][1], slope * points[1][1]], [-1, 1, 1.5], 1e-4);
});

Deno.test("ranges are the best that there are, in the order that is asked for", () => {
  const sums = {
    pulls: Float64Array.of(-100, -100, 200, 50, 50),
    curvatures: new Float64Array(5).fill(100),
    weights: new Float64Array(5).fill(400),
  };
  const rules = { mostSegments: 5, leastWeight: 0, charge: 1, direction: 0 };
  const found = (changes) => bestSegments(sums, range(5), { ...rules, ...changes });
  assert.deepEqual(found({}), [[0, 1], [2], [3, 4]]);
  for (const changes of [{ direction: 1 }, { mostSegments: 2 }, { leastWeight: 500 }]) {
    assert.deepEqual(found(changes), [[0, 1], [2, 3, 4]]);
  }
  assert.deepEqual(found({ direction: -1 }), [[0, 1, 2, 3, 4]]);
});

Deno.test("bounds are round", () => {
  const cases = [[0.21, 0.34, 0.3], [-7, 12, 0], [1234, 1999, 1500], [3, 4, 4], [-9, -8, -8], [
    86_000,
    131_000,
    100_000,
  ]];
  for (const [low, high, expected] of cases) assert.equal(roundestBetween(low, high, {}), expected);
  assert.equal(roundestBetween(Date.UTC(2023, 2, 9), Date.UTC(2023, 3, 20), { isTime: true }), Date.UTC(2023, 3));
  assert.equal(roundestBetween(68_000, 70_500, { unit: "s" }), 19 * 3600);
  const number = fc.double({ min: -1e300, max: 1e300, noNaN: true });
  fc.assert(
    fc.property(number, number, (low, high) => {
      fc.pre(low < high);
      const bound = roundestBetween(low, high, {});
      return bound > low && bound <= high;
    }),
    SEEDED,
  );
});

Deno.test("dates, gaps and weights go on a card, text is left out, and noise may leave it empty", async () => {
  const data = mixed(300, ["a", "b"]);
  const [model, warnings] = await withWarnings(() => new PointsModel().train(data));
  assert.match(String(warnings), /no place for text, so it leaves out "note"/);
  assert.ok(evaluate(model, data).accuracy > 0.7);

  const rows = [...churn.head(400)];
  const weighted = new PointsModel().train(rows.map((row) => ({ n: 2, ...row })), { weight: "n" });
  assertClose(probabilities(weighted, rows), probabilities(new PointsModel().train([...rows, ...rows]), rows), 1e-6);

  const blank = Dataset.from(range(40).map((i) => ({ x: i >> 2 & 1, y: i % 4 ? "no" : "yes" })));
  const empty = new PointsModel().train(blank);
  assert.match(String(empty), /No feature earned any points. The probability of "yes" is 25\.0%/);
  assertClose(modelFrom(parsedFileOf(empty)).predictProba({ x: 1 }).yes, 0.25, 1e-6);
});

Deno.test("classlab points prints the card, and compare says what it costs", async () => {
  const folder = folderWith();
  const card = new PointsModel({ maxFeatures: 4 }).train(churn).card();
  const { stdout } = await task(folder, "points", CHURN, "--max-features", "4");
  assert.ok(stdout.startsWith(`${card}\n\nAccuracy: `), stdout);
  const printed = JSON.parse((await task(folder, "points", CHURN, "--max-features", "4", "--json")).stdout);
  assert.deepEqual([printed.card, printed.totals], [card.toJSON(), card.totals.toJSON()]);
  assert.match((await task(folder, "compare", CHURN)).stdout, /points card's simplicity costs/);
  const { stdout: ofThree, stderr } = await task(folder, "compare", "iris");
  assert.doesNotMatch(ofThree + stderr, /card/);
  assert.match((await task(folder, "points", "iris")).stderr, /A points card needs two classes, and these rows have 3/);
});

Deno.test("many labels, and labels that look like the card's own words, can be told apart", async () => {
  const tableOf = (labels) =>
    Dataset.from(
      range(4000).map((i) => ({
        x: labels[i % labels.length],
        y: i % 11 < 1 + 3 * (i % labels.length % 4) ? "yes" : "no",
      })),
      { types: { x: "nominal" } },
    );
  const odd = new PointsModel().train(tableOf(["a", "b", "a; b", "any other or missing"])).card().column("value");
  assert.deepEqual(odd.map((value) => value.replace(/; any other or missing$/, "")), [
    "a",
    "b",
    '"a; b"',
    '"any other or missing"',
  ]);

  const states = range(48).map((i) => `state ${i}`);
  const text = String(new PointsModel().train(tableOf(states)).card());
  assert.deepEqual(text.match(/state \d+/g).sort(), states.toSorted());
  assert.ok(text.split("\n").every((line) => line.length <= 100));
  const [, warnings] = await withWarnings(() => new PointsModel().train(tableOf(range(120).map((i) => `town ${i}`))));
  assert.match(String(warnings), /"x" has too many rare labels for a card/);
});
