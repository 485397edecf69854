// From scores to probabilities and a class, in SQL. lib/predict/predictions.ts and decision.ts are the originals.
import { GREATEST_LOG_ODDS, orderedClasses } from "../predict/decision.ts";
import { TIE } from "../predict/predictions.ts";
import type { Predictor } from "../predict/predictor.ts";
import { presentClasses } from "../recipe/tally.ts";
import type { SqlInputs } from "./inputs.ts";
import type { Query } from "./query.ts";
import { IMPOSSIBLE, scoreColumn } from "./scores.ts";
import { greatestSql, sumSql } from "./syntax.ts";

/** PostgreSQL takes a result that vanishes for an error, so below this e^x is written as 0. */
const LEAST_EXPONENT = -700;

export interface Softmax {
  /** Each score less the greatest, so that nothing overflows. */
  readonly offsets: readonly string[];
  /** e^offset */
  readonly odds: readonly string[];
  readonly total: string;
}

export function softmaxSql(query: Query, scores: readonly string[], leastExponent = LEAST_EXPONENT): Softmax {
  const top = query.column("top", greatestSql(scores));
  const offsets = scores.map((score) => `(${score} - ${top})`);
  const odds = offsets.map((offset) =>
    query.column("odds", `CASE WHEN ${offset} < ${leastExponent} THEN 0 ELSE exp(${offset}) END`)
  );
  return { offsets, odds, total: query.column("total", sumSql(odds)) };
}

/** ln(1 / (1 + e^-z)) */
function logSigmoidSql(query: Query, z: string): string {
  return query.column("log sigmoid", `least(${z}, 0) - ln(1 + exp(-least(abs(${z}), ${-LEAST_EXPONENT})))`);
}

/** A row that is impossible in every class gets the classes' shares. */
function withFallback(query: Query, scores: readonly string[], shares: readonly number[]): string[] {
  const isImpossible = `${query.column("top", greatestSql(scores))} < ${query.number(IMPOSSIBLE / 1e10)}`;
  return scores.map((score, i) =>
    query.column("score", `CASE WHEN ${isImpossible} THEN ${query.number(Math.log(shares[i]))} ELSE ${score} END`)
  );
}

function calibratedScores(
  query: Query,
  { offsets, odds }: Softmax,
  biases: readonly number[],
  weights: Float64Array,
): string[] {
  return offsets.map((offset, i) => {
    const rest = `(${sumSql(odds.toSpliced(i, 1))})`;
    const logOdds = query.column(
      "log odds",
      `CASE WHEN ${rest} = 0 THEN ${GREATEST_LOG_ODDS} ELSE ${offset} - ln(${rest}) END`,
    );
    const z = query.column("log odds held", query.within(logOdds, -GREATEST_LOG_ODDS, GREATEST_LOG_ODDS));
    const asinh = `sign(${z}) * ln(abs(${z}) + sqrt(${z} * ${z} + 1))`;
    const terms = [z, asinh, `tanh(${z} / 2)`].map((basis, i) => `${query.number(weights[i])} * ${basis}`);
    return query.column("calibrated", sumSql([query.number(biases[i]), ...terms]));
  });
}

/** The first class whose merit is the highest, or as good as that. */
function chooser(query: Query, classes: readonly number[], utilities: readonly string[]): Verdict["choose"] {
  const best = query.column("top", greatestSql(utilities));
  const bar = `${best} - ${query.number(TIE)} * abs(${best})`;
  return (resultOf) => {
    const branches = classes.slice(0, -1).map((k, i) => `WHEN ${utilities[i]} >= ${bar} THEN ${resultOf(k)}`);
    return `CASE ${branches.join("\n    ")}\n    ELSE ${resultOf(classes.at(-1)!)} END`;
  };
}

/** Expressions over a query's columns. A class without training rows has no logarithm. */
export interface Verdict {
  probabilityOf(k: number): string;
  logProbabilityOf(k: number): string | undefined;
  /** What stands for the class that is predicted. */
  choose(resultOf: (k: number) => string): string;
}

export function verdictSql(inputs: SqlInputs, predictor: Predictor): Verdict {
  const { query, recipe } = inputs;
  const { classWeights, decision, link, score } = predictor;
  const present = presentClasses(predictor);
  let scores = present.map((k) => scoreColumn(inputs, predictor, k));
  const canRuleOut = score.additive?.terms.some((term) => "table" in term && term.table.includes(-Infinity));
  if (canRuleOut) scores = withFallback(query, scores, present.map((k) => classWeights[k]));

  let softmax = softmaxSql(query, link === "one against all" ? scores.map((z) => logSigmoidSql(query, z)) : scores);
  if (decision?.calibration) {
    const { biases, weights } = decision.calibration;
    softmax = softmaxSql(query, calibratedScores(query, softmax, present.map((k) => biases[k]), weights));
  }
  const { offsets, odds, total } = softmax;
  const probabilityOf = (k: number): string =>
    present.includes(k) ? `${odds[present.indexOf(k)]} / ${total}` : query.number(0);
  const logProbabilityOf = (k: number): string | undefined =>
    present.includes(k) ? `${offsets[present.indexOf(k)]} - ln(${total})` : undefined;
  if (!decision) return { probabilityOf, logProbabilityOf, choose: chooser(query, present, scores) };

  const { threshold, costs } = decision;
  const ordered = orderedClasses(recipe, predictor);
  const savingOf = (k: number): string =>
    sumSql(
      ordered.map((actual) => `${query.number(-costs![actual * classWeights.length + k])} * ${probabilityOf(actual)}`),
    );
  const meritOf = (k: number): string => {
    if (threshold !== undefined) return k === ordered[0] ? query.number(threshold) : probabilityOf(k);
    return costs ? savingOf(k) : probabilityOf(k);
  };
  const utilities = ordered.map((k) => query.column(`merit ${recipe.classes[k]}`, meritOf(k)));
  return { probabilityOf, logProbabilityOf, choose: chooser(query, ordered, utilities) };
}
