// Surveying whole numbers as they go by, in memory that hardly grows with the rows.
import { kindOfName, MOST_REPEATS_IN_SERIES, MOST_SPREAD_IN_SERIES, rangesOf } from "../../schema/judge/identifiers.ts";
import type { WholeNumbers } from "../../schema/survey.ts";

const BITS = { least: 2 ** 12, most: 2 ** 27 };

/**
 * Each number sets one bit of a bitmap. Those in a range around the first have a bit of their own, so a series is
 * counted exactly. Others share the bits, and their count is estimated by linear counting (Whang and others, 1990).
 */
export class WholeCounter {
  /** It is not once a number has a fraction, or too many have repeated for the judge to care. */
  isCounting = true;
  readonly #size: number;
  readonly #mostRepeats: number;
  #bits: Int32Array | undefined;
  #origin = 0;
  #present = 0;
  #bitsSet = 0;
  #rises = 0;
  #least = Infinity;
  #greatest = -Infinity;

  /** `rows` may be a guess. */
  constructor(name: string, rows: number) {
    const wanted = 2 ** Math.ceil(Math.log2(2 * MOST_SPREAD_IN_SERIES * rows));
    this.#size = Math.min(BITS.most, Math.max(BITS.least, wanted));
    // A quarter more, for those that only seem to repeat.
    this.#mostRepeats = kindOfName(name) ? Infinity : 1.25 * MOST_REPEATS_IN_SERIES * rows;
  }

  /** NaN is missing. */
  add(numbers: Float64Array): void {
    const size = this.#size;
    for (let row = 0; row < numbers.length && this.isCounting; row++) {
      const number = numbers[row];
      if (Number.isNaN(number)) continue;
      if (!Number.isSafeInteger(number)) return void (this.isCounting = false);
      if (!this.#bits) {
        this.#bits = new Int32Array(size / 32);
        this.#origin = number - size / 2;
      }
      const offset = number - this.#origin;
      const lap = offset >= 0 && offset < size ? 0 : Math.floor(offset / size);
      const bit = ((offset | 0) + (Math.imul(lap, 0x9e3779b1) >>> 5)) & (size - 1);
      const word = this.#bits[bit >> 5];
      this.#bits[bit >> 5] = word | 1 << bit;
      this.#bitsSet += ~word >>> bit & 1;
      this.#present++;
      if (number < this.#least) this.#least = number;
      if (number > this.#greatest) {
        this.#greatest = number;
        this.#rises++;
      } else if (this.#present - this.#bitsSet > this.#mostRepeats) {
        this.isCounting = this.#least === 1 && this.#greatest === 1; // A box of ones.
      }
    }
  }

  get whole(): WholeNumbers | undefined {
    const present = this.#present;
    const least = this.#least;
    const greatest = this.#greatest;
    if (!this.isCounting || present === 0) return undefined;
    const isExact = least >= this.#origin && greatest < this.#origin + this.#size;
    const estimate = isExact ? this.#bitsSet : Math.round(-this.#size * Math.log1p(-this.#bitsSet / this.#size));
    // Each number above all before it is certainly new.
    return { present, least, greatest, distinct: Math.max(this.#rises, Math.min(estimate, present)) };
  }
}

/** For each class, its rows in each of some equal ranges of a series. */
export class ClassCounter {
  readonly #whole: WholeNumbers;
  readonly #counts = new Map<unknown, number[]>();

  constructor(whole: WholeNumbers) {
    this.#whole = whole;
  }

  get counts(): number[][] {
    return [...this.#counts.values()];
  }

  /** `classOf` gives null for a row without a class. */
  add(numbers: Float64Array, classOf: (row: number) => unknown): void {
    const { count, width } = rangesOf(this.#whole);
    numbers.forEach((number, row) => {
      const label = classOf(row);
      if (label === null || Number.isNaN(number)) return;
      if (!this.#counts.has(label)) this.#counts.set(label, new Array(count).fill(0));
      this.#counts.get(label)![Math.floor((number - this.#whole.least) / width)]++;
    });
  }
}
