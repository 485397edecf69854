// From texts to the places of their words. A token is what stands between blanks. Tokens repeat, so each is split into
// words once, and is known from then on by its characters, with no string cut out for it.
import { wordsIn } from "../core/words.ts";
import { grown } from "../data/columns.ts";

const SPACE = 32;
/** A slot has a token's hash, its length, where its characters are kept, and where its places are. */
const SLOT = { hash: 0, length: 1, characters: 2, places: 3, size: 4 };

export class TokenTable {
  readonly #placeOf: (word: string) => number | undefined;
  /** No text can be made to fill one slot's neighbourhood. The results do not depend on it. */
  readonly #seed = Math.random() * 2 ** 32 | 0;
  #slots = new Int32Array(64 * SLOT.size);
  #tokens = 0;
  #characters = new Uint16Array(256);
  #characterCount = 0;
  /** For each token, the places of its words and then -1. */
  readonly #places: number[] = [];

  /** A word that has no place is passed over. */
  constructor(placeOf: (word: string) => number | undefined) {
    this.#placeOf = placeOf;
  }

  /** Calls `visit` with the place of each word of a text. */
  forEachWord(text: string, visit: (place: number) => void): void {
    const places = this.#places;
    for (let start = 0, end = 0; start < text.length; start = ++end) {
      let hash = this.#seed;
      for (; end < text.length; end++) {
        const code = text.charCodeAt(end);
        if (code <= SPACE) break;
        hash = Math.imul(hash ^ code, 0x9e3779b1) ^ hash >>> 15;
      }
      if (end === start) continue;
      for (let at = this.#find(text, start, end, hash); places[at] >= 0; at++) visit(places[at]);
    }
  }

  /** Where a token's places begin. */
  #find(text: string, start: number, end: number, hash: number): number {
    const slots = this.#slots;
    const characters = this.#characters;
    const length = end - start;
    for (let slot = firstSlot(slots, hash);; slot = nextSlot(slots, slot)) {
      if (slots[slot + SLOT.length] === 0) return this.#add(slot, text.slice(start, end), hash);
      if (slots[slot + SLOT.hash] !== hash || slots[slot + SLOT.length] !== length) continue;
      const kept = slots[slot + SLOT.characters];
      let same = 0;
      while (same < length && characters[kept + same] === text.charCodeAt(start + same)) same++;
      if (same === length) return slots[slot + SLOT.places];
    }
  }

  #add(slot: number, token: string, hash: number): number {
    const first = this.#places.length;
    this.#slots.set([hash, token.length, this.#characterCount, first], slot);
    const needed = this.#characterCount + token.length;
    if (needed > this.#characters.length) this.#characters = grown(this.#characters, 2 * needed);
    for (let i = 0; i < token.length; i++) this.#characters[this.#characterCount++] = token.charCodeAt(i);
    for (const word of wordsIn(token)) {
      const place = this.#placeOf(word);
      if (place !== undefined) this.#places.push(place);
    }
    this.#places.push(-1);
    if (2 * ++this.#tokens * SLOT.size > this.#slots.length) this.#slots = doubled(this.#slots);
    return first;
  }
}

function firstSlot(slots: Int32Array, hash: number): number {
  return (hash ^ hash >>> 16) * SLOT.size & slots.length - 1;
}

function nextSlot(slots: Int32Array, slot: number): number {
  return slot + SLOT.size & slots.length - 1;
}

function doubled(slots: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * slots.length);
  for (let from = 0; from < slots.length; from += SLOT.size) {
    if (slots[from + SLOT.length] === 0) continue;
    let to = firstSlot(larger, slots[from + SLOT.hash]);
    while (larger[to + SLOT.length] !== 0) to = nextSlot(larger, to);
    for (let i = 0; i < SLOT.size; i++) larger[to + i] = slots[from + i];
  }
  return larger;
}
