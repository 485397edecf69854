// Probabilities of training rows from models that were not trained on them.
import { ClasslabError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import type { Task } from "../../core/task.ts";
import { type Dataset, takeRows } from "../../data/dataset.ts";
import { changedRows, eachChunk, type Rows } from "../../data/rows.ts";
import { scrambled } from "../../math/random.ts";
import { rowOf, sum } from "../../math/vectors.ts";
import { RemoteRows } from "../../passes/executors.ts";
import type { Totals } from "../../recipe/tally.ts";
import { TooFewClassesError } from "../contract/fitting.ts";

/** One batch of held-out rows, or all of them. */
export interface HeldOut {
  /** Log probabilities, one class after another. */
  readonly logs: Float64Array;
  readonly classes: ArrayLike<number>;
  readonly weights: Float64Array;
}

/** A model's log probabilities of some rows. */
export type LogProbabilitiesOf = (rows: Dataset) => Float64Array;

const FOLDS = 5;
/** Beyond this many rows, or rows times classes, one fold of about that size is held out. */
const ENOUGH = { rows: 100_000, cells: 2e6 };

/** A function from each chunk in turn to the places of its rows in and out of a fold. Each class's rows are dealt like cards. */
function dealer(
  folds: number,
  fold: number,
): (chunk: Dataset, first: number) => { inside: number[]; outside: number[] } {
  let dealt: number[] = [];
  return (chunk, first) => {
    if (first === 0) dealt = [];
    const { column: classes, attribute: { values } } = chunk.Y.field;
    const places = { inside: [] as number[], outside: [] as number[] };
    classes.forEach((k, row) => {
      if (k === values.length) return;
      const turn = dealt[k] = (dealt[k] ?? k) + 1;
      // Each round starts at a random fold, lest a file's own pattern fall in step with the dealing.
      const shift = Math.floor(folds * scrambled(Math.floor(turn / folds) + 1));
      places[(turn + shift) % folds === fold ? "inside" : "outside"].push(row);
    });
    return places;
  };
}

function joined(parts: readonly HeldOut[], K: number): HeldOut {
  const rows = sum(parts.map(({ weights }) => weights.length));
  const whole = { logs: new Float64Array(rows * K), classes: new Uint16Array(rows), weights: new Float64Array(rows) };
  let first = 0;
  for (const { logs, classes, weights } of parts) {
    for (let k = 0; k < K; k++) whole.logs.set(rowOf(logs, k, weights.length), k * rows + first);
    whole.classes.set(classes, first);
    whole.weights.set(weights, first);
    first += weights.length;
  }
  return whole;
}

/** `learn` trains a model on some rows. A fold that leaves it only one class is passed over. */
export function* holdOutRows(
  all: Rows,
  { rows, classWeights }: Totals,
  learn: (rows: Rows) => Task<LogProbabilitiesOf>,
  reporter: Reporter,
): Task<HeldOut> {
  const K = classWeights.length;
  const enough = Math.min(ENOUGH.rows, ENOUGH.cells / K);
  const folds = Math.max(FOLDS, Math.ceil(rows / enough));
  const parts: HeldOut[] = [];
  for (let fold = 0; fold < (rows > enough ? 1 : folds); fold++) {
    reporter.progress("held-out rows");
    const remote = all instanceof RemoteRows ? all.split(folds, fold, 0) : undefined;
    const deal = remote ? dealer(1, 0) : dealer(folds, fold);
    let probe: LogProbabilitiesOf;
    try {
      probe = yield* learn(
        remote?.outside ?? changedRows(all, (chunk, first) => takeRows(chunk, deal(chunk, first).outside)),
      );
    } catch (error) {
      if (error instanceof TooFewClassesError) continue;
      throw error;
    }
    yield* eachChunk(remote?.inside ?? all, (chunk, first) => {
      const held = takeRows(chunk, deal(chunk, first).inside);
      parts.push({
        logs: probe(held),
        classes: held.Y.field.column,
        weights: held.parts.weights ?? new Float64Array(held.length).fill(1),
      });
    });
  }
  const whole = joined(parts, K);
  if (new Set(Array.from(whole.classes)).size >= 2) return whole;
  throw new ClasslabError(
    "There are too few rows to hold some out, as calibrate and goal do. At least two classes need 2 rows each.",
  );
}
