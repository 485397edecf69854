// Builds dist/, the JavaScript that npm installs. Plain JavaScript, because npm runs it under Node for a git URL.
import { cpSync, rmSync } from "node:fs";
import { basename } from "node:path";
import ts from "typescript";

rmSync("dist", { recursive: true, force: true });
const { diagnostics } = ts.createProgram(
  ["mod.ts", "browser.ts", "predict.ts", "cli.ts", "lib/node/workers/worker.ts"],
  {
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.NodeNext,
    rewriteRelativeImportExtensions: true,
    declaration: true,
    strict: true,
    noCheck: true, // `deno check` does that.
    newLine: ts.NewLineKind.LineFeed,
    outDir: "dist",
  },
).emit();
if (diagnostics.length) {
  throw new Error(diagnostics.map((each) => ts.flattenDiagnosticMessageText(each.messageText)).join("\n"));
}
for (const name of ["input", "notebooks", "deno.json"]) {
  cpSync(name, `dist/${name}`, { recursive: true, filter: (path) => !basename(path).startsWith(".") });
}
