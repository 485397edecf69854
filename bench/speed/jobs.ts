// Each job as both sides do it.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import {
  type Classifier,
  type Dataset,
  evaluate,
  LDA,
  LogisticRegression,
  NaiveBayes,
  readArff,
  readCsv,
} from "../../mod.ts";
import { dense } from "../../lib/data/columns.ts";
import { l1Norm, sum } from "../../lib/math/vectors.ts";
import { ask, measure, PEER_SCRIPT, PYTHON, type Sample } from "./peer.ts";

/** `prepare` is not timed. It gives each side's run, and the peer's name. */
export interface Job {
  name: string;
  target?: number;
  prepare(): Promise<{ peerName: string; ours(): Sample | Promise<Sample>; peer(): Sample | Promise<Sample> }>;
}

async function timed<T>(work: () => T | Promise<T>, answerOf: (result: T) => number): Promise<Sample> {
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, answer: answerOf(result) };
}

function shareEqual(labels: readonly string[], data: Dataset): number {
  return data.Y.toArray().filter((label, i) => label === labels[i]).length / data.length;
}

export function load(name: string, target: number | undefined, path: string, reader: string): Job {
  const ours = (): Promise<Sample> => timed(() => readArff(path), (data) => data.length);
  return {
    name,
    target,
    prepare: () => Promise.resolve({ peerName: reader, ours, peer: () => ask("load", path, { reader }) }),
  };
}

/** The sum of the sizes of all numbers, which both sides must have read alike. */
function numbersIn({ parts: { fields, rows } }: Dataset): number {
  const numeric = fields.filter(({ attribute }) => attribute.type === "numeric");
  return sum(numeric.map(({ column }) => l1Norm(dense(column, rows).filter(Number.isFinite))));
}

/** The time is that of the call. The memory is the peak of a process that does nothing else. `options` are pandas'. */
export function loadCsv(name: string, target: number, path: () => Promise<string>, options: object = {}): Job {
  const prepare = async (): ReturnType<Job["prepare"]> => {
    const file = await path();
    const ourScript = `await (await import(${
      JSON.stringify(import.meta.resolve("../../mod.ts"))
    })).readCsv(Deno.args[0])`;
    const peerScript = "import json, pandas, sys; pandas.read_csv(sys.argv[1], **json.loads(sys.argv[2]))";
    const ourPeak = measure([Deno.execPath(), "eval", "--quiet", ourScript, file]).megabytes;
    const peerPeak = measure([PYTHON, "-c", peerScript, file, JSON.stringify(options)]).megabytes;
    return {
      peerName: "pandas",
      ours: async () => ({ ...await timed(() => readCsv(file), numbersIn), megabytes: ourPeak }),
      peer: async () => ({ ...await ask("load_csv", file, { options }), megabytes: peerPeak }),
    };
  };
  return { name, target, prepare };
}

type Request = { form: string; model: string; options?: object };

async function training(
  path: string,
  model: Classifier,
  peerName: string,
  request: Request,
): ReturnType<Job["prepare"]> {
  const data = await readArff(path);
  const ours = (): Promise<Sample> =>
    timed(() => model.untrained().train(data), (trained) => evaluate(trained, data).logLoss);
  return { peerName, ours, peer: () => ask("train", path, request) };
}

/** A job for training and a job for predicting. */
export function naiveBayes(
  name: string,
  targets: [number, number],
  path: string,
  form: string,
  peerName: string,
): Job[] {
  const model = new NaiveBayes(form === "counts" ? { numeric: "counts" } : {});
  const request = { form, model: peerName };
  return [{ name: `${name}: train`, target: targets[0], prepare: () => training(path, model, peerName, request) }, {
    name: `${name}: predict`,
    target: targets[1],
    async prepare(): ReturnType<Job["prepare"]> {
      const data = await readArff(path);
      const trained = model.untrained().train(data);
      const ours = (): Promise<Sample> => timed(() => trained.predictAll(data), (labels) => shareEqual(labels, data));
      return { peerName, ours, peer: () => ask("predict", path, request) };
    },
  }];
}

export function lda(name: string, target: number, path: string, solver: string): Job {
  return {
    name,
    target,
    prepare: () => training(path, new LDA(), solver, { form: "numbers", model: "lda", options: { solver } }),
  };
}

type Solver = { form: string; options: { solver: string } };
const solvers = new Map<string, Solver>();

async function fastestSolver(path: string): Promise<Solver> {
  return solvers.get(path) ?? solvers.set(path, await ask<Solver>("fastest_solver", path)).get(path)!;
}

export function logistic(name: string, target: number, path: string): Job {
  const prepare = async (): ReturnType<Job["prepare"]> => {
    const solver = await fastestSolver(path);
    return training(path, new LogisticRegression(), solver.options.solver, { ...solver, model: "lr" });
  };
  return { name, target, prepare };
}

export function ascent(name: string, target: number, path: string): Job {
  const prepare = async (): ReturnType<Job["prepare"]> => {
    const data = await readArff(path);
    const eta = 0.2 / data.length;
    const train = (): LogisticRegression => new LogisticRegression({ eta, tolerance: 0 }).train(data);
    const ours = (): Promise<Sample> =>
      timed(train, (model) => sum(model.fitted.parameters.runs.map(({ weights }) => l1Norm(weights))));
    return { peerName: "numpy", ours, peer: () => ask("ascend", path, { eta }) };
  };
  return { name, target, prepare };
}

/** Our command line, as its task runs it. */
export function ourCommand(folder: string, ...args: string[]): string[] {
  return [Deno.execPath(), "task", "--quiet", ...args, "--out", folder];
}

/** Whole processes that read a training and a test file and write labels. */
export function fileToLabels(
  name: string,
  target: number,
  folder: string,
  model: string,
  train: string,
  test = train,
): Job {
  const prepare = async (): ReturnType<Job["prepare"]> => {
    const data = await readArff(test);
    const options = model === "lr" ? (await fastestSolver(train)).options : model === "lda" ? { solver: "lsqr" } : {};
    const run = (command: string[], labels: string): Sample => ({
      ...measure(command),
      answer: shareEqual(readFileSync(labels, "utf8").split("\n"), data),
    });
    const theirs = join(folder, "peer.labels");
    const ours = join(folder, model.toUpperCase(), `${basename(train, ".arff")}.labels`);
    return {
      peerName: "pandas, scikit-learn",
      ours: () => run(ourCommand(folder, model, train, "--test", test), ours),
      peer: () => run([PYTHON, PEER_SCRIPT, train, test, theirs, model, JSON.stringify(options)], theirs),
    };
  };
  return { name, target, prepare };
}
