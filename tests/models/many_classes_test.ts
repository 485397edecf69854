// With 1,000 classes, rows are worked through in blocks.
import assert from "node:assert/strict";
import { crossValidate, evaluate, LogisticRegression, NaiveBayes } from "classlab";
import { range } from "../../lib/math/vectors.ts";
import { arff, assertClose, cells, quietly } from "../support/helpers.ts";

const K = 1000;

/** Row i is of class i % 1000, and has that class's own word once. */
function wordTable(rows) {
  const header = `@relation r\n${range(K).map((j) => `@attribute w${j} numeric\n`).join("")}@attribute c {${
    range(K)
  }}\n@data\n`;
  return arff(header + range(rows).map((i) => `{${i % K} 1,${K} ${i % K}}\n`).join(""));
}

Deno.test("540,000 rows of counts are labelled, though their scores would pass 4 GiB", async () => {
  const model = new NaiveBayes({ numeric: "counts" }).train(await wordTable(K));
  const labels = model.predictAll(await wordTable(540_000));
  assert.ok(labels.length === 540_000 && labels.every((label, i) => label === String(i % K)));
});

Deno.test("figures come out right where the probabilities are too many to keep", async () => {
  const data = await wordTable(18 * K);
  const blank = new NaiveBayes({ numeric: "counts" });
  // With n training rows to a class, its word is n + 1 times as likely there as in each of the other 999.
  const tested = evaluate(blank.untrained().train(data), data);
  assertClose([tested.accuracy, tested.logLoss], [1, -Math.log(19 / (19 + 999))]);
  const crossed = crossValidate(blank, data, { folds: range(18 * K).map((i) => Math.floor(i / K) % 2) });
  assert.deepEqual(cells(crossed.roc("999")).map((point) => point.slice(1)), [[0, 0], [0, 1], [1, 1]]);
  assertClose([crossed.accuracy, crossed.logLoss, crossed.auc], [1, -Math.log(10 / (10 + 999)), 1]);
});

Deno.test("a gradient adds up over blocks of rows", async () => {
  const model = await quietly(async () =>
    new LogisticRegression({ numeric: "counts", eta: 1e-4, maxIterations: 1 }).train(await wordTable(5 * K))
  );
  // From weights of 0 every p is a half. A class has 5 rows of its own word, and 5 of each other word.
  const x = Math.log(2);
  const weights = model.weightsOf("999");
  assertClose(["w999", "w0", "bias"].map((name) => 1e4 * weights.get(name)), [2.5 * x, -2.5 * x, 2.5 - 999 * 2.5]);
  assert.equal(cells(model.scores(await wordTable(1)))[0].length, K);
});
