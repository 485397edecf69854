// What differs on Windows and macOS, with stand-ins for the parts of those systems.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join, win32 } from "node:path";
import { identity } from "../../lib/node/cli/places.ts";
import { LISTENER } from "../../lib/node/stop_button.ts";
import { folderWith, readText, ROOT, run } from "../support/helpers.ts";

Deno.test("Windows: a path on a drive that does not exist has an identity", () => {
  assert.equal(identity("Q:\\out\\..\\models\\m.json", win32), "Q:\\models\\m.json");
});

Deno.test("Windows: each time that Jupyter sets its event is a press of Stop", async () => {
  const FAILED = 0xffffffff;
  const answers = [0, 0, FAILED];
  const handles = [];
  const WaitForSingleObject = (handle) => Promise.resolve(answers[handles.push(handle) - 1]);
  const told = [];
  const worker = {
    postMessage: (count) => told.push(count),
    Deno: { addSignalListener: () => {}, dlopen: () => ({ symbols: { WaitForSingleObject } }) },
  };
  new Function("self", LISTENER)(worker);
  const presses = new Int32Array(new SharedArrayBuffer(4));
  await worker.onmessage({ data: { presses, event: "612" } });
  assert.deepEqual([presses[0], told, handles], [2, [1, 2], [612n, 612n, 612n]]);
});

Deno.test("macOS: a checked program finds the user's packages where their Python says", async () => {
  const tools = folderWith({ python3: "#!/bin/sh\necho /usr/bin\necho /Users/me/Library/Python/3.13\n" });
  chmodSync(join(tools, "python3"), 0o755);
  const seen = join(tools, "seen");
  const program = folderWith({ "go.sh": `echo "$PYTHONUSERBASE" > ${seen}` });
  const env = { PATH: `${tools}:${Deno.env.get("PATH")}` };
  await run(Deno.execPath(), ["run", "-qA", join(ROOT, "cli.ts"), "check", "nb", program, "--run", "sh go.sh"], {
    env,
  });
  assert.equal(readText(seen), "/Users/me/Library/Python/3.13\n");
});
