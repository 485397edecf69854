// The lasso's path with ten folds, against cv.glmnet: deno task bench:lasso [SEED]. It needs R, with glmnet.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dot, extent, greatest, range } from "../lib/math/vectors.ts";
import { LogisticRegression, readCsv, seededRandom, Table } from "../mod.ts";

const SHAPES = [
  { rows: 100_000, columns: 100, classes: 2, telling: 10 },
  { rows: 100_000, columns: 100, classes: 2, telling: 100 },
  { rows: 200, columns: 10_000, classes: 2, telling: 3 },
  { rows: 200, columns: 10_000, classes: 2, telling: 10 },
  { rows: 5000, columns: 100, classes: 4, telling: 20 },
];
const random = seededRandom(Number(Deno.args[0] ?? 1));

/** Correlated normal columns, and classes from a softmax of the first few. */
function csvOf({ rows, columns, classes, telling }: typeof SHAPES[number]): string {
  const weights = range(classes).map(() => range(telling).map(() => 2.5 * random.normal() / Math.sqrt(telling)));
  const lines = range(rows).map(() => {
    const shared = random.normal() / 2;
    const x = range(columns).map(() => shared + random.normal());
    const scores = weights.map((own) => dot(own, x) - Math.log(-Math.log(random.uniform())));
    return `${x.map((cell) => cell.toFixed(4))},${greatest(scores, 1)[0]}\n`;
  });
  return `${range(columns).map((j) => `x${j}`)},y\n${lines.join("")}`;
}

const folder = mkdtempSync(join(tmpdir(), "classlab-lasso-"));
const results: (string | number)[][] = [];
for (const shape of SHAPES) {
  const path = join(folder, "table.csv");
  writeFileSync(path, csvOf(shape));
  const data = await readCsv(path);
  const start = performance.now();
  const model = new LogisticRegression({ l1: "auto", l2: 0 }).train(data);
  const ours = (performance.now() - start) / 1000;
  const [loss] = extent(model.path().column("held-out log-loss") as number[]);
  const printed = execFileSync("Rscript", [join(import.meta.dirname!, "lasso.R"), path]);
  const [theirs, theirL1, theirLoss] = String(printed).split(" ").map(Number);
  results.push([...Object.values(shape), theirs, ours, theirs / ours, theirL1, model.l1, theirLoss, loss]);
}
rmSync(folder, { recursive: true });
const figures = ["glmnet, s", "ours, s", "ratio", "its l1", "our l1", "its log-loss", "our log-loss"];
console.log(Table.fromRows([...Object.keys(SHAPES[0]), ...figures], results));
