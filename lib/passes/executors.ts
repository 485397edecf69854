// Who answers the passes over some rows.
import type { Reporter } from "../core/reporter.ts";
import type { Dataset } from "../data/dataset.ts";
import type { Rows } from "../data/rows.ts";
import { DatasetStream } from "../data/stream.ts";
import type { Predictor } from "../predict/predictor.ts";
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

/**
 * A fold's rows, and all the others.
 * @internal
 */
export interface Split<Part> {
  readonly inside: Part;
  readonly outside: Part;
}

/** @internal */
export interface TestCounts {
  /** The model's classes, then those that only the rows have. */
  readonly classes: string[];
  readonly confusion: number[][];
  readonly unlabelled: number;
  /** The log-loss, summed over the rows. */
  readonly loss: number;
}

/**
 * Rows in a database, which also chooses among them where they are.
 * @internal
 */
export abstract class RemoteRows extends AnsweringRows {
  /** The number of rows. */
  abstract get length(): number;
  /** One of `count` folds, by a hash of each row. */
  abstract split(count: number, fold: number, seed: number): Split<RemoteRows>;
  /** Every fold, by a key column, which the model must not see. */
  abstract splitsByGroup(groups: string, count: number, seed: number, reporter: Reporter): Promise<Split<RemoteRows>[]>;
  /** How a model does on these rows. A row's loss is at most minus `leastLog`. */
  abstract test(predictor: Predictor, leastLog: number, reporter: Reporter): Promise<TestCounts>;
  /** For each step that is given cuts, the weight of the training rows in each bin, and then of those without a value. */
  abstract countBins(
    recipe: Recipe,
    cuts: readonly (Float64Array | null)[],
    reporter: Reporter,
  ): Promise<(Float64Array | null)[]>;
  /** Fetches about `size` rows, or all if there are no more. */
  abstract sample(size: number, reporter: Reporter): Promise<Dataset>;
  /** The texts that each of some derived columns has. */
  abstract derivedTexts(recipe: Recipe, names: readonly string[], reporter: Reporter): Promise<string[][]>;
  /** The rows that have every feature, and how many do not. */
  abstract complete(recipe: Recipe, reporter: Reporter): Promise<{ rows: RemoteRows; leftOut: number }>;
}
