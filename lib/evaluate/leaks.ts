// Noticing a column that all but decides the class by itself, as one that was filled in afterwards does.
import { LIMITS } from "../core/limits.ts";
import { type Codes, dense, weighCodes } from "../data/columns.ts";
import { seededRandom, shuffle } from "../math/random.ts";
import { firstAtLeast, largestSize, range, sum } from "../math/vectors.ts";
import { type Input, isBag } from "../recipe/batch.ts";
import { countValues, quantileKnots } from "../recipe/knots.ts";
import type { RecipeStep } from "../recipe/step.ts";

const LEAST_ROWS = 50;
/** It must leave no more than this share of the mistakes that always giving the commonest class makes. */
const MOST_MISTAKES_LEFT = 0.05;
const BINS = 32;

/** The rows whose class is not the commonest among the other rows of their group. */
function mistakesWithin(groupOf: (row: number) => number, actual: Codes): number {
  const groups = new Map<number, Map<number, number>>();
  actual.forEach((k, row) => {
    const counts = groups.get(groupOf(row)) ?? new Map<number, number>();
    groups.set(groupOf(row), counts.set(k, (counts.get(k) ?? 0) + 1));
  });
  const rightIn = (counts: Map<number, number>): number => {
    const [first, second = 0] = [...counts.values()].sort((a, b) => b - a);
    return first - 1 > second ? first : 0;
  };
  return actual.length - sum([...groups.values()].map(rightIn));
}

/** The rows whose class is not that of the row before them, in order of value. */
function mistakesOfNeighbours(cells: Float64Array, actual: Codes): number {
  const valueOf = (row: number): number => Number.isNaN(cells[row]) ? Number.MAX_VALUE : cells[row];
  // Equal values are taken in random order, since the file may be sorted by class.
  const order = shuffle(range(cells.length), seededRandom(1)).sort((a, b) => valueOf(a) - valueOf(b));
  return order.filter((row, i) => i > 0 && actual[row] !== actual[order[i - 1]]).length;
}

/** The share of the rows that the column alone gets right, if that is suspiciously many. */
export function leakingAccuracy(step: RecipeStep, input: Input, actual: Codes): number | undefined {
  const rows = actual.length;
  if (isBag(input) || rows < LEAST_ROWS) return undefined;
  const cells = dense(input, rows);
  let mistakes = mistakesWithin((row) => cells[row], actual);
  if (step.form === "numbers") {
    const knots = quantileKnots(countValues(cells), BINS);
    const binOf = (row: number): number => Number.isNaN(cells[row]) ? -1 : firstAtLeast(knots, cells[row]);
    mistakes = Math.min(mistakes, mistakesWithin(binOf, actual), mistakesOfNeighbours(cells, actual));
  }
  const ofGuessing = rows - largestSize(weighCodes(actual, LIMITS.classes));
  return ofGuessing > 0 && mistakes <= MOST_MISTAKES_LEFT * ofGuessing ? 1 - mistakes / rows : undefined;
}
