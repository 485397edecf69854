// Files of format version 1 give what the release that wrote them gave.
import assert from "node:assert/strict";
import { loadModel, NaiveBayes, saveModel } from "classlab";
import { modelFrom } from "classlab/predict";
import { assertClose, cells, fileWith, fixturePath, probabilities, quietly, readText } from "../support/helpers.ts";

const frozen = JSON.parse(readText(fixturePath("version1/frozen.json")));

/** JSON has null for a number that is not finite. */
function assertFrozen(actual, expected, where) {
  const asJson = JSON.parse(JSON.stringify(actual));
  const texts = (rows) => rows.map((row) => row.map((cell) => typeof cell === "number" ? 0 : cell));
  const numbers = (rows) => rows.flat().filter((cell) => typeof cell === "number");
  assert.deepEqual(texts(asJson), texts(expected), where);
  assertClose(numbers(asJson), numbers(expected), 1e-12, where);
}

/** That release gave dates in milliseconds. A test below holds them in today's units. */
function withoutDates(rows, { columns }) {
  return rows.filter((row) => !row.includes("day")).map((row) => row.filter((_, j) => columns[j] !== "day"));
}

/** That release gave each label's and class's own weight. Today's table has their differences from a baseline's. */
function assertContrasts(table, frozenRows, isSoftmax) {
  const hasClasses = table.columns.includes("class");
  const weightOf = (label, column) =>
    frozenRows.find((row) => hasClasses ? row[0] === label && row[1] === column : row[0] === column)
      ?.[hasClasses ? 2 : 1] ?? 0;
  const rows = [...table].filter(({ column, coefficient }) =>
    !["day", "bias"].includes(column) && !Number.isNaN(coefficient)
  );
  assert.ok(rows.length > 0);
  for (const { class: label, column, coefficient, against } of rows) {
    const contrast = (own) => weightOf(own, column) - weightOf(own, `${column.split("=")[0]}=${against}`);
    assertClose(
      coefficient,
      contrast(label) - (hasClasses && isSoftmax ? contrast(frozenRows[0][0]) : 0),
      1e-9,
      column,
    );
  }
}

for (const [table, { rows, models }] of Object.entries(frozen)) {
  for (const [name, expected] of Object.entries(models)) {
    Deno.test(`version 1 of ${name} on ${table} predicts as it did, and again once saved anew`, () =>
      quietly(async () => {
        const path = fixturePath(`version1/${table}-${name}.json`);
        const anew = fileWith("anew.json", "");
        await saveModel(await loadModel(path), anew);
        assert.equal(JSON.parse(readText(anew)).version, 3);
        for (const file of [path, anew]) {
          const model = await loadModel(file);
          assert.deepEqual(model.predictAll(rows), expected.labels);
          assertFrozen(probabilities(model, rows), expected.probabilities, "probabilities");
          assertFrozen(cells(model.scores(rows)), expected.scores, "scores");
          for (const [method, shown] of Object.entries(expected.tables)) {
            const table = model[method]();
            if (method === "coefficients") assertContrasts(table, shown, name === "lr");
            else assertFrozen(withoutDates(cells(table), table), withoutDates(shown, table), method);
          }
          const alone = modelFrom(JSON.parse(readText(file)));
          assertFrozen(alone.predictProba(rows).map(Object.values), expected.probabilities, "classlab/predict");
        }
      }));
  }
}

Deno.test("a version 1 model's tables give its dates as dates, and its spans in days", async () => {
  const DAY = 864e5;
  const ofDay = (rows) => rows.find((row) => row.includes("day"));
  const both = async (name, method) => [
    ofDay(cells((await loadModel(fixturePath(`version1/two-${name}.json`)))[method]())),
    ofDay(frozen.two.models[name].tables[method]),
  ];
  const [gaussian, [, , , mean, deviation]] = await both("nb", "gaussians");
  assertClose([gaussian[3] / DAY, gaussian[4]], [Math.round(mean / DAY), deviation / DAY], 1e-12);
  const [slope, frozenSlope] = (await both("lr", "coefficients")).map((row) =>
    row.find((cell) => typeof cell === "number")
  );
  assertClose(slope, frozenSlope * DAY, 1e-12);
  const [covariances, frozenCovariances] = await both("lda", "covariance");
  assertClose(covariances[1], frozenCovariances[1] / DAY, 1e-12);
});

Deno.test("a version 1 model can be updated", async () => {
  const { rows, models: { nb } } = frozen.counts;
  const model = (await loadModel(fixturePath("version1/counts-nb.json"))).update(rows);
  const added = cells(new NaiveBayes({ numeric: "counts" }).train(rows).counts());
  const countOf = (lines, word) => lines.find((line) => line[1] === word).slice(2);
  const expected = countOf(nb.tables.counts, "w3").map((count, k) => count + countOf(added, "w3")[k]);
  assert.deepEqual(countOf(cells(model.counts()), "w3"), expected);
});
