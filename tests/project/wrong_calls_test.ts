// Cells are not type-checked, so anything may be passed to anything. Each call here is first made rightly, and then with
// each of its arguments replaced by each wrong value, which must give a ClasslabError.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as classlab from "classlab";
import { folderWith, quietly, ROOT, sample } from "../support/helpers.ts";
import { inChunks, mixed, MODELS } from "../support/tables.ts";

const { ClasslabError, Dataset, evaluate, LDA, LogisticRegression, NaiveBayes, plot } = classlab;
const VALUES = {
  "undefined": undefined,
  "null": null,
  "5": 5,
  "NaN": NaN,
  "true": true,
  "[]": [],
  "[5]": [5],
  "{}": {},
  "{ a: 1 }": { a: 1 },
  "a function": () => 5,
};

/** A right argument, and those of VALUES that are right there too. */
const arg = (value, ...alsoRight) => ({ value, alsoRight });
const options = (value = {}) => arg(value, "undefined", "{}");
const optional = (value) => arg(value, "undefined");

const table = mixed(30);
const [iris] = await sample("iris");
const models = MODELS.map((blank) => blank.untrained().train(table));
const [nb, lr, lda] = [NaiveBayes, LogisticRegression, LDA].map((Model) => new Model().train(iris));
const card = new classlab.PointsModel().train(mixed(60, ["a", "b"]), { drop: ["note"] });
const result = evaluate(lda, iris);
const folder = folderWith();
const input = (name) => arg(join(ROOT, "input", name));
const output = (name) => arg(join(folder, name));
await classlab.saveModel(nb, join(folder, "saved.json"));
iris.df.writeParquet(join(folder, "iris.parquet"));

const DATA = arg(table);
const ROWS = arg(table, "[]");
const IRIS = arg(iris);
const STREAM = arg(inChunks(iris, 40));
const COUNT = arg(2, "undefined", "5");
const CLASS = arg("setosa");
const CURVE = [arg(result), options({ positive: "setosa" })];

const FUNCTIONS = {
  compare: [arg([nb, lda]), IRIS, options()],
  crossValidate: [arg(nb), IRIS, options()],
  crossValidateStream: [arg(nb), STREAM, options()],
  evaluate: [arg(nb), IRIS, optional(iris.Y)],
  evaluateStream: [arg(nb), STREAM],
  importance: [arg(nb), IRIS, options()],
  learningCurve: [arg(nb), IRIS, options()],
  loadModel: [output("saved.json")],
  readArff: [input("iris_train.arff"), options()],
  readCsv: [input("seedlings.csv"), options()],
  readParquet: [output("iris.parquet"), options()],
  readTable: [input("seedlings.csv"), options()],
  report: [arg(nb), IRIS, options()],
  review: [arg(nb), IRIS, options()],
  saveModel: [arg(nb), output("m.json"), options()],
  seededRandom: [arg(1, "5")],
  setThreads: [COUNT],
  split: [IRIS, options()],
  streamArff: [input("iris_train.arff"), options()],
  streamCsv: [input("seedlings.csv"), options()],
  streamParquet: [output("iris.parquet"), options()],
  tokenise: [arg("two words")],
  writeArff: [IRIS, output("iris.arff")],
};
/** These need a program or a database to be called rightly, and their own tests have their wrong calls. */
const WITH_OWN_TESTS = ["check", "sqlTable"];

const PLOTS = {
  calibration: CURVE,
  confusion: [arg(result), options()],
  convergence: [arg(lr)],
  densities: [arg(nb), arg(iris, "undefined", "{}", "[]"), options()],
  effects: [arg(lr), arg(iris, "undefined", "{}", "[]"), options()],
  drift: [arg(classlab.review(nb, iris))],
  segments: [arg(classlab.review(nb, iris, { segments: [iris.attributes[0].name] }))],
  explain: [arg(nb), arg(iris.row(0)), options()],
  gains: CURVE,
  importance: [arg(nb), IRIS],
  learningCurve: [arg(classlab.learningCurve(nb, iris))],
  likelihoods: [arg(new NaiveBayes().train(table)), options()],
  live: [arg(new LogisticRegression()), IRIS, options()],
  precisionRecall: CURVE,
  projection: [arg(lda), IRIS],
  regions: [arg(lda), IRIS, options()],
  roc: CURVE,
  threshold: CURVE,
  path: [arg(new LogisticRegression({ l1: 1 }).train(iris))],
  weights: [arg(lr), options()],
};

const SQL = arg({ dialect: "duckdb", from: "t" });
const MODEL_METHODS = {
  debug: [arg(table, "undefined", "[]")],
  encode: [ROWS],
  explain: [arg(table.row(0))],
  predict: [arg(table.row(0))],
  predictAll: [ROWS],
  predictColumn: [ROWS, optional("guess")],
  predictProba: [ROWS],
  project: [ROWS],
  scores: [ROWS],
  steps: [DATA, options()],
  tellingWords: [COUNT],
  train: [DATA, options()],
  trainStream: [arg(inChunks(table, 40)), options()],
  update: [ROWS, optional(table.Y)],
  weightsOf: [optional("b")],
  why: [ROWS, COUNT],
};

/** Each object, with the arguments of its methods. */
const OBJECTS = [
  [table, {
    filter: [arg(() => true, "a function")],
    head: [COUNT],
    pipe: [arg((df) => df)],
    row: [arg(0, "5")],
    select: [arg({ drop: ["day"] }, "{}")],
  }],
  [table.Y, {}],
  [result, { aucOf: [CLASS], calibration: [CLASS], gains: [CLASS], precisionRecall: [CLASS], roc: [CLASS] }],
  [result.perClass, { column: [arg("recall")], head: [COUNT], row: [arg(0)] }],
  [plot.confusion(result), { save: [output("figure.svg")] }],
  [new LogisticRegression({ l2: 0 }).train(iris.select({ features: ["sepal_width"] })), {
    tests: [optional()],
    toSql: [SQL],
  }, "only"],
  [card, { points: [ROWS], explain: MODEL_METHODS.explain }, "only"],
  [card.card(), { save: [output("card.html")] }, "only"],
  ...models.map((model) => [model, { ...MODEL_METHODS, tests: null, toSql: null }]),
];

/** The methods that an object has from the library. */
function methodsOf(object) {
  const prototype = Object.getPrototypeOf(object);
  if (prototype === Object.prototype) return [];
  const own = Object.entries(Object.getOwnPropertyDescriptors(prototype)).filter(([, { value }]) => value);
  return [...own.map(([name]) => name), ...methodsOf(prototype)];
}

const INTERNAL =
  /^(constructor|estimate|training|fitting|testing|scored|placeOf|thresholdsOf|withOptions|trainFurther|featuresOf|read|reader|predictions|view)$/;
const takesArguments = (call) => !/^[^(]*\(\)/.test(String(call));

/** What is wrong with how a function answers its calls. */
async function faultsOf(name, call, parameters) {
  if (parameters === undefined) return takesArguments(call) ? [`${name} is not in this test`] : [];
  const outcome = (args) => quietly(async () => void (await call(...args))?.next?.()).catch((error) => error);
  const right = parameters.map(({ value }) => value);
  const failure = await outcome(right);
  const faults = failure ? [`${name} fails when called rightly: ${failure.message}`] : [];
  for (const [place, { alsoRight }] of parameters.entries()) {
    for (const [label, value] of Object.entries(VALUES).filter(([label]) => !alsoRight.includes(label))) {
      const error = await outcome(right.with(place, value));
      if (!(error instanceof ClasslabError)) {
        faults.push(`${name}, ${label} as argument ${place + 1}: ${error ?? "accepted"}`);
      }
    }
  }
  return faults;
}

async function faultsOfModule(module, specs) {
  const faults = [];
  for (const [name, value] of Object.entries(module)) {
    const isFunction = typeof value === "function" && !/^class\b/.test(String(value));
    if (isFunction && !WITH_OWN_TESTS.includes(name)) faults.push(...await faultsOf(name, value, specs[name]));
  }
  return faults;
}

Deno.test("a function refuses a wrong argument with a ClasslabError", async () => {
  assert.deepEqual(await faultsOfModule(classlab, FUNCTIONS), []);
  assert.deepEqual(await faultsOf("Dataset.from", Dataset.from, [ROWS, options()]), []);
  assert.throws(() => classlab.tokenise(5), /tokenise: the text must be a string, not 5/);
});

Deno.test("so does a figure", async () => assert.deepEqual(await faultsOfModule(plot, PLOTS), []));

Deno.test("so does a method", async () => {
  const faults = [];
  for (const [object, specs, only] of OBJECTS) {
    const names = only
      ? Object.keys(specs)
      : methodsOf(object).filter((name) => !INTERNAL.test(name) && specs[name] !== null);
    for (const name of names) {
      const call = Object.assign((...args) => object[name](...args), { toString: () => String(object[name]) });
      faults.push(
        ...await faultsOf(
          `${object.constructor.name}.${name}`,
          call,
          Object.hasOwn(specs, name) ? specs[name] : undefined,
        ),
      );
    }
  }
  assert.deepEqual(faults, []);
  assert.throws(() => table.pipe(5), /pipe: the step must be a function, not 5/);
});
