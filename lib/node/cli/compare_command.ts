import type { Reporter } from "../../core/reporter.ts";
import { runAsync } from "../../core/task.ts";
import { headerOf } from "../../data/rows.ts";
import { A_CRITERION, rankModels } from "../../evaluate/compare.ts";
import { CRITERIA, type Criterion } from "../../evaluate/paired.ts";
import { everyModel } from "../../models/catalogue.ts";
import { replaceFiles } from "../replace.ts";
import { type Call, type Command, optionValue } from "./arguments.ts";
import { commonOptions } from "./decision_flags.ts";
import { DATA_NOTES, JOB_FLAGS, keepResults, planJob, readJob, trialOf } from "./job.ts";
import { comparisonJson } from "./json.ts";
import { print, printAll, tell } from "./output.ts";

async function run(call: Call, reporter: Reporter): Promise<void> {
  await everyModel(commonOptions(call)); // Their options are checked before any file is read.
  const by = optionValue("--by", call.text("by"), A_CRITERION) as Criterion | undefined;
  const job = planJob(call);
  const tables = await readJob(job, call, reporter);
  const { train } = tables;
  const models = await everyModel(commonOptions(call), headerOf(train));
  const trial = await trialOf(tables, reporter);
  const { comparison, best: model } = await reporter.during(
    "Comparing",
    () => runAsync(rankModels(models, train, trial, { by }, reporter)),
  );
  const [result] = comparison.results;
  await replaceFiles((write) => keepResults(job, tables, { model, result, comparison }, trial, write, reporter));
  if (job.save) {
    tell(
      comparison.beatsGuessing
        ? `Saved the best model, ${result.model}.`
        : `No model beats guessing. Saved ${result.model}, but do not rely on it.`,
    );
  }
  await (call.has("json") ? printAll(comparisonJson(comparison, reporter.warnings)) : print(`${comparison}\n`));
}

export const COMPARE: Command = {
  summary: "Rank every model on the same rows; --save and --report take the best",
  operands: ["DATA"],
  notes: DATA_NOTES,
  flags: { by: ["FIGURE", `rank by ${Object.keys(CRITERIA).join(", ")}`], ...JOB_FLAGS },
  run,
};
