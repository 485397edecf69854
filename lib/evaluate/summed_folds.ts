// Every fold's sums from one pass. Each part of the table is summed once, and a fold's training rows are the other parts.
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

/** The parts of a table, and what passes have found in each. */
export class SummedParts {
  readonly #parts: readonly Dataset[];
  readonly #answers = new Map<string, unknown[]>();

  constructor(parts: readonly Dataset[]) {
    this.#parts = parts;
  }

  /** For a request that does not depend on the fold. */
  answer(request: PassRequest, leftOut: number, recipe: Recipe, reporter: Reporter): unknown {
    const answerOf = (part: Dataset): unknown => {
      const executor = new LocalExecutor(part, recipe, reporter.muted());
      return andFinally(() => runSync(executor.answer(request)), () => executor.close());
    };
    if (!this.#answers.has(request.pass.name)) this.#answers.set(request.pass.name, this.#parts.map(answerOf));
    const others = this.#answers.get(request.pass.name)!.filter((_, part) => part !== leftOut);
    return structuredClone(others).reduce((earlier, later) =>
      request.pass.merge(earlier, later, request.question, { recipe, reporter })
    );
  }
}

/** All parts but one. The rows themselves are gathered only for a pass that needs more than the parts' sums. */
export class OtherParts extends AnsweringRows {
  readonly #parts: SummedParts;
  readonly #leftOut: number;
  readonly #gather: () => Dataset;

  constructor(header: Dataset, parts: SummedParts, leftOut: number, gather: () => Dataset) {
    super(header, async function* (): AsyncGenerator<Dataset> {
      yield gather();
    });
    this.#parts = parts;
    this.#leftOut = leftOut;
    this.#gather = gather;
  }

  executor(recipe: Recipe, reporter: Reporter): Executor {
    // A vocabulary would take in the words of the part that is left out.
    const hasWords = recipe.steps.some(({ kind }) => kind === "text");
    let local: Executor | undefined;
    return {
      answer: (request) => {
        const isSummed = !hasWords && !request.sample && (request.pass === TALLY || request.pass === SUMS);
        if (isSummed) return waitFor(this.#parts.answer(request, this.#leftOut, recipe, reporter));
        local ??= new LocalExecutor(this.#gather(), recipe, reporter);
        return local.answer(request);
      },
      close: () => local?.close(),
    };
  }
}
