// Gives each piece of a job to whichever thread is free. The main thread works too, and waits in `Atomics.wait`, so a
// synchronous call such as `train` can use workers.
import type { Reporter } from "../../core/reporter.ts";
import { waitForChange } from "../../core/shared_arrays.ts";
import { StoppedError } from "../../core/stop.ts";
import type { ParallelJob, Scheduler } from "../../core/workers.ts";
import { type PoolWorker, replies, restartIdleTime, send, workersFor } from "./pool.ts";
import { claimPieces, newStatus, type Reply, STATUS } from "./protocol.ts";
import { unsharedBytes } from "./serialise.ts";

/** Undefined if it is for the main thread to do the piece again. */
type Outcome = Reply["outcome"];

/** What it costs to give a job to the workers: at least this many milliseconds, and this many for each byte copied. */
const SHARING_MS = { least: 1, perByte: 2e-6 };
const WAIT_MS = 50;
/** A worker that is this many times as slow as the main thread, and then some, may have died. */
const TIMEOUT = { factor: 4, ms: 1000 };

/** How many pieces the workers have done. */
export const WORKER_COUNTS = { pieces: 0 };

/** The outcomes that wait for their turn, by run and piece. */
const inboxes = new Map<number, Map<number, Outcome>>();
let lastId = 0;
/** While the workers are busy with a job's pieces, a job inside one of those is done alone. */
let areWorkersBusy = false;

function collectReplies(): void {
  for (const { run, piece, outcome } of replies()) {
    inboxes.get(run)?.set(piece, outcome);
    if (outcome) WORKER_COUNTS.pieces++;
  }
}

export class WorkerScheduler<Args extends object, Result> implements Scheduler<Args, Result> {
  readonly #id = ++lastId;
  readonly #job: ParallelJob<Args, Result>;
  readonly #reporter: Reporter;
  /** Those that have this job open. */
  #workers: readonly PoolWorker[] = [];
  #sharingMs: number | undefined;
  #aloneMs = 0;
  #slowestMs = 0;
  #lastArgs: Record<string, unknown> = {};
  #lastTime: number[] = [];

  constructor(job: ParallelJob<Args, Result>, reporter: Reporter) {
    this.#job = job;
    this.#reporter = reporter;
  }

  get #isShared(): boolean {
    return this.#workers.length > 0 && this.#workers === workersFor(0, 0);
  }

  /** Gives the job to the workers, if that now pays. Returns whether they have it. */
  #share(doneMs: number, aheadMs: number): boolean {
    if (this.#isShared) return true;
    const { name, data, warmUpMs = 0 } = this.#job;
    this.#aloneMs += doneMs;
    const workMs = this.#aloneMs + aheadMs;
    if (workMs < SHARING_MS.least) return false;
    this.#sharingMs ??= SHARING_MS.perByte * unsharedBytes(data());
    if (workMs < this.#sharingMs) return false;
    const workers = workersFor(doneMs, aheadMs - warmUpMs);
    if (workers.length === 0) return false;
    send({ kind: "open", job: this.#id, name, data: data() });
    this.#workers = workers;
    this.#lastArgs = {};
    return true;
  }

  #announce(args: Args, run: number, status: Int32Array): void {
    const isChanged = ([key, value]: [string, unknown]): boolean =>
      ArrayBuffer.isView(value) || value !== this.#lastArgs[key];
    const changes = Object.fromEntries(Object.entries(args).filter(isChanged));
    send({ kind: "run", job: this.#id, run, status, keys: Object.keys(args), changes });
    this.#lastArgs = Object.fromEntries(Object.entries(args));
  }

  /** An error waits for its piece's turn, so that it is always the same one that is thrown. */
  #attempt(args: Args, piece: number): Outcome {
    const start = performance.now();
    areWorkersBusy = true;
    try {
      return { result: this.#job.runner.run(args, piece) };
    } catch (error) {
      if (error instanceof StoppedError) throw error;
      return undefined;
    } finally {
      areWorkersBusy = false;
      this.#slowestMs = Math.max(this.#slowestMs, performance.now() - start);
    }
  }

  /** The pieces from `first` on, with the workers. */
  *#together(args: Args, first: number, count: number): Generator<Result> {
    const run = ++lastId;
    const status = newStatus(count, first);
    const inbox = new Map<number, Outcome>();
    const claims = claimPieces(status, this.#lastTime);
    const awaitPiece = (piece: number): void => {
      let waitedMs = 0;
      while (waitedMs < TIMEOUT.factor * this.#slowestMs + TIMEOUT.ms) {
        const seen = Atomics.load(status, STATUS.replies);
        collectReplies();
        if (inbox.has(piece)) return;
        const { value: own, done } = claims.next();
        if (!done) {
          inbox.set(own, this.#attempt(args, own));
          this.#lastTime.push(own);
        } else if (!waitForChange(status, STATUS.replies, seen, WAIT_MS)) waitedMs += WAIT_MS;
        this.#reporter.progress();
      }
    };
    this.#lastTime = [];
    inboxes.set(run, inbox);
    try {
      this.#announce(args, run, status);
      for (let piece = first; piece < count; piece++) {
        awaitPiece(piece);
        const outcome = inbox.get(piece);
        inbox.delete(piece);
        yield outcome ? outcome.result as Result : this.#job.runner.run(args, piece);
      }
    } finally {
      Atomics.store(status, STATUS.isOver, 1);
      inboxes.delete(run);
      restartIdleTime();
    }
  }

  /** The main thread starts alone, and so learns how long the rest will take. */
  *results(args: Args, count: number): Generator<Result> {
    let lastMs = 0;
    for (let piece = 0; piece < count; piece++) {
      const left = count - piece;
      if (left > 1 && !areWorkersBusy && this.#share(lastMs, lastMs * left)) {
        return yield* this.#together(args, piece, count);
      }
      const start = performance.now();
      const result = this.#job.runner.run(args, piece);
      lastMs = performance.now() - start;
      yield result;
    }
    if (count > 1 && !areWorkersBusy) this.#share(lastMs, 0);
  }

  close(): void {
    if (this.#isShared) send({ kind: "close", job: this.#id });
    this.#job.runner.close?.();
  }
}
