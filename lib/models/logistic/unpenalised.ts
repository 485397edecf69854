// What maximum likelihood needs beyond the penalised optimum, and the inference that it allows.
import { ClasslabError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { counted, grouped, listOf } from "../../core/text.ts";
import { Table } from "../../data/table.ts";
import { Cholesky } from "../../math/cholesky.ts";
import { submatrix, unitVector } from "../../math/matrices.ts";
import { twoSidedTail, Z_95 } from "../../math/probability.ts";
import { columnOf, dot, greatest, largestSize, range } from "../../math/vectors.ts";
import type { Fit } from "../../passes/requests.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { Objective } from "./objective.ts";
import type { WeightRun } from "./parameters.ts";

/** A column with less than this share of its size unexplained by earlier ones is one of their combinations. */
const LEAST_UNEXPLAINED = 1e-12;
/** A weight is blamed for separation if it moves at least this fast, as a share of the fastest. */
const BLAMED_SPEED = 0.1;

/** The column of each nominal feature's first label, where it has one. */
function baselines({ spans }: Encoding): Set<number> {
  const withAllLabels = spans.filter(({ step, width }) =>
    step.form === "codes" && step.firstEncoded === 0 && width > 0
  );
  return new Set(withAllLabels.map(({ first }) => first));
}

/** The unknowns that the data can tell apart. Baselines, and columns that earlier ones explain, stay at 0. */
export function* freeUnknowns(objective: Objective, most: number, reporter: Reporter): Fit<number[]> {
  const { size, blocks, length } = objective.unknowns;
  if (length > most) {
    throw new ClasslabError(
      `l2: 0 is limited to ${counted(most, "weight")}, and this model would have ${grouped(length)}. ` +
        `Drop columns, or keep a penalty.`,
    );
  }
  const pinned = baselines(objective.encoding);
  const biasFirst = [size - 1, ...range(size - 1).filter((j) => !pinned.has(j))];
  const gram = submatrix(yield* objective.gramMatrix(), size, biasFirst);
  const { independent } = new Cholesky(gram, reporter, LEAST_UNEXPLAINED);
  const columns = independent.map((i) => biasFirst[i]).sort((a, b) => a - b);
  return range(blocks).flatMap((block) => columns.map((j) => block * size + j));
}

export function separationWarning({ encoding, unknowns }: Objective, direction: Float64Array): string {
  const { names } = encoding;
  const speeds = names.map((_, j) => largestSize(columnOf(direction, j, unknowns.size)));
  const fastest = largestSize(speeds);
  const blamed = greatest(speeds, speeds.length).filter((j) => speeds[j] > BLAMED_SPEED * fastest);
  const causes = listOf(blamed.map((j) => names[j]), 5);
  return `The classes are separable, in whole or in part, by ${causes}. The likelihood then has no maximum, so ` +
    `those weights are arbitrary and there are no standard errors. The default l2 of 1 gives finite weights.`;
}

/** A coefficient in the data's own units is a . w for some a, so its variance is a' H^-1 a. */
export function standardErrors(
  { encoding, unknowns }: Objective,
  hessian: Cholesky,
  free: readonly number[],
): Float64Array {
  const { size, length } = unknowns;
  const { centers, scales } = encoding.scaling;
  const deviationOf = (a: Float64Array): number => {
    const solved = hessian.solveLower(a);
    return Math.sqrt(dot(solved, solved));
  };
  // intercept = bias - the sum of weight * scale * center
  const ofIntercept = Float64Array.from([...centers.map((center, j) => -center * scales[j]), 1]);
  const errors = new Float64Array(length);
  free.forEach((at, i) => {
    const j = at % size;
    const isSameBlock = (other: number): boolean => other >= at - j && other <= at;
    errors[at] = j < size - 1
      ? deviationOf(unitVector(free.length, i)) * scales[j]
      : deviationOf(Float64Array.from(free, (other) => isSameBlock(other) ? ofIntercept[other % size] : 0));
  });
  return errors;
}

/** A Wald test and the odds ratio's interval. A coefficient without a standard error is itself undefined. */
function inferenceCells(coefficient: number, error: number): number[] {
  if (error === 0) return new Array(7).fill(NaN);
  const z = coefficient / error;
  const logOdds = [coefficient, coefficient - Z_95 * error, coefficient + Z_95 * error];
  return [coefficient, error, z, twoSidedTail(z), ...logOdds.map(Math.exp)];
}

/** Coefficients in the data's own units with their odds ratios and, given standard errors, Wald tests and intervals. */
export function coefficientTable(encoding: Encoding, runs: readonly WeightRun[], notes: readonly string[]): Table {
  const names = encoding.namesWithBias;
  const hasErrors = runs.every((run) => run.standardErrors);
  const hidden = hasErrors ? baselines(encoding) : new Set();
  const shown = range(names.length).filter((j) => !hidden.has(j));
  const rows = runs.flatMap((run) => {
    const own = encoding.inOwnUnits(run.weights);
    const label = runs.length > 1 ? [encoding.recipe.classes[run.class]] : [];
    return shown.map((j) => {
      const cells = hasErrors ? inferenceCells(own[j], run.standardErrors![j]) : [own[j], Math.exp(own[j])];
      return [...label, names[j], ...cells];
    });
  });
  const figures = hasErrors ? ["standard error", "z", "p", "odds ratio", "95% low", "95% high"] : ["odds ratio"];
  const header = [...runs.length > 1 ? ["class"] : [], "column", "coefficient", ...figures];
  return Table.fromRows(header, rows, { title: "Coefficients, in the data's own units", notes, blank: "undefined" });
}
