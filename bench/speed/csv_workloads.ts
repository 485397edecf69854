// Seeded CSV files, written once into a folder and then reused.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Random } from "../../lib/math/random.ts";
import { range } from "../../lib/math/vectors.ts";
import { replaceFiles } from "../../lib/node/replace.ts";
import { FOLDER, rowCount, shaping } from "./shapes.ts";

interface CsvWorkload {
  rows: number;
  /** Two by default. */
  classes?: number;
  header: string;
  /** The cells of row `i` but the last, which is its class `k`. */
  row(random: Random, k: number, i: number): (string | number)[];
}

const JOBS = ["admin", "blue-collar", "management", "retired", "self-employed", "services", "student", "technician"];
const YEAR_MS = 365 * 86_400_000;

function whole(random: Random, below: number): number {
  return Math.floor(random.uniform() * below);
}

function moment(random: Random, firstYear: number, years: number): string {
  return new Date(Date.UTC(firstYear) + whole(random, years * YEAR_MS)).toISOString();
}

function sentence(random: Random, k: number): string {
  const words = range(12 + whole(random, 30)).map(() =>
    `w${(Math.floor(20_000 ** random.uniform()) + k).toString(36)}`
  );
  const extras = [", then", ' ""so"" it was', "\nand more", " café"].filter(() => random.uniform() < 0.1);
  return `"${words.slice(0, 6).join(" ")}, ${words.slice(6).join(" ")}${extras.join("")}."`;
}

/** Words by Zipf's law, of which one in six is shifted by the class. */
function posting(random: Random, k: number): string {
  const word = (): number => Math.floor(30_000 ** random.uniform()) + (random.uniform() < 1 / 6 ? 211 * k : 0);
  return `"The ${range(20 + whole(random, 80)).map(() => `w${(word() % 30_000).toString(36)}`).join(" ")}, I think."`;
}

const WORKLOADS = {
  mixed: {
    rows: 1_000_000,
    header: "id,age,job,region,member,balance,score,calls,rate,plan",
    row: (random, k, i) => [
      i + 1,
      18 + whole(random, 60 + 5 * k),
      JOBS[whole(random, 7 + k)],
      `region ${whole(random, 40)}`,
      random.uniform() < 0.4 + 0.2 * k ? "True" : "False",
      (1500 + 300 * k + 900 * random.normal()).toFixed(2),
      random.uniform() < 0.05 ? "" : (random.normal() + 0.3 * k).toFixed(4),
      whole(random, 9),
      random.uniform().toFixed(6),
      ["basic", "plus", "premium"][whole(random, 3)],
    ],
  },
  wide: {
    rows: 2_000,
    header: range(4_999).map((j) => `gene${j}`).join(),
    row: (random, k) => range(4_999).map((j) => (random.normal() + (j % 50 ? 0 : k)).toFixed(4)),
  },
  dates: {
    rows: 400_000,
    header: "born,joined,seen,amount,plan",
    row: (random, k) => [
      moment(random, 1940, 60).slice(0, 10).split("-").reverse().join("/"),
      moment(random, 2015 + k, 8).slice(0, 10),
      moment(random, 2024, 2).slice(0, 19).replace("T", " "),
      (100 * random.uniform()).toFixed(2),
      ["basic", "plus", "premium"][whole(random, 3)],
    ],
  },
  text: {
    rows: 200_000,
    header: "review,stars",
    row: (random, k) => [sentence(random, k), 1 + whole(random, 4 + k)],
  },
  topics: { rows: 20_000, classes: 16, header: "text", row: (random, k) => [posting(random, k)] },
} satisfies Record<string, CsvWorkload>;

export type CsvName = keyof typeof WORKLOADS;

/** The path of a workload with `times` its usual rows. */
export async function csvWorkload(name: CsvName, times = 1): Promise<string> {
  const path = join(FOLDER, `${name}x${times}.csv`);
  if (existsSync(path)) return path;
  console.error(`Writing ${path}`);
  const { random, varied } = shaping();
  const { header, row, ...usual }: CsvWorkload = WORKLOADS[name];
  const rows = rowCount(varied(usual.rows) * times);
  const classes = varied(usual.classes ?? 2);
  const line = (i: number): string => {
    const k = whole(random, classes);
    return `${row(random, k, i).join()},class${k}\n`;
  };
  await replaceFiles(async (write) => {
    await write(path, `${header},class\n`);
    for (let done = 0; done < rows; done += 100) await write(path, range(100).map((i) => line(done + i)).join(""));
  });
  return path;
}
