import type { Attribute } from "./attribute.ts";
import { type Codes, type Column, rowTaker, type SparseColumn } from "./columns.ts";
import type { Notations } from "./notation/notation.ts";

/** One input of a model. A "words" feature is a string column, or all the count columns together. */
export type Feature =
  | { readonly kind: "nominal"; readonly name: string; readonly values: readonly string[] }
  | { readonly kind: "numeric"; readonly name: string; readonly values?: undefined }
  | { readonly kind: "words"; readonly name: string; readonly values: string[] };

/** The columns that a model was trained on, and how it reads them. */
export interface Schema {
  /** The input columns. */
  readonly attributes: readonly Attribute[];
  /** The name of the class column. */
  readonly target: string;
  /** The classes, in declared order. */
  readonly classes: readonly string[];
  /** How the training data wrote its columns, the class included. */
  readonly notations: Notations;
  /** Whether the numeric columns are the counts of one bag of words. */
  readonly counts: boolean;
  /** In column order, with the counts last. A string column's words are added as training meets them. */
  readonly features: readonly Feature[];
}

/** The words that occur in some rows, as places in the vocabulary, and a sparse column of counts for each. */
export interface Bag {
  readonly words: ArrayLike<number>;
  readonly columns: readonly SparseColumn[];
}

/**
 * Rows in a model's own terms: one input per feature, with its codes and its vocabulary.
 * @internal
 */
export interface Batch {
  readonly rows: number;
  readonly inputs: readonly (Column | Bag)[];
  readonly weights?: Float64Array;
}

/**
 * Rows to train on: each has a class and a weight above 0.
 * @internal
 */
export interface TrainingBatch extends Batch {
  readonly classes: Codes;
}

/** Derives the features. `vocabularies` has the known words of each string column, in order. */
export function makeSchema(parts: Omit<Schema, "features">, vocabularies: readonly (readonly string[])[] = []): Schema {
  const features: Feature[] = [], countNames: string[] = [];
  let texts = 0;
  for (const { name, type, values } of parts.attributes) {
    if (type === "numeric" && parts.counts) countNames.push(name);
    else if (type === "string") features.push({ kind: "words", name, values: [...vocabularies[texts++] ?? []] });
    else features.push(values ? { kind: "nominal", name, values } : { kind: "numeric", name });
  }
  if (countNames.length) features.push({ kind: "words", name: "counts", values: countNames });
  return { ...parts, counts: countNames.length > 0, features };
}

/** The words of each string column, in order. */
export function vocabulariesOf({ features, counts }: Schema): string[][] {
  return features.slice(0, counts ? -1 : undefined).flatMap((feature) =>
    feature.kind === "words" ? [feature.values] : []
  );
}

export function isBag(input: Column | Bag): input is Bag {
  return (input as Bag).words !== undefined;
}

/** Some rows of a batch. `rows` must ascend. */
export function takeBatch(batch: TrainingBatch, rows: ArrayLike<number>): TrainingBatch {
  const take = rowTaker(rows, batch.rows);
  return {
    rows: rows.length,
    inputs: batch.inputs.map((input) => isBag(input) ? { ...input, columns: input.columns.map(take) } : take(input)),
    weights: batch.weights && take(batch.weights),
    classes: take(batch.classes),
  };
}
