// Large tables' folds share sums and starting points. They must give what a plain loop over the folds gives.
import assert from "node:assert/strict";
import { crossValidate, Dataset, evaluate, LDA, LogisticRegression, NaiveBayes, seededRandom } from "classlab";
import { Reporter } from "../../lib/core/reporter.ts";
import { runSync } from "../../lib/core/task.ts";
import { range, sum } from "../../lib/math/vectors.ts";
import { SUMS } from "../../lib/passes/sums.ts";
import { TALLY } from "../../lib/passes/tally.ts";
import { assertClose, quietly } from "../support/helpers.ts";

const { normal, uniform } = seededRandom(8);
const FOLDS = 4;
const rows = range(24_000).map((i) => {
  const k = Math.floor(3 * uniform());
  return {
    far: 1e6 + k + normal(),
    gappy: uniform() < 0.1 || i % FOLDS === 0 ? null : normal() - k,
    colour: uniform() < 0.05 ? null : ["red", "green", "blue"][Math.floor(uniform() * (1 + k))],
    class: `c${k}`,
  };
});
const folds = rows.map((_, i) => i % FOLDS);
const data = Dataset.from(rows);

function plainLoss(model) {
  const lossOf = (fold) => {
    const trained = model.untrained().train(rows.filter((_, i) => folds[i] !== fold));
    return evaluate(trained, rows.filter((_, i) => folds[i] === fold)).logLoss;
  };
  return sum(range(FOLDS).map(lossOf)) / FOLDS;
}

/** How many rows the passes of one kind are shown. */
function rowsSeen(pass, work) {
  const { answer } = pass;
  let seen = 0;
  pass.answer = (question, batch, ...rest) => {
    seen += batch.rows;
    return answer(question, batch, ...rest);
  };
  try {
    work();
  } finally {
    pass.answer = answer;
  }
  return seen;
}

for (const [model, pass] of [[new NaiveBayes(), TALLY], [new LDA(), SUMS]]) {
  Deno.test(`${model.name}: all folds come from one pass`, () => {
    assertClose(crossValidate(model, data, { folds }).logLoss, plainLoss(model), 1e-10);
    assert.equal(rowsSeen(pass, () => crossValidate(model, data, { folds })), rows.length);
  });
}

Deno.test("a fold that needs more than sums reads its own rows", () => {
  const model = new NaiveBayes({ density: "kernel" });
  assertClose(crossValidate(model, data, { folds }).logLoss, plainLoss(model), 1e-10);
});

Deno.test("logistic folds that start from the first one's weights end at their own optimum", () => {
  const model = new LogisticRegression();
  assertClose(crossValidate(model, data, { folds }).logLoss, plainLoss(model), 1e-6);
  const warm = model.untrained();
  runSync(warm.training(data, new Reporter(), { warmStart: model.train(data).fitted.parameters }));
  assert.equal(warm.runs[0].iterations, 1);
});

Deno.test("folds by time are not summed, since they train on only some of the others", async () => {
  const timed = rows.map((row, i) => ({ month: folds[i], ...row }));
  const result = crossValidate(new NaiveBayes(), timed, { time: "month", drop: ["month"], folds: FOLDS - 1 });
  const lossOf = (month) => {
    const trained = new NaiveBayes().train(rows.filter((_, i) => folds[i] < month));
    return quietly(() => evaluate(trained, rows.filter((_, i) => folds[i] === month)).logLoss);
  };
  assertClose(result.logLoss, sum([await lossOf(1), await lossOf(2), await lossOf(3)]) / 3, 1e-10);
});
