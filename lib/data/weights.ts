// A column as the rows' weights.
import type { Question } from "../schema/questions.ts";

export const WEIGHT_RULE = "Every row needs a weight of 0 or more.";

/** About the first row without a usable weight, if there is one. */
export function weightQuestions(column: string, weights: Float64Array, lineOf: (row: number) => number): Question[] {
  const row = weights.findIndex((weight) => !(weight >= 0 && weight < Infinity));
  if (row < 0) return [];
  const cell = { text: Number.isNaN(weights[row]) ? "" : String(weights[row]), line: lineOf(row) };
  return [{ column, cell, says: `which is no weight. ${WEIGHT_RULE}`, answers: [] }];
}
