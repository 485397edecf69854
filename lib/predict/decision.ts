// What comes after the scores: correcting the probabilities, and choosing a class by them.
import * as v from "valibot";
import { numbers, type Schema, SHARE } from "../core/stored.ts";
import { logOddsOf, normaliseLogs } from "../math/probability.ts";
import { addScaled, rowOf } from "../math/vectors.ts";
import type { Recipe } from "../recipe/recipe.ts";
import { presentClasses, type Totals } from "../recipe/tally.ts";

/** A class's new score is its bias plus `weights` times basis functions of its log-odds. Each of those rises, so order is kept. */
export interface Calibration {
  readonly weights: Float64Array;
  readonly biases: Float64Array;
}

/**
 * With neither a threshold nor costs, the likeliest class is chosen.
 * @internal
 */
export interface Decision {
  readonly calibration?: Calibration;
  /** Of two classes, the positive one is chosen where its probability is above this. It goes before the costs. */
  readonly threshold?: number;
  /** A row for each actual class, with the cost of predicting each class. The least expected cost is chosen. */
  readonly costs?: Float64Array;
}

export const CALIBRATION_BASIS_SIZE = 3;
/** Log-odds are held within this, since a model may rule a class out. */
export const GREATEST_LOG_ODDS = 500;

/** The log-odds themselves, which suit a model that is about right; and two that level off, for one that is too sure. */
export function calibrationBasis(which: number, logOdds: number): number {
  const z = Math.max(-GREATEST_LOG_ODDS, Math.min(GREATEST_LOG_ODDS, logOdds));
  return which === 0 ? z : which === 1 ? Math.asinh(z) : Math.tanh(z / 2);
}

/** Log probabilities, one class after another, as they are after calibration. */
export function calibrated(
  logs: Float64Array,
  { weights, biases }: Calibration,
  classWeights: Float64Array,
): Float64Array {
  const rows = logs.length / biases.length;
  const scores = new Float64Array(logs.length).fill(-Infinity);
  for (const k of presentClasses({ classWeights })) {
    for (let row = 0; row < rows; row++) {
      const logOdds = logOddsOf(logs, rows, row, k);
      let score = biases[k];
      for (let which = 0; which < CALIBRATION_BASIS_SIZE; which++) {
        score += weights[which] * calibrationBasis(which, logOdds);
      }
      scores[k * rows + row] = score;
    }
  }
  return normaliseLogs(scores, rows);
}

/** The classes that have rows. Of two, the positive one comes second. */
export function orderedClasses({ positive }: Pick<Recipe, "positive">, totals: Pick<Totals, "classWeights">): number[] {
  const present = presentClasses(totals);
  return present.length === 2 && present[0] === positive ? present.reverse() : present;
}

/** For each class and row, how good a choice it is under a decision, from its probabilities. The highest is chosen. */
export function utilities(
  probabilities: Float64Array,
  { threshold, costs }: Decision,
  ordered: readonly number[],
  K: number,
): Float64Array {
  const rows = probabilities.length / K;
  if (threshold !== undefined) {
    return probabilities.fill(threshold, ordered[0] * rows, (ordered[0] + 1) * rows);
  }
  if (!costs) return probabilities;
  // The expected cost of predicting k is the sum over actual classes of P(actual) * cost[actual][k].
  const savings = new Float64Array(probabilities.length);
  for (const k of ordered) {
    for (const actual of ordered) {
      addScaled(rowOf(savings, k, rows), -costs[actual * K + k], rowOf(probabilities, actual, rows));
    }
  }
  return savings;
}

/** The probability of the second of two classes above which it is the cheaper to predict. */
export function thresholdOfCosts(costs: Float64Array, [negative, positive]: readonly number[]): number {
  const K = Math.sqrt(costs.length);
  const ofAlarm = costs[negative * K + positive] - costs[negative * K + negative];
  const ofMiss = costs[positive * K + negative] - costs[positive * K + positive];
  return ofAlarm / (ofAlarm + ofMiss);
}

/** The class that the recipe names, or else the second of two. */
export function positiveOf(recipe: Recipe, totals: Pick<Totals, "classWeights">): string | undefined {
  const ordered = orderedClasses(recipe, totals);
  return recipe.classes[recipe.positive ?? (ordered.length === 2 ? ordered[1] : NaN)];
}

/** For two classes, the probability of the positive one above which it is predicted. */
export function thresholdOf(
  { recipe, classWeights, decision }: { recipe: Recipe; classWeights: Float64Array; decision?: Decision },
): number | undefined {
  const ordered = orderedClasses(recipe, { classWeights });
  if (ordered.length !== 2) return undefined;
  return decision?.threshold ?? (decision?.costs ? thresholdOfCosts(decision.costs, ordered) : 0.5);
}

export function decisionSchema(totals: Totals): Schema<Decision> {
  const K = totals.classWeights.length;
  return v.strictObject({
    calibration: v.optional(v.strictObject({ weights: numbers(CALIBRATION_BASIS_SIZE, 0), biases: numbers(K) })),
    threshold: v.optional(
      presentClasses(totals).length === 2 ? SHARE : v.never("Expected no threshold, which needs two classes"),
    ),
    costs: v.optional(numbers(K * K, 0)),
  });
}
