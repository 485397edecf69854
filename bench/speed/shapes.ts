// Where the workloads are written, and how a run's seed and size change them.

import { mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Random, seededRandom } from "../../mod.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", default: "" },
    quick: { type: "boolean", default: false },
    rounds: { type: "string" },
    seed: { type: "string", default: "1" },
  },
});

export const RUN = {
  only: new RegExp(values.only, "i"),
  isQuick: values.quick,
  rounds: Number(values.rounds ?? (values.quick ? 1 : 3)),
  seed: Number(values.seed),
  files: positionals,
};

export const FOLDER: string = join(tmpdir(), "classlab-bench", `seed${RUN.seed}${RUN.isQuick ? "-quick" : ""}`);
mkdirSync(FOLDER, { recursive: true });

/** A workload's own random numbers, and a function that moves a count by up to a third. Seed 1 leaves counts alone. */
export function shaping(): { random: Random; varied(count: number): number } {
  const random = seededRandom(RUN.seed);
  const varied = (count: number): number =>
    RUN.seed === 1 || count <= 2 ? count : Math.round(count * (2 + 2 * random.uniform()) / 3);
  return { random, varied };
}

/** Rows are written in hundreds. The quick form has a twentieth of them. */
export function rowCount(rows: number): number {
  return 100 * Math.ceil(rows / (RUN.isQuick ? 2000 : 100));
}
