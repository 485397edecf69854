// What follows a test, for the command line and for `report` alike.
import type { Reporter } from "../core/reporter.ts";
import { sentences } from "../core/text.ts";
import { thresholdIn } from "../evaluate/outcomes.ts";
import { Z_95 } from "../math/probability.ts";
import { isSurelyAhead, type Judged, leadOverGuessing, standingOf } from "./standing.ts";
import { againstGuessing, verdict } from "./summary.ts";

/** Warns if a model was not seen to beat guessing. Only a result that `keepsRows` can be told more of. */
export function warnOfGuessing(judged: Judged, keepsRows: boolean, reporter: Reporter): void {
  const { comparison } = judged;
  const warn = (message: string): void => reporter.warn("no better than guessing", message);
  if (comparison) return comparison.beatsGuessing ? undefined : warn("No model does better than guessing.");
  if (!keepsRows) return leadOverGuessing(judged) > Z_95 ? undefined : warn("The model does no better than guessing.");
  if (isSurelyAhead(judged)) return;
  const standing = standingOf(judged);
  if (!standing.answersBetter) warn(sentences(verdict(judged, standing), againstGuessing(judged, standing)));
}

/** Tells the result and the model of each other, once the model has been trained on all the rows. */
export function conclude({ model, result }: Judged, isFair: boolean): void {
  result.finalThreshold = thresholdIn(model);
  if (isFair) model.fitted = { ...model.fitted, tested: result.record };
}
