import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText, ROOT } from "../support/helpers.ts";

const LAYERS = "core math view schema data formats recipe predict passes sql lab models evaluate plot report check cli"
  .split(
    " ",
  );
const files = readdirSync(join(ROOT, "lib"), { recursive: true }).filter((file) => file.endsWith(".ts"));
const layerOf = (file) => LAYERS.indexOf(file.split("/")[0]);
const source = (file) => readText(join(ROOT, "lib", file));
const codeOf = (file) => source(file).replace(/\/\*[^]*?\*\/|\/\/.*/g, "");

/** Of values and of types, at once or later. Our own files are named from lib/. */
const importsOf = (file) =>
  Array.from(
    codeOf(file).matchAll(/(?:\bfrom |import\()"([^"]+)"/g),
    ([, path]) => path.startsWith(".") ? join("lib", dirname(file), path).replace(/^lib\//, "") : path,
  );

function reachedFrom(file, reached = new Set()) {
  for (const next of importsOf(file).filter((path) => !reached.has(path))) {
    reached.add(next);
    if (files.includes(next)) reachedFrom(next, reached);
  }
  return reached;
}

Deno.test("a folder imports only from those before it", () => {
  for (const file of files) {
    assert.ok(layerOf(file) >= 0, file);
    for (const path of importsOf(file)) assert.ok(layerOf(path) <= layerOf(file), `${file} imports ${path}`);
  }
});

Deno.test("no file imports in a circle", () => {
  assert.deepEqual(files.filter((file) => reachedFrom(file).has(file)), []);
});

Deno.test("prediction stands alone", () => {
  const reached = [...reachedFrom("../predict.ts")];
  assert.ok(reached.includes("predict/terms.ts"));
  assert.deepEqual(
    reached.filter((path) => /^(node:|view|formats|passes|plot)|polars|kernels|fit\.ts|classifier/.test(path)),
    [],
  );
});

Deno.test("only the command line prints results or exits, and nothing needs Deno's own API", () => {
  for (const file of files) {
    const code = codeOf(file);
    assert.doesNotMatch(code, /(?<![.("])\bDeno\.\w/, file);
    if (file.startsWith("cli/")) continue;
    assert.doesNotMatch(code, /console\.log|process\.stdout/, file);
    // That one only finishes what a signal has begun.
    if (file !== "core/ending.ts") assert.doesNotMatch(code, /process\.exit/, file);
  }
});
