// The fast lane of the ARFF reader: rows of plain comma-separated numbers and known spellings of labels. It knows no
// quoting rule and reports no error. It stops at the first line that it is unsure of, which the tokenizer then takes.
// The text must end in a line end, with 64 readable bytes behind it.

// deno-fmt-ignore
const POWERS = memory.data<f64>([
  1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
  1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
]);
const COMMA: u32 = 44;
const SPACE: u32 = 32;
const LF: u32 = 10;
const CR: u32 = 13;
const QUESTION: u32 = 63;

/** An open hash table. A slot has a spelling's first 16 bytes, then its column, length, address and code as u32. */
let slots: usize = 0;
let slotBits: u32 = 0;
/** Two u32 per column: the address of its staged cells, and their size (1 or 4 for codes, 8 for numbers). */
let columns: usize = 0;
let columnCount: u32 = 0;
/** Where `readNumber` stopped. */
let numberEnd: usize = 0;

export function setUpScanner(slotsAt: usize, bits: u32, columnsAt: usize, count: u32): void {
  slots = slotsAt, slotBits = bits, columns = columnsAt, columnCount = count;
}

function firstBytes(text: v128, length: u32): v128 {
  const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  return v128.and(text, i8x16.gt_s(i8x16.splat(<i8> min(length, 16)), places));
}

function slotIndex(hash: u64, column: u32): u32 {
  return <u32> ((hash ^ <u64> column << 43) * 0x9e3779b97f4a7c15 >> (64 - slotBits));
}

/** The slot of a spelling, or the empty one where it belongs. */
function slotOf(column: u32, start: usize, length: u32): usize {
  const head = inline.always(firstBytes(v128.load(start), length));
  let hash = <u64> i64x2.extract_lane(head, 0) + <u64> i64x2.extract_lane(head, 1) * 0x5851f42d4c957f2d;
  for (let at: u32 = 16; at < length; at++) hash = hash * 1000003 + load<u8>(start + at);
  const tag = <u64> column | <u64> length << 32;
  let index = slotIndex(hash, column);
  while (true) {
    const slot = slots + (index << 5);
    const found = load<u64>(slot, 16);
    if (found == tag && !v128.any_true(v128.xor(head, v128.load(slot)))) {
      if (length <= 16 || memory.compare(start, load<u32>(slot, 24), length) == 0) return slot;
    } else if (found == 0) return slot;
    index = (index + 1) & ((1 << slotBits) - 1);
  }
}

/** Teaches the scanner one way to write a label. The bytes stay where they are. */
export function addSpelling(column: u32, start: usize, length: u32, code: u32): void {
  const slot = slotOf(column, start, length);
  v128.store(slot, firstBytes(v128.load(start), length));
  store<u32>(slot, column, 16), store<u32>(slot, length, 20), store<u32>(slot, start, 24);
  store<u32>(slot, code + 1, 28);
}

/** The code of a spelling, or -1. */
export function findSpelling(column: u32, start: usize, length: u32): i32 {
  return load<i32>(slotOf(column, start, length), 28) - 1;
}

/** a * b - rounded(a * b), exactly, by Dekker's splitting. */
function productError(a: f64, b: f64): f64 {
  const aHigh = a * 134217729 - (a * 134217729 - a);
  const aLow = a - aHigh;
  const bHigh = b * 134217729 - (b * 134217729 - b);
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** The double nearest to digits / power for digits over 2^53, or NaN where it is too close to halfway to tell. */
function divideLong(digits: u64, power: f64): f64 {
  const high = <f64> (digits & ~<u64> 0x7ff);
  const low = <f64> (digits & 0x7ff);
  const quotient = high / power;
  const rest = (high - quotient * power - productError(quotient, power) + low) / power;
  const doubt = quotient * 1e-25;
  return quotient + (rest + doubt) == quotient + (rest - doubt) ? quotient + rest : NaN;
}

function areEightDigits(at: usize): bool {
  const bytes = load<u64>(at);
  return ((bytes + 0x4646464646464646 | bytes - 0x3030303030303030) & 0x8080808080808080) == 0;
}

/** Eight digits as one number: pairs, then fours, then all. */
function eightDigits(at: usize): u64 {
  const pairs = (load<u64>(at) & 0x0f0f0f0f0f0f0f0f) * (10 << 8 | 1) >> 8;
  const fours = (pairs & 0x00ff00ff00ff00ff) * (100 << 16 | 1) >> 16;
  return (fours & 0x0000ffff0000ffff) * (<u64> 10000 << 32 | 1) >> 32;
}

/** The nearest double to the decimal at `at`, or NaN where there is none or it needs more care than this. */
function readNumber(at: usize): f64 {
  const negative = load<u8>(at) == 45;
  at += <usize> negative;
  const first = at;
  let digits: u64 = 0;
  let digit: u32;
  let exponent: i32 = 0;
  while ((digit = <u32> load<u8>(at) - 48) < 10) digits = digits * 10 + digit, at++;
  let count = <i32> (at - first);
  if (load<u8>(at) == 46) {
    const fraction = ++at;
    for (; inline.always(areEightDigits(at)); at += 8) digits = digits * 100000000 + inline.always(eightDigits(at));
    while ((digit = <u32> load<u8>(at) - 48) < 10) digits = digits * 10 + digit, at++;
    exponent = <i32> (fraction - at);
    count -= exponent;
  }
  if (count == 0) return NaN;
  if (count > 19) {
    for (let zero = first; load<u8>(zero) == 48 || load<u8>(zero) == 46; zero++) count -= <i32> (load<u8>(zero) == 48);
    if (count > 19) return NaN;
  }
  if ((load<u8>(at) | 32) == 101) {
    const sign = load<u8>(++at);
    if (sign == 43 || sign == 45) at++;
    const from = at;
    let written = 0;
    while ((digit = <u32> load<u8>(at) - 48) < 10) written = written * 10 + digit, at++;
    if (at == from || at - from > 4) return NaN;
    exponent += sign == 45 ? -written : written;
  }
  numberEnd = at;
  if (abs(exponent) > 22) return NaN;
  const power = load<f64>(POWERS + abs(exponent) * 8);
  let value: f64;
  // Up to 2^53 and 10^22 both sides are exact, so one operation rounds correctly.
  if (digits <= <u64> 1 << 53) value = exponent > 0 ? <f64> <i64> digits * power : <f64> <i64> digits / power;
  else value = exponent > 0 ? NaN : divideLong(digits, power);
  return reinterpret<f64>(reinterpret<u64>(value) | <u64> negative << 63);
}

/** The number that fills the bytes from `start` to `end`, or NaN. */
export function parseNumber(start: usize, end: usize): f64 {
  const value = readNumber(start);
  return numberEnd == end ? value : NaN;
}

function stopsIn16(at: usize): u64 {
  const text = v128.load(at);
  return <u32> i8x16.bitmask(v128.or(i8x16.eq(text, i8x16.splat(44)), i8x16.lt_u(text, i8x16.splat(32))));
}

/** A bit for each comma or control character in 64 bytes. */
function stopsIn64(at: usize): u64 {
  return inline.always(stopsIn16(at)) | inline.always(stopsIn16(at + 16)) << 16 |
    inline.always(stopsIn16(at + 32)) << 32 | inline.always(stopsIn16(at + 48)) << 48;
}

/** A spelling's code plus 1, or 0. Most are under 8 bytes and in their first slot, which takes no vector work. */
function codeOf(column: u32, start: usize, length: u32): u32 {
  const key = load<u64>(start) & ((<u64> 1 << (length << 3)) - 1);
  const slot = slots + (slotIndex(key, column) << 5);
  const isFound = length < 8 && load<u64>(slot) == key && load<u64>(slot, 16) == (<u64> column | <u64> length << 32);
  return load<u32>(isFound ? slot : slotOf(column, start, length), 28);
}

/** Stages the line at `at` as row `row`. Returns the start of the next line, or 0 if unsure. */
function scanRow(at: usize, row: u32): usize {
  const last = columnCount - 1;
  let window = at;
  let stops: u64 = 0; // The ends of the labels ahead, as bits counted from `window`.
  for (let column: u32 = 0; column <= last; column++) {
    const cells = load<u32>(columns + column * 8);
    const size = load<u32>(columns + column * 8, 4);
    while (load<u8>(at) == SPACE) at++;
    if (size == 8) {
      const value = inline.always(readNumber(at));
      if (!isNaN(value)) at = numberEnd;
      else if (load<u8>(at++) != QUESTION) return 0;
      store<f64>(cells + row * 8, value);
      stops = 0;
    } else {
      for (let from = at; stops == 0; from += 64) stops = inline.always(stopsIn64(window = from));
      const length = <u32> (window + <usize> ctz(stops) - at);
      const code = inline.always(codeOf(column, at, length));
      stops &= stops - 1;
      if (code == 0) return 0;
      if (size == 1) store<u8>(cells + row, code - 1);
      else store<u32>(cells + row * 4, code - 1);
      at += length;
    }
    const next = <u32> load<u8>(at++);
    if (column == last) return next == LF ? at : next == CR ? at + <usize> (load<u8>(at) == LF) : 0;
    if (next != COMMA) break;
  }
  return 0;
}

/** Stages lines from `row` up to `rowLimit`. `cursor` holds the address to start at, and gets the one reached. */
export function scanRows(cursor: usize, end: usize, row: u32, rowLimit: u32): u32 {
  for (let at = <usize> load<u32>(cursor); at < end && row < rowLimit; row++) {
    at = inline.always(scanRow(at, row));
    if (at == 0) break;
    store<u32>(cursor, at);
  }
  return row;
}
