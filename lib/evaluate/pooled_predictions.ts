import { firstAtLeast } from "../math/vectors.ts";
import { canKeepProbabilities, type RowPredictions } from "./outcomes.ts";

/** The predictions on all of a chunk's rows, from those of each fold on its own. */
export class PooledPredictions {
  readonly #predicted: Uint16Array;
  readonly #classCount: number;
  /** All the log probabilities or, if they are too many to keep, what can work them out. */
  readonly #logs: Float64Array | undefined;
  readonly #folds: { places: readonly number[]; predictions: RowPredictions }[] = [];

  constructor(rows: number, classCount: number) {
    this.#predicted = new Uint16Array(rows);
    this.#classCount = classCount;
    this.#logs = canKeepProbabilities(rows, classCount) ? new Float64Array(rows * classCount) : undefined;
  }

  add(places: readonly number[], predictions: RowPredictions): void {
    places.forEach((row, i) => this.#predicted[row] = predictions.predicted[i]);
    if (this.#logs) this.#copy(this.#logs, 0, this.#predicted.length, places, predictions);
    else this.#folds.push({ places, predictions });
  }

  /** Copies one fold's log probabilities of the rows from `from` up to `to`. */
  #copy(logs: Float64Array, from: number, to: number, places: readonly number[], predictions: RowPredictions): void {
    const start = firstAtLeast(places, from);
    const count = firstAtLeast(places, to) - start;
    const own = predictions.logProbabilities(start, start + count);
    for (let k = 0; k < this.#classCount; k++) {
      for (let i = 0; i < count; i++) logs[k * (to - from) + places[start + i] - from] = own[k * count + i];
    }
  }

  get predictions(): RowPredictions {
    const logProbabilities = (from: number, to: number): Float64Array => {
      // Where all are kept, callers ask for all the rows at once.
      if (this.#logs) return this.#logs;
      const logs = new Float64Array((to - from) * this.#classCount);
      for (const { places, predictions } of this.#folds) this.#copy(logs, from, to, places, predictions);
      return logs;
    };
    return { predicted: this.#predicted, logProbabilities };
  }
}
