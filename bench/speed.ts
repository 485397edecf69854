// Speed against scikit-learn, pandas, polars and numpy:
//   deno task bench [--quick] [--seed N] [--only PATTERN] [--rounds N] [FILE.arff...]
import { cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { type Cell, Table } from "../mod.ts";
import { COMMAND_JOBS } from "./speed/command_jobs.ts";
import type { Job } from "./speed/job.ts";
import { LOAD_JOBS } from "./speed/load_jobs.ts";
import { MODEL_JOBS } from "./speed/model_jobs.ts";
import { closePeer, type Sample } from "./speed/peer.ts";
import { largeCsvTable, scaleTable } from "./speed/scale.ts";
import { RUN } from "./speed/shapes.ts";
import { TABLE_JOBS } from "./speed/table_jobs.ts";

/** A job that both sides do in less than this is noisy, and gets more rounds. */
const SHORT_MS = 300;
const MORE_ROUNDS = RUN.isQuick ? 3 : 7;

function median(samples: Sample[], figure: "ms" | "megabytes"): number {
  return samples.map((sample) => sample[figure] ?? NaN).sort((a, b) => a - b)[samples.length >> 1];
}

/** The sides take turns. A line for each peer. */
async function race({ name, prepare }: Job): Promise<Cell[][]> {
  const sides = await prepare();
  const ours: Sample[] = [];
  const peers = Object.entries(sides.peers).map(([peer, run]) => ({ peer, run, samples: [] as Sample[] }));
  const isShort = (): boolean => [ours, peers[0].samples].every((samples) => median(samples, "ms") < SHORT_MS);
  while (ours.length < RUN.rounds * (isShort() ? MORE_ROUNDS : 1)) {
    for (const { run, samples } of peers) samples.push(await run());
    await sleep(100); // The peer's threads spin for a while after their work.
    ours.push(await sides.ours());
  }
  return peers.map(({ peer, samples }) => {
    const times = [samples, ours].map((own) => median(own, "ms"));
    const figures = [...times, times[0] / times[1]].map((figure) => Number(figure.toFixed(figure < 30 ? 1 : 0)));
    const memory = [samples, ours].map((own) => Math.round(median(own, "megabytes")));
    const differs =
      Math.abs(ours[0].answer - samples[0].answer) > (sides.leeway ?? 1e-3) * Math.abs(samples[0].answer) + 1e-12;
    if (differs) Deno.exitCode = 1;
    console.error(`${name}: ${figures[2]} times ${peer}`);
    return [name, peer, ...figures, ...memory, differs ? `NO: ${ours[0].answer}, ${samples[0].answer}` : "yes"];
  });
}

const rows: Cell[][] = [];
for (const job of [...COMMAND_JOBS, ...LOAD_JOBS, ...MODEL_JOBS, ...TABLE_JOBS]) {
  if (RUN.only.test(job.name)) rows.push(...await race(job));
}
closePeer();
const header = ["job", "peer", "peer ms", "our ms", "ratio", "peer MB", "our MB", "agree"];
const title = `Medians, on ${cpus().length} cores of ${cpus()[0].model}, Deno ${Deno.version.deno}`;
console.log(Table.fromRows(header, rows, { title, blank: "", rows: Infinity }));
if (!RUN.isQuick && RUN.only.test("scale")) console.log(await scaleTable());
if (!RUN.isQuick && RUN.only.test("large CSV")) console.log(await largeCsvTable());
