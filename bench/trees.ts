// The additive model's speed against tree ensembles: deno task bench:trees forest|ebm|boosting FILE...
import { execFileSync } from "node:child_process";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { sum } from "../lib/math/vectors.ts";
import { typedPath } from "../lib/node/cli/places.ts";
import { AdditiveModel, crossValidate, readArff, readCsv, Table } from "../mod.ts";
import { threeFolds } from "./folds.ts";
import { closePeer, PYTHON } from "./speed/peer.ts";

const [peer, ...files] = Deno.args;
const copy = join(tmpdir(), "classlab-trees.parquet");
const seconds: [string, number, number][] = [];
for (const file of files) {
  const data = await (file.endsWith(".arff") ? readArff : readCsv)(typedPath(file));
  const start = performance.now();
  if (peer === "boosting") new AdditiveModel().train(data);
  else void crossValidate(new AdditiveModel(), data, { folds: threeFolds(data.length) }).logLoss;
  const ours = (performance.now() - start) / 1000;
  data.df.writeParquet(copy);
  seconds.push([
    basename(file),
    Number(execFileSync(PYTHON, [join(import.meta.dirname!, "trees.py"), peer, copy])),
    ours,
  ]);
}
closePeer();
seconds.push(["all", sum(seconds.map(([, theirs]) => theirs)), sum(seconds.map(([, , ours]) => ours))]);
console.log(
  Table.fromRows(["file", `${peer}, s`, "ours, s", "ratio"], seconds.map((row) => [...row, row[1] / row[2]])),
);
