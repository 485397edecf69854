// The middle of a large file, cut into pieces of whole lines for threads to read side by side. Each thread writes its rows
// straight into the table's columns. At the first piece that is not plain rows, the reader goes on alone, so every
// message and every rule is the reader's own.
import { host, type OpenFile } from "../core/host.ts";
import type { Reporter } from "../core/reporter.ts";
import { waitForChange } from "../core/shared_arrays.ts";
import type { InputFile } from "./input_file.ts";

export const PIECE_BYTES = 2 ** 19;
/** How far past its nominal end a piece may go, to finish its last line. */
export const MOST_OVERHANG = 2 ** 17;
const LINE_FEED = 10;
/** In a cut's `firstRows`, beside the rows themselves. */
const UNKNOWN = -1;
const BROKEN = -2;
/** A thread waits at most so many times so long for the one before it. */
const WAITS = { count: 40, ms: 50 };

/** Plain data, which all the threads have. */
export interface FileCut {
  readonly path: string;
  /** Where a line starts. */
  readonly start: number;
  readonly count: number;
  /** The rows that the columns have room for. */
  readonly room: number;
  /** Each piece's first row, which the piece before it fills in. */
  readonly firstRows: Int32Array;
}

/** `rows` rows come before `start`. Undefined if too little is left. The file's last lines are never in a piece. */
export function cutFile({ path, size }: InputFile, start: number, rows: number): FileCut | undefined {
  const count = Math.floor((size - MOST_OVERHANG - start) / PIECE_BYTES);
  if (count < 2 || rows === 0) return undefined;
  const firstRows = new Int32Array(new SharedArrayBuffer(4 * (count + 1))).fill(UNKNOWN).fill(rows, 0, 1);
  return { path, start, count, room: Math.ceil(1.1 * rows * size / start), firstRows };
}

/** One thread's view of a cut. */
export class PieceReader {
  readonly #cut: FileCut;
  readonly #reporter: Reporter;
  readonly #file: OpenFile;
  readonly #buffer = new Uint8Array(PIECE_BYTES + MOST_OVERHANG);

  constructor(cut: FileCut, reporter: Reporter) {
    this.#cut = cut;
    this.#reporter = reporter;
    this.#file = host.files.open(cut.path);
  }

  /** The lines that start within a piece, which are valid until the next are asked for. */
  lines(piece: number): Uint8Array | undefined {
    const position = this.#cut.start + piece * PIECE_BYTES - 1;
    const readUpTo = (size: number): Uint8Array =>
      this.#buffer.subarray(0, this.#file.read(this.#buffer.subarray(0, size), position));
    let bytes = readUpTo(PIECE_BYTES + MOST_OVERHANG / 16);
    if (!bytes.includes(LINE_FEED, PIECE_BYTES)) bytes = readUpTo(this.#buffer.length);
    const start = bytes.indexOf(LINE_FEED) + 1;
    const end = bytes.indexOf(LINE_FEED, PIECE_BYTES) + 1;
    return end > 0 && (piece > 0 || start === 1) ? bytes.subarray(start, end) : undefined;
  }

  /** Says how many rows a piece has, or that it is not plain. Returns the place of its first row, if they have one. */
  place(piece: number, rows: number | undefined): number | undefined {
    const { firstRows, room } = this.#cut;
    for (let wait = 0; wait < WAITS.count && !waitForChange(firstRows, piece, UNKNOWN, WAITS.ms); wait++) {
      this.#reporter.progress();
    }
    const first = Atomics.load(firstRows, piece);
    const fits = first >= 0 && rows !== undefined && first + rows <= room;
    // A piece is placed only once, so that a thread that was given up for dead cannot write over another's cells.
    const isFirstTry = Atomics.compareExchange(firstRows, piece + 1, UNKNOWN, fits ? first + rows : BROKEN) === UNKNOWN;
    Atomics.notify(firstRows, piece + 1);
    return fits && isFirstTry ? first : undefined;
  }

  close(): void {
    this.#file.close();
  }
}
