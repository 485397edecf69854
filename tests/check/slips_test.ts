// The made datasets tell every slip from the right algorithm and from the others, whatever the seed.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { check, LogisticRegression, NaiveBayes } from "classlab";
import { ALGORITHMS, allowedLabels, strayRows } from "../../lib/node/check/algorithms.ts";
import { madeExercises } from "../../lib/node/check/exercises.ts";
import { formsOf, guessRounds, Namer } from "../../lib/node/check/naming.ts";
import { outputSlips, readLabels } from "../../lib/node/check/output.ts";
import { quietly, readText, ROOT, SEEDED } from "../support/helpers.ts";

for (const [kind, algorithm] of Object.entries(ALGORITHMS)) {
  Deno.test(`${kind}: every usual form of a slip shows, and has one name`, () => {
    const property = fc.property(fc.nat(), (seed) => {
      const exercises = madeExercises(kind, seed);
      const namer = new Namer(algorithm);
      for (const guess of guessRounds(algorithm)[0]) {
        const observed = exercises.map((exercise) => {
          const labels = allowedLabels(algorithm, exercise, formsOf(guess)).map((allowed) => allowed.at(-1) ?? "None");
          return { exercise, labels };
        });
        const { id } = guess[0].slip;
        assert.ok(
          observed.some(({ exercise, labels }) => strayRows(labels, allowedLabels(algorithm, exercise)).length),
          id,
        );
        assert.equal(namer.name(observed)[0][0].slip.id, id);
      }
    });
    fc.assert(property, { ...SEEDED, numRuns: 2, endOnFailure: true });
  });

  Deno.test(`${kind}: the manual lists every slip`, () => {
    for (const { id } of algorithm.slips) assert.ok(readText(`${ROOT}/docs/check.md`).includes(`\`${id}\``), id);
  });
}

Deno.test("a class of one's own is checked through train and predict", () =>
  quietly(async () => {
    const outcome = async (...args) => {
      const { verdict, slip } = await check(...args);
      return [verdict, slip];
    };
    assert.deepEqual(await outcome("nb", NaiveBayes), ["correct", null]);
    assert.deepEqual(await outcome("lr", (eta) => new LogisticRegression({ eta }), { seed: 9 }), ["correct", null]);
    assert.deepEqual(await outcome("nb", () => new NaiveBayes({ alpha: 2 })), ["differs", "unknown"]);
    assert.match(
      String(await check("lr", (eta) => new LogisticRegression({ eta, maxIterations: 37 }))),
      /wrong-iterations[^]*at most 37/,
    );

    class Constant {
      train(_X, Y) {
        this.label = Y.labels[0];
      }
      predict() {
        return Promise.resolve(this.label);
      }
    }
    for (const kind of ["nb", "lr"]) assert.deepEqual(await outcome(kind, Constant), ["differs", "unknown"]);
    assert.match(String(await check("nb", class Empty {})), /^Empty: failed[^]*train is not a function/);
  }));

Deno.test("labels are read as programs write them", () => {
  const named = { classes: ["No", "Yes"], Y: ["No", "No", "Yes"] };
  const texts = [
    "Yes\nNo\nYes",
    "\ufeffYes\r\nNo\r\n\r\nYes \r\n",
    "['Yes', 'No', 'Yes']",
    "b'Yes'\nb'No'\nb'Yes'\n",
    "label\nYes\nNo\nYes",
    "Yes\nNo\nYes\nAccuracy: 0.67",
    "predicted=Yes actual=No\npredicted=No actual=No\npredicted=Yes actual=Yes",
    "No Yes\nNo No\nYes Yes",
    "Yes,No\nNo,No\nYes,Yes",
  ];
  for (const text of texts) assert.deepEqual(readLabels(text, named), ["Yes", "No", "Yes"], text);
  const numbered = { classes: ["1", "2", "3"], Y: ["1", "1", "3"] };
  for (const text of ["3.0\n1.0\n2.0", "1 3\n2 1\n3 2", "3 0.8\n1 1.0\n2 1.0"]) {
    assert.deepEqual(readLabels(text, numbered), ["3", "1", "2"], text);
  }
  assert.deepEqual(readLabels("None\nNo\n0", named), ["None", "No", "0"]);
});

Deno.test("output is at fault only where it plainly disagrees with the labels", () => {
  // The matrix is [[4, 1], [2, 7]], so 11 of 14 are correct.
  const test = { classes: ["No", "Yes"], Y: [..."NNNNNYYYYYYYYY"].map((letter) => letter === "N" ? "No" : "Yes") };
  const labels = [..."NNNNYNNYYYYYYY"].map((letter) => letter === "N" ? "No" : "Yes");
  const slipsOf = (printed) => outputSlips({ exercise: { test }, labels, printed }).map(({ id }) => id);
  const right = [
    "Accuracy: 0.785714 (11 out of 14 correct)\nPrediction\nNo Yes\nNo 4 1\nYes 2 7",
    "[[7, 2], [1, 4]] accuracy 78%",
    "Accuracy\n-----\n0.786\nActual No Yes\nPredicted\nNo 4 2\nYes 1 7",
    "Accuracy 11/14\nTP=7 FP=1\nFN=2 TN=4",
    "0.78\n   Actual\n    No Yes\nNo 4 2\nYes 1 7",
    "accuracy: 78.6\nNo 0.8 0.2\nYes 0.22 0.78",
  ];
  for (const printed of right) assert.deepEqual(slipsOf(printed), [], printed);
  assert.deepEqual(slipsOf("Accuracy: 0.79\nNo 4 2\nYes 1 7"), ["matrix-transposed"]);
  assert.deepEqual(slipsOf("Accuracy: 0.85 (11 out of 14)\n4 1\n2 7"), ["accuracy-disagrees"]);
  assert.deepEqual(slipsOf("Accuracy: 0.79\n5 0\n0 9"), ["matrix-disagrees"]);
  assert.deepEqual(slipsOf("done"), ["accuracy-disagrees", "matrix-disagrees"]);
});
