import { ClasslabError } from "../core/errors.ts";
import { pagePath, replaceFile } from "../core/files.ts";
import { runJob, silentReporter } from "../core/job.ts";
import { checkArgument, checkOptions } from "../core/options.ts";
import type { Reporter, Warning } from "../core/reporter.ts";
import { runSync } from "../core/task.ts";
import type { Data, Dataset } from "../data/dataset.ts";
import type { Table } from "../data/table.ts";
import { COMPARE_RULES, type CompareOptions, contenders, MODELS, planTrial, rankModels } from "../evaluate/compare.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { importanceOf } from "../evaluate/importance.ts";
import { warnOfUnlabelled } from "../evaluate/trials.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import type { Block } from "../view/blocks.ts";
import { Displayable } from "../view/displayable.ts";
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
  readonly #tested: TestedModel;
  readonly #extras: Extras;

  /** @internal */
  constructor(tested: TestedModel, reporter: Reporter) {
    super();
    const { model, train, result } = tested;
    const shuffled = result.outcomes.folds ? train : result.outcomes.data;
    const importance = importanceIfAny(model, shuffled, reporter);
    const standing = standingOf(tested);
    const all = [...train.parts.warnings ?? [], ...shuffled.parts.warnings ?? [], ...reporter.warnings];
    this.model = model;
    this.result = result;
    this.warnings = [...new Map(all.map((warning) => [warning.message, warning])).values()];
    this.summary = summaryOf(tested, standing, this.warnings);
    this.#tested = tested;
    const title = `${result.model} on ${train.name}`;
    this.#extras = { title, standing, summary: this.summary, warnings: this.warnings, importance };
  }

  /** The whole report as a page, which needs no network. */
  toHTML(): Promise<string> {
    return reportPage(this.#tested, this.#extras);
  }

  /** Writes that page as a `.html` file. */
  async save(path: string | URL): Promise<void> {
    await replaceFile(pagePath(path), await this.toHTML());
  }

  /** The summary and the warnings. */
  view(): Block[] {
    const texts = [...this.summary, ...this.warnings.map(({ message }) => `Warning: ${message}`)];
    return [{ heading: this.#extras.title }, ...texts.map((text) => ({ text }))];
  }
}

/** There is none with too few rows. Of its warnings, all but those of a leak would repeat the test's. */
function importanceIfAny(model: Classifier, rows: Dataset, reporter: Reporter): Table | undefined {
  const quiet = silentReporter();
  try {
    return importanceOf(model, rows, {}, quiet);
  } catch (error) {
    if (error instanceof ClasslabError) return undefined;
    throw error;
  } finally {
    for (const { code, message } of quiet.warnings) if (code === "leak") reporter.warn(code, message);
  }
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
export function report(models: Classifier | readonly Classifier[], data: Data, options: CompareOptions = {}): Report {
  const all = [models].flat();
  checkArgument("report", "the first argument", all, { ...MODELS, expected: "a model, or an array of them" });
  const { by, costs, positive, ...testing } = checkOptions("report", options, COMPARE_RULES);
  const judging = { by, costs, positive };
  return runJob("Reporting", (reporter) => {
    const { train, trial } = planTrial(data, testing, reporter);
    const { comparison, best: model } = runSync(rankModels(contenders(all, judging), train, trial, judging, reporter));
    const [result] = comparison.results;
    if (!model.isTrained) runSync(model.training(train, reporter));
    warnOfUnlabelled(result, reporter);
    return new Report({ model, train, result, comparison: all.length > 1 ? comparison : undefined }, reporter);
  });
}
