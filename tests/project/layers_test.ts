import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText, ROOT } from "../support/helpers.ts";

const LAYERS =
  `core math view schema data formats derive recipe predict passes lab models evaluate sql debug plot report review
  library.ts node web`.split(/\s+/);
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

Deno.test("only lib/node imports from node:, and the library for a page reaches none of it", () => {
  const usesNode = (file) => importsOf(file).some((path) => path.startsWith("node:"));
  assert.deepEqual(files.filter((file) => usesNode(file) && !file.startsWith("node/")), []);
  const reached = [...reachedFrom("../browser.ts")];
  assert.ok(reached.includes("report/page.ts"));
  assert.deepEqual(reached.filter((path) => /^node[:/]/.test(path)), []);
});

Deno.test("only the command line prints results or exits, and nothing needs Deno's own API", () => {
  for (const file of files) {
    const code = codeOf(file);
    assert.doesNotMatch(code, /(?<![.("])\bDeno\.\w/, file);
    if (file.startsWith("node/cli/")) continue;
    assert.doesNotMatch(code, /console\.log|process\.stdout/, file);
    // That one only finishes what a signal has begun.
    if (file !== "node/signals.ts") assert.doesNotMatch(code, /process\.exit/, file);
  }
});
