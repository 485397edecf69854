// How sure the rows leave each unknown: a normal distribution whose precision is the objective's curvature (Laplace's
// approximation). Outputs are taken one at a time, and so are blocks of steps where all would be too many.
import type { Reporter } from "../../core/reporter.ts";
import { Cholesky } from "../../math/cholesky.ts";
import { sandwiched } from "../../math/matrices.ts";
import { bisect } from "../../math/solvers/bisect.ts";
import { addScaled, dot, indicesWhere, pick, range, rowOf, scaled, squaredLength, sum } from "../../math/vectors.ts";
import type { ClassCurvature, CurvatureQuestion } from "../../passes/class_curvature.ts";
import { entryCount } from "../../passes/panels/entries.ts";
import type { Part, Prior } from "./prior.ts";

/** The multiplications that factoring all blocks may take, and that summing them over the rows may. */
const AFFORDABLE = { factoring: 1e9, summing: 1e9 };
const LEAST_BLOCK = { columns: 48, entries: 8 };
/** Where every row is fitted for sure, the sum of p (1 - p) would be 0. */
const LEAST_CURVATURE = 1e-12;

/** Neighbouring steps are joined into blocks, as large as can be afforded. */
export function chooseBlocks(
  { parts, encoding }: Prior,
  outputs: number,
  rows: number,
): Pick<CurvatureQuestion, "groups" | "diagonals"> {
  const isDiagonal = ({ shapes, span: { step, width } }: Part): boolean =>
    !shapes && (step.form === "bag" || width > LEAST_BLOCK.columns || parts.length > 2000);
  const used = indicesWhere(parts.length, (j) => parts[j].count > 0);
  const joined = used.filter((j) => !isDiagonal(parts[j]));
  const entriesOf = (j: number): number => entryCount(encoding.steps[j]);
  const mostColumns = Math.max(
    LEAST_BLOCK.columns,
    Math.sqrt(3 * AFFORDABLE.factoring / (outputs * sum(joined.map((j) => parts[j].count)))),
  );
  const mostEntries = Math.max(
    LEAST_BLOCK.entries,
    2 * AFFORDABLE.summing / (outputs * rows * sum(joined.map(entriesOf))),
  );
  const groups: number[][] = [];
  let columns = Infinity;
  let entries = Infinity;
  for (const j of joined) {
    if (columns + parts[j].count > mostColumns || entries + entriesOf(j) > mostEntries) {
      groups.push([]);
      columns = entries = 0;
    }
    groups.at(-1)!.push(j);
    columns += parts[j].count;
    entries += entriesOf(j);
  }
  return { groups, diagonals: used.filter((j) => isDiagonal(parts[j])) };
}

/** Some unknowns of one output. Their columns are measured from their means, which parts them from the bias. */
interface Block {
  readonly places: Int32Array;
  readonly means: Float64Array;
  /** The rows' part of the precision: a matrix, or a diagonal. */
  readonly curvature: Float64Array;
  readonly isDiagonal: boolean;
}

function placesOf(parts: readonly Part[]): Int32Array {
  return Int32Array.from(parts.flatMap(({ first, count }) => range(count).map((r) => first + r)));
}

/** `ofColumns` starts with the column of ones. */
function matrixBlock(parts: readonly Part[], ofColumns: Float64Array, total: number): Block {
  const ofShapes = sandwiched(ofColumns, [
    { rows: 1 },
    ...parts.map(({ shapes, count }) => ({ cells: shapes, rows: count })),
  ]);
  const places = placesOf(parts);
  const size = places.length;
  const means = scaled(ofShapes.subarray(1, size + 1), 1 / total);
  const curvature = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      curvature[i * size + j] = ofShapes[(i + 1) * (size + 1) + j + 1] - total * means[i] * means[j];
    }
  }
  return { places, means, curvature, isDiagonal: false };
}

function diagonalBlock(
  parts: readonly Part[],
  sums: readonly Float64Array[],
  total: number,
): Block {
  const places = placesOf(parts);
  const means = new Float64Array(places.length);
  const curvature = new Float64Array(places.length);
  let next = 0;
  parts.forEach(({ count }, p) => {
    for (let i = 0; i < count; i++, next++) {
      means[next] = sums[p][2 * i] / total;
      curvature[next] = Math.max(0, sums[p][2 * i + 1] - total * means[next] ** 2);
    }
  });
  return { places, means, curvature, isDiagonal: true };
}

/** The posterior of one output's unknowns. */
export class Posterior {
  readonly #blocks: readonly Block[];
  readonly #factors: readonly (Cholesky | undefined)[];
  readonly #penalties: Float64Array;
  readonly #total: number;
  /** How many rows would say as much, if all were equally unsure. */
  readonly #tellingRows: number;

  constructor(
    { parts }: Prior,
    question: CurvatureQuestion,
    found: ClassCurvature,
    k: number,
    penalties: Float64Array,
    reporter: Reporter,
  ) {
    const outputs = question.outputs.classes.length;
    const total = Math.max(LEAST_CURVATURE, found.totals[2 * k]);
    const partsAt = (steps: readonly number[]): Part[] => steps.map((j) => parts[j]);
    const own = (cells: Float64Array): Float64Array => rowOf(cells, k, cells.length / outputs);
    this.#penalties = penalties;
    this.#total = total;
    this.#tellingRows = total ** 2 / Math.max(LEAST_CURVATURE ** 2, found.totals[2 * k + 1]);
    this.#blocks = [
      ...question.groups.map((group, g) => matrixBlock(partsAt(group), own(found.matrices[g]), total)),
      diagonalBlock(partsAt(question.diagonals), found.diagonals.map(own), total),
    ];
    this.#factors = this.#blocks.map(({ places, curvature, isDiagonal }) => {
      if (isDiagonal) return undefined;
      const precision = curvature.slice();
      places.forEach((place, i) => precision[i * places.length + i] += penalties[place]);
      return new Cholesky(precision, reporter);
    });
  }

  /** The covariance times a gradient, which is Newton's step. */
  solve(gradient: Float64Array): Float64Array {
    const bias = gradient.length - 1;
    const direction = new Float64Array(gradient.length);
    direction[bias] = gradient[bias] / this.#total;
    this.#blocks.forEach(({ places, means, curvature }, b) => {
      const centred = addScaled(pick(gradient, places), -gradient[bias], means);
      const solved = this.#factors[b]?.solve(centred) ??
        centred.map((cell, i) => cell / (curvature[i] + this.#penalties[places[i]]));
      for (let i = 0; i < places.length; i++) direction[places[i]] = solved[i];
      direction[bias] -= dot(means, solved);
    });
    return direction;
  }

  /**
   * For each unknown, the share of it that the rows settle: 1 - penalty * variance. A diagonal would credit each of
   * many columns with the same rows, so it counts only the share of the rows that the others leave.
   */
  settledShares(): Float64Array {
    const shares = new Float64Array(this.#penalties.length);
    this.#blocks.forEach(({ places, curvature }, b) => {
      const roots = this.#factors[b]?.inverseRoots();
      const penaltyOf = (i: number): number => this.#penalties[places[i]];
      const sharesIf = (free: number): Float64Array =>
        curvature.map((cell, i) => free * cell / (free * cell + penaltyOf(i)));
      const own = roots
        ? new Float64Array(places.length).map((_, i) =>
          1 - penaltyOf(i) * squaredLength(rowOf(roots, i, places.length))
        )
        : sharesIf(bisect((free) => free - 1 + sum(sharesIf(free)) / this.#tellingRows, 0, 1, 12));
      for (let i = 0; i < places.length; i++) shares[places[i]] = Math.max(0, own[i]);
    });
    return shares;
  }

  /** The standard error of each encoded column's weight. */
  standardErrors({ parts, encoding }: Prior): Float64Array {
    const errors = new Float64Array(encoding.width + 1);
    const partsByFirst = new Map(parts.filter(({ count }) => count > 0).map((part) => [part.first, part]));
    this.#blocks.forEach(({ places, curvature }, b) => {
      const roots = this.#factors[b]?.inverseRoots();
      const size = places.length;
      for (let at = 0; at < size;) {
        const { shapes, span, count } = partsByFirst.get(places[at])!;
        for (let i = 0; i < span.width; i++) {
          const root = new Float64Array(roots ? size : 0);
          for (let r = 0; roots && r < count; r++) {
            addScaled(root, shapes ? shapes[r * span.width + i] : Number(r === i), rowOf(roots, at + r, size));
          }
          errors[span.first + i] = Math.sqrt(
            roots ? squaredLength(root) : 1 / (curvature[at + i] + this.#penalties[places[at + i]]),
          );
        }
        at += count;
      }
    });
    return errors;
  }
}
