// Rows in a model's own terms.
import { type Codes, type Column, rowSlicer, rowTaker, type SparseColumn } from "../data/columns.ts";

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
