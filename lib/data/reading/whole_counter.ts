// Surveying whole numbers as they go by, in memory that hardly grows with the rows.
import { kindOfName, MOST_REPEATS_IN_SERIES, MOST_SPREAD_IN_SERIES, rangesOf } from "../../schema/judge/identifiers.ts";
import type { WholeNumbers } from "../../schema/survey.ts";

const BITS = { least: 2 ** 12, most: 2 ** 27 };
const AT_ONCE = 512;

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
  #origin: number | undefined;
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

  /** NaN is missing. Numbers of few digits have `mostDistinct` values, which may show at once that they repeat. */
  add(numbers: Float64Array, mostDistinct = Infinity): void {
    const leastRepeats = numbers.length / 2 - mostDistinct; // A series has a number in over half of the rows.
    for (let first = 0; first < numbers.length && this.isCounting; first += AT_ONCE) {
      const some = numbers.subarray(first, first + AT_ONCE);
      const repeats = Math.max(leastRepeats, this.#present - Math.max(this.#bitsSet, this.#rises));
      // A column of ones and gaps is a tick box, however often they repeat.
      if (repeats > this.#mostRepeats && some.some((number) => number < 1 || number > 1)) this.isCounting = false;
      else if (!this.#continueRun(some)) this.#count(some);
    }
  }

  /** Counts numbers that go on from the greatest in steps of 1, as most ids do, a word of bits at a time. */
  #continueRun(numbers: Float64Array): boolean {
    const { length } = numbers;
    const next = this.#greatest + 1;
    const origin = this.#origin!;
    if (!(this.#least >= origin && next + length <= origin + this.#size)) return false;
    for (let row = 0; row < length; row++) if (numbers[row] !== next + row) return false;
    const end = next - origin + length;
    for (let bit = next - origin; bit < end; bit = (bit | 31) + 1) {
      this.#bits![bit >> 5] |= -1 >>> Math.max(0, 32 - (end - bit)) << bit;
    }
    this.#present += length;
    this.#bitsSet += length;
    this.#rises += length;
    this.#greatest += length;
    return true;
  }

  #count(numbers: Float64Array): void {
    const first = numbers.find((number) => !Number.isNaN(number));
    if (first === undefined) return;
    if (!Number.isSafeInteger(first)) return void (this.isCounting = false);
    const size = this.#size;
    const origin = this.#origin ??= first - size / 2;
    const bits = this.#bits ??= new Int32Array(size / 32);
    let [present, bitsSet, rises, least, greatest] = [0, 0, 0, this.#least, this.#greatest];
    for (let row = 0; row < numbers.length; row++) {
      const number = numbers[row];
      if (Math.floor(number) !== number) {
        if (Number.isNaN(number)) continue;
        return void (this.isCounting = false);
      }
      const offset = number - origin;
      const lap = offset >= 0 && offset < size ? 0 : Math.floor(offset / size);
      const bit = ((offset | 0) + (Math.imul(lap, 0x9e3779b1) >>> 5)) & (size - 1);
      const word = bits[bit >> 5];
      bits[bit >> 5] = word | 1 << bit;
      bitsSet += ~word >>> bit & 1;
      present++;
      if (number < least) least = number;
      if (number > greatest) {
        greatest = number;
        rises++;
      }
    }
    this.#present += present;
    this.#bitsSet += bitsSet;
    this.#rises += rises;
    this.#least = least;
    this.#greatest = greatest;
    this.isCounting = Number.isSafeInteger(least) && Number.isSafeInteger(greatest);
  }

  get whole(): WholeNumbers | undefined {
    const present = this.#present;
    const least = this.#least;
    const greatest = this.#greatest;
    if (!this.isCounting || present === 0) return undefined;
    const isExact = least >= this.#origin! && greatest < this.#origin! + this.#size;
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
