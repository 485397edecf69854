import assert from "node:assert/strict";

import { readdirSync, truncateSync } from "node:fs";
import { loadModel } from "classlab";
import { checksum } from "../../lib/models/model_file.ts";
import { assertClose, fileWith, fixturePath, probabilities, readText, reference, sample } from "../support/helpers.ts";
import { mixed, MODELS } from "../support/tables.ts";

const saved = readText(fixturePath("models/v1-titanic-lr.json")), load = (text) => loadModel(fileWith("m.json", text));

Deno.test("stored models give the reference probabilities", async () => {
  const [, test] = await sample("titanic"), expected = reference("titanic");
  for (const [name, key] of Object.entries({ nb: "naiveBayes", lr: "logistic", lda: "lda" })) {
    assertClose(
      probabilities(await loadModel(fixturePath(`models/v1-titanic-${name}.json`)), test),
      expected[key].probabilities,
      1e-5,
    );
  }
});

Deno.test("stored models of every kind and feature type agree with the same model trained now", async () => {
  const files = readdirSync(fixturePath("models")).filter((file) => file.includes("mixed")), data = mixed();
  assert.ok(files.length >= 5 && files.length <= MODELS.length);
  for (const file of files) {
    const model = await loadModel(fixturePath(`models/${file}`));
    assertClose(probabilities(model, data), probabilities(model.untrained().train(data), data), 1e-5, file);
  }
});

Deno.test("a cut-off, edited, newer or foreign file is a clear error", async () => {
  await assert.rejects(load(saved.slice(0, -40)), /m\.json: .*cut off/);
  await assert.rejects(load(saved.replace('"Yes"', '"Yep"')), /changed after it was saved/);
  await assert.rejects(load(saved.replace('"rows":873', '"rows":"many"')), /damaged at "rows"/);
  await assert.rejects(load(saved.replace('"version":1', '"version":3')), /version 3.*newer classlab/);
  for (const text of ["null", "{}", "[1]"]) await assert.rejects(load(text), /not a classlab model/);
  await assert.rejects(loadModel("nowhere.json"), /no such file/);
});

Deno.test("numbers that do not fit are refused even under a good checksum", async () => {
  const forgeries = [
    (m) => m.tallies[0].pop(),
    (m) => m.parameters.weights.length = 3,
    (m) => delete m.parameters.weights,
    (m) => m.kind = "constructor",
    (m) => m.options.l2 = -1,
  ];
  for (const forge of forgeries) {
    const file = JSON.parse(saved);
    forge(file.model);
    file.sha256 = checksum(file.model);
    await assert.rejects(load(JSON.stringify(file)), { name: "FileError" }, String(forge));
  }
});

Deno.test("reformatting a model file does it no harm, and an oversized one is refused unread", async () => {
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  assert.deepEqual(
    (await load(`\ufeff${JSON.stringify(JSON.parse(saved), reversed, 2).replaceAll("\n", "\r\n")}`)).classes,
    ["No", "Yes"],
  );
  const huge = fileWith("m.json", "");
  truncateSync(huge, 2 ** 29);
  await assert.rejects(loadModel(huge), /bytes per model file/);
});
