// The area under a class's ROC curve: the chance that one of its rows outranks one of the others, a tie counting half.
//
// In cross-validation, rows are compared only within their fold, and the folds' areas are averaged. Each fold has a
// model of its own, which learnt less of a class just where its test rows have more, so across folds even a constant
// would rank rows the wrong way round.
import { checkStop } from "../core/stop.ts";
import { gather } from "../data/columns.ts";
import { logOddsOf } from "../math/probability.ts";
import { firstAtLeast, pick } from "../math/vectors.ts";
import { meanOfDefined, ratio } from "./metrics.ts";
import { type Outcomes, probabilityBlocks, scoredRows, weightsAt } from "./outcomes.ts";

/** The rows of one class in one fold, sorted, against which the others are counted. */
class Contest {
  readonly #sorted: Float64Array;
  /** The weight of the rows from each place on. */
  readonly #weightFrom: Float64Array;
  #wins = 0;
  #rivalWeight = 0;

  constructor(logOdds: Float64Array, weights: Float64Array) {
    this.#sorted = logOdds.toSorted();
    const weightFrom = new Float64Array(logOdds.length + 1);
    logOdds.forEach((value, i) => weightFrom[firstAtLeast(this.#sorted, value)] += weights[i]);
    for (let place = logOdds.length - 1; place >= 0; place--) weightFrom[place] += weightFrom[place + 1];
    this.#weightFrom = weightFrom;
  }

  addRival(logOdds: number, weight: number): void {
    const place = firstAtLeast(this.#sorted, logOdds);
    // Equal rows have all their weight at the first of their places.
    const above = this.#weightFrom[this.#sorted[place] === logOdds ? place + 1 : place];
    const tied = this.#weightFrom[place] - above;
    this.#wins += weight * (above + tied / 2);
    this.#rivalWeight += weight;
  }

  get area(): number | undefined {
    return ratio(this.#wins, this.#weightFrom[0] * this.#rivalWeight);
  }
}

/**
 * Columns of log-odds, which still rank rows whose probabilities round to 1. Each function gives a column, and says for
 * each row of which class.
 */
export function logOddsColumns(outcomes: Outcomes, classOfs: readonly ((row: number) => number)[]): Float64Array[] {
  const columns = classOfs.map(() => new Float64Array(outcomes.actual.length));
  for (const { first, rows, logs } of probabilityBlocks(outcomes)) {
    classOfs.forEach((classOf, c) => {
      for (let i = 0; i < rows; i++) columns[c][first + i] = logOddsOf(logs, rows, i, classOf(first + i));
    });
  }
  return columns;
}

/** A contest for each class that has rows among these, by class. */
function contestsAmong(rows: readonly number[], outcomes: Outcomes, ownLogOdds: Float64Array): (Contest | undefined)[] {
  const byClass: number[][] = [];
  for (const row of rows) (byClass[outcomes.actual[row]] ??= []).push(row);
  return byClass.map((own) => new Contest(pick(ownLogOdds, own), weightsAt(outcomes, own)));
}

/** The share of the pairs, one from each, in which the first is higher. A tie counts half. Both are sorted in place. */
function shareOfWins(own: Float64Array, rivals: Float64Array): number | undefined {
  own.sort();
  rivals.sort();
  let wins = 0;
  for (let i = 0, below = 0, upTo = 0; i < own.length; i++) {
    while (below < rivals.length && rivals[below] < own[i]) below++;
    while (upTo < rivals.length && rivals[upTo] <= own[i]) upTo++;
    wins += (below + upTo) / 2;
  }
  return ratio(wins, own.length * rivals.length);
}

/** Two classes without weights need only one sort each, which on a million rows is six times as fast as contests. */
function twoClassArea(outcomes: Outcomes): number | undefined {
  const { actual } = outcomes;
  const logOdds = new Float64Array(actual.length);
  for (const { first, rows, logs } of probabilityBlocks(outcomes)) {
    for (let i = 0; i < rows; i++) logOdds[first + i] = logs[rows + i] - logs[i];
  }
  return meanOfDefined((outcomes.folds ?? [undefined]).map((places) => {
    const classes = places ? gather(actual, places) : actual;
    const scores = places ? pick(logOdds, places) : logOdds;
    const [rivals, own] = [0, 1].map((k) => {
      const chosen = new Float64Array(scores.length);
      let count = 0;
      for (let i = 0; i < scores.length; i++) if (classes[i] === k) chosen[count++] = scores[i];
      return chosen.subarray(0, count);
    });
    return shareOfWins(own, rivals);
  }));
}

/** Each class's area, in two passes over the probabilities. Undefined where no fold has rows both in and out of it. */
export function areasUnderRoc(outcomes: Outcomes): (number | undefined)[] {
  const { actual, classes, data: { parts: { weights } } } = outcomes;
  if (classes.length === 2 && outcomes.known === 2 && !weights) return Array(2).fill(twoClassArea(outcomes));
  const [ownLogOdds] = logOddsColumns(outcomes, [(row) => actual[row]]);
  const foldOf = new Int32Array(actual.length).fill(-1);
  const contests = scoredRows(outcomes).map((rows, fold) => {
    for (const row of rows) foldOf[row] = fold;
    return contestsAmong(rows, outcomes, ownLogOdds);
  });
  for (const { first, rows, logs } of probabilityBlocks(outcomes)) {
    for (let k = 0; k < classes.length; k++) {
      checkStop();
      for (let i = 0; i < rows; i++) {
        const row = first + i;
        if (foldOf[row] < 0 || actual[row] === k) continue;
        contests[foldOf[row]][k]?.addRival(logOddsOf(logs, rows, i, k), weights ? weights[row] : 1);
      }
    }
  }
  return classes.map((_, k) => meanOfDefined(contests.map((ofFold) => ofFold[k]?.area)));
}

/** Two classes have one area between them. More have the mean of theirs. */
export function meanArea(areas: readonly (number | undefined)[]): number | undefined {
  return areas.length === 2 ? areas[1] : meanOfDefined(areas);
}
