// Ranking models, and folds that do not leak.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import {
  compare,
  crossValidate,
  Dataset,
  evaluate,
  LDA,
  LogisticRegression,
  NaiveBayes,
  plot,
  readCsv,
  seededRandom,
} from "classlab";
import { Jackknife, marginBetween } from "../../lib/evaluate/paired.ts";
import { assertClose, cells, reference, ROOT, sample, SEEDED, withWarnings } from "../support/helpers.ts";

const churn = await readCsv(join(ROOT, "input/churn.csv"), { drop: ["customer"] });
const [train, test] = await sample("titanic");
const rowsOf = (length, make) => Array.from({ length }, (_, i) => make(i));

Deno.test("the margin between two models' log-losses is that of scipy's paired t-test", () => {
  const [one, other] = [new LDA(), new LogisticRegression()].map((model) =>
    new Jackknife("logLoss", {}).add(evaluate(model.train(train), test).outcomes).figures()
  );
  assertClose(marginBetween(one, other), reference("inference").pairedMargin, 1e-7);
});

Deno.test("each figure without a row is the figure of the other rows", () => {
  const options = { costs: { Yes: 3 } };
  const model = new LDA(options).train(train);
  const few = test.head(20);
  for (const by of ["logLoss", "cost", "accuracy", "balancedAccuracy", "auc", "f1"]) {
    const expected = rowsOf(20, (left) => evaluate(model, few.filter((_, i) => i !== left))[by]);
    assertClose(new Jackknife(by, options).add(evaluate(model, few).outcomes).figures(), expected, 1e-9, by);
  }
});

Deno.test("the jackknife counts a row of weight 3 as three rows", () => {
  const options = { costs: { Yes: 3 } };
  const model = new LDA(options).train(train);
  const rows = rowsOf(20, (i) => ({ ...test.row(i), times: 1 + i % 3 }));
  const writtenOut = (some) => some.flatMap((row) => rowsOf(row.times, () => row));
  const { outcomes } = evaluate(model, Dataset.from(rows, { target: train.target, weight: "times" }));
  for (const by of ["logLoss", "cost", "accuracy", "balancedAccuracy", "auc", "f1"]) {
    const expected = rowsOf(20, (left) => evaluate(model, writtenOut(rows.toSpliced(left, 1)))[by]);
    assertClose(new Jackknife(by, options).add(outcomes).figures(), expected, 1e-9, by);
  }
});

Deno.test("the jackknife leaves out a whole group at a time", () => {
  const groupOf = (i) => i % 8;
  const rows = rowsOf(64, (i) => ({ family: `f${groupOf(i)}`, ...train.row(i) }));
  const result = crossValidate(new NaiveBayes(), rows, { groups: "family", folds: 4 });
  const isRight = rows.map((row, i) => row[train.target] === result.predictions[i]);
  const expected = rowsOf(8, (left) => isRight.filter((right, i) => right && groupOf(i) !== left).length / 56);
  assert.ok(new Set(expected).size > 1);
  assertClose(new Jackknife("accuracy", {}).add(result.outcomes).figures(), expected);
});

Deno.test("with 2% positives, the model that knows something leads, and guessing is behind", () => {
  const random = seededRandom(2);
  const rows = rowsOf(3000, (i) => ({ x: random.normal() + (i % 50 ? 0 : 1.2), y: i % 50 ? "ok" : "fraud" }));
  const ranking = compare([new LogisticRegression({ l2: 1e4 }), new LogisticRegression(), new LDA()], rows);
  assert.deepEqual(ranking.column("model").slice(2), ["Logistic regression (l2 10000)", "Majority class"]);
  assert.deepEqual([ranking.by, ranking.beatsGuessing, ranking.asGood.length], ["logLoss", true, 2]);
  assert.equal(compare([new LDA()], rows, { by: "accuracy" }).beatsGuessing, false);
});

Deno.test("on noise no model beats guessing, by any figure", () => {
  const random = seededRandom(4);
  const rows = rowsOf(400, (i) => ({ a: random.normal(), b: random.normal(), y: i % 4 ? "n" : "p" }));
  for (const options of [{}, { by: "auc" }, { by: "f1" }, { costs: { p: 6 } }]) {
    assert.match(
      String(compare([new LDA({ goal: "f1" }), new NaiveBayes()], rows, options)),
      /No model beats guessing/,
    );
  }
});

Deno.test("with costs, models are ranked by them, beside the cheapest single answer", () => {
  const ranking = compare([new LDA(), new LDA({ costs: { Yes: 9 } })], churn);
  assert.deepEqual(ranking.column("model"), ["LDA (costs {Yes: 9})", "Always Yes", "LDA"]);
  assertClose(ranking.baseline.cost, 775 / 900);
  assert.equal(compare([new LDA()], churn, { costs: { Yes: 9 } }).results[0].cost, ranking.results[0].cost);
  assert.throws(() => compare([new LDA()], churn, { by: "cost" }), /needs costs/);
  assert.throws(() => compare([2, 3].map((Yes) => new LDA({ costs: { Yes } })), churn), /different costs/);
});

Deno.test("groups stop a model from recognising a customer", () => {
  const random = seededRandom(6);
  const rows = rowsOf(100, (c) => {
    const y = random.uniform() < 0.5 ? "a" : "b";
    return rowsOf(6, () => ({ customer: `c${c}`, street: `s${c}`, y }));
  }).flat();
  const options = { types: { street: "nominal" } };
  assert.ok(crossValidate(new NaiveBayes(), rows, options).accuracy > 0.95);
  assert.ok(crossValidate(new NaiveBayes(), rows, { ...options, groups: "customer" }).accuracy < 0.65);
  assert.throws(
    () => crossValidate(new LDA(), rows, { groups: "customer", folds: 101 }),
    /100 groups, which is too few/,
  );
  assert.throws(() => crossValidate(new LDA(), rows, { groups: "y" }), /is the class column/);
});

Deno.test("no group is in two folds, and every row is tested once", () =>
  fc.assert(
    fc.property(fc.array(fc.nat(12), { minLength: 20, maxLength: 60 }), (more) => {
      const groups = [0, 1, 2, 3, ...more];
      const rows = groups.map((g, i) => ({ g, x: i * 7 % 5, y: `k${i % 2}` }));
      const { folds } = crossValidate(new NaiveBayes(), rows, { groups: "g", folds: 3 }).outcomes;
      assert.equal(folds.flatMap((own) => [...new Set(own.map((row) => groups[row]))]).length, new Set(groups).size);
      assert.deepEqual(folds.flat().sort((a, b) => a - b), [...groups.keys()]);
    }),
    SEEDED,
  ));

Deno.test("folds by time test each span with a model of the rows before it", async () => {
  // The rows are out of order, 30 to a month.
  const monthOf = (i) => i * 7 % 4;
  const rows = rowsOf(120, (i) => ({ ...churn.row(i), month: `2024-0${1 + monthOf(i)}` }));
  const options = { target: "churned", drop: ["month"], time: "month", folds: 3 };
  const result = crossValidate(new NaiveBayes(), rows, options);
  assert.deepEqual(result.rows, [...rows.keys()].filter((i) => monthOf(i) > 0));
  const all = Dataset.from(rows, { target: "churned", drop: ["month"] });
  const modelBefore = (month) => new NaiveBayes().train(all.filter((_, i) => monthOf(i) < month));
  const expected = result.rows.map((i) => modelBefore(monthOf(i)).predictProba(all.row(i)).row(0).Yes);
  assertClose(result.probabilities.column("Yes"), expected);
  for (const { row, actual } of result.mistakes) assert.equal(rows[row].churned, actual);

  const [gappy, warnings] = await withWarnings(() =>
    crossValidate(new NaiveBayes(), rows.with(1, { ...rows[1], month: null }), options)
  );
  assert.deepEqual([gappy.total, warnings], [89, ['Warning: Left out of the folds: 1 row without a "month".']]);
  assert.throws(() => crossValidate(new LDA(), churn, { time: "plan" }), /no dates or numbers/);
});

Deno.test("a fold by time does not train on earlier rows of a group that it tests", () => {
  // Each customer has a row in two months running, so half of a month's rows are of customers whom the next one has too.
  const monthOf = (i) => Math.floor(i / 40);
  const customerOf = (i) => i % 20 + 20 * (monthOf(i) + Math.floor(i % 40 / 20));
  const rows = rowsOf(120, (i) => ({ ...churn.row(i), month: monthOf(i), customer: `c${customerOf(i)}` }));
  const options = { target: "churned", drop: ["month"], time: "month", groups: "customer", folds: 2 };
  const result = crossValidate(new NaiveBayes(), rows, options);
  const all = Dataset.from(rows, { target: "churned", drop: ["month", "customer"] });
  const modelFor = (month) => {
    const tested = new Set([...rows.keys()].filter((i) => monthOf(i) === month).map(customerOf));
    const earlier = all.filter((_, i) => monthOf(i) < month && !tested.has(customerOf(i)));
    assert.equal(earlier.length, 40 * month - 20);
    return new NaiveBayes().train(earlier);
  };
  const expected = rowsOf(80, (i) => modelFor(monthOf(40 + i)).predictProba(all.row(40 + i)).row(0).Yes);
  assertClose(result.probabilities.column("Yes"), expected);
});

Deno.test("the gains and the threshold's stops are those of counting the rows", () => {
  const result = evaluate(new LDA({ costs: { Yes: 4 } }).train(churn), churn);
  const chances = result.probabilities.column("Yes");
  const flagged = (bar) => [...churn].filter((_, i) => chances[i] > bar).map(({ churned }) => churned);
  const caught = (bar) => flagged(bar).filter((label) => label === "Yes").length;
  const [bar, ...point] = cells(result.gains())[100];
  assertClose(point, [flagged(bar - 1e-12).length / 900, caught(bar - 1e-12) / 125]);

  const { stops, chosen } = plot.threshold(result).chart.slider;
  const countsAt = (stop) => stops[stop].marks[0].texts.map((row) => row.map((text) => parseInt(text)));
  assert.deepEqual([chosen, countsAt(chosen)], [20, [...result.confusion]]);
  assert.deepEqual(countsAt(35)[1], [125 - caught(0.35), caught(0.35)]);
  assert.match(stops[chosen].label, new RegExp(`cost ${result.cost.toFixed(4).replace(/0+$/, "")}$`));
});
