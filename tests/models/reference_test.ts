import assert from "node:assert/strict";
import { evaluate, LDA, LogisticRegression, NaiveBayes, QDA } from "classlab";
import { assertClose, cells, probabilities, reference, sample, withWarnings } from "../support/helpers.ts";

function assertPredicts(model, test, expected, tolerance) {
  const result = evaluate(model, test);
  assertClose(probabilities(model, test.X), expected.probabilities, tolerance);
  assert.deepEqual(model.predictAll(test.X), expected.predictions);
  assert.deepEqual([result.correct, result.confusion], [expected.correct, expected.confusion]);
  if (expected.auc) assertClose(result.auc, expected.auc, 1e-9);
}

for (const name of ["tennis", "zoo", "iris", "titanic"]) {
  const expected = reference(name);
  const [train, test] = await sample(name);

  Deno.test(`Naive Bayes on ${name} has the reference counts, scores and probabilities`, () => {
    const model = new NaiveBayes().train(train.X, train.Y);
    const { classCounts, features, logScores } = expected.naiveBayes;
    const [first, ...counts] = cells(model.counts());
    assert.deepEqual(first.slice(2), classCounts);
    for (const [feature, { values, countsByClass, means, variances }] of Object.entries(features)) {
      if (values) {
        const lines = values.map((value, v) => [feature, value, ...countsByClass.map((line) => line[v])]);
        assert.deepEqual(counts.filter(([own]) => own === feature), lines);
      } else {
        const bells = [...model.gaussians()].filter((row) => row.feature === feature);
        assertClose([bells.map((row) => row.mean), bells.map((row) => row.variance)], [means, variances]);
      }
    }
    assertClose(cells(model.scores(test)), logScores);
    assertPredicts(model, test, expected.naiveBayes, 1e-9);
  });

  Deno.test(`the logistic optimum on ${name} is scikit-learn's`, () => {
    const model = new LogisticRegression().train(train);
    assert.equal(model.stop, "converged");
    assertPredicts(model, test, expected.logistic, 1e-5);
  });

  if (expected.lda) {
    Deno.test(`LDA on ${name} is scikit-learn's`, () => {
      const model = new LDA().train(train);
      assert.equal(model.shrinkage, 0);
      assertPredicts(model, test, expected.lda, 1e-8);
    });
  }

  if (expected.gradientAscent) {
    Deno.test(`gradient ascent on ${name} takes the lab's every step, without a warning`, async () => {
      const { eta, columns, runs } = expected.gradientAscent;
      const model = new LogisticRegression({ eta });
      const [steps, warnings] = await withWarnings(() => [...model.steps(train)]);
      assert.deepEqual(warnings, []);
      assert.deepEqual(steps.map((step) => step.class), runs.flatMap((run) => run.delta.map(() => run.positive)));
      for (const run of runs) {
        const own = steps.filter((step) => step.class === run.positive);
        for (const field of ["delta", "l1Norm", "logLikelihood"]) {
          assertClose(own.map((step) => step[field]), run[field]);
        }
        assert.deepEqual([...own[0].weights.keys()], columns);
        const weights = [own[0].weights, own[1].weights, own.at(-1).weights, model.weightsOf(run.positive)];
        assertClose(weights.map((map) => [...map.values()]), [
          run.weightsAfter1,
          run.weightsAfter2,
          run.finalWeights,
          run.finalWeights,
        ]);
      }
      assertPredicts(model, test, expected.gradientAscent, 1e-9);
      assert.deepEqual(probabilities(model.untrained().train(train), test), probabilities(model, test));
    });
  }
}

Deno.test("maximum likelihood on titanic has statsmodels' coefficient table", async () => {
  const expected = reference("titanic").logisticUnpenalised;
  const [train, test] = await sample("titanic");
  const model = new LogisticRegression({ l2: 0 }).train(train);
  const table = model.coefficients();
  assert.deepEqual(table.column("column"), expected.columns);
  assertClose(["coefficient", "standard error"].map((name) => table.column(name)), [
    expected.coefficients,
    expected.standardErrors,
  ], 1e-6);
  assertClose(table.column("p").map(Math.log), expected.pValues.map(Math.log), 1e-4);
  assertClose(
    table.column("95% high"),
    expected.coefficients.map((b, j) => Math.exp(b + 1.959964 * expected.standardErrors[j])),
    1e-5,
  );
  assertClose(model.history.at(-1).logLikelihood, expected.logLikelihood);
  assertPredicts(model, test, expected, 1e-5);
});

const peers = reference("peers");

Deno.test("QDA on iris is scikit-learn's", async () => {
  const [train, test] = await sample("iris");
  assertClose(probabilities(new QDA().train(train), test), peers.qdaIris, 1e-8);
});

Deno.test("LDA's means, covariance and discriminants on iris are scikit-learn's", async () => {
  const model = new LDA().train((await sample("iris"))[0]);
  const { means, covariance, explained } = peers.ldaIris;
  assertClose(model.classes.map((label) => model.means().column(label).slice(1)), means);
  assertClose(cells(model.covariance()).map((row) => row.slice(1)), covariance);
  assertClose(model.explained, explained);
});

Deno.test("columns of counts give scikit-learn's multinomial, and its logistic model of ln(1 + count)", () => {
  const { rows, classes, naiveBayes, logistic } = peers.counts;
  const X = rows.map((row) => Object.fromEntries(row.map((count, j) => [`w${j}`, count])));
  assertClose(probabilities(new NaiveBayes({ numeric: "counts" }).train(X, classes), X), naiveBayes);
  assertClose(probabilities(new LogisticRegression({ numeric: "counts" }).train(X, classes), X), logistic, 1e-5);
});
