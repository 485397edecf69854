import { type Codes, codeSize } from "../../data/columns.ts";
import { Workspace } from "../../math/kernels/workspace.ts";
import { sum } from "../../math/vectors.ts";
import type { Attribute } from "../../schema/attribute.ts";
import { needsNoQuotes } from "./tokenizer.ts";

const STAGED_BYTES = 2 ** 19;
const SLOT_BYTES = 32;

/** The ways to write a label with no escapes, as the tokenizer would read them. */
function spellingsOf(label: string): string[] {
  if (/[\p{Cc}\\\p{Cs}]/u.test(label)) return [];
  const quoted = ["'", '"'].filter((mark) => !label.includes(mark)).map((mark) => mark + label + mark);
  return needsNoQuotes(label) ? [label, ...quoted] : quoted;
}

/** The memory and the kernels behind one reading of a file: its text, the spellings of its labels, and staged rows. */
export class Scanner {
  readonly #space = new Workspace();
  readonly #cursor = this.#space.reserve(4);
  #text = { address: 0, size: 0 };
  #memory = new Uint8Array(0);
  #stages: { address: number; size: number }[] = [];
  #staged: (Codes | Float64Array)[] | undefined;
  /** How many rows can be staged. */
  capacity = 0;

  /** The whole memory: positions in the text are addresses in it. */
  get memory(): Uint8Array {
    if (this.#memory.length === 0) {
      this.#memory = new Uint8Array(this.#space.buffer as ArrayBuffer);
      this.#staged = undefined;
    }
    return this.#memory;
  }

  /** Copies in `pieces`, which together are whole lines. Returns where they start and end. */
  load(pieces: readonly Uint8Array[]): [start: number, end: number] {
    const size = sum(pieces.map((piece) => piece.length));
    if (size > this.#text.size) this.#text = { address: this.#space.reserve(2 * size + 64), size: 2 * size };
    let end = this.#text.address;
    for (const piece of pieces) this.memory.set(piece, (end += piece.length) - piece.length);
    this.memory[end] = 0; // A stale LF here would join a last CR.
    return [this.#text.address, end];
  }

  /** Lays out the staged columns, and teaches the kernels the labels. */
  prepare(attributes: readonly Attribute[], stagedBytes = STAGED_BYTES): void {
    const space = this.#space;
    const sizes = attributes.map(({ values }) => values ? codeSize(values.length) : 8);
    this.capacity = Math.max(8, Math.floor(stagedBytes / sum(sizes) / 8) * 8);
    let next = space.reserve(sum(sizes) * this.capacity);
    this.#stages = sizes.map((size) => ({ size, address: (next += size * this.capacity) - size * this.capacity }));
    const layout = space.put(Uint32Array.from(this.#stages.flatMap(({ address, size }) => [address, size])));
    const spellings = attributes.flatMap(({ values }, column) =>
      !values ? [] : [
        { column, code: values.length, text: "?" },
        ...values.flatMap((label, code) => spellingsOf(label).map((text) => ({ column, code, text }))),
      ]
    );
    // A small table is kept nearly empty, so that almost every label is found at the first try.
    const bits = Math.ceil(Math.log2((spellings.length + 1) * (spellings.length < 2000 ? 16 : 1.5)));
    space.kernels.setUpScanner(space.reserve(SLOT_BYTES * 2 ** bits), bits, layout, attributes.length);
    let at = space.reserve(sum(spellings.map(({ text }) => 3 * text.length)) + 16);
    const memory = new Uint8Array(space.buffer);
    const encoder = new TextEncoder();
    for (const { column, code, text } of spellings) {
      const length = encoder.encodeInto(text, memory.subarray(at)).written;
      space.kernels.addSpelling(column, at, length, code);
      at += length;
    }
  }

  /** Each column's staged cells. A string column's are unused. */
  get staged(): (Codes | Float64Array)[] {
    const { buffer } = this.memory;
    return this.#staged ??= this.#stages.map(({ address, size }) =>
      new (size === 1 ? Uint8Array : size === 4 ? Uint32Array : Float64Array)(
        buffer as ArrayBuffer,
        address,
        this.capacity,
      )
    );
  }

  /** Stages plain lines from `start` on as rows from `row` on. Returns the row and the position reached. */
  scan(start: number, end: number, row: number): [row: number, position: number] {
    const cursor = new Uint32Array(this.#space.buffer, this.#cursor, 1).fill(start);
    return [this.#space.kernels.scanRows(this.#cursor, end, row, this.capacity), cursor[0]];
  }

  /** The code that these bytes spell in a column, or -1. */
  code(column: number, start: number, end: number): number {
    return this.#space.kernels.findSpelling(column, start, end - start);
  }

  /** The number that these bytes spell, or NaN if they need a closer look. */
  number(start: number, end: number): number {
    return this.#space.kernels.parseNumber(start, end);
  }
}
