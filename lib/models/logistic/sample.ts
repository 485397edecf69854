// A large table is first fitted on a sample, which also gives its first curvature.
import { sum } from "../../math/vectors.ts";
import { ask, type Fit, onSample } from "../../passes/requests.ts";
import { SAMPLE } from "../../passes/sample.ts";
import { TALLY } from "../../passes/tally.ts";
import type { TrainingBatch } from "../../recipe/batch.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { Tally } from "../../recipe/recipe.ts";
import { type FeatureTally, overallMoments, presentClasses } from "../../recipe/tally.ts";

const LEAST_ROWS = 4000;
/** A sample has the usual number of rows for each column, but a wide one as few as the least, to fit in so many cells. */
const ROWS_PER_COLUMN = { usual: 200, least: 20 };
const MOST_CELLS = 4e6;
/** A sample pays only if the table is this many times as large. */
const LEAST_GAIN = 3;
/** A class's weight and a number's deviation must be within this factor of those of all rows. */
const LEEWAY = 1.4;

function sampleSize({ width, spans }: Encoding): number {
  const size = width + 1;
  const affordable = Math.max(ROWS_PER_COLUMN.least * size, MOST_CELLS / spans.length);
  return Math.max(LEAST_ROWS, Math.min(ROWS_PER_COLUMN.usual * size, affordable));
}

/** False if the sample missed, or caught too many of, some rows of great weight or with outlying values. */
function isTypical(sample: Tally, whole: Tally): boolean {
  const areNear = (a: number, b: number): boolean => a <= LEEWAY * b && b <= LEEWAY * a;
  const deviationOf = (feature: FeatureTally): number =>
    feature.form === "numbers" ? overallMoments(feature).deviation : 0;
  return whole.classWeights.every((weight, k) => areNear(weight, sample.classWeights[k])) &&
    whole.features.every((feature, j) => areNear(deviationOf(feature), deviationOf(sample.features[j])));
}

/** About as many rows of each class, weighted to stand for all. Undefined if all rows should be used. */
export function* drawSample(tally: Tally, encoding: Encoding): Fit<TrainingBatch[] | undefined> {
  const { rows, classWeights } = tally;
  const wanted = sampleSize(encoding);
  if (LEAST_GAIN * wanted > rows && !tally.areRowsRemote) return undefined;
  const perClass = wanted / presentClasses(tally).length;
  const total = sum(classWeights);
  const samplingRates = classWeights.map((weight) => Math.min(1, perClass / (rows * weight / total)));
  const sample = yield* ask(SAMPLE, { samplingRates });
  const own = yield* onSample(sample, ask(TALLY, {}));
  return isTypical(own, tally) ? sample : undefined;
}
