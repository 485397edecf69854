// Cells of text in the kernels' memory, laid out as assembly/csv.ts describes.
import type { Kernels } from "../../math/kernels/kernels.ts";
import type { Workspace } from "../../math/kernels/workspace.ts";
import type { Codes } from "../columns.ts";
import type { CodedTexts } from "../source_column.ts";

/** One column's cells in some rows. */
export interface StagedCells {
  /** The address of the rows. */
  readonly rows: number;
  readonly count: number;
  readonly column: number;
  /** No less than the bytes in all these cells. */
  readonly bytes: number;
}

/** The u32 in a row or record, and in a cell. */
export const ROW_WORDS = 4;
export const CELL_WORDS = 2;
/** The kernels read and write whole vectors, past the end of a text. */
export const SLACK_BYTES = 128;

type CellArray = Uint8Array | Uint32Array | Float64Array;

const SHARED = { mostCells: 2 ** 15, bufferCells: 2 ** 20 };

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Texts end to end as UTF-8, and the length of each as a string. */
export interface JoinedTexts {
  readonly bytes: Uint8Array;
  readonly lengths: Uint32Array;
}

/** They are decoded together and then cut apart, which is many times quicker than one by one. */
export function appendTexts(texts: (string | null)[], { bytes, lengths }: JoinedTexts): void {
  const joined = decoder.decode(bytes);
  let start = 0;
  for (let i = 0; i < lengths.length; i++) {
    texts.push(joined.slice(start, start + lengths[i]));
    start += lengths[i];
  }
}

/** A workspace with areas that are used again for each block of rows. Views are valid until memory is next reserved. */
export class CellSpace {
  readonly kernels: Kernels;
  readonly #workspace: Workspace;
  readonly #areas = new Map<string, { address: number; size: number }>();
  readonly #spare = new Map<unknown, CellArray>();
  #textStoreLimit = 0;
  #bytes = new Uint8Array(0);
  #words = new Uint32Array(0);
  #doubles = new Float64Array(0);

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.kernels = workspace.kernels;
    this.reserve(0);
  }

  get bytes(): Uint8Array {
    return this.#bytes;
  }

  /** The memory as u32: an address is 4 times the index. */
  get words(): Uint32Array {
    return this.#words;
  }

  /** The memory as doubles: an address is 8 times the index. */
  get doubles(): Float64Array {
    return this.#doubles;
  }

  /** The address of new zero bytes. */
  reserve(size: number): number {
    const address = this.#workspace.reserve(size);
    if (this.#bytes.length === 0) { // Growing the memory empties its views.
      const buffer = this.#workspace.buffer as ArrayBuffer;
      this.#bytes = new Uint8Array(buffer);
      this.#words = new Uint32Array(buffer);
      this.#doubles = new Float64Array(buffer);
    }
    return address;
  }

  /** The address of the area with this name. It moves, and loses its contents, if it has to grow. */
  area(name: string, size: number): number {
    const known = this.#areas.get(name);
    if (known && known.size >= size) return known.address;
    const larger = Math.max(size, 2 * (known?.size ?? 0));
    const address = this.reserve(larger + SLACK_BYTES);
    this.#areas.set(name, { address, size: larger });
    return address;
  }

  /** A new array, outside the kernels' memory. Short ones share a buffer, since a wide table would need thousands. */
  newArray<T extends CellArray>(like: T, length: number): T {
    const Type = like.constructor as new (length: number) => T;
    if (length > SHARED.mostCells) return new Type(length);
    const spare = this.#spare.get(Type);
    const isEnough = spare !== undefined && spare.length >= length;
    const size = Math.max(
      length,
      Math.min(SHARED.bufferCells, (spare?.buffer.byteLength ?? 0) * 2 / like.BYTES_PER_ELEMENT),
    );
    const cells = isEnough ? spare : new Type(size);
    this.#spare.set(Type, cells.subarray(length));
    return cells.subarray(0, length) as T;
  }

  /** Makes sure that each of these cells could be stored as a new spelling, with its shape. */
  makeRoomFor({ bytes, count }: StagedCells): void {
    const needed = 4 * bytes + 32 * count + SLACK_BYTES;
    if (this.#textStoreLimit > 0 && (this.kernels.textStoreEnd() >>> 0) + needed <= this.#textStoreLimit) return;
    const address = this.reserve(2 * needed);
    this.kernels.setTextStore(address);
    this.#textStoreLimit = address + 2 * needed;
  }

  text(start: number, end: number): string {
    return decoder.decode(this.#bytes.subarray(start, end));
  }

  /** The `count` texts that a kernel lays end to end, as views. */
  joined(count: number, bytes: number, join: (to: number, lengths: number) => number): JoinedTexts {
    const to = this.area("joined", bytes);
    const lengthsAt = this.area("lengths", 4 * count);
    const end = join(to, lengthsAt) >>> 0;
    return {
      bytes: this.#bytes.subarray(to, end),
      lengths: this.#words.subarray(lengthsAt / 4, lengthsAt / 4 + count),
    };
  }

  joinedCells({ rows, column, count, bytes }: StagedCells): JoinedTexts {
    return this.joined(count, bytes, (to, lengths) => this.kernels.joinCells(rows, column, count, to, lengths));
  }

  /** The codes that a table has counted to an address, in the same type as `like`. */
  codesAt(address: number, count: number, like: Codes): Codes {
    return like instanceof Uint8Array
      ? this.#bytes.subarray(address + 4 * count, address + 5 * count)
      : this.#words.subarray(address / 4, address / 4 + count);
  }

  /** Copies strings in as a column. A null is an empty cell. */
  stage(texts: readonly (string | null)[], lineOf: (row: number) => number): StagedCells {
    const count = texts.length;
    const joined = texts.join("");
    const text = this.area("staged text", 3 * joined.length);
    const cells = this.area("staged cells", 4 * CELL_WORDS * count);
    const rows = this.area("staged rows", 4 * ROW_WORDS * count);
    const write = (piece: string, at: number): number =>
      encoder.encodeInto(piece, this.#bytes.subarray(at, at + 3 * piece.length)).written;
    const isAscii = write(joined, text) === joined.length;
    const words = this.#words;
    let end = text;
    for (let i = 0; i < count; i++) {
      const piece = texts[i] ?? "";
      const cell = cells / 4 + CELL_WORDS * i;
      const row = rows / 4 + ROW_WORDS * i;
      words[cell] = end;
      end += isAscii ? piece.length : write(piece, end);
      words[cell + 1] = end;
      words[row] = 4 * cell;
      words[row + 1] = lineOf(i);
      words[row + 2] = 1;
    }
    return { rows, count, column: 0, bytes: end - text };
  }

  /** The same for rows `from` to `to`, with each text copied once. */
  stageCoded({ texts, codes }: CodedTexts, from: number, to: number, lineOf: (row: number) => number): StagedCells {
    const count = to - from;
    const rows = this.area("coded rows", 4 * ROW_WORDS * count);
    const distinct = this.stage(texts, () => 0);
    const words = this.#words;
    let bytes = 0;
    for (let i = 0; i < count; i++) {
      const row = rows / 4 + ROW_WORDS * i;
      const cell = words[distinct.rows / 4 + ROW_WORDS * codes[from + i]];
      words[row] = cell;
      words[row + 1] = lineOf(i);
      words[row + 2] = 1;
      bytes += words[cell / 4 + 1] - words[cell / 4];
    }
    return { rows, count, column: 0, bytes };
  }
}
