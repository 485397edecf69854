// Documents as counts of words, one document after another.
import { newShared } from "../core/shared_arrays.ts";
import { grown, SparseBuilder, type SparseColumn } from "../data/columns.ts";

/** Row i has the entries from `starts[i]` up to `starts[i + 1]`. */
export interface Bag {
  readonly starts: Uint32Array;
  /** Each entry's place in the vocabulary. No row has one twice. */
  readonly words: Uint32Array;
  readonly counts: Float64Array;
  /** 1 for each row that had no text at all. */
  readonly blanks: Uint8Array;
}

export function entriesIn({ starts }: Bag): number {
  return starts.at(-1)! - starts[0];
}

export function forEachEntry(
  { starts, words, counts }: Bag,
  visit: (row: number, word: number, count: number) => void,
): void {
  for (let row = 0; row + 1 < starts.length; row++) {
    for (let e = starts[row]; e < starts[row + 1]; e++) visit(row, words[e], counts[e]);
  }
}

/** The rows from `from` up to `to`, without a copy. */
export function sliceBag(bag: Bag, from: number, to: number): Bag {
  return { ...bag, starts: bag.starts.subarray(from, to + 1), blanks: bag.blanks.subarray(from, to) };
}

/** A bag with room for so many entries in each row. */
export function emptyBag(sizes: ArrayLike<number>): Bag {
  const starts = new Uint32Array(sizes.length + 1);
  for (let row = 0; row < sizes.length; row++) starts[row + 1] = starts[row] + sizes[row];
  const entries = starts[sizes.length];
  return {
    starts,
    words: newShared(starts, entries),
    counts: newShared(new Float64Array(), entries),
    blanks: new Uint8Array(sizes.length),
  };
}

/** Rows of any bags, in any order. */
export function gatherBag(rows: readonly (readonly [bag: Bag, row: number])[]): Bag {
  const all = emptyBag(rows.map(([{ starts }, row]) => starts[row + 1] - starts[row]));
  rows.forEach(([{ starts, words, counts, blanks }, row], i) => {
    all.words.set(words.subarray(starts[row], starts[row + 1]), all.starts[i]);
    all.counts.set(counts.subarray(starts[row], starts[row + 1]), all.starts[i]);
    all.blanks[i] = blanks[row];
  });
  return all;
}

export function takeBag(bag: Bag, rows: ArrayLike<number>): Bag {
  return gatherBag(Array.from(rows, (row) => [bag, row]));
}

/** The words that occur, and a sparse column of counts for each. */
export function wordColumns(bag: Bag): { words: number[]; columns: SparseColumn[] } {
  const words = [...new Set(bag.words.subarray(bag.starts[0], bag.starts.at(-1)))].sort((a, b) => a - b);
  const places = new Map(words.map((word, place) => [word, place]));
  const builder = new SparseBuilder();
  forEachEntry(bag, (row, word, count) => builder.add(row, places.get(word)!, count));
  return { words, columns: builder.finish(words.length) };
}

/** The same bag with ln(1 + count) for each count. */
export function dampened(bag: Bag): Bag {
  const { counts } = bag;
  const logs = new Float64Array(counts.length);
  for (let e = 0; e < counts.length; e++) logs[e] = counts[e] === 1 ? Math.LN2 : Math.log1p(counts[e]);
  return { ...bag, counts: logs };
}

/** Counts words as they come, one row after another. */
export class BagBuilder {
  readonly #starts: Uint32Array;
  readonly #blanks: Uint8Array;
  #words = new Uint32Array(256);
  #counts = new Float64Array(256);
  /** For each word, one past its latest entry. */
  #latest = new Uint32Array(0);
  #rows = 0;
  #entries = 0;

  constructor(rows: number) {
    this.#starts = new Uint32Array(rows + 1);
    this.#blanks = new Uint8Array(rows);
  }

  add(word: number): void {
    if (word >= this.#latest.length) this.#latest = grown(this.#latest, 2 * word + 1);
    if (this.#latest[word] <= this.#starts[this.#rows]) {
      if (this.#entries === this.#words.length) {
        this.#words = grown(this.#words, 2 * this.#entries);
        this.#counts = grown(this.#counts, 2 * this.#entries);
      }
      this.#words[this.#entries++] = word;
      this.#latest[word] = this.#entries;
    }
    this.#counts[this.#latest[word] - 1]++;
  }

  endRow(isBlank: boolean): void {
    this.#blanks[this.#rows] = Number(isBlank);
    this.#starts[++this.#rows] = this.#entries;
  }

  finish(): Bag {
    const words = this.#words.subarray(0, this.#entries);
    return { starts: this.#starts, words, counts: this.#counts.subarray(0, this.#entries), blanks: this.#blanks };
  }
}
