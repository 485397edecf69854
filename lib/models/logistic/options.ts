// The options of logistic regression, and which of them go together.
import * as v from "valibot";
import { ArgumentError } from "../../core/errors.ts";
import { splitPairs } from "../../core/lists.ts";
import { is, isRecord, obeys, oneOf, type Rule, rule, type Rules, withHelp } from "../../core/options.ts";
import { finder } from "../../core/spelling.ts";
import { quote } from "../../core/text.ts";
import type { ModelOptions } from "../contract/kind.ts";
import { DECISION_RULES } from "../decision/options.ts";
import { checkRestrictions, RESTRICTION_RULES } from "../selection/restrictions.ts";
import type { LogisticSettings } from "./fit.ts";

const A_PENALTY: Rule = {
  expected: `${is.nonNegative.expected}, or "auto"`,
  schema: v.union([is.nonNegative.schema, v.literal("auto")]),
};

const A_REFERENCE: Rule = {
  ...rule(
    'a label for each of some columns, such as { plan: "Basic" } (typed as plan=Basic)',
    (value) => isRecord(value) && Object.values(value).every((label) => obeys(DECISION_RULES.positive, label)),
  ),
  fromText(text, placeOf): object | undefined {
    const pairs = splitPairs(text, "=", (name) => placeOf(name) >= 0);
    return pairs && Object.fromEntries(pairs);
  },
};

export const COLUMN_PAIRS: Rule = {
  expected: 'pairs of column names, such as [["age", "sex"]] (typed as age:sex)',
  schema: v.array(v.strictTuple([v.string(), v.string()])),
  fromText: (text, placeOf) => splitPairs(text, ":", (first, second) => placeOf(first) >= 0 && placeOf(second) >= 0),
};

export const LOGISTIC_RULES: Rules = {
  eta: is.positive,
  maxIterations: withHelp(is.count, "N", "with eta: the most passes (100)"),
  tolerance: withHelp(is.nonNegative, "N", "with eta: stop when the weights change by less than this (0.0001)"),
  l2: withHelp(A_PENALTY, "N", "the penalty on the squared weights (1); 0 for none, or auto to learn it"),
  l1: withHelp(A_PENALTY, "N", "the lasso's penalty, which sets weights to 0; or auto to choose it by folds"),
  ...RESTRICTION_RULES,
  reference: withHelp(A_REFERENCE, "NAME=LABEL", "the label that a column's others are compared with"),
  interactions: withHelp(COLUMN_PAIRS, "A:B", "pairs of columns whose products get weights too"),
  missing: oneOf("mean", "drop"),
};

/** Throws if two options contradict each other. */
export function checkLogisticOptions(options: LogisticSettings & ModelOptions): void {
  const { eta, l1, l2, monotone = {}, interactions = [] } = options;
  const isGiven = (name: string): boolean => name in options;
  const ofOptimum = ["l2", "l1", "monotone"].find(isGiven);
  if (eta !== undefined && ofOptimum) {
    const lacks = ofOptimum === "monotone" ? "bounds" : "penalty";
    throw new ArgumentError(`Give eta or ${ofOptimum}, not both: the lab's gradient ascent has no ${lacks}.`);
  }
  const ofAscent = ["maxIterations", "tolerance"].find(isGiven);
  if (ofAscent && eta === undefined) {
    throw new ArgumentError(`${ofAscent} belongs to the lab's gradient ascent, so it needs eta.`);
  }
  if (l1 && l2 === "auto") throw new ArgumentError('With l1, l2 must be a number, not "auto".');
  const findMonotone = finder(Object.keys(monotone));
  const undone = interactions.flat().find((name) => findMonotone(name) >= 0);
  if (undone !== undefined) {
    throw new ArgumentError(
      `${
        quote(undone)
      } is monotone and in an interaction, whose product could move the other way. The additive model can do both.`,
    );
  }
  checkRestrictions(options);
}

/** Why a model with these options has no standard errors or tests, as the end of a sentence. Undefined if it has them. */
export function whyNoInference({ l1, l2, maxFeatures, monotone }: LogisticSettings): string | undefined {
  if (l1 || maxFeatures) {
    return "are not given for weights that were selected on the same rows, where they would be too sure";
  }
  if (monotone) return "are not given for weights that are held within bounds";
  return l2 === 0 ? undefined : "need l2: 0";
}
