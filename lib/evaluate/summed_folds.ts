// Every fold's model from one pass over the rows. Naive Bayes and LDA learn from sufficient statistics: counts, sums and
// sums of products. Those of two sets of rows add up to those of both. So each fold's own rows are summed once, and the
// statistics of a fold's training rows are the sum of the other folds'.
import { andFinally } from "../core/finally.ts";
import type { Reporter } from "../core/reporter.ts";
import { runSync, waitFor } from "../core/task.ts";
import type { Dataset } from "../data/dataset.ts";
import type { Executor } from "../passes/driver.ts";
import { AnsweringRows } from "../passes/executors.ts";
import { LocalExecutor } from "../passes/local.ts";
import type { PassRequest } from "../passes/requests.ts";
import { SUMS } from "../passes/sums.ts";
import { TALLY } from "../passes/tally.ts";
import type { Recipe } from "../recipe/recipe.ts";

/** Each fold's own rows, and their statistics once a fit has asked for them. */
export class FoldStatistics {
  readonly folds: readonly Dataset[];
  /** For each kind of pass, an answer for each fold. */
  readonly #answers = new Map<PassRequest["pass"], unknown[]>();

  constructor(folds: readonly Dataset[]) {
    this.folds = folds;
  }

  /** The answer for all folds but one, to a request that is the same for every fold. */
  without(leftOut: number, request: PassRequest, recipe: Recipe, reporter: Reporter): unknown {
    const { pass, question } = request;
    const answerOf = (fold: Dataset): unknown => {
      const executor = new LocalExecutor(fold, recipe, reporter.muted());
      return andFinally(() => runSync(executor.answer(request)), () => executor.close());
    };
    if (!this.#answers.has(pass)) this.#answers.set(pass, this.folds.map(answerOf));
    // Copies, since merging writes over an answer.
    const others = structuredClone(this.#answers.get(pass)!.toSpliced(leftOut, 1));
    return others.reduce((earlier, later) => pass.merge(earlier, later, question, { recipe, reporter }));
  }
}

/** A fold's training rows. They are gathered only if a fit asks for more than their statistics, as kernel densities do. */
export class SummedRows extends AnsweringRows {
  readonly #statistics: FoldStatistics;
  readonly #fold: number;
  readonly #gather: () => Dataset;

  constructor(header: Dataset, statistics: FoldStatistics, fold: number, gather: () => Dataset) {
    super(header, async function* (): AsyncGenerator<Dataset> {
      yield gather();
    });
    this.#statistics = statistics;
    this.#fold = fold;
    this.#gather = gather;
  }

  executor(recipe: Recipe, reporter: Reporter): Executor {
    let local: Executor | undefined;
    return {
      answer: (request) => {
        const isSummable = !request.sample && (request.pass === TALLY || request.pass === SUMS);
        if (isSummable) return waitFor(this.#statistics.without(this.#fold, request, recipe, reporter));
        local ??= new LocalExecutor(this.#gather(), recipe, reporter);
        return local.answer(request);
      },
      close: () => local?.close(),
    };
  }
}
