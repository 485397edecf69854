// Work in pieces, each done by whichever thread is free. The pieces do not depend on the threads, and their results
// come in order, so the answer is the same to the bit with any number of them.
import type { Reporter } from "../reporter.ts";
import { StoppedError } from "../stop.ts";
import { unsharedBytes } from "./parcel.ts";
import { type Helper, helpersFor, replies, restartIdleTime, send } from "./pool.ts";
import { BOARD, claimPieces, newBoard, type Opening, type PieceRunner, waitForChange } from "./protocol.ts";

/** Undefined if it is for the main thread to do the piece again. */
type Outcome = { readonly result: unknown } | undefined;

export interface TeamPlan<Order, Result> extends Opening {
  /** The main thread's runner. */
  readonly runner: PieceRunner<Order, Result>;
  /** What a helper needs to open its own: plain data, which is asked for only once there are helpers. */
  data(): unknown;
  /** How long a new helper takes to load and compile this work's code, if that is long. */
  readonly warmUpMs?: number;
}

/** Helpers join when the work is worth this many milliseconds, and this many more for each byte to be copied. */
const JOINING_MS = { least: 1, perByte: 2e-6 };
const WAIT_MS = 50;
/** A helper that is this many times as slow as the main thread, and then some, may have died. */
const PATIENCE = { factor: 4, ms: 1000 };

/** How many pieces the helpers have done. */
export const HELP = { pieces: 0 };

/** The outcomes that wait for their turn, by job and piece. */
const inboxes = new Map<number, Map<number, Outcome>>();
let lastId = 0;
/** While the helpers are busy with a team's pieces, work inside one of those is done alone. */
let areHelpersBusy = false;

function collectReplies(): void {
  for (const { job, piece, outcome } of replies()) {
    inboxes.get(job)?.set(piece, outcome);
    if (outcome) HELP.pieces++;
  }
}

/** An order's members that are objects must not change between jobs, unless they are typed arrays. */
export class Team<Order extends object, Result> {
  readonly #id = ++lastId;
  readonly #plan: TeamPlan<Order, Result>;
  readonly #reporter: Reporter;
  #helpers: readonly Helper[] = [];
  #joiningMs: number | undefined;
  #aloneMs = 0;
  #slowestMs = 0;
  #lastOrder: Record<string, unknown> = {};
  #lastTime: number[] = [];

  constructor(plan: TeamPlan<Order, Result>, reporter: Reporter) {
    this.#plan = plan;
    this.#reporter = reporter;
  }

  /** Takes on the helpers, if that now pays. */
  #recruit(doneMs: number, aheadMs: number): boolean {
    if (this.#helpers.length > 0 && this.#helpers === helpersFor(0, 0)) return true;
    const worthMs = (this.#aloneMs += doneMs) + aheadMs;
    if (worthMs < JOINING_MS.least) return false;
    this.#joiningMs ??= JOINING_MS.perByte * unsharedBytes(this.#plan.data());
    if (worthMs < this.#joiningMs) return false;
    const helpers = helpersFor(doneMs, aheadMs - (this.#plan.warmUpMs ?? 0));
    if (helpers.length === 0) return false;
    const { module, opener } = this.#plan;
    send({ kind: "open", team: this.#id, opening: { module, opener }, data: this.#plan.data() });
    this.#helpers = helpers;
    this.#lastOrder = {};
    return true;
  }

  #announce(order: Order, job: number, board: Int32Array): void {
    const isChanged = ([key, value]: [string, unknown]): boolean =>
      ArrayBuffer.isView(value) || value !== this.#lastOrder[key];
    const changes = Object.fromEntries(Object.entries(order).filter(isChanged));
    send({ kind: "work", team: this.#id, job, board, keys: Object.keys(order), changes });
    this.#lastOrder = { ...order } as Record<string, unknown>;
  }

  /** An error waits for its piece's turn, so that it is always the same one that is thrown. */
  #attempt(order: Order, piece: number): Outcome {
    const start = performance.now();
    areHelpersBusy = true;
    try {
      return { result: this.#plan.runner.run(order, piece) };
    } catch (error) {
      if (error instanceof StoppedError) throw error;
      return undefined;
    } finally {
      areHelpersBusy = false;
      this.#slowestMs = Math.max(this.#slowestMs, performance.now() - start);
    }
  }

  /** The pieces from `first` on, with the helpers. */
  *#together(order: Order, first: number, count: number): Generator<Result> {
    const job = ++lastId;
    const board = newBoard(count).fill(1, BOARD.pieces, BOARD.pieces + first);
    const inbox = new Map<number, Outcome>();
    const claims = claimPieces(board, this.#lastTime);
    const awaitPiece = (piece: number): void => {
      let waitedMs = 0;
      while (waitedMs < PATIENCE.factor * this.#slowestMs + PATIENCE.ms) {
        const seen = Atomics.load(board, BOARD.replies);
        collectReplies();
        if (inbox.has(piece)) return;
        const { value: own, done } = claims.next();
        if (!done) {
          inbox.set(own, this.#attempt(order, own));
          this.#lastTime.push(own);
        } else if (!waitForChange(board, BOARD.replies, seen, WAIT_MS)) waitedMs += WAIT_MS;
        this.#reporter.progress();
      }
    };
    this.#lastTime = [];
    inboxes.set(job, inbox);
    try {
      this.#announce(order, job, board);
      for (let piece = first; piece < count; piece++) {
        awaitPiece(piece);
        const outcome = inbox.get(piece);
        inbox.delete(piece);
        yield outcome ? outcome.result as Result : this.#plan.runner.run(order, piece);
      }
    } finally {
      Atomics.store(board, BOARD.isOver, 1);
      inboxes.delete(job);
      restartIdleTime();
    }
  }

  /** The result of each of `count` pieces. The main thread starts alone, and so learns how long the rest will take. */
  *results(order: Order, count: number): Generator<Result> {
    let lastMs = 0;
    for (let piece = 0; piece < count; piece++) {
      const left = count - piece;
      if (left > 1 && !areHelpersBusy && this.#recruit(lastMs, lastMs * left)) {
        return yield* this.#together(order, piece, count);
      }
      const start = performance.now();
      const result = this.#plan.runner.run(order, piece);
      lastMs = performance.now() - start;
      yield result;
    }
    if (count > 1 && !areHelpersBusy) this.#recruit(lastMs, 0);
  }

  close(): void {
    if (this.#helpers === helpersFor(0, 0)) send({ kind: "close", team: this.#id });
    this.#plan.runner.close?.();
  }
}

/** The results of a team that has only one job. */
export function* piecesOf<Order extends object, Result>(
  plan: TeamPlan<Order, Result>,
  count: number,
  reporter: Reporter,
  order: Order = {} as Order,
): Generator<Result> {
  const team = new Team(plan, reporter);
  try {
    yield* team.results(order, count);
  } finally {
    team.close();
  }
}
