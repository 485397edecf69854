import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeArff } from "classlab";
import { withPage } from "../support/browser.ts";
import { gallery } from "../support/gallery.ts";
import { folderWith, readText, ROOT, task } from "../support/helpers.ts";
import { withLab } from "../support/lab_server.ts";
import { hostile, HOSTILE_LABELS } from "../support/tables.ts";

const OPTIONS = { sanitizeOps: false, sanitizeResources: false };

const CELLS = [
  `import { evaluate, LogisticRegression, NaiveBayes, plot, readArff } from "classlab";
   const train = await readArff("../input/tennis_train.arff"), odd = await readArff("odd.arff");
   plot.confusion(evaluate(new NaiveBayes().train(train), train))`,
  "odd.Y",
  "const lr = new LogisticRegression({ eta: 0.1, maxIterations: 1e9, tolerance: 0 }); await plot.live(lr, train)",
  "`${train.length} rows, ${lr.stop}, ${lr.predict(train.row(0))}`",
];

async function runNotebook(page, address) {
  const cell = (index) => page.locator(".jp-Notebook .jp-CodeCell").nth(index);
  const output = (index) => cell(index).locator(".jp-OutputArea");
  const runCell = async (index) => {
    await cell(index).locator(".cm-content").click();
    await page.keyboard.press("Control+Enter");
  };
  await page.goto(address);
  await page.getByText("Deno (classlab) | Idle").waitFor({ timeout: 90_000 });

  await runCell(0);
  await output(0).locator(".js-plotly-plot .heatmaplayer image").waitFor({ timeout: 120_000 });
  await output(0).locator(".nsewdrag").hover({ position: { x: 30, y: 30 }, force: true });
  assert.equal(await output(0).locator(".hovertext").textContent(), "actual No, predicted No: 4 (80.0%)");

  await runCell(1);
  await output(1).locator("table").waitFor();
  await page.waitForTimeout(1000); // Time for MathJax to do harm, if it is going to.
  assert.deepEqual((await output(1).locator("td:first-child").allInnerTexts()).sort(), HOSTILE_LABELS.toSorted());

  await runCell(2);
  const frames = new Set();
  while (frames.size < 3) frames.add(await output(2).locator("img").getAttribute("src"));
  assert.ok(await output(2).locator("progress").isVisible());
  await page.locator('.jp-NotebookPanel-toolbar [data-command="notebook:interrupt-kernel"]').click();
  await output(2).getByText("Training was interrupted").waitFor();
  await output(2).locator(".js-plotly-plot .scatterlayer .js-line").first().waitFor();

  await runCell(3);
  await output(3).getByText("14 rows, interrupted, No").waitFor();
}

Deno.test(
  "JupyterLab, started in an empty folder, draws and hovers figures offline, and survives Stop",
  OPTIONS,
  () => {
    const folder = folderWith();
    return withLab(
      [Deno.execPath(), "run", "-A", "--config", join(ROOT, "deno.json"), join(ROOT, "cli.ts")],
      folder,
      async (addressOf) => {
        const { metadata } = JSON.parse(readText(join(folder, "notebooks/1_start_here.ipynb")));
        const cells = CELLS.map((source, i) => ({
          cell_type: "code",
          id: `c${i}`,
          source,
          metadata: {},
          outputs: [],
          execution_count: null,
        }));
        writeFileSync(
          join(folder, "notebooks/test.ipynb"),
          JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }),
        );
        await writeArff(hostile(), join(folder, "notebooks/odd.arff"));
        await withPage(async (page, blocked) => {
          await runNotebook(page, addressOf("test.ipynb"));
          // A committed notebook is untrusted, so it shows pictures.
          await page.goto(addressOf("1_start_here.ipynb"));
          await page.locator('img[alt^="Actual against predicted"]').waitFor({ state: "attached" });
          assert.deepEqual(blocked, []);
        }, { viewport: { width: 1200, height: 4000 } });
      },
    );
  },
);

Deno.test("markup in labels is text in every plotly figure and in the report", OPTIONS, async () => {
  const folder = folderWith();
  const data = hostile();
  await writeArff(data, join(folder, "odd.arff"));
  assert.equal((await task(folder, "nb", "odd.arff", "--report", "report.html")).code, 0);
  await withPage(async (page, blocked) => {
    const textOf = async (name) => {
      await page.goto(`file://${join(folder, name)}`);
      await page.waitForFunction(() => document.querySelector(".main-svg") && !document.querySelector("img"));
      return await page.locator("svg text, td, th").allTextContents();
    };
    const report = await textOf("report.html");
    for (const label of [...HOSTILE_LABELS, "<b>tag</b>", "$x$ & <i>"]) assert.ok(report.includes(label), label);
    for (const [name, figure] of Object.entries(gallery(data).figures).filter(([name]) => name !== "learningCurve")) {
      await figure.save(join(folder, "figure.html"));
      const text = (await textOf("figure.html")).join("\n");
      const named = JSON.stringify(figure.chart);
      for (const label of HOSTILE_LABELS) {
        assert.ok(!named.includes(label) || text.includes(label), `${name}: ${label}`);
      }
    }
    assert.deepEqual(blocked, []);
  });
});
