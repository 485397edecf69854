import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { LIMITS } from "../../lib/core/limits.ts";
import { grouped } from "../../lib/core/text.ts";
import { folderWith, readText, ROOT, run } from "../support/helpers.ts";

const pages = [
  "README.md",
  ...readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`),
];
const read = (path) => readText(join(ROOT, path));

Deno.test("the examples in the manual and in the JSDoc type-check and run", async () => {
  const cwd = join(folderWith(), "notebooks");
  const files = ["mod.ts", "predict.ts", "lib", ...pages].map((path) => join(ROOT, path));
  // A script has the samples beside it, and a notebook above.
  for (const place of ["input", "../input"]) cpSync(join(ROOT, "input"), join(cwd, place), { recursive: true });
  const { code, stdout, stderr } = await run(Deno.execPath(), [
    "test",
    "-A",
    "--doc",
    "--config",
    join(ROOT, "deno.json"),
    ...files,
  ], { cwd });
  assert.equal(code, 0, stdout.slice(-3000) + stderr);
  assert.ok(Number(stdout.match(/(\d+) passed/)[1]) >= 30);
});

Deno.test("the manual's links lead somewhere", () => {
  for (const page of pages) {
    for (const [, target] of read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)) {
      assert.ok(existsSync(join(ROOT, dirname(page), target)), `${page}: ${target}`);
    }
  }
});

Deno.test("the manual states every limit", () => {
  for (const [name, limit] of Object.entries(LIMITS)) {
    assert.match(read("docs/data.md"), new RegExp(`\\| ${name} +\\| +${grouped(limit)} `));
  }
});

Deno.test("the npm package has the version and the pins of the Deno one", () => {
  const [deno, npm] = ["deno.json", "package.json"].map((name) => JSON.parse(read(name)));
  assert.equal(npm.version, deno.version);
  // polars is apart, among the optional ones: its later version needs Node 22, and Deno would fetch both.
  for (const [name, version] of Object.entries(npm.dependencies)) {
    assert.ok(
      Object.values(deno.imports).some((specifier) => `${specifier}/`.startsWith(`npm:${name}@${version}/`)),
      name,
    );
  }
});

// They have no lock file, so that the corpus that one of them downloads is no dependency of the project.
Deno.test("the notebooks have the project's pins", () => {
  const { classlab: _, "classlab/predict": __, ...pins } = JSON.parse(read("notebooks/deno.json")).imports;
  const { imports } = JSON.parse(read("deno.json"));
  for (const [name, specifier] of Object.entries(pins)) assert.equal(specifier, imports[name]);
});
