// The log-loss of ../logistic/objective.ts on a design matrix, for the lasso's solver. The unknowns are the weights W: a
// row for the positive class of two, and otherwise for every class, since the lasso's penalty is on each.
//
// A fold is the same rows with other weights: 0 for those that it does not train on.
import { checkLimit } from "../../core/limits.ts";
import type { Address } from "../../math/kernels/kernels.ts";
import type { HessianProduct } from "../../math/solvers/coordinate_descent.ts";
import type { Point } from "../../math/solvers/problem.ts";
import { range } from "../../math/vectors.ts";
import type { TrainingBatch } from "../../recipe/batch.ts";
import type { Design } from "./design.ts";

export interface LossPoint extends Point {
  /** weight × (y - p), one output after another. */
  readonly residuals: Float64Array;
  /** The loss summed over the rows that the fold tests. */
  readonly heldOutLoss: number;
}

/** The rows of one fit. */
export interface FoldRows {
  /** Of every row, in training. */
  readonly weights: Float64Array;
  readonly tested: readonly number[];
}

/** Keeps a step finite where every row of a column is fitted for sure. */
const LEAST_CURVATURE = 1e-10;

export class LogLoss {
  readonly design: Design;
  readonly batch: TrainingBatch;
  /** The classes that have weights. */
  readonly outputs: readonly number[];
  /** The weights of one output, the bias last. */
  readonly size: number;
  /** Each row's class, as the place of its output. For the negative one of two, -1. */
  readonly #targets: Float64Array;
  /** Vectors over the rows. The first four have one for each output. */
  readonly #at: Record<
    "residuals" | "moves" | "probabilities" | "weighted" | "meanMoves" | "targets" | "weights" | "spare",
    Address
  >;

  /** `present` are the classes that have rows, the positive one second. */
  constructor(design: Design, batch: TrainingBatch, present: readonly number[]) {
    const { space, pitch, encoding } = design;
    this.design = design;
    this.batch = batch;
    this.outputs = present.length === 2 ? present.slice(1) : present;
    this.size = encoding.width + 1;
    checkLimit("cells for the lasso", design.entries + 4 * pitch * this.outputs.length, "This table");
    const outputOf = encoding.recipe.classes.map((_, k) => this.outputs.indexOf(k));
    this.#targets = new Float64Array(pitch).map((_, row) => outputOf[batch.classes[row]] ?? -1);
    const vectors = (count: number): Address => space.reserve(8 * pitch * count);
    const [residuals, moves, probabilities, weighted] = range(4).map(() => vectors(this.outputs.length));
    this.#at = {
      residuals,
      moves,
      probabilities,
      weighted,
      meanMoves: vectors(1),
      targets: space.put(this.#targets),
      weights: vectors(1),
      spare: vectors(2),
    };
  }

  #cells(address: Address, vectors: number = this.outputs.length): Float64Array {
    return this.design.space.doubles(address, vectors * this.design.pitch);
  }

  /** Of the vectors at `address`, the one for the output that unknown `j` belongs to. */
  #vectorOf(address: Address, j: number): Address {
    return address + 8 * this.design.pitch * Math.floor(j / this.size);
  }

  #slope(j: number): number {
    return -this.design.dot(j % this.size, this.#vectorOf(this.#at.residuals, j));
  }

  at(x: Float64Array, places: readonly number[], { weights, tested }: FoldRows): LossPoint {
    const { design, size, outputs, batch } = this;
    const { space: { kernels }, pitch } = design;
    const at = this.#at;
    this.#cells(at.residuals).fill(0);
    this.#cells(at.weights, 1).set(weights);
    for (const j of places) if (x[j] !== 0) design.add(this.#vectorOf(at.residuals, j), x[j], j % size);
    // The scores become residuals. The spare vectors are left with each row's margin and total.
    const logLikelihood = outputs.length === 1
      ? kernels.sigmoidResiduals(at.residuals, 0, at.targets, at.weights, at.spare, pitch, 8 * pitch)
      : kernels.softmaxResiduals(at.residuals, outputs.length, at.targets, at.weights, at.spare, pitch, 8 * pitch);
    const spare = this.#cells(at.spare, 2);
    let heldOutLoss = 0;
    for (const row of tested) heldOutLoss += (batch.weights?.[row] ?? 1) * (Math.log(spare[pitch + row]) - spare[row]);
    const gradient = new Float64Array(x.length).fill(NaN);
    for (const j of places) gradient[j] = this.#slope(j);
    return { x, value: -logLikelihood, gradient, residuals: this.#cells(at.residuals).slice(), heldOutLoss };
  }

  withWholeGradient(point: LossPoint): LossPoint {
    const { gradient, residuals } = point;
    this.#cells(this.#at.residuals).set(residuals);
    for (let j = 0; j < gradient.length; j++) if (Number.isNaN(gradient[j])) gradient[j] = this.#slope(j);
    return point;
  }

  /**
   * The Hessian by way of the rows, which suits a wide table. A move d of the weights moves the scores by D = X d, and
   *
   *   (H d)[k][j] = the sum over rows of weight × x_j × p_k × (D_k - the sum over classes of p D)
   *
   * For two classes, that is weight × x_j × p (1 - p) × D.
   */
  hessianByRows({ residuals }: LossPoint, places: readonly number[], { weights }: FoldRows): HessianProduct {
    const { design, size, outputs } = this;
    const { pitch } = design;
    const at = this.#at;
    const [probabilities, weighted, curvatures] = [at.probabilities, at.weighted, at.residuals].map((own) =>
      this.#cells(own)
    );
    for (let k = 0; k < outputs.length; k++) {
      for (let row = 0, cell = k * pitch; row < weights.length; row++, cell++) {
        const p = weights[row] > 0 ? Number(this.#targets[row] === k) - residuals[cell] / weights[row] : 0;
        probabilities[cell] = p;
        weighted[cell] = weights[row] * p;
        curvatures[cell] = weights[row] * Math.max(LEAST_CURVATURE, p * (1 - p));
      }
    }
    const clear = (): void => {
      this.#cells(at.moves).fill(0);
      this.#cells(at.meanMoves, 1).fill(0);
    };
    clear();
    const columns = places.map((j) => j % size);
    const diagonal = new Float64Array(
      places.map((j, i) => design.sumOfSquares(columns[i], this.#vectorOf(at.residuals, j), at.moves)),
    );
    if (outputs.length === 1) {
      return {
        diagonal,
        clear,
        add: (i, amount) => design.add(at.moves, amount, columns[i]),
        at: (i) => design.dot(columns[i], at.moves, at.residuals),
      };
    }
    const offsets = places.map((j) => this.#vectorOf(0, j));
    return {
      diagonal,
      clear,
      add(i, amount): void {
        design.add(at.moves + offsets[i], amount, columns[i]);
        design.add(at.meanMoves, amount, columns[i], at.probabilities + offsets[i]);
      },
      at: (i) =>
        design.dot(columns[i], at.moves + offsets[i], at.weighted + offsets[i]) -
        design.dot(columns[i], at.meanMoves, at.weighted + offsets[i]),
    };
  }
}
