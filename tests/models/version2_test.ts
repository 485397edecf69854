// Files of format version 2 give what the release that wrote them gave.
import assert from "node:assert/strict";
import { loadModel, readCsv, saveModel } from "classlab";
import { modelFrom } from "classlab/predict";
import { assertClose, fileWith, fixturePath, probabilities, quietly, readText } from "../support/helpers.ts";

const frozen = JSON.parse(readText(fixturePath("version2/frozen.json")));
const csvOf = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.join(";")).join("\n");

for (const [table, { rows, models }] of Object.entries(frozen)) {
  for (const [name, expected] of Object.entries(models)) {
    Deno.test(`version 2 of ${name} on ${table} predicts as it did, and again once saved anew`, () =>
      quietly(async () => {
        const path = fixturePath(`version2/${table}-${name}.json`);
        const anew = fileWith("anew.json", "");
        await saveModel(await loadModel(path), anew);
        for (const file of [path, anew]) {
          const model = await loadModel(file);
          assert.deepEqual(rows.map((row) => model.predict(row)), expected.labels);
          assertClose(rows.flatMap((row) => probabilities(model, row)), expected.probabilities, 1e-12);
          const alone = modelFrom(JSON.parse(readText(file)));
          assertClose(rows.map((row) => Object.values(alone.predictProba(row))), expected.probabilities, 1e-12);
          const fromFile = await readCsv(fileWith("new.csv", csvOf(rows.slice(0, 9))), { like: model });
          assertClose(probabilities(model, fromFile), expected.probabilities.slice(0, 9), 1e-12);
        }
      }));
  }
}
