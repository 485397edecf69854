// Where threads or memory are denied, the library works alone or says so plainly.
import assert from "node:assert/strict";
import { join } from "node:path";
import { fileWith, ROOT, run } from "../support/helpers.ts";
import { workerScript } from "../support/threads.ts";

const SCRIPT = workerScript(join(ROOT, "lib/node/workers/scheduler.ts")).replace("round < 100", "round < 8");

function runAfter(preparation, script, ...flags) {
  const preload = ["--preload", fileWith("first.ts", preparation)];
  return run(Deno.execPath(), [
    "run",
    "-qA",
    "--config",
    join(ROOT, "deno.json"),
    ...preload,
    ...flags,
    fileWith("s.ts", script),
  ]);
}

Deno.test("without shared memory, one thread does the work", async () => {
  const { stdout, stderr } = await runAfter("delete globalThis.SharedArrayBuffer;", SCRIPT);
  assert.deepEqual([stdout, stderr], ["alone\n", ""]);
});

Deno.test("where the system refuses a thread, one thread does the work", async () => {
  const refusing = `import threads from "node:worker_threads";
    threads.Worker = function () { console.log("refused"); throw new Error("EAGAIN"); };`;
  const { stdout, stderr } = await runAfter(refusing, SCRIPT.replace("round < 8", "round < 30"));
  assert.deepEqual([stdout, stderr], ["refused\nalone\n", ""]);
});

Deno.test("without WebAssembly, or memory for it, the error says so", async () => {
  assert.match(
    (await runAfter("", SCRIPT, "--v8-flags=--jitless")).stderr,
    /ClasslabError: classlab needs WebAssembly/,
  );
  const { stderr } = await runAfter("", SCRIPT, "--v8-flags=--wasm-max-mem-pages=20");
  assert.match(stderr, /ClasslabError: There is not enough memory/);
  const noAddresses = 'WebAssembly.Instance = function () { throw new RangeError("Out of memory"); };';
  assert.match((await runAfter(noAddresses, SCRIPT)).stderr, /ClasslabError: WebAssembly could not get its memory/);
});

Deno.test("an array that there is no room for is an error in plain words", async () => {
  const script = `import { DatasetStream, Dataset, NaiveBayes } from "classlab";
    const header = Dataset.from([{ a: 1, y: "p" }, { a: 2, y: "q" }]);
    await new NaiveBayes().trainStream(new DatasetStream(header, async function* () { new ArrayBuffer(2 ** 50); }));`;
  assert.match((await runAfter("", script)).stderr, /ClasslabError: There is not enough memory/);
});
