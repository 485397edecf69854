// Noticing numbers that are unlike those of training, as a changed unit or next year's dates are.
import type { Reporter } from "../core/reporter.ts";
import { listOf } from "../core/text.ts";
import { type Column, storedAt } from "../data/columns.ts";
import { evenlySpaced } from "../math/vectors.ts";
import { kindOf } from "./recipe.ts";
import type { RecipeStep } from "./step.ts";

/** Fewer rows than this may all be unusual by chance. */
const LEAST_ROWS = 10;
/** Of each chunk. */
const ROWS_LOOKED_AT = 31;

/** Watches the raw columns of those steps whose kind has advice for it. */
export class DriftWatch {
  readonly #steps: readonly RecipeStep[];
  /** For each step, about how many more rows lie far from the training rows than near them. */
  readonly #excess: Float64Array;
  #rows = 0;

  constructor(steps: readonly RecipeStep[]) {
    this.#steps = steps;
    this.#excess = new Float64Array(steps.length);
  }

  /** `columns` are those that each step reads. */
  add(columns: readonly Column[][], rows: number): void {
    this.#rows += rows;
    const lookedAt = evenlySpaced(0, rows - 1, Math.min(rows, ROWS_LOOKED_AT)).map(Math.round);
    const standsFor = rows / lookedAt.length;
    this.#steps.forEach((step, j) => {
      if (step.form !== "numbers" || step.scale === 0 || !kindOf(step).driftAdvice) return;
      const [low, high] = step.usual;
      for (const row of lookedAt) {
        const value = storedAt(columns[j][0], row) as number;
        if (Number.isFinite(value)) this.#excess[j] += value < low || value > high ? standsFor : -standsFor;
      }
    });
  }

  report(reporter: Reporter): void {
    if (this.#rows < LEAST_ROWS) return;
    const drifted = this.#steps.filter((_, j) => this.#excess[j] > 0);
    for (const kind of new Set(drifted.map(kindOf))) {
      const names = drifted.filter((step) => kindOf(step) === kind).map(({ name }) => name);
      reporter.warn("drift", `Most values of ${listOf(names)} are far outside those of training, ${kind.driftAdvice}`);
    }
  }
}
