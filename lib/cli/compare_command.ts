import { replaceFiles } from "../core/replace.ts";
import type { Reporter } from "../core/reporter.ts";
import { runAsync } from "../core/task.ts";
import { rankModels } from "../evaluate/compare.ts";
import { everyModel } from "../models/catalogue.ts";
import type { Call, Command } from "./arguments.ts";
import { DATA_NOTES, JOB_FLAGS, keepResults, planJob, readJob, trialOf } from "./job.ts";
import { comparisonJson } from "./json.ts";
import { print, printAll, tell } from "./output.ts";

async function run(call: Call, reporter: Reporter): Promise<void> {
  const job = planJob(call);
  const tables = await readJob(job, call, reporter);
  const { train } = tables;
  const models = await everyModel(call.has("counts") ? { numeric: "counts" } : {});
  const trial = await trialOf(job, tables, reporter);
  const comparison = await reporter.during("Comparing", () => runAsync(rankModels(models, train, trial, reporter)));
  const [result] = comparison.results;
  const model = models.find(({ name }) => name === result.model)!;
  await replaceFiles((write) => keepResults(job, { model, train, result, comparison }, write, reporter));
  if (job.save) tell(`Saved the best model, ${result.model}.`);
  await (call.has("json") ? printAll(comparisonJson(comparison)) : print(`${comparison}\n`));
}

export const COMPARE: Command = {
  summary: "Rank every model on the same rows; --save and --report take the best",
  operands: ["DATA"],
  notes: DATA_NOTES,
  flags: JOB_FLAGS,
  run,
};
