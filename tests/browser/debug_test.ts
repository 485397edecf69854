// The debugging views, saved as pages.
import assert from "node:assert/strict";
import { join } from "node:path";
import { LogisticRegression, NaiveBayes } from "classlab";
import { withPage } from "../../scripts/browser.ts";
import { assertClose, cells, folderWith, sample } from "../support/helpers.ts";
import { numbersOf, rowsOf, stepThroughAscent, stepThroughBayes } from "../support/stepping.ts";
import { hostile, HOSTILE_LABELS, mixed } from "../support/tables.ts";

const OPTIONS = { sanitizeOps: false, sanitizeResources: false };
const [tennis] = await sample("tennis");

async function open(page, model, data) {
  const path = join(folderWith(), "debug.html");
  await model.train(data).debug(data).save(path);
  await page.goto(`file://${path}`);
  return page.locator("body");
}

Deno.test("Naive Bayes follows the row, a value and alpha", OPTIONS, () =>
  withPage(async (page, blocked) => {
    const view = await open(page, new NaiveBayes(), tennis);
    await stepThroughBayes(view, "tennis");
    await view.getByLabel("Test row").selectOption({ label: "0" });
    const lit = async () => (await rowsOf(view, "What training learnt", ".lit")).map(([name]) => name);
    assert.deepEqual(await lit(), [
      "all rows",
      "Outlook = Sunny",
      "Temperature = Hot",
      "Humidity = High",
      "Wind = Weak",
    ]);

    await view.getByLabel("Outlook").selectOption({ label: "Overcast" });
    await view.getByLabel("Wind").selectOption({ label: "(missing)" });
    await view.getByLabel("alpha").fill("2");
    assert.deepEqual(await lit(), ["all rows", "Outlook = Overcast", "Temperature = Hot", "Humidity = High"]);
    assert.match(
      (await rowsOf(view, "From counts"))[1][1],
      /^\(0 \+ 2\) \/ \(5 \+ 3 × 2\) = 0\.181818\nln = -1\.70475$/,
    );
    const raw = [7 / 18 * 2 / 11 * 4 / 11 * 6 / 9, 11 / 18 * 6 / 15 * 4 / 15 * 5 / 13];
    assertClose(await numbersOf(view, "From counts", "raw score"), raw, 1e-6);

    await view.getByRole("button", { name: "Reset" }).click();
    assert.match(
      await view.getByRole("status").textContent(),
      /^Predicted: No, with probability 0\.704247\. Actual: No\.$/,
    );

    const data = mixed();
    const model = new NaiveBayes();
    await open(page, model, data);
    await view.getByLabel("size").fill("2.5");
    await view.getByLabel("day").fill("2024-02-10");
    const changed = { ...data.row(0), size: 2.5, day: new Date("2024-02-10") };
    assertClose(await numbersOf(view, "From counts", "score"), cells(model.scores(changed))[0], 1e-5);
    assert.deepEqual(blocked, []);
  }));

Deno.test(
  "gradient ascent steps, plays, and shows the rows that moved a weight",
  OPTIONS,
  () =>
    withPage(async (page) => {
      const view = await open(page, new LogisticRegression({ eta: 0.1 }), tennis);
      await view.getByLabel("Rows that moved").selectOption({ label: "Outlook=Overcast" });
      const overcast = ["2", "6", "11", "12"].map((row) => [row, "1", "0", "0.5", "0.5", "1", "0.5"]);
      assert.deepEqual(await rowsOf(view, "Training rows", ".lit"), overcast);
      assert.equal((await numbersOf(view, "Training rows", "gradient")).at(-1), 2);
      // A row that lacks the label has an x of 0, and so adds nothing.
      const parts = (await rowsOf(view, "Training rows")).slice(0, 14).map((row) => Number(row.at(-1)));
      assertClose(parts, [...tennis].map(({ Outlook }) => Outlook === "Overcast" ? 0.5 : 0));
      await stepThroughAscent(view, "tennis");
      await view.getByRole("button", { name: "Play" }).press("Space");
      await view.getByText(/^Iteration [3-9] of 100/).waitFor();
    }),
);

Deno.test("both views keep markup as text, fit a phone, and are tables without scripts", OPTIONS, async () => {
  const models = [new NaiveBayes(), new LogisticRegression({ eta: 0.01 })];
  await withPage(async (page) => {
    for (const model of models) {
      const view = await open(page, model, hostile());
      const texts = await view.locator("option, th").allTextContents();
      for (const label of HOSTILE_LABELS) assert.ok(texts.includes(label), label);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    }
  }, { viewport: { width: 390, height: 800 } });
  await withPage(async (page) => {
    assert.match(await (await open(page, models[0], tennis)).innerText(), /Overcast\s+0\s+4[^]*0\.704247/);
  }, { javaScriptEnabled: false });
});
