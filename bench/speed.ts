// Speed against scikit-learn, pandas, liac-arff and numpy: deno task bench [--only PATTERN] [--rounds N] [FILE.arff...]
import { cpus, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Table } from "../mod.ts";
import { typedPath } from "../lib/cli/places.ts";
import { ascent, fileToLabels, type Job, lda, load, loadCsv, logistic, naiveBayes } from "./speed/jobs.ts";
import { csvWorkload } from "./speed/csv_workloads.ts";
import { closePeer, type Sample } from "./speed/peer.ts";
import { largeCsvTable, scaleTable } from "./speed/scale.ts";
import { workload } from "./speed/workloads.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string", default: "" }, rounds: { type: "string", default: "5" } },
});
const folder = join(tmpdir(), "classlab-bench");
const wanted = new RegExp(values.only, "i");
const [A, B2, B10, C] = await Promise.all((["A", "B2", "B10", "C"] as const).map((name) => workload(folder, name)));

const jobs: Job[] = [
  fileToLabels("nb tennis, whole process", 8, folder, "nb", "input/tennis_train.arff", "input/tennis_test.arff"),
  load("Load A", 4, A, "pandas"),
  load("Load B", 4, B10, "pandas"),
  load("Load A", 20, A, "liac-arff"),
  ...(["mixed", "wide", "dates", "text"] as const).map((name) =>
    loadCsv(`Load CSV, ${name}`, 3, () => csvWorkload(folder, name))
  ),
  loadCsv("Load CSV, dates parsed by both", 3, () => csvWorkload(folder, "dates"), {
    parse_dates: ["born", "joined", "seen"],
    date_format: { born: "%d/%m/%Y", joined: "ISO8601", seen: "ISO8601" },
  }),
  ...naiveBayes("Nominal Naive Bayes, A", [20, 5], A, "codes", "CategoricalNB"),
  ...naiveBayes("Gaussian Naive Bayes, B", [6, 4], B10, "numbers", "GaussianNB"),
  ...naiveBayes("Word Naive Bayes, C", [3, 1], C, "counts", "MultinomialNB"),
  lda("LDA, B", 8, B10, "svd"),
  lda("LDA, B", 2, B10, "lsqr"),
  logistic("Logistic optimum, A", 3, A),
  logistic("Logistic optimum, B with 2 classes", 3, B2),
  logistic("Logistic optimum, B", 3, B10),
  ...positionals.map((file) => logistic(`Logistic optimum, ${basename(file, ".arff")}`, 1.5, typedPath(file))),
  ascent("100 ascent steps, A", 3, A),
  ascent("100 ascent steps, B with 2 classes", 1.3, B2),
  ...[["A", A], ["B", B10]].flatMap(([name, path]) =>
    ["nb", "lr", "lda"].map((model) => fileToLabels(`File to labels, ${name}: ${model}`, 5, folder, model, path))
  ),
];

function median(samples: Sample[], figure: "ms" | "megabytes"): number {
  return samples.map((sample) => sample[figure] ?? NaN).sort((a, b) => a - b)[samples.length >> 1];
}

const rows = [];
let allAgree = true;
for (const { name, target, prepare } of jobs.filter((job) => wanted.test(job.name))) {
  const sides = await prepare();
  const ours: Sample[] = [];
  const peer: Sample[] = [];
  // Jobs of a few milliseconds are noisy, and get five times the rounds.
  while (ours.length < Number(values.rounds) * (ours.length && median(peer, "ms") < 100 ? 5 : 1)) {
    peer.push(await sides.peer());
    await sleep(200); // The peer's threads spin for a while after their work.
    ours.push(await sides.ours());
  }
  const ratio = median(peer, "ms") / median(ours, "ms");
  const agree = Math.abs(ours[0].answer / peer[0].answer - 1) < 1e-3;
  allAgree &&= agree;
  const figures = [median(peer, "ms"), median(ours, "ms"), ratio].map((figure) =>
    Number(figure.toFixed(figure < 30 ? 1 : 0))
  );
  const memory = [peer, ours].map((samples) => Math.round(median(samples, "megabytes")));
  rows.push([
    name,
    sides.peerName,
    ...figures,
    target ?? null,
    ratio >= (target ?? 0) ? "" : "missed",
    ...memory,
    agree ? "yes" : `NO: ${ours[0].answer}, ${peer[0].answer}`,
  ]);
  console.error(`${name}: ${ratio.toFixed(1)} times`);
}
closePeer();
const header = ["job", "peer", "peer ms", "our ms", "ratio", "target", "", "peer MB", "our MB", "agree"];
const title = `Medians of at least ${values.rounds} runs, on ${cpus().length} cores of ${
  cpus()[0].model
}, Deno ${Deno.version.deno}`;
console.log(Table.fromRows(header, rows, { title, blank: "", rows: Infinity }));
if (wanted.test("scale")) console.log(await scaleTable(folder));
if (wanted.test("large CSV")) console.log(await largeCsvTable(folder));
Deno.exitCode = allAgree ? 0 : 1;
