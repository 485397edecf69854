import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { loadModel, readCsv } from "classlab";
import { assertClose, folderWith, probabilities, readText, ROOT, sample, task } from "../support/helpers.ts";
import { mixedRows } from "../support/tables.ts";

const rows = mixedRows(60, ["=1+1", "<img src=x>", "red\x1b[2J"]);
const line = ({ colour, size, kind }, i) => [i + 1, colour, size?.toFixed(2).replace(".", ","), kind].join(";");
const FILES = {
  "old.csv": ["id;colour;size;kind", ...rows.map(line)].join("\r\n"),
  "new.TSV": "Size\tColour\n-2,5\tred\n\tblue\n",
};

Deno.test("a semicolon CSV is compared, saved, used in a new process and reported", async () => {
  const folder = folderWith(FILES);
  const ranked = await task(folder, "compare", "old.csv", "--folds", "3");
  assert.match(ranked.stdout, /3-fold[^]*Naive Bayes[^]*Majority class/);
  assert.equal(ranked.stderr.match(/"id" is a running number/g).length, 1);

  const trained = await task(folder, "lr", "old.csv", "--save", "m.json", "--report", "r.html", "--debug");
  assert.equal(trained.code, 0, trained.stderr);
  assert.ok(!trained.stdout.includes("\x1b"));
  const report = readText(join(folder, "r.html")).replace(/<script.*?<\/script>/gs, "");
  assert.deepEqual(report.match(/(?<=<h2>)[^<]+/g), [
    "Warnings",
    "What matters most",
    "Effects",
    "Results in detail",
    "The model",
    "Training data",
    "Mistakes",
  ]);
  assert.ok(!report.includes("<img src=x>") && report.includes("&#60;img src=x&#62;"));

  const model = await loadModel(join(folder, "m.json"));
  const fresh = await readCsv(join(folder, "new.TSV"), { like: model });
  const [header, ...lines] = (await task(folder, "predict", "m.json", "new.TSV")).stdout.trimEnd().split("\n").map((
    text,
  ) => text.split(","));
  assert.deepEqual(header, ["prediction", "P(<img src=x>)", "P(=1+1)", "P(red\\u001b[2J)"]);
  assert.equal(lines[0][0], "'=1+1");
  assert.deepEqual(lines.map((fields) => fields.slice(1).map(Number)), probabilities(model, fresh));
  const kept = (await task(folder, "predict", "m.json", "old.csv", "--keep", "ID")).stdout.trimEnd().split("\n");
  assert.deepEqual(kept.map((text) => text.split(",")[0]), ["id", ...rows.map((_, i) => String(i + 1))]);
  assert.match((await task(folder, "predict", "old.csv", "new.TSV")).stderr, /^Error: .*not a whole model file/);
});

Deno.test("Parquet works on the command line", async () => {
  const folder = folderWith();
  const [train, test] = await sample("titanic");
  train.df.writeParquet(join(folder, "a.parquet"));
  test.df.writeParquet(join(folder, "b.parquet"));
  assert.match((await task(folder, "nb", "a.parquet", "--test", "b.parquet")).stdout, /335 out of 436/);
  assert.match((await task(folder, "nb", "a.parquet")).stderr, /^The class is the last column, "survived"/);
  assert.doesNotMatch((await task(folder, "nb", "a.parquet", "--target", "sex")).stderr, /The class is/);
});

Deno.test("a file's format is found whatever its ending, and flags settle what it leaves open", async () => {
  const line = (i) => `0${1 + i % 9}/0${1 + i % 7}/2024|"${i % 3}|${["Yes", "no", "yes", "no"][i % 4]}\n`;
  const folder = folderWith({
    "trial.data": Array.from({ length: 24 }, (_, i) => line(i)).join(""),
    "tennis.txt": readText(join(ROOT, "input/tennis_train.arff")),
  });
  assert.match((await task(folder, "nb", "tennis.txt", "--test", "tennis.txt")).stdout, /13 out of 14/);
  const flags = ["--no-header", "--quote", "none", "--merge-labels", "--date-format", "column 1=dd/MM/yyyy"];
  const { stdout, stderr } = await task(folder, "nb", "trial.data", ...flags, "--save", "m.json");
  assert.match(stdout, /out of 24 correct/, stderr);
  assert.equal(readText(join(folder, "output/NB/trial.labels")).split("\n").length, 25);
  const predicted = await task(folder, "predict", "m.json", "trial.data", "--quote", "none");
  assert.match(predicted.stdout, /^prediction,P\(Yes\),P\(no\)\n(.*\n){24}$/, predicted.stderr);
});

Deno.test("no output replaces an input, even through a link", async () => {
  const folder = folderWith(FILES);
  symlinkSync("old.csv", join(folder, "link.html"));
  assert.equal((await task(folder, "nb", "old.csv", "--report", "link.html")).code, 2);
  assert.equal(readText(join(folder, "old.csv")), FILES["old.csv"]);
});

Deno.test("--missing holds for an ARFF file that is being scored", async () => {
  const header = "@relation r\n@attribute x real\n@attribute c {a,b}\n@data\n";
  const folder = folderWith({ "old.arff": `${header}0,a\n1,a\n5,b\n6,b\n7,b\n`, "new.arff": `${header}-77,?\n` });
  await task(folder, "nb", "old.arff", "--test", "old.arff", "--save", "m.json");
  for (const more of [[], ["--keep", "c"]]) {
    const { stdout } = await task(folder, "predict", "m.json", "new.arff", "--missing=-77", ...more);
    assertClose(Number(stdout.split(",").at(-1)), (3 + 1) / (5 + 2)); // The prior alone.
  }
});
