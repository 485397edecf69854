// How a user asks for a decision rule.
import * as v from "valibot";
import { ArgumentError } from "../../core/errors.ts";
import { splitPairs } from "../../core/lists.ts";
import { is, isRecord, obeys, type Rule, rule, type Rules } from "../../core/options.ts";
import { listOf, quote } from "../../core/text.ts";
import { rowOf } from "../../math/vectors.ts";
import { labelFinder } from "../../schema/apply/labels.ts";

/**
 * What mistakes cost. `{ Yes: 5 }` makes missing a Yes cost 5, and `{ Yes: { No: 5 } }` taking a Yes for a No. Other
 * mistakes cost 1. An array has a row for each actual class, with the cost of predicting each.
 */
export type Costs =
  | Readonly<Record<string, number | Readonly<Record<string, number>>>>
  | readonly (readonly number[])[];

/** What to choose the threshold for: the best F1, the least cost, or a least precision or recall. */
export type Goal = "f1" | "cost" | { precision: number } | { recall: number };

/** How a model gets from its probabilities to a class. By default it takes the likeliest. */
export interface DecisionOptions {
  /** The class of interest, for thresholds, curves, weights and odds. By default the one that `costs` name, or else the second of two. */
  positive?: string | number | boolean;
  /** Predicts the positive class where its probability is above this. */
  threshold?: number;
  /** Predicts the class whose expected cost is least. Beside a `threshold` or a `goal`, they only judge the result. */
  costs?: Costs;
  /** The same, where each class's mistakes cost in inverse proportion to its rows. */
  balanced?: boolean;
  /** Chooses the threshold on rows that are held out inside training. */
  goal?: Goal;
  /** Corrects the probabilities on such rows, so that of the rows given 30%, about 30% are in the class. */
  calibrate?: boolean;
}

/** Typed text such as Yes=5,No=1. The value is the number after a name's last equals sign. */
function namedNumbers(text: string): Record<string, number> | undefined {
  const pairs = splitPairs(text, "=", (_name, value) => !value.includes("="));
  return pairs && Object.fromEntries(pairs.map(([name, value]) => [name, Number(value)]));
}

function isCosts(value: unknown): boolean {
  const isCost = (cost: unknown): boolean => obeys(is.nonNegative, cost);
  if (Array.isArray(value)) return value.every((row) => Array.isArray(row) && row.every(isCost));
  return isRecord(value) &&
    Object.values(value).every((own) => isCost(own) || (isRecord(own) && Object.values(own).every(isCost)));
}

const A_LEVEL = v.pipe(v.number(), v.gtValue(0), v.maxValue(1));

export const A_COSTS: Rule = {
  ...rule("costs of 0 or more by class, such as { Yes: 5 } (typed as Yes=5), or a matrix of them", isCosts),
  fromText: namedNumbers,
};

export const DECISION_RULES: Rules = {
  positive: { expected: "a class", schema: v.union([v.string(), v.number(), v.boolean()]), fromText: String },
  threshold: is.share,
  costs: A_COSTS,
  balanced: is.flag,
  goal: {
    expected: '"f1", "cost", or a least precision or recall from 0 to 1, such as { recall: 0.8 } (typed as recall=0.8)',
    schema: v.union([
      v.picklist(["f1", "cost"]),
      v.strictObject({ precision: A_LEVEL }),
      v.strictObject({ recall: A_LEVEL }),
    ]),
    fromText: namedNumbers,
  },
  calibrate: is.flag,
};

/** Whether the options say how to choose a class. */
export function hasRule({ threshold, costs, balanced, goal }: DecisionOptions): boolean {
  return threshold !== undefined || Boolean(costs || balanced || goal);
}

export function needsHeldOutRows({ goal, calibrate }: DecisionOptions): boolean {
  return Boolean(goal || calibrate);
}

/** Throws if the options ask for two rules. */
export function checkOneRule({ threshold, costs, balanced, goal }: DecisionOptions): void {
  if (goal === "cost" && !costs && !balanced) throw new ArgumentError('The goal "cost" needs costs, or balanced.');
  // Costs decide only where nothing else does, and otherwise they judge the rule.
  const given = Object.entries({
    threshold: threshold !== undefined,
    balanced,
    goal: goal === "cost" ? !balanced : goal,
  });
  const rules = given.filter(([, value]) => value).map(([name]) => name);
  const [first, second] = costs && balanced ? ["costs", "balanced"] : rules;
  if (second) throw new ArgumentError(`Give ${first} or ${second}, not both: each decides when a class is predicted.`);
}

/**
 * The place of the class that the user is interested in, if they have named one. Costs name one of two classes: the one
 * that they list or, if they list both, the dearer to miss.
 */
export function namedClass({ positive, costs }: DecisionOptions, classes: readonly string[]): number | undefined {
  if (positive !== undefined) return classNamed("positive", positive, classes);
  if (!costs || Array.isArray(costs) || classes.length !== 2) return undefined;
  const listed = Object.keys(costs).map((label) => classNamed("costs", label, classes));
  const [, missingFirst, missingSecond] = costMatrix(costs, classes);
  return listed.length === 1 ? listed[0] : missingFirst > missingSecond ? 0 : 1;
}

/** The place of a class that an option names. */
export function classNamed(option: string, label: unknown, classes: readonly string[]): number {
  const k = labelFinder(classes)(String(label));
  if (k >= 0) return k;
  throw new ArgumentError(
    `${option}: there is no class ${quote(String(label))}. The classes are ${listOf(classes, 20)}.`,
  );
}

/** A row for each actual class. `ofMissing` gives what each mistake in a row costs. */
export function plainCosts(K: number, ofMissing: (k: number) => number = () => 1): Float64Array {
  return new Float64Array(K * K).map((_, at) => at % (K + 1) === 0 ? 0 : ofMissing(Math.floor(at / K)));
}

export function costMatrix(costs: Costs, classes: readonly string[]): Float64Array {
  const K = classes.length;
  const matrix = plainCosts(K);
  if (Array.isArray(costs)) {
    if (costs.length !== K || costs.some((row) => row.length !== K)) {
      throw new ArgumentError(`costs: the matrix needs ${K} rows of ${K}, for ${listOf(classes, 20)}.`);
    }
    matrix.set(costs.flat());
  } else {
    for (const [label, own] of Object.entries(costs)) {
      const k = classNamed("costs", label, classes);
      if (typeof own === "number") rowOf(matrix, k, K).fill(own).fill(0, k, k + 1);
      else {for (const [other, cost] of Object.entries(own)) {
          matrix[k * K + classNamed("costs", other, classes)] = cost as number;
        }}
    }
  }
  const wrongWay = classes.find((_, k) => rowOf(matrix, k, K).some((cost) => cost < matrix[k * K + k]));
  if (wrongWay !== undefined) {
    throw new ArgumentError(`costs: being right about ${quote(wrongWay)} would cost more than being wrong.`);
  }
  if (matrix.every((cost, at) => cost === matrix[at - at % K])) {
    throw new ArgumentError("costs: no mistake costs more than being right.");
  }
  return matrix;
}
