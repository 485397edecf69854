import assert from "node:assert/strict";
import { join } from "node:path";
import { crossValidate, Dataset, LogisticRegression, NaiveBayes, QDA, seededRandom, setThreads } from "classlab";
import { Reporter } from "../../lib/core/reporter.ts";
import { grownShared } from "../../lib/core/shared_arrays.ts";
import { StoppedError } from "../../lib/core/stop.ts";
import { runSync } from "../../lib/core/task.ts";
import { range } from "../../lib/math/vectors.ts";
import { workersFor } from "../../lib/node/workers/pool.ts";
import { WORKER_COUNTS } from "../../lib/node/workers/scheduler.ts";
import { fileWith, parsedFileOf, ROOT, run, sample, task } from "../support/helpers.ts";
import { withThreads, workerScript } from "../support/threads.ts";

const { normal } = seededRandom(1);
const rows = range(100_000).map(() => ({ a: normal(), b: normal(), c: normal(), d: normal(), y: normal() > 0 }));
const data = Dataset.from(rows);

Deno.test("small jobs start no threads", async () => {
  setThreads(2);
  crossValidate(new NaiveBayes(), (await sample("tennis"))[0], { folds: 2 });
  new LogisticRegression().train((await sample("iris"))[0]);
  assert.equal(workersFor(0, 0).length, 0);
  setThreads();
});

Deno.test("the number of threads is checked", async () => {
  assert.throws(() => setThreads(0), /a whole number from 1 to 64/);
  const { code, stderr } = await task(ROOT, "nb", "tennis", "--threads", "many");
  assert.equal(code, 2);
  assert.match(stderr, /--threads must be a whole number from 1 to 64/);
});

Deno.test("an error in any piece is the first row's, as it is with one thread", async () => {
  const model = new QDA().train(data);
  const { parts } = Dataset.from(
    rows.with(99_000, { ...rows[0], a: Infinity }).with(80_000, { ...rows[0], d: Infinity }),
  );
  const fields = parts.fields.map((field) => ({ ...field, column: grownShared([field.column], rows.length)[0] }));
  const bad = new Dataset({ ...parts, fields });
  await withThreads(3, () => assert.throws(() => model.predictAll(bad), /Column "d" has an infinite value/));
});

Deno.test("Stop ends work that helpers share, and they serve the next job", async () => {
  const model = new LogisticRegression({ eta: 1e-6, tolerance: 0 });
  const expected = await withThreads(1, () => parsedFileOf(model.untrained().train(data)));
  await withThreads(2, () => {
    const before = WORKER_COUNTS.pieces;
    const watchStop = () => () => {
      if (WORKER_COUNTS.pieces > before) throw new StoppedError();
    };
    const endless = model.withOptions({ maxIterations: 1e6 });
    assert.throws(() => runSync(endless.training(data, new Reporter({ watchStop }))), StoppedError);
    assert.ok(!endless.isTrained);
    const stopped = WORKER_COUNTS.pieces;
    assert.deepEqual(parsedFileOf(model.untrained().train(data)), expected);
    assert.ok(WORKER_COUNTS.pieces > stopped);
  });
});

const SCRIPT = workerScript(join(ROOT, "lib/node/workers/scheduler.ts"));
const runScript = (script, ...permissions) =>
  run(Deno.execPath(), [
    "run",
    "--quiet",
    "--config",
    join(ROOT, "deno.json"),
    ...permissions,
    fileWith("s.ts", script),
  ]);

Deno.test("helpers do not keep a process alive", async () => {
  // A timer that keeps nothing alive fires only if something else does.
  const script = `${SCRIPT}(await import("node:timers")).setTimeout(() => console.log("still alive"), 2000).unref();`;
  assert.equal((await runScript(script, "--allow-read")).stdout, "helped\n");
});

Deno.test("without leave to read the library, one thread does the work", async () => {
  const { stdout, stderr } = await runScript(SCRIPT.replace("round < 100", "round < 3"));
  assert.deepEqual([stdout, stderr], ["alone\n", ""]);
});
