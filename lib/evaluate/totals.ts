import { range, rowOf } from "../math/vectors.ts";
import { logProbabilityOf, type Outcomes, type Threshold } from "./outcomes.ts";

/**
 * The part of an evaluation that adds up over chunks of rows.
 * @internal
 */
export interface TestTotals {
  readonly classes: readonly string[];
  /** How many of them are the model's. */
  readonly known: number;
  readonly confusion: number[][];
  readonly unlabelled: number;
  /** As the outcomes have them. */
  readonly thresholds?: readonly Threshold[];
  /** The summed log-loss. */
  loss(): number;
}

/** As in scikit-learn, so that one sure and wrong row does not make the mean infinite. */
export const LEAST_LOG_PROBABILITY: number = Math.log(Number.EPSILON);

function summedLoss(outcomes: Outcomes): number {
  const { actual, classes, data: { parts: { weights } } } = outcomes;
  const logs = logProbabilityOf(outcomes, actual);
  let loss = 0;
  for (let row = 0; row < actual.length; row++) {
    if (actual[row] < classes.length) loss -= (weights?.[row] ?? 1) * Math.max(logs[row], LEAST_LOG_PROBABILITY);
  }
  return loss;
}

export function totalsOf(outcomes: Outcomes): TestTotals {
  const { classes, actual, predicted, data: { parts: { weights } } } = outcomes;
  const count = classes.length;
  const cells = new Float64Array(count * count);
  let unlabelled = 0;
  for (let row = 0; row < actual.length; row++) {
    if (actual[row] === count) unlabelled++;
    else cells[actual[row] * count + predicted[row]] += weights ? weights[row] : 1;
  }
  const confusion = range(count).map((k) => Array.from(rowOf(cells, k, count)));
  let loss: number | undefined;
  const { known, thresholds } = outcomes;
  return { classes, known, thresholds, confusion, unlabelled, loss: () => loss ??= summedLoss(outcomes) };
}

/** Adds up the scorecards of chunks, and holds on to none of their rows. */
export class TotalsSum implements TestTotals {
  readonly classes: string[] = [];
  readonly confusion: number[][] = [];
  known = 0;
  unlabelled = 0;
  thresholds: readonly Threshold[] | undefined;
  #loss: number;

  /** Without `withLoss`, no probability is ever worked out. */
  constructor(withLoss: boolean) {
    this.#loss = withLoss ? 0 : NaN;
  }

  #placeOf(label: string): number {
    if (!this.classes.includes(label)) {
      this.classes.push(label);
      for (const row of this.confusion) row.push(0);
      this.confusion.push(this.classes.map(() => 0));
    }
    return this.classes.indexOf(label);
  }

  add(chunk: TestTotals): void {
    const places = chunk.classes.map((label) => this.#placeOf(label));
    chunk.confusion.forEach((row, i) => row.forEach((count, j) => this.confusion[places[i]][places[j]] += count));
    this.known = chunk.known;
    this.thresholds = chunk.thresholds;
    this.unlabelled += chunk.unlabelled;
    if (!Number.isNaN(this.#loss)) this.#loss += chunk.loss();
  }

  loss(): number {
    return this.#loss;
  }
}
