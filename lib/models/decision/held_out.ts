// Probabilities of training rows from models that were not trained on them.
import { ClasslabError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import type { Task } from "../../core/task.ts";
import { Dataset, takeRows } from "../../data/dataset.ts";
import { innerFolds } from "../../data/keyed_folds.ts";
import { changedRows, eachChunk, type Rows } from "../../data/rows.ts";
import { scrambled } from "../../math/random.ts";
import { indicesWhere, range, rowOf, sum } from "../../math/vectors.ts";
import { RemoteRows } from "../../passes/executors.ts";
import type { Totals } from "../../recipe/tally.ts";
import { TooFewClassesError } from "../contract/fitting.ts";

/** One batch of held-out rows, or all of them. */
export interface HeldOut {
  /** Log probabilities, one class after another. */
  readonly logs: Float64Array;
  /** The same from the model of all the rows, which has seen them. */
  readonly ownLogs: Float64Array;
  readonly classes: ArrayLike<number>;
  readonly weights: Float64Array;
}

/** A model's log probabilities of some rows. */
export type LogProbabilitiesOf = (rows: Dataset) => Float64Array;

/** For each chunk in turn, the places of the rows that a fold tests, and of those that it trains on. */
type Dealer = (chunk: Dataset, first: number) => { inside: number[]; outside: number[] };

const FOLDS = 5;
/** Beyond this many rows, or rows times classes, one fold of about that size is held out. */
const ENOUGH = { rows: 100_000, cells: 2e6 };

/** Each class's rows are dealt like cards. */
function dealer(folds: number, fold: number): Dealer {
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

/** Folds that follow a table's groups and time. */
function keyedDealers(table: Dataset, count: number): Dealer[] {
  const { rows } = table.parts;
  const { column: classes, attribute: { values } } = table.Y.field;
  const folds = innerFolds(table, count);
  const { foldOf, trainsOn } = folds;
  const labelled = indicesWhere(rows, (row) => classes[row] < values.length);
  // The last come first, since by time they are most like the rows to come.
  return range(folds.count).reverse().map((fold) => () => ({
    inside: labelled.filter((row) => foldOf(row) === fold),
    outside: labelled.filter((row) => trainsOn(fold, row)),
  }));
}

function joined(parts: readonly HeldOut[], K: number): HeldOut {
  const rows = sum(parts.map(({ weights }) => weights.length));
  const logs = new Float64Array(rows * K);
  const ownLogs = new Float64Array(rows * K);
  const classes = new Uint16Array(rows);
  const weights = new Float64Array(rows);
  let first = 0;
  for (const part of parts) {
    const count = part.weights.length;
    for (let k = 0; k < K; k++) {
      logs.set(rowOf(part.logs, k, count), k * rows + first);
      ownLogs.set(rowOf(part.ownLogs, k, count), k * rows + first);
    }
    classes.set(part.classes, first);
    weights.set(part.weights, first);
    first += count;
  }
  return { logs, ownLogs, classes, weights };
}

/** `learn` trains a model on some rows, and `own` is that of all. A fold that leaves only one class is passed over. */
export function* holdOutRows(
  all: Rows,
  { rows, classWeights }: Totals,
  learn: (rows: Rows) => Task<LogProbabilitiesOf>,
  own: LogProbabilitiesOf,
  reporter: Reporter,
): Task<HeldOut> {
  const K = classWeights.length;
  const enough = Math.min(ENOUGH.rows, ENOUGH.cells / K);
  const folds = Math.max(FOLDS, Math.ceil(rows / enough));
  const dealers = all instanceof Dataset && all.parts.keys
    ? keyedDealers(all, folds)
    : range(folds).map((fold) => dealer(folds, fold));
  const parts: HeldOut[] = [];
  for (let fold = 0; fold < (rows > enough ? 1 : dealers.length); fold++) {
    reporter.progress("held-out rows");
    const remote = all instanceof RemoteRows ? all.split(folds, fold, 0) : undefined;
    const deal = remote ? dealer(1, 0) : dealers[fold];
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
        ownLogs: own(held),
        classes: held.Y.field.column,
        weights: held.parts.weights ?? new Float64Array(held.length).fill(1),
      });
    });
  }
  const whole = joined(parts, K);
  if (new Set(Array.from(whole.classes)).size >= 2) return whole;
  throw new ClasslabError(
    "There are too few rows to hold some out, as calibrate and goal do. At least two classes need 2 rows each, in different groups if there are groups.",
  );
}
