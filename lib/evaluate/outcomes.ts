// What a model said of each row beside what is true, before any figure is worked out.
import type { Codes } from "../data/columns.ts";
import type { Dataset } from "../data/dataset.ts";
import { range, sum } from "../math/vectors.ts";

/**
 * A class code for each row, and its log probabilities, one class after another.
 * @internal
 */
export interface Verdicts {
  predicted: Uint16Array;
  logProbabilities(): Float64Array;
}

/** @internal */
export interface Outcomes extends Verdicts {
  data: Dataset;
  /** The model's classes, then any that only these rows have. */
  classes: readonly string[];
  /** How many of `classes` are the model's. */
  known: number;
  /** One past the last class for a row without one. */
  actual: Codes;
  target: string;
}

/**
 * What adds up over chunks of rows.
 * @internal
 */
export interface Tally {
  classes: readonly string[];
  confusion: number[][];
  unlabelled: number;
  /** The summed log-loss. */
  loss(): number;
}

/** As in scikit-learn, so that one sure and wrong row does not make the mean infinite. */
const LEAST_LOG_PROBABILITY = Math.log(Number.EPSILON);

/** The outcomes on rows whose classes are the model's own, as they are in cross-validation. */
export function outcomesOf(data: Dataset, verdicts: Verdicts): Outcomes {
  const { column: actual, attribute: { name: target, values: classes } } = data.Y.field;
  return { ...verdicts, data, actual, target, classes, known: classes.length };
}

export function tallyOf({ classes, actual, predicted, data, logProbabilities }: Outcomes): Tally {
  const count = classes.length, { weights } = data.parts, cells = new Float64Array(count * count), rows = actual.length;
  let unlabelled = 0;
  for (let i = 0; i < rows; i++) {
    if (actual[i] === count) unlabelled++;
    else cells[actual[i] * count + predicted[i]] += weights ? weights[i] : 1;
  }
  const loss = (): number => {
    const logs = logProbabilities(),
      lossAt = (k: number, i: number): number => -Math.max(logs[k * rows + i] ?? -Infinity, LEAST_LOG_PROBABILITY);
    return sum(Float64Array.from(actual, (k, i) => k === count ? 0 : (weights?.[i] ?? 1) * lossAt(k, i)));
  };
  return {
    classes,
    unlabelled,
    loss,
    confusion: range(count).map((k) => Array.from(cells.subarray(k * count, (k + 1) * count))),
  };
}

/** The tally of both sets of rows. It holds on to neither, so the loss is worked out now or, without `withLoss`, never. */
export function addTallies(a: Tally | undefined, b: Tally, withLoss: boolean): Tally {
  const classes = [...new Set([...a?.classes ?? [], ...b.classes])],
    confusion = classes.map(() => classes.map(() => 0));
  for (const part of a ? [a, b] : [b]) {
    const places = part.classes.map((label) => classes.indexOf(label));
    part.confusion.forEach((row, i) => row.forEach((count, j) => confusion[places[i]][places[j]] += count));
  }
  const loss = withLoss ? (a?.loss() ?? 0) + b.loss() : NaN;
  return { classes, confusion, unlabelled: (a?.unlabelled ?? 0) + b.unlabelled, loss: constant(loss) };
}

/** A closure made in `addTallies` itself would keep its arguments alive. */
function constant(value: number): () => number {
  return () => value;
}
