// Noticing numbers that are unlike those of training, as a changed unit or next year's dates are.
import type { Reporter } from "../core/reporter.ts";
import { listOf } from "../core/text.ts";
import { type Column, storedAt } from "../data/columns.ts";
import { evenlySpaced } from "../math/vectors.ts";
import { kindOf } from "./recipe.ts";
import type { NumbersStep, RecipeStep } from "./step.ts";

/** Fewer rows than this may all be unusual by chance. */
const LEAST_ROWS = 10;
const ROWS_LOOKED_AT = 31;

function hasDrifted({ scale, usual: [low, high] }: NumbersStep, column: Column, rows: readonly number[]): boolean {
  const values = rows.map((row) => storedAt(column, row) as number).filter(Number.isFinite);
  const far = values.filter((value) => value < low || value > high);
  return scale > 0 && far.length > values.length / 2;
}

/** Warns of the steps in which most rows lie far from the training rows. `columns` are those that each step reads. */
export function warnOfDrift(
  steps: readonly RecipeStep[],
  columns: readonly Column[][],
  rows: number,
  reporter: Reporter,
): void {
  if (rows < LEAST_ROWS) return;
  const lookedAt = evenlySpaced(0, rows - 1, Math.min(rows, ROWS_LOOKED_AT)).map(Math.round);
  const drifted = steps.filter((step, j) => step.form === "numbers" && hasDrifted(step, columns[j][0], lookedAt));
  for (const kind of new Set(drifted.map(kindOf))) {
    const names = drifted.filter((step) => kindOf(step) === kind).map(({ name }) => name);
    reporter.warn("drift", `Most values of ${listOf(names)} are far outside those of training, ${kind.driftAdvice}`);
  }
}
