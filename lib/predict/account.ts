// Why one row got its class, as plain data.
import { type Cell, plainText } from "../core/cell.ts";
import { cellAt, type Field } from "../data/columns.ts";
import { matchFields } from "../data/match_fields.ts";
import { featureNames, type Recipe } from "../recipe/recipe.ts";
import type { Predictions } from "./predictions.ts";

/** What one feature, or one word of it, adds to each class's score. */
export interface Reason {
  /** The feature, or what the score starts from. */
  feature: string;
  /** The word, for a bag of words. */
  word?: string;
  /** The cell, the word, or the two cells of a pair as text. */
  value: Cell;
  /** One amount per class. */
  amounts: Float64Array;
  /** On a points card, the feature's points. */
  points?: number;
}

/** Each feature's share of each class's score. The shares add up to the scores. */
export interface Account {
  /** The classes, in the order of every array here. */
  readonly classes: readonly string[];
  /** The predicted class. */
  readonly prediction: string;
  /** The prior, or the score of the average training row; then each feature or word. */
  readonly reasons: readonly Reason[];
  /** Each class's score. */
  readonly scores: readonly number[];
  /** Each class's probability. */
  readonly probabilities: readonly number[];
}

/** `fields` are the row as it was given, with any derived columns. */
export function accountFor(predictions: Predictions, recipe: Recipe, fields: readonly Field[]): Account {
  const names = featureNames(recipe);
  const matched = matchFields(names, fields);
  const cells = new Map(names.map((name, j) => [name, cellAt(matched[j]!, 0)]));
  const textOf = (name: string): string => plainText(cells.get(name) ?? "?");
  const [start, ...shares] = predictions.shares();
  return {
    classes: [...recipe.classes],
    prediction: predictions.labels()[0],
    reasons: [
      { ...start, value: "" },
      ...shares.map(({ pair, ...share }) => ({
        ...share,
        value: pair?.map(textOf).join(", ") ?? share.word ?? cells.get(share.feature) ?? null,
      })),
    ],
    scores: Array.from(predictions.scores()),
    probabilities: Array.from(predictions.probabilities()),
  };
}
