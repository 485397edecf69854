// Passes are data, and the tuned ones give what plain loops give.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Dataset, LogisticRegression, NaiveBayes, seededRandom } from "classlab";
import { Reporter } from "../../lib/core/reporter.ts";
import { runAsync, runSync } from "../../lib/core/task.ts";
import { dot, range, rowOf, sum } from "../../lib/math/vectors.ts";
import { CLASS_HESSIANS } from "../../lib/passes/class_hessians.ts";
import { drive } from "../../lib/passes/driver.ts";
import { LIKELIHOOD } from "../../lib/passes/likelihood.ts";
import { LocalExecutor } from "../../lib/passes/local.ts";
import { allScores } from "../../lib/passes/panels/scoring.ts";
import { encodedProducts, GRAM } from "../../lib/passes/products.ts";
import { ask } from "../../lib/passes/requests.ts";
import { linearScore } from "../../lib/predict/linear.ts";
import { additiveScores } from "../../lib/predict/terms.ts";
import { reopenRecipe } from "../../lib/recipe/recipe.ts";
import { arff, assertClose, cells, probabilities, SEEDED, withWarnings } from "../support/helpers.ts";
import { inChunks, mixed, MIXED_TYPES, MODELS, watchingPasses } from "../support/tables.ts";

const data = mixed(300);
const trained = new LogisticRegression().train(data);
const { recipe, encoding } = trained;
const X = cells(trained.encode(data));
const size = encoding.width + 1;
const reporter = new Reporter();

const answer = (rows, pass, question) =>
  runAsync(drive(ask(pass, question), new LocalExecutor(rows, reopenRecipe(recipe), reporter)));
const randomWeights = (seed, outputs) => new Float64Array(outputs * size).map(seededRandom(seed).normal);

for (const blank of MODELS) {
  Deno.test(`${blank.name}: every request can be sent to another thread`, () => {
    const model = blank.untrained();
    const requests = watchingPasses(model, ({ pass, ...data }) => ({ pass, ...structuredClone(data) }));
    assert.deepEqual(probabilities(model.train(data), data), probabilities(blank.untrained().train(data), data));
    assert.ok(requests.length > 0);
  });
}

Deno.test("the gradient is the sum over rows of (y - p) x, however the rows are cut into chunks", () =>
  fc.assert(
    fc.asyncProperty(fc.nat(), fc.integer({ min: 20, max: 300 }), async (seed, chunk) => {
      const weights = randomWeights(seed, 3);
      const outputs = { link: "softmax", classes: [0, 1, 2] };
      const found = await answer(inChunks(data, chunk), LIKELIHOOD, { recipe, outputs, weights });
      const raw = X.map((x) => range(3).map((k) => Math.exp(dot(x, rowOf(weights, k, size)))));
      const p = raw.map((row) => row.map((each) => each / sum(row)));
      const gradient = range(3).flatMap((k) =>
        range(size).map((j) => sum(X.map((x, i) => ((i % 3 === k) - p[i][k]) * x[j])))
      );
      assertClose([...found.gradient], gradient, 1e-10);
      assertClose(found.logLikelihoods[0], sum(p.map((row, i) => Math.log(row[i % 3]))), 1e-12);
    }),
    { ...SEEDED, numRuns: 10 },
  ));

Deno.test("the products are X' X, from a table or from chunks", async () => {
  const expected = range(size).flatMap((a) => range(size).map((b) => sum(X.map((x) => x[a] * x[b]))));
  for (const rows of [data, inChunks(data, 7)]) {
    assertClose([...encodedProducts(await answer(rows, GRAM, { recipe }), encoding)], expected, 1e-11);
  }
});

Deno.test("each class's diagonal Hessian is the sum of p (1 - p) x^2, for sparse columns too", async () => {
  const values = range(300).map((i) => i % 25 === 0 ? 1 + i % 7 : 0);
  const lines = values.map((x, i) => `{${x ? `0 ${x}, ` : ""}1 ${"abc"[i % 3]}}`);
  const table = await arff(`@relation r\n@attribute x numeric\n@attribute y {a,b,c}\n@data\n${lines.join("\n")}`);
  const model = new LogisticRegression().train(table);
  const p = [0.5, 0.3, 0.2];
  const question = {
    recipe: model.recipe,
    outputs: { link: "softmax", classes: [0, 1, 2] },
    weights: Float64Array.from(p.flatMap((own) => [0, Math.log(own)])),
    blocks: [],
    diagonals: [0],
  };
  const { diagonals } = runSync(drive(ask(CLASS_HESSIANS, question), new LocalExecutor(table, model.recipe, reporter)));
  // A standardised column has a sum of 0, and as many squares as rows.
  assertClose([...diagonals[0]], p.flatMap((own) => [0, 300 * own * (1 - own)]));
});

Deno.test("terms of any kinds score side by side as they do one by one", () => {
  const batch = trained.read(data, reporter);
  const bayes = new NaiveBayes().train(data);
  const gaussian = bayes.kind.formula(bayes.fitted, bayes.encoding);
  fc.assert(
    fc.property(fc.nat(), fc.array(fc.boolean(), { minLength: 5, maxLength: 5 }), (seed, areLinear) => {
      const linear = linearScore(encoding, randomWeights(seed, 3));
      const score = { ...linear, terms: areLinear.map((isLinear, j) => (isLinear ? linear : gaussian).terms[j]) };
      assertClose([...allScores(score, encoding, batch, reporter)], [...additiveScores(score, batch)], 1e-12);
    }),
    SEEDED,
  );
});

Deno.test("whoever runs a job collects its warnings, each once and with its code", async () => {
  const own = new Reporter();
  const numbered = Dataset.from([...data].map((row, id) => ({ id, ...row })), MIXED_TYPES);
  const [, printed] = await withWarnings(() => {
    for (const _ of range(2)) runSync(new LogisticRegression({ eta: 5 }).training(numbered, own));
  });
  assert.deepEqual(own.warnings.map(({ code }) => code), ["column left out", "eta too large"]);
  assert.deepEqual(printed, []);
});
