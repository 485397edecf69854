// Real programs, in Python and TypeScript. SEEDS=20 tries the right ones under that many seeds.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { check } from "classlab";
import { range } from "../../lib/math/vectors.ts";
import { folderWith } from "../support/helpers.ts";
import { assertExampleFails, pythonFiles, SLIPS, typescriptCommand, typescriptFiles } from "../support/programs.ts";

const PYTHON = ["python3", "/usr/bin/python3"]
  .map((name) => String(spawnSync(name, ["-c", "import numpy, sys; print(sys.executable)"]).stdout ?? "").trim())
  .find(Boolean);
assert.ok(PYTHON, "These tests need Python 3 with numpy.");

const LANGUAGES = {
  Python: {
    filesOf: (slips) => pythonFiles("loops", slips),
    command: (kind) => `${PYTHON} ${kind === "nb" ? "run_NB.py" : "run_lr.py"}`,
  },
  TypeScript: { filesOf: typescriptFiles, command: typescriptCommand },
};
const PAIRS = {
  nb: ["prior-unsmoothed+denominator-adds-one", "last-feature-skipped+prior-left-out"],
  lr: ["no-bias+gradient-averaged", "two-labels-two-columns+update-per-row"],
};
const UNLISTED = {
  nb: ["half-alpha", "prior-twice", "probabilities-added", "last-row-skipped", "labels-reversed"],
  lr: ["penalty", "eta-decays", "random-start", "high-threshold", "last-row-skipped"],
};

async function diagnose(kind, { filesOf, command }, slips) {
  const diagnoses = await check(kind, slips.map((slip) => folderWith(filesOf(slip))), { run: command(kind) });
  return diagnoses.map((diagnosis) => diagnosis.toJSON());
}

for (const kind of ["nb", "lr"]) {
  for (const [name, language] of Object.entries(LANGUAGES)) {
    Deno.test(`${kind} in ${name}: every slip is named, with a small example that fails`, async () => {
      const slips = [...SLIPS[kind], ...PAIRS[kind]];
      const found = await diagnose(kind, language, slips);
      assert.deepEqual(found.map(({ verdict, slip }) => [verdict, slip]), slips.map((slip) => ["differs", slip]));
      for (const [i, slip] of slips.entries()) {
        const { train, test } = await assertExampleFails(kind, language.filesOf(slip), found[i]);
        // Where a tolerance is crossed depends on the size of the gradient, and so on the number of rows.
        const mostRows = slip === "wrong-stopping-rule" ? 16 : 8;
        assert.ok(train.length <= mostRows && test.length === 1, `${slip}: ${train.length} and ${test.length} rows`);
      }
    });

    Deno.test(`${kind} in ${name}: slips in the output are named`, async () => {
      const slips = ["matrix-transposed", "matrix-disagrees", "accuracy-disagrees", "usage-errors"];
      const found = await diagnose(kind, language, slips);
      assert.deepEqual(found.map(({ slip }) => slip), slips);
    });
  }

  Deno.test(`${kind}: a bug that is not listed is unknown, with an example that fails`, async () => {
    const found = await diagnose(kind, LANGUAGES.Python, UNLISTED[kind]);
    assert.deepEqual(
      found.map(({ verdict, slip }) => [verdict, slip]),
      UNLISTED[kind].map(() => ["differs", "unknown"]),
    );
    for (const [i, bug] of UNLISTED[kind].entries()) {
      const { train, test } = await assertExampleFails(kind, pythonFiles("loops", bug), found[i]);
      assert.ok(train.length <= 8 && test.length <= 4, `${bug}: ${train.length} and ${test.length} rows`);
    }
  });

  Deno.test(`${kind}: right programs in five styles are correct`, async () => {
    const folders = ["loops", "arrays", "products", "rounded"].map((style) => folderWith(pythonFiles(style)));
    for (const seed of range(Number(Deno.env.get("SEEDS") ?? 1))) {
      const diagnoses = [
        ...await check(kind, folders, { seed, run: LANGUAGES.Python.command(kind) }),
        await check(kind, folderWith(typescriptFiles()), { seed, run: typescriptCommand(kind) }),
      ];
      for (const diagnosis of diagnoses) assert.equal(diagnosis.verdict, "correct", `seed ${seed}: ${diagnosis}`);
    }
  });
}
