// Tables and figures of awkward data say what is in it.
import assert from "node:assert/strict";
import {
  AdditiveModel,
  compare,
  crossValidate,
  Dataset,
  evaluate,
  LDA,
  LogisticRegression,
  NaiveBayes,
  plot,
  readCsv,
} from "classlab";
import { range } from "../../lib/math/vectors.ts";
import { assertClose, fileWith, fixturePath, quietly, run, sample } from "../support/helpers.ts";
import { letters } from "../support/tables.ts";

const display = (value) => value[Symbol.for("Jupyter.display")]();
const [survey, odd, churn] = await quietly(() =>
  Promise.all(["survey", "odd", "churn"].map((name) => readCsv(fixturePath(`files/${name}.csv`))))
);

Deno.test("dates are never milliseconds", async () => {
  const [nb, lda, lr] = await quietly(() =>
    [new NaiveBayes(), new LDA(), new LogisticRegression()].map((model) => model.train(churn))
  );
  const shown = [
    churn,
    nb,
    nb.gaussians(),
    nb.explain(churn.row(0)),
    lda,
    lda.means(),
    lr.coefficients(),
  ];
  for (const value of shown) assert.doesNotMatch(String(value), /\d{11}|e\+1\d|e-1\d/);
  assert.match(String(nb.gaussians()), /Signed up.* 202[23]-\d\d-\d\d/);
  assert.equal(plot.densities(nb, churn, { features: ["Signed up"] }).plotly.layout.xaxis.type, "date");
});

Deno.test("long names and close values do not look alike", () => {
  for (const value of [survey, new NaiveBayes().train(survey), new LogisticRegression().train(survey)]) {
    for (const text of [String(value), display(value)["text/html"]]) {
      for (const ending of ["[Price]", "[Speed]", "[Staff]", "[Website]"]) assert.ok(text.includes(ending), ending);
    }
  }
  assert.match(String(odd.Y), /resolved[^]*escalated|escalated[^]*resolved/);
  const close = Dataset.from([{ x: 1234567.891, y: "a" }, { x: 1234567.892, y: "b" }]);
  assert.match(String(close), /1234567\.891 +a[^]*1234567\.892 +b/);
});

Deno.test("what a wide table leaves out is counted truly, and is in its df", () => {
  const rows = range(40).map((i) => ({
    ...Object.fromEntries(range(70).map((j) => [`x${j}`, (i * j) % 7 + i / 8])),
    y: `k${i % 2}`,
  }));
  const data = Dataset.from(rows);
  const { mistakes } = evaluate(new NaiveBayes().train(data), data);
  for (const table of [mistakes, data.df]) {
    const { "text/html": html, "text/plain": text } = display(table);
    const left = Number(text.match(/(\d+) more columns/)[1]);
    assert.equal(html.match(/<th[ >]/g).length + left, (table.df ?? table).width);
  }
  assert.ok(mistakes.df.columns.includes("x69"));
});

Deno.test("a df has its shape, its cut, the right day west of Greenwich, and dollars as typed", async () => {
  const program = fileWith(
    "show.ts",
    `import { Dataset } from "classlab";
     const rows = Array.from({ length: 60 }, () => ({ day: new Date("2024-03-01"), price: "$5 to $10" }));
     console.log(Dataset.from(rows).df[Symbol.for("Jupyter.display")]()["text/html"]);`,
  );
  const args = ["run", "-A", "--config", "deno.json", program];
  const { stdout } = await run(Deno.execPath(), args, { env: { TZ: "America/Los_Angeles" } });
  assert.match(stdout, /mathjax_ignore.*60 rows × 2 columns.*>2024-03-01<.*>\$5 to \$10<.*40 more rows not shown/);
});

Deno.test("with many classes, the reader chooses one, the largest first, and every model is drawn for it", async () => {
  const data = letters();
  const models = [new NaiveBayes(), new LDA(), new LogisticRegression()];
  const { options, panels: [{ marks }] } = plot.roc(compare(models, data, { folds: 2 })).chart;
  assert.deepEqual([options.length, options[0], options.at(-1)], [26, "class Z", "class A"]);
  assert.equal(marks.filter(({ kind, option }) => kind === "line" && option === 25).length, 3);

  const [zoo] = await sample("zoo");
  const rates = await quietly(() => [0.001, 0.1, 2].map((eta) => new LogisticRegression({ eta }).train(zoo)));
  const names = plot.convergence(rates).chart.panels[1].marks.filter(({ option }) => option === 0).map(({ name }) =>
    name
  );
  assert.deepEqual(names, ["eta 0.001", "eta 0.1", "eta 2"]);
});

Deno.test("a histogram of whole numbers has each one's share as its height", () => {
  const nb = new NaiveBayes().train(survey);
  const { name } = survey.attributes[0];
  const outline = plot.densities(nb, survey, { features: [name] }).chart.panels[0].marks.find(({ kind }) =>
    kind === "guide"
  );
  const own = [...survey].filter(({ Renewed }) => Renewed === outline.name);
  assert.deepEqual(outline.x.slice(0, 3), [0.5, 0.5, 1.5]);
  assertClose(outline.y[1], own.filter((row) => row[name] === 1).length / own.length);
  assert.equal(plot.densities(nb, { features: [name] }).chart.panels.length, 1);
});

Deno.test("legends have tidy numbers, and titles say how each model was tested", async () => {
  const [train, test] = await sample("titanic");
  const tiny = new LogisticRegression({ eta: 1e-5 / 100 }).train(train);
  assert.equal(plot.convergence([tiny]).plotly.data[0].name, "eta 1e-7");
  const results = [evaluate(new NaiveBayes().train(train), test), crossValidate(new LDA(), train)];
  assert.match(plot.roc(results).chart.subtitle, /Naive Bayes, .*titanic.*\. LDA, 10-fold cross-validation/);
});

Deno.test("beside an additive model, effects are drawn over the training rows' own range", () => {
  const rows = range(200).map((i) => ({ amount: 1 + i ** 3 / 1000, y: i % 3 === 0 || i > 150 ? "yes" : "no" }));
  const models = [new LogisticRegression(), new AdditiveModel()].map((model) => model.train(rows));
  const drawn = plot.effects(models).plotly.data.flatMap(({ x }) => x);
  assertClose([Math.min(...drawn), Math.max(...drawn)], [1, 1 + 199 ** 3 / 1000], 1e-4);
});

Deno.test("an axis of labels has no line or ticks in the picture, and an axis of numbers has", async () => {
  const [tennis] = await sample("tennis");
  const result = evaluate(new NaiveBayes().train(tennis), tennis);
  const lines = async (figure) => (await figure.toSVG()).match(/role-axis-(domain|tick)/g)?.length ?? 0;
  assert.deepEqual([await lines(plot.confusion(result)), await lines(plot.roc(result))], [0, 4]);
});

/** Amounts with one far outlier, times of day and dates, of which the first two decide the class. */
async function visits() {
  const lines = range(400).map((i) => {
    const [dollars, minutes] = [i === 0 ? 1e6 : 10 + (i * 37) % 90, 480 + (i * 53) % 720];
    const clock = `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:00`;
    const day = new Date(Date.UTC(2023, 0, 1 + (i * 7) % 500)).toISOString().slice(0, 10);
    return `$${dollars},${clock},${day},${dollars + minutes / 10 + i % 30 > 150 ? "כן" : "לא"}`;
  });
  return await readCsv(fileWith("visits.csv", `paid,arrived,day,back\n${lines.join("\n")}\n`));
}

Deno.test("effects are drawn where the rows lie, with the columns' units and the dates' years", async () => {
  const figure = plot.effects(new AdditiveModel().train(await visits()));
  const texts = [...(await figure.toSVG()).matchAll(/>([^<>]+)<\/text>/g)].map(([, text]) => text);
  const dollars = texts.filter((text) => text.startsWith("$")).map((text) => Number(text.replace(/[$,]/g, "")));
  assert.ok(dollars.length >= 3 && Math.max(...dollars) <= 100, String(dollars));
  assert.ok(texts.filter((text) => /^1\d:\d\d$/.test(text)).length >= 3, String(texts));
  assert.ok(texts.some((text) => text.includes("2024")) && !texts.includes("ink"), String(texts));
});

Deno.test("a right-to-left label is set apart from the text beside it", async () => {
  const html = display(crossValidate(new LDA({ threshold: 0.3 }), await visits()))["text/html"];
  assert.match(html, /<bdi>כן<\/bdi>/);
  assert.doesNotMatch(html.replace(/<bdi>.*?<\/bdi>/g, ""), /[א-ת]/);
});
