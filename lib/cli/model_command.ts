import { join } from "node:path";
import type { Evaluation } from "../evaluate/evaluation.ts";
import type { Outcomes } from "../evaluate/outcomes.ts";
import type { Entry } from "../models/catalogue.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { replaceFile } from "../support/files.ts";
import { printable } from "../support/text.ts";
import { warnOnce } from "../support/warnings.ts";
import type { Block } from "../view/blocks.ts";
import { toPlainText } from "../view/plain_text.ts";
import { type Call, type Command, optionValue } from "./arguments.ts";
import { assess } from "./assess.ts";
import { DATA_NOTES, JOB_FLAGS, keepResults, planJob, readJob, trainOn } from "./job.ts";
import { labReport } from "./lab_format.ts";
import { jsonLine, print, tell } from "./output.ts";
import { homePath, type Source, typedPath } from "./places.ts";

const flagName = (option: string): string => option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

function createModel({ rules, argument, create }: Entry, call: Call): Classifier {
  const options = Object.entries(rules).map(([name, rule]) => [
    name,
    name === argument
      ? optionValue(name, call.operands[1], rule)
      : optionValue(`--${flagName(name)}`, call.text(flagName(name)), rule),
  ]);
  return create({ ...Object.fromEntries(options), numeric: call.has("counts") ? "counts" : undefined });
}

function writeLabels({ predicted, classes }: Outcomes, write: (text: string) => void): void {
  const lines = classes.map((label) => `${printable(label)}\n`), PIECE = 2 ** 16;
  for (let first = 0; first < predicted.length; first += PIECE) {
    let text = "";
    for (const k of predicted.subarray(first, first + PIECE)) text += lines[k];
    write(text);
  }
}

/** Per test row: the predicted label, its raw score and its normalised probability. */
function rowBlocks(
  model: Classifier,
  { outcomes: { data, predicted, actual, classes, logProbabilities } }: Evaluation,
): Block[] {
  const scores = model.predictions(data).scores(), logs = logProbabilities();
  const rows = Array.from(predicted, (k, i) => {
    const at = k * data.length + i;
    return [i + 1, classes[actual[i]] ?? null, classes[k], scores[at], Math.exp(scores[at]), Math.exp(logs[at])];
  });
  const isLogJoint = model.kind.command === "nb",
    header = ["row", "actual", "predicted", isLogJoint ? "log score" : "score", "raw score", "probability"];
  const shown = <T>(cells: T[]): T[] => isLogJoint ? cells : cells.toSpliced(4, 1);
  return [{ heading: "Predictions" }, { grid: { header: shown(header), rows: rows.map(shown), digits: 6 } }];
}

async function run(entry: Entry, call: Call): Promise<void> {
  const model = createModel(entry, call), folder = call.has("out") ? typedPath(call.text("out")!) : homePath("output");
  const labelsOf = ({ name }: Source): string => join(folder, entry.command.toUpperCase(), `${name}.labels`);
  const job = planJob(call, labelsOf), tables = await readJob(job, call);
  // The labels take their name last, so a run that fails at any point leaves the earlier ones.
  const result = await replaceFile(labelsOf(job.source), async (write) => {
    const result = await assess(model, tables, job, false, (outcomes) => writeLabels(outcomes, write));
    await keepResults(job, model, tables.train, result);
    return result;
  });
  if (call.has("debug")) {
    if (!model.isTrained) await trainOn(model, tables.train);
    const text = `${toPlainText([...model.debugView(), ...tables.test ? rowBlocks(model, result) : []])}\n`;
    if (call.has("json")) console.error(text);
    else await print(`${text}\n`);
  }
  if (!tables.test) tell(`No test file, so this is ${result.method}.`);
  await print(call.has("json") ? jsonLine(result) : labReport(result));
}

/** The subcommand of one registered classifier. */
export function modelCommand(entry: Entry): Command {
  const { title, command, rules, argument } = entry;
  const own = Object.entries(rules).filter(([name]) => name !== argument).map((
    [name, [expected]],
  ) => [flagName(name), ["N", expected]]);
  return {
    summary: `${title}: train, test, and write output/${command.toUpperCase()}/DATA.labels`,
    operands: argument ? ["DATA", `[${argument}]`] : ["DATA"],
    notes: [...DATA_NOTES, ...argument ? [`${argument} is ${rules[argument][0]}.`] : []],
    flags: {
      debug: [undefined, "print the quantities of training and prediction first"],
      out: ["DIR", "where the labels go, instead of output/"],
      ...Object.fromEntries(own),
      ...JOB_FLAGS,
    },
    run: (call) => warnOnce(() => run(entry, call)),
  };
}
