import { fileURLToPath } from "node:url";

// Deno fetches an npm package only if the module graph names it. These are named here and never imported.
void (() => [import("nodejs-polars"), import("plotly.js-cartesian-dist-min")]);

/** Where a dependency's main file is, for the two that are read or loaded without `import`. */
export function packageFile(name: "nodejs-polars" | "plotly.js-cartesian-dist-min"): string {
  return fileURLToPath(import.meta.resolve(name));
}
