// The additive model on simulated rows, whose truth is known.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import {
  AdditiveModel,
  Dataset,
  evaluate,
  importance,
  LDA,
  LogisticRegression,
  NaiveBayes,
  plot,
  QDA,
  seededRandom,
} from "classlab";
import { Cholesky } from "../../lib/math/cholesky.ts";
import { dot, range, sum } from "../../lib/math/vectors.ts";
import { countValues, quantileKnots } from "../../lib/recipe/knots.ts";
import {
  assertClose,
  cells,
  folderWith,
  probabilities,
  quietly,
  sample,
  SEEDED,
  task,
  withWarnings,
} from "../support/helpers.ts";
import { inChunks, mixed, mixedRows } from "../support/tables.ts";

const sigmoid = (z) => 1 / (1 + Math.exp(-z));
const mean = (numbers) => sum(numbers) / numbers.length;

/** `a`, `b` and `c` are uniform from -2 to 2, and `kind` is one of three labels. */
function simulated(rows, logOdds, seed = 1) {
  const random = seededRandom(seed);
  return Dataset.from(
    range(rows).map(() => {
      const [a, b, c] = range(3).map(() => 4 * random.uniform() - 2);
      const row = { a, b, c, kind: ["p", "q", "r"][Math.floor(3 * random.uniform())] };
      return { ...row, y: random.uniform() < sigmoid(logOdds(row)) ? "yes" : "no" };
    }),
  );
}

const curveOf = (model, name) => [...model.effects()].filter(({ term, value }) => term === name && value !== null);

Deno.test("with its penalties fixed, it is penalised logistic regression on its columns", async () => {
  const [train, test] = await sample("titanic");
  const model = new AdditiveModel({ l2: 3, pairs: [["age", "sex"], ["fare", "age"]] }).train(train);
  const X = cells(model.encode(train));
  const y = train.Y.toArray().map((label) => label === "Yes" ? 1 : 0);
  const size = X[0].length;
  let w = new Float64Array(size);
  for (const _ of range(8)) { // Newton's method, plainly.
    const penalties = range(size).map((j) => j < size - 1 ? 3 : 0);
    const gradient = w.map((weight, j) => -penalties[j] * weight);
    const hessian = new Float64Array(size * size).map((_, at) => at % (size + 1) === 0 ? penalties[at % size] : 0);
    X.forEach((x, i) => {
      const p = sigmoid(dot(w, x));
      for (let j = 0; j < size; j++) {
        gradient[j] += (y[i] - p) * x[j];
        for (let other = 0; other <= j; other++) hessian[j * size + other] += p * (1 - p) * x[j] * x[other];
      }
    });
    w = new Cholesky(hessian).solve(gradient).map((step, j) => w[j] + step);
  }
  assertClose(model.predictProba(test).column("Yes"), cells(model.encode(test)).map((x) => sigmoid(dot(w, x))), 1e-7);
});

Deno.test("it recovers a known curve and a known pair", () => {
  const truth = ({ a, b, kind }) => 1.5 * Math.sin(2 * a) + b * { p: 1, q: -1, r: 0 }[kind];
  const model = new AdditiveModel().train(simulated(8000, truth));
  assert.deepEqual(model.pairs[0], ["b", "kind"]);
  assert.ok(mean(curveOf(model, "a").map(({ value, effect }) => Math.abs(effect - 1.5 * Math.sin(2 * value)))) < 0.12);
  const fresh = simulated(1000, truth, 2);
  const errors = model.predictProba(fresh).column("yes").map((p, i) => Math.abs(p - sigmoid(truth(fresh.row(i)))));
  assert.ok(mean(errors) < 0.03, `${mean(errors)}`);
  assert.deepEqual(new AdditiveModel({ pairs: 0 }).train(fresh).pairs, []);
});

Deno.test("it finds a pair whose features say nothing alone", () => {
  const model = new AdditiveModel().train(simulated(300, ({ a, c }) => a * c > 0 ? 4 : -4));
  assert.deepEqual(model.pairs[0], ["a", "c"]);
});

Deno.test("its 95% bands hold the truth about that often", () => {
  const covered = range(20).flatMap((seed) => {
    const data = simulated(1500, ({ a, b }) => Math.sin(2 * a) + b ** 2 / 2, seed);
    const model = new AdditiveModel({ pairs: 0 }).train(data);
    return [["a", (a) => Math.sin(2 * a)], ["b", (b) => b ** 2 / 2]].flatMap(([name, truth]) => {
      const average = mean([...data].map((row) => truth(row[name])));
      return curveOf(model, name).map((knot) =>
        Math.abs(knot.effect - (truth(knot.value) - average)) < 1.96 * knot["standard error"] ? 1 : 0
      );
    });
  });
  assert.ok(mean(covered) > 0.9 && mean(covered) < 0.995, `${mean(covered)}`);
});

Deno.test("on pure noise it stays flat, and picks no pairs", () => {
  for (const seed of range(10)) {
    const model = new AdditiveModel().train(simulated(2000, () => 0, seed));
    assert.deepEqual(model.pairs, []);
    assert.ok(evaluate(model, simulated(2000, () => 0, 99)).logLoss < Math.LN2 + 0.01);
  }
});

Deno.test("a large table is studied on a sample, and a stream of it gives the same model", async () => {
  const truth = ({ a, b, c }) => a * b + Math.abs(c) - 5;
  const data = simulated(70_000, truth);
  const model = new AdditiveModel().train(data);
  const streamed = await new AdditiveModel().trainStream(inChunks(data, 24_000));
  assert.match(String(model), /from a sample of/);
  assertClose(probabilities(streamed, data.head(200)), probabilities(model, data.head(200)), 1e-8);
  // The common class was sampled at a lower rate, and the weights must not show it.
  assertClose(
    mean(model.predictProba(data).column("yes")),
    mean(data.Y.toArray().map((y) => y === "yes" ? 1 : 0)),
    1e-4,
  );
});

Deno.test("pairs are named by their columns, in the library and on the command line", async () => {
  const data = mixed();
  assert.throws(() => new AdditiveModel({ pairs: [["size", "note"]] }).train(data), /"note" is text/);
  assert.throws(() => new AdditiveModel({ pairs: [["size", "size"]] }).train(data), /with itself/);
  assert.throws(() => new AdditiveModel({ pairs: [["size", "sise"]] }).train(data), /no column is named "sise"/);
  assert.throws(() => new AdditiveModel({ pairs: -1 }), /pairs must be/);
  const { reasons, scores } = new AdditiveModel({ pairs: [["size", "colour"]] }).train(data).explain({
    ...data.row(0),
    size: 2,
    colour: "red",
  });
  assert.deepEqual([reasons.at(-1).feature, reasons.at(-1).value], ["colour × size", "red, 2"]);
  assertClose(sum(reasons.map(({ amounts }) => amounts[0])), scores[0]);
  assert.match(
    (await task(folderWith(), "gam", "titanic", "--pairs", "age:sex", "--debug")).stdout,
    /sex × age +pair[^]*Accuracy/,
  );
});

Deno.test("knots are quantiles, with a heavy tie counted once, and are mirrored with their values", () => {
  const knotsOf = (values, most) => Array.from(quantileKnots(countValues(Float64Array.from(values)), most));
  assert.deepEqual(knotsOf([...range(9), NaN], 3), [0, 4, 8]);
  assert.ok(
    knotsOf([...range(1000).fill(0), ...range(90).map((i) => i + 1)], 6).filter((knot) => knot > 0).length >= 4,
  );
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: -20, max: 20 }), { minLength: 1, maxLength: 80 }),
      (values) => assertClose(knotsOf(values.map((x) => -x), 6), knotsOf(values, 6).map((x) => -x).reverse()),
    ),
    SEEDED,
  );
});

Deno.test("kernel densities tell apart classes that have the same mean and variance", async () => {
  const random = seededRandom(2);
  const rows = range(3000).map((i) => ({
    x: i % 2 ? random.normal() : Math.sign(random.normal()) * 0.98 + 0.2 * random.normal(),
    y: i % 2 ? "bell" : "twin",
  }));
  const [train, test] = [rows.slice(0, 2000), rows.slice(2000)].map((part) => Dataset.from(part));
  const kernel = new NaiveBayes({ density: "kernel" }).train(train);
  assert.ok(evaluate(new NaiveBayes().train(train), test).accuracy < 0.62);
  assert.ok(evaluate(kernel, test).accuracy > 0.75); // The best possible is 0.78.
  assertClose(
    probabilities(await kernel.untrained().trainStream(inChunks(train, 300)), test),
    probabilities(kernel, test),
  );
  assert.ok(evaluate(kernel.update(test), test).accuracy > 0.75);
  assert.deepEqual(probabilities(kernel, { x: null })[0], [0.5, 0.5]);
});

Deno.test('l2: "auto" finds the variance that the true weights were drawn with', () => {
  for (const deviation of [0.1, 0.5]) {
    const random = seededRandom(4);
    const weights = range(60).map(() => deviation * random.normal());
    const rows = range(3000).map(() => {
      const x = weights.map(() => random.normal());
      return {
        ...Object.fromEntries(x.map((cell, j) => [`x${j}`, cell])),
        y: random.uniform() < sigmoid(dot(weights, x)) ? "yes" : "no",
      };
    });
    const auto = new LogisticRegression({ l2: "auto" }).train(rows);
    assertClose(auto.l2 * mean(weights.map((weight) => weight ** 2)), 1, 0.3);
    assertClose(
      probabilities(auto, rows.slice(0, 9)),
      probabilities(new LogisticRegression({ l2: auto.l2 }).train(rows), rows.slice(0, 9)),
    );
  }
});

Deno.test('with three classes too, l2: "auto" finds about the variance of the true weights', () => {
  const random = seededRandom(5);
  const weights = range(3).map(() => range(40).map(() => 0.3 * random.normal()));
  const gumbel = () => -Math.log(-Math.log(random.uniform()));
  const rows = range(3000).map(() => {
    const x = range(40).map(() => random.normal());
    // The class with the highest score after Gumbel noise is drawn by the softmax.
    const noisy = weights.map((own) => dot(own, x) + gumbel());
    return { ...Object.fromEntries(x.map((cell, j) => [`x${j}`, cell])), y: `k${noisy.indexOf(Math.max(...noisy))}` };
  });
  // Only the differences between the classes' weights show in the rows.
  const squares = range(40).flatMap((j) => weights.map((own) => (own[j] - mean(weights.map((each) => each[j]))) ** 2));
  const variance = sum(squares) / (40 * 2);
  const ratio = new LogisticRegression({ l2: "auto" }).train(rows).l2 * variance;
  assert.ok(ratio > 0.6 && ratio < 1.3, String(ratio));
});

Deno.test("an effect is the term in the log-odds, for every model whose score is a sum", async () => {
  const [train] = await sample("titanic");
  const models = [new NaiveBayes(), new LogisticRegression(), new LDA(), new AdditiveModel({ pairs: 0 })].map((model) =>
    model.train(train)
  );
  const { marks } = plot.effects(models, train, { features: ["age"] }).chart.panels[0];
  const lines = marks.filter(({ kind }) => kind === "line");
  models.forEach((model, m) => {
    const logOdds = probabilities(model, lines[m].x.map((age) => ({ ...train.row(0), age }))).map(([no, yes]) =>
      Math.log(yes / no)
    );
    assertClose(lines[m].y.map((effect) => effect - lines[m].y[0]), logOdds.map((each) => each - logOdds[0]), 1e-8);
  });
  assert.equal(marks.filter(({ kind }) => kind === "band").length, 1);
  assert.match(plot.effects(models[3]).chart.panels[0].x.title, /sex/);
  assert.throws(() => plot.effects(new QDA().train(train)), /not a sum/);
});

Deno.test("importance is the rise in log-loss when a column is shuffled", () => {
  const data = simulated(3000, ({ a, b, kind }) => 2 * a + a * b + (kind === "p" ? 1 : 0));
  const rows = [...data];
  for (const model of [new AdditiveModel(), new NaiveBayes(), new QDA()].map((model) => model.train(data))) {
    const table = importance(model, data);
    assert.deepEqual([table.row(0).column, table.columns], ["a", ["column", "rise in log-loss", "spread"]]);
    for (const { column, "rise in log-loss": rise, spread } of table) {
      // The rows are independent, so moving a column down by one is a shuffle.
      const shuffled = rows.map((row, i) => ({ ...row, [column]: rows.at(i - 1)[column] }));
      assertClose(
        rise,
        evaluate(model, shuffled).logLoss - evaluate(model, data).logLoss,
        5 * spread + 1e-3,
        `${model.name}: ${column}`,
      );
    }
  }
  assert.equal(importance(new NaiveBayes().train(mixed()), mixed()).length, 5);
});

Deno.test("a column that gives the class away is named, and a strong honest one is not", async () => {
  const warningsOn = async (data) =>
    (await withWarnings(() => importance(new LogisticRegression().train(data), data)))[1].join();
  const rows = mixedRows(300, ["a", "b"]);
  assert.match(
    await warningsOn(rows.map((row, i) => ({ refund: row.kind === "a" ? 0 : 1 + i % 50, ...row }))),
    /"refund" alone gives the class of/,
  );
  assert.match(
    await warningsOn(rows.map((row, i) => ({ closed: row.kind === "a" || i === 7 ? "no" : "yes", ...row }))),
    /"closed" alone/,
  );
  assert.equal(await warningsOn(await quietly(async () => (await sample("titanic"))[0])), "");
});

Deno.test("a strong pair brings no others with it", () => {
  const random = seededRandom(1);
  const rows = Array.from({ length: 3000 }, () => {
    const [a, b, c] = [0, 1, 2].map(() => 2 * random.uniform() - 1);
    const logOdds = 2 - 6 * a * a + 2 * b * Math.sign(c);
    return { a, b, side: c > 0 ? "left" : "right", y: random.uniform() < 1 / (1 + Math.exp(-logOdds)) ? "p" : "n" };
  });
  assert.deepEqual(new AdditiveModel().train(rows).pairs, [["b", "side"]]);
});
