// Counting cells by their shapes, and getting their digits.
import { largestSize } from "../../math/vectors.ts";
import { provenMark, splitNumber, valueOf } from "../../schema/notation/numbers.ts";
import { CELL_WORDS, type CellSpace, ROW_WORDS, type StagedCells } from "./cell_space.ts";
import type { SpellingTable } from "./spelling_table.ts";

/** Views that are valid until the next cells are read. */
export interface Digits {
  readonly digits: Float64Array;
  readonly afterColon: Float64Array;
}

export class DigitReader {
  hasColons = false;
  /** Whether a shape's cell was an integer past 2^53, which the shape does not show. */
  hasUnsafeIntegers = false;
  readonly #space: CellSpace;
  readonly #table: SpellingTable;
  #shapesLookedAt = 0;
  #hasLongNumbers = false;
  #hasLongIntegers = false;

  constructor(space: CellSpace, table: SpellingTable) {
    this.#space = space;
    this.#table = table;
  }

  /** The cells' codes go to the address `codes`. */
  read(cells: StagedCells, codes: number): Digits {
    const space = this.#space;
    const digitsAt = space.area("digits", 16 * cells.count);
    const afterColonAt = digitsAt + 8 * cells.count;
    this.#table.countShapes(cells, codes, digitsAt, afterColonAt);
    this.#lookAtNewShapes();
    const doubles = (address: number): Float64Array => space.doubles.subarray(address / 8, address / 8 + cells.count);
    const digits = doubles(digitsAt);
    if (this.#hasLongNumbers) this.#readLongNumbers(cells, digits);
    if (this.#hasLongIntegers) this.hasUnsafeIntegers ||= largestSize(digits) > Number.MAX_SAFE_INTEGER;
    return { digits, afterColon: doubles(afterColonAt) };
  }

  #lookAtNewShapes(): void {
    const { spellings } = this.#table;
    for (; this.#shapesLookedAt < spellings.length; this.#shapesLookedAt++) {
      const { text, givesValue = false } = spellings[this.#shapesLookedAt];
      this.hasColons ||= text.includes(":");
      this.#hasLongNumbers ||= givesValue;
      this.#hasLongIntegers ||= givesValue && /^[+-]?\d+$/.test(text);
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
}
