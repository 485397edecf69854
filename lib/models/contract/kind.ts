// What a kind of model is, apart from how it is trained. Opening a model file and predicting need no more.
import type { Schema } from "../../core/stored.ts";
import type { Folds } from "../../data/folds.ts";
import type { Decision } from "../../predict/decision.ts";
import type { Link, Predictor } from "../../predict/predictor.ts";
import { type ScoreFormula, scoreFunction } from "../../predict/score_function.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { Profile, TestRecord } from "../../recipe/profile.ts";
import type { Columns } from "../../recipe/reader.ts";
import type { Recipe } from "../../recipe/recipe.ts";
import type { Totals } from "../../recipe/tally.ts";
import type { DecisionOptions } from "../decision/options.ts";

/** Options that every model takes. */
export interface ModelOptions extends DecisionOptions {
  /** With "counts", the numeric columns are the word counts of one bag of words. */
  numeric?: "measurements" | "counts";
  /** More features, each made from other columns by an expression, such as `{ share: "debt / income" }`. */
  derive?: Readonly<Record<string, string>>;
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
  readonly profile?: Profile;
  /** In place of the profile: some training rows, from which it is made when it is first wanted. No file holds them. */
  readonly sample?: Columns;
  readonly tested?: TestRecord;
}

/**
 * What training may start from.
 * @internal
 */
export interface Start<F extends Fitted<unknown>> {
  /** For `update`: the model so far, whose rows count too. */
  readonly earlier?: F;
  /** The parameters that much the same rows gave. They change the time taken, and not the result. */
  readonly warmStart?: F["parameters"];
  /** For a fit that chooses a setting by cross-validation: the folds of its rows. */
  readonly folds?: Folds;
  /** Whether the model is only one fold's, which needs no profile and no check for leaks. */
  readonly isFold?: boolean;
}

/** @internal */
export interface ModelKind<Parameters = unknown> {
  /** The subcommand, the folder of its labels in capitals, and the name in model files. */
  readonly command: string;
  readonly title: string;
  /** The option that the command line takes after the data. */
  readonly argument?: string;
  /** Whether it is a card to print. Such a model takes only two classes, and no words. */
  readonly isCard?: boolean;
  /** Whether words keep their raw counts, instead of ln(1 + count). */
  readonly rawCounts?: boolean;
  /** Whether it learns from counts and sums alone, so that those of some rows and of others add up to those of both. */
  readonly hasSummableStatistics?: boolean;
  /** Whether training is quicker from the parameters that much the same rows gave. */
  readonly takesWarmStart?: boolean;
  /** The parameters that fit this recipe, as a model file holds them. */
  schema(encoding: Encoding, totals: Totals): Schema<Parameters>;
  /** How the parameters score a row. */
  formula(fitted: Fitted<Parameters>, encoding: Encoding): ScoreFormula;
  /** "softmax", unless this says otherwise. */
  link?(parameters: Parameters): Link;
}

export function predictorOf<Parameters>(
  kind: ModelKind<Parameters>,
  fitted: Fitted<Parameters>,
  encoding: Encoding,
): Predictor {
  return {
    encoding,
    classWeights: fitted.classWeights,
    score: scoreFunction(kind.formula(fitted, encoding), encoding),
    link: kind.link?.(fitted.parameters) ?? "softmax",
    decision: fitted.decision,
  };
}
