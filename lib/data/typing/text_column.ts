// A column of text while it is read: a count of how its cells are spelt, and the cells themselves in little space.
import { largestSize } from "../../math/vectors.ts";
import type { Codes } from "../columns.ts";
import { provenMark, splitNumber, valueOf } from "../notation/numbers.ts";
import { CELL_WORDS, type CellSpace, ROW_WORDS, type StagedCells } from "./cell_space.ts";
import { DateWitnesses } from "./date_witnesses.ts";
import type { HeldCells } from "./reading.ts";
import type { Spelling } from "./spelling.ts";
import { SpellingTable } from "./spelling_table.ts";

/**
 * How the cells are held. By "shapes", each is a code and its digits, which suits numbers and dates. By "texts", each is
 * the code of its text, which suits labels. In a "list", each is a string, which suits texts that seldom repeat.
 */
export type Storage = "shapes" | "texts" | "list";

const NO_CODES = new Uint8Array(0);
const NO_DIGITS = new Float64Array(0);

export class TextColumn {
  storage: Storage;
  /** The number of cells seen, held or not. */
  length = 0;
  /** Whether a shape's cell was an integer past 2^53, which the shape does not show. */
  hasVastIntegers = false;
  readonly #space: CellSpace;
  readonly #holdsCells: boolean;
  readonly #table: SpellingTable;
  readonly #witnesses = new DateWitnesses();
  #shapesLookedAt = 0;
  #hasColons = false;
  #hasLongNumbers = false;
  #hasLongIntegers = false;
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
  }

  get distinct(): number {
    return this.#table.size;
  }

  /** By code, without their counts. */
  get spellings(): readonly Spelling[] {
    return this.#table.spellings;
  }

  /** The spellings with their counts, and then the cells that tell more about dates than their shapes do. */
  get evidence(): readonly Spelling[] {
    const { cells } = this.#witnesses;
    return cells.length ? [...this.#table.counted, ...cells] : this.#table.counted;
  }

  /** `expected` is a guess at the number of cells that will be held, which spares growing the arrays. */
  add(cells: StagedCells, expected: number): void {
    this.length += cells.count;
    if (this.storage === "list") return this.#list(cells);
    const codes = this.#space.area("codes", 5 * cells.count);
    if (this.storage === "shapes") this.#countShapes(cells, codes, expected);
    else this.#table.countTexts(cells, codes);
    if (!this.#holdsCells) return;
    if (this.distinct > 256 && this.#codes instanceof Uint8Array) this.#codes = new Uint32Array(this.#codes);
    const added = this.#codes instanceof Uint8Array
      ? this.#space.bytes.subarray(codes + 4 * cells.count, codes + 5 * cells.count)
      : this.#space.words.subarray(codes / 4, codes / 4 + cells.count);
    this.#codes = this.#append(this.#codes, added, expected);
    this.#held += cells.count;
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

  #list(cells: StagedCells): void {
    if (!this.#holdsCells) return;
    const { rows, column, count, bytes } = cells;
    const { joinCells } = this.#space.kernels;
    this.#space.readJoined(this.#texts, count, bytes, (to, lengths) => joinCells(rows, column, count, to, lengths));
  }

  #countShapes(cells: StagedCells, codesAt: number, expected: number): void {
    const space = this.#space;
    const digitsAt = space.area("digits", 16 * cells.count);
    const afterColonAt = digitsAt + 8 * cells.count;
    this.#table.countShapes(cells, codesAt, digitsAt, afterColonAt);
    this.#lookAtNewShapes();
    const doubles = (address: number): Float64Array => space.doubles.subarray(address / 8, address / 8 + cells.count);
    const digits = doubles(digitsAt);
    if (this.#hasLongNumbers) this.#readLongNumbers(cells, digits);
    if (this.#hasLongIntegers) this.hasVastIntegers ||= largestSize(digits) > Number.MAX_SAFE_INTEGER;
    if (this.#witnesses.areWanted) {
      const codes = space.words.subarray(codesAt / 4, codesAt / 4 + cells.count);
      this.#witnesses.watch(
        codes,
        digits,
        doubles(afterColonAt),
        (row) => space.words[cells.rows / 4 + ROW_WORDS * row + 1],
      );
    }
    if (!this.#holdsCells) return;
    this.#digits = this.#append(this.#digits, digits, expected);
    if (this.#hasColons) this.#afterColon = this.#append(this.#afterColon, doubles(afterColonAt), expected);
  }

  #lookAtNewShapes(): void {
    for (; this.#shapesLookedAt < this.distinct; this.#shapesLookedAt++) {
      const spelling = this.spellings[this.#shapesLookedAt];
      this.#hasColons ||= spelling.text.includes(":");
      this.#hasLongNumbers ||= spelling.givesValue;
      this.#hasLongIntegers ||= spelling.givesValue && /^[+-]?\d+$/.test(spelling.text);
      this.#witnesses.addSpelling(spelling);
    }
  }

  /** Gives the long numbers that the kernel left as NaN their values. So many digits prove the decimal mark. */
  #readLongNumbers({ rows, column }: StagedCells, digits: Float64Array): void {
    const { words } = this.#space;
    for (let row = 0; row < digits.length; row++) {
      if (!Number.isNaN(digits[row])) continue;
      const cell = words[rows / 4 + ROW_WORDS * row] / 4 + CELL_WORDS * column;
      const number = splitNumber(this.#space.text(words[cell], words[cell + 1]).trim());
      if (number) digits[row] = valueOf(number, provenMark(number) ?? ".")!;
    }
  }

  /** Stops counting texts, and holds each cell as a string from now on. */
  switchToList(): void {
    const { spellings } = this;
    this.#texts = Array.from(this.#codes.subarray(0, this.#held), (code) => spellings[code].text);
    this.#codes = NO_CODES;
    this.storage = "list";
  }

  /** Hands over the cells added since the last call. */
  take(): HeldCells {
    const { storage } = this;
    const codes = this.#codes.subarray(0, this.#held);
    const digits = this.#digits.subarray(0, this.#held);
    const afterColon = this.#hasColons ? this.#afterColon : undefined;
    const texts = this.#texts;
    this.#held = 0;
    this.#codes = NO_CODES;
    this.#digits = this.#afterColon = NO_DIGITS;
    this.#texts = [];
    if (storage === "list") return { storage, texts };
    return storage === "texts" ? { storage, codes } : { storage, codes, digits, afterColon };
  }
}
