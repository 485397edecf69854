// Answering passes on this machine: a batch at a time, and a large batch in pieces, which threads share.
import type { Reporter } from "../core/reporter.ts";
import type { Task } from "../core/task.ts";
import type { PieceRunner } from "../core/threads/protocol.ts";
import { Team } from "../core/threads/team.ts";
import type { Rows } from "../data/rows.ts";
import type { TrainingBatch } from "../recipe/batch.ts";
import type { Recipe } from "../recipe/recipe.ts";
import type { Executor } from "./driver.ts";
import { GradientCache } from "./panels/gradient.ts";
import type { Pass, Workshop } from "./pass.ts";
import { passPieces, pieceOf, pieceStart } from "./pieces.ts";
import { PASSES, type PassRequest } from "./requests.ts";
import { TrainingRows } from "./training_rows.ts";

/** A request, flat, with the place of the batch's first row among all training rows, and the number of pieces. */
type Order = PassRequest["question"] & {
  readonly kind: PassRequest["kind"];
  readonly first: number;
  readonly count: number;
};

interface Shared {
  readonly recipe: Recipe;
  readonly batch: TrainingBatch;
}

/** What each thread does. */
export function openBatch({ recipe, batch }: Shared, reporter: Reporter): PieceRunner<Order, unknown> {
  const workshop = { recipe, reporter, gradients: new GradientCache() };
  /** By the number of pieces. */
  const cuts: TrainingBatch[][] = [];
  return {
    run(order, piece): unknown {
      const { count } = order;
      const pieces = cuts[count] ??= [];
      pieces[piece] ??= pieceOf(batch, count, piece);
      const pass = PASSES[order.kind] as Pass<unknown, unknown>;
      return pass.answer(order, pieces[piece], workshop, order.first + pieceStart(batch.rows, count, piece));
    },
    close: () => workshop.gradients.release(),
  };
}

/** A batch with the threads that have it at hand. */
interface OpenBatch extends Shared {
  readonly team: Team<Order, unknown>;
  readonly count: number;
}

/** A table and its sample both stay open, as passes go from one to the other. */
const BATCHES_KEPT_OPEN = 2;

export class LocalExecutor implements Executor {
  readonly #rows: TrainingRows;
  readonly #workshop: Workshop;
  #open: OpenBatch[] = [];

  constructor(rows: Rows, recipe: Recipe, reporter: Reporter) {
    this.#rows = new TrainingRows(rows, recipe, reporter);
    this.#workshop = { recipe, reporter, gradients: new GradientCache() };
  }

  #opened(batch: TrainingBatch): OpenBatch {
    const known = this.#open.find((open) => open.batch === batch);
    if (known) return known;
    const { recipe, reporter } = this.#workshop;
    if (this.#open.length === BATCHES_KEPT_OPEN) this.#open.shift()!.team.close();
    const shared = { recipe, batch };
    const runner = openBatch(shared, reporter);
    const team = new Team({ module: import.meta.url, opener: "openBatch", runner, data: () => shared }, reporter);
    this.#open.push({ ...shared, team, count: passPieces(batch, recipe) });
    return this.#open.at(-1)!;
  }

  *answer({ kind, question, sample }: PassRequest): Task<unknown> {
    const pass = PASSES[kind] as Pass<unknown, unknown>;
    const workshop = this.#workshop;
    let merged: unknown;
    let first = 0;
    const answersOf = (batch: TrainingBatch): Iterable<unknown> => {
      const open = this.#opened(batch);
      const count = Math.min(open.count, pass.mostPieces?.(workshop.recipe) ?? Infinity);
      return open.team.results({ ...question, kind, first, count }, count);
    };
    const add = (batch: TrainingBatch): void => {
      for (const answer of answersOf(batch)) {
        merged = merged === undefined ? answer : pass.merge(merged, answer, question, workshop);
      }
      first += batch.rows;
      workshop.reporter.progress();
    };
    if (sample) sample.forEach(add);
    else yield* this.#rows.eachBatch(add);
    return merged;
  }

  close(): void {
    for (const { team } of this.#open.splice(0)) team.close();
  }
}
