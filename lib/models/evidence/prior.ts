// What is believed of the weights before any row is seen.
//
// A step's weights are a sum of shapes, each times an unknown. The unknowns come in groups, and those of a group are
// independent and normal with variance 1 / penalty. That is a ridge penalty on them.
import { sum } from "../../math/vectors.ts";
import type { Encoding, Span } from "../../recipe/encoding.ts";

/** Unknowns that share a penalty. Groups with one `key` are one group, and groups of a `kind` learn from each other. */
export interface PenaltyGroup {
  readonly key: string;
  readonly kind: string;
  readonly count: number;
  /** The penalty to start from. */
  readonly start: number;
  readonly isFixed?: boolean;
}

/** The prior of one step. */
export interface StepPrior {
  /** A row for each unknown, with a cell for each encoded column. Without, each column is its own unknown. */
  readonly shapes?: Float64Array;
  readonly groups: readonly PenaltyGroup[];
}

/** Where one step's unknowns are. */
export interface Part extends StepPrior {
  readonly span: Span;
  readonly first: number;
  readonly count: number;
}

export class Prior {
  /** One for each of the encoding's steps. */
  readonly parts: readonly Part[];
  /** The unknowns of one output, with the bias last. */
  readonly size: number;
  readonly encoding: Encoding;

  constructor(encoding: Encoding, priors: readonly StepPrior[]) {
    let next = 0;
    this.encoding = encoding;
    this.parts = priors.map((prior, j) => {
      const count = sum(prior.groups.map((group) => group.count));
      next += count;
      return { ...prior, span: encoding.spans[j], first: next - count, count };
    });
    this.size = next + 1;
  }

  /** Each group, with the place of its first unknown. */
  *placedGroups(): Generator<[PenaltyGroup, first: number]> {
    for (let { groups, first } of this.parts) {
      for (const group of groups) {
        yield [group, first];
        first += group.count;
      }
    }
  }

  /** Each unknown's penalty. The bias has none. */
  penaltiesOf(byKey: ReadonlyMap<string, number>): Float64Array {
    const penalties = new Float64Array(this.size);
    for (const [{ key, count, start }, first] of this.placedGroups()) {
      penalties.fill(byKey.get(key) ?? start, first, first + count);
    }
    return penalties;
  }

  /** Rows of unknowns as rows of weights on the encoded columns. */
  weightsOf(unknowns: Float64Array): Float64Array {
    const rows = unknowns.length / this.size;
    const columns = this.encoding.width + 1;
    const weights = new Float64Array(rows * columns);
    for (let k = 0; k < rows; k++) {
      for (const { shapes, span, first, count } of this.parts) {
        const from = k * this.size + first;
        const to = k * columns + span.first;
        for (let r = 0; r < count; r++) {
          if (!shapes) weights[to + r] = unknowns[from + r];
          else for (let i = 0; i < span.width; i++) weights[to + i] += unknowns[from + r] * shapes[r * span.width + i];
        }
      }
      weights[(k + 1) * columns - 1] = unknowns[(k + 1) * this.size - 1];
    }
    return weights;
  }

  /** The way back, for a gradient or for rows of encoded columns: each one's product with every shape. */
  alongShapes(ofColumns: Float64Array): Float64Array {
    const columns = this.encoding.width + 1;
    const rows = ofColumns.length / columns;
    const products = new Float64Array(rows * this.size);
    for (let k = 0; k < rows; k++) {
      for (const { shapes, span, first, count } of this.parts) {
        const from = k * columns + span.first;
        const to = k * this.size + first;
        for (let r = 0; r < count; r++) {
          if (!shapes) products[to + r] = ofColumns[from + r];
          else {for (let i = 0; i < span.width; i++) {
              products[to + r] += ofColumns[from + i] * shapes[r * span.width + i];
            }}
        }
      }
      products[(k + 1) * this.size - 1] = ofColumns[(k + 1) * columns - 1];
    }
    return products;
  }
}
