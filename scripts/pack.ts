// Builds classlab-VERSION.tgz, for npm, in a copy of the checkout, which so never gets a node_modules.
// deno task pack [FOLDER]
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import { typedPath } from "../lib/node/cli/places.ts";

const PARTS =
  "mod.ts browser.ts predict.ts cli.ts lib input notebooks docs scripts deno.json package.json README.md CHANGELOG.md"
    .split(" ");
const copy = fs.mkdtempSync(join(tmpdir(), "classlab-pack-"));
const destination = resolve(Deno.args[0] ? typedPath(Deno.args[0]) : ".");
try {
  fs.mkdirSync(destination, { recursive: true });
  for (const part of PARTS) fs.cpSync(part, join(copy, part), { recursive: true });
  for (
    const args of [["install", "--ignore-scripts", "--omit=optional", "--no-audit"], [
      "pack",
      "--pack-destination",
      destination,
    ]]
  ) {
    const { status, error } = spawnSync("npm", [...args, "--loglevel=error"], {
      cwd: copy,
      stdio: "inherit",
      shell: process.platform === "win32",
    });
    if (status !== 0) throw new Error(`npm ${args[0]} failed. Packing needs Node and npm.`, { cause: error });
  }
} finally {
  fs.rmSync(copy, { recursive: true, force: true });
}
