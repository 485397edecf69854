import assert from "node:assert/strict";
import * as fc from "fast-check";
import {
  compare,
  crossValidate,
  evaluate,
  evaluateStream,
  LDA,
  learningCurve,
  LogisticRegression,
  NaiveBayes,
  plot,
  readCsv,
  split,
} from "classlab";
import { Reporter } from "../../lib/core/reporter.ts";
import { runAsync } from "../../lib/core/task.ts";
import { stratifiedFolds } from "../../lib/data/splits.ts";
import { crossValidation } from "../../lib/evaluate/cross_validation.ts";
import { averagePrecision } from "../../lib/evaluate/curves.ts";
import { Evaluation } from "../../lib/evaluate/evaluation.ts";
import { totalsOf } from "../../lib/evaluate/totals.ts";
import { runTrial } from "../../lib/evaluate/trials.ts";
import { extent, range, sum } from "../../lib/math/vectors.ts";
import {
  assertClose,
  cells,
  fixturePath,
  probabilities,
  reference,
  sample,
  SEEDED,
  withWarnings,
} from "../support/helpers.ts";
import { inChunks, mixed } from "../support/tables.ts";

const [[train, test], zoo, [iris]] = await Promise.all(["titanic", "zoo", "iris"].map(sample));
const model = new NaiveBayes().train(train);
const result = evaluate(model, test);

Deno.test("the figures on titanic are scikit-learn's", () => {
  const expected = reference("peers").naiveBayesOnTitanic;
  for (const name of ["kappa", "balancedAccuracy", "logLoss"]) assertClose(result[name], expected[name], 1e-8, name);
  for (const name of ["precision", "recall", "F1"]) assertClose(result.perClass.column(name), expected[name]);
  assertClose(averagePrecision(result.precisionRecall()), expected.averagePrecision, 1e-4);
  assertClose(result.interval, [0.726500, 0.805507], 1e-5); // statsmodels' Wilson interval for 335 of 436
  assert.equal(result.mistakes.length, 436 - 335);
  assert.deepEqual(evaluate(model, test.X, test.Y.toArray()).confusion, result.confusion);
});

const areaUnder = (curve) =>
  sum(cells(curve).map(([, x, y], i, all) => i && (x - all[i - 1][1]) * (y + all[i - 1][2]) / 2));

Deno.test("AUC is the chance that a positive outranks a negative of its fold, and is the area under the curve", () => {
  const row = fc.record({ score: fc.nat(4), y: fc.nat(1), weight: fc.integer({ min: 1, max: 3 }), fold: fc.nat(2) });
  fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 30, size: "max" }), fc.boolean(), (all, hasFolds) => {
      const folds = hasFolds ? range(3).map((f) => range(all.length).filter((i) => all[i].fold === f)) : undefined;
      const chances = (folds?.map((places) => places.map((i) => all[i])) ?? [all]).flatMap((rows) => {
        const pairs = rows.filter(({ y }) => y).flatMap((p) =>
          rows.filter(({ y }) => !y).map((n) => [p.weight * n.weight, (Math.sign(p.score - n.score) + 1) / 2])
        );
        return pairs.length
          ? sum(pairs.map(([weight, win]) => weight * win)) / sum(pairs.map(([weight]) => weight))
          : [];
      });
      const p = all.map(({ score }) => (score + 1) / 6);
      const outcomes = {
        data: { parts: { weights: Float64Array.from(all, ({ weight }) => weight) } },
        classes: ["n", "p"],
        known: 2,
        actual: Uint8Array.from(all, ({ y }) => y),
        predicted: new Uint16Array(all.length),
        logProbabilities: () => Float64Array.from([...p.map((each) => 1 - each), ...p], Math.log),
        folds,
      };
      const found = new Evaluation("", "", totalsOf(outcomes), {}, outcomes);
      if (chances.length === 0) return assert.equal(found.auc, undefined);
      const mean = sum(chances) / chances.length;
      assertClose([found.auc, found.aucOf("n"), areaUnder(found.roc())], [mean, mean, mean]);
    }),
    { ...SEEDED, numRuns: 200 },
  );
});

Deno.test("cross-validated AUC and average precision are scikit-learn's means over the folds", () => {
  const { auc, averagePrecision: precision } = reference("peers").ldaAcrossFoldsOfTitanic;
  const found = crossValidate(new LDA(), train, { folds: range(train.length).map((i) => i % 4) });
  assertClose([found.auc, areaUnder(found.roc()), averagePrecision(found.precisionRecall())], [auc, auc, precision]);
});

Deno.test("a constant has an AUC of a half in cross-validation, and none where no fold has both classes", async () => {
  const constant = await readCsv(fixturePath("files/const.csv"));
  const models = [new NaiveBayes(), new LogisticRegression(), new LDA()];
  const ranking = compare(models, constant);
  assert.deepEqual(ranking.column("AUC"), [0.5, 0.5, 0.5, 0.5]);
  assert.deepEqual(cells(ranking.results[0].roc()).map((point) => point.slice(1)), [[0, 0], [1, 1]]);
  const oneOut = compare(models, constant, { folds: 60 });
  assert.deepEqual(oneOut.column("AUC"), [null, null, null, null]);
  assert.match(
    `${oneOut.results[0]}${oneOut.results[0].precisionRecall()}`,
    /needs a fold with[^]*No fold has rows both/,
  );
  assert.throws(() => plot.roc(oneOut), /undefined, because it needs a fold/);
  assert.match(String(plot.calibration(oneOut)), /Calibration/);
});

Deno.test("curves name their positive class, and calibration adds up", () => {
  assert.match(String(result.roc()), /Yes as positive/);
  assert.deepEqual(cells(result.roc("No")).at(-1).slice(1), [1, 1]);
  assertClose(cells(result.precisionRecall()).at(-1).slice(1), [1, 181 / 436]);
  assertClose(sum(cells(result.calibration()).map(([, observed, rows]) => observed * rows)), 181);
  assert.throws(() => result.roc("Maybe"), /one of "No", "Yes"/);
});

Deno.test("an undefined figure is undefined, and shown so", () => {
  const onZoo = evaluate(new NaiveBayes().train(zoo[0]), zoo[1]);
  const oneClass = evaluate(model, test.filter((row) => row.survived === "No" && model.predict(row) === "No"));
  assert.deepEqual([onZoo.perClass.row(2).precision, onZoo.perClass.row(2).recall], [null, 0]);
  assert.match(String(onZoo), /undefined[^]*never predicted/);
  assert.deepEqual([oneClass.auc, oneClass.kappa, JSON.parse(JSON.stringify(oneClass)).auc], [
    undefined,
    undefined,
    null,
  ]);
});

Deno.test("a test class that the model lacks counts as wrong", async () => {
  const [odd, warnings] = await withWarnings(() =>
    evaluate(model, [...test.head(2)].map((row, i) => ({ ...row, survived: i ? "Lost" : "yes" })))
  );
  assert.deepEqual([odd.classes, odd.correct, odd.total], [["No", "Yes", "Lost"], 1, 2]);
  assert.match(warnings[0], /no class "Lost"/);
  assert.throws(() => evaluate(model, test.X), /lacks the class column "survived"/);
});

Deno.test("cross-validation learns everything anew from each fold's training rows", () => {
  const data = mixed();
  const folds = range(90).map((i) => i % 4);
  const blank = new LogisticRegression();
  const found = cells(crossValidate(blank, data, { folds }).probabilities);
  for (const fold of range(4)) {
    const byHand = new LogisticRegression().train(data.filter((_, i) => folds[i] !== fold));
    assert.deepEqual(
      found.filter((_, i) => folds[i] === fold),
      probabilities(byHand, data.filter((_, i) => folds[i] === fold)),
    );
  }
  assert.equal(blank.isTrained, false);
});

Deno.test("folds and splits are stratified and seeded", () => {
  fc.assert(
    fc.property(
      fc.array(fc.nat(3), { minLength: 10 }),
      fc.integer({ min: 2, max: 6 }),
      fc.nat(),
      (classes, count, seed) => {
        const folds = stratifiedFolds(classes, count, seed);
        for (const k of range(4)) {
          const [low, high] = extent(
            range(count).map((f) => classes.filter((own, i) => own === k && folds[i] === f).length),
          );
          assert.ok(high - low <= 1);
        }
      },
    ),
    SEEDED,
  );
  const tested = (seed) => cells(split(iris, { test: 0.3, seed }).test);
  assert.deepEqual(tested(4), tested(4));
  assert.notDeepEqual(tested(4), tested(5));
  assert.deepEqual(iris.Y.labels.map((label) => tested(4).filter((row) => row[4] === label).length), [10, 10, 10]);
  assert.throws(() => crossValidate(model, iris, { folds: 101 }), /101 folds cannot be used for 100 rows/);
});

Deno.test("a fold that takes a class's only row is still judged", () => {
  const rows = range(6).map((i) => ({ x: i * i, kind: i ? "usual" : "rare" }));
  assert.equal(crossValidate(new LDA(), rows).confusion[0][1], 1);
  for (const job of [crossValidate, learningCurve]) {
    assert.throws(() => job(new LDA(), rows.slice(1)), /Every training row has the class "usual"/);
  }
});

Deno.test("compare ranks models on the same folds, beside the majority class", () => {
  const ranking = compare([new NaiveBayes(), new LDA()], train, { folds: 5, seed: 2 });
  assert.deepEqual(ranking.column("model"), ["LDA", "Naive Bayes", "Majority class"]);
  assertClose(ranking.baseline.accuracy, 554 / 873);
  assert.deepEqual(ranking.results[0].predictions, crossValidate(new LDA(), train, { folds: 5, seed: 2 }).predictions);
  assertClose(compare([new LDA()], train, { test }).column("accuracy"), [344 / 436, 255 / 436]);
});

Deno.test("a learning curve ends at the cross-validated accuracy", () => {
  const curve = learningCurve(new LDA(), iris, { folds: 5 });
  assert.deepEqual([curve.row(0).rows, curve.column("rows").at(-1)], [6, 80]);
  assertClose(curve.column("test accuracy").at(-1), crossValidate(new LDA(), iris, { folds: 5 }).accuracy);
});

Deno.test("a stream is judged as the whole table is", async () => {
  const streamed = await evaluateStream(model, inChunks(test, 100));
  assert.deepEqual(streamed.confusion, result.confusion);
  assertClose(streamed.logLoss, result.logLoss);
  assert.match(String(streamed), /a stream does not keep/);
  const crossed = (size) =>
    runAsync(runTrial(model, crossValidation(inChunks(train, size), { folds: 3 }, new Reporter())));
  const [a, b] = [await crossed(200), await crossed(900)];
  assert.deepEqual([a.confusion, a.confusion.map(sum)], [b.confusion, [554, 319]]);
});

Deno.test("rows keep their ranking after their probabilities have rounded to 1", () => {
  const lda = new LDA().train([0, 1, 5, 6].map((x) => ({ x })), [0, 0, 1, 1]);
  assert.equal(evaluate(lda, [10, 20, 500, 600].map((x) => ({ x })), [0, 0, 1, 1]).auc, 1);
});
