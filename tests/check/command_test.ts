// `classlab check` on folders, some of which misbehave.
import assert from "node:assert/strict";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { check } from "classlab";
import { folderWith, readText, ROOT, run, task } from "../support/helpers.ts";
import { typescriptCommand, typescriptFiles } from "../support/programs.ts";

const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const listing = (folder) => readdirSync(folder, { recursive: true }).sort();
const scripted = (script, options) => check("nb", folderWith({ "go.sh": script }), { run: "sh go.sh", ...options });

Deno.test("a class gives one table, JSON in the folders' order, and a page each", async () => {
  const program = { "go.sh": `${typescriptCommand("nb")} "$@"` };
  const cwd = folderWith({
    ...within("stuck", { "go.sh": "sleep 600" }),
    ...within("right", { ...program, ...typescriptFiles() }),
    ...within("<b>slip", { ...program, ...typescriptFiles("prior-left-out") }),
    ...within("noisy", { "go.sh": String.raw`printf '\033[2J<script>oops' >&2; exit 3` }),
  });
  const folders = ["stuck", "right", "<b>slip", "noisy"];
  const before = folders.map((folder) => listing(join(cwd, folder)));
  const { code, stdout, stderr } = await task(
    cwd,
    "check",
    "nb",
    ...folders,
    "--run",
    "sh go.sh",
    "--timeout",
    "4",
    "--json",
    "--report",
    "pages",
  );
  assert.equal(code, 1);
  assert.deepEqual(JSON.parse(stdout).map(({ folder, verdict, slip }) => [folder, verdict, slip]), [
    ["stuck", "failed", null],
    ["right", "correct", null],
    ["<b>slip", "differs", "prior-left-out"],
    ["noisy", "failed", null],
  ]);
  assert.match(stderr, /4 of 4: /);
  assert.deepEqual(folders.map((folder) => listing(join(cwd, folder))), before);
  assert.deepEqual(listing(join(cwd, "output/check/NB/_b_slip")), ["example_test.arff", "example_train.arff"]);
  assert.deepEqual(listing(join(cwd, "pages")), [
    "_b_slip.html",
    "index.html",
    "noisy.html",
    "right.html",
    "stuck.html",
  ]);
  assert.match(readText(join(cwd, "pages/_b_slip.html")), /leaves the prior out.*showBayes/s);
  assert.doesNotMatch(readText(join(cwd, "pages/index.html")), /<b>|<script>/);

  const table = await task(cwd, "check", "nb", "noisy", "right", "--run", "sh go.sh");
  assert.match(
    table.stdout,
    /noisy +failed +It ended with status 3\. \\u001b\[2J<script>oops\nright +correct\nCorrect: 1 of 2/,
  );
  assert.equal((await task(cwd, "check", "nb", "right", "--run", "sh go.sh")).code, 0);
});

Deno.test("a folder that is checked from inside stays as it was", async () => {
  const cwd = folderWith(typescriptFiles("no-bias"));
  const args = [
    "run",
    "-A",
    "--config",
    join(ROOT, "deno.json"),
    join(ROOT, "cli.ts"),
    "check",
    "lr",
    ".",
    "--run",
    typescriptCommand("lr"),
  ];
  const { stdout } = await run(Deno.execPath(), args, { cwd, env: { TMPDIR: folderWith() } });
  assert.deepEqual(listing(cwd), ["program.ts", "slips.txt"]);
  assert.ok(existsSync(join(stdout.match(/the two files in (\S+)/)[1], "example_train.arff")));
});

Deno.test("a wrong call has status 2, and a folder without a program fails", async () => {
  const cwd = folderWith({ "empty/notes.txt": "" });
  for (const args of [["nb"], ["lda", "empty"], ["nb", "absent"], ["nb", "empty", "--seed", "x"]]) {
    assert.equal((await task(cwd, "check", ...args)).code, 2, args.join(" "));
  }
  assert.match(String(await check("lr", join(cwd, "empty"))), /failed\nThe folder has no run_LR\.py/);
});

Deno.test("a program gets no secrets, and cannot write through its links", async () => {
  const shared = folderWith({ "data/seeds_train.arff": "kept", "notes.txt": "kept" });
  const folder = folderWith({ "go.sh": "echo lost > notes.txt; env | grep -c CHECK_SECRET >&2; exit 1" });
  symlinkSync(join(shared, "data"), join(folder, "input"));
  symlinkSync(join(shared, "notes.txt"), join(folder, "notes.txt"));
  symlinkSync(folder, join(folder, "itself"));
  Deno.env.set("CHECK_SECRET", "1");
  assert.deepEqual((await check("nb", folder, { run: "sh go.sh" })).toJSON().failure.lines, ["0"]);
  assert.deepEqual(["data/seeds_train.arff", "notes.txt"].map((name) => readText(join(shared, name))), [
    "kept",
    "kept",
  ]);
});

Deno.test("the whole process tree is ended, and output is limited", async () => {
  const pids = join(folderWith(), "pids");
  const stuck = await scripted(`sleep 600 & echo $! >> ${pids}; setsid sleep 600 & echo $! >> ${pids}; wait`, {
    timeout: 1,
  });
  assert.match(String(stuck), /still running after 1 second/);
  await scripted(`setsid sleep 600 & echo $! >> ${pids}; sleep 0.2`);
  const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z/.test(readText(`/proc/${pid}/stat`));
  assert.deepEqual(readText(pids).trim().split("\n").map(isRunning), [false, false, false]);
  assert.match(String(await scripted("yes")), /printed more than 32 MB/);
});

Deno.test("a labels file that is appended to, or has no classes, is named", async () => {
  assert.match(
    String(await scripted("echo ash >> outputNB/$1.labels")),
    /failed[^]*adds to the labels of an earlier run/,
  );
  const lastColumn = "sed '1,/@data/d; s/.*,//' input/$1_test.arff";
  assert.match(
    String(await scripted(`${lastColumn} | tr ae 01 > outputNB/$1.labels`)),
    /failed[^]*Write the name of one class/,
  );
  assert.match((await scripted(`${lastColumn} > outputNB/$1.labels`)).slip, /^actual-labels-saved/);
});

Deno.test("answers that are copied from one seed fail under another", async () => {
  const store = folderWith();
  const recorder = folderWith({
    ...typescriptFiles(),
    "go.sh": `${typescriptCommand("nb")} "$@"; grep -q earlier outputNB/* || cp outputNB/* ${store}`,
  });
  assert.equal((await check("nb", recorder, { run: "sh go.sh" })).verdict, "correct");
  const replay = `cp ${store}/$1.labels outputNB`;
  assert.doesNotMatch((await scripted(replay)).slip, /unknown/);
  assert.match((await scripted(replay, { seed: 2 })).slip, /^unknown/);
});
