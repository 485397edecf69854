// From class scores to classes and probabilities, the same way for every model.
import type { Batch } from "../../data/schema.ts";
import { normaliseLogs } from "../../math/probability.ts";
import { rowOf } from "../../math/vectors.ts";
import type { Statistics } from "./statistics.ts";

/**
 * The scores of `rows` rows from row `first` on. Class k's begin at `k * stride`.
 * @internal
 */
export interface ScoreBlock {
  first: number;
  rows: number;
  stride: number;
  scores: Float64Array;
}

/**
 * One line of an explanation: what a feature, or a word of it, adds to each class's score.
 * @internal
 */
export interface Share {
  /** The feature, or what the score starts from. */
  feature: string;
  /** The word, for a bag of words. */
  word?: string;
  /** One amount per class. */
  amounts: Float64Array;
}

/**
 * A trained model's one score function, and the same sum taken apart.
 * @internal
 */
export interface Scoring {
  score(batch: Batch, emit: (block: ScoreBlock) => void): void;
  /** For a batch of one row. The first share is the one that no feature gives. */
  explain(batch: Batch): Share[];
  /** Turns a score into the logarithm of an unnormalised probability, if it is not that already. */
  link?: (score: number) => number;
}

/** Scores this close differ by the order of their additions alone, and are a tie. */
const TIE = 1e-12;

function chooseClasses({ first, rows, stride, scores }: ScoreBlock, present: Uint16Array, chosen: Uint16Array): void {
  for (let row = 0; row < rows; row++) {
    let best = chosen[first + row], bar = -Infinity;
    for (let i = 0; i < present.length; i++) {
      const score = scores[present[i] * stride + row];
      if (score > bar) {
        best = present[i];
        bar = score + TIE * Math.abs(score);
      }
    }
    chosen[first + row] = best;
  }
}

/**
 * What a model says of some rows. Each result is worked out when it is first read.
 * @internal
 */
export class Predictions {
  readonly #scoring: Scoring;
  readonly #statistics: Statistics;
  readonly #batch: Batch;
  #logProbabilities: Float64Array | undefined;

  constructor(scoring: Scoring, statistics: Statistics, batch: Batch) {
    this.#scoring = scoring;
    this.#statistics = statistics;
    this.#batch = batch;
  }

  /** Each row's class. Ties go to the earlier class; a row that is impossible in every class gets the commonest. */
  codes(): Uint16Array {
    const { totals } = this.#statistics, present = Uint16Array.from(this.#statistics.present);
    const chosen = new Uint16Array(this.#batch.rows).fill(totals.indexOf(Math.max(...totals)));
    this.#scoring.score(this.#batch, (block) => chooseClasses(block, present, chosen));
    return chosen;
  }

  /** One class after another. A class without training rows scores minus infinity. */
  scores(): Float64Array {
    const { totals, present } = this.#statistics, total = this.#batch.rows;
    const all = new Float64Array(totals.length * total).fill(-Infinity);
    this.#scoring.score(this.#batch, ({ first, rows, stride, scores }) => {
      for (const k of present) all.set(scores.subarray(k * stride, k * stride + rows), k * total + first);
    });
    return all;
  }

  /** One class after another. A row that is impossible in every class gets the classes' shares of the training rows. */
  logProbabilities(): Float64Array {
    if (this.#logProbabilities) return this.#logProbabilities;
    const { link } = this.#scoring, { totals, total } = this.#statistics, { rows } = this.#batch;
    const logs = normaliseLogs(link ? this.scores().map(link) : this.scores(), rows);
    for (let row = 0; row < rows; row++) {
      if (Number.isNaN(logs[row])) totals.forEach((weight, k) => logs[k * rows + row] = Math.log(weight / total));
    }
    return this.#logProbabilities = logs;
  }

  /** A column for each class. */
  probabilities(): Float64Array[] {
    const logs = this.logProbabilities();
    return Array.from(this.#statistics.totals, (_, k) => rowOf(logs, k, this.#batch.rows).map(Math.exp));
  }

  /** The shares of the only row's scores. */
  shares(): Share[] {
    const [start, ...rest] = this.#scoring.explain(this.#batch), { totals } = this.#statistics;
    return [{ ...start, amounts: start.amounts.map((amount, k) => totals[k] > 0 ? amount : -Infinity) }, ...rest];
  }
}
