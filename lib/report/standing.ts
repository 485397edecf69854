// How a model stands against guessing, on the rows that it was tested on.
import type { Dataset } from "../data/dataset.ts";
import type { Comparison } from "../evaluate/comparison.ts";
import { Evaluation } from "../evaluate/evaluation.ts";
import { bestGuess, guessedOutcomes } from "../evaluate/guessing.ts";
import { type Candidate, type Criterion, isAhead, Jackknife } from "../evaluate/paired.ts";
import { totalsOf } from "../evaluate/totals.ts";
import { range, sum } from "../math/vectors.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { hasRule } from "../models/decision/options.ts";
import { presentClasses } from "../recipe/tally.ts";

/**
 * What a report is about.
 * @internal
 */
export interface TestedModel {
  /** Trained on `train`. */
  readonly model: Classifier;
  readonly train: Dataset;
  readonly result: Evaluation;
  readonly comparison?: Comparison;
}

/** A model, which need not be trained if it was cross-validated, and how it did. */
export type Judged = Pick<TestedModel, "model" | "result" | "comparison">;

export interface Standing {
  /** The class to speak of: the one that the model's options are about, or else the rarer of two. */
  readonly focus?: string;
  /** The best single answer, and how it does. */
  readonly guess: string;
  readonly guessing: Evaluation;
  /** What the model's answers are judged by. */
  readonly criterion: Criterion;
  /** Whether they are better than guessing, or worse, by more than chance. */
  readonly answersBetter: boolean;
  readonly answersWorse: boolean;
  /** Whether its answers, or at least the order of its probabilities, are better than guessing. */
  readonly knowsSomething: boolean;
}

/** In standard errors. */
const SURE_LEAD = 6;

function focusOf({ result, model: { options } }: Judged, classWeights: Float64Array): string | undefined {
  const present = presentClasses({ classWeights });
  if (options.positive !== undefined || hasRule(options) || result.setting.costs) {
    return result.positive ?? (present.length === 2 ? result.classes[present[1]] : undefined);
  }
  if (present.length !== 2) return result.positive;
  const usual = present.includes(result.setting.positive!) ? result.setting.positive! : present[1];
  const other = present.find((k) => k !== usual)!;
  return result.classes[usual === present[1] && classWeights[other] < classWeights[usual] ? other : usual];
}

/** With costs, those. Another rule gives up accuracy on purpose, for the sake of a rare class. */
function criterionFor({ model, result }: Judged): Criterion {
  return result.setting.costs ? "cost" : hasRule(model.options) ? "balancedAccuracy" : "accuracy";
}

/** The weights of the training rows' classes, which in cross-validation are the tested rows. */
function trainingClasses({ model, result }: Judged): Float64Array {
  return model.isTrained ? model.fitted.classWeights : Float64Array.from(result.confusion, sum);
}

function guessFor(judged: Judged): number {
  const { confusion, setting } = judged.result;
  const weights = Float64Array.from(confusion, (_, k) => trainingClasses(judged)[k] ?? 0);
  return bestGuess(weights, setting, criterionFor(judged));
}

/**
 * The model's lead over guessing, in standard errors, as if the rows were independent. It needs only the confusion
 * matrix, since a row's cell there says both what the model's answer lost and what the guess would have.
 */
export function leadOverGuessing(judged: Judged): number {
  const { confusion, total, setting: { costs } } = judged.result;
  const guess = guessFor(judged);
  const isBalanced = criterionFor(judged) === "balancedAccuracy";
  let gain = 0;
  let squares = 0;
  confusion.forEach((counts, actual) => {
    const weight = isBalanced ? total / sum(counts) : 1;
    const lossOf = (k: number): number => costs ? costs[actual * counts.length + k] : weight * Number(k !== actual);
    counts.forEach((count, predicted) => {
      if (count === 0) return;
      gain += count * (lossOf(guess) - lossOf(predicted));
      squares += count * (lossOf(guess) - lossOf(predicted)) ** 2;
    });
  });
  return gain / Math.sqrt(Math.max(0, squares - gain ** 2 / total)) || 0;
}

/** Whether the lead is beyond doubt, so that the slower jackknife can be spared. Groups and weights would widen its error. */
export function isSurelyAhead(judged: Judged): boolean {
  const { groups, data } = judged.result.outcomes;
  return !groups && !data.parts.weights && leadOverGuessing(judged) > SURE_LEAD;
}

/** For a result that has its rows. */
export function standingOf(judged: Judged): Standing {
  const { result } = judged;
  const { outcomes, classes, setting } = result;
  const classWeights = trainingClasses(judged);
  const criterion = criterionFor(judged);
  const k = guessFor(judged);
  const known = range(outcomes.known);
  const costs = setting.costs &&
    known.map((actual) => known.map((other) => setting.costs![actual * classes.length + other]));
  const standard = { positive: result.positive, costs };
  const guessed = guessedOutcomes(outcomes, classWeights, k);
  const guessing = new Evaluation("Guessing", result.method, totalsOf(guessed), standard, guessed);
  const facts = { focus: focusOf(judged, classWeights), guess: classes[k], guessing, criterion };
  if (isSurelyAhead(judged)) return { ...facts, answersBetter: true, answersWorse: false, knowsSomething: true };

  const candidates = (by: Criterion): Candidate[] =>
    [result, guessing].map((each) => ({
      result: each,
      figures: new Jackknife(by, standard).add(each.outcomes).figures(),
    }));
  const [own, other] = candidates(criterion);
  const answersBetter = isAhead(own, other, criterion);
  const ordersBetter = (): boolean => {
    const [own, other] = candidates("auc");
    return isAhead(own, other, "auc");
  };
  return {
    ...facts,
    answersBetter,
    answersWorse: isAhead(other, own, criterion),
    knowsSomething: answersBetter || ordersBetter(),
  };
}
