// How a fit asks for what it needs of the rows.
import type { TrainingBatch } from "../recipe/batch.ts";
import type { Pass } from "./pass.ts";

/** @internal */
export interface PassRequest<Question = unknown> {
  readonly kind: "pass";
  readonly pass: Pass<Question, unknown>;
  readonly question: Question;
  /** Rows to answer from, instead of all. */
  readonly sample?: readonly TrainingBatch[];
}

/**
 * Tells whoever watches the training how it is going. They may answer `true` to end it there.
 * @internal
 */
export interface Update {
  readonly kind: "update";
}

/**
 * A fit in progress.
 * @internal
 */
export type Fit<Result> = Generator<PassRequest | Update, Result, unknown>;

/** One pass over the rows, as in `const tally = yield* ask(TALLY, {})`. */
export function* ask<Question, Answer>(pass: Pass<Question, Answer>, question: NoInfer<Question>): Fit<Answer> {
  return (yield { kind: "pass", pass, question }) as Answer;
}

export function asksFor<Question>(
  request: PassRequest,
  pass: Pass<Question, unknown>,
): request is PassRequest<Question> {
  return request.pass === pass;
}

/** Runs a fit on a sample, if there is one, with its updates unheard. A request that names its own rows keeps them. */
export function* onSample<Result>(sample: readonly TrainingBatch[] | undefined, fit: Fit<Result>): Fit<Result> {
  let next = fit.next();
  while (!next.done) {
    const request = next.value;
    next = fit.next(request.kind === "update" ? false : yield { ...request, sample: request.sample ?? sample });
  }
  return next.value;
}
