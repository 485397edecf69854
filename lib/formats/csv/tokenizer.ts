// From chunks of bytes, cut anywhere, to records. The splitting itself is the kernel in assembly/csv.ts.
import { binaryString, fromBinaryString, utf8Bytes } from "../../core/bytes.ts";
import { FileError } from "../../core/errors.ts";
import { host } from "../../core/host.ts";
import { LIMITS, overLimit } from "../../core/limits.ts";
import { CELL_WORDS, type CellSpace, ROW_WORDS } from "../../data/reading/cell_space.ts";
import { ENCODING_ADVICE } from "../bytes.ts";

/** How a file separates and quotes its fields. */
export interface Dialect {
  /** A blank stands for any run of blanks and tabs. */
  readonly delimiter: string;
  readonly quote: string | null;
  /** Undefined until a file shows that it has them. */
  readonly hasBackslashEscapes?: boolean;
  /** If set, the table's number of columns, and a quote that is not properly closed is part of the text. */
  readonly lenientColumns?: number;
}

/** Records in the kernels' memory. They are valid until the next are asked for. */
export interface Records {
  /** The index of the first record in the memory's u32. */
  readonly first: number;
  readonly count: number;
  /** The bytes of text that they came from. */
  readonly bytes: number;
}

/** The places of a record's u32, and its flags. */
export const RECORD = { cells: 0, line: 1, count: 2, flags: 3 };
export const FLAG = { hasQuoted: 1, hasEscape: 2, hasStrayQuote: 4, hasLineBreak: 8 };
const STOP = { needsMoreText: 1, badQuote: 2, zeroByte: 3, tooManyCells: 4 };

export const LF = 10;
export const HASH = 35;
const CR = 13;
const RECORDS_AT_ONCE = 2 ** 14;
/** The kernel looks at the byte before a cell. */
const MARGIN = 16;

const BAD_QUOTE =
  "a quote that opens here is not closed at the end of its field. Write a quote inside a quoted field " +
  'as "". If quotes are only text in this file, pass { quote: null } or --quote none.';

export class Tokenizer {
  readonly #file: string;
  readonly #space: CellSpace;
  #dialect: Dialect;
  #line: number;
  /** The address of the text that waits to be split. */
  #text = 0;
  #waiting = 0;

  /** `expectedBytes`, a guess at the most that will wait, spares moving the text. */
  constructor(file: string, space: CellSpace, dialect: Dialect, firstLine: number, expectedBytes = 0) {
    space.area("csv text", expectedBytes);
    this.#file = file;
    this.#space = space;
    this.#dialect = dialect;
    this.#line = firstLine;
  }

  /** The bytes that have been added and not yet split. */
  get waiting(): number {
    return this.#waiting;
  }

  /** The line of the text that waits. */
  get line(): number {
    return this.#line;
  }

  get dialect(): Dialect {
    return this.#dialect;
  }

  /** Forgets the text that waits, and goes on with text that starts at `line`. */
  skipTo(line: number): void {
    this.#waiting = 0;
    this.#line = line;
  }

  add(chunk: Uint8Array): void {
    const text = this.#space.area("csv text", MARGIN + this.#waiting + chunk.length + 1) + MARGIN;
    if (text !== this.#text) this.#space.bytes.copyWithin(text, this.#text, this.#text + this.#waiting);
    this.#space.bytes.set(chunk, text + this.#waiting);
    this.#text = text;
    this.#waiting += chunk.length;
  }

  /** The end of the last whole line. A CR at the very end may be half of a line end. */
  #endOfLines(isLast: boolean): number {
    const { bytes } = this.#space;
    let end = this.#text + this.#waiting;
    bytes[end] = 0;
    if (!isLast && bytes[end - 1] === CR) end--;
    while (end > this.#text && bytes[end - 1] !== LF && bytes[end - 1] !== CR) end--;
    return end;
  }

  /** Bytes that are not UTF-8 are an error, since replacing them could merge labels. */
  #checkEncoding(end: number): void {
    const text = this.#space.bytes.subarray(this.#text, end);
    if (host.isUtf8(text)) return;
    const lines = binaryString(text).split(/\r\n?|\n/);
    const line = this.#line + lines.findIndex((each) => !host.isUtf8(fromBinaryString(each)));
    throw new FileError(this.#file, `the text is not valid UTF-8. ${ENCODING_ADVICE}`, line);
  }

  #setDialect(): void {
    const { delimiter, quote, hasBackslashEscapes = false, lenientColumns = 0 } = this.#dialect;
    const bytes = utf8Bytes(delimiter);
    const word = bytes.reduceRight((higher, byte) => 256 * higher + byte, 0); // Little-endian.
    this.#space.kernels.setDialect(word, bytes.length, quote?.charCodeAt(0) ?? 0, hasBackslashEscapes, lenientColumns);
  }

  /** A quote that seems to end too early may be the file's first \". If so, that is the dialect from here on. */
  #tryBackslashes(start: number, end: number): boolean {
    const { hasBackslashEscapes, quote } = this.#dialect;
    if (hasBackslashEscapes !== undefined || !this.#space.text(start, end).includes(`\\${quote}`)) return false;
    this.#dialect = { ...this.#dialect, hasBackslashEscapes: true };
    return true;
  }

  #fault(reason: number): FileError {
    const problem = reason === STOP.zeroByte
      ? `there is a zero byte, so the file is not UTF-8 text. ${ENCODING_ADVICE}`
      : reason === STOP.badQuote
      ? BAD_QUOTE
      : overLimit("columns", "the line");
    return new FileError(this.#file, problem, this.#line);
  }

  /** Splits the whole records that are waiting. With `isLast`, the file ends here. */
  *split(isLast: boolean, mostAtOnce = RECORDS_AT_ONCE): Generator<Records, undefined> {
    const space = this.#space;
    if (isLast && this.#endOfLines(true) < this.#text + this.#waiting) this.add(Uint8Array.of(LF));
    const end = this.#endOfLines(isLast);
    this.#checkEncoding(end);
    const cellBytes = 4 * CELL_WORDS * Math.min(end - this.#text + 1, LIMITS.columns);
    const cells = space.area("csv cells", cellBytes);
    const records = space.area("csv records", 4 * ROW_WORDS * mostAtOnce);
    const progress = space.area("csv progress", 12);
    let start = this.#text;
    let reason = 0;
    while (start < end && reason !== STOP.needsMoreText) {
      this.#setDialect();
      space.words.set([start, this.#line], progress / 4);
      const count = space.kernels.splitRecords(
        progress,
        end,
        isLast,
        cells,
        cells + cellBytes,
        records,
        mostAtOnce,
      );
      const [reached, line, stop] = space.words.subarray(progress / 4, progress / 4 + 3);
      const bytes = reached - start;
      start = reached;
      reason = stop;
      this.#line = line;
      if (count > 0) yield { first: records / 4, count, bytes };
      else if (reason !== STOP.needsMoreText && !(reason === STOP.badQuote && this.#tryBackslashes(start, end))) {
        throw this.#fault(reason);
      }
    }
    space.bytes.copyWithin(this.#text, start, this.#text + this.#waiting);
    this.#waiting -= start - this.#text;
    if (this.#waiting <= LIMITS["bytes per line"]) return;
    throw new FileError(this.#file, reason ? BAD_QUOTE : overLimit("bytes per line", "the line"), this.#line);
  }
}

/** The index in the memory's u32 of a record's cell. There it has its start, and then its end. */
export function cellIndex(words: Uint32Array, record: number, column: number): number {
  return words[record + RECORD.cells] / 4 + CELL_WORDS * column;
}

export function cellText(space: CellSpace, record: number, column: number): string {
  const cell = cellIndex(space.words, record, column);
  return space.text(space.words[cell], space.words[cell + 1]).trim();
}

/** The cells of a record up to the last that is not empty. */
export function filledWidth(words: Uint32Array, record: number): number {
  const first = cellIndex(words, record, 0);
  let width = words[record + RECORD.count];
  while (width > 0 && words[first + CELL_WORDS * width - 2] === words[first + CELL_WORDS * width - 1]) width--;
  return width;
}

export function isQuoted({ words, bytes }: CellSpace, record: number, column: number): boolean {
  const before = bytes[words[cellIndex(words, record, column)] - 1];
  return before === 34 || before === 39;
}

/** Whether a record starts with a # that is not in quotes. */
export function startsWithHash(space: CellSpace, record: number): boolean {
  const { words, bytes } = space;
  return bytes[words[cellIndex(words, record, 0)]] === HASH && words[record + RECORD.count] > 0 &&
    !isQuoted(space, record, 0);
}
