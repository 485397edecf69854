import assert from "node:assert/strict";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { withPage } from "../../scripts/browser.ts";
import { assertClose, folderWith, parsedFileOf, probabilities, readText, run } from "../support/helpers.ts";
import { mixed, mixedRows, MODELS } from "../support/tables.ts";

Deno.test("classlab/predict is under 50 KB, and gives Deno's probabilities in Chromium", {
  sanitizeOps: false,
  sanitizeResources: false,
}, async () => {
  const path = join(folderWith(), "predict.js");
  const { code, stderr } = await run(Deno.execPath(), [
    "bundle",
    "--minify",
    "--platform=browser",
    "-o",
    path,
    "predict.ts",
  ]);
  assert.equal(code, 0, stderr);
  const bundle = readText(path);
  assert.ok(gzipSync(bundle).length < 50_000, `${gzipSync(bundle).length} bytes`);

  const rows = mixedRows();
  const models = MODELS.map((blank) => blank.untrained().train(mixed()));
  const found = await withPage(async (page) => {
    // A page that may run its own scripts, but neither eval nor WebAssembly.
    const headers = { "content-security-policy": "default-src 'self'" };
    await page.route("http://127.0.0.1/", (route) => route.fulfill({ headers, contentType: "text/html", body: "" }));
    await page.route(
      "http://127.0.0.1/predict.js",
      (route) => route.fulfill({ contentType: "text/javascript", body: bundle }),
    );
    await page.goto("http://127.0.0.1/");
    return await page.evaluate(async (text) => {
      const { modelFrom } = await import(`${location.origin}/predict.js`);
      const { files, rows } = JSON.parse(text);
      return files.map((file) => modelFrom(file)).map((model) => ({
        labels: model.predictAll(rows),
        probabilities: model.predictProba(rows).map(Object.values),
        reasons: model.explain(rows[0]).reasons.map(({ amounts }) => [...amounts]),
      }));
    }, JSON.stringify({ files: models.map(parsedFileOf), rows }));
  }, { timezoneId: "America/Los_Angeles" });
  models.forEach((model, m) => {
    assert.deepEqual(found[m].labels, model.predictAll(rows));
    assertClose(found[m].probabilities, probabilities(model, rows), 1e-12);
    assertClose(found[m].reasons, model.explain(rows[0]).reasons.map(({ amounts }) => [...amounts]), 1e-12);
  });
});
