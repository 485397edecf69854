import assert from "node:assert/strict";
import { existsSync, readdirSync, truncateSync } from "node:fs";
import * as fc from "fast-check";
import { AdditiveModel, ClasslabError, loadModel, NaiveBayes } from "classlab";
import { CATALOGUE } from "../../lib/models/catalogue.ts";
import { checksum } from "../../lib/models/file/model_file.ts";
import { MODEL_KINDS } from "../../lib/models/file/open.ts";
import {
  assertClose,
  fileWith,
  fixturePath,
  parsedFileOf,
  probabilities,
  quietly,
  readText,
  reference,
  sample,
  SEEDED,
} from "../support/helpers.ts";
import { mixed, mixedRows, MODELS } from "../support/tables.ts";

const saved = readText(fixturePath("models/v1-titanic-lr.json"));
const load = (text) => loadModel(fileWith("m.json", text));

Deno.test("stored models give the reference probabilities", async () => {
  const [, test] = await sample("titanic");
  const expected = reference("titanic");
  for (const [name, key] of Object.entries({ nb: "naiveBayes", lr: "logistic", lda: "lda" })) {
    assertClose(
      probabilities(await loadModel(fixturePath(`models/v1-titanic-${name}.json`)), test),
      expected[key].probabilities,
      1e-5,
    );
  }
});

Deno.test("stored models of every kind and feature type agree with the same model trained now", async () => {
  const files = readdirSync(fixturePath("models")).filter((file) => file.includes("mixed"));
  const data = mixed();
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
  await assert.rejects(load(saved.replace('"version":1', '"version":4')), /version 4.*newer classlab/);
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

/** The path of every member of a model, but for the middle of long arrays. */
function pathsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  const keys = Object.keys(value).filter((_, i, all) =>
    typeof value[0] !== "number" || i === 0 || i === all.length - 1
  );
  return keys.flatMap((key) => [[key], ...pathsIn(value[key]).map((path) => [key, ...path])]);
}

const EDITS = [
  ...[undefined, null, -1, 0, 0.5, 99, 1e308, "", "colour", true, [], {}].map((value) => () => value),
  (old) => Array.isArray(old) ? old.slice(1) : [old],
  (old) => Array.isArray(old) ? [...old, old[0]] : -old,
  (old) => Array.isArray(old) ? old.toReversed() : old + 1,
];

function useEveryMethod(model) {
  const rows = mixedRows(6);
  const calls = [
    ...["predictAll", "predictProba", "project", "encode", "update"].map((name) => () => model[name]?.(rows)),
    ...[
      "counts",
      "likelihoods",
      "gaussians",
      "tellingWords",
      "weights",
      "coefficients",
      "covariance",
      "debugView",
      "effects",
    ]
      .map((name) => () => model[name]?.()),
    () => model.explain(rows[0]),
    () => model,
  ];
  for (const call of calls) {
    try {
      String(call());
    } catch (error) {
      if (!(error instanceof ClasslabError)) throw error;
    }
  }
}

for (
  const blank of [...MODELS, new NaiveBayes({ density: "kernel" }), new AdditiveModel({ pairs: [["size", "colour"]] })]
) {
  Deno.test(`${blank.name}: an edited file with a fresh checksum is refused, or else is a model that works`, async () => {
    const name = `${blank.kind.command}${blank.options.eta ? "-eta" : ""}`;
    const earlier = fixturePath(`version1/three-${name}.json`);
    const version1 = existsSync(earlier) ? [JSON.parse(readText(earlier))] : [];
    for (const original of [...version1, parsedFileOf(blank.untrained().train(mixed()))]) {
      const edited = fc.asyncProperty(
        fc.constantFrom(...pathsIn(original.model)),
        fc.constantFrom(...EDITS),
        async (path, edit) => {
          const file = structuredClone(original);
          const parent = path.slice(0, -1).reduce((member, key) => member[key], file.model);
          parent[path.at(-1)] = edit(parent[path.at(-1)]);
          file.sha256 = checksum(JSON.parse(JSON.stringify(file.model)));
          const model = await load(JSON.stringify(file)).catch((error) =>
            assert.equal(error.name, "FileError", error.stack)
          );
          if (model) await quietly(() => useEveryMethod(model));
        },
      );
      await fc.assert(edited, { ...SEEDED, numRuns: 150 });
    }
  });
}

Deno.test("every registered model has its kind among those that a file may hold", () => {
  assert.deepEqual(MODEL_KINDS.map(({ command }) => command).sort(), [...CATALOGUE.keys()].sort());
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

Deno.test("a very long array is stored as its bytes, and comes back the same", async () => {
  const text = (from) => Array.from({ length: 40_000 }, (_, i) => `w${from + i}`).join(" ");
  const posts = [{ text: text(0), class: "a" }, { text: text(5), class: "b" }];
  const model = new NaiveBayes().train(posts, { types: { text: "string" } });
  const file = parsedFileOf(model);
  const [tally] = file.model.parameters.tallies;
  const counts = new Float64Array(Uint8Array.from(atob(tally.counts), (byte) => byte.charCodeAt(0)).buffer);
  assert.deepEqual([counts.length, ...counts.slice(8, 12)], [80_010, 1, 0, 1, 1]);
  const load = () => loadModel(fileWith("m.json", JSON.stringify({ ...file, sha256: checksum(file.model) })));
  assert.deepEqual(probabilities(await load(), posts), probabilities(model, posts));
  const packed = tally.counts;
  for (tally.counts of [packed.slice(4), `!${packed.slice(1)}`, "/".repeat(packed.length - 4) + packed.slice(-4)]) {
    await assert.rejects(load, /damaged at "parameters.tallies.0.counts"/);
  }
});
