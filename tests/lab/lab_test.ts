// The plain algorithms give the reference results, and the tuned models give theirs.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { LogisticRegression, NaiveBayes } from "classlab";
import { ascendPlainly, ASCENT_STEPS, classifyByWeights, trainByAscent } from "../../lib/lab/gradient_ascent.ts";
import { classifyByCounts, countRows, NAIVE_BAYES_STEPS } from "../../lib/lab/naive_bayes.ts";
import { range } from "../../lib/math/vectors.ts";
import { arff, assertClose, cells, probabilities, quietly, reference, sample, SEEDED } from "../support/helpers.ts";

function labTable(data) {
  const features = data.X.attributes.map(({ name, values }) => ({ name, labels: values }));
  return { features, classes: data.Y.labels, X: cells(data.X), Y: data.Y.toArray() };
}

const tennis = labTable((await sample("tennis"))[0]);

for (const name of ["tennis", "zoo"]) {
  const [train, test] = (await sample(name)).map(labTable);
  const { naiveBayes, gradientAscent } = reference(name);

  Deno.test(`plain Naive Bayes gives the reference on ${name}`, () => {
    const results = test.X.map((x) => classifyByCounts(countRows(train), x));
    assert.deepEqual(results.map(({ label }) => label), naiveBayes.predictions);
    assertClose(results.map(({ scores }) => scores), naiveBayes.logScores);
    assertClose(results.map((result) => result.probabilities), naiveBayes.probabilities);
  });

  Deno.test(`plain gradient ascent gives the reference on ${name}`, () => {
    for (const { positive, delta, finalWeights } of gradientAscent.runs) {
      const iterations = ascendPlainly(train, positive, 0.1);
      assertClose([iterations.map((each) => each.delta), iterations.at(-1).weights], [delta, finalWeights]);
    }
    const classifiers = trainByAscent(train, 0.1);
    const results = test.X.map((x) => classifyByWeights(train, classifiers, x));
    assert.deepEqual(results.map(({ label }) => label), gradientAscent.predictions);
    assertClose(results.map((result) => result.probabilities), gradientAscent.probabilities);
  });
}

Deno.test("a step can be swapped", () => {
  const unsmoothed = { ...NAIVE_BAYES_STEPS, likelihood: (count, classRows) => count / classRows };
  const { scores } = classifyByCounts(countRows(tennis), ["Sunny", "Cool", "High", "Strong"], unsmoothed);
  assertClose(scores[0], Math.log(6 / 16 * 3 / 5 * 1 / 5 * 4 / 5 * 3 / 5));

  // With weights of 0 every p is a half, so the bias's gradient is (9 - 5) / 2.
  const descent = { ...ASCENT_STEPS, error: (y, p) => p - y, isDone: () => true };
  assertClose(ascendPlainly(tennis, "Yes", 0.1, descent).map(({ weights }) => weights.at(-1)), [-0.2]);
});

/** Up to 6 features of 1 to 5 labels, and 2 to 4 classes that all have rows. Enough rows to join codes, at times. */
const TABLES = fc.tuple(
  fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 1, maxLength: 6 }),
  fc.integer({ min: 2, max: 4 }),
)
  .chain(([sizes, classCount]) => {
    const row = fc.tuple(...[...sizes, classCount].map((size) => fc.nat(size - 1)));
    return fc.tuple(fc.array(row, { minLength: 5, maxLength: 30 }), fc.constantFrom(1, 20)).map(([rows, copies]) => {
      const declarations = [...sizes, classCount].map((size, j) => `@attribute f${j} {${range(size)}}\n`).join("");
      const lines = rows.map((cells, i) => `${i < classCount ? cells.with(-1, i) : cells}\n`).join("");
      return `@relation r\n${declarations}@data\n${lines.repeat(copies)}`;
    });
  });

Deno.test("NaiveBayes gives the plain scores on any table of labels", () =>
  fc.assert(
    fc.asyncProperty(TABLES, async (text) => {
      const data = await arff(text);
      const table = labTable(data);
      const counts = countRows(table);
      assertClose(
        cells(new NaiveBayes().train(data).scores(data)),
        table.X.map((x) => classifyByCounts(counts, x).scores),
        1e-12,
      );
    }),
    SEEDED,
  ));

Deno.test("LogisticRegression takes the plain steps on any table of labels", () =>
  fc.assert(
    fc.asyncProperty(TABLES, async (text) => {
      const data = await arff(text);
      const table = labTable(data);
      const eta = 0.5 / data.length; // Small enough that rounding is not blown up.
      const model = await quietly(() => new LogisticRegression({ eta }).train(data));
      const plain = model.runs.map((run) => ascendPlainly(table, run.class, eta));
      const steps = model.history.map((step) => [step.delta, ...step.weights.values()]);
      assertClose(steps, plain.flat().map(({ delta, weights }) => [delta, ...weights]), 1e-11);
      const classifiers = plain.map((iterations) => iterations.at(-1).weights);
      assertClose(
        probabilities(model, data),
        table.X.map((x) => classifyByWeights(table, classifiers, x).probabilities),
        1e-11,
      );
    }),
    { ...SEEDED, numRuns: 30 },
  ));
