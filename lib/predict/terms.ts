// All models but QDA have an additive score:
//
//   score(k) = start[k] + the sum over terms of what each adds to class k, given its own feature's cell
//
// An output is one class's score. A term's table has a line for each label, word or knot, with a cell for each output.
import { infiniteValue } from "../core/errors.ts";
import { type Column, numberAt } from "../data/columns.ts";
import { standardised } from "../math/moments.ts";
import { addScaled, rowOf } from "../math/vectors.ts";
import { type Bag, forEachEntry } from "../recipe/bag.ts";
import { bagAt, type Batch, columnAt } from "../recipe/batch.ts";
import type { BagStep, CodesStep, NumbersStep, RecipeStep } from "../recipe/step.ts";
import { cornersOf, gridCells, type GridStep } from "../recipe/steps/grid.ts";

interface TermOf<Step> {
  readonly step: Step;
  /** The step's place in the encoding. For all but a grid, that is also the place of its input in a batch. */
  readonly place: number;
}

/** A line for each label, then one for missing. */
export interface LookupTerm extends TermOf<CodesStep> {
  readonly kind: "lookup";
  readonly table: Float64Array;
}

/** A line for each word, which is multiplied by its count. */
export interface WordTerm extends TermOf<BagStep> {
  readonly kind: "words";
  readonly table: Float64Array;
}

/** slope * z, where z is the standardised number. A missing number adds nothing. */
export interface SlopeTerm extends TermOf<NumbersStep> {
  readonly kind: "slope";
  readonly slopes: Float64Array;
}

/** The logarithm of a Gaussian density: peak + curvature * (z - mean)^2. */
export interface GaussianTerm extends TermOf<NumbersStep> {
  readonly kind: "gaussian";
  readonly means: Float64Array;
  readonly curvatures: Float64Array;
  readonly peaks: Float64Array;
}

/** A line for each of the grid's nodes. A row between knots is interpolated linearly. */
export interface GridTerm extends TermOf<GridStep> {
  readonly kind: "grid";
  /** The step that each axis reads. */
  readonly sources: readonly RecipeStep[];
  readonly table: Float64Array;
}

/** A term that reads one cell of each row. */
export type CellTerm = LookupTerm | SlopeTerm | GaussianTerm;
export type Term = CellTerm | WordTerm | GridTerm;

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
export function termValue(term: CellTerm, cell: number, output: number, outputs: number): number {
  if (term.kind === "lookup") {
    const line = Number.isNaN(cell) ? term.step.labels.length : cell;
    return term.table[line * outputs + output];
  }
  if (Number.isNaN(cell)) return 0;
  const { name, center, scale } = term.step;
  if (Math.abs(cell) === Infinity) throw infiniteValue(name);
  const z = standardised(cell, center, scale);
  if (term.kind === "slope") return term.slopes[output] * z;
  return term.peaks[output] + term.curvatures[output] * (z - term.means[output]) ** 2;
}

/** What a grid adds to each score, given a cell for each of its axes. */
export function gridValues({ step, sources, table }: GridTerm, cells: readonly number[]): Float64Array {
  const outputs = table.length / step.means.length;
  const values = new Float64Array(outputs);
  for (const [node, share] of cornersOf(step, sources, cells)) addScaled(values, share, rowOf(table, node, outputs));
  return values;
}

function addCellTerm(scores: Float64Array, term: CellTerm, column: Column, rows: number): void {
  const outputs = scores.length / rows;
  for (let row = 0; row < rows; row++) {
    const cell = numberAt(column, row);
    for (let k = 0; k < outputs; k++) scores[k * rows + row] += termValue(term, cell, k, outputs);
  }
}

function addWordTerm(scores: Float64Array, { table }: WordTerm, bag: Bag, rows: number): void {
  const outputs = scores.length / rows;
  forEachEntry(bag, (row, word, count) => {
    for (let k = 0; k < outputs; k++) scores[k * rows + row] += count * table[word * outputs + k];
  });
}

function addGridTerm(scores: Float64Array, term: GridTerm, batch: Batch): void {
  const { rows } = batch;
  for (let row = 0; row < rows; row++) {
    const values = gridValues(term, gridCells(term.step, batch, row));
    values.forEach((value, k) => scores[k * rows + row] += value);
  }
}

/** Every row's scores by plain loops, one output after another. */
export function additiveScores({ start, terms }: Additive, batch: Batch): Float64Array {
  const { rows } = batch;
  const scores = new Float64Array(start.length * rows);
  start.forEach((value, k) => scores.fill(value, k * rows, (k + 1) * rows));
  for (const term of terms) {
    if (term.kind === "grid") addGridTerm(scores, term, batch);
    else if (term.kind === "words") addWordTerm(scores, term, bagAt(batch, term.place), rows);
    else addCellTerm(scores, term, columnAt(batch, term.place), rows);
  }
  return scores;
}
