// What the main thread and its workers say to each other.
import type { MessagePort } from "node:worker_threads";
import type { JobName } from "../../core/workers.ts";

/** The first message that a worker gets. All others go through this port. */
export interface Channel {
  readonly port: MessagePort;
  /** Its one cell counts the messages, so that a worker can sleep until the next. */
  readonly messageCount: Int32Array;
}

/** A job is opened once, run any number of times, and closed. */
export type Message =
  | { readonly kind: "open"; readonly job: number; readonly name: JobName; readonly data: unknown }
  | { readonly kind: "close"; readonly job: number }
  | { readonly kind: "end" }
  | RunMessage;

export interface RunMessage {
  readonly kind: "run";
  readonly job: number;
  readonly run: number;
  readonly status: Int32Array;
  /** The names of the arguments. `changes` has those that differ from the last run's. */
  readonly keys: readonly string[];
  readonly changes: Record<string, unknown>;
}

/** A piece that failed has no outcome. The main thread then does it again, and so meets the error itself. */
export interface Reply {
  readonly run: number;
  readonly piece: number;
  readonly outcome?: { readonly result: unknown };
}

/** The cells of a run's status: how many replies have been sent, whether it is over, and whether each piece is taken. */
export const STATUS = { replies: 0, isOver: 1, firstPiece: 2 };

/** For a run whose first `done` pieces need no more work. */
export function newStatus(pieces: number, done: number): Int32Array {
  const status = new Int32Array(new SharedArrayBuffer(4 * (STATUS.firstPiece + pieces)));
  return status.fill(1, STATUS.firstPiece, STATUS.firstPiece + done);
}

export function countUp(cells: Int32Array, index: number): void {
  Atomics.add(cells, index, 1);
  Atomics.notify(cells, index);
}

/** The pieces that this thread wins. It first tries those that it did last time, whose rows it may have at hand. */
export function* claimPieces(status: Int32Array, lastTime: readonly number[]): Generator<number> {
  const count = status.length - STATUS.firstPiece;
  const isOver = (): boolean => Atomics.load(status, STATUS.isOver) === 1;
  const claim = (piece: number): boolean =>
    piece < count && !isOver() && Atomics.exchange(status, STATUS.firstPiece + piece, 1) === 0;
  for (const piece of lastTime) if (claim(piece)) yield piece;
  for (let piece = 0; piece < count; piece++) if (claim(piece)) yield piece;
}
