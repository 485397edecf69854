// From the options and a fitted model to its decision rule, and that rule in words.
import { ArgumentError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import type { Task } from "../../core/task.ts";
import { formatNumber, percent, probabilityText, quote, sentences } from "../../core/text.ts";
import { sum } from "../../math/vectors.ts";
import { calibrated, type Decision, orderedClasses, thresholdOf } from "../../predict/decision.ts";
import type { Recipe } from "../../recipe/recipe.ts";
import { presentClasses } from "../../recipe/tally.ts";
import type { Fitted } from "../contract/kind.ts";
import { learnCalibration } from "./calibration.ts";
import { thresholdFor } from "./goal.ts";
import type { HeldOut } from "./held_out.ts";
import {
  costMatrix,
  type DecisionOptions,
  type Goal,
  hasRule,
  namedClass,
  needsHeldOutRows,
  plainCosts,
} from "./options.ts";

/** A recipe with its positive class. Labels that the options name are checked here, before any training. */
export function withPositive(recipe: Recipe, options: DecisionOptions): Recipe {
  if (recipe.classes.length < 2) return recipe;
  if (options.costs) costMatrix(options.costs, recipe.classes);
  const positive = namedClass(options, recipe.classes);
  return positive === undefined ? recipe : { ...recipe, positive };
}

function costsFor(
  { costs, balanced }: DecisionOptions,
  { recipe, classWeights }: Fitted<unknown>,
): Float64Array | undefined {
  if (costs) return costMatrix(costs, recipe.classes);
  const evenShare = sum(classWeights) / presentClasses({ classWeights }).length;
  return balanced
    ? plainCosts(classWeights.length, (k) => classWeights[k] > 0 ? evenShare / classWeights[k] : 1)
    : undefined;
}

/** `holdOut` is called if the rule needs held-out rows. */
export function* learnDecision(
  options: DecisionOptions,
  fitted: Fitted<unknown>,
  holdOut: () => Task<HeldOut>,
  reporter: Reporter,
): Task<Decision | undefined> {
  const { goal, calibrate } = options;
  if (!hasRule(options) && !calibrate) return undefined;
  const ordered = orderedClasses(fitted.recipe, fitted);
  if (ordered.length > 2 && (goal || options.threshold !== undefined)) {
    throw new ArgumentError(
      `A ${
        goal ? "goal" : "threshold"
      } needs two classes, and there are ${ordered.length}. For more, use costs or balanced.`,
    );
  }
  const costs = costsFor(options, fitted);
  if (!needsHeldOutRows(options)) return { costs, threshold: options.threshold };
  const held = yield* holdOut();
  const calibration = calibrate ? learnCalibration(held, fitted) : undefined;
  const correct = (logs: Float64Array): Float64Array =>
    calibration ? calibrated(logs, calibration, fitted.classWeights) : logs;
  const corrected = { ...held, logs: correct(held.logs), ownLogs: correct(held.ownLogs) };
  return {
    calibration,
    costs,
    threshold: goal ? thresholdFor(goal, corrected, ordered, costs, reporter) : options.threshold,
  };
}

function goalText(goal: Goal): string {
  if (typeof goal === "string") return goal === "f1" ? "the best F1" : "the least cost";
  return "recall" in goal
    ? `a recall of at least ${percent(goal.recall)}`
    : `a precision of at least ${percent(goal.precision)}`;
}

/** Undefined for the plain rule. */
export function describeDecision({ goal, balanced }: DecisionOptions, fitted: Fitted<unknown>): string | undefined {
  const { decision, recipe } = fitted;
  if (!decision) return undefined;
  const calibrationNote = decision.calibration && "Its probabilities are calibrated on held-out rows.";
  const threshold = thresholdOf(fitted);
  if (decision.threshold === undefined && !decision.costs) return calibrationNote;
  if (threshold === undefined) {
    return sentences(
      calibrationNote,
      `It predicts the class of least expected cost${balanced ? ", with every class counting alike" : ""}.`,
    );
  }
  const [negative, positive] = orderedClasses(recipe, fitted).map((k) => quote(recipe.classes[k]));
  const costsText = `missing a ${positive} costs ${
    formatNumber((1 - threshold) / threshold, 3)
  } times as much as flagging a ${negative}`;
  const reason = goal
    ? `, which was chosen on held-out rows for ${goalText(goal)}`
    : decision.threshold !== undefined
    ? ""
    : balanced
    ? ", so that both classes count alike"
    : `, since ${costsText}`;
  return sentences(
    calibrationNote,
    `It predicts ${positive} where that has a probability above ${probabilityText(threshold)}${reason}.`,
  );
}
