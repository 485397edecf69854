// The rows from which knots, penalties and pairs are learnt: all of them, or a sample of a large table. A penalty says how
// large the true weights tend to be, which does not depend on the number of rows, so the sample's serve for all the rows.
import { weighCodes } from "../../data/columns.ts";
import { bisect } from "../../math/solvers/bisect.ts";
import { scaled, sum } from "../../math/vectors.ts";
import { ask, type Fit } from "../../passes/requests.ts";
import { SAMPLE } from "../../passes/sample.ts";
import type { TrainingBatch } from "../../recipe/batch.ts";
import { joinBatches } from "../../recipe/join.ts";
import type { Tally } from "../../recipe/recipe.ts";
import { presentClasses, type Totals } from "../../recipe/tally.ts";

/** A budget for time: a sample has about `cells` / (features × classes) rows, within this range. */
const SIZE = { cells: 2e7, leastRows: 4000, mostRows: 40_000 };
/** A table is sampled only if it is this many times the sample's size, since otherwise little time is saved. */
const LEAST_GAIN = 1.5;

export interface TrainingSample {
  /** With the weights that they have in the table, so that tests and penalties take them for a small table. */
  readonly rows: TrainingBatch;
  /** The same rows, each weighted by 1 / its sampling rate, so that they stand for all. Undefined if they are all. */
  readonly reweighted?: TrainingBatch;
  /** For each class, the probability that one of its rows was taken. */
  readonly samplingRates: Float64Array;
}

/**
 * No class gives more than some number of rows, so a rare one keeps them all. This is case-control sampling, which
 * changes none of a logistic model's true weights but the biases.
 */
function samplingRatesFor(wanted: number, { rows, classWeights }: Totals): Float64Array {
  const classRows = scaled(classWeights, rows / sum(classWeights));
  const excess = (most: number): number => sum(classRows.map((count) => Math.min(count, most))) - wanted;
  const mostPerClass = bisect(excess, 0, wanted, 30);
  return classRows.map((count) => Math.min(1, mostPerClass / count));
}

/** One pass. */
export function* drawTrainingSample(tally: Tally): Fit<TrainingSample> {
  const affordable = SIZE.cells / (tally.recipe.steps.length * presentClasses(tally).length);
  const wanted = Math.max(SIZE.leastRows, Math.min(SIZE.mostRows, affordable));
  const isWhole = tally.rows <= LEAST_GAIN * wanted;
  const samplingRates = isWhole ? tally.classWeights.map(() => 1) : samplingRatesFor(wanted, tally);
  const taken = joinBatches(yield* ask(SAMPLE, { samplingRates }), tally.recipe.steps);
  if (isWhole) return { rows: taken, samplingRates };
  const weights = taken.weights!.map((weight, row) => weight * samplingRates[taken.classes[row]]);
  const hasWeights = weights.some((weight) => Math.abs(weight - 1) > 1e-12);
  return { rows: { ...taken, weights: hasWeights ? weights : undefined }, reweighted: taken, samplingRates };
}

/** The weight of each class in the sample. A class that the sample missed is given half a row. */
export function sampleClassWeights({ rows }: TrainingSample, { classWeights }: Totals): Float64Array {
  const found = weighCodes(rows.classes, classWeights.length, rows.weights);
  return classWeights.map((weight, k) => weight > 0 ? found[k] || 0.5 : 0);
}
