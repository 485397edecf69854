// The encoded columns of a recipe's steps, side by side: the x that the weights of a linear model multiply.
import { infiniteValue } from "../core/errors.ts";
import { type Codes, dense } from "../data/columns.ts";
import { standardised } from "../math/moments.ts";
import { forEachEntry } from "./bag.ts";
import { bagAt, type Batch, columnAt } from "./batch.ts";
import { type StepWithTally, withTallies } from "./features.ts";
import type { Recipe, Tally } from "./recipe.ts";
import type { CodesStep, NumbersStep, RecipeStep } from "./step.ts";
import { cornersOf, gridCells, type GridStep, sourcesOf } from "./steps/grid.ts";

/** @internal */
export type EncodedStep = RecipeStep | GridStep;

/** The steps in their places, or the grids that stand in for them, and then the pairs. */
function encodedSteps({ steps, grids }: Recipe): readonly EncodedStep[] {
  if (!grids) return steps;
  const all: EncodedStep[] = [...steps];
  for (const grid of grids) all[grid.axes.length === 1 ? grid.axes[0].source : all.length] = grid;
  return all;
}

/** Where one step's encoded columns are. */
export interface Span {
  readonly step: EncodedStep;
  readonly first: number;
  readonly width: number;
}

/**
 * Rows are seldom written out in these columns: weights become one term per step instead.
 * @internal
 */
export class Encoding {
  readonly recipe: Recipe;
  readonly steps: readonly EncodedStep[];
  readonly spans: readonly Span[];
  /** The number of columns, without the bias. */
  readonly width: number;
  /** Each column's mean over the training rows. */
  readonly means: Float64Array;

  constructor(recipe: Recipe) {
    const spans: Span[] = [];
    let first = 0;
    this.steps = encodedSteps(recipe);
    for (const step of this.steps) {
      spans.push({ step, first, width: step.means.length });
      first += step.means.length;
    }
    this.recipe = recipe;
    this.spans = spans;
    this.width = first;
    this.means = new Float64Array(first);
    for (const { step, first } of spans) this.means.set(step.means, first);
  }

  /** Each column's mean within each class, a row per class. A class without rows gets the overall means. */
  classMeans({ features, classWeights }: Omit<Tally, "recipe">): Float64Array {
    const classes = classWeights.length;
    const means = new Float64Array(classes * this.width);
    for (const feature of withTallies(this.recipe.steps, features)) {
      const { first, width } = this.spans[feature.place];
      for (let k = 0; k < classes; k++) {
        for (let i = 0; i < width; i++) {
          const mean = classWeights[k] > 0
            ? columnSum(feature, i, k, classes) / classWeights[k]
            : feature.step.means[i];
          means[k * this.width + first + i] = mean;
        }
      }
    }
    return means;
  }

  /** The rows written out in full, one after another: the design matrix. */
  expand(batch: Batch): Float64Array {
    const { rows } = batch;
    const pitch = this.width;
    const cells = new Float64Array(rows * pitch);
    this.spans.forEach(({ step, first }, j) => {
      const own = cells.subarray(first);
      switch (step.form) {
        case "codes":
          return expandCodes(own, pitch, step, dense(columnAt(batch, j), rows, step.labels.length));
        case "numbers":
          return expandNumbers(own, pitch, step, dense(columnAt(batch, j), rows));
        case "grid":
          return expandGrid(own, pitch, step, this.recipe, batch);
        case "bag":
          return forEachEntry(bagAt(batch, j), (row, word, count) => own[row * pitch + word] = count);
      }
    });
    return cells;
  }
}

/** The sum of a step's encoded column `i` over the rows of class `k`. */
function columnSum({ form, step, tally }: StepWithTally, i: number, k: number, classes: number): number {
  if (form === "numbers") return tally.weights[k] * standardised(tally.means[k], step.center, step.scale);
  if (form === "bag") return tally.counts[i * classes + k];
  const missing = tally.counts[step.labels.length * classes + k];
  return tally.counts[(step.firstEncoded + i) * classes + k] + missing * step.means[i];
}

function expandCodes(cells: Float64Array, pitch: number, step: CodesStep, codes: Codes): void {
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    if (code === step.labels.length) cells.set(step.means, row * pitch);
    else if (code >= step.firstEncoded) cells[row * pitch + code - step.firstEncoded] = 1;
  }
}

function expandNumbers(cells: Float64Array, pitch: number, step: NumbersStep, values: Float64Array): void {
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Math.abs(value) === Infinity) throw infiniteValue(step.name);
    cells[row * pitch] = Number.isNaN(value) ? 0 : standardised(value, step.center, step.scale);
  }
}

function expandGrid(cells: Float64Array, pitch: number, grid: GridStep, { steps }: Recipe, batch: Batch): void {
  const sources = sourcesOf(grid, steps);
  for (let row = 0; row < batch.rows; row++) {
    for (const [node, share] of cornersOf(grid, sources, gridCells(grid, batch, row))) {
      cells[row * pitch + node] = share;
    }
  }
}
