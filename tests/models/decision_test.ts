// Decision rules, for every model.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import {
  crossValidate,
  evaluate,
  LDA,
  loadModel,
  LogisticRegression,
  NaiveBayes,
  readCsv,
  saveModel,
  seededRandom,
} from "classlab";
import { modelFrom } from "classlab/predict";
import { Reporter } from "../../lib/core/reporter.ts";
import { thresholdFor } from "../../lib/models/decision/goal.ts";
import {
  assertClose,
  fileWith,
  parsedFileOf,
  probabilities,
  ROOT,
  sample,
  SEEDED,
  withWarnings,
} from "../support/helpers.ts";
import { inChunks, MODELS } from "../support/tables.ts";

const churn = await readCsv(join(ROOT, "input/churn.csv"), { drop: ["customer"] });
const [iris] = await sample("iris");
const above = (model, label, other, threshold) =>
  model.predictProba(churn).column(label).map((p) => p > threshold ? label : other);
const figuresOf = (result) => [...result.perClass].find((row) => row.class === "Yes");

for (const blank of MODELS) {
  Deno.test(`${blank.name} decides by its rule, also from a file, a stream and classlab/predict`, async () => {
    const plain = blank.untrained().train(churn);
    const trained = (options) => blank.withOptions(options).train(churn);
    assert.deepEqual(trained({ costs: { Yes: 5 } }).predictAll(churn), above(plain, "Yes", "No", 1 / 6));
    assert.deepEqual(trained({ positive: "No", threshold: 0.9 }).predictAll(churn), above(plain, "No", "Yes", 0.9));
    assertClose(trained({ balanced: true }).threshold, 125 / 900);

    const tuned = trained({ goal: "f1", calibrate: true });
    const labels = above(tuned, "Yes", "No", tuned.threshold);
    const path = fileWith("m.json", "");
    await saveModel(tuned, path);
    const alone = modelFrom(parsedFileOf(tuned));
    for (const model of [tuned, await loadModel(path), alone]) assert.deepEqual(model.predictAll([...churn]), labels);
    assert.deepEqual([alone.positive, alone.threshold], ["Yes", tuned.threshold]);
    assertClose((await tuned.untrained().trainStream(inChunks(churn, 250))).threshold, tuned.threshold, 1e-4);
  });
}

Deno.test("with any matrix of costs, the class of least expected cost is chosen", () => {
  const all = probabilities(new NaiveBayes().train(iris), iris);
  const row = fc.array(fc.integer({ min: 1, max: 1000 }), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(fc.tuple(row, row, row), (rows) => {
      const costs = rows.map((own, k) => own.with(k, 0));
      const model = new NaiveBayes({ costs }).train(iris);
      model.predictAll(iris).forEach((label, i) => {
        const expected = costs.map((_, k) => all[i].reduce((total, p, actual) => total + p * costs[actual][k], 0));
        assertClose(expected[model.classes.indexOf(label)], Math.min(...expected));
      });
    }),
    { ...SEEDED, numRuns: 20 },
  );
});

Deno.test("a goal is about met on rows that the model has not seen, or the user is told", async () => {
  const recall = figuresOf(crossValidate(new LDA({ goal: { recall: 0.8 } }), churn)).recall;
  assert.ok(Math.abs(recall - 0.8) < 0.05, String(recall));
  const precision = figuresOf(crossValidate(new LDA({ goal: { precision: 0.4 } }), churn)).precision;
  assert.ok(Math.abs(precision - 0.4) < 0.05, String(precision));
  const [, warnings] = await withWarnings(() => new LDA({ goal: { precision: 1 } }).train(churn));
  assert.match(warnings.join(), /No threshold has a precision .* of 100/);
});

Deno.test("calibration undoes counting one clue five times, and costs act on what it gives", () => {
  const random = seededRandom(3);
  const rows = Array.from({ length: 4000 }, (_, i) => {
    const x = random.normal() + i % 2;
    return { a: x, b: x, c: x, d: x, e: x, y: i % 2 ? "p" : "n" };
  });
  const model = new NaiveBayes({ calibrate: true, costs: { p: 3 } }).train(rows);
  const at = (x) => ({ a: x, b: x, c: x, d: x, e: x });
  // The true log-odds are x - 0.5, and a probability of 1/4 lies at x = -0.6.
  for (const x of [-1, 0.5, 2]) assertClose(model.predictProba(at(x)).row(0).p, 1 / (1 + Math.exp(0.5 - x)), 0.04);
  assert.deepEqual([model.predict(at(-0.9)), model.predict(at(-0.3))], ["n", "p"]);
});

Deno.test("on noise, no tuned rule looks better than chance", () => {
  const random = seededRandom(5);
  const noise = () =>
    Array.from({ length: 200 }, () => ({
      ...Object.fromEntries(Array.from({ length: 25 }, (_, j) => [`x${j}`, random.normal()])),
      y: random.uniform() < 0.3 ? "p" : "n",
    }));
  for (const options of [{ goal: "f1" }, { goal: "cost", balanced: true }, { calibrate: true, balanced: true }]) {
    const figures = Array.from(
      { length: 8 },
      () => crossValidate(new LDA(options), noise(), { folds: 4 }).balancedAccuracy,
    );
    assert.ok(figures.reduce((a, b) => a + b) / 8 < 0.53, String(figures));
  }
});

Deno.test("an evaluation has the cost of its mistakes, and the model's positive class", () => {
  const result = evaluate(new LDA({ positive: "No", costs: { Yes: { No: 7 }, No: 2 } }).train(churn), churn);
  const [[, alarms], [misses]] = result.confusion;
  assertClose(result.cost, (7 * misses + 2 * alarms) / 900);
  assert.match(String(result.gains()), /No as positive/);
  assert.equal(evaluate(new LDA().train(churn), churn).cost, undefined);
});

Deno.test("reasons name the column and the value, the strongest first", () => {
  const model = new LogisticRegression().train(churn);
  const row = { ...churn.row(0), "support calls": 9, "months": 25, "contract": "Monthly" };
  const { prediction, ...reasons } = model.why(row, 2).row(0);
  assert.deepEqual([prediction, ...Object.values(reasons)], [
    "Yes",
    "support calls is 9 (for Yes)",
    "contract is Monthly (for Yes)",
  ]);
});

Deno.test("options that contradict each other or the data are clear errors", () => {
  const cases = [
    [{ threshold: 0.3 }, iris, /threshold needs two classes, and there are 3/],
    [{ goal: "f1" }, iris, /goal needs two classes/],
    [{ positive: "Maybe" }, churn, /no class "Maybe". The classes are "No", "Yes"/],
    [{ costs: { Maybe: 2 } }, churn, /no class "Maybe"/],
    [{ costs: { Yes: -1 } }, churn, /costs of 0 or more/],
    [{ costs: [[0, 1]] }, churn, /needs 2 rows of 2/],
    [{ costs: [[2, 1], [1, 0]] }, churn, /would cost more than being wrong/],
    [{ threshold: 1.5 }, churn, /from 0 to 1/],
    [{ threshold: 0.2, goal: "f1" }, churn, /threshold or goal, not both/],
    [{ balanced: true, costs: { Yes: 2 } }, churn, /costs or balanced, not both/],
    [{ goal: "cost" }, churn, /needs costs/],
  ];
  for (const [options, data, message] of cases) assert.throws(() => new NaiveBayes(options).train(data), message);
});

Deno.test("a goal's threshold lies halfway between the last row that it flags and the first that it does not", () => {
  const chances = [0.1, 0.8, 0.3, 0.9, 0.6];
  const logs = Float64Array.from([...chances.map((p) => 1 - p), ...chances], Math.log);
  const held = {
    logs,
    ownLogs: logs,
    classes: [0, 1, 0, 1, 1],
    weights: new Float64Array(5).fill(1),
  };
  const thresholdOf = (goal) => thresholdFor(goal, held, [0, 1], undefined, new Reporter());
  assertClose([thresholdOf("f1"), thresholdOf({ recall: 0.6 })], [(0.6 + 0.3) / 2, (0.8 + 0.6) / 2]);
});
