// How a model stands against guessing, on the rows that it was tested on.
import type { Dataset } from "../data/dataset.ts";
import type { Comparison } from "../evaluate/comparison.ts";
import { decisionSetting } from "../evaluate/decision_setting.ts";
import { Evaluation } from "../evaluate/evaluation.ts";
import { bestGuess, guessedOutcomes } from "../evaluate/guessing.ts";
import { type Criterion, isAhead, Jackknife } from "../evaluate/paired.ts";
import { totalsOf } from "../evaluate/totals.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { hasRule } from "../models/decision/options.ts";
import { orderedClasses } from "../predict/decision.ts";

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

export interface Standing {
  /** The class to speak of: the one that the model's options are about, or else the rarer of two. */
  readonly focus?: string;
  /** The best single answer, and how it does. */
  readonly guess: string;
  readonly guessing: Evaluation;
  /** What the model's answers are judged by. */
  readonly criterion: Criterion;
  readonly answersBetter: boolean;
  /** Whether its answers, or at least the order of its probabilities, are better than guessing. */
  readonly knowsSomething: boolean;
}

function focusOf({ model, result }: TestedModel): string | undefined {
  const { positive, threshold, goal } = model.options;
  if (positive !== undefined || threshold !== undefined || goal) return model.positive;
  if (model.positive === undefined) return undefined;
  const { classWeights } = model.fitted;
  const [negative, usual] = orderedClasses(model.recipe, model.fitted);
  return result.classes[classWeights[negative] < classWeights[usual] ? negative : usual];
}

export function standingOf(tested: TestedModel): Standing {
  const { model: { options, classes, fitted: { classWeights } }, result } = tested;
  const { outcomes } = result;
  // A rule that is not about costs gives up accuracy on purpose, for the sake of a rare class.
  const criterion = options.costs ? "cost" : hasRule(options) ? "balancedAccuracy" : "accuracy";
  const k = bestGuess(classWeights, decisionSetting(options, classes, classes.length), criterion);
  const guessed = guessedOutcomes(outcomes, classWeights, k);
  const guessing = new Evaluation("Guessing", result.method, totalsOf(guessed), options, guessed);
  const isBetter = (by: Criterion): boolean => {
    const [own, other] = [result, guessing].map((each) => ({
      result: each,
      figures: new Jackknife(by, options).add(each.outcomes).figures(),
    }));
    return isAhead(own, other, by);
  };
  const answersBetter = isBetter(criterion);
  const knowsSomething = answersBetter || isBetter("auc");
  return { focus: focusOf(tested), guess: classes[k], guessing, criterion, answersBetter, knowsSomething };
}
