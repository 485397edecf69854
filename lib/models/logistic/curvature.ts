// The objective's second derivatives, exact or rough, which tell the solver how far to move each weight.
import { Cholesky, submatrix } from "../../math/matrices.ts";
import { normaliseLogs } from "../../math/probability.ts";
import type { Curvature } from "../../math/quasi_newton.ts";
import { addScaled, dot, range, rowOf, sum } from "../../math/vectors.ts";
import type { Fit } from "../contract/classifier.ts";
import { Products } from "../encoded/products.ts";
import { additiveScoring } from "../scoring/scorer.ts";
import type { Objective } from "./objective.ts";

/** X' W X, with the bias last. */
export function* gramMatrix(objective: Objective): Fit<Float64Array> {
  let products = new Products();
  yield (batch) => products = products.plus(Products.of(objective.encoding, batch));
  return products.encoded(objective.encoding);
}

/** Block (a, b) of the Hessian is X' D X, where D is p_a (1 - p_a) if a = b and -p_a p_b if not. Lower blocks only. */
export function* hessian(objective: Objective, x: Float64Array): Fit<Float64Array> {
  const { encoding, size, blocks } = objective, all = size * blocks, matrix = new Float64Array(all * all);
  const scoring = additiveScoring(encoding.schema, encoding.toTerms(objective.withBaseline(x)), "");
  const pairs = range(blocks).flatMap((a) => range(a + 1).map((b) => ({ a, b, products: new Products() })));
  yield (batch) => {
    const { rows } = batch, p = new Float64Array((blocks + 1) * rows), weights = new Float64Array(rows);
    scoring.score(batch, (block) => {
      for (let k = 0; k <= blocks; k++) {
        p.set(rowOf(block.scores, k, block.stride).subarray(0, block.rows), k * rows + block.first);
      }
    });
    normaliseLogs(p, rows);
    for (let at = rows; at < p.length; at++) p[at] = Math.exp(p[at]);
    for (const pair of pairs) {
      const pa = rowOf(p, pair.a + 1, rows), pb = rowOf(p, pair.b + 1, rows), same = Number(pair.a === pair.b);
      for (let i = 0; i < rows; i++) weights[i] = pa[i] * (same - pb[i]) * (batch.weights ? batch.weights[i] : 1);
      pair.products = pair.products.plus(Products.of(encoding, { ...batch, weights }));
    }
  };
  for (const { a, b, products } of pairs) {
    const block = products.encoded(encoding);
    for (let j = 0; j < size; j++) {
      if (j < size - 1) block[j * size + j] += objective.penaltyCurvature(a, b);
      matrix.set(rowOf(block, j, size), (a * size + j) * all + b * size);
    }
  }
  return matrix;
}

/** The factored Hessian of the `free` unknowns. The others never move. */
export function exactCurvature(
  matrix: Float64Array,
  free: readonly number[],
): { factor: Cholesky; curvature: Curvature } {
  const all = Math.sqrt(matrix.length),
    factor = new Cholesky(free.length === all ? matrix : submatrix(matrix, all, free));
  return {
    factor,
    curvature(gradient): Float64Array {
      const solved = factor.solve(Float64Array.from(free, (j) => gradient[j])), direction = new Float64Array(all);
      free.forEach((j, i) => direction[j] = solved[i]);
      return direction;
    },
  };
}

/** Extends a solver for one class's weights to all classes, as if they were equally likely in every row. */
function forEveryClass({ size, blocks }: Objective, solve: Curvature): Curvature {
  if (blocks === 1) return solve;
  return (gradient) => {
    const direction = new Float64Array(gradient.length), total = new Float64Array(size);
    for (const a of range(blocks)) direction.set(solve(rowOf(gradient, a, size)), a * size);
    for (const a of range(blocks)) addScaled(total, 1, rowOf(direction, a, size));
    for (const a of range(blocks)) addScaled(rowOf(direction, a, size), 1, total);
    return direction;
  };
}

/** From the Gram matrix: the Hessian at a start where all classes are equally likely. */
export function gramCurvature(objective: Objective, gram: Float64Array): Curvature {
  const { size, blocks, l2 } = objective,
    matrix = addScaled(new Float64Array(gram.length), blocks === 1 ? 0.25 : 1 / (blocks + 1), gram);
  for (let j = 0; j < size - 1; j++) matrix[j * size + j] += l2;
  const factor = new Cholesky(matrix);
  return forEveryClass(objective, (gradient) => factor.solve(gradient));
}

/**
 * For wide tables: each column's size alone, damped because most rows are soon fitted and then add no curvature.
 * Columns are taken as centred, or every common word would pull against the bias.
 */
export function diagonalCurvature(objective: Objective): Curvature {
  const { encoding: { means, spans, schema }, statistics: { total }, l2 } = objective,
    sizes = Float64Array.from([...means, 1]);
  spans.forEach(({ first }, j) => schema.features[j].kind === "numeric" && (sizes[first] = 1));
  const diagonal = sizes.map((size) => l2 + 0.001 * total * size);
  return forEveryClass(objective, (gradient) => {
    const bias = means.length, direction = new Float64Array(bias + 1);
    for (let j = 0; j < bias; j++) direction[j] = (gradient[j] - means[j] * gradient[bias]) / diagonal[j];
    direction[bias] = gradient[bias] / diagonal[bias] - dot(means, direction);
    return direction;
  });
}

/** About how many passes for the gradient take as long as a Gram matrix, and as a factored Hessian, of `used` rows. */
export function curvatureCosts(objective: Objective, used: number): { gram: number; hessian: number } {
  const { encoding: { means, spans, schema }, statistics: { rows }, size, blocks } = objective;
  const perRow = (cost: Record<string, (j: number) => number>): number =>
    1 + sum(schema.features.map(({ kind }, j) => cost[kind](j)));
  const stored = (j: number): number => 4 * sum(means.subarray(spans[j].first, spans[j].first + spans[j].width));
  const sparseCells = perRow({ numeric: () => 1, nominal: () => 2, words: stored });
  const denseCells = perRow({ numeric: () => 1, nominal: () => 3, words: (j) => spans[j].width });
  const pass = (rows * (2 * sparseCells + 30) + 100 * size) * (blocks === 1 ? 1.5 : blocks + 1) + 3000 * spans.length;
  const products = used * (denseCells ** 2 / 2 + 8 * denseCells) + 40 * size ** 2;
  return {
    gram: (products + size ** 3 / 3) / pass,
    hessian: (products * blocks * (blocks + 1) / 2 + (size * blocks) ** 3 / 3) / pass,
  };
}
