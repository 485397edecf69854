// What maximum likelihood needs beyond the penalised optimum, and its standard errors.
import { ClasslabError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { counted, grouped, listOf } from "../../core/text.ts";
import { Cholesky } from "../../math/cholesky.ts";
import { submatrix } from "../../math/matrices.ts";
import { minimise, type Minimum } from "../../math/solvers/minimise.ts";
import type { Preconditioner, Problem } from "../../math/solvers/problem.ts";
import { columnOf, greatest, indicesWhere, largestSize, range, rowOf, squaredLength, sum } from "../../math/vectors.ts";
import type { Fit, PassRequest, Update } from "../../passes/requests.ts";
import { encodedNames } from "../../recipe/encoded_columns.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { Totals } from "../../recipe/tally.ts";
import { labelShares } from "./baselines.ts";
import { type Contrast, estimateOf } from "./contrasts.ts";
import type { Objective } from "./objective.ts";
import { newtonOptions } from "./plan.ts";
import { factorHessian, hessianPreconditioner } from "./preconditioners.ts";

/** A column with less than this share of its size unexplained by earlier ones is one of their combinations. */
const LEAST_UNEXPLAINED = 1e-12;
/** A weight is blamed for separation if it moves at least this fast, as a share of the fastest. */
const BLAMED_SPEED = 0.1;
/** Under separation, a contrast has no estimate if it moves this fast, or has this standard error in log-odds. */
const RUNAWAY = { speed: 1e-3, error: 30 };
/** Long steps that gain less than this for each row mean that the classes are separable. */
const NEGLIGIBLE_GAIN_PER_ROW = 1e-8;

export function negligibleGain({ rows, classWeights }: Totals): number {
  return NEGLIGIBLE_GAIN_PER_ROW * Math.min(sum(classWeights), rows);
}

export function checkUnknownCount({ unknowns: { length } }: Objective, most: number): void {
  if (length <= most) return;
  throw new ClasslabError(
    `l2: 0 is limited to ${counted(most, "weight")}, and this model would have ${
      grouped(length)
    }. Drop columns, or keep a penalty.`,
  );
}

/** The unknowns that the data can tell apart. Baselines, steps that are `leftOut` and columns that earlier ones explain stay at 0. */
export function freeUnknowns(
  { encoding, unknowns }: Objective,
  gram: Float64Array,
  baselines: readonly number[],
  reporter: Reporter,
  leftOut: readonly number[] = [],
): number[] {
  const { size, blocks } = unknowns;
  const candidates = encoding.spans.flatMap(({ step, first, width }, j) => {
    const pinned = step.form === "codes" && step.firstEncoded === 0 ? baselines[j] : -1;
    return leftOut.includes(j) ? [] : indicesWhere(width, (i) => i !== pinned).map((i) => first + i);
  });
  const biasFirst = [size - 1, ...candidates];
  const { independent } = new Cholesky(submatrix(gram, size, biasFirst), reporter, LEAST_UNEXPLAINED);
  const columns = independent.map((i) => biasFirst[i]).sort((a, b) => a - b);
  return range(blocks).flatMap((block) => columns.map((j) => block * size + j));
}

export interface Maximum extends Minimum {
  /** The last Hessian of the free unknowns. */
  readonly hessian: Cholesky;
}

/** Newton's method, over the `free` unknowns. */
export function* maximiseLikelihood(
  objective: Objective,
  free: readonly number[],
  { rows, classWeights }: Totals,
  reporter: Reporter,
  afterStep?: Problem<PassRequest | Update>["afterStep"],
): Fit<Maximum> {
  let hessian: Cholesky | undefined;
  const problem: Problem<PassRequest | Update> = {
    at: (x) => objective.at(x),
    *inverseHessian(x): Fit<Preconditioner> {
      hessian = factorHessian(yield* objective.hessian(x), free, reporter);
      return hessianPreconditioner(hessian, free);
    },
    afterStep,
    negligibleGain: negligibleGain({ rows, classWeights }),
  };
  const minimum = yield* minimise(problem, newtonOptions(objective, rows, classWeights));
  return { ...minimum, hessian: hessian! };
}

export function separationWarning({ encoding, unknowns }: Objective, direction: Float64Array): string {
  const names = encodedNames(encoding);
  const speeds = names.map((_, j) => largestSize(columnOf(direction, j, unknowns.size)));
  const fastest = largestSize(speeds);
  const blamed = greatest(speeds, speeds.length).filter((j) => speeds[j] > BLAMED_SPEED * fastest);
  const causes = listOf(blamed.map((j) => names[j]), 5);
  return `The classes are separable, in whole or in part, by ${causes}: some rows are told apart without a mistake. Larger weights then always fit better, so ` +
    `those weights are arbitrary and have no standard errors. The default l2 of 1 gives finite weights.`;
}

/**
 * Each contrast is a . w for some a, so its variance is a' H^-1 a. It gets 0 if its own column was held at 0, or if it
 * runs away with the weights of separable classes.
 */
export function standardErrors(
  { unknowns }: Objective,
  contrasts: readonly Contrast[],
  free: readonly number[],
  { hessian, ending, direction }: Maximum,
): Float64Array {
  const { size, blocks, length } = unknowns;
  const placeOf = new Map(free.map((unknown, i) => [unknown, i]));
  const fastest = largestSize(direction);
  const errors = new Float64Array(length);
  for (let block = 0; block < blocks; block++) {
    for (const contrast of contrasts) {
      const a = new Float64Array(free.length);
      for (const [column, factor] of contrast.factors) {
        if (placeOf.has(block * size + column)) a[placeOf.get(block * size + column)!] = factor;
      }
      const error = Math.sqrt(squaredLength(hessian.solveLower(a)));
      const unit = largestSize(a);
      const speed = Math.abs(estimateOf(contrast, rowOf(direction, block, size)));
      const runsAway = ending === "unbounded" &&
        (speed > RUNAWAY.speed * fastest * unit || error > RUNAWAY.error * unit);
      errors[block * size + contrast.column] = runsAway ? 0 : error;
    }
  }
  return errors;
}

/** A baseline that itself separates the classes takes all of its feature's estimates with it. The commonest label then serves. */
export function sounderBaselines(
  { recipe: { steps }, spans }: Encoding,
  baselines: readonly number[],
  errors: Float64Array,
  isChosen: (step: number) => boolean,
): number[] {
  return baselines.map((baseline, j) => {
    const step = steps[j];
    const isLost = step.form === "codes" && step.labels.length > 2 &&
      !errors.subarray(spans[j].first, spans[j].first + spans[j].width).some(Boolean);
    return isLost && !isChosen(j) ? greatest(labelShares(step), 1)[0] : baseline;
  });
}
