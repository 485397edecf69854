// What is said of a model is measured on rows that it has not seen, and is the same wherever it is said.
import assert from "node:assert/strict";
import { join } from "node:path";
import {
  AdditiveModel,
  compare,
  crossValidate,
  Dataset,
  evaluate,
  importance,
  LDA,
  loadModel,
  LogisticRegression,
  NaiveBayes,
  plot,
  readCsv,
  report,
  seededRandom,
} from "classlab";
import { probabilityText } from "../../lib/core/text.ts";
import { Effects } from "../../lib/evaluate/effects.ts";
import {
  assertClose,
  fixturePath,
  folderWith,
  quietly,
  readText,
  ROOT,
  sample,
  task,
  withWarnings,
  wordsOf,
} from "../support/helpers.ts";
import { csvOf, loanRows, loans } from "../support/loans.ts";

const file = (name, options) => readCsv(fixturePath(`files/${name}.csv`), options);
const warningsOf = async (work) => (await withWarnings(work))[1].join("\n");
const recallOf = (result, label) => [...result.perClass].find((row) => row.class === label).recall;

Deno.test("a column of 250 labels that is noise never comes first in a report, nor do its effects", async () => {
  const withNoise = (row, random) => ({ branch: `b${Math.floor(250 * random.uniform())}`, ...row });
  for (let seed = 0; seed < 20; seed++) {
    const data = Dataset.from(loanRows(600, seed, withNoise), { types: { branch: "nominal" } });
    assert.notEqual((await quietly(() => report(new LDA(), data))).importance.row(0).column, "branch");
  }
  const branches = await file("branches");
  const made = await quietly(() => report(new LDA(), branches));
  assert.equal(made.importance.column("column").at(-1), "branch");
  assert.ok(made.importance.column("rise in log-loss").at(-1) < 0.03);
  assert.match(
    wordsOf((await made.toHTML()).replaceAll(/<img[^>]*alt="([^"]*)"[^>]*>/g, "$1")),
    /The effects of \w+, \w+, branch/,
  );

  const onItself = await quietly(() => report(new LDA(), branches, { test: branches }));
  assert.deepEqual([...onItself.importance], [...made.importance]);
});

Deno.test("in importance, a row of weight 3 is three rows", () => {
  const rows = loanRows(80, 1);
  const model = new LogisticRegression().train(loans(500, 2));
  const weighted = Dataset.from(rows.map((row, i) => ({ count: i % 4, ...row })), { weight: "count" });
  const repeated = rows.flatMap((row, i) => Array(i % 4).fill(row));
  const [one, other] = [weighted, repeated].map((data) => importance(model, data).column("rise in log-loss"));
  assertClose(one, other);
});

Deno.test("the folds inside goal and calibrate keep groups together", async () => {
  const data = await file("grouped");
  const tested = (options) =>
    quietly(() => crossValidate(new LogisticRegression(options), data, { groups: "patient" }));
  const aimed = await tested({ goal: { recall: 0.9 } });
  assertClose([recallOf(aimed, aimed.positive)], [0.9], 0.05);
  assert.ok((await tested({ calibrate: true })).logLoss < 0.72); // Guessing gets ln 2.
});

Deno.test("and they follow time, in train too", () => {
  // Each day has a label of its own that gives its class, which says nothing of a later day.
  const random = seededRandom(1);
  const rows = Array.from(
    { length: 100 },
    (_, day) => ({ day, code: `d${day}`, y: random.uniform() < 0.5 ? "a" : "b" }),
  );
  const data = Dataset.from(rows.flatMap((row) => Array(6).fill(row)), { types: { day: "numeric", code: "nominal" } });
  const sureness = (options) => {
    const model = new NaiveBayes({ calibrate: true }).train(data, { drop: ["day"], ...options });
    return Math.max(...Object.values(model.predictProba(rows[0]).row(0)));
  };
  return quietly(() => assert.ok(sureness({}) > 0.99 && sureness({ time: "day" }) < 0.9));
});

Deno.test("groups that are in every span of time are named as the cause", async () => {
  const panel = await file("panel");
  assert.throws(
    () => crossValidate(new LDA(), panel, { groups: "patient", time: "day" }),
    /Every group is in every span of "day"/,
  );
});

Deno.test("a goal is met though many rows have one score", async () => {
  const tied = await file("tied");
  for (const recall of [0.5, 0.79, 0.81, 0.85, 0.9, 0.95, 1]) {
    const model = new LogisticRegression({ positive: "yes", goal: { recall } }).train(tied);
    assert.ok(recallOf(evaluate(model, tied), "yes") >= recall, String(recall));
  }
});

const RULES = [
  [["--positive", "No"], "No"],
  [["--threshold", "0.3"], "Yes"],
  [["--threshold", "0.99997", "--positive", "No"], "No"],
  [["--costs", "Yes=5"], "Yes"],
  [["--costs", "No=2"], "No"],
  [["--costs", "Yes=5", "--threshold", "0.9"], "Yes"],
  [["--balanced"], "Yes"],
  [["--goal", "recall=0.8"], "Yes"],
  [["--goal", "precision=0.95", "--positive", "No"], "No"],
  [["--goal", "f1", "--calibrate"], "Yes"],
  [["--goal", "cost", "--costs", "Yes=5"], "Yes"],
];

for (const [rule, label] of RULES) {
  Deno.test(`${rule.join(" ")}: the terminal, the JSON, the page and the saved model agree`, async () => {
    const folder = folderWith();
    const call = (...more) =>
      task(folder, "lda", join(ROOT, "input/churn.csv"), "--folds", "4", "--out", ".", ...rule, ...more);
    const [plain, whole] = await Promise.all([call(), call("--json", "--report", "r.html", "--save", "m.json")]);
    const { positive, threshold, foldThresholds, classes, confusion, cost } = JSON.parse(whole.stdout);
    const html = readText(join(folder, "r.html"));
    const page = wordsOf(html);
    const saved = await loadModel(join(folder, "m.json"));
    assert.deepEqual([positive, saved.positive, saved.threshold], [label, label, threshold]);

    const printed = plain.stdout.match(new RegExp(`"${label}": threshold ([\\d.]+)`))[1];
    assertClose([printed / threshold, (1 - printed) / (1 - threshold)], [1, 1], 0.005);
    assert.ok(page.includes(`It answers "${label}" where it puts the probability of that above ${printed}.`));
    assert.ok(html.includes(`threshold of ${printed}: precision`));

    const k = classes.indexOf(label);
    const [caught, missed, alarms] = [confusion[k][k], confusion[k][1 - k], confusion[1 - k][k]];
    assert.deepEqual(
      plain.stdout.match(/^ +(?:No|Yes) +\d+ +\d+/gm).map((line) => line.match(/\d+/g).map(Number)),
      confusion,
    );
    assert.match(page, new RegExp(`it catches ${caught || "none"} .*?misses ${missed}\\.`));
    const picture = atob([...html.matchAll(/base64,([^"]*)" alt="The confusion matrix, and/g)][0][1]);
    for (const text of [`>${caught} caught<`, `>${missed} missed<`, `>${alarms} false alarms<`]) {
      assert.ok(picture.includes(text), text);
    }

    if (cost !== undefined) assert.ok(page.includes(`cost ${plain.stdout.match(/cost per row ([\d.]+)/)[1]} a row`));
    assert.equal(foldThresholds !== undefined, rule.includes("--goal") || rule.includes("--balanced"));
    for (const text of [plain.stdout, page]) {
      assert.equal(text.includes("Each fold chose its own"), foldThresholds !== undefined);
    }
  });
}

Deno.test("with costs the verdict goes by cost, whatever the rule", () => {
  const data = loans(2000, 1);
  const costs = { yes: 20 };
  for (
    const made of [
      report(new LogisticRegression({ threshold: 0.5, positive: "yes" }), data, { costs }),
      report(new LogisticRegression({ threshold: 0.5, costs }), data),
    ]
  ) {
    assert.ok(made.result.accuracy > 0.75 && made.result.cost > 2);
    assert.match(made.summary[0], /does worse than guessing/);
  }
});

Deno.test("a gap has one effect in the figure, the table and an explanation", async () => {
  const data = await file("gap");
  for (
    const model of [new AdditiveModel(), new NaiveBayes(), new LogisticRegression()].map((blank) => blank.train(data))
  ) {
    const k = model.classes.indexOf(model.positive);
    const { amounts } = model.explain({ x: null }).reasons[1];
    const explained = amounts[k] - amounts[1 - k];
    const drawn = Number(plot.effects(model, data).chart.panels[0].x.title.match(/with effect (.*)\)/)[1]);
    assertClose([drawn], [explained], 0.005);
    if (model.effects) assertClose([[...model.effects()].find(({ value }) => value === null).effect], [explained]);
  }
});

Deno.test("compare does not call a model that is behind guessing as good as the leader", () => {
  let undecided = 0;
  for (let seed = 0; seed < 12; seed++) {
    const ranking = compare(
      [new NaiveBayes(), new LDA(), new LogisticRegression()],
      loans(20, seed).select({ features: ["debt", "income"] }),
    );
    const notes = String(ranking).split("\n");
    for (const { model } of ranking.results.filter(({ logLoss }) => logLoss >= ranking.baseline.logLoss)) {
      assert.ok(!ranking.asGood.some((result) => result.model === model));
      assert.ok(!notes.some((note) => note.startsWith("As good") && note.includes(model)));
      undecided += Number(notes.some((note) => note.includes("too few") && note.includes(model)));
    }
  }
  assert.ok(undecided > 0);
});

Deno.test("compare says when an accurate model only needs calibrating, and then it does", () => {
  const data = loans(
    2000,
    1,
    (row) => ({ a: row.debt + 1, b: row.debt * 2, c: row.debt - 1, d: row.debt, late: row.late }),
  );
  const ranked = (options) => compare([new NaiveBayes(options), new LogisticRegression()], data);
  assert.match(String(ranked()), /Log-loss is how far.*calibrate.*: Naive Bayes\./s);
  const { results: [best, other] } = ranked({ calibrate: true });
  assert.ok(other.logLoss < 1.02 * best.logLoss);
});

Deno.test("a leak is named wherever a model is trained, even of a rare class", async () => {
  const rows = loanRows(500, 1, (row) => ({ fee: row.late === "yes" ? 25 + row.debt : 0, ...row }));
  const calls = [
    () => new LDA().train(rows),
    () => crossValidate(new LDA(), rows),
    () => compare([new LDA()], rows),
    () => report(new LDA(), rows),
  ];
  for (const call of calls) assert.equal((await warningsOf(call)).match(/"fee" alone gives the class/g).length, 1);
  const rare = loanRows(
    30_000,
    1,
    (row, random) => random.uniform() < 0.002 ? { ...row, plan: "shut", late: "yes" } : { ...row, late: "no" },
  );
  assert.match(await warningsOf(() => new NaiveBayes().train(rare)), /"plan" alone/);
  assert.equal(await warningsOf(() => new LDA().train(loans(500, 1))), "");

  const { stderr } = await task(folderWith({ "a.csv": csvOf(rows) }), "compare", "a.csv", "--save", "m.json");
  assert.match(stderr, /Warning: Column "fee" alone/);
});

Deno.test("test rows that repeat training rows are named, unless chance explains them", async () => {
  const rows = loanRows(1000, 1);
  const tested = (train, test) => warningsOf(() => compare([new LDA()], train, { test }));
  assert.match(await tested(rows, [...rows.slice(0, 100), ...loanRows(300, 2)]), /About 25% of the test rows repeat/);
  assert.match(
    await warningsOf(() => crossValidate(new LDA(), [...rows, ...rows.slice(0, 300)])),
    /About 4\d% of the rows repeat/,
  );
  const long = loanRows(40_000, 3);
  assert.match(await tested(long, [...long.slice(-100), ...loanRows(300, 2)]), /About 25% of the test rows repeat/);
  assert.equal(await tested(long, rows), "");
  const labels = (some) => some.map(({ plan, region, late }) => ({ plan, region, late }));
  assert.equal(await tested(labels(rows), labels(loanRows(300, 2))), "");
  assert.equal(await warningsOf(() => crossValidate(new LDA(), labels(rows))), "");
  const [train, test] = await sample("zoo");
  assert.doesNotMatch(await tested(train, test), /repeat/);
});

Deno.test("on a user's file, a model that is no better than guessing says so, on standard error", async () => {
  const folder = folderWith({ "a.csv": csvOf(loanRows(400, 1)) });
  const call = (...more) => task(folder, "nb", "a.csv", "--out", ".", ...more);
  const [useless, useful, onItself] = await Promise.all([
    call("--features", "age,region"),
    call(),
    call("--test", "a.csv"),
  ]);
  assert.match(useless.stderr, /Warning: The model does no better than guessing/);
  assert.doesNotMatch(useless.stdout + useful.stderr, /guessing/);
  assert.match(onItself.stderr, /All of the test rows repeat a training row/);
});

Deno.test("reasons are for the positive class and against it, whatever is predicted", () => {
  const model = new LogisticRegression({ positive: "yes" }).train(loans(2000, 1), { features: ["income", "debt"] });
  assert.deepEqual(Object.values(model.why({ income: 120_000, debt: 8 }, 2).row(0)), [
    "no",
    "income is 120000 (against yes)",
    "debt is 8 (for yes)",
  ]);
});

Deno.test("a threshold near 1 keeps its digits", () => {
  assert.deepEqual([1 / 6, 0.999971234, 1].map(probabilityText), ["0.1667", "0.9999712", "1"]);
});

Deno.test("with four classes, about 95% of the bands hold the true effect", () => {
  const slopes = [-1.5, -0.3, 0.6, 1.2];
  const random = seededRandom(1);
  const held = [];
  for (let draw = 0; draw < 30; draw++) {
    const rows = Array.from({ length: 600 }, () => {
      const x = random.normal();
      const gumbels = slopes.map((slope) => slope * x - Math.log(-Math.log(random.uniform())));
      return { x, y: `c${gumbels.indexOf(Math.max(...gumbels))}` };
    });
    const model = new AdditiveModel().train(rows);
    const effects = new Effects("test", model);
    const shares = model.classes.map((label) => rows.filter(({ y }) => y === label).length / rows.length);
    const logOdds = (parts, k) => Math.log(parts[k] / (parts.reduce((a, b) => a + b) - parts[k]));
    for (const x of [-1.5, -0.5, 0.5, 1.5]) {
      const parts = model.classes.map((label, k) => shares[k] * Math.exp(slopes[label[1]] * x));
      effects.of(0, x).forEach((effect, k) =>
        held.push(Math.abs(effect - logOdds(parts, k) + logOdds(shares, k)) < 1.96 * effects.errorsOf(0, x)[k])
      );
    }
  }
  assertClose([held.filter(Boolean).length / held.length], [0.96], 0.035);
});
