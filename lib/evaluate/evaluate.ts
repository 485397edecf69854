import type { Data, Dataset } from "../data/dataset.ts";
import type { Matcher } from "../data/matching.ts";
import { A_MODEL, type Classifier } from "../models/contract/classifier.ts";
import { type Classes, findClasses } from "../models/contract/training.ts";
import { checkArgument } from "../support/options.ts";
import { withProgress } from "../support/progress.ts";
import { listOf } from "../support/text.ts";
import { warn } from "../support/warnings.ts";
import { Evaluation } from "./evaluation.ts";
import { type Outcomes, outcomesOf, tallyOf, type Verdicts } from "./outcomes.ts";

export function verdictsOf(model: Classifier, data: Dataset, matcher?: Matcher): Verdicts {
  const predictions = model.predictions(data, matcher);
  return { predicted: predictions.codes(), logProbabilities: () => predictions.logProbabilities() };
}

/** A trained model's outcomes on rows that have its class column. */
export function testOutcomes(model: Classifier, data: Dataset, matcher?: Matcher): Outcomes {
  const { schema } = model;
  const truth = data.length
    ? findClasses(schema, data)
    : { attribute: model.attributes.at(-1)!, column: new Uint8Array(0) };
  return outcomesOf(data, truth, schema.classes, verdictsOf(model, data, matcher));
}

/** Tells the user about test classes past the model's own. */
export function reportStrangers(classes: readonly string[], known: number): void {
  if (classes.length > known) {
    warn(`The model has no class ${listOf(classes.slice(known))}, so those test rows count as wrong.`);
  }
}

/**
 * Tests a trained model on `(X, Y)`, or on a table that has its class column.
 *
 * @example
 * ```ts
 * import { evaluate, NaiveBayes, readArff } from "classlab";
 *
 * const nb = new NaiveBayes().train(await readArff("input/tennis_train.arff"));
 * const { correct, total } = evaluate(nb, await readArff("input/tennis_test.arff"));
 * console.log(correct, total); // 13 14
 * ```
 */
export function evaluate(model: Classifier, data: Data, classes?: Classes): Evaluation {
  checkArgument("evaluate", "the first argument", model, A_MODEL);
  const table = model.withClasses("evaluate", data, classes),
    outcomes = withProgress("Evaluating", () => testOutcomes(model, table));
  reportStrangers(outcomes.classes, outcomes.known);
  return new Evaluation(model.name, `tested on ${table.name}`, tallyOf(outcomes), outcomes);
}
