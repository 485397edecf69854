// From a file to a table.
import { createReadStream, existsSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { type Dataset, readTable } from "../../mod.ts";
import { dense } from "../../lib/data/columns.ts";
import { l1Norm, sum } from "../../lib/math/vectors.ts";
import { type CsvName, csvWorkload } from "./csv_workloads.ts";
import { type Job, type Sides, timed } from "./job.ts";
import { ask } from "./peer.ts";
import { workload } from "./workloads.ts";

/** The rows plus the sum of the sizes of all numbers, which both sides must have read alike. */
function contentOf({ parts: { fields, rows } }: Dataset): number {
  const numeric = fields.filter(({ attribute }) => attribute.type === "numeric");
  return rows + sum(numeric.map(({ column }) => l1Norm(dense(column, rows).filter(Number.isFinite))));
}

/** What no reader on one core can beat: looking at each byte once. */
async function countLines(path: string): Promise<number> {
  let lines = 0;
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 19 })) {
    for (let at = 0; at < chunk.length; at++) if (chunk[at] === 10) lines++;
  }
  return lines;
}

function load(name: string, file: () => Promise<string>): Job {
  async function prepare(): Promise<Sides> {
    const path = await file();
    const plainPass = { "a plain pass": () => timed(() => countLines(path), () => NaN) };
    return {
      ours: () => timed(() => readTable(path), contentOf),
      peers: {
        pandas: () => ask("load", path, { reader: "pandas" }),
        polars: () => ask("load", path, { reader: "polars" }),
        .../\.(arff|csv)$/.test(path) && plainPass,
      },
    };
  }
  return { name: `Load ${name}`, prepare };
}

async function gzipped(name: CsvName): Promise<string> {
  const path = await csvWorkload(name);
  if (!existsSync(`${path}.gz`)) writeFileSync(`${path}.gz`, gzipSync(readFileSync(path)));
  return `${path}.gz`;
}

async function converted(name: CsvName, ending: string): Promise<string> {
  const path = await csvWorkload(name);
  if (!existsSync(`${path}.${ending}`)) await ask("convert", path, { ending });
  return `${path}.${ending}`;
}

export const LOAD_JOBS: Job[] = [
  load("A", () => workload("A")),
  load("B", () => workload("B10")),
  ...(["mixed", "wide", "dates", "text"] as const).map((name) => load(`CSV, ${name}`, () => csvWorkload(name))),
  load("gzip, mixed", () => gzipped("mixed")),
  load("Parquet, mixed", () => converted("mixed", "parquet")),
  load("JSON lines, mixed", () => converted("mixed", "jsonl")),
  load("workbook, a tenth of mixed", () => converted("mixed", "xlsx")),
];
