// Runs that cannot finish, and runs on files that are large.
import assert from "node:assert/strict";
import { appendFileSync, chmodSync, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DatasetStream } from "classlab";
import { Reporter } from "../../lib/core/reporter.ts";
import { range } from "../../lib/math/vectors.ts";
import { Call } from "../../lib/node/cli/arguments.ts";
import { readJob } from "../../lib/node/cli/job.ts";
import { readRows } from "../../lib/node/cli/reading.ts";
import { replaceFiles } from "../../lib/node/replace.ts";
import { assertClose, folderWith, readText, ROOT, run, task } from "../support/helpers.ts";

const TENNIS = { "t.arff": readText(join(ROOT, "input/tennis_train.arff")) };
const CLASSLAB = ["run", "--quiet", "-A", "--config", join(ROOT, "deno.json"), join(ROOT, "cli.ts")];
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
const inShell = (cwd, line, ...args) => run("sh", ["-c", line, "sh", Deno.execPath(), ...CLASSLAB, ...args], { cwd });

Deno.test(
  { name: "a full disk on standard output is one line of error", ignore: !existsSync("/dev/full") },
  async () => {
    const { code, stderr } = await inShell(folderWith(TENNIS), '"$@" > /dev/full', "nb", "t.arff", "--test", "t.arff");
    const errors = stderr.replace(/^Warning: .*\n/gm, "");
    assert.deepEqual([code, errors], [1, "Error: cannot write to standard output: the disk is full.\n"]);
  },
);

Deno.test("a report that cannot be written leaves the saved model and the labels as they were", async () => {
  const earlier = { "m.json": "earlier", "output/NB/t.labels": "earlier", "plain": "a file" };
  const folder = folderWith({ ...TENNIS, ...earlier });
  const { code, stderr } = await task(folder, "nb", "t.arff", "--save", "m.json", "--report", "plain/r.html");
  assert.equal(code, 1);
  assert.match(stderr, /plain\/r\.html: part of this path is a file/);
  for (const [name, text] of Object.entries(earlier)) assert.equal(readText(join(folder, name)), text);
  assert.equal(filesIn(folder).length, 4);
});

Deno.test("a file that is replaced keeps its mode", async () => {
  const folder = folderWith({ ...TENNIS, "m.json": "" });
  for (const mode of [0o666, 0o600, 0o775]) {
    chmodSync(join(folder, "m.json"), mode);
    assert.equal((await inShell(folder, 'umask 027; "$@"', "nb", "t.arff", "--save", "m.json")).code, 0);
    assert.equal(statSync(join(folder, "m.json")).mode & 0o777, mode);
  }
});

Deno.test("a fault of the data does not name an output file", async () => {
  const lines = range(2400).map((i) => `${i % 7},c${i % 1200}\n`).join("");
  const folder = folderWith({ "many.arff": `@relation r\n@attribute x real\n@attribute c string\n@data\n${lines}` });
  const { code, stderr } = await task(folder, "nb", "many.arff");
  assert.equal(code, 1);
  assert.match(stderr, /1,000 classes/);
  assert.doesNotMatch(stderr, /\.labels|output/);
});

Deno.test("a write that fails or is killed leaves the earlier file whole", async () => {
  const folder = folderWith({ "m.json": "earlier" });
  const path = join(folder, "m.json");
  await assert.rejects(
    replaceFiles((write) => write(path, "half").then(() => Promise.reject(new Error("full")))),
    /full/,
  );
  assert.deepEqual(readdirSync(folder), ["m.json"]);
  const script = `import { replaceFiles } from "./lib/node/replace.ts";
    await replaceFiles(async (write) => {
      await write(Deno.args[0], "half");
      Deno.kill(Deno.pid, Deno.args[1]);
      await new Promise((done) => setTimeout(done, 60_000));
    });`;
  for (const [signal, code] of [["SIGINT", 130], ["SIGTERM", 143], ["SIGKILL", 137]]) {
    assert.equal((await run(Deno.execPath(), ["eval", script, path, signal], { cwd: ROOT })).code, code);
    assert.equal(readText(path), "earlier");
    if (signal !== "SIGKILL") assert.deepEqual(readdirSync(folder), ["m.json"]);
  }
});

/** Starts a command, and presses Ctrl-C when `isReady` says so of what it has written to standard error. */
async function interrupt(cwd, args, isReady) {
  const options = { args: [...CLASSLAB, ...args], cwd, env: { INIT_CWD: cwd }, stdout: "null", stderr: "piped" };
  const child = new Deno.Command(Deno.execPath(), options).spawn();
  let stderr = "";
  let hasEnded = false;
  const reading = child.stderr.pipeTo(
    new WritableStream({ write: (bytes) => stderr += new TextDecoder().decode(bytes) }),
  );
  const ending = reading.then(() => hasEnded = true);
  while (!isReady(stderr) && !hasEnded) await sleep(2);
  child.kill("SIGINT");
  await ending;
  return (await child.status).code;
}

Deno.test("Ctrl-C ends a long training, and leaves no file", async () => {
  const folder = folderWith({ "t.csv": `id,x,c\n${range(40).map((i) => `${i},${i % 7},${"ab"[i % 2]}\n`).join("")}` });
  const endless = ["lr", "t.csv", "0.001", "--max-iterations", "999999999", "--tolerance", "0", "--save", "m.json"];
  assert.equal(await interrupt(folder, endless, (stderr) => stderr.includes("running number")), 130);
  assert.deepEqual(filesIn(folder), ["t.csv"]);
});

Deno.test("a file that would not fit in 400 MB is streamed by every command", async (t) => {
  // Of every four rows, the first column gives the class of three. Each of the 60 numbers takes 8 bytes in memory.
  const row = (x, c) => `${x},${"0,".repeat(59)}${c}\n`;
  const four = row(1, "a") + row(1, "a") + row(1, "b") + row(5, "b");
  const columns = range(60).map((j) => `@attribute x${j} real\n`).join("");
  const header = `@relation big\n${columns}@attribute c {a,b}\n@data\n`;
  const folder = folderWith({ "big.arff": header, "small.arff": header + four });
  for (const _ of range(22)) appendFileSync(join(folder, "big.arff"), four.repeat(10_000));
  const noOptions = new Call({ flags: {}, operands: [] }, []);
  assert.ok(
    await readRows(join(folder, "big.arff"), noOptions, { mayStream: true }, new Reporter()) instanceof DatasetStream,
  );

  const alone = { source: { train: join(folder, "big.arff") }, folding: {} };
  assert.ok((await readJob(alone, noOptions, new Reporter())).train instanceof DatasetStream);

  await t.step("train and test", async () => {
    const { stdout, stderr } = await task(folder, "lda", "big.arff", "--test", "big.arff", "--save", "m.json");
    assert.match(stdout, /^Accuracy: 0\.75 \(660000 out of 880000 correct\)/, stderr);
    assert.ok(readText(join(folder, "output/LDA/big.labels")) === "a\na\na\nb\n".repeat(220_000));
  });
  await t.step("cross-validate", async () => {
    assert.match((await task(folder, "nb", "big.arff", "--folds", "2")).stdout, /660000 out of 880000/);
  });
  await t.step("compare", async () => {
    const { stdout } = await task(folder, "compare", "small.arff", "--test", "big.arff");
    assert.match(stdout, /Naive Bayes +[\d.]+ +0\.75 [^]*Majority class +0\.6931 +0\.5 /);
  });
  await t.step("predict, until the reader has had enough", async () => {
    const { stdout, stderr } = await inShell(folder, '"$@" | head -5 | cut -d, -f1', "predict", "m.json", "big.arff");
    assert.deepEqual([stdout, stderr], ["prediction\na\na\na\nb\n", ""]);
  });
  await t.step("Ctrl-C while the labels are being written", async () => {
    const before = filesIn(folder);
    const hasDraft = () => readdirSync(join(folder, "output/NB")).some((name) => name.endsWith(".tmp"));
    assert.equal(await interrupt(folder, ["nb", "small.arff", "--test", "big.arff"], hasDraft), 130);
    assert.deepEqual(filesIn(folder), before);
  });
});

Deno.test("--json is written in pieces that make one document, with 1,000 classes", async () => {
  const table = `x,c\n${range(2000).map((i) => `v${i % 1000},c${i % 1000}\n`).join("")}`;
  const { stdout } = await task(folderWith({ "k.csv": table }), "nb", "k.csv", "--test", "k.csv", "--json");
  const { classes, predictions, probabilities, auc } = JSON.parse(stdout);
  assert.deepEqual([predictions.length, predictions.at(-1), probabilities.length, auc], [2000, "c999", 2000, 1]);
  // A label is 2 + 1 times as likely in its own class as in each of the other 999.
  assertClose(probabilities.at(-1), classes.map((label) => (label === "c999" ? 3 : 1) / 1002));
});
