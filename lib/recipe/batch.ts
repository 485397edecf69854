// Rows in a model's own terms.
import { LIMITS } from "../core/limits.ts";
import {
  type Codes,
  type Column,
  dense,
  isSparse,
  newCodes,
  rowSlicer,
  rowTaker,
  SparseBuilder,
  type SparseColumn,
} from "../data/columns.ts";
import { range, sum } from "../math/vectors.ts";
import type { RecipeStep } from "./step.ts";

/** The words that occur in some rows, as places in the vocabulary, and a sparse column of counts for each. */
export interface Bag {
  readonly words: ArrayLike<number>;
  readonly columns: readonly SparseColumn[];
  /** How many of the rows had no text at all. */
  readonly blankRows: number;
}

/** What a step makes of its columns: codes, numbers or a bag, as its `form` says. */
export type Input = Column | Bag;

/** @internal */
export interface Batch {
  readonly rows: number;
  /** One for each step of the recipe. */
  readonly inputs: readonly Input[];
  readonly weights?: Float64Array;
}

/**
 * Rows to train on: each has a class and a weight above 0.
 * @internal
 */
export interface TrainingBatch extends Batch {
  readonly classes: Codes;
}

export function isBag(input: Input): input is Bag {
  return (input as Bag).words !== undefined;
}

function mapColumns<B extends Batch>(batch: B, rows: number, change: <C extends Column>(column: C) => C): B {
  const { inputs, weights, classes } = batch as Batch as Batch & Partial<TrainingBatch>;
  return {
    ...batch,
    rows,
    inputs: inputs.map((input) => isBag(input) ? { ...input, columns: input.columns.map(change) } : change(input)),
    weights: weights && change(weights),
    classes: classes && change(classes),
  };
}

/** Some rows of a batch. `rows` must ascend. */
export function takeBatch<B extends Batch>(batch: B, rows: ArrayLike<number>): B {
  return mapColumns(batch, rows.length, rowTaker(rows, batch.rows));
}

/** The rows from `from` up to `to`. */
export function sliceBatch<B extends Batch>(batch: B, from: number, to: number): B {
  return to - from === batch.rows ? batch : mapColumns(batch, to - from, rowSlicer(from, to));
}

function joinColumns(parts: readonly Column[], sizes: readonly number[], labels?: number): Column {
  const whole = labels === undefined ? new Float64Array(sum(sizes)) : newCodes(labels, sum(sizes));
  let first = 0;
  parts.forEach((part, i) => {
    whole.set(dense(part, sizes[i], labels) as Float64Array, first);
    first += sizes[i];
  });
  return whole;
}

/** Each part's sparse columns, of which the j-th is column `placeOf(part, j)` of `count`. */
function joinSparse(
  parts: readonly (readonly SparseColumn[])[],
  sizes: readonly number[],
  count: number,
  placeOf: (part: number, j: number) => number,
): SparseColumn[] {
  const builder = new SparseBuilder();
  let first = 0;
  parts.forEach((columns, part) => {
    columns.forEach(({ rows, values, start, end }, j) => {
      for (let e = start; e < end; e++) builder.add(first + rows[e], placeOf(part, j), values[e]);
    });
    first += sizes[part];
  });
  return builder.finish(count);
}

/** The rows of some batches as one. */
export function joinBatches(batches: readonly TrainingBatch[], steps: readonly RecipeStep[]): TrainingBatch {
  if (batches.length === 1) return batches[0];
  const sizes = batches.map(({ rows }) => rows);
  const inputs = steps.map((step, j): Input => {
    const parts = batches.map((batch) => batch.inputs[j]);
    if (step.form === "bag") {
      const bags = parts as Bag[];
      const columns = joinSparse(
        bags.map((bag) => bag.columns),
        sizes,
        step.words.length,
        (part, i) => bags[part].words[i],
      );
      return { words: range(columns.length), columns, blankRows: sum(bags.map((bag) => bag.blankRows)) };
    }
    if ((parts as Column[]).every(isSparse)) {
      return joinSparse(parts.map((part) => [part as SparseColumn]), sizes, 1, () => 0)[0];
    }
    return joinColumns(parts as Column[], sizes, step.form === "codes" ? step.labels.length : undefined);
  });
  const allWeights = batches.map(({ weights, rows }) => weights ?? new Float64Array(rows).fill(1));
  return {
    rows: sum(sizes),
    inputs,
    weights: batches.some(({ weights }) => weights) ? joinColumns(allWeights, sizes) as Float64Array : undefined,
    classes: joinColumns(batches.map(({ classes }) => classes), sizes, LIMITS.classes) as Codes,
  };
}
