// All models but QDA score a row as a start plus one term per feature.
// An output is a class's score. A table has lines of one cell per output.
import { infiniteValue } from "../core/errors.ts";
import { type Column, storedAt } from "../data/columns.ts";
import { standardised } from "../math/moments.ts";
import { addScaled, rowOf } from "../math/vectors.ts";
import { type Bag, forEachEntry } from "../recipe/bag.ts";
import type { Batch } from "../recipe/batch.ts";
import { encodedSteps } from "../recipe/encoding.ts";
import type { Recipe } from "../recipe/recipe.ts";
import type { NumbersStep, RecipeStep } from "../recipe/step.ts";
import { cornersOf, gridCells, type GridStep } from "../recipe/steps/grid.ts";

/** For codes: a line for each label, then one for missing. */
export interface LookupTerm {
  readonly kind: "lookup";
  readonly table: Float64Array;
}

/** For a bag: a line for each word, which is multiplied by its count. */
export interface WordTerm {
  readonly kind: "words";
  readonly table: Float64Array;
}

/** For a number, which is first standardised to z: slope * z. A missing number adds nothing. */
export interface SlopeTerm {
  readonly kind: "slope";
  readonly slopes: Float64Array;
}

/** The same, with the logarithm of a Gaussian: peak + curvature * (z - mean)^2. */
export interface GaussianTerm {
  readonly kind: "gaussian";
  readonly means: Float64Array;
  readonly curvatures: Float64Array;
  readonly peaks: Float64Array;
}

/** For a grid: a line for each of its own. A row gets its share of each line that it touches. */
export interface GridTerm {
  readonly kind: "grid";
  readonly table: Float64Array;
}

export type Term = LookupTerm | WordTerm | GridTerm | SlopeTerm | GaussianTerm;

/** @internal */
export interface Additive {
  readonly shape: "additive";
  /** Each output's log prior, or its bias. */
  readonly start: Float64Array;
  /** One for each step of the encoding. */
  readonly terms: readonly Term[];
  /** A bias depends on how the columns are coded, so only a prior means something by itself. */
  readonly startsFrom: "prior" | "bias";
}

/**
 * One line of an explanation: what a feature, or a word of it, adds to each class's score.
 * @internal
 */
export interface Share {
  /** The feature, or what the score starts from. */
  feature: string;
  /** The word, for a bag of words. */
  word?: string;
  /** For a pair, its two features. */
  pair?: readonly string[];
  /** One amount per class. */
  amounts: Float64Array;
}

/** What a cell adds to one of `outputs` scores. The cell is a number or a code, and NaN if it is missing. */
export function termValue(term: Term, step: RecipeStep, cell: number, output: number, outputs: number): number {
  if (term.kind === "lookup") {
    const line = Number.isNaN(cell) ? term.table.length - outputs : cell * outputs;
    return term.table[line + output];
  }
  if (Number.isNaN(cell)) return 0;
  if (Math.abs(cell) === Infinity) throw infiniteValue(step.name);
  const { center, scale } = step as NumbersStep;
  const z = standardised(cell, center, scale);
  if (term.kind === "slope") return term.slopes[output] * z;
  const { means, curvatures, peaks } = term as GaussianTerm;
  return peaks[output] + curvatures[output] * (z - means[output]) ** 2;
}

/** What a grid adds to each score, given a cell for each of its axes. */
export function gridValues(
  { table }: GridTerm,
  grid: GridStep,
  { steps }: Recipe,
  cells: readonly number[],
): Float64Array {
  const values = new Float64Array(table.length / grid.means.length);
  for (const [line, share] of cornersOf(grid, steps, cells)) {
    addScaled(values, share, rowOf(table, line, values.length));
  }
  return values;
}

/** Every row's scores by plain loops, one output after another. */
export function additiveScores({ start, terms }: Additive, recipe: Recipe, { rows, inputs }: Batch): Float64Array {
  const steps = encodedSteps(recipe);
  const outputs = start.length;
  const scores = new Float64Array(outputs * rows);
  start.forEach((value, k) => scores.fill(value, k * rows, (k + 1) * rows));
  terms.forEach((term, j) => {
    if (term.kind === "words") return addWordTerm(scores, term, inputs[j] as Bag, rows, outputs);
    const step = steps[j];
    for (let row = 0; row < rows; row++) {
      if (step.form === "grid") {
        gridValues(term as GridTerm, step, recipe, gridCells(step, inputs, row)).forEach((value, k) =>
          scores[k * rows + row] += value
        );
        continue;
      }
      const cell = storedAt(inputs[j] as Column, row) as number;
      for (let k = 0; k < outputs; k++) scores[k * rows + row] += termValue(term, step, cell, k, outputs);
    }
  });
  return scores;
}

function addWordTerm(scores: Float64Array, { table }: WordTerm, bag: Bag, rows: number, outputs: number): void {
  forEachEntry(bag, (row, word, count) => {
    for (let k = 0; k < outputs; k++) scores[k * rows + row] += count * table[word * outputs + k];
  });
}
