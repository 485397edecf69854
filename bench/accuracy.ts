// Accuracy with default settings on any folder of ARFF files: deno task bench:accuracy FOLDER
// There are three folds. A peers.tsv in the folder, with the columns file, peer, accuracy and log_loss, is shown too.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { crossValidate, type Evaluation, LogisticRegression, NaiveBayes, readArff, Table } from "../mod.ts";
import { sum } from "../lib/math/vectors.ts";
import { everyModel } from "../lib/models/catalogue.ts";
import { threeFolds } from "./folds.ts";

/** As in the peers' figures, a probability below 1e-6 counts as that. */
function logLoss({ probabilities }: Evaluation, actual: readonly (string | null)[]): number {
  const losses = actual.flatMap((label, row) =>
    label === null ? [] : -Math.log(Math.max(1e-6, probabilities.row(row)[label] as number))
  );
  return sum(losses) / losses.length;
}

if (Deno.args.length !== 1) {
  console.error("Usage: deno task bench:accuracy FOLDER");
  Deno.exit(2);
}
const folder = resolve(Deno.env.get("INIT_CWD") ?? ".", Deno.args[0]);
const models = [...await everyModel(), new NaiveBayes({ density: "kernel" }), new LogisticRegression({ l2: "auto" })];
const results: [file: string, model: string, accuracy: number, loss: number][] = [];
for (const file of readdirSync(folder).filter((name) => /\.arff(\.gz)?$/i.test(name)).sort()) {
  const data = await readArff(join(folder, file));
  for (const model of models) {
    const result = crossValidate(model, data, { folds: threeFolds(data.length) });
    results.push([file, model.name, 100 * result.accuracy, logLoss(result, data.Y.toArray())]);
  }
}
const header = ["file", "model", "percent correct", "log-loss"];
console.log(Table.fromRows(header, results, { rows: Infinity }));

const peersFile = join(folder, "peers.tsv");
for (const line of existsSync(peersFile) ? readFileSync(peersFile, "utf8").trim().split(/\r?\n/).slice(1) : []) {
  const [file, peer, accuracy, loss] = line.split("\t");
  results.push([file, peer, Number(accuracy), Number(loss || NaN)]);
}
const means = Array.from(Map.groupBy(results, ([, model]) => model), ([model, own]) => [
  own.length,
  model,
  ...([2, 3] as const).map((figure) => sum(own.map((result) => result[figure])) / own.length),
]);
console.log(Table.fromRows(["files", ...header.slice(1)], means, { title: "Means", rows: Infinity }));
