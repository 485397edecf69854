// The posterior: how sure the rows leave each unknown. By Laplace's approximation it is normal about the optimum, with
//
//   covariance = A^-1,  where A = H + diag(penalties), and H is the Hessian of the log-loss.
//
// Each output has a posterior of its own, and blocks.ts says how its A is held.
//
// Source: Bishop, Pattern Recognition and Machine Learning (2006), sections 4.4 and 4.5.
import type { Reporter } from "../../core/reporter.ts";
import { addScaled, dot, pick, rowOf, sum } from "../../math/vectors.ts";
import type { BlockLayout, ClassHessians } from "../../passes/class_hessians.ts";
import { DenseBlock, DiagonalBlock, type HessianBlock } from "./blocks.ts";
import type { Prior, TermPrior } from "./prior.ts";

/** Where every row is fitted for sure, the sum of p (1 - p) would be 0. */
const LEAST_WEIGHT = 1e-12;

/** The posterior of one output's unknowns. */
export class Posterior {
  readonly #prior: Prior;
  readonly #blocks: readonly HessianBlock[];
  /** The bias's second derivative: the sum of p (1 - p) over the rows. */
  readonly #biasHessian: number;

  constructor(prior: Prior, blocks: readonly HessianBlock[], biasHessian: number) {
    this.#prior = prior;
    this.#blocks = blocks;
    this.#biasHessian = biasHessian;
  }

  /** From now on these unknowns are taken to be fixed, as those at their bounds are, and all others to be free. */
  hold(places: readonly number[]): this {
    const held = new Set(places);
    for (const block of this.#blocks) block.hold(held);
    return this;
  }

  /** ln det(A), without the bias. */
  logDeterminant(): number {
    return sum(this.#blocks.map((block) => block.logDeterminant()));
  }

  /** A^-1 g, which is minus Newton's step. The blocks' columns are centred, and g and the result are not. */
  solve(gradient: Float64Array): Float64Array {
    const bias = gradient.length - 1;
    const result = new Float64Array(gradient.length);
    result[bias] = gradient[bias] / this.#biasHessian;
    for (const block of this.#blocks) {
      const { places, means } = block;
      const centred = addScaled(pick(gradient, places), -gradient[bias], means);
      const solved = block.solve(centred);
      for (let i = 0; i < places.length; i++) result[places[i]] = solved[i];
      result[bias] -= dot(means, solved);
    }
    return result;
  }

  /** Each unknown's effective degrees of freedom, from 0 to 1. */
  degreesOfFreedom(): Float64Array {
    const all = new Float64Array(this.#prior.size);
    for (const block of this.#blocks) {
      block.degreesOfFreedom().forEach((own, i) => all[block.places[i]] = Math.max(0, own));
    }
    return all;
  }

  /** The standard error of each encoded column's weight. */
  standardErrors(): Float64Array {
    const errors = new Float64Array(this.#prior.encoding.width + 1);
    for (const block of this.#blocks) block.writeStandardErrors(errors);
    return errors;
  }
}

/** One for each output, from the sums of a pass. `penalties` has one for each unknown. */
export function hessianBlocks(
  sums: ClassHessians,
  layout: BlockLayout,
  prior: Prior,
  penalties: Float64Array,
  reporter: Reporter,
): { dense: DenseBlock[]; diagonal: DiagonalBlock; biasHessian: number }[] {
  const outputs = sums.totals.length / 2;
  const termsAt = (places: readonly number[]): TermPrior[] => places.map((j) => prior.terms[j]);
  return Array.from({ length: outputs }, (_, k) => {
    const ofOutput = (cells: Float64Array): Float64Array => rowOf(cells, k, cells.length / outputs);
    const [sumOfD, sumOfSquares] = ofOutput(sums.totals);
    const weight = Math.max(LEAST_WEIGHT, sumOfD);
    const totals = { weight, effectiveRows: weight ** 2 / Math.max(LEAST_WEIGHT ** 2, sumOfSquares) };
    const dense = layout.blocks.map((places, b) =>
      new DenseBlock(termsAt(places), ofOutput(sums.matrices[b]), totals, penalties, reporter)
    );
    const diagonal = new DiagonalBlock(termsAt(layout.diagonals), sums.diagonals.map(ofOutput), totals, penalties);
    return { dense, diagonal, biasHessian: weight };
  });
}
