// The debugging output as data and as a page. tests/browser has what the page does.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Dataset, LDA, loadModel, LogisticRegression, NaiveBayes, saveModel, seededRandom } from "classlab";
import { range } from "../../lib/math/vectors.ts";
import { assertClose, cells, folderWith, quietly, readText, reference, sample, task } from "../support/helpers.ts";
import { hostile, mixed } from "../support/tables.ts";

const display = (value) => value[Symbol.for("Jupyter.display")]();
const [tennis] = await sample("tennis");

for (const name of ["tennis", "zoo", "titanic", "iris"]) {
  Deno.test(`the trace of Naive Bayes gives the reference on ${name}`, async () => {
    const [train, test] = await sample(name);
    const { rows } = new NaiveBayes().train(train).debug(test).toJSON();
    const expected = reference(name).naiveBayes;
    assert.deepEqual(rows.map(({ predicted }) => predicted), expected.predictions);
    assertClose(rows.map(({ scores }) => scores), expected.logScores, 1e-7);
    assertClose(rows.map(({ probabilities }) => probabilities), expected.probabilities, 1e-7);
  });
}

Deno.test("a factor has its count, its fraction and its logarithm", () => {
  const [row] = new NaiveBayes({ alpha: 2 }).train(tennis).debug(tennis.row(2)).toJSON().rows;
  const { feature, value, fraction, probabilities, logs } = row.factors[1];
  assert.deepEqual([feature, value], ["Outlook", "Overcast"]);
  assert.deepEqual(fraction, { counts: [0, 4], totals: [5, 9], valueCount: 3 });
  assertClose([probabilities, logs], [[2 / 11, 6 / 15], [Math.log(2 / 11), Math.log(6 / 15)]]);
  assertClose(row.rawScores[0], 7 / 18 * 2 / 11 * 4 / 11 * 6 / 9 * 4 / 9);
});

Deno.test("the trace adds up to the model's scores with dates, words and gaps", () => {
  const data = mixed();
  for (const alpha of [1, 0.25]) {
    const model = new NaiveBayes({ alpha }).train(data);
    assertClose(model.debug(data).toJSON().rows.map(({ scores }) => scores), cells(model.scores(data)));
  }
});

for (const name of ["tennis", "zoo"]) {
  Deno.test(`the trace of gradient ascent gives the reference on ${name}`, async () => {
    const [train, test] = await sample(name);
    const { columns, runs } = (await quietly(() => new LogisticRegression({ eta: 0.1 }).train(train))).debug(test)
      .toJSON();
    const expected = reference(name).gradientAscent;
    assert.deepEqual(columns, expected.columns);
    expected.runs.forEach((run, k) => {
      const { iterations } = runs[k];
      assertClose(iterations.map(({ delta }) => delta), run.delta);
      assertClose(iterations.map(({ l1Norm }) => l1Norm), run.l1Norm);
      assertClose([iterations[1].before, iterations[1].after], [run.weightsAfter1, run.weightsAfter2]);
      assertClose(iterations[1].gradient, run.weightsAfter2.map((weight, j) => (weight - run.weightsAfter1[j]) / 0.1));
      // The bias's x is 1, so its gradient is the sum of the errors.
      for (const { errors, gradient } of iterations) assertClose(errors.reduce((a, b) => a + b), gradient.at(-1));
    });
  });
}

Deno.test("--debug is the output's text, and --debug --json its data", async () => {
  const output = new LogisticRegression({ eta: 0.1 }).train(tennis).debug(tennis);
  const folder = folderWith();
  assert.ok((await task(folder, "lr", "tennis", ".1", "--debug")).stdout.startsWith(`${output}\n\nAccuracy`));
  const { debug } = JSON.parse((await task(folder, "lr", "tennis", ".1", "--debug", "--json")).stdout);
  assert.deepEqual(debug, JSON.parse(JSON.stringify(output)));
  // Row 0 is Sunny, Hot, High and Weak, and a No. The weights after iteration 1 give it -0.05 + 0 + 0.2 + 0.2.
  const p = 1 / (1 + Math.exp(-0.35));
  const second = debug.runs[0].iterations[1];
  assertClose([second.probabilities[0], second.errors[0]], [p, -p]);
});

Deno.test("an output stays as it was when its model is trained again", async () => {
  const model = new NaiveBayes().train(tennis);
  const output = model.debug(tennis);
  model.train((await sample("zoo"))[0]);
  assert.match(String(output), /Overcast +0 +4/);
  assertClose(output.toJSON().rows[0].scores, reference("tennis").naiveBayes.logScores[0]);
});

Deno.test("models with nothing to step through show their tables", async () => {
  const path = join(folderWith(), "model.json");
  await saveModel(new LogisticRegression({ eta: 0.1 }).train(tennis), path);
  for (const model of [await loadModel(path), new LDA().train(tennis), new LogisticRegression().train(tennis)]) {
    const html = display(model.debug(tennis))["text/html"];
    assert.match(html, /<table.*Predictions/s);
    assert.doesNotMatch(html, /<script/);
  }
});

Deno.test("the page of a large table is small, and says what it leaves out", async () => {
  const random = seededRandom(1);
  const wide = Dataset.from(
    range(1500).map((i) => ({
      ...Object.fromEntries(range(400).map((j) => [`x${j}`, random.normal()])),
      kind: `k${i % 40}`,
    })),
  );
  for (const model of [new NaiveBayes(), new LogisticRegression({ eta: 1e-4, maxIterations: 20 })]) {
    const html = (await quietly(() => model.train(wide))).debug(wide).toHTML();
    assert.ok(html.length < 600_000, `${model.name}: ${html.length}`);
    assert.match(html, /of (the )?1,500 test rows/);
  }
});

Deno.test("it saves as one page, in which markup is text", async () => {
  const data = hostile();
  const path = join(folderWith(), "steps.html");
  for (const model of [new NaiveBayes(), new LogisticRegression({ eta: 0.01 })]) {
    const output = model.train(data).debug(data);
    await output.save(path);
    assert.equal(readText(path).match(/<\/script>/g).length, 1);
    assert.doesNotMatch(readText(path), /<(img|b>|i>|u>)/);
    await assert.rejects(output.save(`${path}.txt`), /must end in \.html/);
  }
});
