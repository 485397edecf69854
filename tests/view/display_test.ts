import assert from "node:assert/strict";
import { join } from "node:path";
import { evaluate, LogisticRegression, NaiveBayes, plot } from "classlab";
import { assertClose, folderWith, readText, sample } from "../support/helpers.ts";
import { gallery } from "../support/gallery.ts";
import { hostile, mixed } from "../support/tables.ts";

const display = (value) => value[Symbol.for("Jupyter.display")]();
const { tables, figures } = gallery(hostile());
const [tennis] = await sample("tennis");

for (const [name, value] of Object.entries(tables)) {
  Deno.test(`${name} shows itself, with markup as text`, async () => {
    const bundle = await display(value);
    assert.equal(Deno.inspect(value), bundle["text/plain"]);
    assert.doesNotMatch(bundle["text/html"], /<(img|\/script|b>|i>|u>)/);
    assert.match(bundle["text/html"], /mathjax_ignore.*<table/);
    if (!/model|step/.test(name)) assert.ok(value.df.height > 0);
  });
}

for (const [name, figure] of Object.entries(figures)) {
  Deno.test(`plot.${name} has a title, axes, alt text and every form, with markup as text`, async () => {
    const { title, alt, panels } = figure.chart;
    const bundle = await display(figure);
    assert.ok(title && alt && panels.every(({ x, y, marks }) => x.title && y.title && marks.length));
    assert.deepEqual(Object.keys(bundle), [
      "application/vnd.plotly.v1+json",
      "text/html",
      "image/svg+xml",
      "text/plain",
    ]);
    assert.doesNotMatch(bundle["image/svg+xml"], /<(img|\/script|b>|i>|u>)|NaN/);
    assert.doesNotMatch(JSON.stringify(figure.plotly), /<(img|\/script|b>|i>|u>)|\$|NaN/);
  });
}

Deno.test("a long table says what it leaves out", () => {
  const data = mixed();
  const shown = String(new NaiveBayes().train(data).predictProba(data));
  assert.match(shown, /75 more rows not shown/);
  assert.match(String(data), /90 rows × 6 columns[^]*85 more rows/);
});

Deno.test("the waterfall ends at the difference between the scores", () => {
  const day = { Outlook: "Sunny", Temperature: "Cool", Humidity: "High", Wind: "Strong" };
  const total = plot.explain(new NaiveBayes().train(tennis), day).chart.panels[0].marks.at(-1);
  assertClose(total.to, [Math.log(6 * 4 * 2 / 64 * 5 * 4 / 49 / (10 * 3 * 4 / 144 * 4 * 4 / 121))]);
});

Deno.test("convergence has a log axis and the stopping line, and the slider has every iteration", () => {
  const models = [0.1, 0.01].map((eta) => new LogisticRegression({ eta }).train(tennis));
  const { data, layout } = plot.convergence(models).plotly;
  assert.equal(layout.yaxis.type, "log");
  assert.deepEqual(data.slice(0, 3).map(({ name, y }) => [name, y[0]]), [["eta 0.1", 1.15], ["eta 0.01", 0.115], [
    "stop below 0.0001",
    0.0001,
  ]]);
  const { steps } = plot.weights(models[0]).plotly.layout.sliders[0];
  assert.equal(steps.length, 101);
  assertClose(steps[1].args[0].x[0], [-0.05, 0.2, 0.05, 0, 0.1, 0.1, 0.25, 0.2, 0.2]);
});

Deno.test("figures stay small however many rows there are", () => {
  const data = mixed(30_000, ["a", "b"]);
  const result = evaluate(new NaiveBayes().train(data), data);
  for (const figure of [plot.roc(result), plot.precisionRecall(result)]) {
    assert.ok(JSON.stringify(figure.plotly).length < 60_000);
  }
});

Deno.test("a figure saves as SVG or HTML, with the user's changes", async () => {
  const folder = folderWith();
  const figure = plot.likelihoods(new NaiveBayes().train(tennis));
  figure.plotly.layout.title.text = "My own title";
  await Promise.all(["f.svg", "f.html"].map((name) => figure.save(join(folder, name))));
  assert.match(readText(join(folder, "f.svg")), /^<svg.*Outlook = Sunny/s);
  assert.match(readText(join(folder, "f.html")), /My own title/);
  await assert.rejects(figure.save(join(folder, "f.png")), /\.html or \.svg/);
  assert.throws(() => plot.confusion(tennis), /must be the result of evaluate/);
});
