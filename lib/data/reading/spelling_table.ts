// A column's spellings, counted by the kernels of assembly/spellings.ts and shapes.ts.
import type { Spelling } from "../../schema/survey.ts";
import type { Codes } from "../columns.ts";
import { appendTexts, type CellSpace, type StagedCells } from "./cell_space.ts";

// The places of a table's u32, and of an entry's.
const TABLE = { slots: 0, slotBits: 1, entries: 2, size: 3, capacity: 4 };
const ENTRY = { tag: 4, count: 6, line: 7, words: 8 };
const IS_SHAPE = 1 << 25;
const GIVES_VALUE = 1 << 28;

const FIRST_CAPACITY = 8;
/** A small table is kept nearly empty, so that almost every spelling is found at the first try. */
const SPARSE_UP_TO = 2048;

export class SpellingTable {
  readonly #space: CellSpace;
  readonly #address: number;
  readonly #spellings: Spelling[] = [];

  constructor(space: CellSpace) {
    this.#space = space;
    this.#address = space.reserve(4 * Object.keys(TABLE).length);
    this.#grow(FIRST_CAPACITY);
  }

  get size(): number {
    return this.#read(TABLE.size);
  }

  #read(place: number): number {
    return this.#space.words[this.#address / 4 + place];
  }

  #grow(capacity: number): void {
    const space = this.#space;
    const slotCount = capacity * (capacity <= SPARSE_UP_TO ? 16 : 4);
    const slots = space.reserve(4 * slotCount);
    const entries = space.reserve(4 * ENTRY.words * capacity);
    const earlier = this.#read(TABLE.entries);
    space.bytes.copyWithin(entries, earlier, earlier + 4 * ENTRY.words * this.size);
    space.words.set([slots, Math.log2(slotCount), entries, this.size, capacity], this.#address / 4);
    space.kernels.fillSlots(this.#address);
  }

  /** Runs a kernel that stops whenever the table is full. */
  #countAll(cells: StagedCells, codes: number, findFrom: (row: number) => number): void {
    this.#space.makeRoomFor(cells);
    for (let row = findFrom(0); row < cells.count; row = findFrom(row)) {
      this.#grow(4 * this.#read(TABLE.capacity));
      this.#space.makeRoomFor(cells);
    }
    this.#space.kernels.countCodes(this.#address, codes, cells.count, codes + 4 * cells.count);
  }

  /** Counts the cells by their texts. Their codes go to the address `codes` as u32, and behind those as bytes. */
  countTexts(cells: StagedCells, codes: number): void {
    const { rows, column, count } = cells;
    this.#countAll(
      cells,
      codes,
      (row) => this.#space.kernels.findTexts(this.#address, rows, column, row, count, codes),
    );
  }

  /** Counts the cells by their shapes. Each one's code and digits go to these addresses. */
  countShapes(cells: StagedCells, codes: number, digits: number, afterColon: number): void {
    const { rows, column, count } = cells;
    const { findShapes } = this.#space.kernels;
    this.#countAll(
      cells,
      codes,
      (row) => findShapes(this.#address, rows, column, row, count, codes, digits, afterColon),
    );
  }

  #entryOf(code: number): number {
    return this.#read(TABLE.entries) / 4 + ENTRY.words * code;
  }

  /** The first text of each spelling from code `first` on, untrimmed. */
  textsFrom(first: number): string[] {
    const space = this.#space;
    let bytes = 0;
    for (let code = first; code < this.size; code++) {
      bytes += space.words[this.#entryOf(code) + ENTRY.tag] & (IS_SHAPE - 1);
    }
    const texts: string[] = [];
    const join = (to: number, lengths: number): number => space.kernels.joinEntries(this.#address, first, to, lengths);
    appendTexts(texts, space.joined(this.size - first, bytes, join));
    return texts;
  }

  /** Counts so many more cells of a spelling. */
  addToCount(code: number, cells: number): void {
    this.#space.words[this.#entryOf(code) + ENTRY.count] += cells;
  }

  /** The spellings by code, with their counts as they were when `counted` was last read. */
  get spellings(): readonly Spelling[] {
    const known = this.#spellings.length;
    if (known === this.size) return this.#spellings;
    const space = this.#space;
    const texts = this.textsFrom(known);
    texts.forEach((text, i) => {
      const entry = this.#entryOf(known + i);
      const tag = space.words[entry + ENTRY.tag];
      this.#spellings.push({
        text: text.trim(),
        line: space.words[entry + ENTRY.line],
        count: 0,
        isShape: (tag & IS_SHAPE) !== 0,
        givesValue: (tag & GIVES_VALUE) !== 0,
        quantity: undefined,
      });
    });
    return this.#spellings;
  }

  /** The spellings by code, with their counts up to now. */
  get counted(): readonly Spelling[] {
    const { spellings } = this;
    const { words } = this.#space;
    const entries = this.#read(TABLE.entries) / 4;
    spellings.forEach((spelling, code) => spelling.count = words[entries + ENTRY.words * code + ENTRY.count]);
    return spellings;
  }
}

/** Whether an array's cells can tell so many spellings apart. */
export function canHold(codes: Codes, spellings: number): boolean {
  return spellings <= 256 ** codes.BYTES_PER_ELEMENT;
}
