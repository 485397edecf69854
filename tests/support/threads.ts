import { setThreads } from "classlab";
import { workersFor } from "../../lib/node/workers/pool.ts";
import { WORKER_COUNTS } from "../../lib/node/workers/scheduler.ts";

const MOST_TRIES = 100;

/** The result of a run of `work` in which helpers did some pieces. With one thread, of any run. */
export async function withThreads(count, work) {
  setThreads(count);
  workersFor(Infinity, 0);
  try {
    for (let attempt = 0; attempt < MOST_TRIES; attempt++) {
      const before = WORKER_COUNTS.pieces;
      const result = await work();
      if (count === 1 || WORKER_COUNTS.pieces > before) return result;
    }
    throw new Error("No helper took part.");
  } finally {
    setThreads();
  }
}

/** A script that trains until a helper takes part, and then prints that. `team` is the module that counts their pieces. */
export const workerScript = (team) => `
import { Dataset, LogisticRegression, seededRandom, setThreads } from "classlab";
import { WORKER_COUNTS } from "${team}";
const { normal } = seededRandom(1);
const rows = Dataset.from(Array.from({ length: 100_000 }, () => ({ a: normal(), b: normal(), c: normal(), y: normal() > 0 })));
setThreads(2);
for (let round = 0; round < 100 && WORKER_COUNTS.pieces === 0; round++) new LogisticRegression({ eta: 1e-6, tolerance: 0 }).train(rows);
console.log(WORKER_COUNTS.pieces > 0 ? "helped" : "alone");
`;
