// Mending probabilities: a small logistic regression from each class's log-odds to the truth, on held-out rows.
import { checkStop } from "../../core/stop.ts";
import { logOddsOf, normaliseLogs } from "../../math/probability.ts";
import { minimisePlainly } from "../../math/solvers/minimise.ts";
import type { Curvature, Point } from "../../math/solvers/problem.ts";
import { addScaled, dot, greatest, range, rowSums, squaredLength, sum } from "../../math/vectors.ts";
import { type Calibration, SHAPE_COUNT, shapeOfLogOdds } from "../../predict/decision.ts";
import { presentClasses, type Totals } from "../../recipe/tally.ts";
import type { HeldOut } from "./held_out.ts";

/** So slight that it matters only where the held-out rows are all classed rightly. */
const PENALTY = 0.01;
const PLAN = { isCurvatureUnsure: false, patience: Infinity, precision: 1e-7, mostIterations: 200 };

/** `shapes` have a cell for each present class and row. The unknowns are their weights, and then the biases. */
function fitShapes(
  shapes: readonly Float64Array[],
  targets: Uint16Array,
  weights: Float64Array,
  classCount: number,
): Float64Array {
  const rows = weights.length;
  const total = sum(weights);
  const at = (x: Float64Array): Point => {
    checkStop();
    const logs = new Float64Array(rows * classCount);
    for (let k = 0; k < classCount; k++) logs.fill(x[shapes.length + k], k * rows, (k + 1) * rows);
    shapes.forEach((shape, s) => addScaled(logs, x[s], shape));
    normaliseLogs(logs, rows);
    const loss = -sum(weights.map((weight, row) => weight * logs[targets[row] * rows + row]));
    // The loss's derivative by each score is weight * (p - y).
    const slopes = logs.map((log, cell) =>
      weights[cell % rows] * (Math.exp(log) - (targets[cell % rows] === Math.floor(cell / rows) ? 1 : 0))
    );
    const gradient = Float64Array.from([...shapes.map((shape) => dot(shape, slopes)), ...rowSums(slopes, rows)]);
    return { x, value: loss + PENALTY * squaredLength(x) / 2, gradient: addScaled(gradient, PENALTY, x) };
  };
  const sizes = [...shapes.map((shape) => squaredLength(shape) / shape.length), ...range(classCount).map(() => 1)];
  const curvature: Curvature = (gradient) => gradient.map((cell, j) => cell / (PENALTY + total * sizes[j] / 8));
  return minimisePlainly(at, { ...PLAN, start: new Float64Array(sizes.length), curvature }).x;
}

/** No shape may have a negative weight, so one that gets it is left out and the others are fitted again. */
export function learnCalibration({ logs, classes, weights }: HeldOut, totals: Totals): Calibration {
  const rows = weights.length;
  const present = presentClasses(totals);
  const logOdds = new Float64Array(present.length * rows).map((_, cell) =>
    logOddsOf(logs, rows, cell % rows, present[Math.floor(cell / rows)])
  );
  const shapes = range(SHAPE_COUNT).map((shape) => logOdds.map((z) => shapeOfLogOdds(shape, z)));
  const targets = Uint16Array.from(classes, (k) => Math.max(0, present.indexOf(k)));
  let used = range(SHAPE_COUNT);
  while (true) {
    const x = fitShapes(used.map((shape) => shapes[shape]), targets, weights, present.length);
    const [lowest] = greatest(used.map((shape, i) => -x[i] * Math.sqrt(squaredLength(shapes[shape]))), 1);
    if (x[lowest] < 0) {
      used = used.toSpliced(lowest, 1);
      continue;
    }
    const calibration = {
      weights: new Float64Array(SHAPE_COUNT),
      biases: new Float64Array(totals.classWeights.length),
    };
    used.forEach((shape, i) => calibration.weights[shape] = x[i]);
    present.forEach((k, i) => calibration.biases[k] = x[used.length + i]);
    return calibration;
  }
}
