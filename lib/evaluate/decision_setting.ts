// Which class is of interest and what mistakes cost, in terms of an evaluation's classes.
import { rowOf } from "../math/vectors.ts";
import { costMatrix, type DecisionOptions, namedClass, plainCosts } from "../models/decision/options.ts";

/** @internal */
export interface DecisionSetting {
  /** The place of the positive class, if there is one. */
  readonly positive?: number;
  /** A row for each actual class, with the cost of predicting each. */
  readonly costs?: Float64Array;
}

/** The first `known` of `classes` are the model's. A mistake about any other costs 1. */
export function decisionSetting(
  { positive, costs }: DecisionOptions,
  classes: readonly string[],
  known: number,
): DecisionSetting {
  const own = classes.slice(0, known);
  const usual = classes.length === 2 ? 1 : undefined;
  const named = { positive: namedClass({ positive, costs }, own) ?? usual };
  if (!costs) return named;
  const given = costMatrix(costs, own);
  const all = plainCosts(classes.length);
  for (let k = 0; k < known; k++) all.set(rowOf(given, k, known), k * classes.length);
  return { ...named, costs: all };
}
