// What the commands that train and test have in common.
import { Dataset } from "../data/dataset.ts";
import { DEFAULT_SEED } from "../data/splits.ts";
import type { DatasetStream } from "../data/stream.ts";
import type { Comparison } from "../evaluate/compare.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { DEFAULT_FOLDS } from "../evaluate/folds.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { ArgumentError } from "../support/errors.ts";
import { replaceFile } from "../support/files.ts";
import { is, type Rule } from "../support/options.ts";
import { counted } from "../support/text.ts";
import { warn } from "../support/warnings.ts";
import type { Call, Flags } from "./arguments.ts";
import { checkOutputs, findSource, type Source, typedPath } from "./places.ts";
import { COLUMN_FLAGS, FORMAT_FLAGS, headerOf, readTable } from "./reading.ts";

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

const FOLD_COUNT: Rule = ["a whole number, 2 or greater", (value) => is.count[1](value) && value !== 1];

/** One call's files. */
export interface Job {
  source: Source;
  save?: string;
  report?: string;
  folding: { folds?: number; seed?: number };
}

/** What was read of them. */
export interface Tables {
  train: Dataset | DatasetStream;
  test?: Dataset | DatasetStream;
}

/** Checks the call's files and folds before anything is read. `labelsOf` names one more output. */
export function planJob(call: Call, labelsOf?: (source: Source) => string): Job {
  const folding = { folds: call.number("folds", FOLD_COUNT), seed: call.number("seed", is.whole) };
  const source = findSource(call.operands[0], call.text("test"));
  const [save, report] = ["save", "report"].map((name) => call.has(name) ? typedPath(call.text(name)!) : undefined);
  if (source.test && (call.has("folds") || call.has("seed"))) {
    throw new ArgumentError("--folds and --seed are for a file alone, and this data has a test file.");
  }
  checkOutputs([source.train, source.test], [labelsOf?.(source), save, report]);
  return { source, save, report, folding };
}

/** Output about each row needs the rows in memory, so then no file that gives them is streamed. */
export async function readJob({ source, report }: Job, call: Call): Promise<Tables> {
  const needsRows = call.has("json") || call.has("debug") || report !== undefined;
  const mayStream = !report && (!needsRows || source.test !== undefined);
  const train = await readTable(source.train, call, { mayStream, isLabelled: source.test === undefined });
  if (source.test === undefined) return { train };
  return { train, test: await readTable(source.test, call, { mayStream: !needsRows, like: headerOf(train) }) };
}

export function trainOn(model: Classifier, table: Dataset | DatasetStream): Promise<Classifier> | Classifier {
  return table instanceof Dataset ? model.train(table) : model.trainStream(table);
}

/** Writes the model and the report, if they were asked for. An untrained model is first trained on all rows. */
export async function keepResults(
  job: Job,
  model: Classifier,
  train: Dataset | DatasetStream,
  result: Evaluation,
  comparison?: Comparison,
): Promise<void> {
  if (result.unlabelled) warn(`Left out of scoring: ${counted(result.unlabelled, "row")} without a class.`);
  if ((job.save || job.report) && !model.isTrained) await trainOn(model, train);
  if (job.save) await (await import("../models/model_file.ts")).saveModel(model, job.save);
  if (job.report) {
    const page = await (await import("../plot/report.ts")).reportPage(model, train as Dataset, result, comparison);
    await replaceFile(job.report, (write) => write(page));
  }
}
