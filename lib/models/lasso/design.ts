// The design matrix X, column by column in the kernels' memory, as coordinate descent needs it. The last column is the ones.
// A label's or a word's column keeps only its cells that are not 0.
import { checkLimit } from "../../core/limits.ts";
import { type Column, dense, isThin, SparseBuilder, type SparseColumn } from "../../data/columns.ts";
import type { Address } from "../../math/kernels/kernels.ts";
import type { Workspace } from "../../math/kernels/workspace.ts";
import { padded } from "../../math/matrices.ts";
import { scaled, sum } from "../../math/vectors.ts";
import { entriesIn, forEachEntry } from "../../recipe/bag.ts";
import { type Batch, type Input, isBag } from "../../recipe/batch.ts";
import { Encoding } from "../../recipe/encoding.ts";
import { type StepWithInput, withInputs } from "../../recipe/features.ts";
import type { NumbersStep } from "../../recipe/step.ts";

/** `rows` is 0 for a dense column. */
interface StoredColumn {
  readonly values: Address;
  readonly rows: Address;
  readonly count: number;
}

/** A number that is mostly 0 stays sparse if it is not centred. That changes only the bias, which has no penalty. */
function staysSparse(input: Input, rows: number): input is SparseColumn {
  return !isBag(input) && isThin(input, rows) && !input.values.subarray(input.start, input.end).includes(NaN);
}

export class Design {
  /** That of the model, but with a center of 0 for each sparse number. */
  readonly encoding: Encoding;
  readonly space: Workspace;
  /** The cells of a vector over the rows, with its padding. */
  readonly pitch: number;
  /** How many cells are stored. */
  entries = 0;
  readonly #columns: StoredColumn[] = [];

  constructor(space: Workspace, { recipe }: Encoding, batch: Batch) {
    const { rows, inputs } = batch;
    const steps = recipe.steps.map((step, j) =>
      step.form === "numbers" && staysSparse(inputs[j], rows) ? { ...step, center: 0 } : step
    );
    this.encoding = new Encoding({ ...recipe, steps });
    this.space = space;
    this.pitch = padded(rows);
    const features = withInputs(steps, batch);
    const cellsOf = ({ form, step, input }: StepWithInput): number => {
      if (form === "bag") return entriesIn(input);
      if (form === "codes") return rows * (1 + step.missingShare * step.labels.length);
      return staysSparse(input, rows) ? input.end - input.start : rows;
    };
    checkLimit("cells for the lasso", sum(features.map(cellsOf)), "This table");
    for (const feature of features) {
      if (feature.form === "numbers") this.#addNumbers(feature.step, feature.input, rows);
      else this.#addSparse(feature, rows);
    }
    this.#addDense(new Float64Array(rows).fill(1));
  }

  #addDense(cells: Float64Array): Address {
    const values = this.space.reserve(8 * this.pitch);
    this.space.doubles(values, cells.length).set(cells);
    this.#columns.push({ values, rows: 0, count: this.pitch });
    this.entries += cells.length;
    return values;
  }

  /** The columns share their arrays, and fill them. */
  #addEntries(columns: readonly SparseColumn[]): void {
    if (columns.length === 0) return;
    const values = this.space.put(columns[0].values);
    const rows = this.space.put(columns[0].rows);
    for (const { start, end } of columns) {
      this.#columns.push({ values: values + 8 * start, rows: rows + 4 * start, count: end - start });
    }
    this.entries += columns[0].values.length;
  }

  #addNumbers({ center, scale }: NumbersStep, column: Column, rows: number): void {
    if (staysSparse(column, rows)) {
      const { start, end } = column;
      const values = scaled(column.values.subarray(start, end), scale);
      return this.#addEntries([{ rows: column.rows.subarray(start, end), values, start: 0, end: values.length }]);
    }
    const values = this.#addDense(dense(column, rows));
    this.space.kernels.standardise(values, this.pitch, center, scale, 0);
    this.space.doubles(values, this.pitch).fill(0, rows);
  }

  #addSparse({ form, step, input }: Exclude<StepWithInput, { form: "numbers" }>, rows: number): void {
    const builder = new SparseBuilder();
    if (form === "bag") forEachEntry(input, (row, word, count) => builder.add(row, word, count));
    else {
      dense(input, rows, step.labels.length).forEach((code, row) => {
        if (code === step.labels.length) step.means.forEach((mean, column) => builder.add(row, column, mean));
        else if (code >= step.firstEncoded) builder.add(row, code - step.firstEncoded, 1);
      });
    }
    this.#addEntries(builder.finish(step.means.length));
  }

  /** The sum over the rows of column j times `vector`, and times `factors` if they are given. */
  dot(j: number, vector: Address, factors: Address = 0): number {
    const { values, rows, count } = this.#columns[j];
    return this.space.kernels.weightedDot(values, rows, count, vector, factors);
  }

  /** vector += amount × column j, times `factors` if they are given. */
  add(vector: Address, amount: number, j: number, factors: Address = 0): void {
    const { values, rows, count } = this.#columns[j];
    this.space.kernels.addWeighted(values, rows, count, vector, factors, amount);
  }

  /** The sum over the rows of column j squared, times `factors`. `zeros` is a vector of zeros, and is left so. */
  sumOfSquares(j: number, factors: Address, zeros: Address): number {
    this.add(zeros, 1, j);
    const total = this.dot(j, zeros, factors);
    this.add(zeros, -1, j);
    return total;
  }
}
