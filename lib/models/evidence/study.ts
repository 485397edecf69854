// The rows from which knots, penalties and pairs are learnt: all of them, or a sample of a large table.
import { weighCodes } from "../../data/columns.ts";
import { bisect } from "../../math/solvers/bisect.ts";
import { scaled, sum } from "../../math/vectors.ts";
import { ask, type Fit } from "../../passes/requests.ts";
import { SAMPLE } from "../../passes/sample.ts";
import type { TrainingBatch } from "../../recipe/batch.ts";
import { joinBatches } from "../../recipe/join.ts";
import type { Tally } from "../../recipe/recipe.ts";
import { presentClasses, type Totals } from "../../recipe/tally.ts";

/** A sample has about this many rows times steps times classes, and rows within this range. */
const SAMPLE_SIZE = { cells: 2e7, leastRows: 4000, mostRows: 40_000 };
/** A table that is not this many times as large is taken whole. */
const LEAST_GAIN = 1.5;

export interface Study {
  /** With their own weights, so that they count as no more evidence than they are. */
  readonly rows: TrainingBatch;
  /** The same rows, weighted to stand for all. Undefined if they are all. */
  readonly standIns?: TrainingBatch;
  /** For each class, the chance that one of its rows was taken. */
  readonly chances: Float64Array;
}

/** A rare class keeps all its rows. Taking the classes at different rates changes no true weight but the biases. */
function chancesFor(wanted: number, { rows, classWeights }: Totals): Float64Array {
  const classRows = scaled(classWeights, rows / sum(classWeights));
  const perClass = bisect((most) => sum(classRows.map((count) => Math.min(count, most))) - wanted, 0, wanted, 30);
  return classRows.map((count) => Math.min(1, perClass / count));
}

/** One pass. */
export function* studyRows(tally: Tally): Fit<Study> {
  const affordable = SAMPLE_SIZE.cells / (tally.recipe.steps.length * presentClasses(tally).length);
  const wanted = Math.max(SAMPLE_SIZE.leastRows, Math.min(SAMPLE_SIZE.mostRows, affordable));
  const isWhole = tally.rows <= LEAST_GAIN * wanted;
  const chances = isWhole ? tally.classWeights.map(() => 1) : chancesFor(wanted, tally);
  const taken = joinBatches(yield* ask(SAMPLE, { chances }), tally.recipe.steps);
  if (isWhole) return { rows: taken, chances };
  const weights = taken.weights!.map((weight, row) => weight * chances[taken.classes[row]]);
  const hasWeights = weights.some((weight) => Math.abs(weight - 1) > 1e-12);
  return { rows: { ...taken, weights: hasWeights ? weights : undefined }, standIns: taken, chances };
}

/** The weight of each class among the studied rows. A class that the sample missed is given half a row. */
export function studiedWeights({ rows }: Study, { classWeights }: Totals): Float64Array {
  const found = weighCodes(rows.classes, classWeights.length, rows.weights);
  return classWeights.map((weight, k) => weight > 0 ? found[k] || 0.5 : 0);
}
