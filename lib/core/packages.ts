import { createRequire } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

// Deno fetches an npm package only if the module graph names it. These are named here and never imported.
void (() => [
  import("nodejs-polars"),
  import("plotly.js-cartesian-dist-min"),
  import("date-fns/parse"),
  import("@date-fns/utc"),
]);

/** The checkout or the installed package, with its `input/`, `notebooks/` and `deno.json`. */
export const PACKAGE_ROOT: string = resolve(fileURLToPath(new URL("../..", import.meta.url)));

type PackageName = "nodejs-polars" | "plotly.js-cartesian-dist-min" | "date-fns/parse" | "@date-fns/utc";

/** Where a dependency's main file is. */
export function packageFile(name: PackageName): string {
  return fileURLToPath(import.meta.resolve(name));
}

/** Loads a dependency on first use, for synchronous code, which cannot wait for `import()`. */
export function requirePackage<Exports>(name: PackageName): Exports {
  const file = packageFile(name);
  // By its name, a package gives the files that it has for `require`; polars has only those.
  return createRequire(file)(name === "nodejs-polars" ? file : name);
}
