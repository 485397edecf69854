// The lasso and the elastic net, and bounds on a linear model's weights.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import {
  crossValidate,
  Dataset,
  loadModel,
  LogisticRegression,
  plot,
  readCsv,
  saveModel,
  seededRandom,
} from "classlab";
import { range, sum } from "../../lib/math/vectors.ts";
import {
  arff,
  assertClose,
  cells,
  fixturePath,
  folderWith,
  probabilities,
  quietly,
  readText,
  ROOT,
  SEEDED,
  task,
} from "../support/helpers.ts";
import { FIVE, fiveOfMany, simulated } from "../support/simulated.ts";
import { inChunks, mixed } from "../support/tables.ts";

const weightsOf = (model) => model.runs.map((run) => [...model.weightsOf(run.class).values()]);
const zerosOf = (weights) => weights.map((own) => own.map((weight) => weight === 0));

for (
  const { file, target, l1, l2, weighted, bounded, weights } of JSON.parse(readText(fixturePath("lasso/expected.json")))
) {
  Deno.test(`glmnet's weights and zeros: ${file}, ${target} classes, l1 ${l1}, l2 ${l2}${bounded ? ", bounded" : ""}`, async () => {
    const drop = [...["two", "three", "four"].filter((name) => name !== target), ...weighted ? [] : ["weight"]];
    const data = await readCsv(fixturePath(`lasso/${file}.csv`), {
      target,
      drop,
      weight: weighted ? "weight" : undefined,
    });
    const monotone = bounded ? { x1: "up", x2: "up", x3: "down" } : undefined;
    const found = weightsOf(new LogisticRegression({ l1, l2, monotone }).train(data));
    assertClose(found, weights, 1e-5);
    assert.deepEqual(zerosOf(found), zerosOf(weights));
  });
}

/** At the minimum, the likelihood's slope is l1 × the sign + l2 × the weight, and at most l1 in size where that is 0. */
function assertOptimal(model, data, l1, l2) {
  const X = cells(model.encode(data));
  const P = probabilities(model, data);
  const actual = data.Y.toArray();
  for (const { class: label } of model.runs) {
    const k = model.classes.indexOf(label);
    [...model.weightsOf(label).values()].forEach((weight, j, all) => {
      const slope = sum(X.map((x, i) => ((actual[i] === label) - P[i][k]) * x[j]));
      if (j === all.length - 1) assertClose(slope, 0, 1e-4);
      else if (weight === 0) assert.ok(Math.abs(slope) <= l1 + 1e-4, `${slope} at 0`);
      else assertClose(slope, l1 * Math.sign(weight) + l2 * weight, 1e-4);
    });
  }
}

Deno.test("with labels, dates, gaps and words, the weights meet the conditions for the minimum", () => {
  const settings = fc.record({
    rows: fc.integer({ min: 12, max: 400 }),
    classes: fc.integer({ min: 2, max: 4 }),
    l1: fc.constantFrom(0.05, 0.5, 3, 1000),
    l2: fc.constantFrom(0, 1),
    drop: fc.constantFrom([], ["note"]),
  });
  fc.assert(
    fc.property(settings, ({ rows, classes, l1, l2, drop }) => {
      const data = mixed(rows, ["a", "b", "c", "d"].slice(0, classes)).select({ drop });
      assertOptimal(new LogisticRegression({ l1, l2 }).train(data), data, l1, l2);
    }),
    { ...SEEDED, numRuns: 30 },
  );
});

Deno.test("sparse numbers give the weights of dense ones", async () => {
  const random = seededRandom(1);
  const rows = range(300).map((
    i,
  ) => [...range(4).map((j) => random.uniform() < 0.1 + (i % 2) * j / 25 ? 1 + i % 5 : 0), "pq"[i % 2]]);
  const header = `@relation r\n${
    range(4).map((j) => `@attribute x${j} numeric\n`).join("")
  }@attribute c {p,q}\n@data\n`;
  const sparse = await arff(
    header + rows.map((row) => `{${row.flatMap((cell, j) => cell ? `${j} ${cell}` : [])}}\n`).join(""),
  );
  assert.ok(sparse.parts.fields[0].column.rows);
  const [found, expected] = [sparse, await arff(header + rows.join("\n"))].map((data) =>
    weightsOf(new LogisticRegression({ l1: 2 }).train(data))
  );
  assertClose(found, expected, 1e-6);
});

const SMALL = simulated(300, 30, 1, (x) => 1.5 * x(0) - x(1));

Deno.test('"auto" takes the least held-out loss, which is that of plain cross-validation at the same l1', () => {
  const model = new LogisticRegression({ l1: "auto", l2: 0 }).train(SMALL);
  const path = [...model.path()];
  const best = path.reduce((least, point) => point["held-out log-loss"] < least["held-out log-loss"] ? point : least);
  assert.equal(model.l1, best.l1);
  assert.equal(path[0]["weights kept"], 0);
  // A fold has nine tenths of the rows, and of the penalty. It standardises by its own rows, which changes little.
  assertClose(
    best["held-out log-loss"],
    crossValidate(new LogisticRegression({ l1: 0.9 * best.l1, l2: 0 }), SMALL).logLoss,
    2e-3,
  );
  assertClose(weightsOf(model), weightsOf(new LogisticRegression({ l1: best.l1, l2: 0 }).train(SMALL)), 1e-5);
});

Deno.test('"auto" keeps the true 5 of 5,000 columns, as its largest weights', () => {
  const weights = [...new LogisticRegression({ l1: "auto" }).train(fiveOfMany(300, 1)).weightsOf()].slice(0, -1);
  const largest = weights.sort((a, b) => Math.abs(b[1]) - Math.abs(a[1])).slice(0, 5).map(([name]) => name);
  assert.deepEqual(largest.sort(), FIVE.map((j) => `x${j}`).sort());
});

Deno.test("its folds keep groups together, and follow time", () => {
  // Each patient has five rows that are alike, and a class by chance. Random folds reward learning them by heart.
  const once = [...simulated(60, 40, 2, () => 0)];
  const rows = once.flatMap((row, patient) => range(5).map(() => ({ patient, ...row })));
  const data = Dataset.from(rows, { types: { patient: "numeric" } });
  const leastLoss = (options) =>
    Math.min(...new LogisticRegression({ l1: "auto" }).train(data, options).path().column("held-out log-loss"));
  assert.ok(leastLoss({ drop: ["patient"] }) < 0.4);
  assert.ok(leastLoss({ groups: "patient" }) > 0.6);
  assert.ok(leastLoss({ time: "patient", drop: ["patient"] }) > 0.6);
});

Deno.test("rows without a class or a weight, and a class of one row, do not upset the folds", () =>
  quietly(() => {
    const rows = [...SMALL].map((row, i) => ({
      w: i % 7 ? 1 : 0,
      ...row,
      y: i === 1 ? "rare" : i % 11 ? row.y : null,
    }));
    const trainedOn = (some) => new LogisticRegression({ l1: "auto" }).train(some, { weight: "w" });
    assertClose(trainedOn(rows).l1, trainedOn(rows.filter(({ w, y }) => w && y)).l1);
  }));

Deno.test("plot.path draws each weight from 0, and the held-out loss", () => {
  const model = new LogisticRegression({ l1: "auto" }).train(SMALL);
  const [ofWeights, ofLoss] = plot.path(model).chart.panels;
  const line = ofWeights.marks.find(({ name }) => name === "x0");
  assert.equal(line.y[0], 0);
  assertClose(line.y[line.x.indexOf(model.l1)], model.weightsOf().get("x0"), 0.02);
  assert.deepEqual(ofLoss.marks[0].y, model.path().column("held-out log-loss"));
  assert.equal(plot.path(new LogisticRegression({ l1: 2 }).train(SMALL)).chart.panels.length, 1);
  assert.throws(() => plot.path(new LogisticRegression().train(SMALL)), /trained with l1/);
});

Deno.test("a file keeps the zeros and the l1, and the command line takes it", async () => {
  const folder = folderWith();
  const churn = join(ROOT, "input/churn.csv");
  const { stdout, stderr } = await task(
    folder,
    "lr",
    churn,
    "--l1",
    "auto",
    "--l2",
    "0",
    "--coefficients",
    "--save",
    "m.json",
  );
  assert.match(stdout, /Standard errors and p-values are not given for weights that were selected/, stderr);
  const model = await quietly(async () => new LogisticRegression({ l1: "auto", l2: 0 }).train(await readCsv(churn)));
  await saveModel(model, join(folder, "n.json"));
  for (const name of ["m.json", "n.json"]) {
    const loaded = await loadModel(join(folder, name));
    assert.deepEqual([loaded.l1, weightsOf(loaded)], [model.l1, weightsOf(model)]);
  }
});

Deno.test("tests, streams and contradictory options are refused by name", async () => {
  const model = new LogisticRegression({ l1: 1, l2: 0 }).train(SMALL);
  assert.throws(() => model.tests(), /not given for weights that were selected/);
  assert.ok(model.aic === undefined && !model.coefficients().columns.includes("p"));
  await assert.rejects(model.trainStream(inChunks(SMALL, 100)), /l1 needs the rows in memory/);
  assert.throws(() => new LogisticRegression({ l1: 1, eta: 0.1 }), /eta or l1, not both/);
  assert.throws(() => new LogisticRegression({ l1: 1, l2: "auto" }), /l2 must be a number/);
});
