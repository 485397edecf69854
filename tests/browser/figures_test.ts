// Figures of awkward data, on a phone and on a wide screen.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { evaluate, LDA, plot, PointsModel, readCsv } from "classlab";
import { embedded } from "../../lib/view/figure.ts";
import { toPage } from "../../lib/view/html.ts";
import { plotlyScript } from "../../lib/view/plotly_page.ts";
import { withPage } from "../../scripts/browser.ts";
import { gallery } from "../support/gallery.ts";
import { fixturePath, folderWith, quietly, ROOT } from "../support/helpers.ts";
import { simulated } from "../support/simulated.ts";
import { letters } from "../support/tables.ts";

const OPTIONS = { sanitizeOps: false, sanitizeResources: false };

/** Runs in the page. What sticks out of its figure, is drawn over its neighbour, or leaves the data no room. */
function faultsOfPage() {
  const overlap = (a, b) =>
    a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3;
  return [...document.querySelectorAll(".js-plotly-plot")].flatMap((figure) => {
    const frame = figure.getBoundingClientRect();
    const boxes = (selector) =>
      [...figure.querySelectorAll(selector)].map((node) => ({
        text: node.textContent,
        ...node.getBoundingClientRect().toJSON(),
      }));
    const outside = boxes(".gtitle, .legendtext, .xtick text, .ytick text, .xtitle, .ytitle")
      .filter(({ left, right, bottom }) =>
        left < frame.left - 1 || right > frame.right + 1 || bottom > frame.bottom + 1
      );
    const colliding = [".xtick text", ".ytick text"].flatMap((selector) =>
      boxes(selector).filter((box, i, all) => i > 0 && overlap(box, all[i - 1]))
    );
    return [
      // A matrix whose counts would not fit may scroll in its own box, but the page may not.
      ...frame.right > innerWidth && !figure.data.some(({ meta }) => meta?.width) ? ["too wide"] : [],
      ...document.documentElement.scrollWidth > innerWidth ? ["the page scrolls"] : [],
      ...boxes(".nsewdrag")[0].width < 120 ? ["no room for the data"] : [],
      ...outside.map(({ text }) => `outside: ${text}`),
      ...colliding.map(({ text }) => `collides: ${text}`),
    ].map((fault) => `${figure.querySelector(".gtitle").textContent.slice(0, 30)}: ${fault}`);
  });
}

async function show(page, figures) {
  let html = await plotlyScript();
  for (const figure of figures) html += await embedded(figure);
  const path = join(folderWith(), "figures.html");
  writeFileSync(path, toPage("Figures", html));
  await page.goto(`file://${path}`);
  await page.waitForFunction(() => !document.querySelector("img"));
}

for (const name of ["odd.csv", "churn.csv", "26 classes"]) {
  Deno.test(`the figures of ${name} fit a phone and a wide screen`, OPTIONS, () =>
    withPage(async (page) => {
      const data = name.endsWith(".csv") ? await quietly(() => readCsv(fixturePath(`files/${name}`))) : letters();
      await show(page, Object.values((await quietly(() => gallery(data))).figures));
      assert.deepEqual(await page.evaluate(faultsOfPage), []);
      if (name === "odd.csv") {
        assert.ok((await page.locator(".legendtext").allTextContents()).includes("price <$> [a.b] %{x}"));
      }
      await page.setViewportSize({ width: 390, height: 800 });
      await page.waitForFunction(() =>
        [...document.querySelectorAll(".js-plotly-plot")]
          .every((node) => node.clientWidth < 390 || node.data.some(({ meta }) => meta?.width))
      );
      assert.deepEqual(await page.evaluate(faultsOfPage), []);
      const counts = await page.locator(".js-plotly-plot", { hasText: "Confusion" }).first().locator(".textpoint")
        .count();
      assert.ok(counts >= data.Y.field.attribute.values.length, `${counts} counts`);
    }, { viewport: { width: 1366, height: 800 } }));
}

Deno.test(
  "a figure follows the theme, lets a finger scroll, and offers its classes",
  OPTIONS,
  () =>
    withPage(async (page) => {
      await show(page, [plot.roc(gallery(letters()).tables.comparison)]);
      const figure = page.locator(".js-plotly-plot");
      assert.equal(await figure.evaluate((node) => node.layout.dragmode), false);
      assert.equal(await figure.evaluate((node) => node.style.filter), "");
      await page.emulateMedia({ colorScheme: "dark" });
      await page.waitForFunction(() => document.querySelector(".js-plotly-plot").style.filter.includes("invert"));

      const legend = () => page.locator(".legendtext").allTextContents();
      const before = await legend();
      await page.getByText("class Z").click();
      await page.getByText("class Y").click();
      await page.waitForFunction(() => document.querySelector(".js-plotly-plot").data[0].visible === false);
      assert.deepEqual([before.length, (await legend()).length], [4, 4]); // Three models, and chance.
    }, { hasTouch: true }),
);

Deno.test("dragging the threshold moves the matrix and the figures", OPTIONS, () =>
  withPage(async (page) => {
    const data = await readCsv(join(ROOT, "input/churn.csv"), { drop: ["customer"] });
    await show(page, [plot.threshold(evaluate(new LDA({ costs: { Yes: 5 } }).train(data), data))]);
    const grip = await page.locator(".slider-grip-rect").boundingBox();
    await page.mouse.move(grip.x + 5, grip.y + 5);
    await page.mouse.down();
    await page.mouse.move(0, grip.y + 5, { steps: 4 });
    await page.mouse.up();
    // Every row is flagged: 125 of 900 are right, and 775 cost 1 each.
    await page.getByText("775 false alarms").waitFor();
    await page.getByText("At 0: precision 14%, recall 100%, cost 0.861").waitFor();
  }));

Deno.test("the fullest card of eight features prints on one sheet", OPTIONS, () =>
  withPage(async (page) => {
    const data = simulated(20_000, 8, 1, (x) => [0, 1, 2, 3, 4, 5, 6, 7].reduce((total, j) => total + x(j), 0));
    const card = new PointsModel().train([...data].map((row, i) => i % 40 < 8 ? { ...row, [`x${i % 40}`]: null } : row))
      .card();
    assert.ok(card.length >= 40, `${card.length} lines`);
    await page.setContent(card.toHTML());
    const margin = { top: "1cm", bottom: "1cm" };
    for (const format of ["A4", "Letter"]) {
      assert.equal(String(await page.pdf({ format, margin })).match(/\/Count (\d+)/)[1], "1");
    }
  }));
