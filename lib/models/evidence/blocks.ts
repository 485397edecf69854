// The Hessian of all unknowns may be too large to sum and to factor. So it is taken to be block diagonal: neighbouring
// terms share a dense block, as large as can be afforded, and a very wide term keeps only its diagonal. For most tables,
// one dense block has every term, and nothing is lost.
import type { Reporter } from "../../core/reporter.ts";
import { Cholesky } from "../../math/cholesky.ts";
import { sandwiched } from "../../math/matrices.ts";
import { bisect } from "../../math/solvers/bisect.ts";
import { addScaled, indicesWhere, pick, range, rowOf, scaled, squaredLength, sum } from "../../math/vectors.ts";
import type { BlockLayout } from "../../passes/class_hessians.ts";
import { entryCount } from "../../passes/panels/entries.ts";
import type { Prior, TermPrior } from "./prior.ts";

/** The multiplications that factoring all blocks may take, and that summing them over the rows may. */
const BUDGET = { factoring: 1e9, summing: 1e9 };
/** Whatever the budget, a block may have this many unknowns, and this many non-zero cells in a row. */
const LEAST_BLOCK = { unknowns: 48, entries: 8 };
/** With more terms than this, those without a basis keep only their diagonal. */
const MOST_DENSE_TERMS = 2000;

/** Whether a term has too many unknowns for more than their diagonal. */
export function isTooWide({ basis, span: { step, width } }: TermPrior): boolean {
  return !basis && (step.form === "bag" || width > LEAST_BLOCK.unknowns);
}

export function chooseBlocks({ terms }: Prior, outputs: number, rows: number): BlockLayout {
  const isDiagonal = (term: TermPrior): boolean => isTooWide(term) || (!term.basis && terms.length > MOST_DENSE_TERMS);
  const used = indicesWhere(terms.length, (j) => terms[j].count > 0);
  const dense = used.filter((j) => !isDiagonal(terms[j]));
  const entriesOf = (j: number): number => entryCount(terms[j].span.step);

  // With n unknowns in blocks of b, factoring takes (n / b) b^3 / 3 multiplications for each output.
  const allUnknowns = sum(dense.map((j) => terms[j].count));
  const mostUnknowns = Math.max(LEAST_BLOCK.unknowns, Math.sqrt(3 * BUDGET.factoring / (outputs * allUnknowns)));
  // With m non-zero cells in a row, in blocks of e, summing takes (m / e) e^2 / 2 for each row and output.
  const allEntries = sum(dense.map(entriesOf));
  const mostEntries = Math.max(LEAST_BLOCK.entries, 2 * BUDGET.summing / (outputs * rows * allEntries));

  const blocks: number[][] = [];
  let unknowns = Infinity;
  let entries = Infinity;
  for (const j of dense) {
    if (unknowns + terms[j].count > mostUnknowns || entries + entriesOf(j) > mostEntries) {
      blocks.push([]);
      unknowns = entries = 0;
    }
    blocks.at(-1)!.push(j);
    unknowns += terms[j].count;
    entries += entriesOf(j);
  }
  return { blocks, diagonals: used.filter((j) => isDiagonal(terms[j])) };
}

/**
 * One block of A = H + diag(penalties), for one output. H = X' D X, where X has a column for each of the block's unknowns
 * and D is each row's p (1 - p). The columns are measured from their means, which makes them independent of the bias.
 */
export interface HessianBlock {
  /** The places of its unknowns among all. */
  readonly places: Int32Array;
  /** Each column's mean, with D as the rows' weights. */
  readonly means: Float64Array;
  /** From now on these unknowns, by their places among all, are taken to be fixed, and all others to be free. */
  hold(held: ReadonlySet<number>): void;
  /** ln det(A) */
  logDeterminant(): number;
  /** A^-1 g */
  solve(gradient: Float64Array): Float64Array;
  /** For each unknown, 1 - penalty * variance: near 1 where the rows decide it, and near 0 where the prior does. */
  degreesOfFreedom(): Float64Array;
  /** Writes the standard error of each of its terms' encoded columns. */
  writeStandardErrors(errors: Float64Array): void;
}

/** Of one output, over all the rows. */
export interface RowTotals {
  /** The sum of D. */
  readonly weight: number;
  /** (the sum of D)^2 / the sum of D^2, which is Kish's effective sample size. */
  readonly effectiveRows: number;
}

function placesOf(terms: readonly TermPrior[]): Int32Array {
  return Int32Array.from(terms.flatMap(({ first, count }) => range(count).map((r) => first + r)));
}

export class DenseBlock implements HessianBlock {
  readonly places: Int32Array;
  readonly means: Float64Array;
  readonly #terms: readonly TermPrior[];
  readonly #penalties: Float64Array;
  /** A itself. */
  readonly precision: Float64Array;
  readonly #reporter: Reporter;
  #held: readonly number[] = [];
  #cachedFactor: Cholesky | undefined;

  /** `products` is X' D X for a column of ones and then the terms' encoded columns. */
  constructor(
    terms: readonly TermPrior[],
    products: Float64Array,
    { weight }: RowTotals,
    allPenalties: Float64Array,
    reporter: Reporter,
  ) {
    this.#terms = terms;
    this.places = placesOf(terms);
    this.#penalties = pick(allPenalties, this.places);
    const size = this.places.length;
    // B (X' D X) B' is the same for the unknowns' columns. Its first row has their sums.
    const bases = terms.map(({ basis, count }) => ({ cells: basis, rows: count }));
    const inBasis = sandwiched(products, [{ rows: 1 }, ...bases]);
    const means = this.means = scaled(inBasis.subarray(1, size + 1), 1 / weight);
    const precision = this.precision = new Float64Array(size * size);
    for (let i = 0; i < size; i++) {
      for (let j = 0; j <= i; j++) {
        precision[i * size + j] = precision[j * size + i] = inBasis[(i + 1) * (size + 1) + j + 1] -
          weight * means[i] * means[j];
      }
      precision[i * size + i] += this.#penalties[i];
    }
    this.#reporter = reporter;
  }

  hold(held: ReadonlySet<number>): void {
    const own = indicesWhere(this.places.length, (i) => held.has(this.places[i]));
    if (String(own) !== String(this.#held)) this.#cachedFactor = undefined;
    this.#held = own;
  }

  /** An unknown whose row is 0 is 0 in every solution. */
  get #factor(): Cholesky {
    if (this.#cachedFactor) return this.#cachedFactor;
    const matrix = this.#held.length > 0 ? this.precision.slice() : this.precision;
    for (const i of this.#held) rowOf(matrix, i, this.places.length).fill(0);
    return this.#cachedFactor = new Cholesky(matrix, this.#reporter);
  }

  logDeterminant(): number {
    return this.#factor.logDeterminant;
  }

  solve(gradient: Float64Array): Float64Array {
    return this.#factor.solve(gradient);
  }

  /** With A^-1 = R R', an unknown's variance is the squared length of its row of R. */
  degreesOfFreedom(): Float64Array {
    const R = this.#factor.inverseRoots();
    const size = this.places.length;
    const all = this.#penalties.map((penalty, i) => 1 - penalty * squaredLength(rowOf(R, i, size)));
    for (const i of this.#held) all[i] = 0;
    return all;
  }

  /** A column's weight is b . u, where b is its column of the basis, so its variance is the squared length of R' b. */
  writeStandardErrors(errors: Float64Array): void {
    const R = this.#factor.inverseRoots();
    const size = this.places.length;
    let firstUnknown = 0;
    for (const { basis, span, count } of this.#terms) {
      for (let column = 0; column < span.width; column++) {
        const product = new Float64Array(size);
        for (let r = 0; r < count; r++) {
          const b = basis ? basis[r * span.width + column] : Number(r === column);
          addScaled(product, b, rowOf(R, firstUnknown + r, size));
        }
        errors[span.first + column] = Math.sqrt(squaredLength(product));
      }
      firstUnknown += count;
    }
  }
}

/** Enough for the share of the rows to three digits. */
const HALVINGS = 12;

/** For terms without a basis, whose columns are their unknowns. */
export class DiagonalBlock implements HessianBlock {
  readonly places: Int32Array;
  readonly means: Float64Array;
  readonly #terms: readonly TermPrior[];
  readonly #penalties: Float64Array;
  /** The diagonal of H. */
  readonly hessian: Float64Array;
  readonly #effectiveRows: number;

  /** `sums` has, for each term and then each column, the sum of D x and the sum of D x^2. */
  constructor(
    terms: readonly TermPrior[],
    sums: readonly Float64Array[],
    totals: RowTotals,
    allPenalties: Float64Array,
  ) {
    this.#terms = terms;
    this.places = placesOf(terms);
    this.#penalties = pick(allPenalties, this.places);
    this.#effectiveRows = totals.effectiveRows;
    this.means = new Float64Array(this.places.length);
    this.hessian = new Float64Array(this.places.length);
    let next = 0;
    terms.forEach(({ count }, t) => {
      for (let column = 0; column < count; column++, next++) {
        this.means[next] = sums[t][2 * column] / totals.weight;
        this.hessian[next] = Math.max(0, sums[t][2 * column + 1] - totals.weight * this.means[next] ** 2);
      }
    });
  }

  /** No unknown here depends on another, so the others are not changed by it. */
  hold(): void {}

  logDeterminant(): number {
    return sum(this.hessian.map((h, i) => Math.log(h + this.#penalties[i])));
  }

  solve(gradient: Float64Array): Float64Array {
    return gradient.map((cell, i) => cell / (this.hessian[i] + this.#penalties[i]));
  }

  /**
   * h / (h + penalty) would let each of many columns use all the rows, and their sum could pass the number of rows. So,
   * as a heuristic, h is scaled by the share of the rows that the columns leave unused. Bisection solves the two together:
   *
   *   γ = unused × h / (unused × h + penalty)        unused = 1 - the sum of all γ / the effective sample size
   */
  degreesOfFreedom(): Float64Array {
    const given = (unused: number): Float64Array =>
      this.hessian.map((h, i) => unused * h / (unused * h + this.#penalties[i]));
    const excess = (unused: number): number => unused - 1 + sum(given(unused)) / this.#effectiveRows;
    return given(bisect(excess, 0, 1, HALVINGS));
  }

  writeStandardErrors(errors: Float64Array): void {
    let next = 0;
    for (const { span } of this.#terms) {
      for (let column = 0; column < span.width; column++, next++) {
        errors[span.first + column] = Math.sqrt(1 / (this.hessian[next] + this.#penalties[next]));
      }
    }
  }
}
