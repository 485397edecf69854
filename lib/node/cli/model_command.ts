import { join } from "node:path";
import type { Write } from "../../core/host.ts";
import { silentReporter } from "../../core/job.ts";
import type { Rule } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import { runAsync, waitFor } from "../../core/task.ts";
import { printable } from "../../core/text.ts";
import type { Dataset } from "../../data/dataset.ts";
import { headerOf, type Rows } from "../../data/rows.ts";
import type { Table } from "../../data/table.ts";
import type { Outcomes } from "../../evaluate/outcomes.ts";
import { runTrial } from "../../evaluate/trials.ts";
import type { ModelClass } from "../../models/catalogue.ts";
import type { Classifier } from "../../models/contract/classifier.ts";
import type { LogisticRegression } from "../../models/logistic/logistic_regression.ts";
import { toPlainText } from "../../view/plain_text.ts";
import { replaceFiles } from "../replace.ts";
import { type Call, type Command, optionValue } from "./arguments.ts";
import { choicesOf, makesChoices } from "./choices.ts";
import { commonOptions, decisionLine, deriveOption } from "./decision_flags.ts";
import { DATA_NOTES, JOB_FLAGS, keepResults, planJob, readJob, trialOf } from "./job.ts";
import { labReport } from "./lab_format.ts";
import { print, printAll, tell } from "./output.ts";
import { homePath, type Source, typedPath } from "./places.ts";
import { FORMAT_FLAGS } from "./reading.ts";

function flagName(option: string): string {
  return option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

function createModel(Model: ModelClass, call: Call, dropsRows: boolean, columns?: readonly string[]): Classifier {
  const { rules, kind: { argument } } = new Model();
  const valueOf = (name: string, rule: Rule): unknown => {
    if (name === argument) return optionValue(name, call.operands[1], rule);
    if (name === "missing") return dropsRows ? "drop" : undefined;
    return optionValue(`--${flagName(name)}`, call.text(flagName(name)), rule, columns);
  };
  const options = Object.entries(rules).map(([name, rule]) => [name, valueOf(name, rule)]);
  return new Model({ ...Object.fromEntries(options), ...commonOptions(call) });
}

/** Labels are joined into texts of this many lines. */
const LINES_AT_ONCE = 2 ** 16;

/** A row that was not tested, as the earliest are not in folds by time, has a question mark. */
async function writeLabels(write: Write, path: string, { predicted, classes, origin }: Outcomes): Promise<void> {
  const lines = [...classes, "?"].map((label) => `${printable(label)}\n`);
  const codes = origin ? new Uint16Array(origin.rows).fill(classes.length) : predicted;
  origin?.places.forEach((place, i) => codes[place] = predicted[i]);
  for (let first = 0; first < codes.length; first += LINES_AT_ONCE) {
    let text = "";
    for (const k of codes.subarray(first, first + LINES_AT_ONCE)) text += lines[k];
    await write(path, text);
  }
}

/** A model that has a table of coefficients. */
type Inferring = Pick<LogisticRegression, "coefficients" | "testing" | "hasTests">;

/** The coefficients and, without a penalty, the likelihood-ratio tests. */
async function inferenceTables(model: Inferring, train: Rows, reporter: Reporter): Promise<Record<string, Table>> {
  const coefficients = model.coefficients();
  if (!model.hasTests) return { coefficients };
  return { coefficients, tests: await reporter.during("Testing", () => runAsync(model.testing(train, reporter))) };
}

async function run(Model: ModelClass, call: Call, reporter: Reporter): Promise<void> {
  // --missing has spellings, and for a model that can, the word "drop".
  const dropsRows = "missing" in new Model().rules && call.claim("missing", "drop");
  const blank = createModel(Model, call, dropsRows); // Its options are checked before any file is read.
  const { kind } = blank;
  const folder = call.has("out") ? typedPath(call.text("out")!) : homePath("output");
  const labelsOf = ({ name }: Source): string => join(folder, kind.command.toUpperCase(), `${name}.labels`);
  const planned = planJob(call, labelsOf);
  const job = { ...planned, needsModel: planned.needsModel || makesChoices(blank) };
  const labels = labelsOf(job.source);
  const tables = await readJob(job, call, reporter);
  const names = [
    ...headerOf(tables.train).attributes.map(({ name }) => name),
    ...Object.keys(deriveOption(call) ?? {}),
  ];
  const model = createModel(Model, call, dropsRows, names);
  const trial = await trialOf(tables, reporter);

  let inference: Record<string, Table> = {};
  const result = await replaceFiles(async (write) => {
    // A stream's labels are written as they come. A table's wait until the long sums are done.
    const visit = trial.keepsRows ? undefined : (chunk: Outcomes) => waitFor(writeLabels(write, labels, chunk));
    const result = await reporter.during(
      model.name,
      () => runAsync(runTrial(model, trial, { withLoss: job.save !== undefined, visit })),
    );
    await keepResults(job, tables, { model, result }, trial, write, reporter);
    if (call.has("coefficients")) {
      inference = await inferenceTables(model as LogisticRegression, tables.train, reporter);
    }
    if (trial.keepsRows) await writeLabels(write, labels, result.outcomes);
    return result;
  });

  // The test rows have been read once already, with their warnings.
  const debug = job.isDebugged
    ? (await import("../../debug/debug.ts")).debugOutput(model, tables.test as Dataset | undefined, silentReporter())
    : undefined;
  if (!tables.test) tell(`No test file, so this is ${result.method}.`);
  const choices = makesChoices(model) ? choicesOf(model) : undefined;
  if (call.has("json")) {
    const { evaluationJson } = await import("./json.ts");
    return await printAll(
      evaluationJson(result, reporter.warnings, {
        ...inference,
        ...choices?.json,
        debug: debug?.debugging.quantities(),
      }),
    );
  }
  const after = Object.values(inference).map((table) => `\n${toPlainText(table.view(Infinity))}\n`);
  await print(
    [
      debug || choices ? `${debug ?? choices!.text}\n\n` : "",
      labReport(result),
      decisionLine(result, model.options),
      ...after,
    ]
      .join(""),
  );
}

/** The subcommand of one registered classifier. */
export function modelCommand(Model: ModelClass): Command {
  const { rules, kind: { title, command, argument } } = new Model();
  const ownFlags = Object.entries(rules).flatMap(([name, { help }]) => help ? [[flagName(name), help]] : []);
  return {
    summary: `${title}: train, test, and write output/${command.toUpperCase()}/DATA.labels`,
    operands: argument ? ["DATA", `[${argument}]`] : ["DATA"],
    notes: [...DATA_NOTES, ...argument ? [`${argument} is ${rules[argument].expected}.`] : []],
    flags: {
      debug: [undefined, "print the quantities of training and prediction first"],
      out: ["DIR", "where the labels go, instead of output/"],
      ...Object.fromEntries(ownFlags),
      ..."coefficients" in Model.prototype &&
        { coefficients: [undefined, "print the odds ratios, and with --l2 0 their tests"] },
      ...JOB_FLAGS,
      ..."missing" in rules && { missing: ["A,B", `${FORMAT_FLAGS.missing[1]}; or drop, to train on complete rows`] },
    },
    run: (call, reporter) => run(Model, call, reporter),
  };
}
