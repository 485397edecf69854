// Installs the package into empty folders outside the checkout, in each of the documented ways.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { executeNotebook } from "../../scripts/execute_notebook.ts";
import { fixturePath, folderWith, readText, ROOT, run, task } from "../support/helpers.ts";
import { workerScript } from "../support/threads.ts";

const SCRIPT = `
import { evaluate, NaiveBayes, plot, readArff, readCsv } from "classlab";
const tennis = await readArff("tennis.arff"), model = new NaiveBayes().train(tennis.df);
const svg = await plot.confusion(evaluate(model, tennis)).toSVG(), page = await plot.likelihoods(model).toHTML();
const labelled = tennis.df.withColumn(model.predictColumn(tennis)), gaps = (await readCsv("gaps.csv")).df.nullCount();
console.log(labelled.width, JSON.stringify(gaps.toRecords()), svg.includes("13 of 14"), page.length > 1e6);
`;

const PREDICT_SCRIPT = `
import { readFileSync } from "node:fs";
import { modelFrom } from "classlab/predict";
const model = modelFrom(JSON.parse(readFileSync("m.json", "utf8")));
console.log(model.predict({ sepal_length: 5, sepal_width: 3.4, petal_length: "1.5", petal_width: 0.2 }));
`;

async function succeed(cwd, program, ...args) {
  const result = await run(program, args, { cwd });
  assert.equal(result.code, 0, `${program} ${args.join(" ")}: ${result.stderr}`);
  return result;
}

const project = (files) =>
  folderWith({
    "use.mjs": SCRIPT,
    "predict.mjs": PREDICT_SCRIPT,
    "tennis.arff": readText(join(ROOT, "input/tennis_train.arff")),
    "gaps.csv": "x,day,c\n1,,a\n,2024-01-02,b\n",
    ...files,
  });

async function assertWorks(folder, command, ...runtimes) {
  const { stdout, stderr } = await succeed(folder, command, "nb", "tennis");
  assert.equal(stdout, readText(fixturePath("reference/nb-tennis.stdout")));
  assert.match(stderr, /bundled sample/);
  assert.ok(existsSync(join(folder, "output/NB/tennis.labels")));
  assert.match((await succeed(folder, command, "--help")).stdout, /^Usage: classlab COMMAND/);
  await succeed(
    folder,
    command,
    "lda",
    "iris",
    "--report",
    "r.html",
    "--save",
    "m.json",
    "--derive",
    "area=petal_length * petal_width",
  );
  for (const runtime of runtimes) {
    assert.equal((await succeed(folder, ...runtime, "predict.mjs")).stdout, "setosa\n");
    assert.equal((await succeed(folder, ...runtime, "use.mjs")).stdout, '6 [{"x":1,"day":1,"c":0}] true true\n');
  }
}

/** A repository of the checkout's files as they are now, committed or not. */
async function clone() {
  const folder = folderWith();
  const { stdout } = await succeed(ROOT, "git", "ls-files", "--cached", "--others", "--exclude-standard");
  for (const file of stdout.split("\n").filter((file) => file && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(folder, file));
  }
  for (
    const args of [["init"], ["add", "."], [
      "-c",
      "user.name=test",
      "-c",
      "user.email=test@example.org",
      "commit",
      "-m",
      "copy",
    ]]
  ) {
    await succeed(folder, "git", ...args);
  }
  return folder;
}

async function installWithNpm(source) {
  const folder = project({ "package.json": "{}" });
  await succeed(folder, "npm", "install", "--no-audit", source);
  await assertWorks(folder, join(folder, "node_modules/.bin/classlab"), ["node"], [Deno.execPath(), "run", "-A"]);
  writeFileSync(
    join(folder, "threads.mjs"),
    workerScript("./node_modules/classlab/dist/lib/node/workers/scheduler.js"),
  );
  assert.equal((await succeed(folder, "node", "threads.mjs")).stdout, "helped\n");
  return folder;
}

Deno.test("npm installs the tarball, with its types", async () => {
  const packed = folderWith();
  const { code, stderr } = await task(ROOT, "pack", packed);
  assert.equal(code, 0, stderr);
  const folder = await installWithNpm(join(packed, readdirSync(packed)[0]));
  writeFileSync(
    join(folder, "typed.mts"),
    'import { LDA } from "classlab";\nconst wrong: number = new LDA().predict({});',
  );
  assert.match(
    (await run(Deno.execPath(), ["check", "typed.mts"], { cwd: folder })).stderr,
    /'string' is not assignable to type 'number'/,
  );
});

Deno.test("npm installs from a git URL", async () => void await installWithNpm(`git+file://${await clone()}`));

Deno.test("Deno installs the command and links the library from a clone", async () => {
  const source = await clone();
  const root = folderWith();
  const folder = project();
  const imports = { classlab: "jsr:@classlab/classlab" };
  const config = { links: [relative(folder, source)], nodeModulesDir: "auto", imports };
  writeFileSync(join(folder, "deno.json"), JSON.stringify(config));
  await succeed(
    source,
    Deno.execPath(),
    "install",
    "-g",
    "-A",
    "--root",
    root,
    "--config",
    "deno.json",
    "--name",
    "classlab",
    "cli.ts",
  );
  await assertWorks(folder, join(root, "bin/classlab"), [Deno.execPath(), "run", "-A"]);

  const notebook = JSON.parse(readText(join(ROOT, "notebooks/1_start_here.ipynb")));
  const cell = { ...notebook.cells.find(({ cell_type }) => cell_type === "code"), source: SCRIPT };
  const { cells } = await executeNotebook(JSON.stringify({ ...notebook, cells: [cell] }), folder);
  assert.match(JSON.stringify(cells[0].outputs), /6 .* true true/);
});

const LONG_SCRIPT = `
import { appendFileSync } from "node:fs";
import { AdditiveModel, crossValidate, seededRandom, setThreads } from "classlab";
appendFileSync("starts.txt", "start\\n");
setThreads(3);
const { normal } = seededRandom(1);
const rows = Array.from({ length: 60_000 }, () => ({ a: normal(), b: normal(), c: normal(), d: normal() }));
for (const row of rows) row.y = row.a * row.b > normal();
console.log(crossValidate(new AdditiveModel(), rows).logLoss);
`;

const PAGE_SCRIPT = `
import { crossValidate, NaiveBayes, plot, readTable } from "classlab/browser";
const data = await readTable(new Blob(["grams,fruit\\n120,pear\\n140,pear\\n9,cherry\\n7,cherry\\n"]));
const page = await plot.confusion(crossValidate(new NaiveBayes(), data, { folds: 2 })).toHTML();
console.log(data.length, page.includes("plotly.js"));
`;

Deno.test("a Node program gives one answer, and runs once, when it is bundled or is denied threads", async () => {
  const packed = folderWith();
  await task(ROOT, "pack", packed);
  const folder = project({ "package.json": "{}", "long.mjs": LONG_SCRIPT, "page.mjs": PAGE_SCRIPT });
  await succeed(folder, "npm", "install", "--no-audit", join(packed, readdirSync(packed)[0]), "esbuild@0.28.2");
  const bundle = (name, platform) =>
    succeed(
      folder,
      "npx",
      "esbuild",
      name,
      "--bundle",
      "--format=esm",
      `--platform=${platform}`,
      `--outfile=out/${name}`,
    );
  await bundle("long.mjs", "node");
  const { stdout } = await succeed(folder, "node", "out/long.mjs");
  assert.equal(readText(join(folder, "starts.txt")), "start\n");
  assert.equal((await succeed(folder, "node", "long.mjs")).stdout, stdout);
  assert.equal((await succeed(folder, "sh", "-c", "ulimit -v 40000000; node long.mjs")).stdout, stdout);

  await bundle("page.mjs", "browser");
  assert.equal((await succeed(folder, "node", "out/page.mjs")).stdout, "4 true\n");
});

Deno.test("deno publish --dry-run passes", async () => {
  assert.match((await succeed(await clone(), Deno.execPath(), "publish", "--dry-run")).stderr, /Success/);
});
