// What the commands that train and test have in common.
import { ArgumentError } from "../core/errors.ts";
import { is } from "../core/options.ts";
import type { Write } from "../core/replace.ts";
import type { Reporter } from "../core/reporter.ts";
import { runAsync } from "../core/task.ts";
import { counted } from "../core/text.ts";
import type { Dataset } from "../data/dataset.ts";
import { headerOf, type Rows } from "../data/rows.ts";
import { DEFAULT_SEED } from "../data/splits.ts";
import type { Comparison } from "../evaluate/compare.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { DEFAULT_FOLDS } from "../evaluate/folds.ts";
import { holdOut, type Trial } from "../evaluate/trials.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import type { Call, Flags } from "./arguments.ts";
import { checkOutputs, findSource, type Source, typedPath } from "./places.ts";
import { COLUMN_FLAGS, FORMAT_FLAGS, readTable } from "./reading.ts";

export const JOB_FLAGS: Flags = {
  test: ["FILE", "the rows to test on"],
  folds: ["N", `the folds for a file alone (${DEFAULT_FOLDS})`],
  seed: ["N", `the seed of those folds (${DEFAULT_SEED})`],
  json: [undefined, "print every figure and prediction as JSON"],
  save: ["FILE.json", "keep the trained model"],
  report: ["FILE.html", "write a one-file report"],
  counts: [undefined, "the numeric columns are word counts"],
  ...COLUMN_FLAGS,
  ...FORMAT_FLAGS,
};

export const DATA_NOTES: readonly string[] = [
  "DATA is a name (tennis means input/tennis_train.arff and input/tennis_test.arff),",
  "or an ARFF, Parquet, CSV or similar file. A file without --test is cross-validated.",
];

/** One call's files. */
export interface Job {
  source: Source;
  save?: string;
  report?: string;
  isDebugged: boolean;
  folding: { folds?: number; seed?: number };
}

/** What was read of them. */
export interface Tables {
  train: Rows;
  test?: Rows;
}

/** Checks the call's files and folds before anything is read. `labelsOf` names one more output. */
export function planJob(call: Call, labelsOf?: (source: Source) => string): Job {
  const folding = { folds: call.number("folds", is.several), seed: call.number("seed", is.whole) };
  const source = findSource(call.operands[0], call.text("test"));
  const [save, report] = ["save", "report"].map((name) => call.has(name) ? typedPath(call.text(name)!) : undefined);
  if (source.test && (call.has("folds") || call.has("seed"))) {
    throw new ArgumentError("--folds and --seed are for a file alone, and this data has a test file.");
  }
  checkOutputs([source.train, source.test], [labelsOf?.(source), save, report]);
  return { source, save, report, isDebugged: call.has("debug"), folding };
}

/** Output about each row needs the rows in memory, so then no file that gives them is streamed. */
export async function readJob({ source, report, isDebugged }: Job, call: Call, reporter: Reporter): Promise<Tables> {
  const needsRows = call.has("json") || isDebugged || report !== undefined;
  const mayStream = !report && (!needsRows || source.test !== undefined);
  const train = await readTable(source.train, call, { mayStream, isLabelled: source.test === undefined }, reporter);
  if (source.test === undefined) return { train };
  return {
    train,
    test: await readTable(source.test, call, { mayStream: !needsRows, like: headerOf(train) }, reporter),
  };
}

/** On the test file, or else by cross-validation. */
export async function trialOf({ folding }: Job, { train, test }: Tables, reporter: Reporter): Promise<Trial> {
  if (test) return holdOut(train, test, reporter);
  const { crossValidation } = await import("../evaluate/cross_validation.ts");
  return crossValidation(train, folding, reporter);
}

export interface Findings {
  readonly model: Classifier;
  readonly train: Rows;
  readonly result: Evaluation;
  readonly comparison?: Comparison;
}

/** Writes the model and the report, if they were asked for. A cross-validated model is first trained on all rows. */
export async function keepResults(job: Job, findings: Findings, write: Write, reporter: Reporter): Promise<void> {
  const { model, train, result, comparison } = findings;
  if (result.unlabelled > 0) {
    reporter.warn("rows without a class", `Left out of scoring: ${counted(result.unlabelled, "row")} without a class.`);
  }
  if ((job.save || job.report || job.isDebugged) && !model.isTrained) {
    await reporter.during(`Training ${model.name}`, () => runAsync(model.training(train, reporter)));
  }
  const saved = job.save && (await import("../models/file/model_file.ts")).modelText(model);
  const page = job.report &&
    await (await import("../plot/report.ts")).reportPage(model, train as Dataset, result, comparison);
  if (saved) await write(job.save!, saved);
  if (page) await write(job.report!, page);
}
