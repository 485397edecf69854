// An additive score, taken apart for one row.
//
// A linear model's shares are measured from the average training row: weight * (x - mean of x). Measured from zero, the
// label that happens to have no column would always get nothing, however much it mattered.
import { numberAt } from "../data/columns.ts";
import { addScaled, difference, rowOf, scaled } from "../math/vectors.ts";
import { type Bag, forEachEntry } from "../recipe/bag.ts";
import { bagAt, type Batch, columnAt } from "../recipe/batch.ts";
import type { Recipe } from "../recipe/recipe.ts";
import { gridCells } from "../recipe/steps/grid.ts";
import { isProduct } from "../recipe/steps/product.ts";
import { type Additive, gridValues, type Share, type Term, termValue, type WordTerm } from "./terms.ts";

/** What stands for the word in the share of all the words that a row lacks. */
export const ABSENT_WORDS = "(absent words)";

/** Those of long tables are kept, since every row of a file may be explained. */
const AVERAGES = new WeakMap<Term, Float64Array>();

/** A linear term's mean over the training rows. A missing cell is the mean cell, so for most terms it is that one's. */
export function averageOf(term: Term, outputs: number): Float64Array {
  if (AVERAGES.has(term)) return AVERAGES.get(term)!;
  const average = new Float64Array(outputs);
  if (term.kind !== "words" && term.kind !== "grid") return average.map((_, k) => termValue(term, NaN, k, outputs));
  term.step.means.forEach((mean, node) => addScaled(average, mean, rowOf(term.table, node, outputs)));
  AVERAGES.set(term, average);
  return average;
}

/** A share for each word in the row and, if they are measured from an average, one for all the others. */
function wordShares({ step, table }: WordTerm, bag: Bag, outputs: number, average?: Float64Array): Share[] {
  const shares: Share[] = [];
  const ofAbsent = average && scaled(average, -1);
  forEachEntry(bag, (_row, word, count) => {
    const line = rowOf(table, word, outputs);
    const mean = average ? step.means[word] : 0;
    shares.push({ feature: step.name, word: step.words[word], amounts: scaled(line, count - mean) });
    if (ofAbsent) addScaled(ofAbsent, mean, line);
  });
  if (ofAbsent) shares.push({ feature: step.name, word: ABSENT_WORDS, amounts: ofAbsent });
  return shares;
}

/** For a batch of one row. The first share is the one that no feature gives. */
export function additiveShares({ start, terms, startsFrom }: Additive, recipe: Recipe, batch: Batch): Share[] {
  const outputs = start.length;
  const isLinear = startsFrom === "bias";
  const base = start.slice();
  const shares = terms.flatMap((term): Share[] => {
    const feature = term.step.name;
    const average = isLinear ? averageOf(term, outputs) : undefined;
    if (average) addScaled(base, 1, average);
    if (term.kind === "words") return wordShares(term, bagAt(batch, term.place), outputs, average);
    if (term.kind === "grid") {
      const values = gridValues(term, gridCells(term.step, batch, 0));
      const pair = term.sources.length > 1 && { pair: term.sources.map(({ name }) => name) };
      return [{ feature, ...pair, amounts: average ? difference(values, average) : values }];
    }
    const cell = numberAt(columnAt(batch, term.place), 0);
    const amounts = start.map((_, k) => termValue(term, cell, k, outputs) - (average?.[k] ?? 0));
    const pair = isProduct(term.step) && { pair: term.step.factors.map(({ source }) => recipe.steps[source].name) };
    return [{ feature, ...pair, amounts }];
  });
  return [{ feature: isLinear ? "average row" : "prior", amounts: base }, ...shares];
}
