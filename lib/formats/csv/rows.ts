// Which records are rows of the table. No row is padded or cut, except for empty fields past the last column.
import { Buffer } from "node:buffer";
import { type CellSpace, ROW_WORDS } from "../../data/typing/cell_space.ts";
import { splitQuantity } from "../../data/typing/quantities.ts";
import { range } from "../../math/vectors.ts";
import { FileError } from "../../support/errors.ts";
import { LIMITS, overLimit } from "../../support/limits.ts";
import { counted, quote } from "../../support/text.ts";
import { type Layout, TOTAL } from "./layout.ts";
import {
  cellIndex,
  cellText,
  type Dialect,
  filledWidth,
  FLAG,
  LF,
  RECORD,
  type Records,
  startsWithHash,
} from "./tokenizer.ts";

export interface RowOptions {
  /** Whether a row of bare separators between others stays, with every cell missing. */
  readonly keepsEmptyRows: boolean;
  /** Whether the user named the quote, so that a quoted field is one field whatever it holds. */
  readonly trustsQuotes: boolean;
}

const LOWER_CASE = 32;
const LETTER = { l: 108, t: 116 };

export class RowPicker {
  /** The lines that were passed over below the header. */
  readonly skipped = { comments: 0, headers: 0, totals: 0 };
  readonly #file: string;
  readonly #space: CellSpace;
  readonly #dialect: Dialect;
  readonly #layout: Layout;
  readonly #options: RowOptions;
  /** The header's last name, which is quick to compare and seldom a cell. */
  readonly #lastName: Uint8Array;
  /** The lines of empty rows that no row has yet followed. */
  #emptyLines: number[] = [];

  constructor(file: string, space: CellSpace, dialect: Dialect, layout: Layout, options: RowOptions) {
    this.#file = file;
    this.#space = space;
    this.#dialect = dialect;
    this.#layout = layout;
    this.#options = options;
    this.#lastName = Buffer.from(layout.header?.findLast(Boolean) ?? "");
  }

  /** Lays out the rows among these records. Returns their address and their number. */
  pick({ first, count, bytes }: Records): [address: number, count: number] {
    const address = this.#space.area("csv rows", 4 * ROW_WORDS * (count + this.#emptyLines.length));
    const { words } = this.#space;
    let row = address / 4;
    for (let record = first; record < first + ROW_WORDS * count; record += ROW_WORDS) {
      if (!this.#isRow(record)) continue;
      if (bytes > LIMITS["bytes per value"]) this.#checkSizes(record);
      for (; this.#emptyLines.length > 0; this.#emptyLines = []) {
        for (const line of this.#emptyLines) {
          words.set([0, line, 0], row);
          row += ROW_WORDS;
        }
      }
      words[row + RECORD.cells] = words[record + RECORD.cells];
      words[row + RECORD.line] = words[record + RECORD.line];
      words[row + RECORD.count] = words[record + RECORD.count];
      row += ROW_WORDS;
    }
    return [address, (row - address / 4) / ROW_WORDS];
  }

  #refuse(record: number, problem: string): never {
    throw new FileError(this.#file, problem, this.#space.words[record + RECORD.line]);
  }

  #isRow(record: number): boolean {
    const { words } = this.#space;
    const { columns, leastFields, lastLineAbove } = this.#layout;
    const line = words[record + RECORD.line];
    const fields = words[record + RECORD.count];
    if (line <= lastLineAbove) return false;
    const filled = filledWidth(words, record);
    if (filled === 0) {
      // A line with nothing at all is a row only where the table has no separators to write.
      if (this.#options.keepsEmptyRows && (fields > 1 || columns.length === 1)) this.#emptyLines.push(line);
      return false;
    }
    const kind = this.#isComment(record)
      ? "comments"
      : this.#repeatsHeader(record, filled)
      ? "headers"
      : this.#isTotal(record) && "totals";
    if (kind) {
      this.skipped[kind]++;
      return false;
    }
    if (fields < leastFields || filled > columns.length) this.#refuseWidth(record, fields);
    if (words[record + RECORD.flags] & FLAG.hasLineBreak && !this.#options.trustsQuotes) {
      this.#checkNotSwallowing(record);
    }
    return true;
  }

  #isComment(record: number): boolean {
    if (!startsWithHash(this.#space, record)) return false;
    const { columns, leastFields, hasComments } = this.#layout;
    const fields = this.#space.words[record + RECORD.count];
    const isSpaced = /^#+(\s|$)/.test(cellText(this.#space, record, 0));
    return fields < leastFields || (isSpaced && (hasComments || fields > columns.length));
  }

  /** A spreadsheet's sums: "Total", and then only numbers and gaps. */
  #isTotal(record: number): boolean {
    const { words, bytes } = this.#space;
    const { totals, leastFields } = this.#layout;
    const first = cellIndex(words, record, 0);
    // Most rows are ruled out by one byte, without making a string.
    const endsAsTotal = (bytes[words[first + 1] - 1] | LOWER_CASE) === LETTER.l &&
      (bytes[words[first + 1] - 3] | LOWER_CASE) === LETTER.t;
    if (!totals || !endsAsTotal || !TOTAL.test(cellText(this.#space, record, 0))) return false;
    const rest = range(leastFields).slice(1).map((column) =>
      column < words[record + RECORD.count] ? cellText(this.#space, record, column) : ""
    );
    return rest.every((text) => text === "" || splitQuantity(text)) && (totals === "always" || rest.includes(""));
  }

  /** Files that were joined end to end have their header more than once. */
  #repeatsHeader(record: number, filled: number): boolean {
    const { words, bytes } = this.#space;
    const { header } = this.#layout;
    if (!header || words[record + RECORD.count] !== header.length) return false;
    const cell = cellIndex(words, record, filled - 1);
    const name = this.#lastName;
    if (words[cell + 1] - words[cell] !== name.length) return false;
    for (let at = 0; at < name.length; at++) if (bytes[words[cell] + at] !== name[at]) return false;
    return header.every((text, column) => cellText(this.#space, record, column) === text);
  }

  #refuseWidth(record: number, fields: number): never {
    const { leastFields, measure } = this.#layout;
    const { delimiter, quote: mark } = this.#dialect;
    const hasQuotes = this.#space.words[record + RECORD.flags] & (FLAG.hasQuoted | FLAG.hasStrayQuote);
    const advice = fields < leastFields
      ? "Keep a delimiter for each missing value, and remove notes and totals."
      : `Quote values that hold ${quote(delimiter)}, or name the delimiter with { delimiter } or --delimiter.`;
    const aboutQuotes = mark === null
      ? ` If values are in quotes, pass { quote: '"' } or --quote '"'.`
      : hasQuotes
      ? ' If quotes are only text here, pass { quote: null } or --quote none; if \\" is a quote, { escape: "\\\\" } or --escape backslash.'
      : "";
    this.#refuse(
      record,
      `the row has ${counted(fields, "field")}, but ${measure} has ${leastFields}. ${advice}${aboutQuotes}`,
    );
  }

  #checkSizes(record: number): void {
    const { words } = this.#space;
    for (let column = 0; column < words[record + RECORD.count]; column++) {
      const cell = cellIndex(words, record, column);
      if (words[cell + 1] - words[cell] > LIMITS["bytes per value"]) {
        this.#refuse(record, overLimit("bytes per value", "a value"));
      }
    }
  }

  /** The lines of a cell, if each would be part of a whole row without the quotes around them. Otherwise 0. */
  #rowsInside(record: number, column: number): number {
    const { words, bytes } = this.#space;
    const delimiters = words[record + RECORD.count] - 1;
    const delimiter = this.#dialect.delimiter.charCodeAt(0);
    const cell = cellIndex(words, record, column);
    let seen = column;
    let lines = 1;
    for (let at = words[cell]; at < words[cell + 1] && seen <= delimiters; at++) {
      if (bytes[at] === delimiter) seen++;
      if (bytes[at] !== LF) continue;
      if (seen !== delimiters) return 0;
      seen = 0;
      lines++;
    }
    return seen === column ? lines : 0;
  }

  /** Two stray quotes make the rows between them one field. With one comma to a row, a few lines of prose look so too. */
  #checkNotSwallowing(record: number): void {
    const fields = this.#space.words[record + RECORD.count];
    if (fields === 1 || this.#dialect.delimiter === " ") return;
    const suspicious = fields === 2 && this.#dialect.delimiter === "," ? 5 : 3;
    for (let column = 0; column < fields; column++) {
      const lines = this.#rowsInside(record, column);
      if (lines < suspicious) continue;
      this.#refuse(
        record,
        `a quote that opens here takes in ${lines} lines that look like rows. If quotes are only text in this file, pass ` +
          `{ quote: null } or --quote none. If the lines are one value, pass { quote: '"' } or --quote '"'.`,
      );
    }
  }
}
