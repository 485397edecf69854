// The opening of a report: a few plain sentences, for a reader who will go no further.
import type { Warning } from "../core/reporter.ts";
import { counted, formatNumber, grouped, percent, probabilityText, quote, sentences } from "../core/text.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { classFigures } from "../evaluate/metrics.ts";
import { CRITERIA, meritOf } from "../evaluate/paired.ts";
import { foldThresholdsNote } from "../evaluate/views.ts";
import { greatest } from "../math/vectors.ts";
import { featureNames } from "../recipe/recipe.ts";
import type { Judged, Standing, TestedModel } from "./standing.ts";

export function verdict({ comparison }: Judged, { answersBetter, answersWorse, knowsSomething }: Standing): string {
  if (answersBetter) return "The model does better than guessing.";
  if (knowsSomething) {
    const how = answersWorse ? "worse" : "no better";
    return `As it stands, the model does ${how} than guessing, though it tells likelier rows from others.`;
  }
  return comparison
    ? "No model beats guessing. Do not act on this one."
    : "The model does no better than guessing. Do not act on it.";
}

function subject({ model, train, comparison }: TestedModel): string {
  const { classes, target, recipe, fitted } = model;
  const choices = classes.length === 2
    ? classes.map((label) => quote(label)).join(" or ")
    : counted(classes.length, "class", "classes");
  return sentences(
    `It predicts ${quote(target)} (${choices}) from ${
      counted(featureNames(recipe).length, "column")
    }, and learnt from ${counted(fitted.rows, "row")} of ${train.name}.`,
    comparison &&
      `It was the best of ${counted(comparison.results.length, "model")}, by ${CRITERIA[comparison.by].name}.`,
  );
}

function testing({ train, result: { outcomes, method, total } }: TestedModel): string {
  const rows = counted(total, "row");
  if (outcomes.data === train && !outcomes.folds) return `It was tested on the same ${rows}, which flatters it.`;
  if (!outcomes.folds) return `It was tested on ${rows} of a separate table, ${outcomes.data.name}.`;
  return `It was tested by ${method}: each of ${rows} was predicted by a model that had not seen it.`;
}

/** For two classes, what each kind of mistake counts. */
function pricing({ classes, setting: { costs } }: Evaluation): string | false {
  return costs !== undefined && classes.length === 2 &&
    `Missing a ${quote(classes[1])} counts ${formatNumber(costs[2])}, and missing a ${quote(classes[0])} ${
      formatNumber(costs[1])
    }.`;
}

export function againstGuessing({ result }: Judged, { guess, guessing, criterion, answersBetter }: Standing): string {
  const always = `always answering ${quote(guess)}`;
  const comparison = criterion === "cost"
    ? `Its mistakes cost ${formatNumber(result.cost!)} a row, against ${formatNumber(guessing.cost!)} for ${always}.`
    : criterion === "accuracy"
    ? `It is right on ${percent(result.accuracy)} of the rows, against ${percent(guessing.accuracy)} for ${always}.`
    : `With each class counting alike it is right ${percent(result.balancedAccuracy)} of the time, against ${
      percent(guessing.balancedAccuracy)
    } for ${always}.`;
  const isLuck = !answersBetter && meritOf(result, criterion) > meritOf(guessing, criterion);
  return sentences(pricing(result), comparison, isLuck && "A lead so small may be chance.");
}

function catches({ result }: TestedModel, focus: string): string {
  const k = result.placeOf(focus);
  const { actual, predicted, precision, recall } = classFigures(result.confusion, k);
  const caught = result.confusion[k][k];
  const { threshold, ofFolds } = result.thresholdsOf(k);
  const label = quote(focus);
  return sentences(
    threshold !== undefined &&
      `It answers ${label} where it puts the probability of that above ${probabilityText(threshold)}.`,
    foldThresholdsNote(ofFolds),
    recall === undefined
      ? `No test row is ${label}.`
      : `Of ${counted(actual, "row")} that ${actual === 1 ? "is" : "are"} ${label}, it catches ${
        caught ? `${grouped(caught)} (${percent(recall)})` : "none"
      } and misses ${grouped(actual - caught)}.`,
    precision === undefined
      ? `It never answers ${label}.`
      : precision === 1
      ? "It raises no false alarm."
      : `It raises ${counted(predicted - caught, "false alarm")}, so ${
        percent(precision)
      } of its ${label} answers are right.`,
  );
}

function bestAndWorst({ classes, confusion }: Evaluation): string {
  const recalls = classes.map((label, k) => ({ label, k, recall: classFigures(confusion, k).recall }))
    .filter(({ recall }) => recall !== undefined).sort((a, b) => b.recall! - a.recall!);
  const [best] = recalls;
  const worst = recalls.at(-1)!;
  if (worst.recall === 1) return "It misses no row of any class.";
  const [taken] = greatest(confusion[worst.k].with(worst.k, 0), 1);
  return sentences(
    best !== worst && `It catches ${percent(best.recall!)} of ${quote(best.label)}, its best class.`,
    `It catches ${percent(worst.recall!)} of ${quote(worst.label)}, its worst, and most often takes those for ${
      quote(classes[taken])
    }.`,
  );
}

/** The verdict, and then a paragraph each on the task, the test, and what it catches. */
export function summaryOf(tested: TestedModel, standing: Standing, warnings: readonly Warning[]): string[] {
  const areUnlike = warnings.some(({ code }) => code === "drift" || code === "blank column");
  const isMistuned = standing.knowsSomething && !standing.answersBetter && standing.focus !== undefined;
  return [
    sentences(
      verdict(tested, standing),
      isMistuned && !areUnlike && "Another threshold may make it useful.",
      areUnlike && "The test rows are unlike the training rows, so read the warnings before the figures.",
      warnings.some(({ code }) => code === "leak") && "One column may give the answer away: see the warnings.",
      warnings.some(({ code }) => code === "repeated rows") &&
        "It was tested on rows that it had seen: see the warnings.",
    ),
    sentences(subject(tested), testing(tested)),
    againstGuessing(tested, standing),
    standing.focus === undefined ? bestAndWorst(tested.result) : catches(tested, standing.focus),
  ];
}
