// classlab/browser, bundled and minified, in a page from a file. Such a page has no SharedArrayBuffer.
import assert from "node:assert/strict";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as classlab from "classlab";
import { withPage } from "../../scripts/browser.ts";
import { assertClose, fileWith, fixturePath, folderWith, quietly, readText, ROOT, run } from "../support/helpers.ts";
import { stepThroughBayes } from "../support/stepping.ts";

const OPTIONS = { sanitizeOps: false, sanitizeResources: false };
const CHURN = join(ROOT, "input/churn.csv");

const folder = folderWith({
  "entry.ts": 'import * as classlab from "classlab/browser";\nglobalThis.classlab = classlab;',
  "page.html": '<!doctype html><meta charset="utf-8"><input type="file"><script src="classlab.js"></script>',
  "strict.html":
    `<meta http-equiv="Content-Security-Policy" content="script-src file:"><script src="classlab.js"></script>`,
});
const flags = ["--config", join(ROOT, "deno.json"), "--minify", "--platform=browser", "--format=iife"];
const bundling = await run(Deno.execPath(), [
  "bundle",
  ...flags,
  "-o",
  join(folder, "classlab.js"),
  join(folder, "entry.ts"),
]);
assert.equal(bundling.code, 0, bundling.stderr);

const inPage = (work) =>
  withPage(async (page, blocked) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(`file://${folder}/page.html`);
    assert.equal(await page.evaluate(() => typeof SharedArrayBuffer), "undefined");
    await work(page);
    assert.deepEqual([errors, blocked], [[], []]);
  });

/** Runs `work(classlab, file)` in the page, on a file that the user has chosen. */
async function onChosenFile(page, path, work) {
  await page.setInputFiles("input", path);
  return await page.evaluate(`(${work})(classlab, document.querySelector("input").files[0])`);
}

/** What `work` downloads, as a file. */
async function downloaded(page, path, work) {
  const [download] = await Promise.all([page.waitForEvent("download"), onChosenFile(page, path, work)]);
  const saved = join(folderWith(), download.suggestedFilename());
  await download.saveAs(saved);
  return saved;
}

async function trainAndDraw(lab, file) {
  const data = await lab.readTable(file);
  const models = [lab.NaiveBayes, lab.LogisticRegression, lab.AdditiveModel, lab.LDA, lab.QDA].map((Model) =>
    new Model()
  );
  const [first, second] = data.attributes.filter(({ type }) => type === "numeric").map(({ name }) => "`" + name + "`");
  const derive = { both: `${first} * ${second}` };
  models.push(new lab.LogisticRegression({ l1: 5, derive }), new lab.PointsModel({ derive }));
  const results = models.map((model) => lab.crossValidate(model, data, { folds: 3 }));
  return {
    figures: results.map(({ accuracy, logLoss, auc }) => [accuracy, logLoss, auc]),
    probabilities: models.map((model) => Object.values(model.train(data).predictProba(data.head(1)).row(0))),
    svg: await lab.plot.confusion(results[0]).toSVG(),
  };
}

Deno.test(
  "a page trains, cross-validates and draws from a CSV file, and gets Deno's numbers",
  OPTIONS,
  () =>
    inPage(async (page) => {
      const { normal, uniform } = classlab.seededRandom(4);
      const lines = Array.from({ length: 60_000 }, () => {
        const [a, b] = [normal(), normal()];
        return `${a.toFixed(3)},${b.toFixed(3)},${uniform() < 0.5 ? "red" : "blue"},${
          a * b + a > normal() ? "yes" : "no"
        }`;
      });
      for (const path of [CHURN, fileWith("long.csv", ["a,b,colour,y", ...lines].join("\n"))]) {
        const expected = await quietly(() => trainAndDraw(classlab, path));
        const found = await onChosenFile(page, path, trainAndDraw);
        assertClose(found.figures, expected.figures, 1e-9);
        assertClose(found.probabilities, expected.probabilities, 1e-9);
        const counts = (svg) => svg.match(/>[\d,]+</g);
        assert.ok(counts(expected.svg).length >= 4);
        assert.deepEqual(counts(found.svg), counts(expected.svg));
      }
    }),
);

Deno.test("a page reads every format, from a File and from bytes", OPTIONS, () =>
  inPage(async (page) => {
    const cellsOf = async (lab, file) => JSON.stringify([...await lab.readTable(file)]);
    const fromBytes = async (lab, file) => JSON.stringify([...await lab.readTable(await file.arrayBuffer())]);
    const paths = [
      join(ROOT, "input/titanic_train.arff"),
      fileWith("churn.csv.gz", gzipSync(readText(CHURN))),
      fileWith(
        "dates.arff",
        '@relation r\n@attribute d date "EEE, d MMM yy"\n@attribute c {a}\n@data\n"Tue, 5 Mar 24",a\n',
      ),
      ...["workbooks/orders.xlsx", "parquet/groups-zstd.parquet", "files/orders.ndjson"].map(fixturePath),
    ];
    for (const path of paths) {
      const expected = await quietly(() => cellsOf(classlab, path));
      assert.equal(await onChosenFile(page, path, cellsOf), expected, path);
      assert.equal(await onChosenFile(page, path, fromBytes), expected, path);
    }
  }));

Deno.test("model files go both ways between a page and Deno", OPTIONS, () =>
  inPage(async (page) => {
    const saved = await downloaded(page, CHURN, async (lab, file) => {
      await lab.saveModel(new lab.LDA().train(await lab.readTable(file)), "churn.json");
    });
    const model = await classlab.loadModel(saved);
    const data = await classlab.readTable(CHURN);
    assert.deepEqual(model.predictAll(data), await quietly(() => new classlab.LDA().train(data).predictAll(data)));

    await classlab.saveModel(model, saved);
    const bias = await onChosenFile(page, saved, async (lab, file) => (await lab.loadModel(file)).b);
    assertClose(bias, model.b, 1e-12);
  }));

Deno.test("the report and the debugging view that a page saves come alive", OPTIONS, () =>
  inPage(async (page) => {
    const report = await downloaded(page, CHURN, async (lab, file) => {
      await lab.report(new lab.LogisticRegression(), await lab.readTable(file)).save("report.html");
    });
    const steps = await downloaded(page, join(ROOT, "input/tennis_train.arff"), async (lab, file) => {
      const tennis = await lab.readTable(file);
      await new lab.NaiveBayes().train(tennis).debug(tennis).save("steps.html");
    });
    await page.goto(`file://${report}`);
    await page.locator(".js-plotly-plot").nth(2).waitFor();
    await page.goto(`file://${steps}`);
    await stepThroughBayes(page.locator("body"), "tennis");
  }));

Deno.test("what a page cannot do is refused in plain words", OPTIONS, () =>
  inPage(async (page) => {
    await assert.rejects(page.evaluate('classlab.readTable("data.csv")'), /A page cannot open a path/);
    await assert.rejects(
      onChosenFile(page, CHURN, async (lab, file) => (await lab.readTable(file)).df),
      /polars does not run/,
    );
    const cutOff = fileWith("cut.csv.gz", gzipSync(readText(CHURN)).subarray(0, 999));
    await assert.rejects(
      onChosenFile(page, cutOff, (lab, file) => lab.readTable(file)),
      /cut\.csv\.gz: this is not one whole gzip/,
    );

    await page.goto(`file://${folder}/strict.html`);
    await assert.rejects(page.evaluate('classlab.readTable(new Blob(["a,b\\n1,x\\n2,y"]))'), /wasm-unsafe-eval/);
  }));
