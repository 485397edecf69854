// Preconditioners: the inverse of the objective's Hessian, or of something like it that costs less. One turns a gradient
// into a step, by saying how far to move each weight.
import type { Reporter } from "../../core/reporter.ts";
import { grown } from "../../data/columns.ts";
import { Cholesky } from "../../math/cholesky.ts";
import { submatrix } from "../../math/matrices.ts";
import type { Preconditioner } from "../../math/solvers/problem.ts";
import { addScaled, pick, rowOf, scaled } from "../../math/vectors.ts";
import type { Objective } from "./objective.ts";
import type { Unknowns } from "./unknowns.ts";

/** Most rows are soon fitted and then add no curvature, so a column's is taken to be this share of its size. */
const DIAGONAL_DAMPING = 0.001;

/** The Hessian of the `free` unknowns, factored. */
export function factorHessian(hessian: Float64Array, free: readonly number[], reporter: Reporter): Cholesky {
  const all = Math.sqrt(hessian.length);
  return new Cholesky(free.length === all ? hessian : submatrix(hessian, all, free), reporter);
}

/** Unknowns that are not `free` never move. */
export function hessianPreconditioner(factor: Cholesky, free: readonly number[]): Preconditioner {
  return (gradient) => {
    const solved = factor.solve(pick(gradient, free));
    const direction = new Float64Array(gradient.length);
    free.forEach((j, i) => direction[j] = solved[i]);
    return direction;
  };
}

/**
 * Extends the preconditioner of one block, which `solve` applies in place, to all of them, as if every class were equally
 * likely in every row. Each block's gradient is joined by the sum of them all.
 */
function forEveryBlock({ size, blocks }: Unknowns, solve: (block: Float64Array) => void): Preconditioner {
  return (gradient) => {
    const direction = gradient.slice();
    const total = new Float64Array(size);
    for (let block = 0; blocks > 1 && block < blocks; block++) addScaled(total, 1, rowOf(gradient, block, size));
    for (let block = 0; block < blocks; block++) solve(addScaled(rowOf(direction, block, size), 1, total));
    return direction;
  };
}

/** From the Gram matrix: the Hessian at a start where all classes are equally likely. */
export function gramPreconditioner(
  { unknowns, penalty }: Objective,
  gram: Float64Array,
  reporter: Reporter,
): Preconditioner {
  const { size, blocks, present } = unknowns;
  const matrix = scaled(gram, blocks === 1 ? 1 / 4 : 1 / present.length);
  for (let j = 0; j < size - 1; j++) matrix[j * size + j] += penalty.strengths[j];
  const factor = new Cholesky(matrix, reporter);
  return forEveryBlock(unknowns, (block) => block.set(factor.solve(block)));
}

/** For wide tables: each column's size alone. Columns are taken as centred, or every common word would pull against the bias. */
export function diagonalPreconditioner(
  { encoding, unknowns, penalty }: Objective,
  totalWeight: number,
): Preconditioner {
  const { means, spans, width } = encoding;
  const meanSquares = grown(means, width + 1).fill(1, width);
  for (const { step, first } of spans) if (step.form === "numbers") meanSquares[first] = 1;
  // The bias has no penalty, but is given that of the last weight, which keeps its step short on a small table.
  const strengthOf = (j: number): number => penalty.strengths[Math.min(j, width - 1)] ?? 0;
  const inverses = meanSquares.map((meanSquare, j) =>
    1 / (strengthOf(j) + DIAGONAL_DAMPING * totalWeight * meanSquare)
  );
  return forEveryBlock(unknowns, (block) => solveDiagonal(block, means, inverses));
}

function solveDiagonal(block: Float64Array, means: Float64Array, inverses: Float64Array): void {
  const width = means.length;
  const ofBias = block[width];
  let atMeans = 0;
  for (let j = 0; j < width; j++) {
    const move = (block[j] - means[j] * ofBias) * inverses[j];
    block[j] = move;
    atMeans += means[j] * move;
  }
  block[width] = ofBias * inverses[width] - atMeans;
}
