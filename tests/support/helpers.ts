import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { readArff } from "classlab";
import { modelText } from "../../lib/models/file/model_file.ts";

export const ROOT = resolve(import.meta.dirname, "../..");
export const SEEDED = { seed: 20, numRuns: 60 };

export const fixturePath = (path) => join(ROOT, "tests/fixtures", path);
export const readText = (path) => readFileSync(path, "utf8");
export const reference = (name) => JSON.parse(readText(fixturePath(`reference/${name}.json`)));
export const sample = (name) =>
  Promise.all(["train", "test"].map((part) => readArff(join(ROOT, `input/${name}_${part}.arff`))));

const scratch = mkdtempSync(join(tmpdir(), "classlab-test-"));
globalThis.addEventListener("unload", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder with these files in it. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(scratch, "f"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const fileWith = (name, content) => join(folderWith({ [name]: content }), name);
export const arff = (text, options) => readArff(fileWith("data.arff", text), options);

/** Numbers, in arrays of any depth, equal to within a tolerance that is relative above 1. */
export function assertClose(actual, expected, tolerance = 1e-9, where = "") {
  if (typeof expected === "number") {
    const isClose = actual === expected || Math.abs(actual - expected) <= tolerance * Math.max(1, Math.abs(expected));
    return assert.ok(isClose, `${where}: ${actual} is not ${expected}`);
  }
  assert.equal(actual.length, expected.length, `${where}: length`);
  expected.forEach((value, i) => assertClose(actual[i], value, tolerance, `${where}[${i}]`));
}

/** A Table's or Dataset's cells, row by row. */
export function cells(table) {
  const names = table.columns ?? table.attributes.map(({ name }) => name);
  return [...table].map((row) => names.map((name) => row[name]));
}

export const probabilities = (model, data) => cells(model.predictProba(data));

export const parsedFileOf = (model) => JSON.parse(modelText(model));

/** What `work` gives, and the warnings that it prints. */
export async function withWarnings(work) {
  const { warn } = console;
  const warnings = [];
  console.warn = (message) => warnings.push(message);
  try {
    return [await work(), warnings];
  } finally {
    console.warn = warn;
  }
}

export const quietly = async (work) => (await withWarnings(work))[0];

export async function run(program, args, options = {}) {
  const env = { NO_COLOR: "1", INIT_CWD: options.cwd ?? ROOT, ...options.env };
  const { code, stdout, stderr } = await new Deno.Command(program, { args, cwd: ROOT, ...options, env }).output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

/** A task, with its own permissions, called from `cwd`. */
export const task = (cwd, ...args) =>
  run(Deno.execPath(), ["task", "--quiet", "--config", join(ROOT, "deno.json"), ...args], { cwd });

/** The text of a page. */
export const wordsOf = (html) =>
  html.replace(/<(script|style).*?<\/\1>/gs, "").replace(/<[^>]*>/g, " ").replace(
    /&#(\d+);/g,
    (_, code) => String.fromCharCode(code),
  );
