// Each row's main reasons, in words.
import { type Cell, plainText } from "../core/cell.ts";
import { is, obeys, type Rule, rule } from "../core/options.ts";
import { blocksOf } from "../core/row_blocks.ts";
import { cellAt, type Field } from "../data/columns.ts";
import { matchFields } from "../data/match_fields.ts";
import { columnOf, greatest } from "../math/vectors.ts";
import { type Batch, sliceBatch } from "../recipe/batch.ts";
import { featureNames } from "../recipe/recipe.ts";
import { positiveOf } from "./decision.ts";
import { Predictions } from "./predictions.ts";
import { type Predictor, sharesOf } from "./predictor.ts";
import type { Scoring } from "./score_function.ts";
import { ABSENT_WORDS } from "./shares.ts";
import type { Share } from "./terms.ts";

export const A_REASON_COUNT: Rule = rule(
  "a whole number from 1 to 100",
  (value) => obeys(is.count, value) && value as number <= 100,
);

/** Rows are scored this many at a time. */
const ROWS_AT_ONCE = 64;
/** A push of less than this, in log-odds, is no reason. */
const LEAST_PUSH = 1e-6;

function inWords({ feature, word, pair }: Share, cellOf: (name: string) => Cell): string {
  if (word === ABSENT_WORDS) return `${feature} lacks telling words`;
  if (word !== undefined) return `${feature} has "${word}"`;
  return (pair ?? [feature]).map((name) => `${name} is ${plainText(cellOf(name) ?? "missing")}`).join(" and ");
}

/**
 * For each row, at most `most` features, the strongest first. Where there is a positive class, they are for it or against
 * it. Otherwise they favour the row's class over the likeliest other. `fields` are the rows as they were given, with any derived columns.
 */
export function* reasonsFor(
  predictor: Predictor,
  batch: Batch,
  scoring: Scoring,
  fields: readonly Field[],
  most: number,
): Generator<string[]> {
  const { recipe } = predictor.encoding;
  const positive = positiveOf(recipe, predictor);
  const names = featureNames(recipe);
  const matched = matchFields(names, fields);
  const fieldOf = new Map(names.map((name, j) => [name, matched[j]!]));
  for (const [first, end] of blocksOf(batch.rows, 1, ROWS_AT_ONCE)) {
    const block = sliceBatch(batch, first, end);
    const predictions = new Predictions(predictor, block, scoring);
    const codes = predictions.codes();
    const scores = predictions.scores();
    for (let row = 0; row < block.rows; row++) {
      const k = positive === undefined ? codes[row] : recipe.classes.indexOf(positive);
      const rival = greatest(columnOf(scores, row, block.rows), 2).find((other) => other !== k)!;
      const shares = sharesOf(predictor, sliceBatch(block, row, row + 1)).slice(1);
      const pushes = shares.map(({ amounts }) => amounts[k] - amounts[rival] || 0);
      const cellOf = (name: string): Cell => cellAt(fieldOf.get(name)!, first + row);
      const sizes = positive === undefined ? pushes : pushes.map(Math.abs);
      const sideOf = (i: number): string =>
        positive === undefined ? "" : ` (${pushes[i] > 0 ? "for" : "against"} ${positive})`;
      const strongest = greatest(sizes, most).filter((i) => sizes[i] > LEAST_PUSH);
      yield [...new Set(strongest.map((i) => inWords(shares[i], cellOf) + sideOf(i)))];
    }
  }
}
