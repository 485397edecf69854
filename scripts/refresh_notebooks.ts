// Runs the notebooks and saves their outputs: deno task notebooks [PART OF A NAME...]
import { join } from "node:path";
import { replaceFiles } from "../lib/node/replace.ts";
import { executeNotebook, NOTEBOOK_FOLDER, NOTEBOOKS } from "./execute_notebook.ts";

for (
  const name of NOTEBOOKS.filter((name) => Deno.args.length === 0 || Deno.args.some((part) => name.includes(part)))
) {
  const path = join(NOTEBOOK_FOLDER, name);
  const notebook = await executeNotebook(await Deno.readTextFile(path));
  for (const { data } of notebook.cells.flatMap((cell) => cell.outputs ?? [])) {
    // plotly.js would add 1.5 MB to each notebook, and `classlab jupyter` serves it.
    if (data?.["text/html"]) {
      data["text/html"] = [
        data["text/html"].join("").replace(/<script data-plotly-library>.*?<\/script>/s, ""),
      ];
    }
  }
  // An erased progress line leaves an empty output.
  for (const cell of notebook.cells) {
    cell.outputs &&= cell.outputs.filter(({ data }) => !data || Object.values(data).join(""));
  }
  // A cell to a line: full indentation would give every number of every figure a line of its own.
  const text = `${JSON.stringify(notebook).replaceAll('{"cell_type"', '\n{"cell_type"')}\n`;
  await replaceFiles((write) => write(path, text));
  await new Deno.Command(Deno.execPath(), { args: ["fmt", name], cwd: NOTEBOOK_FOLDER }).output();
  console.log(`${name}: ${Math.round((await Deno.stat(path)).size / 1000)} KB`);
}
