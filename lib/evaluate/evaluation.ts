import { cellAt, gather } from "../data/columns.ts";
import type { DataFrame } from "../data/polars.ts";
import { Table } from "../data/table.ts";
import { logOddsOf, wilsonInterval } from "../math/probability.ts";
import { indicesWhere, rowOf, sum } from "../math/vectors.ts";
import { ClasslabError } from "../support/errors.ts";
import { checkArgument, is } from "../support/options.ts";
import { finder } from "../support/spelling.ts";
import { listOf } from "../support/text.ts";
import type { Block } from "../view/blocks.ts";
import { blocksBundle, Displayable, showAs } from "../view/displayable.ts";
import {
  areaUnderRoc,
  calibrationTable,
  precisionRecallTable,
  rocTable,
  type Scored,
  type Sweep,
  sweep,
} from "./curves.ts";
import { classFigures, kappa, meanOfDefined } from "./metrics.ts";
import type { Outcomes, Tally } from "./outcomes.ts";
import { confusionTable, summaryBlocks } from "./views.ts";

const SHOWN_FEATURES = 50;

/**
 * How a model did on some rows. A row counts by its weight, and a figure that would be 0 / 0 is `undefined`.
 *
 * @example
 * ```ts
 * import { evaluate, NaiveBayes, readArff } from "classlab";
 *
 * const nb = new NaiveBayes().train(await readArff("input/zoo_train.arff"));
 * const result = evaluate(nb, await readArff("input/zoo_test.arff"));
 * console.log(result.accuracy, result.confusion[0], result.perClass, result.mistakes, result.roc("1"));
 * ```
 */
export class Evaluation extends Displayable {
  /** The model's name. */
  readonly model: string;
  /** What it was tested on. */
  readonly method: string;
  /** The model's classes, then any that only the test rows have. */
  readonly classes: string[];
  /** Actual classes down the side and predicted ones across. It shows itself, and has `.df`. */
  readonly confusion: number[][] & { readonly df: DataFrame };
  /** The rows that were classed rightly. */
  readonly correct: number;
  /** The rows that have a class. */
  readonly total: number;
  /** The rows left out because they have no class. */
  readonly unlabelled: number;
  /** For cross-validation, the accuracy in each fold. */
  readonly foldAccuracies: readonly number[] | undefined;
  readonly #tally: Tally;
  readonly #outcomes: Outcomes | undefined;
  readonly #sweeps: Sweep[] = [];

  /** @internal */
  constructor(model: string, method: string, tally: Tally, outcomes?: Outcomes, foldAccuracies?: number[]) {
    super();
    [this.model, this.method, this.#tally, this.#outcomes, this.foldAccuracies] = [
      model,
      method,
      tally,
      outcomes,
      foldAccuracies,
    ];
    [this.classes, this.unlabelled] = [[...tally.classes], tally.unlabelled];
    this.correct = sum(tally.confusion.map((row, k) => row[k]));
    this.total = sum(tally.confusion.map(sum));
    if (this.total === 0) {
      throw new ClasslabError(
        "There are no rows with a class to evaluate on. To label rows, use predictAll or the predict command.",
      );
    }
    const table = (): Table => confusionTable(this);
    this.confusion = Object.defineProperties(tally.confusion, {
      df: { get: () => table().df },
      toString: { value: () => String(table()) },
    }) as this["confusion"];
    showAs(this.confusion, () => blocksBundle(table().view()));
  }

  /** The share of the rows that is correct. */
  get accuracy(): number {
    return this.correct / this.total;
  }

  /** Wilson's 95% interval for the accuracy. */
  get interval(): [low: number, high: number] {
    return wilsonInterval(this.accuracy, this.total);
  }

  /** The mean recall of the classes that have rows. */
  get balancedAccuracy(): number {
    return meanOfDefined(this.classes.map((_, k) => classFigures(this.confusion, k).recall))!;
  }

  /** Cohen's kappa: 1 is perfect, and 0 is no better than chance. */
  get kappa(): number | undefined {
    return kappa(this.confusion);
  }

  /** The mean of -ln P(actual class). */
  get logLoss(): number {
    return this.#tally.loss() / this.total;
  }

  /** The area under the ROC curve; for more than two classes, the mean of each class's against the rest. */
  get auc(): number | undefined {
    return meanOfDefined(this.positives.map((label) => this.aucOf(label)));
  }

  /** @internal */
  get positives(): string[] {
    return this.classes.length === 2 ? this.classes.slice(1) : this.classes;
  }

  /** The area under one class's ROC curve. Undefined for a stream, whose rows are not kept. */
  aucOf(positive: string): number | undefined {
    return this.#outcomes && areaUnderRoc(this.sweep(positive));
  }

  /** Each class's rows, precision, recall, F1 and AUC. */
  get perClass(): Table {
    const rows = this.classes.map((label, k) => {
      const { actual, precision, recall, f1 } = classFigures(this.confusion, k);
      return [label, actual, ...[precision, recall, f1, this.aucOf(label)].map((figure) => figure ?? null)];
    });
    const notes = [
      rows.some((row) => row[2] === null) && "Precision is undefined for a class that is never predicted.",
      rows.some((row) => row[3] === null) && "Recall is undefined for a class without rows.",
      rows.some((row) => row[5] === null) &&
      (this.#outcomes
        ? "AUC needs rows both in and out of the class."
        : "AUC needs the rows, which a stream does not keep."),
    ].filter((note) => note !== false);
    return Table.fromRows(["class", "rows", "precision", "recall", "F1", "AUC"], rows, { blank: "undefined", notes });
  }

  /** The per-class figures as a polars DataFrame. */
  get df(): DataFrame {
    return this.perClass.df;
  }

  /** @internal */
  get outcomes(): Outcomes {
    if (this.#outcomes) return this.#outcomes;
    throw new ClasslabError(
      "The evaluation of a stream keeps no rows. For this, evaluate a table that fits in memory.",
    );
  }

  /** Each row's predicted class, in the rows' order. */
  get predictions(): string[] {
    return Array.from(this.outcomes.predicted, (k) => this.classes[k]);
  }

  #probabilitiesOf(k: number): Float64Array {
    const { known, data: { length }, logProbabilities } = this.outcomes;
    return k < known ? rowOf(logProbabilities(), k, length).map(Math.exp) : new Float64Array(length);
  }

  /** Each row's probabilities, a column per class. */
  get probabilities(): Table {
    return new Table(this.classes.map((label, k) => [label, this.#probabilitiesOf(k)]), { rows: 15 });
  }

  /** The rows that were classed wrongly, from 0, with the model's confidence and their first 50 features. */
  get mistakes(): Table {
    const { actual, predicted, data, target, logProbabilities } = this.outcomes, logs = logProbabilities();
    const rows = indicesWhere(data.length, (i) => actual[i] !== predicted[i] && actual[i] < this.classes.length);
    const features = data.parts.fields.filter(({ attribute }) => attribute.name !== target).slice(0, SHOWN_FEATURES);
    return new Table([
      ["row", rows],
      ["actual", rows.map((i) => this.classes[actual[i]])],
      ["predicted", rows.map((i) => this.classes[predicted[i]])],
      ["confidence", rows.map((i) => Math.exp(logs[predicted[i] * data.length + i]))],
      ...features.map((field) => [field.attribute.name, rows.map((i) => cellAt(field, i))] as const),
    ], { title: "Mistakes" });
  }

  /** @internal */
  placeOf(positive: string | undefined): number {
    const k = positive === undefined ? this.classes.length === 2 ? 1 : -1 : finder(this.classes)(String(positive));
    checkArgument("Evaluation", "the positive class", positive, [`one of ${listOf(this.classes)}`, () => k >= 0]);
    return k;
  }

  #scored(k: number): Scored {
    const { actual, known, logProbabilities, data: { parts: { weights } } } = this.outcomes;
    const logOdds = k < known
      ? logOddsOf(logProbabilities(), actual.length, k)
      : new Float64Array(actual.length).fill(-Infinity);
    const rows = indicesWhere(actual.length, (i) => actual[i] < this.classes.length && weights?.[i] !== 0);
    return {
      logOdds: gather(logOdds, rows),
      isPositive: new Uint8Array(rows.length).map((_, i) => Number(actual[rows[i]] === k)),
      weights: weights ? gather(weights, rows) : new Float64Array(rows.length).fill(1),
    };
  }

  /** @internal */
  sweep(positive?: string): Sweep {
    const k = this.placeOf(positive);
    return this.#sweeps[k] ??= sweep(this.#scored(k));
  }

  /** The ROC curve of one class against the rest. Of two classes, the second is the default. */
  roc(positive?: string): Table {
    return rocTable(this.sweep(positive), this.classes[this.placeOf(positive)]);
  }

  /** Precision and recall at each threshold, for one class against the rest. */
  precisionRecall(positive?: string): Table {
    return precisionRecallTable(this.sweep(positive), this.classes[this.placeOf(positive)]);
  }

  /** How often rows given about each probability of a class turn out to be of it. */
  calibration(positive?: string, bins = 10): Table {
    checkArgument("calibration", "bins", bins, [
      "a whole number from 1 to 1,000",
      (value) => is.count[1](value) && bins <= 1000,
    ]);
    const k = this.placeOf(positive);
    return calibrationTable(this.#scored(k), this.classes[k], bins);
  }

  /** Every figure, with null for an undefined one, and each row's prediction and probabilities. */
  toJSON(): Record<string, unknown> {
    const columns = this.#outcomes && this.classes.map((_, k) => this.#probabilitiesOf(k));
    const predictions = columns && this.predictions;
    return {
      model: this.model,
      method: this.method,
      classes: this.classes,
      accuracy: this.accuracy,
      correct: this.correct,
      total: this.total,
      unlabelled: this.unlabelled,
      confusion: this.confusion,
      interval: this.interval,
      balancedAccuracy: this.balancedAccuracy,
      logLoss: this.logLoss,
      kappa: this.kappa ?? null,
      auc: this.auc ?? null,
      perClass: this.perClass,
      foldAccuracies: this.foldAccuracies,
      predictions,
      probabilities: predictions?.map((_, i) => columns!.map((column) => column[i])),
    };
  }

  /** The headline figures, the confusion matrix and the per-class figures. */
  view(): Block[] {
    return summaryBlocks(this);
  }
}
