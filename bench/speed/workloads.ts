// Seeded ARFF files, written once into a folder and then reused.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Random } from "../../lib/math/random.ts";
import { range } from "../../lib/math/vectors.ts";
import { replaceFiles } from "../../lib/node/replace.ts";
import { FOLDER, rowCount, shaping } from "./shapes.ts";

interface Workload {
  rows: number;
  columns: number;
  classes: number;
  /** The attribute declarations, and a function that makes the row of a class. */
  design(random: Random, classes: number, columns: number): [attributes: string[], row: (k: number) => string];
}

const nominal: Workload["design"] = (random, classes, columns) => {
  const labels = range(columns).map((j) => range(3 + j % 6).map((v) => `val${v}`));
  // Each class draws a feature's label from a deck of its own.
  const decks = range(classes).map(() =>
    labels.map((values) => values.flatMap((value) => Array(2 + Math.floor(6 * random.uniform())).fill(value)))
  );
  return [
    labels.map((values, j) => `f${j} {${values}}`),
    (k) => `${decks[k].map((deck) => deck[Math.floor(random.uniform() * deck.length)])},class${k}`,
  ];
};

const numeric: Workload["design"] = (random, classes, columns) => {
  const means = range(classes).map(() => range(columns).map(() => 0.12 * random.normal()));
  const row = (k: number): string => {
    let noise = random.normal(); // Each feature's noise has correlation 0.8 with the one before.
    return `${means[k].map((mean) => (mean + (noise = 0.8 * noise + 0.6 * random.normal())).toFixed(6))},class${k}`;
  };
  return [range(columns).map((j) => `x${j} numeric`), row];
};

const documents: Workload["design"] = (random, _classes, words) => {
  const row = (k: number): string => {
    const counts = new Map<number, number>();
    for (let token = 0; token < 200; token++) {
      // Zipf's law. One word in twenty is shifted by the class.
      const word = (Math.floor(words ** random.uniform()) - 1 + (random.uniform() < 0.05 ? 997 * k : 0)) % words;
      counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    return `{${[...counts].sort(([a], [b]) => a - b).map((entry) => entry.join(" "))},${words} class${k}}`;
  };
  return [range(words).map((j) => `w${j} numeric`), row];
};

const WORKLOADS = {
  A: { rows: 1_000_000, columns: 20, classes: 5, design: nominal },
  B2: { rows: 200_000, columns: 50, classes: 2, design: numeric },
  B10: { rows: 200_000, columns: 50, classes: 10, design: numeric },
  C: { rows: 20_000, columns: 50_000, classes: 20, design: documents },
  K: { rows: 100_000, columns: 20, classes: 1000, design: numeric },
} satisfies Record<string, Workload>;

/** The path of a workload with `times` its usual rows. */
export async function workload(name: keyof typeof WORKLOADS, times = 1): Promise<string> {
  const path = join(FOLDER, `${name}x${times}.arff`);
  if (existsSync(path)) return path;
  console.error(`Writing ${path}`);
  const { random, varied } = shaping();
  const usual = WORKLOADS[name];
  const wanted = rowCount(varied(usual.rows));
  const classes = Math.min(1000, varied(usual.classes));
  // In a class of under 30 rows, our variances have a floor that the peer's lack.
  const rows = Math.max(wanted, 100 * Math.ceil(classes / 2));
  const [attributes, row] = usual.design(random, classes, varied(usual.columns));
  const declarations = [...attributes, `class {${range(classes).map((k) => `class${k}`)}}`];
  await replaceFiles(async (write) => {
    await write(path, `@relation ${name}\n${declarations.map((line) => `@attribute ${line}\n`).join("")}@data\n`);
    for (let done = 0; done < rows * times; done += 100) {
      await write(path, range(100).map(() => `${row(Math.floor(random.uniform() * classes))}\n`).join(""));
    }
  });
  return path;
}
