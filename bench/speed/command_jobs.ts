// Whole processes: our command line against a script of pandas and scikit-learn.
import { readFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { LogisticRegression, readArff, readCsv, saveModel } from "../../mod.ts";
import { csvWorkload } from "./csv_workloads.ts";
import { type Job, shareEqual, type Sides } from "./job.ts";
import { fastestSolver } from "./model_jobs.ts";
import { ask, measure, PEER_SCRIPT, PYTHON, type Sample } from "./peer.ts";
import { FOLDER } from "./shapes.ts";
import { workload } from "./workloads.ts";

const PEER = "pandas, scikit-learn";
const PRINTED = join(FOLDER, "printed.txt");

/** Our command line, as its task runs it. */
export function ourCommand(...args: string[]): string[] {
  return [Deno.execPath(), "task", "--quiet", ...args, ...args[0] === "predict" ? [] : ["--out", FOLDER]];
}

function peerCommand(job: string, path: string, request: object): string[] {
  return [PYTHON, PEER_SCRIPT, JSON.stringify({ job, path, ...request })];
}

/** Trains on a file, and tests on the same file or by ten folds. The answer is the share of right labels. */
function toLabels(
  name: string,
  file: () => Promise<string>,
  model: string,
  flags: { folds?: true; json?: true; report?: true } = {},
): Job {
  async function prepare(): Promise<Sides> {
    const path = await file();
    const isArff = path.endsWith(".arff");
    const data = await (isArff ? readArff : readCsv)(path);
    const options = model === "lr" && isArff ? (await fastestSolver(path)).options : undefined;
    const run = (command: string[], labels: string): Sample => ({
      ...measure(command, PRINTED),
      answer: shareEqual(readFileSync(labels, "utf8").split("\n"), data),
    });
    const theirs = join(FOLDER, "peer.labels");
    const ours = join(FOLDER, model.toUpperCase(), `${basename(path, extname(path))}.labels`);
    const more = [
      flags.folds ? [] : ["--test", path],
      flags.json ? ["--json"] : [],
      flags.report ? ["--report", join(FOLDER, "report.html")] : [],
    ];
    const peer = () => run(peerCommand("to_labels", path, { labels: theirs, model, options, ...flags }), theirs);
    return {
      ours: () => run(ourCommand(model, path, ...more.flat()), ours),
      peers: { [PEER]: peer },
      leeway: flags.folds ? 0.02 : undefined,
    };
  }
  return { name, prepare };
}

async function predictSides(): Promise<Sides> {
  const path = await csvWorkload("mixed");
  const data = await readCsv(path, { drop: ["id"] });
  const [ours, theirs] = ["model.json", "model.pickle"].map((name) => join(FOLDER, name));
  await saveModel(new LogisticRegression().train(data), ours);
  await ask("save_pipeline", path, { to: theirs });
  const run = (command: string[]): Sample => ({
    ...measure(command, PRINTED),
    answer: shareEqual(readFileSync(PRINTED, "utf8").split("\n").slice(1).map((line) => line.split(",")[0]), data),
  });
  return {
    ours: () => run(ourCommand("predict", ours, path)),
    peers: { [PEER]: () => run(peerCommand("predict_file", path, { saved: theirs })) },
  };
}

const FILES = { "A": () => workload("A"), "B": () => workload("B10"), "mixed CSV": () => csvWorkload("mixed") };
const FEWER = () => csvWorkload("mixed", 0.05);

export const COMMAND_JOBS: Job[] = [
  toLabels("nb on tennis", () => Promise.resolve("input/tennis_train.arff"), "nb"),
  ...Object.entries(FILES).flatMap(([name, file]) =>
    ["nb", "lr", "lda"].map((model) => toLabels(`File to labels, ${name}: ${model}`, file, model))
  ),
  toLabels("File to labels, topics: nb", () => csvWorkload("topics"), "nb"),
  toLabels("File to labels, topics: lr", () => csvWorkload("topics"), "lr"),
  toLabels("Ten folds of 50,000 mixed rows: lr", FEWER, "lr", { folds: true }),
  toLabels("The same with --json", FEWER, "lr", { folds: true, json: true }),
  toLabels("The same with --report", FEWER, "lr", { folds: true, report: true }),
  { name: "predict, mixed CSV", prepare: predictSides },
];
