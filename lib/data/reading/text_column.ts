// A column of text while it is read: a count of how its cells are spelt, and the cells themselves in little space.
import { grownShared, isShared } from "../../core/shared_arrays.ts";
import type { Spelling } from "../../schema/survey.ts";
import { type Codes, renumber } from "../columns.ts";
import { appendTexts, type CellSpace, type StagedCells } from "./cell_space.ts";
import type { ColumnPart, ColumnTarget, TablePart } from "./column_part.ts";
import type { HeldCells, ShapedCells } from "./convert_cells.ts";
import { DigitReader } from "./digit_reader.ts";
import { canHold, SpellingTable } from "./spelling_table.ts";

/** How the cells are held. text_column_reader.ts describes each way, and chooses. */
export type Storage = "shapes" | "dictionary" | "strings";

const NO_CODES = new Uint8Array(0);
const NO_DIGITS = new Float64Array(0);

export class TextColumn {
  storage: Storage;
  /** The number of cells seen, held or not. */
  length = 0;
  readonly #space: CellSpace;
  readonly #holdsCells: boolean;
  readonly #table: SpellingTable;
  readonly #reader: DigitReader;
  #held = 0;
  #codes: Codes = NO_CODES;
  #digits: Float64Array = NO_DIGITS;
  #afterColon: Float64Array = NO_DIGITS;
  #texts: string[] = [];

  /** Without `holdsCells`, it only counts, in memory that does not grow with the rows. */
  constructor(space: CellSpace, storage: Storage, holdsCells: boolean) {
    this.storage = storage;
    this.#space = space;
    this.#holdsCells = holdsCells;
    this.#table = new SpellingTable(space);
    this.#reader = new DigitReader(space, this.#table);
  }

  get hasUnsafeIntegers(): boolean {
    return this.#reader.hasUnsafeIntegers;
  }

  get distinct(): number {
    return this.#table.size;
  }

  /** By code, without their counts. */
  get spellings(): readonly Spelling[] {
    return this.#table.spellings;
  }

  /** By code, with their counts. */
  get counted(): readonly Spelling[] {
    return this.#table.counted;
  }

  /** The cells that are held, if that is by their shapes. */
  get shaped(): ShapedCells {
    return {
      codes: this.#codes.subarray(0, this.#held),
      digits: this.#digits.subarray(0, this.#held),
      afterColon: this.#reader.hasColons ? this.#afterColon : undefined,
    };
  }

  /**
   * `expected` is a guess at the number of cells that will be held, which spares growing the arrays. If they are counted by
   * their shapes, it returns them, as views that are valid until the next are added.
   */
  add(cells: StagedCells, expected: number): ShapedCells | undefined {
    const space = this.#space;
    this.length += cells.count;
    if (this.storage === "strings") {
      if (this.#holdsCells) appendTexts(this.#texts, space.joinedCells(cells));
      return undefined;
    }
    const codesAt = space.area("codes", 5 * cells.count);
    const read = this.storage === "shapes" ? this.#reader.read(cells, codesAt) : undefined;
    if (!read) this.#table.countTexts(cells, codesAt);
    if (this.#holdsCells) {
      if (read) this.#digits = this.#append(this.#digits, read.digits, expected);
      if (read && this.#reader.hasColons) this.#afterColon = this.#append(this.#afterColon, read.afterColon, expected);
      if (!canHold(this.#codes, this.distinct)) this.#codes = new Uint32Array(this.#codes);
      this.#codes = this.#append(this.#codes, space.codesAt(codesAt, cells.count, this.#codes), expected);
      this.#held += cells.count;
    }
    return read && { ...read, codes: space.words.subarray(codesAt / 4, codesAt / 4 + cells.count) };
  }

  #append<T extends Codes | Float64Array>(array: T, cells: Codes | Float64Array, expected: number): T {
    const needed = this.#held + cells.length;
    let roomy = array;
    if (needed > array.length) {
      roomy = this.#space.newArray(array, Math.max(needed, expected, Math.ceil(1.5 * array.length)));
      roomy.set(array);
    }
    roomy.set(cells, this.#held);
    return roomy;
  }

  /** Makes room for so many cells in all, where other threads can write. */
  share(room: number): Omit<ColumnTarget, "place"> {
    const { storage } = this;
    const shared = <T extends Codes | Float64Array>(cells: T): T =>
      isShared(cells) && cells.length >= room ? cells : grownShared([cells.subarray(0, this.#held) as T], room)[0];
    if (storage === "strings") return { storage };
    const isRoomy = canHold(this.#codes, 2 * this.distinct);
    const codes = this.#codes = shared(isRoomy ? this.#codes : new Uint32Array(this.#codes.subarray(0, this.#held)));
    const target = { storage, codes, texts: this.#table.textsFrom(0) };
    if (storage === "dictionary") return target;
    this.#digits = shared(this.#digits);
    if (!this.#reader.hasColons) return { ...target, digits: this.#digits };
    this.#afterColon = shared(this.#afterColon);
    return { ...target, digits: this.#digits, afterColon: this.#afterColon };
  }

  /** Enters some cells' spellings, without counting the cells. */
  #codesOf(examples: StagedCells): Uint32Array {
    const address = this.#space.area("codes", 5 * examples.count);
    if (this.storage === "shapes") this.#reader.read(examples, address);
    else this.#table.countTexts(examples, address);
    const codes = this.#space.words.subarray(address / 4, address / 4 + examples.count);
    for (const code of codes) this.#table.addToCount(code, -1);
    return codes;
  }

  /** Takes over the next cells, which a thread has written. Returns whether they are still where it wrote them. */
  adopt(part: ColumnPart, { rows, lineShift }: TablePart): boolean {
    this.length += rows;
    if (part.joined) {
      appendTexts(this.#texts, part.joined);
      return true;
    }
    const ownCodes = Uint32Array.from(part.counts.keys());
    if (part.texts.length > 0) {
      const examples = this.#space.stage(part.texts, (i) => part.lines[i] + lineShift);
      ownCodes.set(this.#codesOf(examples), ownCodes.length - examples.count);
    }
    ownCodes.forEach((code, i) => this.#table.addToCount(code, part.counts[i]));
    this.#reader.hasUnsafeIntegers ||= part.hasUnsafeIntegers;

    const isInPlace = canHold(this.#codes, this.distinct);
    if (!isInPlace) this.#codes = new Uint32Array(this.#codes);
    renumber(this.#codes.subarray(this.#held, this.#held + rows), ownCodes);
    this.#held += rows;
    return isInPlace;
  }

  unshare(): void {
    this.#codes = this.#codes.slice(0, this.#held);
    this.#digits = this.#digits.slice(0, this.#held);
    this.#afterColon = this.#afterColon.slice(0, this.#held);
  }

  /** Stops counting texts, and holds each cell as a string from now on. */
  switchToStrings(): void {
    const { spellings } = this;
    this.#texts = Array.from(this.#codes.subarray(0, this.#held), (code) => spellings[code].text);
    this.#codes = NO_CODES;
    this.storage = "strings";
  }

  /** Hands over the cells added since the last call. */
  take(): HeldCells {
    const { storage } = this;
    const { codes, digits, afterColon } = this.shaped;
    const texts = this.#texts;
    this.#held = 0;
    this.#codes = NO_CODES;
    this.#digits = this.#afterColon = NO_DIGITS;
    this.#texts = [];
    if (storage === "strings") return { storage, texts };
    return storage === "dictionary" ? { storage, codes } : { storage, codes, digits, afterColon };
  }
}
