// What the commands that train and test have in common.
import { ArgumentError, FileError } from "../../core/errors.ts";
import type { Write } from "../../core/host.ts";
import { is } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import { runAsync } from "../../core/task.ts";
import { quote, shellWord } from "../../core/text.ts";
import { Dataset } from "../../data/dataset.ts";
import { keepingKeys, type KeyOptions, withKeys } from "../../data/keys.ts";
import { matchFields } from "../../data/match_fields.ts";
import type { TypeOptions } from "../../data/roles.ts";
import { headerOf, type Rows } from "../../data/rows.ts";
import { DEFAULT_SEED } from "../../data/splits.ts";
import { keepingInputs, withoutFeatures } from "../../data/unused_columns.ts";
import { namesInDerive } from "../../derive/bind.ts";
import { DEFAULT_FOLDS, type FoldOptions, type FoldSpec } from "../../evaluate/folds.ts";
import { holdOut, type Trial, warnOfUnlabelled } from "../../evaluate/trials.ts";
import type { Judged } from "../../report/standing.ts";
import type { Call, Flags } from "./arguments.ts";
import { DECISION_FLAGS, deriveOption } from "./decision_flags.ts";
import { checkOutputs, checkReportName, findSource, identity, type Source, typedPath } from "./places.ts";
import { COLUMN_FLAGS, FORMAT_FLAGS, readRows } from "./reading.ts";

export const JOB_FLAGS: Flags = {
  test: ["FILE", "the rows to test on"],
  folds: ["N", `the folds for a file alone (${DEFAULT_FOLDS})`],
  seed: ["N", `the seed of those folds (${DEFAULT_SEED})`],
  groups: ["NAME", "a column whose equal cells stay in one fold, such as a customer"],
  time: ["NAME", "a column of dates: test only on later rows"],
  json: [undefined, "print every figure and prediction as JSON"],
  save: ["FILE.json", "keep the trained model"],
  report: ["FILE.html", "write a one-file report"],
  segments: ["A,B", "columns for whose groups the report gives the figures apart"],
  counts: [undefined, "the numeric columns are word counts"],
  derive: ["NAME=EXPRESSION", "one more feature, such as 'share=debt / income'"],
  ...DECISION_FLAGS,
  ...COLUMN_FLAGS,
  ...FORMAT_FLAGS,
};

export const DATA_NOTES: readonly string[] = [
  "DATA is a name (tennis means input/tennis_train.arff and input/tennis_test.arff),",
  "or an ARFF, CSV, Excel, JSON or Parquet file. A file without --test is cross-validated.",
];

/** One call's files. */
export interface Job {
  source: Source;
  save?: string;
  report?: string;
  isDebugged: boolean;
  /** Whether a model of all the training rows is wanted, even after a cross-validation. */
  needsModel: boolean;
  folding: FoldOptions;
}

/** What was read of them. */
export interface Tables {
  train: Rows;
  test?: Rows;
  foldSpec: FoldSpec;
  segments?: readonly string[];
}

/** Checks the call's files and folds before anything is read. `labelsOf` names one more output. */
export function planJob(call: Call, labelsOf?: (source: Source) => string): Job {
  const folding = {
    folds: call.number("folds", is.several),
    seed: call.number("seed", is.whole),
    groups: call.text("groups"),
    time: call.text("time"),
  };
  const source = findSource(call.operands[0], call.text("test"));
  const save = call.has("save") ? typedPath(call.text("save")!) : undefined;
  const report = call.has("report") ? typedPath(call.text("report")!) : undefined;
  if (call.has("segments") && !report) {
    throw new ArgumentError("--segments are shown in the report, so they need --report.");
  }
  if (source.test && Object.keys(folding).some((name) => call.has(name))) {
    throw new ArgumentError(
      "--folds, --seed, --groups and --time are for a file alone, and this data has a test file.",
    );
  }
  checkOutputs([source.train, source.test], [labelsOf?.(source), save, report]);
  checkReportName(report);
  const needsModel = ["save", "report", "debug", "coefficients"].some((name) => call.has(name));
  return { source, save, report, isDebugged: call.has("debug"), needsModel, folding };
}

/** Output about each row needs the rows in memory, so then no file that gives them is streamed. */
export async function readJob(
  { source, report, isDebugged, folding }: Job,
  call: Call,
  reporter: Reporter,
): Promise<Tables> {
  const needsRows = call.has("json") || isDebugged || report !== undefined || call.text("by") === "auc";
  const { groups, time, folds, seed } = folding;
  const foldSpec = { folds, seed, keepsModels: report !== undefined };
  const hasKeys = groups !== undefined || time !== undefined || call.has("segments");
  const mayStream = !report && !hasKeys && !call.has("l1") && (!needsRows || source.test !== undefined);
  let asked: KeyOptions = {};
  let unused: readonly string[] = [];
  let segments: string[] | undefined;
  const derived = namesInDerive([deriveOption(call)]);
  const widen = (given: TypeOptions, names: readonly string[]): TypeOptions => {
    segments = call.names("segments", [...names, ...derived.made]);
    ({ options: asked, unused } = keepingInputs({ ...given, groups, time, segments }, names, derived));
    return keepingKeys(asked);
  };
  const read = await readRows(
    source.train,
    call,
    { mayStream, isLabelled: source.test === undefined, widen },
    reporter,
  );
  const train = withoutFeatures(read instanceof Dataset ? withKeys(read, asked) : read, unused, derived.made);
  if (source.test === undefined) return { train, foldSpec, segments };
  const test = await readRows(source.test, call, { mayStream: !needsRows, like: headerOf(train) }, reporter);
  const { target } = headerOf(train);
  if (target !== undefined && !matchFields([target], headerOf(test).parts.fields)[0]) {
    throw new FileError(
      source.test,
      `the file lacks the class column ${
        quote(target)
      }, so nothing can be tested on it. To label its rows, train with ` +
        `--save model.json in place of --test, and then run: predict model.json ${
          shellWord(call.text("test") ?? source.test)
        }`,
    );
  }
  return { train, test, foldSpec, segments };
}

/** On the test file, or else by cross-validation. */
export async function trialOf({ train, test, foldSpec }: Tables, reporter: Reporter): Promise<Trial> {
  if (test) return holdOut(train, test, reporter);
  const { crossValidation } = await import("../../evaluate/cross_validation.ts");
  return crossValidation(train, foldSpec, reporter);
}

/** Warns of what is doubtful about a test, and says if it was on unseen rows. Of the lab's samples, the lab's output is all that is wanted. */
async function checkResult(
  job: Job,
  { train, test }: Tables,
  judged: Judged,
  keepsRows: boolean,
  reporter: Reporter,
): Promise<boolean> {
  if (job.source.isSample && !job.save && !job.report) return true;
  const { repeatedShare, warnOfRepeats } = await import("../../evaluate/repeats.ts");
  const { warnOfGuessing } = await import("../../report/conclusion.ts");
  const isOneFile = job.source.test !== undefined && identity(job.source.test) === identity(job.source.train);
  const repeated = isOneFile ? 1 : train instanceof Dataset && test instanceof Dataset ? repeatedShare(train, test) : 0;
  warnOfRepeats(repeated, reporter);
  warnOfGuessing(judged, keepsRows, reporter);
  return repeated === 0;
}

/**
 * Writes the model and the report, if they were asked for. A cross-validated model is first trained on all the rows, as it
 * also is where the folds chose different thresholds, so that every output has that model's.
 */
export async function keepResults(
  job: Job,
  tables: Tables,
  judged: Judged,
  { keepsRows }: Trial,
  write: Write,
  reporter: Reporter,
): Promise<void> {
  const { model, result } = judged;
  const { train, segments = [] } = tables;
  warnOfUnlabelled(result, reporter);
  const isFair = await checkResult(job, tables, judged, keepsRows, reporter);
  if (!job.needsModel && !result.foldThresholds) return;
  if (!model.isTrained) {
    await reporter.during(`Training ${model.name}`, () => runAsync(model.training(train, reporter)));
  }
  (await import("../../report/conclusion.ts")).conclude(judged, isFair && job.save !== undefined);
  const saved = job.save && (await import("../../models/file/model_file.ts")).modelText(model);
  const page = job.report &&
    await new (await import("../../report/report.ts")).Report(
      { ...judged, train: train as Dataset },
      segments,
      reporter,
    ).toHTML();
  if (saved) await write(job.save!, saved);
  if (page) await write(job.report!, page);
}
