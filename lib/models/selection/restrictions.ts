// The options that keep a model simple enough to be signed off, which logistic regression, the additive model and the card share.
import { ArgumentError } from "../../core/errors.ts";
import { is, type Rules, withHelp } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import type { Task } from "../../core/task.ts";
import type { Rows } from "../../data/rows.ts";
import { drive } from "../../passes/driver.ts";
import { executorFor } from "../../passes/executors.ts";
import { type Recipe, reopenRecipe, withSteps } from "../../recipe/recipe.ts";
import type { ModelOptions } from "../contract/kind.ts";
import { A_MONOTONE, checkMonotone } from "./monotone.ts";
import { selectFeatures } from "./select.ts";

/** Which features a model may use, and which way they may move it. */
export interface Restrictions {
  /** Keeps only the best so many columns, and fits them on their own. */
  maxFeatures?: number;
  /** For two classes: "up" where the positive one must never become less likely as a feature rises, and "down" for the reverse. */
  monotone?: Readonly<Record<string, "up" | "down">>;
}

export const RESTRICTION_RULES: Rules = {
  maxFeatures: withHelp(is.count, "N", "use only the best N columns"),
  monotone: A_MONOTONE,
};

export function checkRestrictions({ maxFeatures, monotone, numeric }: Restrictions & ModelOptions): void {
  if (numeric !== "counts" || (!maxFeatures && !monotone)) return;
  throw new ArgumentError(
    `${
      maxFeatures ? "maxFeatures" : "monotone"
    } is about whole columns, and counts are one bag of words. To choose among words, use l1.`,
  );
}

/** Checks the restrictions against a recipe, and gives it with only the chosen features. `paired` ones are always chosen. */
export function* restrictedRecipe(
  rows: Rows,
  recipe: Recipe,
  options: Restrictions & ModelOptions,
  { hasCurves, paired = [] }: { hasCurves: boolean; paired?: readonly number[] },
  reporter: Reporter,
): Task<Recipe> {
  const { maxFeatures: count = Infinity, monotone } = options;
  if (monotone) checkMonotone(recipe, options);
  const forced = [...new Set(paired)];
  if (forced.length > count) {
    throw new ArgumentError(
      `The pairs that are named have ${forced.length} features, and maxFeatures is only ${count}.`,
    );
  }
  if (recipe.steps.length <= count) return recipe;
  const selection = selectFeatures({ count, forced, hasCurves, monotone }, reporter);
  // The fit that follows reads the rows again, and says what there is to say of them.
  const chosen = yield* drive(selection, executorFor(rows, reopenRecipe(recipe), reporter.muted()));
  return withSteps(recipe, chosen.map((j) => recipe.steps[j]));
}
