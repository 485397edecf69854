// What a model has to beat: one answer for every row, with the classes' shares as its probabilities.
import type { Task } from "../core/task.ts";
import { weighCodes } from "../data/columns.ts";
import { eachChunk, headerOf, type Rows } from "../data/rows.ts";
import { addScaled, columnOf, dot, greatest } from "../math/vectors.ts";
import type { DecisionSetting } from "./decision_setting.ts";
import { constantPredictions, type Outcomes } from "./outcomes.ts";
import type { Criterion } from "./paired.ts";

export function* classWeightsOf(rows: Rows): Task<Float64Array> {
  const count = headerOf(rows).Y.labels.length;
  const totals = new Float64Array(count);
  yield* eachChunk(
    rows,
    (chunk) => void addScaled(totals, 1, weighCodes(chunk.Y.field.column, count, chunk.parts.weights)),
  );
  return totals;
}

/** The best single answer: the cheapest, or for an F1 the positive class, or else the commonest. */
export function bestGuess(
  classWeights: Float64Array,
  { positive, costs }: DecisionSetting,
  criterion: Criterion,
): number {
  if (criterion === "f1" && positive !== undefined) return positive;
  const count = classWeights.length;
  const utilities = costs ? classWeights.map((_, k) => -dot(classWeights, columnOf(costs, k, count))) : classWeights;
  return greatest(utilities, 1)[0];
}

/** The outcomes of always giving class `k`, on the rows of some other outcomes. */
export function guessedOutcomes(outcomes: Outcomes, classWeights: Float64Array, k: number): Outcomes {
  return { ...outcomes, ...constantPredictions(classWeights, outcomes.data.length, k), thresholds: undefined };
}
