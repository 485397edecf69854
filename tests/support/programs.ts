// Submissions, made of the programs in fixtures/programs, which share no code with the checker.
import assert from "node:assert/strict";
import { join } from "node:path";
import { LogisticRegression, NaiveBayes, readArff } from "classlab";
import { fixturePath, folderWith, quietly, readText, run } from "./helpers.ts";

const source = (name) => readText(fixturePath(`programs/${name}`));

const SHARED_SLIPS = "first-feature-skipped last-feature-skipped class-as-feature trained-on-test";
export const SLIPS = {
  nb:
    `${SHARED_SLIPS} prior-unsmoothed prior-left-out likelihoods-unsmoothed denominator-adds-nothing denominator-adds-one
    denominator-adds-classes denominator-adds-features denominator-adds-seen-labels denominator-all-rows product-underflows`
      .split(/\s+/),
  lr: `${SHARED_SLIPS} no-bias two-labels-two-columns two-labels-swapped labels-as-numbers first-label-dropped
    gradient-averaged gradient-not-reset update-per-row error-from-label descent wrong-stopping-rule wrong-iterations
    eta-ignored weights-shared`.split(/\s+/),
};

/** `slips` are joined by "+". */
export function pythonFiles(style, slips = "") {
  const program = source(`${style}.py`);
  return {
    "common.py": source("common.py"),
    "run_NB.py": program,
    "run_lr.py": program,
    "slips.txt": slips.replaceAll("+", " "),
  };
}

export const typescriptFiles = (slips = "") => ({
  "program.ts": source("program.ts"),
  "slips.txt": slips.replaceAll("+", " "),
});
export const typescriptCommand = (kind) => `"${Deno.execPath()}" run -A --no-config program.ts ${kind.toUpperCase()}`;

/** Runs an example by hand: the program must crash, or give a label that the library's own model does not. */
export async function assertExampleFails(kind, programFiles, { example }) {
  const inputs = Object.fromEntries(Object.entries(example.files).map(([name, text]) => [`input/${name}`, text]));
  const cwd = folderWith({ ...programFiles, ...inputs, "outputNB/.keep": "", "outputLR/.keep": "" });
  const [train, test] = await quietly(() => Promise.all(Object.keys(inputs).map((path) => readArff(join(cwd, path)))));
  const model = kind === "nb" ? new NaiveBayes() : new LogisticRegression({ eta: example.eta });
  const expected = await quietly(() => model.train(train).predictAll(test)[example.row]);
  assert.equal(example.expected, expected);
  const { code } = await run("sh", ["-c", example.command], { cwd });
  if (example.given === null) assert.notEqual(code, 0);
  else {
    const labels = readText(join(cwd, `output${kind.toUpperCase()}/${example.name}.labels`)).split("\n");
    assert.equal(labels[example.row], example.given);
    assert.notEqual(example.given, expected);
  }
  return { train, test };
}
