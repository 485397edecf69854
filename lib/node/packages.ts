// Finding the library's own files and those of its dependencies, and loading those on first use.
import { createRequire } from "node:module";
import { resolve } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { ClasslabError } from "../core/errors.ts";
import type { PackageName } from "../core/host.ts";

// Deno fetches an npm package only if the source names it in an import. A bundler skips code that cannot run, and so
// does not try to take in polars, which is native code.
// deno-lint-ignore no-constant-condition
if (false) {
  import("nodejs-polars");
  import("plotly.js-cartesian-dist-min");
  import("date-fns/parse");
  import("@date-fns/utc/date/mini");
  import("jsep");
}

/** This module's address. A bundle has its own instead, or none. */
const OWN_URL: string | undefined = import.meta.url;

/** Whether the library's files are where they were installed, and not inside a bundle with a user's program. */
export const IS_UNBUNDLED: boolean = /^file:.*\/lib\/node\/packages\.[jt]s$/.test(OWN_URL ?? "");

/** The checkout or the installed package, with its `input/`, `notebooks/` and `deno.json`. */
export function packageRoot(): string {
  if (IS_UNBUNDLED) return resolve(fileURLToPath(new URL("../..", OWN_URL)));
  throw new ClasslabError("This needs classlab's own files, which a bundle lacks. Leave classlab out of the bundle.");
}

function ownRequire(): NodeJS.Require {
  return createRequire(OWN_URL?.startsWith("file:") ? OWN_URL : resolve(process.argv[1]));
}

/** Where a dependency's main file is. */
export function packageFile(name: PackageName | "plotly.js-cartesian-dist-min"): string {
  try {
    return IS_UNBUNDLED ? fileURLToPath(import.meta.resolve(name)) : ownRequire().resolve(name);
  } catch (error) {
    throw new ClasslabError(`This needs the package ${name}, which is not installed beside the program.`, {
      cause: error,
    });
  }
}

export function requirePackage(name: PackageName): unknown {
  const file = packageFile(name);
  // By its name, a package gives the files that it has for `require`; polars has only those.
  return createRequire(file)(name === "nodejs-polars" ? file : name);
}

interface BuiltIns {
  "node:crypto": typeof import("node:crypto");
  "node:os": typeof import("node:os");
  "node:timers": typeof import("node:timers");
  "node:worker_threads": typeof import("node:worker_threads");
}

/** These take milliseconds to load, which small jobs are spared. */
export function builtIn<Name extends keyof BuiltIns>(name: Name): BuiltIns[Name] {
  return ownRequire()(name);
}
