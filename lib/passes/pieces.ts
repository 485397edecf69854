// How a batch is cut for threads. It depends on the batch alone, so sums are added in the same order on every machine.
import { isSparse } from "../data/columns.ts";
import { padded } from "../math/matrices.ts";
import { sum } from "../math/vectors.ts";
import { entriesIn } from "../recipe/bag.ts";
import { type Batch, isBag, sliceBatch } from "../recipe/batch.ts";
import type { Recipe } from "../recipe/recipe.ts";

const MOST_PIECES = 8;
/** A piece has at least this many cells and rows, and rows for each class, each encoded column and, as entries, each word. */
const LEAST = { cells: 2 ** 17, rows: 4096, rowsPerClass: 128, rowsPerColumn: 32, entriesPerWord: 24 };

function powerOfTwoUnder(most: number): number {
  return 2 ** Math.floor(Math.log2(Math.max(1, Math.min(MOST_PIECES, most))));
}

/** The cells that the kernels visit, and the most pieces that the bags' tables are worth making for. */
function sizeOf({ rows, inputs }: Batch, { steps }: Recipe): { cells: number; mostForWords: number } {
  let cells = 0;
  let mostForWords = Infinity;
  // The batch may have only some of the recipe's features, so the largest vocabulary stands for any.
  const words = steps.reduce((most, step) => step.form === "bag" ? Math.max(most, step.words.length) : most, 0);
  inputs.forEach((input) => {
    if (!isBag(input)) cells += isSparse(input) ? input.end - input.start : rows;
    else {
      cells += entriesIn(input);
      mostForWords = Math.min(mostForWords, cells / (LEAST.entriesPerWord * words + 1));
    }
  });
  return { cells, mostForWords };
}

/** For a pass, each of whose pieces has an answer to be merged. */
export function passPieces(batch: Batch, recipe: Recipe): number {
  if (batch.rows < 2 * LEAST.rows) return 1;
  const { cells, mostForWords } = sizeOf(batch, recipe);
  const columns = sum(recipe.steps.map((step) => step.form === "codes" ? step.labels.length : 1));
  const leastRows = Math.max(LEAST.rows, LEAST.rowsPerClass * recipe.classes.length, LEAST.rowsPerColumn * columns);
  return powerOfTwoUnder(Math.min(batch.rows / leastRows, cells / LEAST.cells, mostForWords));
}

/** For scoring, where each cell is multiplied `uses` times. */
export function scoringPieces(batch: Batch, recipe: Recipe, uses: number): number {
  const mostForRows = batch.rows * Math.sqrt(uses) / (2 * LEAST.rows);
  if (mostForRows < 2) return 1;
  const { cells, mostForWords } = sizeOf(batch, recipe);
  return powerOfTwoUnder(Math.min(mostForRows, cells * uses / (4 * LEAST.cells), mostForWords));
}

/** The first row of a piece. Codes are joined four at a time, so it is a multiple of 8. */
export function pieceStart(rows: number, count: number, piece: number): number {
  return Math.min(rows, piece * padded(rows / count));
}

export function pieceOf<B extends Batch>(batch: B, count: number, piece: number): B {
  return sliceBatch(batch, pieceStart(batch.rows, count, piece), pieceStart(batch.rows, count, piece + 1));
}
