import { setThreads } from "classlab";
import { helpersFor } from "../../lib/core/threads/pool.ts";
import { HELP } from "../../lib/core/threads/team.ts";

const MOST_TRIES = 100;

/** The result of a run of `work` in which helpers did some pieces. With one thread, of any run. */
export async function withThreads(count, work) {
  setThreads(count);
  helpersFor(Infinity, 0);
  try {
    for (let attempt = 0; attempt < MOST_TRIES; attempt++) {
      const before = HELP.pieces;
      const result = await work();
      if (count === 1 || HELP.pieces > before) return result;
    }
    throw new Error("No helper took part.");
  } finally {
    setThreads();
  }
}

/** A script that trains until a helper takes part, and then prints that. `team` is the module that counts their pieces. */
export const helpedScript = (team) => `
import { Dataset, LogisticRegression, seededRandom, setThreads } from "classlab";
import { HELP } from "${team}";
const { normal } = seededRandom(1);
const rows = Dataset.from(Array.from({ length: 100_000 }, () => ({ a: normal(), b: normal(), c: normal(), y: normal() > 0 })));
setThreads(2);
for (let round = 0; round < 100 && HELP.pieces === 0; round++) new LogisticRegression({ eta: 1e-6, tolerance: 0 }).train(rows);
console.log(HELP.pieces > 0 ? "helped" : "alone");
`;
