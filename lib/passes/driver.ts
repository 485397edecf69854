// The one loop that runs every fit, wherever the rows are.
import type { Task } from "../core/task.ts";
import type { Fit, PassRequest } from "./requests.ts";

/**
 * Whatever answers a fit's requests.
 * @internal
 */
export interface Executor {
  answer(request: PassRequest): Task<unknown>;
  /** To be called after the last pass. */
  close(): void;
}

/** Has a fit's requests answered, and hands its updates on to whoever steps through the task. */
export function* drive<Result>(fit: Fit<Result>, executor: Executor): Task<Result> {
  try {
    let next = fit.next();
    while (!next.done) {
      const request = next.value;
      next = fit.next(request.kind === "update" ? yield request : yield* executor.answer(request));
    }
    return next.value;
  } finally {
    executor.close();
  }
}
