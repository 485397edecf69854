// What follows a test, for the command line and for `report` alike.
import type { Reporter } from "../core/reporter.ts";
import { sentences } from "../core/text.ts";
import { thresholdIn } from "../evaluate/outcomes.ts";
import { Z_95 } from "../math/probability.ts";
import { type Judged, leadOverGuessing, standingOf } from "./standing.ts";
import { againstGuessing, verdict } from "./summary.ts";

/** A lead of so many standard errors is beyond doubt, so the slower test is spared. */
const SURE_LEAD = 6;

/** Warns if a model was not seen to beat guessing. Only a result that `keepsRows` can be told more of. */
export function warnOfGuessing(judged: Judged, keepsRows: boolean, reporter: Reporter): void {
  const { result, comparison } = judged;
  const warn = (message: string): void => reporter.warn("no better than guessing", message);
  if (comparison) return comparison.beatsGuessing ? undefined : warn("No model does better than guessing.");
  const lead = leadOverGuessing(judged);
  if (!keepsRows) return lead > Z_95 ? undefined : warn("The model does no better than guessing.");
  const { groups, data } = result.outcomes;
  if (lead > SURE_LEAD && !groups && !data.parts.weights) return;
  const standing = standingOf(judged);
  if (!standing.answersBetter) warn(sentences(verdict(judged, standing), againstGuessing(judged, standing)));
}

/** Tells the result and the model of each other, once the model has been trained on all the rows. */
export function conclude({ model, result }: Judged, isFair: boolean): void {
  result.finalThreshold = thresholdIn(model);
  if (isFair) model.fitted = { ...model.fitted, tested: result.record };
}
