// What each model does beyond the shared contract.
import assert from "node:assert/strict";
import { LDA, LogisticRegression, NaiveBayes, plot, QDA, seededRandom } from "classlab";
import { Reporter } from "../../lib/core/reporter.ts";
import { dot, range, sum } from "../../lib/math/vectors.ts";
import { matrixScatter, rowScatter } from "../../lib/models/discriminant/scatter.ts";
import { arff, assertClose, cells, probabilities, sample, withWarnings } from "../support/helpers.ts";
import { inChunks, mixed, watchingPasses } from "../support/tables.ts";

const [[tennis], [titanic], [iris]] = await Promise.all(["tennis", "titanic", "iris"].map(sample));
const DAY = { Outlook: "Sunny", Temperature: "Cool", Humidity: "High", Wind: "Strong" };

Deno.test("alpha 0 gives the plain frequencies, and a zero count rules a class out", () => {
  const model = new NaiveBayes({ alpha: 0 }).train(tennis);
  const no = 5 / 14 * 3 / 5 * 1 / 5 * 4 / 5 * 3 / 5;
  const yes = 9 / 14 * 2 / 9 * 3 / 9 * 3 / 9 * 3 / 9;
  assertClose(probabilities(model, DAY), [[no / (no + yes), yes / (no + yes)]]);
  assert.deepEqual(probabilities(model, { ...DAY, Outlook: "Overcast" }), [[0, 1]]);
});

Deno.test("a row that alpha 0 makes impossible everywhere gets the classes' shares", () => {
  const model = new NaiveBayes({ alpha: 0 }).train([{ f: "u", g: "u" }, { f: "v", g: "v" }, { f: "v", g: "v" }], [
    "a",
    "b",
    "b",
  ]);
  assertClose(probabilities(model, { f: "u", g: "v" }), [[1 / 3, 2 / 3]]);
  assert.equal(model.predict({ f: "u", g: "v" }), "b");
});

Deno.test("values that all agree get the pooled variance over the class's rows plus one", () => {
  const model = new NaiveBayes().train([0, 4, 7, 7].map((x) => ({ x })), ["a", "a", "b", "b"]);
  assertClose(model.gaussians().column("variance"), [4, 2 / 3]);
});

Deno.test("words follow the multinomial, in any script", () => {
  const model = new NaiveBayes().train(
    [{ text: "Win cash, WIN!", kind: "spam" }, { text: "привет cash", kind: "ham" }],
    { types: { text: "string" } },
  );
  const ham = 1 / 5 * 2 / 5;
  const spam = 3 / 6 * 1 / 6;
  assertClose(probabilities(model, { text: "win Привет unknown" }), [[ham / (ham + spam), spam / (ham + spam)]]);
  assert.deepEqual(model.tellingWords(1).column("word"), ["привет", "win"]);
});

Deno.test("a large eta is named, and the one suggested works", async () => {
  const [, warnings] = await withWarnings(() => new LogisticRegression({ eta: 0.1 }).train(titanic));
  const eta = Number(warnings[0].match(/eta 0\.1 is too large.*Use eta ([\d.]+),/)[1]);
  const [model, later] = await withWarnings(() => new LogisticRegression({ eta }).train(titanic));
  assert.deepEqual(later, []);
  assert.ok(model.history.at(-1).logLikelihood > -395); // The maximum is -392.7.
  assert.throws(() => new LogisticRegression({ eta: 1e300 }).train(titanic), /too large.*Use eta/);
});

Deno.test("gradient ascent stops at the tolerance or at the limit, and says which", () => {
  const ends = [{ tolerance: 0.55 }, { maxIterations: 7 }].map((options) =>
    new LogisticRegression({ eta: 0.1, ...options }).train(tennis).runs
  );
  assert.deepEqual(ends, [[{ class: "Yes", iterations: 3, stop: "converged" }], [{
    class: "Yes",
    iterations: 7,
    stop: "iteration limit",
  }]]);
});

Deno.test("options of the two solvers do not mix", () => {
  assert.throws(() => new LogisticRegression({ eta: 0.1, l2: 1 }), /not both/);
  assert.throws(() => new LogisticRegression({ maxIterations: 5 }), /needs eta/);
  assert.throws(() => new LogisticRegression({ eta: 0 }), /greater than 0/);
});

Deno.test("abandoned steps change nothing; an interrupted run leaves a usable model", async () => {
  const model = new LogisticRegression({ eta: 0.1 });
  assert.equal([...model.steps(tennis).take(2)].length, 2);
  assert.equal(model.isTrained, false);
  for (const stopped of [model, new LogisticRegression()]) {
    await plot.live(stopped, tennis, { signal: AbortSignal.abort() });
    assert.match(String(stopped), /interrupted after 1 iteration/);
    assert.equal(stopped.predictAll(tennis).length, 14);
  }
});

Deno.test("separable data is named as such", async () => {
  for (const data of [tennis, iris]) {
    const [model, warnings] = await withWarnings(() => new LogisticRegression({ l2: 0 }).train(data));
    assert.equal(model.stop, "separable");
    assert.match(warnings[0], /separable/);
    assert.ok(!model.coefficients().columns.includes("p"));
  }
});

Deno.test("the optimum's gradient is zero, on a table large enough to be sampled", async () => {
  const data = mixed(15_000);
  const model = new LogisticRegression({ l2: 3 });
  const requests = watchingPasses(model);
  const X = cells(model.train(data).encode(data));
  assert.ok(requests.some(({ pass, sample }) => pass.name === "likelihood" && sample?.[0].rows < 5000));
  const residuals = model.predictProba(data).column("b").map((p, i) => Number(i % 3 === 1) - p);
  const weights = [...model.weightsOf("b").values()].with(-1, 0);
  assertClose(weights.map((_, j) => sum(X.map((row, i) => row[j] * residuals[i]))), weights.map((w) => 3 * w), 2e-2);
  assertClose(
    probabilities(await model.untrained().trainStream(inChunks(data, 4000)), data.head(99)),
    probabilities(model, data.head(99)),
    1e-6,
  );
});

Deno.test("LDA's w and b are those of the equivalent logistic model", () => {
  // Means 1 and 5 and pooled variance 1: w = 4 / 1, and b = ln(4 / 2) - w (1 + 5) / 2.
  const model = new LDA({ shrinkage: 0 }).train([0, 2, 4, 6, 4, 6].map((x) => ({ x })), [0, 0, 1, 1, 1, 1]);
  assertClose([model.w.get("x"), model.b], [4, Math.log(2) - 12]);
  assert.throws(() => new LDA().train(iris).w, /two classes/);
});

Deno.test("along LDA's discriminants the classes have a pooled variance of 1", () => {
  const places = new LDA().train(iris).project(iris);
  const covariance = cells(new LDA().train([...places], iris.Y).covariance()).map((row) => row.slice(1));
  assertClose(covariance, [[1, 0], [0, 1]]);
});

Deno.test("LDA ignores a repeated column, shrinks itself when rows are few, and takes a shrinkage", () => {
  const repeated = [...iris].map((row) => ({ both: row.petal_length + row.petal_width, ...row }));
  assertClose(probabilities(new LDA().train(repeated), repeated), probabilities(new LDA().train(iris), iris), 1e-8);
  assert.match(String(new LDA().train(iris.filter((_, i) => i % 10 === 0))), /shrunk by \d/);
  assert.equal(new LDA({ shrinkage: 0.25 }).train(iris).shrinkage, 0.25);
});

Deno.test("a table too wide for a covariance is refused, with the columns responsible", () => {
  const rows = range(14_000).map((i) => ({ x: i % 7, town: `t${i % 7000}`, kind: i % 3 }));
  assert.throws(() => new LDA().train(rows), /7,001 encoded columns.*"town" gives 7,000/);
});

Deno.test("a covariance kept as rows has the inverse of the same one kept as a matrix", () => {
  const random = seededRandom(1);
  const z = new Float64Array(3 * 5).map(random.normal);
  const b = new Float64Array(5).map(random.normal);
  const column = (j) => z.filter((_, at) => at % 5 === j);
  const matrix = new Float64Array(25).map((_, at) => dot(column(at % 5), column(Math.floor(at / 5))));
  const [full, thin] = [matrixScatter(matrix, new Reporter()), rowScatter(z, 5, new Reporter())].map((scatter) => {
    const inverse = scatter.inverse(0.7, 0.2);
    return [scatter.squares(), inverse.logDeterminant, ...scatter.variances(), ...inverse.solve(b)];
  });
  assertClose(thin, full);
});

const LARGE = {
  "rare spikes": (i) =>
    `${Math.sin(i)},${+(i % 4999 === 1)},${+(i % 4999 === 901)},${Math.sin(i) + Math.sin(i * i) > 0 ? "p" : "n"}`,
  "columns that differ in a few rows": (i) =>
    `${Math.sin(i)},${Math.cos(i)},${Math.cos(i) + 9 * (i % 9999 === 5)},${
      Math.sin(i) + Math.sin(i * i) > 0 ? "p" : "n"
    }`,
  "a rare class of heavy rows": (i) => i < 59_980 ? `${Math.sin(i)},0,0,n` : `${1.5 + Math.sin(i)},0,0,p,{3000}`,
};

for (const [name, row] of Object.entries(LARGE)) {
  Deno.test(`a sample does not mislead the optimum: ${name}`, async () => {
    const header = "@relation r\n@attribute a real\n@attribute f real\n@attribute g real\n@attribute c {n,p}\n@data\n";
    const data = await arff(header + range(60_000).map(row).join("\n"));
    const model = new LogisticRegression().train(data);
    const { weights } = data;
    const X = model.encode(data);
    const y = data.Y.toArray();
    const residuals = model.predictProba(data).column("p").map((p, i) =>
      (weights?.[i] ?? 1) * (Number(y[i] === "p") - p)
    );
    // At the optimum each column's gradient equals its penalty's. A gap of 0.2 in 60,000 rows is 1e-5 in a weight.
    assertClose(
      X.columns.map((column) => dot(X.column(column), residuals)),
      [...model.weightsOf().values()].with(-1, 0),
      0.2,
    );
  });
}

Deno.test("maximum likelihood is not thrown by an outlier or by heavy rows", async () => {
  const header = "@relation r\n@attribute x real\n@attribute c {n,p}\n@data\n";
  const rows = "0,n\n0,p\n1,n\n1,p,{20}\n";
  for (const text of [`${rows}9999999,p\n`, rows.replace(/^0,./gm, "$&,{1e8}")]) {
    const model = new LogisticRegression({ l2: 0 }).train(await arff(header + text));
    assert.equal(model.stop, "converged");
    assertClose(model.coefficients().row(0).coefficient, Math.log(20), 1e-5);
  }
});

Deno.test("copies of columns cost nothing, however wide the table", () => {
  for (const [blank, width] of [[new LDA(), 30], [new LDA(), 1100], [new QDA(), 250]]) {
    const random = seededRandom(1);
    const y = range(20).map((i) => i % 2);
    const X = y.map((k) => Object.fromEntries(range(width).map((j) => [`x${j}`, random.normal() + k / 9])));
    const copied = X.map((row) => ({ ...row, copy: row.x1, flipped: 5 - 3 * row.x2 }));
    assertClose(cells(blank.untrained().train(copied, y).scores(copied)), cells(blank.train(X, y).scores(X)), 1e-7);
  }
});
