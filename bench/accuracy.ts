// Accuracy with default settings on any folder of ARFF files: deno task bench:accuracy FOLDER
// There are three folds. A peers.tsv in the folder, with a line per file, is shown beside the results.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { crossValidate, readArff, Table } from "../mod.ts";
import { range, sum } from "../lib/math/vectors.ts";
import { CATALOGUE, everyModel } from "../lib/models/catalogue.ts";

/** By a hash of the row's number, since `row % 3` falls in step with files that list every combination in order. */
function foldOf(row: number): number {
  return Math.floor((Math.imul(row, 2654435761) >>> 0) * 3 / 2 ** 32);
}

if (Deno.args.length !== 1) {
  console.error("Usage: deno task bench:accuracy FOLDER");
  Deno.exit(2);
}
const folder = resolve(Deno.env.get("INIT_CWD") ?? ".", Deno.args[0]);
const peersFile = join(folder, "peers.tsv");
const [peerHeader = [], ...peerLines] = existsSync(peersFile)
  ? readFileSync(peersFile, "utf8").trim().split(/\r?\n/).map((line) => line.split("\t"))
  : [];
const header = ["file", ...CATALOGUE.keys(), ...peerHeader.slice(2)];
const rows: [string, ...number[]][] = [];
for (const file of readdirSync(folder).filter((name) => /\.arff(\.gz)?$/i.test(name)).sort()) {
  const data = await readArff(join(folder, file));
  const folds = range(data.length).map(foldOf);
  const ours = (await everyModel()).map((model) => 100 * crossValidate(model, data, { folds }).accuracy);
  const peers = peerLines.find(([name]) => name === file) ?? [];
  rows.push([file, ...ours, ...peerHeader.map((_, j) => Number(peers[j])).slice(2)]);
}
const means = header.slice(1).map((_, j) => sum(rows.map((row) => row[j + 1] as number)) / rows.length);
console.log(Table.fromRows(header, [...rows, ["mean", ...means]], { title: "Percent correct", rows: Infinity }));
