// Above some l1 every weight is 0. From there l1 is lowered a little at a time, and each fit starts from the last, which is
// quicker than to start at the end. That sequence is the path. To choose l1, each of ten folds follows the path too, and the
// l1 with the least log-loss on the held-out rows is taken.
import { ClasslabError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { formatNumber } from "../../core/text.ts";
import { weighCodes } from "../../data/columns.ts";
import { type Dataset, takeRows } from "../../data/dataset.ts";
import type { Folds } from "../../data/folds.ts";
import { innerFolds } from "../../data/keyed_folds.ts";
import type { Bounds } from "../../math/solvers/bounds.ts";
import { ElasticNet, type Penalty } from "../../math/solvers/elastic_net.ts";
import { type Loss, minimiseProximally, type ProximalMinimum } from "../../math/solvers/proximal_newton.ts";
import { indicesWhere, largestSize, pick, range, sum } from "../../math/vectors.ts";
import type { TrainingBatch } from "../../recipe/batch.ts";
import type { FoldRows, LogLoss, LossPoint } from "./log_loss.ts";
import type { PathPoint } from "./path.ts";
import type { SharedHessian } from "./shared_hessian.ts";

export interface LassoSettings {
  readonly l1: number | "auto";
  readonly l2: number;
  readonly bounds?: Bounds;
  /** For "auto". */
  readonly folds?: Folds;
}

const FOLDS = 10;
/** Each l1 is this share of the last. A path that only leads to a given l1 can take longer strides. */
const STRIDE = { choosing: 0.85, leading: 0.6 };
/**
 * The search ends `patience` strides after the last that lowered the held-out loss by `leastGain` of the loss with no
 * weights, or at the `lowest` share of the first l1.
 */
const SEARCH = { patience: 6, leastGain: 1e-4, lowest: 1e-5 };
/** A fit ends when a step would gain this share of the loss that there is with no weights. The last must be exact. */
const TOLERANCE = { onPath: 1e-5, last: 1e-12 };

/** The folds of the rows that training uses. */
export function pathFolds(table: Dataset): Folds {
  const { column: classes, attribute: { values } } = table.Y.field;
  const used = indicesWhere(table.length, (row) => classes[row] < values.length && table.parts.weights?.[row] !== 0);
  return innerFolds(takeRows(table, used), FOLDS);
}

/** One set of rows, and where its fit has got to along the path. */
export class PathFit {
  minimum: ProximalMinimum<LossPoint>;
  readonly tested: readonly number[];
  /** The loss with no weights. */
  readonly nullLoss: number;
  readonly #loss: Loss<LossPoint>;
  readonly #penaltyFor: (l1: number) => Penalty;

  constructor(logLoss: LogLoss, shared: SharedHessian | undefined, rows: FoldRows, { l2, bounds }: LassoSettings) {
    const { batch, size, outputs, design } = logLoss;
    const share = sum(rows.weights) / (batch.weights ? sum(batch.weights) : batch.rows);
    this.tested = rows.tested;
    this.#loss = {
      at: (x, places) => logLoss.at(x, places, rows),
      withWholeGradient: (point) => logLoss.withWholeGradient(point),
      hessian: (point, places, step) =>
        shared?.among(places, point.x, share, step) ?? logLoss.hessianByRows(point, places, rows),
    };
    // The loss is a sum, so fewer rows get less of the penalty.
    this.#penaltyFor = (l1) => new ElasticNet(share * l1, share * l2, size, bounds);

    const classWeights = weighCodes(batch.classes, design.encoding.recipe.classes.length, rows.weights);
    const least = 1e-6 * sum(classWeights); // A fold may lack a rare class.
    const x = new Float64Array(size * outputs.length);
    const biases = outputs.map((_, k) => (k + 1) * size - 1);
    outputs.forEach((k, output) => {
      const against = outputs.length === 1 ? sum(classWeights) - classWeights[k] : sum(classWeights);
      x[biases[output]] = Math.log(Math.max(least, classWeights[k]) / against);
    });
    const point = logLoss.withWholeGradient(logLoss.at(x, biases, rows));
    this.minimum = { point, iterations: 0, ending: "converged" };
    this.nullLoss = point.value;
  }

  moveTo(l1: number, tolerance: number): void {
    const { point, iterations } = this.minimum;
    const next = minimiseProximally(this.#loss, this.#penaltyFor(l1), point, tolerance);
    this.minimum = { ...next, iterations: iterations + next.iterations };
  }
}

/** The folds that train on at least two classes. A row is tested only if its fold has learnt its class. */
function foldRows({ count, foldOf, trainsOn }: Folds, { rows, classes, weights }: TrainingBatch): FoldRows[] {
  const usable = range(count).flatMap((fold) => {
    const own = new Float64Array(rows).map((_, row) => trainsOn!(fold, row) ? weights?.[row] ?? 1 : 0);
    const learnt = new Set(classes.filter((_, row) => own[row] > 0));
    const tested = indicesWhere(rows, (row) => foldOf(row) === fold && learnt.has(classes[row]));
    return learnt.size >= 2 && tested.length > 0 ? { weights: own, tested } : [];
  });
  if (usable.length > 0) return usable;
  throw new ClasslabError('There are too few rows or groups to hold some out, as l1: "auto" does. Give l1 a number.');
}

function pathPoint(l1: number, x: Float64Array, heldOutLoss?: number): PathPoint {
  const places = indicesWhere(x.length, (j) => x[j] !== 0);
  return { l1, places, weights: pick(x, places), heldOutLoss };
}

/** The least l1 at which every weight is 0: the strongest pull on any that its bound lets move. */
function highestL1({ minimum }: PathFit, bounds: Bounds | undefined): number {
  const pulls = minimum.point.gradient.map((slope, j) => (bounds?.[j] ?? 0) * slope > 0 ? 0 : slope);
  return largestSize(pulls) * (1 + 1e-9);
}

/** Takes `whole` from `highest` to just short of `end`. */
function leadTo(end: number, highest: number, whole: PathFit, reporter: Reporter): PathPoint[] {
  const path: PathPoint[] = [];
  for (let l1 = highest; l1 > end; l1 *= STRIDE.leading) {
    reporter.progress(`l1 ${formatNumber(l1)}`);
    whole.moveTo(l1, TOLERANCE.onPath * whole.nullLoss);
    path.push(pathPoint(l1, whole.minimum.point.x));
  }
  return path;
}

/** Takes `whole` and the folds from `highest` on past the l1 with the least held-out loss, and puts `whole` back there. */
function chooseL1(
  highest: number,
  whole: PathFit,
  folds: readonly PathFit[],
  weights: Float64Array,
  reporter: Reporter,
): { path: PathPoint[]; l1: number } {
  const testedWeight = sum(folds.map(({ tested }) => sum(pick(weights, tested))));
  const path: PathPoint[] = [];
  let best = { l1: highest, minimum: whole.minimum, loss: Infinity };
  let lastClearGain = 0;
  for (let l1 = highest; l1 > SEARCH.lowest * highest; l1 *= STRIDE.choosing) {
    reporter.progress(`l1 ${formatNumber(l1)}`);
    for (const fit of [whole, ...folds]) fit.moveTo(l1, TOLERANCE.onPath * whole.nullLoss);
    const loss = sum(folds.map(({ minimum }) => minimum.point.heldOutLoss));
    path.push(pathPoint(l1, whole.minimum.point.x, loss / testedWeight));
    if (loss < best.loss - SEARCH.leastGain * whole.nullLoss) lastClearGain = path.length;
    if (loss < best.loss) best = { l1, minimum: whole.minimum, loss };
    if (path.length - lastClearGain >= SEARCH.patience) break;
  }
  whole.minimum = best.minimum;
  return { path, l1: best.l1 };
}

/** Follows the path to the l1 that is given, or to the one that the folds choose, and finds the exact minimum there. */
export function followPath(
  { batch }: LogLoss,
  newFit: (rows: FoldRows) => PathFit,
  settings: LassoSettings,
  reporter: Reporter,
): { path: PathPoint[]; l1: number; minimum: ProximalMinimum<LossPoint> } {
  const weights = batch.weights ?? new Float64Array(batch.rows).fill(1);
  const whole = newFit({ weights, tested: [] });
  const highest = highestL1(whole, settings.bounds);
  const { path, l1 } = settings.l1 === "auto"
    ? chooseL1(highest, whole, foldRows(settings.folds!, batch).map(newFit), weights, reporter)
    : { path: leadTo(settings.l1, highest, whole, reporter), l1: settings.l1 };

  whole.moveTo(l1, TOLERANCE.last * whole.nullLoss / batch.rows);
  if (settings.l1 !== "auto") path.push(pathPoint(l1, whole.minimum.point.x));
  return { path, l1, minimum: whole.minimum };
}
