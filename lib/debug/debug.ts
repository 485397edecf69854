// The lab's debugging output, for any model. Naive Bayes and gradient ascent, the lab's own, can be stepped through.
import type { Cell } from "../core/cell.ts";
import { silentReporter } from "../core/job.ts";
import type { Reporter } from "../core/reporter.ts";
import type { Dataset } from "../data/dataset.ts";
import { DEFAULT_TOLERANCE } from "../lab/gradient_ascent.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { type Debugging, DebugOutput } from "../models/contract/debug_output.ts";
import { LogisticRegression } from "../models/logistic/logistic_regression.ts";
import { NaiveBayes } from "../models/naive_bayes/naive_bayes.ts";
import { type Ascent, ascentPage, ascentQuantities } from "./ascent.ts";
import { bayesPage, bayesQuantities } from "./naive_bayes.ts";
import { actualClasses, resultJson, type RowResult, rowResults, type TestedRows } from "./tested_rows.ts";
import { ascentHtml, bayesHtml } from "./views.ts";

/** What is printed of a test row's scores, by name. */
function shownScores(model: Classifier, scores: Float64Array, predicted: number): Record<string, number> {
  if (model instanceof NaiveBayes) return { "log score": scores[predicted], "raw score": Math.exp(scores[predicted]) };
  // Two classes have one w . x between them, whichever of them wins.
  const runs = model instanceof LogisticRegression ? model.fitted.parameters.runs : [];
  return { score: scores[runs.length === 1 ? runs[0].class : predicted] };
}

/** The model's tables, and a line for each test row. */
function plainDebugging(model: Classifier, tested: TestedRows | undefined): Debugging {
  const { name, classes } = model;
  const scoreNames = Object.keys(shownScores(model, new Float64Array(classes.length), 0));
  const header = ["row", "actual", "predicted", ...scoreNames, "probability"];
  const cellsOf = ({ row, actual, predicted, scores, probabilities }: RowResult): Cell[] => [
    row,
    actual,
    classes[predicted],
    ...Object.values(shownScores(model, scores, predicted)),
    probabilities[predicted],
  ];
  function* rows(): Generator<object> {
    for (const result of tested ? rowResults(tested, classes.length) : []) yield resultJson(result, classes);
  }
  return {
    title: name,
    testRows: tested?.batch.rows ?? 0,
    training: () => model.debugView(),
    results: (most) =>
      tested && { header, rows: Array.from(rowResults(tested, classes.length, most), cellsOf), digits: 6 },
    quantities: () => ({ model: name, classes, rows: rows() }),
  };
}

function bayesDebugging({ fitted }: NaiveBayes, tested: TestedRows | undefined, plain: Debugging): Debugging {
  if (fitted.parameters.kernels || fitted.decision) return plain; // The lab has neither, and so nor has its trace.
  return {
    ...plain,
    quantities: () => ({ ...plain.quantities(), ...bayesQuantities(fitted, tested) }),
    stepThrough: tested?.batch.rows ? (tables) => bayesHtml(tables, bayesPage(fitted, tested)) : undefined,
  };
}

function ascentDebugging(model: LogisticRegression, plain: Debugging): Debugging {
  const { options, encoding, history, fitted: { table, rows } } = model;
  if (options.eta === undefined || history.length === 0) return plain;
  const ascent: Ascent = {
    encoding,
    eta: options.eta,
    tolerance: options.tolerance ?? DEFAULT_TOLERANCE,
    runs: model.runs.map((run) => ({ label: run.class, steps: history.filter((step) => step.class === run.class) })),
    table,
    rowCount: rows,
    read: (some) => model.read(some, silentReporter()),
  };
  return {
    ...plain,
    quantities: () => ({ ...plain.quantities(), ...ascentQuantities(ascent) }),
    stepThrough: (tables) => ascentHtml(tables, ascentPage(ascent, plain.results, plain.testRows)),
  };
}

function testedRows(model: Classifier, test: Dataset, reporter: Reporter): TestedRows {
  const batch = model.read(test, reporter);
  return { batch, predictions: model.predictions(batch, reporter), actual: actualClasses(model.recipe, test) };
}

export function debugOutput(trained: Classifier, test: Dataset | undefined, reporter: Reporter): DebugOutput {
  // A copy, since the model may be trained again while the output lives.
  const model = trained.untrained();
  model.fitted = trained.fitted;
  const tested = test && testedRows(model, test, reporter);
  const plain = plainDebugging(model, tested);
  if (model instanceof NaiveBayes) return new DebugOutput(bayesDebugging(model, tested, plain));
  if (model instanceof LogisticRegression) return new DebugOutput(ascentDebugging(model, plain));
  return new DebugOutput(plain);
}
