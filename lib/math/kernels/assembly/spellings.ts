// Counting how the cells of a column are spelt, in a hash table. Rows and cells are laid out as in csv.ts.
//
// A table is five u32: the address of its slots, their number as a power of two, the address of its entries, their
// number, and the most that fit. A slot is an entry's code plus 1, or 0. An entry is a key of 16 bytes and four u32: a
// tag, the address of the first text that was spelt so, a count, and that text's line.

// A tag is the text's length and some bits. lib/data/reading/spelling_table.ts has the same numbers.
export const IS_SHAPE: u32 = 1 << 25;
/** The bits that tell spellings apart. The others describe them. */
export const IDENTITY: u32 = (1 << 28) - 1;

/** Vectors are loaded from memory, which in a loop is quicker than building them from constants. */
const MASKS = memory.data<i64>([-1, -1, 0, 0]);
/** The cell of a row that has none in this column: a question mark. */
const ABSENT = memory.data<u8>([63]);

/** Cells are looked up a batch at a time: the usual ones in short loops without calls, and then the rest. */
export const BATCH: u32 = 64;

/** Where the next new text goes. The caller makes sure of the room. */
let textStore: usize = 0;

export function setTextStore(address: usize): void {
  textStore = address;
}

export function textStoreEnd(): usize {
  return textStore;
}

/** Appends to the text store, and may write up to 16 bytes past what it appends. */
export function storeBytes(from: usize, length: u32): void {
  for (let at: u32 = 0; at < length; at += 16) v128.store(textStore + at, v128.load(from + at));
  textStore += length;
}

/** Up to 16 bytes, with zeros behind them. */
export function firstBytes(start: usize, length: u32): v128 {
  return v128.and(v128.load(start), v128.load(MASKS + 16 - length));
}

/** A cell's start in the low half, and its end in the high half. */
export function cellOf(row: usize, column: u32): u64 {
  if (column >= load<u32>(row, 8)) return <u64> ABSENT | <u64> (ABSENT + 1) << 32;
  return load<u64>(load<u32>(row) + 8 * column);
}

/** Up to 16 bytes are their own key. More have their first 8 and a hash. */
export function keyOf(start: usize, length: u32): v128 {
  if (length <= 16) return inline.always(firstBytes(start, length));
  let hash = load<u64>(start + length - 8);
  for (let at: u32 = 8; at + 8 < length; at += 8) hash = rotl(hash * 0x9e3779b97f4a7c15, 29) ^ load<u64>(start + at);
  return i64x2(load<u64>(start), hash);
}

function firstSlot(key: v128, tag: u32, bits: u32): u32 {
  const high = (<u64> i64x2.extract_lane(key, 1) + tag) * 0x5851f42d4c957f2d;
  return <u32> ((<u64> i64x2.extract_lane(key, 0) ^ rotl(high, 32)) * 0x9e3779b97f4a7c15 >> (64 - bits));
}

function hasKey(entry: usize, key: v128): bool {
  return !v128.any_true(v128.xor(key, v128.load(entry)));
}

/** For more than 16 bytes. */
function sameBytes(a: usize, b: usize, length: u32): bool {
  for (let at: u32 = 0; at + 16 < length; at += 16) if (!hasKey(a + at, v128.load(b + at))) return false;
  return hasKey(a + length - 16, v128.load(b + length - 16));
}

/** The slot of a spelling, or the empty one where it belongs. A shape's bytes lie just before its text. */
export function slotOf(table: usize, key: v128, tag: u32, bytes: usize, length: u32): usize {
  const bits = load<u32>(table, 4);
  let index = inline.always(firstSlot(key, tag, bits));
  while (true) {
    const slot = load<u32>(table) + 4 * index;
    const found = load<u32>(slot);
    if (found == 0) return slot;
    const entry = load<u32>(table, 8) + 32 * (found - 1);
    if ((load<u32>(entry, 16) & IDENTITY) == tag && inline.always(hasKey(entry, key))) {
      const stored = load<u32>(entry, 20) - (tag & IS_SHAPE ? length : 0);
      if (length <= 16 || inline.always(sameBytes(bytes, stored, length))) return slot;
    }
    index = (index + 1) & ((1 << bits) - 1);
  }
}

export function isFull(table: usize): bool {
  return load<u32>(table, 12) == load<u32>(table, 16);
}

/** Fills an empty slot with a new entry, for the cell at `start` in `row`. */
export function addEntry(table: usize, slot: usize, key: v128, tag: u32, row: usize, start: usize): void {
  const code = load<u32>(table, 12);
  const entry = load<u32>(table, 8) + 32 * code;
  v128.store(entry, key);
  store<u32>(entry, tag, 16);
  store<u32>(entry, textStore, 20);
  store<u32>(entry, 0, 24);
  store<u32>(entry, load<u32>(row, 4), 28);
  storeBytes(start, tag & (IS_SHAPE - 1));
  store<u32>(slot, code + 1);
  store<u32>(table, code + 1, 12);
}

/** Puts every entry into new, empty slots. */
export function fillSlots(table: usize): void {
  const slots = load<u32>(table);
  const bits = load<u32>(table, 4);
  for (let code: u32 = 0; code < load<u32>(table, 12); code++) {
    const entry = load<u32>(table, 8) + 32 * code;
    let index = firstSlot(v128.load(entry), load<u32>(entry, 16) & IDENTITY, bits);
    while (load<u32>(slots + 4 * index) != 0) index = (index + 1) & ((1 << bits) - 1);
    store<u32>(slots + 4 * index, code + 1);
  }
}

/** The code of a cell's own text, which is added if it is new; or -1 if the table is full. */
export function codeOfText(table: usize, row: usize, start: usize, length: u32): i32 {
  const key = inline.always(keyOf(start, length));
  const slot = inline.always(slotOf(table, key, length, start, length));
  if (load<u32>(slot) == 0 && !isFull(table)) addEntry(table, slot, key, length, row, start);
  return load<i32>(slot) - 1;
}

/** The code of a spelling of up to 16 bytes that is in its first slot and has exactly this tag; otherwise -1. */
export function quickCode(slots: usize, bits: u32, entries: usize, key: v128, tag: u32): i32 {
  const code = load<i32>(slots + 4 * inline.always(firstSlot(key, tag, bits))) - 1;
  const entry = entries + 32 * code;
  return (load<u32>(entry, 16) == tag) & inline.always(hasKey(entry, key)) ? code : -1;
}

/** Writes the codes of a batch's short, known texts. Returns a bit for each other cell. */
export function findKnownTexts(table: usize, rows: usize, column: u32, size: u32, codes: usize): u64 {
  let misses: u64 = 0;
  const slots = load<u32>(table);
  const bits = load<u32>(table, 4);
  const entries = load<u32>(table, 8);
  for (let i: u32 = 0; i < size; i++) {
    const cell = inline.always(cellOf(rows + 16 * i, column));
    const length = <u32> (cell >> 32) - <u32> cell;
    let code = -1;
    if (length <= 16) {
      code = inline.always(quickCode(slots, bits, entries, inline.always(firstBytes(<usize> cell, length)), length));
    }
    misses |= <u64> (<u32> code >> 31) << i;
    store<i32>(codes + 4 * i, code);
  }
  return misses;
}

/** Writes the code of each cell's text, from row `i` on. Returns the row reached: short of `count` if the table fills. */
export function findTexts(table: usize, rows: usize, column: u32, i: u32, count: u32, codes: usize): u32 {
  for (; i < count; i += BATCH) {
    let misses = findKnownTexts(table, rows + 16 * i, column, min(BATCH, count - i), codes + 4 * i);
    for (; misses != 0; misses &= misses - 1) {
      const at = i + <u32> ctz(misses);
      const cell = inline.always(cellOf(rows + 16 * at, column));
      const code = codeOfText(table, rows + 16 * at, <usize> cell, <u32> (cell >> 32) - <u32> cell);
      if (code < 0) return at;
      store<i32>(codes + 4 * at, code);
    }
  }
  return count;
}

/** Adds cells to their entries' counts, and writes the lowest byte of each code to `bytes`. */
export function countCodes(table: usize, codes: usize, count: u32, bytes: usize): void {
  const entries = load<u32>(table, 8);
  for (let i: u32 = 0; i < count; i++) {
    const code = load<u32>(codes + 4 * i);
    store<u32>(entries + 32 * code, load<u32>(entries + 32 * code, 24) + 1, 24);
    store<u8>(bytes + i, code);
  }
}

/** Copies UTF-8 to `to`, and returns its length in UTF-16 code units. */
function copyText(to: usize, start: usize, length: u32): u32 {
  let units = length;
  for (let at: u32 = 0; at < length; at += 16) {
    const text = inline.always(firstBytes(start + at, min(length - at, 16)));
    v128.store(to + at, text);
    if (i8x16.bitmask(text) == 0) continue;
    units -= popcnt(i8x16.bitmask(i8x16.lt_s(text, i8x16.splat(-64)))); // Continuation bytes add no unit.
    units += popcnt(i8x16.bitmask(i8x16.ge_u(text, i8x16.splat(-16)))); // Four bytes make two.
  }
  return units;
}

/** Lays a column's cells end to end at `to`, with the length of each as a string. Returns the end. */
export function joinCells(rows: usize, column: u32, count: u32, to: usize, lengths: usize): usize {
  for (let i: u32 = 0; i < count; i++) {
    const cell = inline.always(cellOf(rows + 16 * i, column));
    const start = <usize> cell;
    const length = start == ABSENT ? 0 : <u32> (cell >> 32) - start;
    store<u32>(lengths + 4 * i, inline.always(copyText(to, start, length)));
    to += length;
  }
  return to;
}

/** As `joinCells`, for the texts of a table's entries from code `first` on. */
export function joinEntries(table: usize, first: u32, to: usize, lengths: usize): usize {
  for (let code = first; code < load<u32>(table, 12); code++) {
    const entry = load<u32>(table, 8) + 32 * code;
    const length = load<u32>(entry, 16) & (IS_SHAPE - 1);
    store<u32>(lengths + 4 * (code - first), copyText(to, load<u32>(entry, 20), length));
    to += length;
  }
  return to;
}
