// Draws the pictures that the README shows. It needs Chromium.
import { compare, LDA, LogisticRegression, NaiveBayes, plot, readArff } from "../mod.ts";
import { withPage } from "./browser.ts";

const titanic = await readArff("input/titanic_train.arff");
await plot.roc(compare([new NaiveBayes(), new LogisticRegression(), new LDA()], titanic)).save("docs/roc.svg");

const tennis = await readArff("input/tennis_train.arff");
await withPage(async (page) => {
  await page.setContent(new NaiveBayes().train(tennis).debug(tennis).toHTML());
  await page.locator("body").screenshot({ path: "docs/debug.png" });
}, { viewport: { width: 860, height: 600 }, deviceScaleFactor: 1.5 });
