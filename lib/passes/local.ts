// Answering passes on this machine: a batch at a time, and a large batch in pieces, which workers may share.
import { schedulerFor } from "../core/parallel.ts";
import type { Reporter } from "../core/reporter.ts";
import type { Task } from "../core/task.ts";
import type { PieceRunner, Scheduler } from "../core/workers.ts";
import type { Rows } from "../data/rows.ts";
import type { TrainingBatch } from "../recipe/batch.ts";
import type { Recipe } from "../recipe/recipe.ts";
import type { Executor } from "./driver.ts";
import type { Pass, PassContext } from "./pass.ts";
import { passPieces, pieceOf, pieceStart } from "./pieces.ts";
import type { PassRequest } from "./requests.ts";
import { TrainingRows } from "./training_rows.ts";

/** These stand beside the members of the question, so that a worker is sent only those that have changed. */
export interface PassArgs {
  readonly passName: string;
  /** The place of the batch's first row among all training rows. */
  readonly firstRow: number;
  readonly pieces: number;
}

export interface BatchData {
  readonly recipe: Recipe;
  readonly batch: TrainingBatch;
}

type PassesByName = Map<string, Pass<unknown, unknown>>;

/** Answers a pass for one piece of a batch. */
export function passRunner(
  { recipe, batch }: BatchData,
  passes: PassesByName,
  reporter: Reporter,
): PieceRunner<PassArgs, unknown> {
  const context: PassContext = { recipe, reporter };
  /** By the number of pieces. */
  const cuts: TrainingBatch[][] = [];
  return {
    run(args, piece): unknown {
      const { passName, firstRow, pieces } = args;
      const cut = cuts[pieces] ??= [];
      cut[piece] ??= pieceOf(batch, pieces, piece);
      const first = firstRow + pieceStart(batch.rows, pieces, piece);
      return passes.get(passName)!.answer(args, cut[piece], context, first);
    },
    close: () => context.gradients?.release(),
  };
}

/** A batch that the threads have at hand. */
interface OpenBatch {
  readonly batch: TrainingBatch;
  readonly scheduler: Scheduler<PassArgs, unknown>;
  readonly pieces: number;
}

/** A table and its sample both stay open, as passes go from one to the other. */
const BATCHES_KEPT_OPEN = 2;

export class LocalExecutor implements Executor {
  readonly #rows: TrainingRows;
  readonly #context: PassContext;
  /** Those that have been asked for. */
  readonly #passes: PassesByName = new Map();
  readonly #open: OpenBatch[] = [];

  constructor(rows: Rows, recipe: Recipe, reporter: Reporter) {
    this.#rows = new TrainingRows(rows, recipe, reporter);
    this.#context = { recipe, reporter };
  }

  #opened(batch: TrainingBatch): OpenBatch {
    const known = this.#open.find((open) => open.batch === batch);
    if (known) return known;
    const { recipe, reporter } = this.#context;
    if (this.#open.length === BATCHES_KEPT_OPEN) this.#open.shift()!.scheduler.close();
    const data = { recipe, batch };
    const runner = passRunner(data, this.#passes, reporter);
    const scheduler = schedulerFor({ name: "passes", runner, data: () => data }, reporter);
    this.#open.push({ batch, scheduler, pieces: passPieces(batch, recipe) });
    return this.#open.at(-1)!;
  }

  *answer({ pass, question, sample }: PassRequest): Task<unknown> {
    const context = this.#context;
    this.#passes.set(pass.name, pass);
    let merged: unknown;
    let firstRow = 0;
    const add = (batch: TrainingBatch): void => {
      const open = this.#opened(batch);
      const pieces = Math.min(open.pieces, pass.mostPieces?.(context.recipe) ?? Infinity);
      const args = { ...question as object, passName: pass.name, firstRow, pieces };
      for (const answer of open.scheduler.results(args, pieces)) {
        merged = merged === undefined ? answer : pass.merge(merged, answer, question, context);
      }
      firstRow += batch.rows;
      context.reporter.progress();
    };
    if (sample) sample.forEach(add);
    else yield* this.#rows.eachBatch(add);
    return merged;
  }

  close(): void {
    for (const { scheduler } of this.#open.splice(0)) scheduler.close();
  }
}
