import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { sum } from "../../lib/math/vectors.ts";
import { pythonRounded } from "../../lib/node/cli/lab_format.ts";
import { assertClose, fixturePath, folderWith, readText, reference, ROOT, sample, task } from "../support/helpers.ts";

const input = (...names) =>
  Object.fromEntries(names.map((name) => [`input/${name}.arff`, readText(join(ROOT, `input/${name}.arff`))]));
const LAB_FILES = input("tennis_train", "tennis_test", "zoo_train", "zoo_test");

for (const [command, name, ...eta] of [["nb", "tennis"], ["nb", "zoo"], ["lr", "tennis", ".1"], ["lr", "zoo", ".1"]]) {
  Deno.test(`${command} ${name} prints the lab's result and writes its labels`, async () => {
    const folder = folderWith(LAB_FILES);
    const stdout = readText(fixturePath(`reference/${command}-${name}.stdout`));
    assert.deepEqual(await task(folder, command, name, ...eta), { code: 0, stdout, stderr: "" });
    const { predictions } = reference(name)[command === "nb" ? "naiveBayes" : "gradientAscent"];
    assert.equal(
      readText(join(folder, `output/${command.toUpperCase()}/${name}.labels`)),
      `${predictions.join("\n")}\n`,
    );
  });
}

const WRONG_CALLS = [
  [["nb"], /DATA is missing/],
  [["nb", "tennis", "1"], /"1" is one too many/],
  [["lr", "tennis", ".1", "2"], /one too many/],
  ...["0", "-0.1", "abc", "Infinity"].map((eta) => [["lr", "tennis", eta], /eta must be .*greater than 0/]),
  [["nb", "tennis", "--fast"], /unknown option "--fast"/],
  [["nb", "tennis", "--out"], /--out needs a value/],
  [["nb", "tennis", "--out", "--debug"], /--out needs a value/],
  [["nb", "tennis", "--debug=yes"], /--debug takes no value/],
  [["nb", "tennis", "--alpha", "-1"], /--alpha must be .*0 or greater, not "-1"/],
  [["nb", "tennis", "--target", "Sky"], /no column is named "Sky"/],
  [["nb", "half"], /half_test\.arff/],
  [["nb", "other"], /other_train\.arff/],
  [["nb", "golf"], /unknown dataset "golf". input\/ has "tennis", "zoo"/],
  [["nb", "tennis", "--save", "input/tennis_test.arff"], /is an input/],
  [["nb", "tennis", "--save", "x", "--report", "./x"], /is another output/],
];

for (const [args, message] of WRONG_CALLS) {
  Deno.test(`${args.join(" ")} gives one error and the usage, and leaves the output`, async () => {
    const earlier = { "output/NB/tennis.labels": "kept", "output/LR/tennis.labels": "kept" };
    const folder = folderWith({ ...LAB_FILES, ...earlier, "input/half_train.arff": "", "input/other_test.arff": "" });
    const { code, stdout, stderr } = await task(folder, ...args);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, /^Error: .*\nUsage: /);
    assert.match(stderr, message);
    for (const path of Object.keys(earlier)) assert.equal(readText(join(folder, path)), "kept");
  });
}

Deno.test("a bad file gives status 1 and its line, and leaves the output", async () => {
  const folder = folderWith({
    ...LAB_FILES,
    "input/zoo_test.arff": `${LAB_FILES["input/zoo_test.arff"]}1,2\n`,
    "output/NB/zoo.labels": "kept",
  });
  const { code, stderr } = await task(folder, "nb", "zoo");
  assert.equal(code, 1);
  assert.match(stderr, /^Error: .*zoo_test\.arff, line \d+: [^\n]*\n$/);
  assert.equal(readText(join(folder, "output/NB/zoo.labels")), "kept");
});

Deno.test("--debug prints the lab's quantities before the result", async () => {
  const folder = folderWith(LAB_FILES);
  const [nb, lr] = [await task(folder, "nb", "tennis", "--debug"), await task(folder, "lr", "tennis", ".1", "--debug")];
  assert.match(nb.stdout, /Overcast +0 +4[^]*0 +No +No +-3\.83858 +0\.0215242 +0\.704247[^]*Accuracy: 0\.928571/);
  assert.match(lr.stdout, /2 +0\.580351 +1\.68108[^]*Outlook=Sunny +-0\.05 +-0\.152533 +-2\.46912[^]*Accuracy: 1\.0/);
  // Row 0 is Sunny, Hot, High and Weak, and its score is w . x although it is a No.
  const { columns, runs: [{ finalWeights }] } = reference("tennis").gradientAscent;
  const [first] = (await sample("tennis"))[1];
  const isOn = (name) => name === "bias" || first[name.split("=")[0]] === name.split("=")[1];
  const score = Number(lr.stdout.match(/^ *0 +No +No +(\S+)/m)[1]);
  assertClose([score, score], [sum(finalWeights.filter((_, j) => isOn(columns[j]))), -2.472], 1e-4);
});

Deno.test("--json has every row, and a name not in input/ falls back to the bundled sample", async () => {
  const folder = folderWith();
  const { stdout, stderr } = await task(folder, "lda", "titanic", "--json", "--out", "mine");
  const result = JSON.parse(stdout);
  const expected = reference("titanic").lda;
  assert.deepEqual([result.classes, result.correct, result.total, result.confusion, result.predictions], [
    ["No", "Yes"],
    344,
    436,
    expected.confusion,
    expected.predictions,
  ]);
  assertClose(result.probabilities, expected.probabilities, 1e-8);
  assert.match(stderr, /bundled sample/);
  assert.deepEqual(readdirSync(folder, { recursive: true }).sort(), ["mine", "mine/LDA", "mine/LDA/titanic.labels"]);
});

Deno.test("a file alone is cross-validated, with --target and --drop", async () => {
  const folder = folderWith(LAB_FILES);
  const args = ["input/tennis_train.arff", "--target", "wind", "--drop", "Outlook,class", "--folds", "3", "--json"];
  const result = JSON.parse((await task(folder, "qda", ...args)).stdout);
  assert.deepEqual([result.classes, result.total, result.foldAccuracies.length], [["Strong", "Weak"], 14, 3]);
});

Deno.test("--help and --version succeed", async () => {
  assert.match((await task(ROOT, "lr", "--help")).stdout, /Usage: deno task lr DATA \[eta\][^]*--debug/);
  assert.match((await task(ROOT, "classlab", "--help")).stdout, /predict MODEL FILE/);
  assert.match((await task(ROOT, "classlab", "--version")).stdout, /^classlab \d+\.\d+\.\d+\n$/);
});

Deno.test("the accuracy is printed as Python prints it", () => {
  assert.deepEqual([1, 0, 0.5, 1 / 128, 3 / 128, 1 / 30000, 1e-9].map(pythonRounded), [
    "1.0",
    "0.0",
    "0.5",
    "0.007812",
    "0.023438",
    "3.3e-05",
    "0.0",
  ]);
});
