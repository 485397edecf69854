// A report as one offline page, from what a reader needs first to what only some will want.
import { ClasslabError } from "../core/errors.ts";
import type { Warning } from "../core/reporter.ts";
import { formatNumber, percent, quote, sentences } from "../core/text.ts";
import type { Table } from "../data/table.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { intervalText } from "../evaluate/views.ts";
import type { LDA } from "../models/lda/lda.ts";
import { coefficientTable, forOtherClass } from "../models/logistic/coefficients.ts";
import { LogisticRegression } from "../models/logistic/logistic_regression.ts";
import type { NaiveBayes } from "../models/naive_bayes/naive_bayes.ts";
import * as plot from "../plot/mod.ts";
import type { Displayable } from "../view/displayable.ts";
import { embedded, type Figure } from "../view/figure.ts";
import { escapeHtml, toHtml, toPage } from "../view/html.ts";
import { plotlyScript } from "../view/plotly_page.ts";
import type { Standing, TestedModel } from "./standing.ts";

const MOST_MISTAKES = 30;
const MOST_COEFFICIENTS = 100;

/** It is no wider than a sheet of paper, so its figures print as they are drawn. */
const STYLE = `<style>
body { max-width: 690px; overflow-wrap: break-word }
h1 { font-size: 1.5em; line-height: 1.25 }
h2 { font-size: 1.2em; margin-top: 2em; border-bottom: 1px solid #8886; break-after: avoid }
h2 + p { break-after: avoid }
.verdict { font-size: 1.15em; font-weight: bold }
.warnings { border-left: 4px solid #e69f00; padding-left: 1.5em }
dt { font-weight: bold; margin-top: 0.6em }
dd { margin-left: 0 }
[data-classlab], [role=figure], tr, dl > div { break-inside: avoid }
[role=figure] { margin: 1em 0 }
@media print {
  :root { color-scheme: light }
  body { margin: 0 auto }
  div { filter: none !important; overflow: visible !important; min-width: 0 !important }
  table { font-size: 10px; white-space: normal !important }
  th, td { padding: 2px 4px }
  .modebar, .slider-container { display: none !important }
}
</style>`;

function paragraph(text: string): string {
  return `<p>${escapeHtml(text)}</p>`;
}

function shown(part: Displayable): string {
  return toHtml(part.view());
}

/** A figure after its explanation, or nothing. Each function of `plot` itself refuses what it cannot draw. */
async function drawn(make: () => Figure, explanation?: string): Promise<string> {
  try {
    return (explanation ? paragraph(explanation) : "") + await embedded(make());
  } catch (error) {
    if (error instanceof ClasslabError) return "";
    throw error;
  }
}

/** Each figure beside that of guessing, with what it means. */
function figureList(result: Evaluation, { guessing }: Standing): string {
  const plain = (value: number): string => formatNumber(value, 3);
  const terms = [
    [
      "Accuracy",
      "accuracy",
      percent,
      `The share of rows that it gets right. On more such rows, expect ${intervalText(result)}.`,
    ],
    ["Balanced accuracy", "balancedAccuracy", percent, "The same, with each class counting alike however rare it is."],
    ["Cost per row", "cost", plain, "The summed cost of its mistakes, divided by the rows. Less is better."],
    [
      "AUC",
      "auc",
      plain,
      "How often a row of a class gets a higher probability of it than a row of another. 1 is perfect.",
    ],
    [
      "Log-loss",
      "logLoss",
      plain,
      "How far off its probabilities are. Being sure and wrong counts most. 0 is perfect.",
    ],
    ["Kappa", "kappa", plain, "How much of the way from chance agreement to perfect agreement it has come."],
  ] as const;
  const items = terms.filter(([, key]) => result[key] !== undefined).map(([name, key, format, meaning]) =>
    `<div><dt>${name} ${format(result[key]!)} (guessing: ${format(guessing[key] ?? 0)})</dt><dd>${meaning}</dd></div>`
  );
  return `<dl>${items.join("")}</dl>`;
}

async function details({ result, comparison }: TestedModel, standing: Standing): Promise<string> {
  const ofFocus = { positive: standing.focus };
  const curves = comparison && standing.focus !== undefined ? comparison : result;
  return figureList(result, standing) +
    await drawn(
      () => plot.confusion(result),
      "Each cell counts the rows of one class that got one answer. Those on the diagonal are right.",
    ) +
    paragraph(
      "Precision is the share of the answers of a class that are right, and recall the share of its rows that are caught. " +
        "F1 is high only if both are.",
    ) + shown(result.perClass) +
    await drawn(
      () => plot.roc(curves, ofFocus),
      "As the threshold falls, more of a class is caught (up) and more of the others are flagged (across). The nearer the top left, the better.",
    ) +
    await drawn(
      () => plot.calibration(curves, ofFocus),
      "On the diagonal, a probability means what it says: of the rows given 0.3, three in ten are of the class.",
    );
}

/** The optimum's weights are read as odds ratios, and of two classes as those of the one that the report is about. */
function oddsPart(model: LogisticRegression, focus: string | undefined): string {
  const { fitted, encoding, options, positive } = model;
  const table = coefficientTable(focus === positive ? fitted : forOtherClass(fitted), encoding, options.l2 !== 0);
  return toHtml(model.view().slice(0, 2)) +
    paragraph(
      "An odds ratio of 2 means twice the odds, other columns being equal, against what the last column names.",
    ) +
    toHtml(table.view(MOST_COEFFICIENTS));
}

async function modelPart({ model, train }: TestedModel, { focus }: Standing): Promise<string> {
  if (model instanceof LogisticRegression) {
    if (model.options.eta === undefined) return oddsPart(model, focus);
    return shown(model) + await drawn(() => plot.weights(model)) + await drawn(() => plot.convergence(model));
  }
  return shown(model) +
    await drawn(() => plot.likelihoods(model as NaiveBayes)) +
    await drawn(() => plot.densities(model as NaiveBayes, train)) +
    await drawn(() => plot.projection(model as LDA, train));
}

/** What a page has besides the model and its result. */
export interface Extras {
  readonly title: string;
  readonly standing: Standing;
  readonly summary: readonly string[];
  readonly warnings: readonly Warning[];
  readonly importance?: Table;
}

export async function reportPage(tested: TestedModel, extras: Extras): Promise<string> {
  const { model, train, result, comparison } = tested;
  const { title, standing, summary: [verdict, ...summary], warnings, importance } = extras;
  const { focus, knowsSomething } = standing;
  const caution = !knowsSomething && "The model was not seen to beat guessing, so all of this may be chance.";
  const items = warnings.map(({ message }) => `<li>${escapeHtml(message)}</li>`).join("");
  const sections = {
    "Warnings": items && `<ul class="warnings">${items}</ul>`,
    "What matters most": importance && await drawn(
      () => plot.importance(importance),
      sentences(
        caution,
        `The longer its bar, the more the model's probabilities suffer without a column, on the ${
          result.outcomes.folds ? "training" : "test"
        } rows.`,
        "Two columns that say the same may each seem to matter little.",
      ),
    ),
    "Effects": await drawn(
      () => plot.effects(model, train, { class: focus }),
      sentences(
        caution,
        `Above 0, a value makes ${
          focus === undefined ? "the class" : quote(focus)
        } likelier than usual; below 0, less likely. This is what goes together in the data, and need not be a cause.`,
      ),
    ),
    "Where to set the threshold": focus !== undefined && await drawn(
          () => plot.threshold(result, { positive: focus }),
          `A lower threshold catches more of ${
            quote(focus)
          } (recall), but fewer of its alarms are right (precision). On a screen, drag it.`,
        ) + await drawn(
          () => plot.gains(result, { positive: focus }),
          "If only some rows can be followed up, take the likeliest first. The curve shows how much that catches.",
        ),
    "The models that were tried": comparison && shown(comparison),
    "Results in detail": await details(tested, standing),
    "The model": await modelPart(tested, standing),
    "Training data": shown(train),
    "Mistakes": paragraph(
      "Test rows that it got wrong, numbered from 0. Confidence is the probability that it gave its answer.",
    ) +
      toHtml(result.mistakes.view(MOST_MISTAKES).slice(1)),
  };
  const opening = `<h1>${escapeHtml(title)}</h1><p class="verdict">${escapeHtml(verdict)}</p>${
    summary.map(paragraph).join("")
  }`;
  const body = Object.entries(sections).map(([heading, html]) => html ? `<h2>${heading}</h2>${html}` : "").join("");
  return toPage(title, STYLE + opening + body.replaceAll("; .df has everything", "") + await plotlyScript());
}
