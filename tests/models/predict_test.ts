// classlab/predict, against the library.
import assert from "node:assert/strict";
import { LogisticRegression, NaiveBayes, readCsv } from "classlab";
import { ClasslabError, modelFrom } from "classlab/predict";
import { range } from "../../lib/math/vectors.ts";
import { assertClose, fileWith, parsedFileOf, probabilities, reference, sample } from "../support/helpers.ts";
import { mixed, mixedRows, MODELS } from "../support/tables.ts";

const rows = mixedRows();

for (const blank of MODELS) {
  Deno.test(`${blank.name}: alone, it gives the library's labels, probabilities and explanations`, () => {
    const model = blank.untrained().train(mixed());
    const alone = modelFrom(parsedFileOf(model));
    assert.deepEqual([alone.classes, alone.target, alone.attributes], [model.classes, model.target, model.attributes]);
    assert.deepEqual(alone.predictAll(rows), model.predictAll(rows));
    assertClose(
      alone.predictProba(JSON.parse(JSON.stringify(rows))).map(Object.values),
      probabilities(model, rows),
      1e-12,
    );
    assert.deepEqual(alone.explain(rows[3]), { ...model.explain(rows[3]) });
    assert.deepEqual([alone.predict(rows[3]), alone.predictAll([])], [model.predict(rows[3]), []]);
  });
}

Deno.test("alone, Naive Bayes gives the reference probabilities", async () => {
  const [train, test] = await sample("titanic");
  const alone = modelFrom(parsedFileOf(new NaiveBayes().train(train)));
  assertClose(
    [...test].map((row) => Object.values(alone.predictProba(row))),
    reference("titanic").naiveBayes.probabilities,
  );
});

Deno.test("strings are read as the training file wrote them", async () => {
  const line = (i) =>
    `${i}.${100 + i},50 €;${13 + i % 9}/0${1 + i % 7}/2024;2024${10 + i % 3}1${i % 7};${i % 3 ? "no" : "yes"}`;
  const text = ["price;day;stamp;sold", ...range(30).map((i) => line(i + 1))].join("\n");
  const options = { missing: ["-999"], dateFormat: { stamp: "yyyyMMdd" }, types: { stamp: "date" } };
  const model = new LogisticRegression().train(await readCsv(fileWith("sales.csv", text), options));
  const written = [{ price: "2.450", day: "03/04/2024", stamp: "20241112" }, { Price: "-999", day: "", stamp: "n/a" }];
  const meant = [
    { price: 2450, day: new Date("2024-04-03"), stamp: new Date("2024-11-12") },
    { price: null, day: null, stamp: null },
  ];
  const alone = modelFrom(parsedFileOf(model));
  assertClose(written.map((row) => Object.values(alone.predictProba(row))), probabilities(model, meant), 1e-12);
  assert.throws(() => alone.predict({ ...written[0], price: "$3" }), /Row 0: column "price" has "\$3".*"€"/);
  assert.throws(() => alone.predict({ ...written[0], day: "soon" }), /not a date/);
});

Deno.test("warnings go to the caller with their codes, and wrong calls are named", () => {
  const file = parsedFileOf(new NaiveBayes().train(mixed()));
  const codes = [];
  const alone = modelFrom(file, { onWarning: ({ code }) => codes.push(code) });
  alone.predictAll(rows.map((row) => ({ ...row, colour: "mauve", size: null })));
  assert.deepEqual(codes, ["unknown labels", "blank column"]);
  assert.throws(() => alone.predict({ colour: "red" }), /lacks 4 columns/);
  assert.throws(() => alone.predict({ ...rows[0], size: Infinity }), /infinite value/);
  assert.throws(() => alone.predict(rows), /one record/);
  assert.throws(() => alone.predictAll(rows[0]), /an array of records/);
  assert.throws(() => modelFrom(JSON.stringify(file)), /after JSON\.parse/);
  assert.throws(() => modelFrom({ ...file, version: 4 }), ClasslabError);
});
