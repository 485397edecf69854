import assert from "node:assert/strict";
import { join } from "node:path";
import { executeNotebook, NOTEBOOK_FOLDER, NOTEBOOKS } from "../../scripts/execute_notebook.ts";
import { fileWith, readText, run } from "../support/helpers.ts";
import { workerScript } from "../support/threads.ts";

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

/** A column that only that sample has. */
const SAMPLES = { tennis: "Outlook", zoo: "feathers", iris: "petal_length", titanic: "fare" };

for (const name of NOTEBOOKS.slice(0, 3)) {
  Deno.test(`${name}: "Your turn" takes every sample, a file of one's own, and other settings`, async () => {
    const notebook = JSON.parse(readText(join(NOTEBOOK_FOLDER, name)));
    const [imports] = codeCells(notebook);
    const yours = codeCells(notebook).at(-1);
    const source = yours.source.join("");
    const onSamples = Object.keys(SAMPLES).map((dataset, i) =>
      source.replace(/dataset = "\w+/, `dataset = "${dataset}`)
        .replace(/alpha = [\d.]+/, `alpha = ${[0, 3, 0.1, 1][i]}`)
        .replace(/eta = [\d.]+/, `eta = ${[5, 0.02, 1e-7, 0.001][i]}`)
    );
    const onOwnFile = source.replace(/const train = .*\n.*\n.*your own: /, "").replace(
      "my.csv",
      "../input/seedlings.csv",
    );
    const cells = [...onSamples, onOwnFile].map((source, i) => ({ ...yours, id: `yours-${i}`, source }));
    const executed = await executeNotebook(JSON.stringify({ ...notebook, cells: [imports, ...cells] }));
    [...Object.values(SAMPLES), "shaded"].forEach((column, i) =>
      assert.ok(JSON.stringify(executed.cells[i + 1].outputs).includes(column), column)
    );
  });
}

Deno.test("7_write_your_own.ipynb leads to two right models", async () => {
  const mended = readText(join(NOTEBOOK_FOLDER, "7_write_your_own.ipynb"))
    .replace("return classRows / allRows", "return (classRows + 1) / (allRows + classCount)")
    .replace("return count / classRows", "return (count + 1) / (classRows + labelCount)")
    .replace("[...columns]", "[...columns, 1]")
    .replace("y - (p > 0.5 ? 1 : 0)", "y - p");
  const verdicts = codeCells(await executeNotebook(mended)).flatMap(contents).map(({ text }) => text.split("\n")[0]);
  assert.deepEqual(verdicts, ["MyNaiveBayes: correct", "MyLogisticRegression: correct"]);
});

Deno.test("threads help in the kernel", async () => {
  const notebook = JSON.parse(readText(join(NOTEBOOK_FOLDER, "7_write_your_own.ipynb")));
  const cells = [{ ...codeCells(notebook)[0], source: workerScript("../lib/node/workers/scheduler.ts") }];
  const [ran] = codeCells(await executeNotebook(JSON.stringify({ ...notebook, cells })));
  assert.match(JSON.stringify(ran.outputs), /helped/);
});

Deno.test("a warning is shown once in each cell that earns it", async () => {
  const notebook = JSON.parse(readText(join(NOTEBOOK_FOLDER, "7_write_your_own.ipynb")));
  const setUp = `import { NaiveBayes, readArff } from "classlab";
    const nb = new NaiveBayes().train(await readArff("../input/tennis_train.arff"));
    const day = { Outlook: "Foggy", Temperature: "Cool", Humidity: "High", Wind: "Weak" };`;
  const twice = "nb.predict(day); nb.explain(day);";
  const cells = [setUp, twice, twice].map((source, i) => ({ ...codeCells(notebook)[0], id: `cell-${i}`, source }));
  const ran = codeCells(await executeNotebook(JSON.stringify({ ...notebook, cells })));
  assert.deepEqual(ran.map(({ outputs }) => JSON.stringify(outputs).match(/Warning:/g)?.length ?? 0), [0, 1, 1]);
});
