// The one loop that runs every fit, on a table or a stream.
import type { Reporter } from "../core/reporter.ts";
import type { Task } from "../core/task.ts";
import type { TrainingBatch } from "../recipe/batch.ts";
import { GradientCache } from "./panels/gradient.ts";
import type { Pass, Workshop } from "./pass.ts";
import { type Fit, PASSES, type PassRequest } from "./requests.ts";
import type { TrainingRows } from "./training_rows.ts";

/** Answers a request from each batch in turn, in this thread. */
function* answerLocally(
  { kind, question, sample }: PassRequest,
  rows: TrainingRows,
  workshop: Workshop,
): Task<unknown> {
  const pass = PASSES[kind] as Pass<unknown, unknown>;
  let merged: unknown;
  let first = 0;
  const add = (batch: TrainingBatch): void => {
    const answer = pass.answer(question, batch, workshop, first);
    merged = merged === undefined ? answer : pass.merge(merged, answer, question, workshop);
    first += batch.rows;
    workshop.reporter.progress();
  };
  if (sample) sample.forEach(add);
  else yield* rows.eachBatch(add);
  return merged;
}

/** Answers a fit's requests, and hands its updates on to whoever steps through the task. */
export function* drive<Result>(fit: Fit<Result>, rows: TrainingRows, reporter: Reporter): Task<Result> {
  const workshop = { recipe: rows.recipe, reporter, gradients: new GradientCache() };
  let next = fit.next();
  while (!next.done) {
    const request = next.value;
    const reply = request.kind === "update" ? yield request : yield* answerLocally(request, rows, workshop);
    next = fit.next(reply);
  }
  workshop.gradients.release();
  return next.value;
}
