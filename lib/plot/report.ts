import { ClasslabError } from "../core/errors.ts";
import type { Dataset } from "../data/dataset.ts";
import type { Comparison } from "../evaluate/compare.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import type { LDA } from "../models/lda/lda.ts";
import type { LogisticRegression } from "../models/logistic/logistic_regression.ts";
import type { NaiveBayes } from "../models/naive_bayes/naive_bayes.ts";
import type { Displayable } from "../view/displayable.ts";
import { embedded, type Figure } from "../view/figure.ts";
import { escapeHtml, toHtml, toPage } from "../view/html.ts";
import { plotlyScript } from "../view/plotly_page.ts";
import * as plot from "./mod.ts";

const MOST_MISTAKES = 200;

/** The figures that apply. Each function of `plot` itself refuses a model or result that it cannot draw. */
async function figures(...makers: (() => Figure)[]): Promise<string> {
  let html = "";
  for (const make of makers) {
    try {
      html += await embedded(make());
    } catch (error) {
      if (!(error instanceof ClasslabError)) throw error;
    }
  }
  return html;
}

/** One offline page about a model: its results, what it learnt, the data and the mistakes. */
export async function reportPage(
  model: Classifier,
  data: Dataset,
  result: Evaluation,
  comparison?: Comparison,
): Promise<string> {
  const title = `${result.model} on ${data.name}`;
  const shown = (part: Displayable): string => toHtml(part.view());
  const curves = comparison && result.classes.length === 2 ? comparison : result;
  const sections = {
    "Ranking": comparison && shown(comparison),
    "Results": shown(result) +
      await figures(() => plot.confusion(result), () => plot.roc(curves), () => plot.calibration(curves)),
    "Model": shown(model) + await figures(
      () => plot.effects(model, data),
      () => plot.likelihoods(model as NaiveBayes),
      () => plot.densities(model as NaiveBayes, data),
      () => plot.weights(model as LogisticRegression),
      () => plot.convergence(model as LogisticRegression),
      () => plot.projection(model as LDA, data),
    ),
    "Training data": shown(data),
    "Mistakes": toHtml(result.mistakes.view(MOST_MISTAKES).slice(1)),
  };
  const body = Object.entries(sections).map(([heading, html]) => html ? `<h2>${heading}</h2>${html}` : "").join("");
  return toPage(title, `${plotlyScript()}<h1>${escapeHtml(title)}</h1>${body.replaceAll("; .df has everything", "")}`);
}
