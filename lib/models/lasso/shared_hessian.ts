// For a long table, the Hessian is far smaller than the rows, so it is written out and coordinate descent never touches them.
// It only aims the steps. So that of all the rows serves every fold, and is kept until its age has cost as much as a new one.
import type { Reporter } from "../../core/reporter.ts";
import { submatrix } from "../../math/matrices.ts";
import type { HessianProduct } from "../../math/solvers/coordinate_descent.ts";
import { addScaled, rowOf, scaled } from "../../math/vectors.ts";
import { HESSIAN, lowerBlocks } from "../../passes/hessian.ts";
import { encodedProducts } from "../../passes/products.ts";
import { Objective } from "../logistic/objective.ts";
import { costsInPasses } from "../logistic/work.ts";
import type { LogLoss } from "./log_loss.ts";

/** With more unknowns, the matrix takes too much memory. */
const MOST_UNKNOWNS = 2000;
/** A sweep through the matrix must be this many times less work than one through the rows. */
const LEAST_GAIN = 2;
/** A minimum takes this many steps even with a fresh Hessian. */
const USUAL_STEPS = 2;

export function isLong({ design, size, outputs }: LogLoss): boolean {
  const unknowns = size * outputs.length;
  return unknowns <= MOST_UNKNOWNS && design.entries * outputs.length > LEAST_GAIN * unknowns ** 2;
}

export class SharedHessian {
  readonly #loss: LogLoss;
  readonly #reporter: Reporter;
  /** What a new one costs, in steps. */
  readonly #cost: number;
  #matrix: Float64Array | undefined;
  #extraSteps = 0;

  constructor(loss: LogLoss, present: readonly number[], reporter: Reporter) {
    const { design: { encoding }, batch: { rows } } = loss;
    this.#loss = loss;
    this.#reporter = reporter;
    this.#cost = costsInPasses(new Objective(encoding, present, 0), rows, rows).hessian;
  }

  /** The pass leaves out the first class. Each row of a softmax's Hessian sums to 0 over the classes, which gives its blocks. */
  #matrixAt(x: Float64Array): Float64Array {
    const { design: { encoding }, batch, size, outputs } = this.#loss;
    const { recipe } = encoding;
    const hasTwoClasses = outputs.length === 1;
    const weights = hasTwoClasses ? new Float64Array([...new Float64Array(size), ...x]) : x;
    const blocks = HESSIAN.answer({ recipe, weights }, batch, { recipe, reporter: this.#reporter }, 0);
    if (hasTwoClasses) return encodedProducts(blocks[0], encoding);
    const matrix = new Float64Array(x.length ** 2);
    const addBlock = (a: number, b: number, sign: number, block: Float64Array): void => {
      for (let j = 0; j < size; j++) {
        const first = (a * size + j) * x.length + b * size;
        addScaled(matrix.subarray(first, first + size), sign, rowOf(block, j, size));
      }
    };
    lowerBlocks(outputs.length - 1).forEach((pair, i) => {
      const block = encodedProducts(blocks[i], encoding);
      for (const [a, b] of pair[0] === pair[1] ? [pair] : [pair, pair.toReversed()]) {
        addBlock(a + 1, b + 1, 1, block);
        addBlock(a + 1, 0, -1, block);
        addBlock(0, b + 1, -1, block);
        addBlock(0, 0, 1, block);
      }
    });
    return matrix;
  }

  /** For a fold that has `share` of all the weight, at its step number `step`. */
  among(places: readonly number[], x: Float64Array, share: number, step: number): HessianProduct {
    if (step > USUAL_STEPS) this.#extraSteps++;
    if (!this.#matrix || this.#extraSteps > this.#cost) {
      this.#matrix = this.#matrixAt(x);
      this.#extraSteps = 0;
    }
    const matrix = scaled(submatrix(this.#matrix, x.length, places), share);
    const rows = places.map((_, i) => rowOf(matrix, i, places.length));
    const product = new Float64Array(places.length);
    return {
      diagonal: product.map((_, i) => rows[i][i]),
      clear: () => product.fill(0),
      add: (i, amount) => addScaled(product, amount, rows[i]),
      at: (i) => product[i],
    };
  }
}
