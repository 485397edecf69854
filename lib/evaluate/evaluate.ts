import { runJob } from "../core/job.ts";
import { checkArgument } from "../core/options.ts";
import { runSync } from "../core/task.ts";
import type { Data } from "../data/dataset.ts";
import { type Classes, labelledFor } from "../models/contract/arguments.ts";
import { A_MODEL, type Classifier } from "../models/contract/classifier.ts";
import type { Evaluation } from "./evaluation.ts";
import { holdOut, runTrial } from "./trials.ts";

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
  const table = labelledFor("evaluate", model.recipe, data, classes);
  return runJob("Evaluating", (reporter) => runSync(runTrial(model, holdOut(undefined, table, reporter))));
}
