// What a model keeps of its training rows, to compare later rows with. The shares of labels and of missing values are in
// the recipe's steps, and the rest is here.
import * as v from "valibot";
import { FINITE, inTurn, NOT_NEGATIVE, type Schema } from "../core/stored.ts";
import { rowOf } from "../math/vectors.ts";
import { HISTOGRAM, type Histogram } from "./histogram.ts";
import type { Recipe } from "./recipe.ts";
import type { NumbersStep, RecipeStep } from "./step.ts";

/** @internal */
export interface Profile {
  /** How many rows the histograms were counted on, as an effective sample size. */
  readonly rows: number;
  /** One for each step: null unless it reads a number. Dates have none, since later rows always have later dates. */
  readonly numbers: readonly (Histogram | null)[];
  /** Of the model's scores, as `scoresFrom` gives them. */
  readonly scores?: Histogram;
}

/**
 * How a model did on rows that it had not seen.
 * @internal
 */
export interface TestRecord {
  readonly method: string;
  readonly rows: number;
  readonly accuracy: number;
  readonly balancedAccuracy: number;
  readonly logLoss?: number;
  readonly auc?: number;
  readonly cost?: number;
  /** Of the positive class. */
  readonly recall?: number;
  readonly precision?: number;
}

export const TEST_RECORD: Schema<TestRecord> = v.strictObject({
  method: v.string(),
  rows: NOT_NEGATIVE,
  accuracy: NOT_NEGATIVE,
  balancedAccuracy: NOT_NEGATIVE,
  logLoss: v.optional(FINITE),
  auc: v.optional(NOT_NEGATIVE),
  cost: v.optional(NOT_NEGATIVE),
  recall: v.optional(NOT_NEGATIVE),
  precision: v.optional(NOT_NEGATIVE),
});

export function hasHistogram(step: RecipeStep): step is NumbersStep {
  return step.kind === "number";
}

export function profileSchema({ steps }: Recipe): Schema<Profile> {
  return v.strictObject({
    rows: NOT_NEGATIVE,
    numbers: inTurn<Histogram | null>(steps.map((step) => hasHistogram(step) ? HISTOGRAM : v.null())),
    scores: v.optional(HISTOGRAM),
  });
}

/**
 * Each row's score: its probability of the positive class or, without one, of its likeliest class. They are rounded, so
 * that rows that are alike fall in one bin whichever machine scores them.
 */
export function scoresFrom(logs: Float64Array, rows: number, positive: number | undefined): Float64Array {
  const chosen = rowOf(logs, positive ?? 0, rows).slice();
  if (positive === undefined) logs.forEach((log, at) => chosen[at % rows] = Math.max(chosen[at % rows], log));
  return chosen.map((log) => Math.fround(Math.exp(log)));
}
