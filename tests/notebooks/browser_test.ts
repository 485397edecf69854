import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { writeArff } from "classlab";
import { toolsFolder } from "../../lib/node/cli/jupyter/tools.ts";
import { withPage } from "../../scripts/browser.ts";
import { gallery } from "../support/gallery.ts";
import { folderWith, readText, ROOT, task } from "../support/helpers.ts";
import { withLab } from "../support/lab_server.ts";
import { stepThroughAscent, stepThroughBayes } from "../support/stepping.ts";
import { hostile, HOSTILE_LABELS } from "../support/tables.ts";

const OPTIONS = { sanitizeOps: false, sanitizeResources: false };

const SET_UP =
  `import { crossValidate, evaluate, LogisticRegression, NaiveBayes, plot, readArff, readCsv, watchStop } from "classlab";
  const read = (name) => readArff("../input/" + name + ".arff");
  const train = await read("tennis_train"), kept = new LogisticRegression({ eta: 0.1, maxIterations: 1e9, tolerance: 0 });`;

/** Starts JupyterLab in an empty folder, and gives `work` a new notebook, in which `SET_UP` has run. */
function withNotebook(files, work) {
  const folder = folderWith(files);
  const command = [Deno.execPath(), "run", "-A", "--config", join(ROOT, "deno.json"), join(ROOT, "cli.ts")];
  return withLab(command, folder, async (addressOf) => {
    const { metadata } = JSON.parse(readText(join(folder, "notebooks/1_start_here.ipynb")));
    writeFileSync(
      join(folder, "notebooks/test.ipynb"),
      JSON.stringify({ cells: [], metadata, nbformat: 4, nbformat_minor: 5 }),
    );
    await withPage(async (page, blocked) => {
      await page.goto(addressOf("test.ipynb"));
      const idle = () => page.getByText("Deno (classlab) | Idle").waitFor({ timeout: 90_000 });
      await idle();
      let count = 0;
      /** Types a cell and starts it. Gives its output. */
      const start = async (source) => {
        const cell = page.locator(".jp-Notebook .jp-CodeCell").nth(count++);
        await cell.locator(".cm-content").fill(source);
        await page.keyboard.press("Shift+Enter");
        return cell.locator(".jp-OutputArea");
      };
      const stop = () => page.locator('.jp-NotebookPanel-toolbar [data-command="notebook:interrupt-kernel"]').click();
      await (await start(`${SET_UP} "ready"`)).getByText("ready").waitFor({ timeout: 120_000 });
      await work({ page, folder, addressOf, start, stop, idle });
      assert.deepEqual(blocked, []);
    }, { viewport: { width: 1200, height: 6000 } });
  }, { notebook: ["notebooks/1_start_here.ipynb"], tools: relative(folder, toolsFolder()) });
}

Deno.test(
  "JupyterLab draws and hovers figures offline, and steps through both views",
  OPTIONS,
  () =>
    withNotebook({}, async ({ page, folder, addressOf, start }) => {
      const figure = await start("plot.confusion(evaluate(new NaiveBayes().train(train), train))");
      await figure.locator(".js-plotly-plot .heatmaplayer image").waitFor({ timeout: 120_000 });
      await figure.locator(".nsewdrag").hover({ position: { x: 30, y: 30 }, force: true });
      assert.equal(await figure.locator(".hovertext").textContent(), "actual No, predicted No: 4 (80.0%)");

      await writeArff(hostile(), join(folder, "notebooks/odd.arff"));
      const classes = await start('(await readArff("odd.arff")).Y');
      await classes.locator("table").waitFor();
      await page.waitForTimeout(1000); // Time for MathJax to do harm, if it is going to.
      assert.deepEqual((await classes.locator("td:first-child").allInnerTexts()).sort(), HOSTILE_LABELS.toSorted());

      for (const name of ["tennis", "zoo"]) {
        const debug = `.train(await read("${name}_train")).debug(await read("${name}_test"))`;
        await stepThroughBayes(await ready(await start(`new NaiveBayes()${debug}`)), name);
        await stepThroughAscent(await ready(await start(`new LogisticRegression({ eta: 0.1 })${debug}`)), name);
      }

      // A committed notebook is untrusted, so it shows pictures and tables.
      await page.goto(addressOf("1_start_here.ipynb"));
      await page.locator('img[alt^="Actual against predicted"]').first().waitFor({ state: "attached" });
    }),
);

async function ready(output) {
  await output.getByRole("status").waitFor();
  return output;
}

Deno.test("Stop ends the library's calls, and never costs a variable", OPTIONS, () => {
  const lines = Array.from({ length: 50_000 }, (_, i) => `${i / 7},day ${i % 9},${i % 2 ? "a" : "b"}\n`).join("");
  return withNotebook({ "long.csv": `x,day,kind\n${lines.repeat(20)}` }, async ({ page, start, stop, idle }) => {
    const assertKept = async () =>
      (await start("`${train.length} rows, ${kept.stop}, ${kept.predict(train.row(0))}`")).getByText(
        "14 rows, interrupted, No",
      ).waitFor();

    const live = await start("await plot.live(kept, train)");
    const frames = new Set();
    while (frames.size < 3) frames.add(await live.locator("img").getAttribute("src"));
    assert.ok(await live.locator("progress").isVisible());
    await stop();
    await live.getByText("Training was interrupted").waitFor();
    await live.locator(".js-plotly-plot .scatterlayer .js-line").first().waitFor();
    await assertKept();

    for (const presses of [1, 2]) {
      await idle();
      for (let press = 0; press < presses; press++) await stop();
      await page.waitForTimeout(500);
      await assertKept();
    }

    // None of these would ever end. The earlier model of `kept` outlives its training.
    const endless = [
      'kept.train(await read("zoo_train"))',
      "crossValidate(kept, train)",
      'while (true) await readCsv("../long.csv")',
      "const checkStop = watchStop(); while (true) checkStop()",
    ];
    for (const call of endless) {
      const output = await start(
        `console.log("started"); await new Promise((resolve) => setTimeout(resolve, 100)); ${call}`,
      );
      await output.getByText("started").waitFor();
      await page.waitForTimeout(600);
      await stop();
      if (call.startsWith("crossValidate")) await stop();
      await output.getByText("Stop was pressed").first().waitFor();
      await page.waitForTimeout(500);
      await assertKept();
    }
  });
});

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
