import { ClasslabError } from "../core/errors.ts";
import { checkArgument, is, obeys, rule, wrongArgument } from "../core/options.ts";
import { listOf } from "../core/text.ts";
import type { DataFrame } from "../data/polars.ts";
import { Table } from "../data/table.ts";
import { effectiveRows, wilsonInterval } from "../math/probability.ts";
import { range, rowOf } from "../math/vectors.ts";
import type { DecisionOptions } from "../models/decision/options.ts";
import type { TestRecord } from "../recipe/profile.ts";
import { labelFinder } from "../schema/apply/labels.ts";
import type { Block } from "../view/blocks.ts";
import { blocksBundle, Displayable, showAs } from "../view/displayable.ts";
import { areasUnderRoc, meanArea } from "./auc.ts";
import { calibrationTable, foldScorer, gainsTable, precisionRecallTable, rocTable, type Scored } from "./curves.ts";
import { type DecisionSetting, decisionSetting } from "./decision_setting.ts";
import { classFigures, correctIn, costIn, kappa, meanOfDefined, totalIn } from "./metrics.ts";
import { foldAccuraciesOf, type Outcomes, probabilityBlocks, type Threshold } from "./outcomes.ts";
import type { TestTotals } from "./totals.ts";
import { confusionTable, mistakesTable, perClassTable, summaryBlocks } from "./views.ts";

const BINS = rule("a whole number from 1 to 1,000", (value) => obeys(is.count, value) && value as number <= 1000);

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
  /** @internal */
  readonly setting: DecisionSetting;
  /**
   * The threshold of the model of all the rows, once that has been trained.
   * @internal
   */
  finalThreshold: Threshold | undefined;
  readonly #totals: TestTotals;
  readonly #outcomes: Outcomes | undefined;
  #scoreFolds: ((k: number) => Scored[]) | undefined;
  #areas: (number | undefined)[] | undefined;

  /** @internal */
  constructor(model: string, method: string, totals: TestTotals, decision: DecisionOptions, outcomes?: Outcomes) {
    super();
    this.model = model;
    this.method = method;
    this.classes = [...totals.classes];
    this.correct = correctIn(totals.confusion);
    this.total = totalIn(totals.confusion);
    this.unlabelled = totals.unlabelled;
    this.foldAccuracies = outcomes?.folds && foldAccuraciesOf(outcomes);
    this.setting = decisionSetting(decision, totals.classes, totals.known);
    this.#totals = totals;
    this.#outcomes = outcomes;
    if (this.total === 0) {
      throw new ClasslabError(
        "There are no rows with a class to evaluate on. To label rows, use predictAll or the predict command.",
      );
    }
    const table = (): Table => confusionTable(this);
    this.confusion = Object.defineProperties(totals.confusion, {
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
    return this.#totals.loss() / this.total;
  }

  /** The class of interest: the one that the model's options name, or else the second of two. */
  get positive(): string | undefined {
    return this.classes[this.setting.positive ?? NaN];
  }

  /**
   * The threshold, and those of the folds if they differ, in terms of class `k`.
   * @internal
   */
  thresholdsOf(k: number | undefined): { threshold?: number; ofFolds?: number[] } {
    const inTerms = (own: Threshold): number => own.k === (k ?? own.k) ? own.above : 1 - own.above;
    const all = this.#totals.thresholds?.map(inTerms) ?? [];
    if (all.every((threshold) => threshold === all[0])) return { threshold: all[0] };
    return { threshold: this.finalThreshold ? inTerms(this.finalThreshold) : meanOfDefined(all), ofFolds: all };
  }

  /**
   * For two classes, the model's threshold for the positive one. If folds each chose their own, it is that of the model of
   * all the rows where there is one, as in a report, and otherwise their mean.
   */
  get threshold(): number | undefined {
    return this.thresholdsOf(this.setting.positive).threshold;
  }

  /** Each fold's threshold, if the folds' models chose different ones. */
  get foldThresholds(): readonly number[] | undefined {
    return this.thresholdsOf(this.setting.positive).ofFolds;
  }

  /** The F1 of the positive class or, without one, the mean of each class's. */
  get f1(): number | undefined {
    return meanOfDefined(this.positives.map((label) => classFigures(this.confusion, this.placeOf(label)).f1));
  }

  /** The mean cost of a row, if the model has costs. */
  get cost(): number | undefined {
    return this.setting.costs && costIn(this.confusion, this.setting.costs) / this.total;
  }

  /**
   * The area under the ROC curve; for more than two classes, the mean of each class's against the rest. For
   * cross-validation, it is the mean over the folds that have rows both in and out of the class.
   */
  get auc(): number | undefined {
    return this.#outcomes && meanArea(this.#areas ??= areasUnderRoc(this.#outcomes));
  }

  /** @internal */
  get positives(): string[] {
    return this.positive === undefined ? this.classes : [this.positive];
  }

  /** The area under one class's ROC curve. Undefined for a stream, whose rows are not kept. */
  aucOf(positive: string): number | undefined {
    const k = this.placeOf(positive);
    if (!this.#outcomes) return undefined;
    this.#areas ??= areasUnderRoc(this.#outcomes);
    return this.#areas[k];
  }

  /** Each class's rows, precision, recall, F1 and AUC. */
  get perClass(): Table {
    const isKept = this.#outcomes !== undefined;
    const needed = `${this.foldAccuracies ? "a fold with " : ""}rows both in and out of the class`;
    return perClassTable(this, isKept ? needed : "the rows, which a stream does not keep");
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

  /** The places of the rows that were tested, from 0: all of them, except in folds by time. */
  get rows(): readonly number[] {
    return this.outcomes.origin?.places ?? range(this.outcomes.data.length);
  }

  /** Each tested row's predicted class, in the rows' order. */
  get predictions(): string[] {
    return Array.from(this.outcomes.predicted, (k) => this.classes[k]);
  }

  /** Each row's probabilities, a column per class. */
  get probabilities(): Table {
    const columns = this.classes.map(() => new Float64Array(this.outcomes.data.length));
    for (const { first, rows, logs } of probabilityBlocks(this.outcomes)) {
      for (let k = 0; k < this.outcomes.known; k++) columns[k].set(rowOf(logs, k, rows).map(Math.exp), first);
    }
    return new Table(this.classes.map((label, k) => [label, columns[k]]), { rows: 15 });
  }

  /** The rows that were classed wrongly, from 0, with the model's confidence and their features. */
  get mistakes(): Table {
    return mistakesTable(this.outcomes);
  }

  /** @internal */
  placeOf(positive: string | undefined): number {
    if (positive === undefined && this.setting.positive !== undefined) return this.setting.positive;
    const k = positive === undefined ? -1 : labelFinder(this.classes)(String(positive));
    if (k < 0) throw wrongArgument("Evaluation", "the positive class", positive, `one of ${listOf(this.classes)}`);
    return k;
  }

  /** @internal */
  scored(k: number): Scored[] {
    this.#scoreFolds ??= foldScorer(this.outcomes);
    return this.#scoreFolds(k);
  }

  /** The ROC curve of one class against the rest. The positive class is the default. */
  roc(positive?: string): Table {
    const k = this.placeOf(positive);
    return rocTable(this.scored(k), this.classes[k]);
  }

  /** Precision and recall at each threshold, for one class against the rest. */
  precisionRecall(positive?: string): Table {
    const k = this.placeOf(positive);
    return precisionRecallTable(this.scored(k), this.classes[k]);
  }

  /** The share of a class that is caught by flagging each share of the rows, the likeliest first. */
  gains(positive?: string): Table {
    const k = this.placeOf(positive);
    return gainsTable(this.scored(k), this.classes[k]);
  }

  /** How often rows given about each probability of a class turn out to be of it. */
  calibration(positive?: string, bins = 10): Table {
    checkArgument("calibration", "bins", bins, BINS);
    const k = this.placeOf(positive);
    return calibrationTable(this.scored(k), this.classes[k], bins);
  }

  /**
   * What a model keeps of this test.
   * @internal
   */
  get record(): TestRecord {
    const { method, accuracy, balancedAccuracy, logLoss, auc, cost, setting: { positive } } = this;
    const { recall, precision } = positive === undefined
      ? { recall: undefined, precision: undefined }
      : classFigures(this.confusion, positive);
    const rows = Math.min(
      this.total,
      this.#outcomes ? effectiveRows(this.#outcomes.data.length, this.#outcomes.data.parts.weights) : Infinity,
    );
    return {
      method,
      rows,
      accuracy,
      balancedAccuracy,
      logLoss: Number.isNaN(logLoss) ? undefined : logLoss,
      auc,
      cost,
      recall,
      precision,
    };
  }

  /** Every figure, with null for an undefined one, and each row's prediction and probabilities. */
  toJSON(): Record<string, unknown> {
    if (!this.#outcomes) return this.figures;
    return { ...this.figures, predictions: this.predictions, probabilities: [...this.probabilityRows()] };
  }

  /**
   * Each row's probability of each class.
   * @internal
   */
  *probabilityRows(): Generator<number[]> {
    for (const { rows, logs } of probabilityBlocks(this.outcomes)) {
      for (let i = 0; i < rows; i++) yield this.classes.map((_, k) => Math.exp(logs[k * rows + i] ?? -Infinity));
    }
  }

  /**
   * What `toJSON` has besides the rows.
   * @internal
   */
  get figures(): Record<string, unknown> {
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
      positive: this.positive,
      threshold: this.threshold,
      foldThresholds: this.foldThresholds,
      cost: this.cost,
      perClass: this.perClass,
      rows: this.#outcomes?.origin?.places,
      foldAccuracies: this.foldAccuracies,
    };
  }

  /** The headline figures, the confusion matrix and the per-class figures. */
  view(): Block[] {
    return summaryBlocks(this);
  }
}
