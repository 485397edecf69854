// The prior: what is believed of the weights before any row is seen.
//
// A step's weights are w = B' u, where the rows of B are basis functions and u are their coefficients, the unknowns. The
// unknowns come in groups. Those of a group are independent and normal, with mean 0 and variance 1 / penalty. Minus the
// logarithm of that density is penalty / 2 times their sum of squares, so it is a ridge penalty.
import type { Bounds } from "../../math/solvers/bounds.ts";
import { sum } from "../../math/vectors.ts";
import type { Encoding, Span } from "../../recipe/encoding.ts";

/**
 * Unknowns that share a penalty. Groups with one `key` are one group. The penalties of one `kind`, such as "curve", are
 * drawn towards each other (mackay.ts).
 */
export interface PenaltyGroup {
  readonly key: string;
  readonly kind: string;
  readonly count: number;
  /** The penalty to start from. */
  readonly start: number;
  readonly isFixed?: boolean;
  /** 1 if its unknowns must not be below 0, and -1 if they must not be above. */
  readonly bound?: number;
}

/** The prior of one step. */
export interface StepPrior {
  /** B: a row for each unknown, with a cell for each encoded column. Without it, each column is its own unknown. */
  readonly basis?: Float64Array;
  readonly groups: readonly PenaltyGroup[];
}

/** One step's prior, with where its encoded columns are, and its `count` unknowns from `first` on. */
export interface TermPrior extends StepPrior {
  readonly span: Span;
  readonly first: number;
  readonly count: number;
}

export class Prior {
  /** One for each of the encoding's steps. */
  readonly terms: readonly TermPrior[];
  /** The unknowns of one output, with the bias last. */
  readonly size: number;
  readonly encoding: Encoding;
  /** Those of the unknowns, if any has one. */
  readonly bounds: Bounds | undefined;

  constructor(encoding: Encoding, priors: readonly StepPrior[]) {
    let next = 0;
    this.encoding = encoding;
    this.terms = priors.map((prior, j) => {
      const first = next;
      const count = sum(prior.groups.map((group) => group.count));
      next += count;
      return { ...prior, span: encoding.spans[j], first, count };
    });
    this.size = next + 1;
    const bounds = new Int8Array(this.size);
    for (const [{ bound = 0, count }, first] of this.placedGroups()) bounds.fill(bound, first, first + count);
    this.bounds = bounds.some(Boolean) ? bounds : undefined;
  }

  /** Each group, with the place of its first unknown. */
  *placedGroups(): Generator<[PenaltyGroup, first: number]> {
    for (let { groups, first } of this.terms) {
      for (const group of groups) {
        yield [group, first];
        first += group.count;
      }
    }
  }

  /** Each unknown's penalty, from those of the groups. The bias has none. */
  penaltiesOf(byKey: ReadonlyMap<string, number>): Float64Array {
    const penalties = new Float64Array(this.size);
    for (const [{ key, count, start }, first] of this.placedGroups()) {
      penalties.fill(byKey.get(key) ?? start, first, first + count);
    }
    return penalties;
  }

  /** w = B' u, for each row of unknowns. */
  weightsOf(unknowns: Float64Array): Float64Array {
    const rows = unknowns.length / this.size;
    const columns = this.encoding.width + 1;
    const weights = new Float64Array(rows * columns);
    for (let k = 0; k < rows; k++) {
      for (const { basis, span, first, count } of this.terms) {
        const from = k * this.size + first;
        const to = k * columns + span.first;
        for (let r = 0; r < count; r++) {
          if (basis) {
            for (let i = 0; i < span.width; i++) weights[to + i] += unknowns[from + r] * basis[r * span.width + i];
          } else {
            weights[to + r] = unknowns[from + r];
          }
        }
      }
      weights[(k + 1) * columns - 1] = unknowns[(k + 1) * this.size - 1];
    }
    return weights;
  }

  /** B v, for each row v of encoded columns. By the chain rule, this turns the gradient of w into that of u. */
  timesBasis(ofColumns: Float64Array): Float64Array {
    const columns = this.encoding.width + 1;
    const rows = ofColumns.length / columns;
    const products = new Float64Array(rows * this.size);
    for (let k = 0; k < rows; k++) {
      for (const { basis, span, first, count } of this.terms) {
        const from = k * columns + span.first;
        const to = k * this.size + first;
        for (let r = 0; r < count; r++) {
          if (basis) {
            for (let i = 0; i < span.width; i++) products[to + r] += ofColumns[from + i] * basis[r * span.width + i];
          } else {
            products[to + r] = ofColumns[from + r];
          }
        }
      }
      products[(k + 1) * this.size - 1] = ofColumns[(k + 1) * columns - 1];
    }
    return products;
  }
}
