// A floor under the deviation of each class, for Naive Bayes and QDA.
//
// A class whose few values happen to agree would become a spike that rules out every other value. So a small deviation
// is pulled up towards a floor, but only as far as the class's rows leave it in doubt.
import type { Moments } from "../math/moments.ts";
import { sum } from "../math/vectors.ts";
import { classMoments, type NumbersTally, overallMoments } from "../recipe/tally.ts";

/** From this many rows on, a class whose values vary keeps its own deviation, however small. */
const ENOUGH_ROWS = 30;
/** A deviation under this share of the values' size is rounding, not variation. */
const ROUNDING = 1e-12;
/** Where no class varies at all, the variance within them is taken to be this share of the total. */
const LEAST_SHARE = 1e-9;

export function varies(own: Moments, all: Moments): boolean {
  return own.deviation > ROUNDING * Math.max(Math.abs(own.mean), all.deviation);
}

/** The pooled deviation within the classes, or their geometric mean if that is less, as it is beside one wide class. */
function typicalDeviation(classes: readonly Moments[], all: Moments): number {
  const varied = classes.filter((own) => varies(own, all));
  if (varied.length === 0) return all.deviation * Math.sqrt(LEAST_SHARE);
  const withinShare = sum(varied.map((own) => own.weight / all.weight * (own.deviation / all.deviation) ** 2));
  const meanLog = sum(varied.map((own) => own.weight * Math.log(own.deviation))) / sum(varied.map((own) => own.weight));
  return Math.min(all.deviation * Math.sqrt(withinShare), Math.exp(meanLog));
}

/** Each class's deviation, for a feature that is not constant. A class without values gets that of all rows. */
export function flooredDeviations(tally: NumbersTally): Float64Array {
  const classes = classMoments(tally);
  const all = overallMoments(tally);
  const typical = typicalDeviation(classes, all);
  return Float64Array.from(classes, (own) => {
    if (own.weight === 0) return all.deviation;
    const floor = typical / Math.sqrt(own.weight + 1);
    if (!varies(own, all)) return floor;
    if (own.deviation >= floor) return own.deviation;
    const doubt = 2 / (own.weight + 2) * Math.max(0, 1 - own.weight / ENOUGH_ROWS);
    return own.deviation * (floor / own.deviation) ** doubt;
  });
}
