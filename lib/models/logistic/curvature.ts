// The objective's second derivatives, exact or rough, which tell the solver how far to move each weight.
import type { Reporter } from "../../core/reporter.ts";
import { grown } from "../../data/columns.ts";
import { Cholesky } from "../../math/cholesky.ts";
import { submatrix } from "../../math/matrices.ts";
import type { Curvature } from "../../math/solvers/problem.ts";
import { addScaled, dot, pick, rowOf, scaled } from "../../math/vectors.ts";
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
export function exactCurvature(factor: Cholesky, free: readonly number[]): Curvature {
  return (gradient) => {
    const solved = factor.solve(pick(gradient, free));
    const direction = new Float64Array(gradient.length);
    free.forEach((j, i) => direction[j] = solved[i]);
    return direction;
  };
}

/** Extends the curvature of one block to all, as if every class were equally likely in every row. */
function forEveryBlock({ size, blocks }: Unknowns, curvature: Curvature): Curvature {
  if (blocks === 1) return curvature;
  return (gradient) => {
    const direction = new Float64Array(gradient.length);
    const total = new Float64Array(size);
    for (let block = 0; block < blocks; block++) {
      const own = curvature(rowOf(gradient, block, size));
      direction.set(own, block * size);
      addScaled(total, 1, own);
    }
    for (let block = 0; block < blocks; block++) addScaled(rowOf(direction, block, size), 1, total);
    return direction;
  };
}

/** From the Gram matrix: the Hessian at a start where all classes are equally likely. */
export function gramCurvature({ unknowns, penalty }: Objective, gram: Float64Array, reporter: Reporter): Curvature {
  const { size, blocks, present } = unknowns;
  const matrix = scaled(gram, blocks === 1 ? 1 / 4 : 1 / present.length);
  for (let j = 0; j < size - 1; j++) matrix[j * size + j] += penalty.l2;
  const factor = new Cholesky(matrix, reporter);
  return forEveryBlock(unknowns, (gradient) => factor.solve(gradient));
}

/** For wide tables: each column's size alone. Columns are taken as centred, or every common word would pull against the bias. */
export function diagonalCurvature({ encoding, unknowns, penalty }: Objective, totalWeight: number): Curvature {
  const { means, spans, width } = encoding;
  const meanSquares = grown(means, width + 1).fill(1, width);
  for (const { step, first } of spans) if (step.form === "numbers") meanSquares[first] = 1;
  const diagonal = meanSquares.map((meanSquare) => penalty.l2 + DIAGONAL_DAMPING * totalWeight * meanSquare);
  return forEveryBlock(unknowns, (gradient) => {
    const direction = new Float64Array(width + 1);
    for (let j = 0; j < width; j++) direction[j] = (gradient[j] - means[j] * gradient[width]) / diagonal[j];
    direction[width] = gradient[width] / diagonal[width] - dot(means, direction);
    return direction;
  });
}
