// Every model on the tables that break naive code.
import assert from "node:assert/strict";
import { Dataset, evaluate, seededRandom } from "classlab";
import { range, sum } from "../../lib/math/vectors.ts";
import { assertClose, probabilities, quietly } from "../support/helpers.ts";
import { MODELS } from "../support/tables.ts";

/** Two classes, three deviations apart in `x`, with more columns from `extra`. */
function table(extra, rows = 60, seed = 1) {
  const random = seededRandom(seed);
  const more = seededRandom(seed + 50);
  return range(rows).map((i) => {
    const k = i % 2;
    const x = 3 * k + random.normal();
    return { x, ...extra({ k, x, i, normal: more.normal }), kind: ["no", "yes"][k] };
  });
}

const many = (count, cell) => Object.fromEntries(range(count).map((j) => [`f${j}`, cell()]));

const HARMLESS = {
  "a constant number": () => ({ one: 0.1, zero: 0 }),
  "a constant label": () => ({ label: "same" }),
  "a column all missing": () => ({ gap: null }),
};

// Each with the rows, and the least accuracy on fresh rows.
const HARD = {
  "a column constant within one class": [({ k, normal }) => ({ z: k ? 5 : normal() }), 60, 0.9],
  "a perfectly separating column": [({ k, normal }) => ({ z: k, noise: normal() }), 60, 1],
  "duplicated columns": [({ x }) => ({ copy: x, twice: 2 * x + 1 }), 60, 0.85],
  "more columns than rows": [({ k, normal }) => many(50, () => k + normal()), 12, 0.9],
  "values near 1e9 with a spread of 1": [({ x }) => ({ x: 1e9 + x }), 60, 0.85],
  "5,000 features": [({ k, normal }) => many(5000, () => 0.6 * k + normal()), 30, 0.9],
  "the word constructor": [
    ({ k, i }) => ({
      constructor: k ? "__proto__" : "toString",
      ["__proto__"]: `the ${k ? "constructor" : "valueOf"} is ${i}`,
    }),
    60,
    0.9,
  ],
};

for (const blank of MODELS) {
  const fit = (rows) => quietly(() => blank.untrained().train(rows));

  for (const [name, extra] of Object.entries(HARMLESS)) {
    // To the lab's steps it is a second bias, which tests/lab holds them to.
    if (blank.options.eta && name === "a constant label") continue;
    Deno.test(`${blank.name}: ${name} changes nothing`, async () => {
      const [plain, padded] = [table(() => ({})), table(extra)];
      assertClose(probabilities(await fit(padded), padded), probabilities(await fit(plain), plain), 1e-5);
    });
  }

  for (const [name, [extra, rows, least]] of Object.entries(HARD)) {
    Deno.test(`${blank.name}: ${name}`, async () => {
      const model = await fit(table(extra, rows));
      const fresh = Dataset.from(table(extra, 40, 2));
      for (const row of probabilities(model, fresh)) assertClose(sum(row), 1);
      const { accuracy } = evaluate(model, fresh);
      assert.ok(accuracy >= least, `accuracy ${accuracy}`);
      const { reasons, scores } = model.explain(fresh.row(0));
      assertClose(sum(reasons.map(({ amounts }) => amounts[1])), scores[1], 1e-7);
    });
  }

  Deno.test(`${blank.name}: one row in a class`, async () => {
    const rows = [...table(() => ({})), { x: 12, kind: "rare" }];
    const model = await fit(rows);
    assert.ok(evaluate(model, rows).accuracy > 0.85);
    const [far, near] = model.predictProba([{ x: 0 }, { x: 12 }]).column("rare");
    assert.ok(near > 0 && far < 0.1);
  });

  Deno.test(`${blank.name}: more than 255 labels, and no features at all`, async () => {
    const rows = range(1200).map((i) => ({ code: `c${i % 300}`, kind: i % 300 < 200 ? "low" : "high" }));
    assert.equal(evaluate(await fit(rows), rows).accuracy, 1);
    assert.deepEqual(new Set((await fit(rows.map(({ kind }) => ({ kind })))).predictAll(rows)), new Set(["low"]));
  });
}
