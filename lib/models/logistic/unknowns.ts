import { addScaled, rowOf } from "../../math/vectors.ts";

/**
 * What the solver solves for. Only differences between classes matter to a softmax, so the unknowns `x` are a block for
 * each class but the first: its weights minus the first class's. Of two classes, that block is the sigmoid's w.
 */
export class Unknowns {
  /** The classes that have rows. */
  readonly present: readonly number[];
  /** The weights in a block, the bias last. */
  readonly size: number;
  readonly blocks: number;

  constructor(present: readonly number[], size: number) {
    this.present = present;
    this.size = size;
    this.blocks = present.length - 1;
  }

  get length(): number {
    return this.size * this.blocks;
  }

  /** The best weights that ignore every feature: each bias is its class's log-odds against the first. */
  start(classWeights: Float64Array): Float64Array {
    const [first, ...others] = this.present;
    const x = new Float64Array(this.length);
    others.forEach((k, block) => x[(block + 1) * this.size - 1] = Math.log(classWeights[k] / classWeights[first]));
    return x;
  }

  /** A row of weights for each class, where the first class's are 0. */
  withBaseline(x: Float64Array): Float64Array {
    const weights = new Float64Array(x.length + this.size);
    weights.set(x, this.size);
    return weights;
  }

  /** A row of weights for each class, moved so that they sum to 0 over the classes. */
  centred(x: Float64Array): Float64Array {
    const { present, size, blocks } = this;
    const mean = new Float64Array(size);
    for (let block = 0; block < blocks; block++) addScaled(mean, 1 / present.length, rowOf(x, block, size));
    const weights = new Float64Array(x.length + size);
    addScaled(rowOf(weights, 0, size), -1, mean);
    for (let first = 0; first < x.length; first += size) {
      for (let j = 0; j < size; j++) weights[size + first + j] = x[first + j] - mean[j];
    }
    return weights;
  }
}
