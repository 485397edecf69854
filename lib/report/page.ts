// A report as one offline page, from what a reader needs first to what only some will want.
import type { Warning } from "../core/reporter.ts";
import { formatNumber, percent, quote, sentences } from "../core/text.ts";
import type { Table } from "../data/table.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { intervalText } from "../evaluate/views.ts";
import type { LDA } from "../models/lda/lda.ts";
import { coefficientTable, forOtherClass } from "../models/logistic/coefficients.ts";
import { LogisticRegression } from "../models/logistic/logistic_regression.ts";
import { whyNoInference } from "../models/logistic/options.ts";
import type { NaiveBayes } from "../models/naive_bayes/naive_bayes.ts";
import * as plot from "../plot/mod.ts";
import { drawn, ON_CALIBRATION, ON_CONFUSION, paragraph, segmentsPart, shown, wholePage } from "./layout.ts";
import type { Standing, TestedModel } from "./standing.ts";

const MOST_MISTAKES = 30;
const MOST_COEFFICIENTS = 100;

/** Each figure beside that of guessing, with what it means. */
function figureList(result: Evaluation, { guessing }: Standing): string {
  const plain = (value: number): string => formatNumber(value);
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
      ON_CONFUSION,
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
      ON_CALIBRATION,
    );
}

/** The optimum's weights are read as odds ratios, and of two classes as those of the one that the report is about. */
function oddsPart(model: LogisticRegression, focus: string | undefined): string {
  const { fitted, encoding, options, positive } = model;
  const table = coefficientTable(
    focus === positive ? fitted : forOtherClass(fitted),
    encoding,
    whyNoInference(options),
  );
  return shown(model.view().slice(0, 2)) +
    paragraph(
      "An odds ratio of 2 means twice the odds, other columns being equal, against what the last column names.",
    ) +
    shown(table.view(MOST_COEFFICIENTS));
}

async function modelPart({ model, train }: TestedModel, { focus }: Standing): Promise<string> {
  if (model instanceof LogisticRegression) {
    if (model.options.eta === undefined) return oddsPart(model, focus) + await drawn(() => plot.path(model));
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
  readonly segments?: Table;
}

export async function reportPage(tested: TestedModel, extras: Extras): Promise<string> {
  const { model, train, result, comparison } = tested;
  const { title, standing, summary, warnings, importance, segments } = extras;
  const { focus, knowsSomething } = standing;
  const caution = !knowsSomething && "The model was not seen to beat guessing, so all of this may be chance.";
  const sections = {
    "What matters most": importance && await drawn(
      () => plot.importance(importance),
      sentences(
        caution,
        "The longer its bar, the more the model's probabilities suffer without a column, on rows that it had not seen.",
        "Two columns that say the same may each seem to matter little.",
      ),
    ),
    "Effects": await drawn(
      () => plot.effects(model, train, { class: focus, importance }),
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
    "Segments": await segmentsPart(segments),
    "The models that were tried": comparison && shown(comparison),
    "Results in detail": await details(tested, standing),
    "The model": await modelPart(tested, standing),
    "Training data": shown(train),
    "Mistakes": paragraph(
      "Test rows that it got wrong, numbered from 0. Confidence is the probability that it gave its answer.",
    ) +
      shown(result.mistakes.view(MOST_MISTAKES).slice(1)),
  };
  return await wholePage(title, summary, warnings, sections);
}
