// The rows that have every feature, for a fit that fills no gaps.
import { silentReporter } from "../core/job.ts";
import type { Reporter } from "../core/reporter.ts";
import { type Task, waitFor } from "../core/task.ts";
import { dense, type Field } from "../data/columns.ts";
import { convertField } from "../data/convert.ts";
import { takeRows } from "../data/dataset.ts";
import { matchFields } from "../data/match_fields.ts";
import { changedRows, type Rows } from "../data/rows.ts";
import { indicesWhere } from "../math/vectors.ts";
import { RecipeReader } from "../recipe/reader.ts";
import { kindOf, type Recipe } from "../recipe/recipe.ts";
import { RemoteRows } from "./executors.ts";

function markGaps(isComplete: Uint8Array, { attribute, column }: Field): void {
  const labels = attribute.values?.length;
  dense(column, isComplete.length, labels).forEach((cell, row) => {
    if (cell === labels || (cell as unknown) === null || Number.isNaN(cell)) isComplete[row] = 0;
  });
}

/** A row without text has no words, and one without a count has 0. */
function namesThatMayLack({ steps }: Recipe): string[] {
  return steps.flatMap((step) => step.form === "bag" ? [] : kindOf(step).reads(step).names);
}

export class CompleteRows {
  readonly rows: Rows;
  /** How many rows the last pass left out. */
  leftOut = 0;

  constructor(all: Rows, recipe: Recipe) {
    const names = namesThatMayLack(recipe);
    const reader = new RecipeReader(recipe, convertField, silentReporter());
    this.rows = changedRows(all, (chunk, first) => {
      const isComplete = new Uint8Array(chunk.length).fill(1);
      for (const field of matchFields(names, reader.withDerived(chunk.parts).fields)) {
        if (field) markGaps(isComplete, field);
      }
      const kept = indicesWhere(chunk.length, (row) => isComplete[row]);
      this.leftOut = (first === 0 ? 0 : this.leftOut) + chunk.length - kept.length;
      return takeRows(chunk, kept);
    });
  }
}

export function* completeRows(all: Rows, recipe: Recipe, reporter: Reporter): Task<{ rows: Rows; leftOut: number }> {
  if (all instanceof RemoteRows) return yield* waitFor(all.complete(recipe, reporter));
  return new CompleteRows(all, recipe);
}
