// Choosing a threshold for a goal, on held-out rows.
import type { Reporter } from "../../core/reporter.ts";
import { percent } from "../../core/text.ts";
import { greatest, rowOf } from "../../math/vectors.ts";
import { thresholdOfCosts } from "../../predict/decision.ts";
import type { HeldOut } from "./held_out.ts";
import type { Goal } from "./options.ts";

/** What a threshold catches. */
interface Cut {
  readonly threshold: number;
  readonly hits: number;
  readonly alarms: number;
}

/** The precision of fewer flagged rows than this says too little. */
const LEAST_FLAGGED = 10;

/** From flagging nothing to flagging all, with each threshold halfway between two probabilities. */
function cutsOf({ logs, classes, weights }: HeldOut, positive: number): Cut[] {
  const probabilities = rowOf(logs, positive, weights.length).map(Math.exp);
  const order = greatest(probabilities, probabilities.length);
  const cuts: Cut[] = [{ threshold: 1, hits: 0, alarms: 0 }];
  let hits = 0;
  let alarms = 0;
  order.forEach((row, i) => {
    if (classes[row] === positive) hits += weights[row];
    else alarms += weights[row];
    const next = probabilities[order[i + 1]];
    if (next !== probabilities[row]) {
      cuts.push({ threshold: next === undefined ? 0 : (probabilities[row] + next) / 2, hits, alarms });
    }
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
  const cuts = cutsOf(held, ordered[1]);
  const { hits: positives, alarms: negatives } = cuts.at(-1)!;
  const bestOf = (some: readonly Cut[], merit: (cut: Cut) => number): Cut =>
    some.reduce((best, cut) => merit(cut) > merit(best) ? cut : best);
  if (goal === "f1") return bestOf(cuts, ({ hits, alarms }) => 2 * hits / (hits + alarms + positives)).threshold;
  if (goal === "cost") {
    const shareOfAlarm = thresholdOfCosts(costs!, ordered);
    return bestOf(cuts, ({ hits, alarms }) => (1 - shareOfAlarm) * hits - shareOfAlarm * alarms).threshold;
  }
  if ("recall" in goal) return cuts.find(({ hits }) => hits >= goal.recall * positives)!.threshold;

  const precisionOf = ({ hits, alarms }: Cut): number => hits / (hits + alarms);
  const telling = cuts.filter(({ hits, alarms }) =>
    hits + alarms >= Math.min(LEAST_FLAGGED, (positives + negatives) / 10)
  );
  const reaching = telling.filter((cut) => precisionOf(cut) >= goal.precision);
  if (reaching.length > 0) return bestOf(reaching, ({ hits }) => hits).threshold;
  const nearest = bestOf(telling, precisionOf);
  const message = `No threshold has a precision of ${
    percent(goal.precision)
  } on held-out rows. The one chosen has the most, ${percent(precisionOf(nearest))}.`;
  reporter.warn("goal not met", message, `precision ${goal.precision}`);
  return nearest.threshold;
}
