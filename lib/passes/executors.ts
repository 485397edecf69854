// Who answers the passes over some rows.
import type { Reporter } from "../core/reporter.ts";
import type { Rows } from "../data/rows.ts";
import { DatasetStream } from "../data/stream.ts";
import type { Recipe } from "../recipe/recipe.ts";
import type { Executor } from "./driver.ts";
import { LocalExecutor } from "./local.ts";

/**
 * Rows that can answer passes without being read.
 * @internal
 */
export abstract class AnsweringRows extends DatasetStream {
  /** @internal */
  abstract executor(recipe: Recipe, reporter: Reporter): Executor;
}

export function executorFor(rows: Rows, recipe: Recipe, reporter: Reporter): Executor {
  return rows instanceof AnsweringRows ? rows.executor(recipe, reporter) : new LocalExecutor(rows, recipe, reporter);
}
