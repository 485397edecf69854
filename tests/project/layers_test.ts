import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText, ROOT } from "../support/helpers.ts";

const LAYERS = ["support", "math", "view", "data", "formats", "models", "evaluate", "plot", "cli"];
const files = readdirSync(join(ROOT, "lib"), { recursive: true }).filter((file) => file.endsWith(".ts"));
const layerOf = (file) => LAYERS.indexOf(file.split("/")[0]), source = (file) => readText(join(ROOT, "lib", file));

Deno.test("a folder imports only from those before it", () => {
  for (const file of files) {
    assert.ok(layerOf(file) >= 0, file);
    for (const [, path] of source(file).matchAll(/(?:from |import\()"(\.[^"]+)"/g)) {
      assert.ok(layerOf(join(dirname(file), path)) <= layerOf(file), `${file} imports ${path}`);
    }
  }
});

Deno.test("only the command line prints results or exits, and nothing needs Deno's own API", () => {
  for (const file of files) {
    const code = source(file).replace(/\/\*[^]*?\*\/|\/\/.*/g, "");
    assert.doesNotMatch(code, /(?<![.("])\bDeno\.\w/, file);
    if (!file.startsWith("cli/")) assert.doesNotMatch(code, /console\.log|process\.(exit|stdout)/, file);
  }
});
