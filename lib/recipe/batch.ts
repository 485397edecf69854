// Rows in a model's own terms.
import { type Codes, type Column, rowSlicer, rowTaker } from "../data/columns.ts";
import { type Bag, sliceBag, takeBag } from "./bag.ts";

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
  return "words" in input;
}

/** The input of the step at `place`, which gives codes or numbers. */
export function columnAt({ inputs }: Pick<Batch, "inputs">, place: number): Column {
  return inputs[place] as Column;
}

/** The input of the step at `place`, which gives a bag of words. */
export function bagAt({ inputs }: Batch, place: number): Bag {
  return inputs[place] as Bag;
}

function mapColumns<B extends Batch>(
  batch: B,
  rows: number,
  change: <C extends Column>(column: C) => C,
  changeBag: (bag: Bag) => Bag,
): B {
  const { inputs, weights, classes } = batch as Batch as Batch & Partial<TrainingBatch>;
  return {
    ...batch,
    rows,
    inputs: inputs.map((input) => isBag(input) ? changeBag(input) : change(input)),
    weights: weights && change(weights),
    classes: classes && change(classes),
  };
}

/** Some rows of a batch. `rows` must ascend. */
export function takeBatch<B extends Batch>(batch: B, rows: ArrayLike<number>): B {
  return mapColumns(batch, rows.length, rowTaker(rows, batch.rows), (bag) => takeBag(bag, rows));
}

/** The rows from `from` up to `to`. */
export function sliceBatch<B extends Batch>(batch: B, from: number, to: number): B {
  if (to - from === batch.rows) return batch;
  return mapColumns(batch, to - from, rowSlicer(from, to), (bag) => sliceBag(bag, from, to));
}
