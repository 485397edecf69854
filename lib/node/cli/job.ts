// What the commands that train and test have in common.
import { ArgumentError, FileError } from "../../core/errors.ts";
import type { Write } from "../../core/host.ts";
import { is } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import { runAsync } from "../../core/task.ts";
import { quote, shellWord } from "../../core/text.ts";
import type { Dataset } from "../../data/dataset.ts";
import { keepingKeys, type TrainOptions, withKeys } from "../../data/keys.ts";
import { matchFields } from "../../data/match_fields.ts";
import type { TypeOptions } from "../../data/roles.ts";
import { headerOf, type Rows } from "../../data/rows.ts";
import { DEFAULT_SEED } from "../../data/splits.ts";
import { DEFAULT_FOLDS, type FoldOptions, type FoldSpec } from "../../evaluate/folds.ts";
import { holdOut, type Trial, warnOfUnlabelled } from "../../evaluate/trials.ts";
import type { TestedModel } from "../../report/standing.ts";
import type { Call, Flags } from "./arguments.ts";
import { DECISION_FLAGS } from "./decision_flags.ts";
import { checkOutputs, findSource, type Source, typedPath } from "./places.ts";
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
  counts: [undefined, "the numeric columns are word counts"],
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
  const [save, report] = ["save", "report"].map((name) => call.has(name) ? typedPath(call.text(name)!) : undefined);
  if (source.test && Object.keys(folding).some((name) => call.has(name))) {
    throw new ArgumentError(
      "--folds, --seed, --groups and --time are for a file alone, and this data has a test file.",
    );
  }
  checkOutputs([source.train, source.test], [labelsOf?.(source), save, report]);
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
  const { groups, time, ...foldSpec } = folding;
  if (groups !== undefined || time !== undefined) {
    let asked: TrainOptions = {};
    const widen = (options: TypeOptions): TypeOptions => keepingKeys(asked = { ...options, groups, time });
    const whole = await readRows(source.train, call, { mayStream: false, isLabelled: true, widen }, reporter);
    return { train: withKeys(whole as Dataset, asked), foldSpec };
  }
  const mayStream = !report && (!needsRows || source.test !== undefined);
  const train = await readRows(source.train, call, { mayStream, isLabelled: source.test === undefined }, reporter);
  if (source.test === undefined) return { train, foldSpec };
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
  return { train, test, foldSpec };
}

/** On the test file, or else by cross-validation. */
export async function trialOf({ train, test, foldSpec }: Tables, reporter: Reporter): Promise<Trial> {
  if (test) return holdOut(train, test, reporter);
  const { crossValidation } = await import("../../evaluate/cross_validation.ts");
  return crossValidation(train, foldSpec, reporter);
}

/** Writes the model and the report, if they were asked for. A cross-validated model is first trained on all rows. */
export async function keepResults(
  job: Job,
  tested: Omit<TestedModel, "train"> & { train: Rows },
  write: Write,
  reporter: Reporter,
): Promise<void> {
  const { model, train, result } = tested;
  warnOfUnlabelled(result, reporter);
  if (job.needsModel && !model.isTrained) {
    await reporter.during(`Training ${model.name}`, () => runAsync(model.training(train, reporter)));
  }
  const saved = job.save && (await import("../../models/file/model_file.ts")).modelText(model);
  const page = job.report &&
    await new (await import("../../report/report.ts")).Report(tested as TestedModel, reporter).toHTML();
  if (saved) await write(job.save!, saved);
  if (page) await write(job.report!, page);
}
