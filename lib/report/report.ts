import { ClasslabError } from "../core/errors.ts";
import { pagePath, replaceFile } from "../core/files.ts";
import { runJob } from "../core/job.ts";
import { isShownInCell } from "../core/jupyter.ts";
import { checkArgument, checkOptions, is } from "../core/options.ts";
import { distinctWarnings, type Reporter, type Warning } from "../core/reporter.ts";
import { finder } from "../core/spelling.ts";
import { runSync } from "../core/task.ts";
import type { Data } from "../data/dataset.ts";
import type { Table } from "../data/table.ts";
import { answersOf } from "../evaluate/answers.ts";
import { COMPARE_RULES, type CompareOptions, contenders, MODELS, planTrial, rankModels } from "../evaluate/compare.ts";
import { crossValidation } from "../evaluate/cross_validation.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { segmentsOf } from "../evaluate/groupings.ts";
import { importanceInFolds, importanceOf } from "../evaluate/importance.ts";
import { repeatedShare, warnOfRepeats } from "../evaluate/repeats.ts";
import { Segments } from "../evaluate/segments.ts";
import { runTrial, warnOfUnlabelled } from "../evaluate/trials.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { withAllDerived } from "../models/contract/deriving.ts";
import type { Block } from "../view/blocks.ts";
import { Displayable } from "../view/displayable.ts";
import { conclude } from "./conclusion.ts";
import { type Extras, reportPage } from "./page.ts";
import { standingOf, type TestedModel } from "./standing.ts";
import { summaryOf } from "./summary.ts";

/** What a colleague needs to know of a model. In a cell it shows its opening sentences and its warnings. */
export class Report extends Displayable {
  /** The model, trained on all the training rows. Of several, the best. */
  readonly model: Classifier;
  /** How it did in the test. */
  readonly result: Evaluation;
  /** The verdict, and a few plain sentences. */
  readonly summary: readonly string[];
  /** Every warning of reading, training and testing. */
  readonly warnings: readonly Warning[];
  /** What the model relies on, measured on rows that it had not seen. Undefined if they are too few. */
  readonly importance: Table | undefined;
  /** How it did in each group of the columns that `segments` named. */
  readonly segments: Table | undefined;
  readonly #tested: TestedModel;
  readonly #extras: Extras;

  /** @internal */
  constructor(tested: TestedModel, segmentNames: readonly string[], reporter: Reporter) {
    super();
    const { model, train, result } = tested;
    const standing = standingOf(tested);
    const importance = heldOutImportance(tested, reporter);
    const isDerived = (name: string): boolean => finder(Object.keys(model.options.derive ?? {}))(name) >= 0;
    const { data } = result.outcomes;
    const groupings = segmentNames.map((name) =>
      segmentsOf(isDerived(name) ? withAllDerived(data, train, model.options.derive) : data, name)
    );
    const focus = standing.focus === undefined ? undefined : result.placeOf(standing.focus);
    const segments = groupings.length > 0 ? new Segments(groupings, answersOf(result.outcomes, focus)) : undefined;
    const all = [...train.parts.warnings ?? [], ...result.outcomes.data.parts.warnings ?? [], ...reporter.warnings]
      .filter(({ code }) => code !== "no better than guessing"); // The verdict says that.
    this.model = model;
    this.result = result;
    this.importance = importance;
    this.segments = segments;
    this.warnings = distinctWarnings(all);
    this.summary = summaryOf(tested, standing, this.warnings);
    this.#tested = tested;
    const title = `${result.model} on ${train.name}`;
    this.#extras = { title, standing, summary: this.summary, warnings: this.warnings, importance, segments };
  }

  /** The whole report as a page, which needs no network. */
  toHTML(): Promise<string> {
    return reportPage(this.#tested, this.#extras);
  }

  /** Writes that page as a `.html` file. */
  async save(path: string | URL): Promise<void> {
    await replaceFile(pagePath(path), await this.toHTML());
  }

  /** The summary, and the warnings that the cell does not show already. */
  view(): Block[] {
    const unshown = this.warnings.filter(({ message }) => !isShownInCell(message));
    const texts = [...this.summary, ...unshown.map(({ message }) => `Warning: ${message}`)];
    return [{ heading: this.#extras.title }, ...texts.map((text) => ({ text }))];
  }
}

/** From the folds or the test rows. If those repeat training rows, folds are run for it. */
function heldOutImportance({ model, train, result: { outcomes } }: TestedModel, reporter: Reporter): Table | undefined {
  const quiet = reporter.muted(); // Its warnings would repeat those of training and testing.
  if (outcomes.folds) return importanceInFolds(model, outcomes, quiet);
  if (repeatedShare(train, outcomes.data) === 0) return importanceOf(model, outcomes.data, {}, quiet);
  try {
    const folded = runSync(runTrial(model.untrained(), crossValidation(train, { keepsModels: true }, quiet)));
    return importanceInFolds(model, folded.outcomes, quiet);
  } catch (error) {
    if (error instanceof ClasslabError) return undefined; // A fold may be too small for the model's options.
    throw error;
  }
}

/** Options of {@linkcode report}. */
export interface ReportOptions extends CompareOptions {
  /** Columns for whose groups the figures are given apart, such as a region. One that is dropped is still used for this. */
  segments?: readonly string[];
}

/**
 * Trains a copy of a model on `data`, tests it as `compare` would, and reports on it. Of several, it takes the best.
 *
 * @example
 * ```ts
 * import { LogisticRegression, readCsv, report } from "classlab";
 *
 * const model = new LogisticRegression({ positive: "Yes", costs: { Yes: 5 } });
 * const churn = report(model, await readCsv("input/churn.csv"));
 * console.log(churn);
 * await churn.save("output/churn.html");
 * ```
 */
export function report(models: Classifier | readonly Classifier[], data: Data, options: ReportOptions = {}): Report {
  const all = [models].flat();
  checkArgument("report", "the first argument", all, { ...MODELS, expected: "a model, or an array of them" });
  const { by, costs, positive, ...testing } = checkOptions("report", options, { ...COMPARE_RULES, segments: is.texts });
  const judging = { by, costs, positive };
  return runJob("Reporting", (reporter) => {
    const { train, trial } = planTrial(all, data, testing, reporter, true);
    const { comparison, best: model } = runSync(rankModels(contenders(all, judging), train, trial, judging, reporter));
    const [result] = comparison.results;
    const repeated = testing.test ? repeatedShare(train, result.outcomes.data) : 0;
    warnOfRepeats(repeated, reporter);
    if (!model.isTrained) runSync(model.training(train, reporter));
    warnOfUnlabelled(result, reporter);
    const tested = { model, train, result, comparison: all.length > 1 ? comparison : undefined };
    conclude(tested, repeated === 0);
    return new Report(tested, testing.segments ?? [], reporter);
  });
}
