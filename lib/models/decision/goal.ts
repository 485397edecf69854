// Choosing a threshold for a goal, on held-out rows.
//
// Rows that are alike get one probability from the model, which must flag all of them or none. Held out, they get slightly
// different ones from the folds' models, so a threshold could seem to reach its goal by flagging only some. So a least
// recall or precision must also be reached by the model's own probabilities of the same rows.
import type { Reporter } from "../../core/reporter.ts";
import { percent } from "../../core/text.ts";
import { firstAtLeast, greatest, rowOf } from "../../math/vectors.ts";
import { thresholdOfCosts } from "../../predict/decision.ts";
import type { HeldOut } from "./held_out.ts";
import type { Goal } from "./options.ts";

/** What a threshold catches. */
interface Cut {
  readonly threshold: number;
  /** The least probability that it flags. */
  readonly lowest: number;
  readonly hits: number;
  readonly alarms: number;
}

/** The precision of fewer flagged rows than this says too little. */
const LEAST_FLAGGED = 10;

/** 0.07 × 100 is a little over 7. */
const ROUNDING = 1e-12;

/** From flagging nothing to flagging all, with each threshold halfway between two probabilities. */
function cutsOf(logs: Float64Array, { classes, weights }: HeldOut, positive: number): Cut[] {
  const probabilities = rowOf(logs, positive, weights.length).map(Math.exp);
  const order = greatest(probabilities, probabilities.length);
  const cuts: Cut[] = [{ threshold: 1, lowest: Infinity, hits: 0, alarms: 0 }];
  let hits = 0;
  let alarms = 0;
  order.forEach((row, i) => {
    if (classes[row] === positive) hits += weights[row];
    else alarms += weights[row];
    const next = probabilities[order[i + 1]];
    if (next === probabilities[row]) return;
    const halfway = next === undefined ? 0 : (probabilities[row] + next) / 2;
    // No number may lie between the two.
    cuts.push({
      threshold: halfway < probabilities[row] ? halfway : next ?? 0,
      lowest: probabilities[row],
      hits,
      alarms,
    });
  });
  return cuts;
}

/** `ordered` is the negative class and then the positive one. */
export function thresholdFor(
  goal: Goal,
  held: HeldOut,
  ordered: readonly number[],
  costs: Float64Array | undefined,
  reporter: Reporter,
): number {
  const cuts = cutsOf(held.logs, held, ordered[1]);
  const { hits: positives, alarms: negatives } = cuts.at(-1)!;
  const bestOf = (some: readonly Cut[], merit: (cut: Cut) => number): Cut =>
    some.reduce((best, cut) => merit(cut) > merit(best) ? cut : best);
  if (goal === "f1") return bestOf(cuts, ({ hits, alarms }) => 2 * hits / (hits + alarms + positives)).threshold;
  if (goal === "cost") {
    const shareOfAlarm = thresholdOfCosts(costs!, ordered);
    return bestOf(cuts, ({ hits, alarms }) => (1 - shareOfAlarm) * hits - shareOfAlarm * alarms).threshold;
  }

  const ownCuts = cutsOf(held.ownLogs, held, ordered[1]).reverse();
  const lowests = ownCuts.map(({ lowest }) => lowest);
  /** What the model's own probabilities do at a cut's threshold. */
  const asOwn = ({ threshold }: Cut): Cut => {
    const place = firstAtLeast(lowests, threshold);
    return ownCuts[lowests[place] === threshold ? place + 1 : place];
  };
  if ("recall" in goal) {
    const isReached = ({ hits }: Cut): boolean => hits >= goal.recall * positives * (1 - ROUNDING);
    const cut = cuts.find(isReached)!;
    return isReached(asOwn(cut)) ? cut.threshold : ownCuts.findLast(isReached)!.threshold;
  }

  const precisionOf = (cut: Cut): number =>
    Math.min(...[cut, asOwn(cut)].map(({ hits, alarms }) => hits / (hits + alarms) || 0));
  const telling = cuts.filter(({ hits, alarms }) =>
    hits + alarms >= Math.min(LEAST_FLAGGED, (positives + negatives) / 10)
  );
  const reaching = telling.filter((cut) => precisionOf(cut) >= goal.precision);
  if (reaching.length > 0) return bestOf(reaching, ({ hits }) => hits).threshold;
  const nearest = bestOf(telling, precisionOf);
  const message = `No threshold has a precision (the share of its alarms that are right) of ${
    percent(goal.precision)
  } on rows that were set aside. The one chosen has the most, ${percent(precisionOf(nearest))}.`;
  reporter.warn("goal not met", message, `precision ${goal.precision}`);
  return nearest.threshold;
}
