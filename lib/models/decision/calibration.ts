// Calibration: a small logistic regression from each class's log-odds to the true class, fitted on held-out rows. It is
// Platt scaling (Platt, 1999), with three basis functions of the log-odds in place of one (lib/predict/decision.ts).
import { checkStop } from "../../core/stop.ts";
import { logOddsOf, normaliseLogs } from "../../math/probability.ts";
import { minimisePlainly } from "../../math/solvers/minimise.ts";
import type { Point, Preconditioner } from "../../math/solvers/problem.ts";
import { addScaled, dot, greatest, range, rowSums, squaredLength, sum } from "../../math/vectors.ts";
import { type Calibration, CALIBRATION_BASIS_SIZE, calibrationBasis } from "../../predict/decision.ts";
import { presentClasses, type Totals } from "../../recipe/tally.ts";
import type { HeldOut } from "./held_out.ts";

/** So slight that it matters only where the held-out rows are all classed rightly. */
const PENALTY = 0.01;
const STOPPING = { stepsPerHessian: Infinity, tolerance: 1e-7, mostIterations: 200 };

/** `columns` have a cell for each present class and row. The unknowns are their weights, and then the biases. */
function fitWeights(
  columns: readonly Float64Array[],
  targets: Uint16Array,
  weights: Float64Array,
  classCount: number,
): Float64Array {
  const rows = weights.length;
  const total = sum(weights);
  const at = (x: Float64Array): Point => {
    checkStop();
    const logs = new Float64Array(rows * classCount);
    for (let k = 0; k < classCount; k++) logs.fill(x[columns.length + k], k * rows, (k + 1) * rows);
    columns.forEach((column, s) => addScaled(logs, x[s], column));
    normaliseLogs(logs, rows);
    const loss = -sum(weights.map((weight, row) => weight * logs[targets[row] * rows + row]));
    // The loss's derivative by each score is weight * (p - y).
    const slopes = logs.map((log, cell) =>
      weights[cell % rows] * (Math.exp(log) - (targets[cell % rows] === Math.floor(cell / rows) ? 1 : 0))
    );
    const gradient = Float64Array.from([...columns.map((column) => dot(column, slopes)), ...rowSums(slopes, rows)]);
    return { x, value: loss + PENALTY * squaredLength(x) / 2, gradient: addScaled(gradient, PENALTY, x) };
  };
  const sizes = [...columns.map((column) => squaredLength(column) / column.length), ...range(classCount).map(() => 1)];
  const preconditioner: Preconditioner = (gradient) =>
    gradient.map((cell, j) => cell / (PENALTY + total * sizes[j] / 8));
  return minimisePlainly(at, { ...STOPPING, start: new Float64Array(sizes.length), preconditioner }).x;
}

/** No basis function may have a negative weight, so one that gets it is left out and the others are fitted again. */
export function learnCalibration({ logs, classes, weights }: HeldOut, totals: Totals): Calibration {
  const rows = weights.length;
  const present = presentClasses(totals);
  const logOdds = new Float64Array(present.length * rows).map((_, cell) =>
    logOddsOf(logs, rows, cell % rows, present[Math.floor(cell / rows)])
  );
  const columns = range(CALIBRATION_BASIS_SIZE).map((column) => logOdds.map((z) => calibrationBasis(column, z)));
  const targets = Uint16Array.from(classes, (k) => Math.max(0, present.indexOf(k)));
  let used = range(CALIBRATION_BASIS_SIZE);
  while (true) {
    const x = fitWeights(used.map((column) => columns[column]), targets, weights, present.length);
    const [lowest] = greatest(used.map((column, i) => -x[i] * Math.sqrt(squaredLength(columns[column]))), 1);
    if (x[lowest] < 0) {
      used = used.toSpliced(lowest, 1);
      continue;
    }
    const calibration = {
      weights: new Float64Array(CALIBRATION_BASIS_SIZE),
      biases: new Float64Array(totals.classWeights.length),
    };
    used.forEach((column, i) => calibration.weights[column] = x[i]);
    present.forEach((k, i) => calibration.biases[k] = x[used.length + i]);
    return calibration;
  }
}
