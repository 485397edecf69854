// A pipe gives its bytes only once, and the readers look at a file more than once.
import assert from "node:assert/strict";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { range } from "../../lib/math/vectors.ts";
import { folderWith, readText, ROOT, run } from "../support/helpers.ts";

const CLASSLAB = [Deno.execPath(), "run", "--quiet", "-A", "--config", join(ROOT, "deno.json"), join(ROOT, "cli.ts")];
const lines = range(200_000).map((i) => `${i % 7},${"ab"[i % 2]}\n`).join("");
const FILES = {
  "t.csv": `x,c\n${lines}`,
  "t.csv.gz": gzipSync(`x,c\n${lines}`),
  "t.arff": `@relation r\n@attribute x real\n@attribute c {a,b}\n@data\n${lines}`,
};

for (const name of Object.keys(FILES)) {
  Deno.test(`${name} loses no row through a pipe`, async () => {
    const cwd = folderWith(FILES);
    const pipe = name.endsWith(".gz") ? "pipe.csv.gz" : "pipe";
    const script = `mkfifo ${pipe}; cat ${name} > ${pipe} & "$@" nb ${pipe} --folds 2`;
    const { stdout, stderr } = await run("sh", ["-c", script, "sh", ...CLASSLAB], { cwd });
    assert.match(stdout, /out of 200000 correct/, stderr);
    assert.equal(readText(join(cwd, "output/NB/pipe.labels")).length, 400_000);
  });
}
