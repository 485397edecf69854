// What the main thread and its helpers say to each other.
import type { MessagePort } from "node:worker_threads";

/** One thread's way to do pieces of a team's work. What it keeps between pieces must not change their results. */
export interface PieceRunner<Order, Result> {
  run(order: Order, piece: number): Result;
  close?(): void;
}

/** How a helper gets its runner: by calling the export `opener` of `module` with the team's data and a reporter. */
export interface Opening {
  readonly module: string;
  readonly opener: string;
}

/** The first message that a helper gets. All others go through this port. */
export interface Greeting {
  readonly port: MessagePort;
  /** Its one cell goes up after each message. */
  readonly bell: Int32Array;
}

/** A thread that sleeps tends to be woken on the core of the one that wakes it, so short waits are spent awake. */
const AWAKE_MS = 10;

/** Waits up to `ms` for a cell to stop being `value`, and says whether it has. */
export function waitForChange(cells: Int32Array, index: number, value: number, ms: number): boolean {
  const sleepAt = performance.now() + AWAKE_MS;
  while (performance.now() < sleepAt) if (Atomics.load(cells, index) !== value) return true;
  return Atomics.wait(cells, index, value, ms) !== "timed-out";
}

export function countUp(cells: Int32Array, index: number): void {
  Atomics.add(cells, index, 1);
  Atomics.notify(cells, index);
}

export type Message =
  | { readonly kind: "open"; readonly team: number; readonly opening: Opening; readonly data: unknown }
  | { readonly kind: "close"; readonly team: number }
  | { readonly kind: "end" }
  | {
    readonly kind: "work";
    readonly team: number;
    readonly job: number;
    readonly board: Int32Array;
    /** The order's members, of which `changes` has those that are not as in the team's last order. */
    readonly keys: readonly string[];
    readonly changes: Record<string, unknown>;
  };

/** A piece that failed has no result. The main thread then does it again, and so meets the error itself. */
export interface Reply {
  readonly job: number;
  readonly piece: number;
  readonly outcome?: { readonly result: unknown };
}

/** The cells of a job's board: how many replies have been sent, whether the job is over, and a flag for each piece. */
export const BOARD = { replies: 0, isOver: 1, pieces: 2 };

export function newBoard(pieces: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4 * (BOARD.pieces + pieces)));
}

/** The pieces that this thread wins. It first tries those that it did last time, whose rows it may have at hand. */
export function* claimPieces(board: Int32Array, lastTime: readonly number[]): Generator<number> {
  const count = board.length - BOARD.pieces;
  const claim = (piece: number): boolean =>
    piece < count && Atomics.load(board, BOARD.isOver) === 0 && Atomics.exchange(board, BOARD.pieces + piece, 1) === 0;
  for (const piece of lastTime) if (claim(piece)) yield piece;
  for (let piece = 0; piece < count; piece++) if (claim(piece)) yield piece;
}
