import type { Data, Dataset } from "../data/dataset.ts";
import type { Matcher } from "../data/matching.ts";
import { A_MODEL, type Classifier } from "../models/contract/classifier.ts";
import { type Classes, findClasses, recodeClasses } from "../models/contract/training.ts";
import { ClasslabError } from "../support/errors.ts";
import { checkLimit } from "../support/limits.ts";
import { checkArgument } from "../support/options.ts";
import { withProgress } from "../support/progress.ts";
import { listOf, quote } from "../support/text.ts";
import { warn } from "../support/warnings.ts";
import { Evaluation } from "./evaluation.ts";
import { type Outcomes, tallyOf, type Verdicts } from "./outcomes.ts";

export function verdictsOf(model: Classifier, data: Dataset, matcher?: Matcher): Verdicts {
  const predictions = model.predictions(data, matcher);
  return { predicted: predictions.codes(), logProbabilities: () => predictions.logProbabilities() };
}

/** A trained model's outcomes on rows that have its class column. */
export function testOutcomes(model: Classifier, data: Dataset, matcher?: Matcher): Outcomes {
  const { schema } = model;
  const { codes: actual, unknown } = data.length
    ? recodeClasses(schema, data)
    : { codes: new Uint8Array(0), unknown: [] };
  const target = data.length ? findClasses(schema, data).attribute.name : schema.target;
  const classes = [...schema.classes, ...unknown];
  checkLimit("classes", classes.length, `Column ${quote(target)}`);
  return { ...verdictsOf(model, data, matcher), data, actual, target, classes, known: schema.classes.length };
}

/** Whether any row has one of the model's classes. */
export function hasKnownClass({ actual, known }: Outcomes): boolean {
  return actual.some((code) => code < known);
}

/** Tells the user about test classes past the model's own. If there are no others, nothing could be right. */
export function reportUnknownClasses(classes: readonly string[], known: number, hasKnown: boolean): void {
  if (classes.length === known) return;
  const unknown = listOf(classes.slice(known));
  if (hasKnown) return warn(`The model has no class ${unknown}, so those test rows count as wrong.`);
  throw new ClasslabError(
    `No test row has a class that the model knows. The test rows have ${unknown}, and the model has ` +
      `${listOf(classes.slice(0, known))}. Name the classes alike in both.`,
  );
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
  reportUnknownClasses(outcomes.classes, outcomes.known, hasKnownClass(outcomes));
  return new Evaluation(model.name, `tested on ${table.name}`, tallyOf(outcomes), outcomes);
}
