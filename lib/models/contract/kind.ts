// What a kind of model is, apart from how it is trained. Opening a model file and predicting need no more.
import { oneOf, type Rules } from "../../core/options.ts";
import type { Schema } from "../../core/stored.ts";
import type { Decision } from "../../predict/decision.ts";
import type { Link, Predictor, ScoreFunction } from "../../predict/predictor.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { Recipe } from "../../recipe/recipe.ts";
import type { Totals } from "../../recipe/tally.ts";
import { DECISION_RULES, type DecisionOptions } from "../decision/options.ts";

/** Options that every model takes. */
export interface ModelOptions extends DecisionOptions {
  /** With "counts", the numeric columns are the word counts of one bag of words. */
  numeric?: "measurements" | "counts";
}

/**
 * All that training learns, as plain data. A model file holds it.
 * @internal
 */
export interface Fitted<Parameters> extends Totals {
  readonly recipe: Recipe;
  readonly parameters: Parameters;
  readonly decision?: Decision;
  /** How many rows were left out for a missing cell, if such rows were. */
  readonly incompleteRows?: number;
}

/** @internal */
export interface ModelKind<Parameters = unknown> {
  /** The subcommand, the folder of its labels in capitals, and the name in model files. */
  readonly command: string;
  readonly title: string;
  /** The model's own options. */
  readonly rules: Rules;
  /** The option that the command line takes after the data. */
  readonly argument?: string;
  /** Whether words keep their raw counts, instead of ln(1 + count). */
  readonly rawCounts?: boolean;
  /** The parameters that fit this recipe, as a model file holds them. */
  schema(encoding: Encoding, totals: Totals): Schema<Parameters>;
  /** The formula: how the parameters score a row. */
  scoreFunction(fitted: Fitted<Parameters>, encoding: Encoding): ScoreFunction;
  /** "softmax", unless this says otherwise. */
  link?(parameters: Parameters): Link;
}

export function optionRules({ rules }: ModelKind): Rules {
  return { ...rules, ...DECISION_RULES, numeric: oneOf("measurements", "counts") };
}

export function predictorOf<Parameters>(
  kind: ModelKind<Parameters>,
  fitted: Fitted<Parameters>,
  encoding: Encoding,
): Predictor {
  return {
    encoding,
    classWeights: fitted.classWeights,
    score: kind.scoreFunction(fitted, encoding),
    link: kind.link?.(fitted.parameters) ?? "softmax",
    decision: fitted.decision,
  };
}
