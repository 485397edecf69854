import assert from "node:assert/strict";
import {
  AdditiveModel,
  crossValidate,
  Dataset,
  LDA,
  LogisticRegression,
  NaiveBayes,
  QDA,
  readArff,
  readCsv,
  seededRandom,
} from "classlab";
import { range } from "../../lib/math/vectors.ts";
import { fileWith, parsedFileOf, withWarnings } from "../support/helpers.ts";
import { withThreads } from "../support/threads.ts";

async function assertSame(work) {
  const alone = await withThreads(1, work);
  for (const count of [2, 5]) assert.deepEqual(await withThreads(count, work), alone, `${count} threads`);
  return alone;
}

const { normal, uniform } = seededRandom(3);
const below = (limit) => Math.floor(limit * uniform());

const ROWS = 150_000;
const PADDING = "a-label-that-makes-the-file-long";
const lines = range(ROWS).map(() => {
  const k = below(3);
  const numbers = range(5).map((j) => uniform() < 0.02 ? "?" : (normal() + j * k / 5).toFixed(4));
  return `${numbers},${PADDING}${below(3 + k)},c${k}`;
});
const ARFF_HEADER = [
  "@relation r",
  ...range(5).map((j) => `@attribute x${j} numeric`),
  `@attribute label {${range(5).map((j) => PADDING + j)}}`,
  "@attribute class {c0,c1,c2}",
  "@data",
].join("\n");
const arffOf = (body) => fileWith("large.arff", `${ARFF_HEADER}\n${body.join("\n")}\n`);
const data = await readArff(arffOf(lines));

const MODELS = [
  new NaiveBayes(),
  new LDA(),
  new QDA(),
  new LogisticRegression(),
  new LogisticRegression({ l2: 0 }),
  new LogisticRegression({ eta: 1e-6, maxIterations: 8 }),
  new AdditiveModel({ pairs: 0 }),
];
for (const model of MODELS) {
  Deno.test(`${model.name}: 1, 2 and 5 threads train the same model`, async () => {
    await assertSame(() => parsedFileOf(model.untrained().train(data)));
  });
}

Deno.test("1, 2 and 5 threads give the same labels and probabilities", async () => {
  for (const model of [new NaiveBayes().train(data), new QDA({ costs: { c1: 3 } }).train(data)]) {
    await assertSame(() => model.predictAll(data).join());
    await assertSame(() => new Float64Array(model.predictProba(data).column("c1")));
  }
});

Deno.test("1, 2 and 5 threads train the same model of words", async () => {
  const text = (k) => range(30).map(() => `w${below(200 + 10 * k)}`).join(" ");
  const posts = Dataset.from(range(20_000).map((i) => ({ text: text(i % 3), class: `c${i % 3}` })));
  await assertSame(() => parsedFileOf(new LogisticRegression().train(posts)));
});

Deno.test("1, 2 and 5 threads give the same folds, with the same warnings", async () => {
  const few = data.head(3000);
  const [, warnings] = await assertSame(() =>
    withWarnings(() => {
      const { logLoss, confusion, auc } = crossValidate(new LogisticRegression({ eta: 1, maxIterations: 20 }), few);
      return { logLoss, confusion, auc };
    })
  );
  assert.equal(warnings.length, 1);
  await assertSame(() => crossValidate(new LogisticRegression(), data.head(25_000), { folds: 4 }).logLoss);
});

/** The table, or the message that refuses it. */
const outcomeOf = (read, path) => async () => {
  const [outcome] = await withWarnings(() => read(path).then(({ parts }) => ({ ...parts }), ({ message }) => message));
  return outcome;
};
const LATE = 120_000;

const ARFF_CHANGES = {
  "plain rows": (line) => line,
  "a comment": (line) => `% note\n${line}`,
  "a weight": (line) => `${line},{2}`,
  "an undeclared label": (line) => line.replace(/c\d$/, "c9"),
};
for (const [name, change] of Object.entries(ARFF_CHANGES)) {
  Deno.test(`1, 2 and 5 threads read an ARFF file alike, with ${name} late in it`, async () => {
    const outcome = await assertSame(outcomeOf(readArff, arffOf(lines.with(LATE, change(lines[LATE])))));
    if (name === "an undeclared label") assert.match(outcome, new RegExp(`line ${LATE + 10}:`));
    else assert.equal(outcome.rows, ROWS);
  });
}

const CSV_HEADER = "code,amount,day,town,note,class";
const csvRows = range(ROWS).map((i) => [
  `id-${i.toString(36)}-é`,
  uniform() < 0.1 ? "NA" : `"$${below(3000).toLocaleString("en")}"`,
  `0${1 + below(9)}/0${1 + below(9)}/2020`,
  `town ${below(20)}`,
  `${PADDING}${below(2)}`,
  `c${below(2)}`,
]);
csvRows[LATE - 50_000][2] = "25/03/2020";
const withCell = (column, cell) => (row, i) => i === LATE ? row.with(column, cell) : row;
const CSV_CHANGES = {
  "new labels": (row, i) => i > 60_000 && i % 9000 === 0 ? row.with(3, `late ${below(1e6)}`) : row,
  "hundreds of new labels": (row, i) => i > LATE ? row.with(3, `late ${below(400)}`) : row,
  "a time of day": withCell(2, "26/03/2020 10:30"),
  "line breaks in cells": (row, i) => i > 70_000 && i % 50 === 0 ? row.with(4, '"two\nlines"') : row,
  "a comment": (row, i) => i === LATE ? ["# note"] : row,
  "a stray word": withCell(1, "lots"),
  "a date that never was": withCell(2, "31/02/2020"),
  "a short row": (row, i) => i === LATE ? row.slice(1) : row,
};
for (const [name, change] of Object.entries(CSV_CHANGES)) {
  Deno.test(`1, 2 and 5 threads read a CSV file alike, with ${name} late in it`, async () => {
    const path = fileWith("large.csv", [CSV_HEADER, ...csvRows.map(change)].join("\r\n"));
    const outcome = await assertSame(outcomeOf(readCsv, path));
    if (/stray|never|short/.test(name)) assert.match(outcome, new RegExp(`line ${LATE + 2}:`));
    else assert.equal(outcome.rows, name === "a comment" ? ROWS - 1 : ROWS);
  });
}

Deno.test("columns that threads have read go into a DataFrame and back", async () => {
  const read = await withThreads(2, () => readArff(arffOf(lines)));
  const columnsOf = ({ parts }) => parts.fields.map(({ column }) => column);
  assert.deepEqual(columnsOf(Dataset.from(read.df)), columnsOf(data));
});
