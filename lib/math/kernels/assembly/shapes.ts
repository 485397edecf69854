// Cells as shapes and digits: $1,250.50 is the shape $0,000.00 with the digits 125050. A column of numbers or dates has
// few shapes, so its caller can parse each just once. Shapes are entries of the tables in spellings.ts.
//
// A cell's digits make two numbers: those before its first colon, and those after it. Before a shape's text lie its own
// bytes, and before those two shuffles for each 16 of them, which gather the digits of the two numbers.
import { parseNumber } from "./scanner.ts";
import {
  addEntry,
  BATCH,
  cellOf,
  codeOfText,
  firstBytes,
  IS_SHAPE,
  isFull,
  keyOf,
  quickCode,
  slotOf,
  storeBytes,
} from "./spellings.ts";

// Further bits of a tag.
const FIRST_DIGIT_IS_ZERO: u32 = 1 << 26;
/** The shape has an exponent or more digits than a double holds, so its cells give their value instead, or NaN. */
const GIVES_VALUE: u32 = 1 << 28;
const HAS_COLON: u32 = 1 << 29;

const EXACT_DIGITS: u32 = 15;
/** After a colon, a run of digits is cut to this length, which drops nanoseconds. */
const FRACTION_DIGITS: u32 = 6;
/** Longer texts are no numbers or dates, and have no shape. */
const LONGEST: u32 = 64;
const COLON: u32 = 58;

const DIGITS = memory.data(16 * BATCH);
const SHAPE = memory.data(LONGEST + 16);
const SHUFFLES = memory.data(2 * LONGEST + 16);
const ZEROS = memory.data<i64>([0x3030303030303030, 0x3030303030303030]);
const NINES = memory.data<i64>([0x0909090909090909, 0x0909090909090909]);
const TENS = memory.data<i16>([2561, 2561, 2561, 2561, 2561, 2561, 2561, 2561]); // 10 × 256 + 1
const HUNDREDS = memory.data<i16>([100, 1, 100, 1, 100, 1, 100, 1]);
const TEN_THOUSANDS = memory.data<i16>([10000, 1, 10000, 1, 0, 0, 0, 0]);

/** Each byte less that of 0, so that a digit is its value. */
function digitValues(text: v128): v128 {
  return i8x16.sub(text, v128.load(ZEROS));
}

function digitLanes(values: v128): v128 {
  return i8x16.eq(values, i8x16.min_u(values, v128.load(NINES)));
}

/** A shape's tag, from a bit for each of its digits and for each of its zeros. */
function tagOf(length: u32, digits: u64, zeros: u64): u32 {
  return length | <u32> (digits != 0) * IS_SHAPE | <u32> ((digits & -digits & zeros) != 0) * FIRST_DIGIT_IS_ZERO;
}

/** Sixteen digits as one number: pairs, then fours, then eights. */
function joinDigits(digits: v128): f64 {
  const pairs = i16x8.shr_u(i16x8.mul(digits, v128.load(TENS)), 8);
  const fours = i32x4.dot_i16x8_s(pairs, v128.load(HUNDREDS));
  const eights = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, fours), v128.load(TEN_THOUSANDS));
  return <f64> (<i64> i32x4.extract_lane(eights, 0) * 100000000 + i32x4.extract_lane(eights, 1));
}

function shuffleBytes(length: u32): u32 {
  return 2 * ((length + 15) & ~15);
}

/** Fills in the shuffles that move the digits at these places to the end of 16 bytes. */
function planShuffles(first: usize, places: u64): void {
  for (let lane = 16 - <i32> popcnt(places); places != 0; places &= places - 1, lane++) {
    const place = <u32> ctz(places);
    if (lane >= 0) store<u8>(first + 32 * (place >> 4) + lane, place & 15);
  }
}

/** Whether an e stands at `at` as in 0e0, 0.e0 or 0E-0. */
function isExponent(at: usize): bool {
  const before = load<u8>(at - 1);
  const after = load<u8>(at, 1);
  return (load<u8>(at) | 32) == 101 && (before == 48 || before == 46) && (after == 48 || after == 43 || after == 45);
}

/** Stores the shuffles and the bytes of the new shape in SHAPE. Returns the bits that describe it. */
function storeShape(length: u32): u32 {
  let before: u64 = 0;
  let after: u64 = 0;
  let hasColon = false;
  let hasExponent = false;
  for (let at: u32 = 0, run: u32 = 0; at < length; at++) {
    run = load<u8>(SHAPE + at) == 48 ? run + 1 : 0;
    if (load<u8>(SHAPE + at) == COLON) hasColon = true;
    if (before != 0 && at + 1 < length && isExponent(SHAPE + at)) hasExponent = true;
    if (run > 0 && !hasColon) before |= <u64> 1 << at;
    if (run > 0 && hasColon && run <= FRACTION_DIGITS) after |= <u64> 1 << at;
  }
  for (let at: u32 = 0; at < shuffleBytes(length); at += 16) v128.store(SHUFFLES + at, i8x16.splat(-1));
  planShuffles(SHUFFLES, before);
  planShuffles(SHUFFLES + 16, after);
  storeBytes(SHUFFLES, shuffleBytes(length));
  storeBytes(SHAPE, length);
  if (hasColon) return HAS_COLON;
  return hasExponent || <u32> popcnt(before) > EXACT_DIGITS ? GIVES_VALUE : 0;
}

/** The code of a cell's shape, which is added if it is new; or -1 if the table is full. */
function codeOfShape(table: usize, row: usize, start: usize, length: u32): i32 {
  let digits: u64 = 0;
  let zeros: u64 = 0;
  for (let at: u32 = 0; at < length && length <= LONGEST; at += 16) {
    const text = inline.always(firstBytes(start + at, min(length - at, 16)));
    const values = inline.always(digitValues(text));
    const lanes = inline.always(digitLanes(values));
    v128.store(SHAPE + at, i8x16.sub(text, v128.and(values, lanes)));
    digits |= <u64> i8x16.bitmask(lanes) << at;
    zeros |= <u64> i8x16.bitmask(i8x16.eq(text, v128.load(ZEROS))) << at;
  }
  if (digits == 0) return codeOfText(table, row, start, length);
  const tag = inline.always(tagOf(length, digits, zeros));
  const key = inline.always(keyOf(SHAPE, length));
  const slot = inline.always(slotOf(table, key, tag, SHAPE, length));
  if (load<u32>(slot) == 0 && !isFull(table)) addEntry(table, slot, key, tag | storeShape(length), row, start);
  return load<i32>(slot) - 1;
}

/** One of a cell's two numbers, by every second shuffle from `shuffle` on. */
function gatherDigits(start: usize, length: u32, shuffle: usize): f64 {
  let digits = i8x16.splat(0);
  for (let at: u32 = 0; at < length; at += 16) {
    const values = inline.always(digitValues(v128.load(start + at)));
    digits = v128.or(digits, i8x16.swizzle(values, v128.load(shuffle + 2 * at)));
  }
  return inline.always(joinDigits(digits));
}

/** Writes the codes of a batch's short, known shapes, and their digits to DIGITS. Returns a bit for each other cell. */
export function findKnownShapes(table: usize, rows: usize, column: u32, size: u32, codes: usize): u64 {
  const slots = load<u32>(table);
  const bits = load<u32>(table, 4);
  const entries = load<u32>(table, 8);
  let misses: u64 = 0;
  for (let i: u32 = 0; i < size; i++) {
    const cell = inline.always(cellOf(rows + 16 * i, column));
    const length = <u32> (cell >> 32) - <u32> cell;
    let code = -1;
    if (length <= 16) {
      const text = inline.always(firstBytes(<usize> cell, length));
      const values = inline.always(digitValues(text));
      const lanes = inline.always(digitLanes(values));
      const digits = v128.and(values, lanes);
      const zeros = i8x16.bitmask(i8x16.eq(text, v128.load(ZEROS)));
      const tag = inline.always(tagOf(length, <u32> i8x16.bitmask(lanes), <u32> zeros));
      code = inline.always(quickCode(slots, bits, entries, i8x16.sub(text, digits), tag));
      v128.store(DIGITS + 16 * i, digits);
    }
    misses |= <u64> (<u32> code >> 31) << i;
    store<i32>(codes + 4 * i, code);
  }
  return misses;
}

export function joinKnownDigits(table: usize, size: u32, codes: usize, numbers: usize): void {
  const entries = load<u32>(table, 8);
  for (let i: u32 = 0; i < size; i++) {
    const code = load<i32>(codes + 4 * i);
    if (code < 0) continue;
    // A text without digits has no shuffle. Whatever lies there instead gathers zeros.
    const entry = entries + 32 * code;
    const shuffle = v128.load(load<u32>(entry, 20) - load<u8>(entry, 16) - 32);
    store<f64>(numbers + 8 * i, inline.always(joinDigits(i8x16.swizzle(v128.load(DIGITS + 16 * i), shuffle))));
  }
}

/** Finds any cell's shape, and writes its two numbers. Returns the code, or -1 if the table is full. */
function findShape(table: usize, row: usize, column: u32, numberAt: usize, afterColonAt: usize): i32 {
  const cell = inline.always(cellOf(row, column));
  const start = <usize> cell;
  const length = <u32> (cell >> 32) - <u32> cell;
  const code = inline.always(codeOfShape(table, row, start, length));
  if (code < 0) return code;
  const entry = load<u32>(table, 8) + 32 * code;
  const tag = load<u32>(entry, 16);
  const shuffles = load<u32>(entry, 20) - length - inline.always(shuffleBytes(length));
  let number: f64 = 0;
  if (tag & GIVES_VALUE) number = parseNumber(start, start + length);
  else if (tag & IS_SHAPE) number = inline.always(gatherDigits(start, length, shuffles));
  store<f64>(numberAt, number);
  if (tag & HAS_COLON) store<f64>(afterColonAt, inline.always(gatherDigits(start, length, shuffles + 16)));
  return code;
}

/** As `findTexts`, by shape. It also writes each cell's digits: those before any colon, and those after it. */
export function findShapes(
  table: usize,
  rows: usize,
  column: u32,
  i: u32,
  count: u32,
  codes: usize,
  numbers: usize,
  afterColon: usize,
): u32 {
  for (; i < count; i += BATCH) {
    const size = min(BATCH, count - i);
    let misses = findKnownShapes(table, rows + 16 * i, column, size, codes + 4 * i);
    joinKnownDigits(table, size, codes + 4 * i, numbers + 8 * i);
    for (; misses != 0; misses &= misses - 1) {
      const at = i + <u32> ctz(misses);
      const code = findShape(table, rows + 16 * at, column, numbers + 8 * at, afterColon + 8 * at);
      if (code < 0) return at;
      store<i32>(codes + 4 * at, code);
    }
  }
  return count;
}
