// The options of logistic regression, and which of them go together.
import * as v from "valibot";
import { splitPairs } from "../../core/lists.ts";
import { is, isRecord, obeys, oneOf, type Rule, rule, type Rules, withHelp } from "../../core/options.ts";
import { DECISION_RULES } from "../decision/options.ts";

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
  reference: withHelp(A_REFERENCE, "NAME=LABEL", "the label that a column's others are compared with"),
  interactions: withHelp(COLUMN_PAIRS, "A:B", "pairs of columns whose products get weights too"),
  missing: oneOf("mean", "drop"),
};
