// Each output's own Hessian, X' D X with D = p (1 - p), in blocks of steps. What lies between outputs and between blocks is
// left out, and a missing label or number counts as 0.
import { isSparse, numberAt } from "../data/columns.ts";
import { addScaled, range, rowOf, sum } from "../math/vectors.ts";
import { forEachEntry } from "../recipe/bag.ts";
import { bagAt, type Batch, columnAt } from "../recipe/batch.ts";
import { Encoding } from "../recipe/encoding.ts";
import { positionOf } from "../recipe/steps/grid.ts";
import { addEach, type ModelQuestion, withProbabilities } from "./grid_sums.ts";
import { entryProducts, plainEntry } from "./panels/entries.ts";
import type { Pass } from "./pass.ts";

/** Steps, by their places in the encoding. */
export interface BlockLayout {
  /** Those that share each dense block, ascending. */
  readonly blocks: readonly (readonly number[])[];
  /** Steps that are too wide for more than their diagonal. */
  readonly diagonals: readonly number[];
}

/** Every array has one output after another. */
export interface ClassHessians {
  /** The sum of D, and the sum of D^2. A row counts as often as its weight says. */
  readonly totals: Float64Array;
  /** For each dense block, the lower triangle of a matrix whose columns are the ones, and then those of its steps. */
  readonly matrices: Float64Array[];
  /** For each diagonal step, each column's sum of D x and of D x^2. */
  readonly diagonals: Float64Array[];
}

/** Rows whose p (1 - p) is under this share of the mean are passed over, which with many classes is most of them. */
const NEGLIGIBLE = 0.03;

/** Turns one output's probabilities into D, in place, and gives its two totals. What is passed over is made up by the rest. */
function weighRows(cells: Float64Array, weights: Float64Array | undefined): [number, number] {
  let total = 0;
  let squares = 0;
  for (let row = 0; row < cells.length; row++) {
    cells[row] *= 1 - cells[row];
    const weighted = weights ? weights[row] * cells[row] : cells[row];
    total += weighted;
    squares += weighted * cells[row];
  }
  const least = NEGLIGIBLE * total / (weights ? sum(weights) : cells.length);
  for (let row = 0; row < cells.length; row++) {
    cells[row] = Math.max(0, cells[row] - least) * (weights ? weights[row] : 1);
  }
  const scale = total / sum(cells) || 0;
  for (let row = 0; row < cells.length; row++) cells[row] *= scale;
  return [total, squares];
}

/** For one output. */
function addDiagonal(
  sums: Float64Array,
  j: number,
  encoding: Encoding,
  batch: Batch,
  D: Float64Array,
  total: number,
): void {
  const add = (column: number, x: number, amount: number): void => {
    sums[2 * column] += amount * x;
    sums[2 * column + 1] += amount * x * x;
  };
  const step = encoding.steps[j];
  if (step.form === "bag") return forEachEntry(bagAt(batch, j), (row, word, count) => add(word, count, D[row]));
  const input = columnAt(batch, j);
  const addCell = (cell: number, amount: number): void => {
    if (step.form === "grid") return add(positionOf(step.axes[0], encoding.recipe.steps[j], cell), 1, amount);
    const { column, value } = plainEntry(step, cell);
    add(column, value, amount);
  };
  if (!isSparse(input)) return D.forEach((amount, row) => addCell(numberAt(input, row), amount));
  let ofZeros = total;
  for (let e = input.start; e < input.end; e++) {
    addCell(input.values[e], D[input.rows[e]]);
    ofZeros -= D[input.rows[e]];
  }
  addCell(0, ofZeros);
}

function mergeHessians(earlier: ClassHessians, later: ClassHessians): ClassHessians {
  return {
    totals: addScaled(later.totals, 1, earlier.totals),
    matrices: addEach(earlier.matrices, later.matrices),
    diagonals: addEach(earlier.diagonals, later.diagonals),
  };
}

export const CLASS_HESSIANS: Pass<ModelQuestion & BlockLayout, ClassHessians> = {
  name: "classHessians",
  answer(question, batch, { reporter }): ClassHessians {
    const encoding = new Encoding(question.recipe);
    const outputs = range(question.outputs.classes.length);
    let merged: ClassHessians | undefined;
    for (const { block, probabilities: D } of withProbabilities(question, batch, reporter)) {
      const totals = Float64Array.from(outputs.flatMap((k) => weighRows(rowOf(D, k, block.rows), block.weights)));
      const matrices = question.blocks.map((steps) => entryProducts(steps, encoding, block, D, reporter));
      const diagonals = question.diagonals.map((j) => {
        const cells = 2 * encoding.spans[j].width;
        const sums = new Float64Array(outputs.length * cells);
        for (const k of outputs) {
          addDiagonal(rowOf(sums, k, cells), j, encoding, block, rowOf(D, k, block.rows), totals[2 * k]);
        }
        reporter.progress();
        return sums;
      });
      const own = { totals, matrices, diagonals };
      merged = merged ? mergeHessians(merged, own) : own;
    }
    return merged!;
  },
  merge: mergeHessians,
};
