// The CSV tokenizer: from whole lines of text to records of cells. What a record means is for its caller to say.
// The text must end in a line end, with 64 readable bytes behind it.
//
// A cell is two u32: the addresses of its start and end. A record is four: the address of its first cell, its line,
// its number of cells, and its flags.

const TAB: u32 = 9;
const LF: u32 = 10;
const CR: u32 = 13;
const SPACE: u32 = 32;
const BACKSLASH: u32 = 92;

// A record's flags. lib/formats/csv/tokenizer.ts has the same numbers.
const HAS_QUOTED: u32 = 1;
const HAS_ESCAPE: u32 = 2;
const HAS_STRAY_QUOTE: u32 = 4;
const HAS_LINE_BREAK: u32 = 8;

// Why splitting stopped short. All are below any address.
const NEEDS_MORE_TEXT: u32 = 1;
const BAD_QUOTE: u32 = 2;
const ZERO_BYTE: u32 = 3;
const TOO_MANY_CELLS: u32 = 4;
/** Not a fault: the quote is part of the text. */
const STRAY: u32 = 5;

/** The delimiter's bytes, the first lowest. A blank stands for any run of blanks and tabs. */
let delimiter: u32 = 0;
let delimiterLength: u32 = 1;
/** 0 if nothing is quoted. */
let quote: u32 = 0;
let backslashEscapes: bool = false;
/** If above 0, the table's number of columns, and a quote that is not properly closed is text. */
let lenientColumns: u32 = 0;

/** What `findClosingQuote` passed on its way. */
let passedFlags: u32 = 0;
let passedLines: u32 = 0;

export function setDialect(bytes: u32, length: u32, quoteByte: u32, backslash: bool, lenient: u32): void {
  delimiter = bytes;
  delimiterLength = length;
  quote = quoteByte;
  backslashEscapes = backslash;
  lenientColumns = lenient;
}

function isLineEnd(byte: u32): bool {
  return byte == LF || byte == CR;
}

function pastLineEnd(at: usize): usize {
  return at + (load<u16>(at) == (CR | LF << 8) ? 2 : 1);
}

function isDelimiter(at: usize): bool {
  if (delimiter == SPACE && load<u8>(at) == TAB) return true;
  return (load<u32>(at) ^ delimiter) << (32 - 8 * delimiterLength) == 0;
}

function isPadding(at: usize): bool {
  const byte = <u32> load<u8>(at);
  return (byte == SPACE || byte == TAB) && !isDelimiter(at);
}

function pastPadding(at: usize): usize {
  while (load<u8>(at) <= SPACE && isPadding(at)) at++;
  return at;
}

/** A bit for each of 16 bytes that is a control code or one of three others. */
function stopsIn16(at: usize, a: v128, b: v128, c: v128): u64 {
  const text = v128.load(at);
  const isControl = i8x16.lt_u(text, i8x16.splat(<i8> SPACE));
  const isOther = v128.or(i8x16.eq(text, a), v128.or(i8x16.eq(text, b), i8x16.eq(text, c)));
  return <u32> i8x16.bitmask(v128.or(isControl, isOther));
}

function stopsIn64(at: usize, a: v128, b: v128, c: v128): u64 {
  return inline.always(stopsIn16(at, a, b, c)) | inline.always(stopsIn16(at + 16, a, b, c)) << 16 |
    inline.always(stopsIn16(at + 32, a, b, c)) << 32 | inline.always(stopsIn16(at + 48, a, b, c)) << 48;
}

/** Whether two lines from `at` on would both be whole rows if quotes meant nothing: STRAY, NEEDS_MORE_TEXT or 0. */
function lookAtNextLines(at: usize, end: usize): u32 {
  for (let line = 0; line < 2; line++) {
    while (at < end && isLineEnd(load<u8>(at))) at++;
    if (at >= end) return NEEDS_MORE_TEXT;
    let cells: u32 = 1;
    for (; !isLineEnd(load<u8>(at)); at++) cells += <u32> isDelimiter(at);
    if (cells != lenientColumns) return 0;
  }
  return STRAY;
}

/** What to make of a second quote that more text follows, as in `"Wow" she said`. */
function judgeEarlyClose(open: usize, close: usize): u32 {
  if (load<u8>(close - 1) == BACKSLASH && !backslashEscapes) return BAD_QUOTE;
  if (lenientColumns > 0) return STRAY;
  for (let at = open; at < close; at++) if (isDelimiter(at) || isLineEnd(load<u8>(at))) return BAD_QUOTE;
  return STRAY;
}

/** The address of the quote that closes the one at `open`, or why there is none. */
function findClosingQuote(open: usize, recordStart: usize, end: usize): usize {
  const quotes = i8x16.splat(<i8> quote);
  const escapes = i8x16.splat(<i8> (backslashEscapes ? BACKSLASH : quote));
  passedFlags = 0;
  passedLines = 0;
  let at = open + 1;
  while (at < end) {
    const stops = inline.always(stopsIn16(at, quotes, escapes, quotes));
    if (stops == 0) {
      at += 16;
      continue;
    }
    at += <usize> ctz(stops);
    if (at >= end) break;
    const byte = <u32> load<u8>(at);
    const next = <u32> load<u8>(at, 1);
    if (byte == quote && next != quote) {
      const after = inline.always(pastPadding(at + 1));
      return inline.always(isDelimiter(after)) || isLineEnd(load<u8>(after)) ? at : judgeEarlyClose(open, at);
    }
    if (byte == 0) return ZERO_BYTE;
    if (isLineEnd(byte)) {
      const verdict = lenientColumns > 0 && passedLines == 0 ? lookAtNextLines(recordStart, end) : 0;
      if (verdict != 0) return verdict;
      passedFlags |= HAS_LINE_BREAK;
      passedLines++;
      at = pastLineEnd(at);
    } else if (byte < SPACE) at++;
    else {
      passedFlags |= HAS_ESCAPE;
      at += next < SPACE ? 1 : 2;
    }
  }
  return NEEDS_MORE_TEXT;
}

/** What a backslash and this byte stand for, or 0 if they stand for themselves, as in \N. */
function escapedBy(byte: u32): u32 {
  if (byte == 110) return LF; // n
  if (byte == 114) return CR; // r
  if (byte == 116) return TAB; // t
  const isMark = byte == 34 || byte == 37 || byte == 39 || byte == BACKSLASH; // " % ' \
  return isMark || byte == delimiter || byte == LF ? byte : 0;
}

/** Undoes a cell's doubled quotes and backslashes where it stands, and makes its line breaks LF. */
function unescape(cell: usize): void {
  const start = <usize> load<u32>(cell);
  const end = <usize> load<u32>(cell, 4);
  const isQuoted = quote != 0 && load<u8>(start - 1) == quote;
  if (!isQuoted && !backslashEscapes) return;
  const quotes = i8x16.splat(<i8> quote);
  const backslashes = i8x16.splat(<i8> BACKSLASH);
  let to = start;
  let at = start;
  while (at < end) {
    if (at + 16 <= end && inline.always(stopsIn16(at, quotes, backslashes, quotes)) == 0) {
      v128.store(to, v128.load(at));
      to += 16;
      at += 16;
      continue;
    }
    for (const until = min(end, at + 16); at < until; at++) {
      let byte = <u32> load<u8>(at);
      if (byte == quote && isQuoted) at++;
      else if (byte == CR) {
        byte = LF;
        at = pastLineEnd(at) - 1;
      } else if (byte == BACKSLASH && backslashEscapes && at + 1 < end && escapedBy(load<u8>(at, 1)) != 0) {
        byte = escapedBy(load<u8>(++at));
      }
      store<u8>(to++, byte);
    }
  }
  store<u32>(cell, to, 4);
}

function stopShort(progress: usize, reason: usize, records: u32): u32 {
  store<u32>(progress, reason, 8);
  return records;
}

/**
 * Splits up to `most` records, and returns how many. `progress` is three u32: the address and the line to start at,
 * which move on with each whole record, and why splitting stopped short, or 0.
 */
export function splitRecords(
  progress: usize,
  end: usize,
  isLast: bool,
  cell: usize,
  cellsEnd: usize,
  records: usize,
  most: u32,
): u32 {
  const delimiters = i8x16.splat(<i8> delimiter);
  const quotes = i8x16.splat(<i8> quote);
  const escapes = i8x16.splat(<i8> (backslashEscapes ? BACKSLASH : 0));
  const plainDelimiter = delimiterLength == 1 && delimiter != SPACE ? delimiter : 256;
  const skipsEmptyCells = delimiter == SPACE;
  let start = <usize> load<u32>(progress);
  let line = load<u32>(progress, 4);
  // The bytes ahead that may matter, as bits counted from `window`.
  let window = start;
  let stops = inline.always(stopsIn64(window, delimiters, quotes, escapes));
  let count: u32 = 0;
  for (; count < most && start < end; count++) {
    const recordStart = start;
    const firstCell = cell;
    let flags: u32 = 0;
    let lines: u32 = 1;
    let closingQuote: usize = 0;
    while (true) {
      let stop: usize;
      let byte: u32;
      // Most cells have no quotes or padding, and end at a delimiter. They never leave this loop.
      while (true) {
        while (stops == 0) stops = inline.always(stopsIn64(window += 64, delimiters, quotes, escapes));
        stop = window + <usize> ctz(stops);
        stops &= stops - 1;
        byte = <u32> load<u8>(stop);
        if (byte != plainDelimiter || closingQuote != 0 || cell == cellsEnd) break;
        if (stop > start && (load<u8>(start) <= SPACE || load<u8>(stop - 1) <= SPACE)) break;
        store<u32>(cell, start);
        store<u32>(cell, stop, 4);
        cell += 8;
        start = stop + 1;
      }
      let resume: usize; // Where to go on, past bytes that have been dealt with.
      if (byte == plainDelimiter || isLineEnd(byte) || isDelimiter(stop)) {
        if (cell == cellsEnd) return stopShort(progress, TOO_MANY_CELLS, count);
        let cellEnd = closingQuote;
        if (closingQuote == 0) {
          start = inline.always(pastPadding(start));
          cellEnd = stop;
          while (load<u8>(cellEnd - 1) <= SPACE && cellEnd > start && isPadding(cellEnd - 1)) cellEnd--;
        }
        store<u32>(cell, start);
        store<u32>(cell, cellEnd, 4);
        if (!skipsEmptyCells || cellEnd > start || closingQuote != 0) cell += 8;
        closingQuote = 0;
        if (byte == plainDelimiter) {
          start = stop + 1;
          continue;
        }
        resume = start = isLineEnd(byte) ? pastLineEnd(stop) : stop + delimiterLength;
      } else if (byte == 0) return stopShort(progress, ZERO_BYTE, count);
      else if (byte == quote) {
        let close = <usize> STRAY;
        if (inline.always(pastPadding(start)) == stop) close = inline.always(findClosingQuote(stop, recordStart, end));
        if (close == NEEDS_MORE_TEXT && isLast) close = lenientColumns > 0 ? STRAY : BAD_QUOTE;
        if (close < STRAY) return stopShort(progress, close, count);
        if (close == STRAY) {
          flags |= HAS_STRAY_QUOTE;
          continue;
        }
        flags |= HAS_QUOTED | passedFlags;
        lines += passedLines;
        start = stop + 1;
        closingQuote = close;
        resume = close + 1;
      } else if (byte == BACKSLASH && escapedBy(load<u8>(stop, 1)) != 0) {
        resume = stop + 2;
        if (resume >= end && isLast) continue;
        if (resume >= end) return stopShort(progress, NEEDS_MORE_TEXT, count);
        flags |= HAS_ESCAPE;
        lines += <u32> (load<u8>(stop, 1) == LF);
      } else continue;
      if (resume < window + 64) stops &= ~<u64> 0 << (resume - window);
      else stops = inline.always(stopsIn64(window = resume, delimiters, quotes, escapes));
      if (isLineEnd(byte)) break;
    }
    if (flags & (HAS_ESCAPE | HAS_LINE_BREAK)) { for (let each = firstCell; each < cell; each += 8) unescape(each); }
    const record = records + 16 * count;
    store<u32>(record, firstCell);
    store<u32>(record, line, 4);
    store<u32>(record, (cell - firstCell) >> 3, 8);
    store<u32>(record, flags, 12);
    line += lines;
    store<u32>(progress, start);
    store<u32>(progress, line, 4);
  }
  return stopShort(progress, 0, count);
}

/**
 * Brings some neighbouring columns of some records into the processor's cache. Along a row that takes a fraction of the
 * time that it takes down a column. The result means nothing.
 */
export function fetchColumns(records: usize, count: u32, first: u32, columns: u32): u32 {
  let sum: u32 = 0;
  for (let record = records; record < records + 16 * count; record += 16) {
    const cells = load<u32>(record);
    const end = min(first + columns, load<u32>(record, 8));
    for (let column = first; column < end; column += 4) sum += load<u8>(load<u32>(cells + 8 * column));
  }
  return sum;
}

/** Makes empty each cell of a column that is NA without quotes. */
export function emptyBareNa(records: usize, column: u32, count: u32): void {
  for (let record = records; record < records + 16 * count; record += 16) {
    if (column >= load<u32>(record, 8)) continue;
    const cell = load<u32>(record) + 8 * column;
    const start = load<u32>(cell);
    const isNa = load<u32>(cell, 4) == start + 2 && load<u16>(start) == (78 | 65 << 8);
    if (isNa && load<u8>(start - 1) != 34 && load<u8>(start - 1) != 39) store<u32>(cell, start, 4);
  }
}
