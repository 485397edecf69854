// All that a fit may ask of the rows.
import type { TrainingBatch } from "../recipe/batch.ts";
import { CLASS_CURVATURE } from "./class_curvature.ts";
import { HESSIAN } from "./hessian.ts";
import { LIKELIHOOD } from "./likelihood.ts";
import { LINE_COUNTS, LINE_RESIDUALS } from "./lines.ts";
import { GRAM } from "./products.ts";
import { SAMPLE } from "./sample.ts";
import { SCATTER } from "./scatter.ts";
import { SUMS } from "./sums.ts";
import { TALLY } from "./tally.ts";

export const PASSES = {
  tally: TALLY,
  sums: SUMS,
  scatter: SCATTER,
  gram: GRAM,
  likelihood: LIKELIHOOD,
  hessian: HESSIAN,
  classCurvature: CLASS_CURVATURE,
  lineCounts: LINE_COUNTS,
  lineResiduals: LINE_RESIDUALS,
  sample: SAMPLE,
} as const;

type Kind = keyof typeof PASSES;
type QuestionOf<K extends Kind> = Parameters<(typeof PASSES)[K]["answer"]>[0];
type AnswerOf<K extends Kind> = ReturnType<(typeof PASSES)[K]["answer"]>;

/** @internal */
export interface PassRequest {
  readonly kind: Kind;
  readonly question: QuestionOf<Kind>;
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

/** One pass over the rows, as in `const tally = yield* ask("tally", {})`. */
export function* ask<K extends Kind>(kind: K, question: QuestionOf<K>): Fit<AnswerOf<K>> {
  return (yield { kind, question }) as AnswerOf<K>;
}

/** Runs a fit on a sample, if there is one, with its updates unheard. A request that names its own rows keeps them. */
export function* onSample<Result>(sample: readonly TrainingBatch[] | undefined, fit: Fit<Result>): Fit<Result> {
  let next = fit.next();
  while (!next.done) {
    next = fit.next(
      next.value.kind === "update" ? false : yield { ...next.value, sample: next.value.sample ?? sample },
    );
  }
  return next.value;
}
