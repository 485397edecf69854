import { weighCodes } from "../data/class_column.ts";
import { type Data, type Dataset, takeRows } from "../data/dataset.ts";
import { sum } from "../math/vectors.ts";
import { A_MODEL, type Classifier } from "../models/contract/classifier.ts";
import { checkArgument, checkOptions } from "../support/options.ts";
import { tick, withProgress } from "../support/progress.ts";
import { warnOnce } from "../support/warnings.ts";
import { verdictsOf } from "./evaluate.ts";
import { Evaluation } from "./evaluation.ts";
import { dealFolds, type Fold, FOLD_RULES, type FoldOptions } from "./folds.ts";
import { outcomesOf, tallyOf, type Verdicts } from "./outcomes.ts";

/** Trains on some rows, and gives a function that classes others. */
export type Learner = (train: Dataset) => (test: Dataset) => Verdicts;

export function classWeights(data: Dataset): Float64Array {
  const { column, attribute: { values } } = data.Y.field;
  return weighCodes(column, values.length, data.parts.weights).slice(0, -1);
}

/** Always the commonest class, with the classes' shares as probabilities. */
export function majorityVerdicts(totals: Float64Array, rows: number): Verdicts {
  const logs = new Float64Array(totals.length * rows), total = sum(totals);
  totals.forEach((weight, k) => logs.fill(Math.log(weight / total || 0), k * rows, (k + 1) * rows));
  return {
    predicted: new Uint16Array(rows).fill(totals.indexOf(Math.max(...totals))),
    logProbabilities: () => logs,
  };
}

/** Where a part of `table` has lost all its classes but one, that one is all there is to predict. */
export function learnerOf(model: Classifier, table: Dataset): Learner {
  const isMixed = (data: Dataset): boolean => classWeights(data).filter(Boolean).length > 1;
  if (!isMixed(table)) model.untrained().train(table); // Throws the reason.
  return (train) => {
    if (!isMixed(train)) return (test) => majorityVerdicts(classWeights(train), test.length);
    const trained = model.untrained().train(train);
    return (test) => verdictsOf(trained, test);
  };
}

/** The verdicts on all rows, from those on each part of them. */
export function gatherVerdicts(
  parts: readonly (readonly number[])[],
  classes: number,
  judge: (part: number) => Verdicts,
): Verdicts {
  const rows = sum(parts.map(({ length }) => length)),
    predicted = new Uint16Array(rows),
    logs = new Float64Array(rows * classes);
  parts.forEach((part, p) => {
    const verdicts = judge(p), own = verdicts.logProbabilities();
    part.forEach((row, i) => {
      predicted[row] = verdicts.predicted[i];
      for (let k = 0; k < classes; k++) logs[k * rows + row] = own[k * part.length + i];
    });
  });
  return { predicted, logProbabilities: () => logs };
}

/** Each row is classed by the learner that did not see its fold. */
export function acrossFolds(name: string, learner: Learner, table: Dataset, folds: readonly Fold[]): Evaluation {
  const { field, labels } = table.Y, { weights } = table.parts;
  const verdicts = gatherVerdicts(folds.map(({ test }) => test), labels.length, (f) => {
    tick(`${name}, fold ${f + 1} of ${folds.length}`);
    return learner(takeRows(table, folds[f].train()))(takeRows(table, folds[f].test));
  });
  const weigh = (rows: number[], test: (row: number) => boolean): number =>
    sum(rows.filter(test).map((row) => weights?.[row] ?? 1));
  const accuracies = folds.map(({ test }) =>
    weigh(test, (row) => field.column[row] === verdicts.predicted[row]) /
    weigh(test, (row) => field.column[row] < labels.length)
  );
  const outcomes = outcomesOf(table, verdicts);
  const method = `${folds.length}-fold cross-validation on ${table.name}`;
  return new Evaluation(name, method, tallyOf(outcomes), outcomes, accuracies.filter(Number.isFinite));
}

/**
 * Tests every row with a model trained on the other folds. The model that is passed in does not change.
 *
 * @example
 * ```ts
 * import { crossValidate, LDA, readArff } from "classlab";
 *
 * console.log(crossValidate(new LDA(), await readArff("input/iris_train.arff"), { folds: 5, seed: 1 }));
 * ```
 */
export function crossValidate(model: Classifier, data: Data, options: FoldOptions = {}): Evaluation {
  checkArgument("crossValidate", "the first argument", model, A_MODEL);
  const { table, folds } = dealFolds(data, checkOptions("crossValidate", options, FOLD_RULES));
  return withProgress(
    "Cross-validating",
    () => warnOnce(() => acrossFolds(model.name, learnerOf(model, table), table, folds)),
  );
}
