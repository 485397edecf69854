import { Dataset } from "../data/dataset.ts";
import { BASELINE, compare, Comparison, skipIfTooWide } from "../evaluate/compare.ts";
import { classWeights, majorityVerdicts } from "../evaluate/cross_validation.ts";
import { Evaluation } from "../evaluate/evaluation.ts";
import { addTallies, type Outcomes, type Tally, tallyOf } from "../evaluate/outcomes.ts";
import { addScaled } from "../math/vectors.ts";
import { CATALOGUE } from "../models/catalogue.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { warnOnce } from "../support/warnings.ts";
import type { Call, Command } from "./arguments.ts";
import { assess } from "./assess.ts";
import { DATA_NOTES, type Job, JOB_FLAGS, keepResults, planJob, readJob, type Tables } from "./job.ts";
import { jsonLine, print, tell } from "./output.ts";
import { chunksOf, headerOf } from "./reading.ts";

async function compareInChunks(models: readonly Classifier[], tables: Tables, job: Job): Promise<Comparison> {
  const totals = classWeights(headerOf(tables.train)).fill(0), results: Evaluation[] = [];
  for await (const chunk of chunksOf(tables.train)) addScaled(totals, 1, classWeights(chunk));
  let baseline: Tally | undefined;
  const guess = (outcomes: Outcomes): void => {
    if (results.length === 0) {
      baseline = addTallies(
        baseline,
        tallyOf({ ...outcomes, ...majorityVerdicts(totals, outcomes.data.length) }),
        true,
      );
    }
  };
  for (const model of models) {
    results.push(...await assess(model, tables, job, true, guess).then((result) => [result], skipIfTooWide));
  }
  return new Comparison(results, new Evaluation(BASELINE, results[0].method, baseline!));
}

async function run(call: Call): Promise<void> {
  const job = planJob(call), tables = await readJob(job, call), { train, test } = tables;
  const models = [...CATALOGUE.values()].map(({ create }) => create(call.has("counts") ? { numeric: "counts" } : {}));
  const ranking = train instanceof Dataset && (!test || test instanceof Dataset)
    ? compare(models, train, { ...job.folding, test })
    : await compareInChunks(models, tables, job);
  const [best] = ranking.results;
  await keepResults(job, models.find(({ name }) => name === best.model)!, train, best, ranking);
  if (job.save) tell(`Saved the best model, ${best.model}.`);
  await print(call.has("json") ? jsonLine({ results: ranking.results, baseline: ranking.baseline }) : `${ranking}\n`);
}

export const COMPARE: Command = {
  summary: "Rank every model on the same rows; --save and --report take the best",
  operands: ["DATA"],
  notes: DATA_NOTES,
  flags: JOB_FLAGS,
  run: (call) => warnOnce(() => run(call)),
};
