import assert from "node:assert/strict";
import { join } from "node:path";
import { executeNotebook, NOTEBOOK_FOLDER, NOTEBOOKS } from "../../scripts/execute_notebook.ts";
import { fileWith, readText, run } from "../support/helpers.ts";

const codeCells = (notebook) => notebook.cells.filter((cell) => cell.cell_type === "code");

/** The outputs that a cell shows. Warnings and progress lines come and go, and are left out. */
const shown = (cell) =>
  cell.outputs.filter(({ data, output_type }) => output_type === "execute_result" || data?.["text/html"]);

/** To 6 digits, and 0 for what is only rounding, since the last digits may differ between processors. */
const rounded = (_key, value) =>
  typeof value !== "number" ? value : Math.abs(value) < 1e-9 ? 0 : Number(value.toPrecision(6));

/** Each output's forms, its text, and the numbers of its figure. */
const contents = (cell) =>
  shown(cell).map(({ data }) => ({
    forms: Object.keys(data).sort(),
    text: [data["text/plain"]].flat().join(""),
    figure: JSON.parse(JSON.stringify(data["application/vnd.plotly.v1+json"]?.data ?? null, rounded)),
  }));

for (const name of NOTEBOOKS) {
  const text = readText(join(NOTEBOOK_FOLDER, name));
  const cells = codeCells(JSON.parse(text));

  Deno.test(`${name} is committed executed, small, and without paths or addresses`, () => {
    assert.ok(text.length < 700_000, `${text.length} bytes`);
    assert.doesNotMatch(text, /file:\/\/|\/(home|root|tmp|Users)\/|\w@\w+\.[a-z]/);
    // Only the cell that imports and sets things up shows nothing.
    assert.ok(
      cells.filter((cell) => shown(cell).length === 0).every((cell) =>
        /^(import|function)/m.test(cell.source.join(""))
      ),
    );
  });

  Deno.test(`${name} runs on the kernel, and shows what is committed`, async () => {
    assert.deepEqual(codeCells(await executeNotebook(text)).map(contents), cells.map(contents));
  });

  Deno.test(`${name} type-checks`, async () => {
    const path = fileWith("cells.ts", cells.map((cell) => cell.source.join("")).join("\n"));
    const { code, stderr } = await run(Deno.execPath(), [
      "check",
      "--config",
      join(NOTEBOOK_FOLDER, "deno.json"),
      path,
    ]);
    assert.equal(code, 0, stderr);
  });
}

for (const name of NOTEBOOKS.slice(0, 3)) {
  Deno.test(`${name} runs with another dataset, alpha and eta`, async () => {
    const text = readText(join(NOTEBOOK_FOLDER, name)).replace(/const dataset = \\"\w+/, 'const dataset = \\"zoo')
      .replace("const alpha = 1", "const alpha = 0.5").replace("const eta = 0.1", "const eta = 0.02");
    assert.match(
      JSON.stringify(codeCells(await executeNotebook(text)).slice(0, 5).map((cell) => cell.outputs)),
      /feathers/,
    );
  });
}
