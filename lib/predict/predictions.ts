// From class scores to classes and probabilities, the same way for every model.
import { blocksOf } from "../core/row_blocks.ts";
import { exponentiate, logSigmoid, normaliseLogs } from "../math/probability.ts";
import { sum } from "../math/vectors.ts";
import { type Batch, sliceBatch } from "../recipe/batch.ts";
import { presentClasses } from "../recipe/tally.ts";
import { calibrated, orderedClasses, utilities } from "./decision.ts";
import { type Predictor, sharesOf } from "./predictor.ts";
import type { ScoreBlock, Scoring } from "./score_function.ts";
import type { Share } from "./terms.ts";

/** Scores this close differ by the order of their additions alone, and are a tie. */
export const TIE = 1e-12;
/** A decision needs the probabilities, which are worked out for about this many bytes of rows at a time. */
const BLOCK_BYTES = 2 ** 23;

/** The class with the highest score, and of equal ones the earliest. */
function chooseClasses({ first, rows, pitch, scores }: ScoreBlock, present: Uint16Array, chosen: Uint16Array): void {
  const bars = new Float64Array(rows).fill(-Infinity);
  for (let i = 0; i < present.length; i++) {
    const k = present[i];
    for (let row = 0; row < rows; row++) {
      const score = scores[k * pitch + row];
      if (score > bars[row]) {
        chosen[first + row] = k;
        bars[row] = score + TIE * Math.abs(score);
      }
    }
  }
}

/** Log probabilities from scores, which it may overwrite. A row that is impossible in every class gets the classes' shares. */
export function logProbabilitiesOf({ link, classWeights, decision }: Predictor, logs: Float64Array): Float64Array {
  const count = logs.length / classWeights.length;
  if (link === "one against all") {
    for (let at = 0; at < logs.length; at++) logs[at] = logSigmoid(logs[at]);
  }
  normaliseLogs(logs, count);
  const total = sum(classWeights);
  for (let row = 0; row < count; row++) {
    if (Number.isNaN(logs[row])) classWeights.forEach((weight, k) => logs[k * count + row] = Math.log(weight / total));
  }
  return decision?.calibration ? calibrated(logs, decision.calibration, classWeights) : logs;
}

/**
 * What a model says of some rows. Nothing is kept, so with many classes a caller can ask for a run of rows at a time.
 * Results for each class lie one class after another.
 * @internal
 */
export class Predictions {
  readonly rows: number;
  readonly #predictor: Predictor;
  readonly #batch: Batch;
  readonly #scoring: Scoring;

  constructor(predictor: Predictor, batch: Batch, scoring: Scoring) {
    this.rows = batch.rows;
    this.#predictor = predictor;
    this.#batch = batch;
    this.#scoring = scoring;
  }

  #score(batch: Batch, visit: (block: ScoreBlock) => void): void {
    this.#scoring(this.#predictor.score, batch, visit);
  }

  /** Each row's class. A row that is impossible in every class gets the commonest. */
  codes(): Uint16Array {
    const { classWeights, decision, encoding } = this.#predictor;
    const present = Uint16Array.from(presentClasses(this.#predictor));
    const chosen = new Uint16Array(this.rows).fill(classWeights.indexOf(Math.max(...classWeights)));
    if (!decision) {
      this.#score(this.#batch, (block) => chooseClasses(block, present, chosen));
      return chosen;
    }
    const K = classWeights.length;
    const ordered = orderedClasses(encoding.recipe, this.#predictor);
    for (const [first, end] of blocksOf(this.rows, 8 * K, BLOCK_BYTES)) {
      const scores = utilities(this.probabilities(first, end), decision, ordered, K);
      chooseClasses({ first, rows: end - first, pitch: end - first, scores }, Uint16Array.from(ordered), chosen);
    }
    return chosen;
  }

  labels(): string[] {
    const { classes } = this.#predictor.encoding.recipe;
    const codes = this.codes();
    const labels = new Array<string>(codes.length);
    for (let row = 0; row < codes.length; row++) labels[row] = classes[codes[row]];
    return labels;
  }

  /** A class without training rows scores minus infinity. */
  scores(from = 0, to = this.rows): Float64Array {
    const count = to - from;
    const present = presentClasses(this.#predictor);
    const all = new Float64Array(this.#predictor.classWeights.length * count).fill(-Infinity);
    this.#score(sliceBatch(this.#batch, from, to), ({ first, rows, pitch, scores }) => {
      for (const k of present) all.set(scores.subarray(k * pitch, k * pitch + rows), k * count + first);
    });
    return all;
  }

  logProbabilities(from = 0, to = this.rows): Float64Array {
    return logProbabilitiesOf(this.#predictor, this.scores(from, to));
  }

  probabilities(from = 0, to = this.rows): Float64Array {
    return exponentiate(this.logProbabilities(from, to));
  }

  /** The shares of the only row's scores. */
  shares(): Share[] {
    return sharesOf(this.#predictor, this.#batch);
  }
}
