// Finding the records in JSON text that comes in chunks. JSON.parse then reads each, so this only follows the brackets.
import { concatBytes } from "../../core/bytes.ts";
import { FileError } from "../../core/errors.ts";
import { LIMITS, overLimit } from "../../core/limits.ts";

const [LF, QUOTE, COMMA, BACKSLASH] = [10, 34, 44, 92];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_RECORD, CLOSE_RECORD] = [91, 93, 123, 125];
/** Blanks, and the bytes of a byte order mark. */
const PADDING = new Set([9, 10, 13, 32, 0xef, 0xbb, 0xbf]);

export const WANTED = "classlab reads JSON that is one record to a line, or an array of records.";

/** Whole records, each as its bytes' start and end and the line where it starts. */
export interface Records {
  readonly bytes: Uint8Array;
  readonly spans: readonly (readonly [start: number, end: number, line: number])[];
}

export class RecordScanner {
  /** Whether the records have stood in an array. */
  hasArray = false;
  readonly #file: string;
  /** The pieces of a record that is not yet whole. */
  #begun: Uint8Array[] = [];
  #firstLine = 1;
  #line = 1;
  /** How many brackets are open within the record. */
  #depth = 0;
  #isInArray = false;
  #isInString = false;
  #isEscaped = false;

  constructor(file: string) {
    this.#file = file;
  }

  /** Between records there may be blanks, commas, and the brackets of one array around them. */
  #passBetween(byte: number): void {
    if (byte === OPEN_ARRAY && !this.#isInArray) this.#isInArray = this.hasArray = true;
    else if (byte === CLOSE_ARRAY && this.#isInArray) this.#isInArray = false;
    else if (byte !== COMMA && !PADDING.has(byte)) {
      throw new FileError(this.#file, `a record such as {"size": 3} should start here. ${WANTED}`, this.#line);
    }
  }

  /** The place after the string's closing quote, or the chunk's end. */
  #passString(chunk: Uint8Array, from: number): number {
    let at = from + Number(this.#isEscaped);
    while (at < chunk.length && chunk[at] !== QUOTE && chunk[at] !== LF) at += chunk[at] === BACKSLASH ? 2 : 1;
    if (chunk[at] === LF) throw new FileError(this.#file, "a string is not closed on its line.", this.#line);
    this.#isEscaped = at > chunk.length;
    this.#isInString = at >= chunk.length;
    return at + 1;
  }

  /** The records that end in this chunk. */
  add(chunk: Uint8Array): Records {
    const held = this.#begun.reduce((total, { length }) => total + length, 0);
    const spans: [number, number, number][] = [];
    let start = 0;
    for (let at = this.#isInString ? this.#passString(chunk, 0) : 0; at < chunk.length;) {
      const byte = chunk[at++];
      if (byte === LF) this.#line++;
      else if (this.#depth === 0 && byte !== OPEN_RECORD) this.#passBetween(byte);
      else if (byte === QUOTE) at = this.#passString(chunk, at);
      else if (byte === OPEN_RECORD || byte === OPEN_ARRAY) {
        if (this.#depth === 0) [start, this.#firstLine] = [held + at - 1, this.#line];
        if (++this.#depth > LIMITS["levels of JSON"]) {
          throw new FileError(this.#file, overLimit("levels of JSON", "the nesting"), this.#line);
        }
      } else if ((byte === CLOSE_RECORD || byte === CLOSE_ARRAY) && --this.#depth === 0) {
        spans.push([start, held + at, this.#firstLine]);
      }
    }
    const bytes = concatBytes(spans.length > 0 ? [...this.#begun.splice(0), chunk] : []);
    if (this.#depth > 0) this.#begun.push(new Uint8Array(chunk.subarray(Math.max(0, start - held))));
    return { bytes, spans };
  }

  end(): void {
    if (this.#depth > 0) throw new FileError(this.#file, "the record that starts here is not closed.", this.#firstLine);
    if (this.#isInArray) {
      throw new FileError(this.#file, "the array is not closed, so the file is cut off.", this.#line);
    }
  }
}
