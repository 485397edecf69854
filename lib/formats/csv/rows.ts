// Which records are rows of the table. No row is padded or cut, except for empty fields past the last column.
import { utf8Bytes } from "../../core/bytes.ts";
import { FileError } from "../../core/errors.ts";
import { LIMITS, overLimit } from "../../core/limits.ts";
import { counted, quote } from "../../core/text.ts";
import { CELL_WORDS, type CellSpace, ROW_WORDS } from "../../data/reading/cell_space.ts";
import { range } from "../../math/vectors.ts";
import { splitQuantity } from "../../schema/quantities.ts";
import { canRead } from "./expected.ts";
import { type Layout, TOTAL } from "./layout.ts";
import {
  cellIndex,
  cellText,
  type Dialect,
  filledWidth,
  FLAG,
  HASH,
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

/** The start of a line that has nothing in its other fields. */
const FOOTNOTE = /^((data )?sources?|notes?) ?:|^\*+ ?\p{L}|^©/iu;

/** Whether the bytes before `end` are t, something and l in either case. That rules out most rows without a string. */
function endsAsTotal(bytes: Uint8Array, end: number): boolean {
  return (bytes[end - 1] | 32) === 108 && (bytes[end - 3] | 32) === 116;
}

export class RowPicker {
  /** The lines that were passed over below the header. */
  readonly skipped = { comments: 0, headers: 0, totals: 0 };
  /** The rows of a test file that would have been passed over in a training file. */
  kept: { readonly count: number; readonly firstLine: number } | undefined;
  readonly #file: string;
  readonly #space: CellSpace;
  readonly #dialect: Dialect;
  readonly #layout: Layout;
  readonly #options: RowOptions;
  /** The header's last name, which is quick to compare and seldom a cell. */
  readonly #lastName: Uint8Array;
  /** The lines of empty rows that no row has yet followed. */
  readonly #emptyLines: number[] = [];

  constructor(file: string, space: CellSpace, dialect: Dialect, layout: Layout, options: RowOptions) {
    this.#file = file;
    this.#space = space;
    this.#dialect = dialect;
    this.#layout = layout;
    this.#options = options;
    this.#lastName = utf8Bytes(layout.header?.findLast(Boolean) ?? "");
  }

  /** Whether empty rows wait to see if another follows them. */
  get isUndecided(): boolean {
    return this.#emptyLines.length > 0;
  }

  areAllRows({ first, count, bytes }: Records): boolean {
    const end = first + ROW_WORDS * count;
    const isPastHeader = this.#space.words[first + RECORD.line] > this.#layout.lastLineAbove;
    return isPastHeader && bytes <= LIMITS["bytes per value"] && !this.isUndecided &&
      this.#firstUnusual(first, end) === end;
  }

  /** The address and the number of the rows among these records. */
  pick(records: Records): [address: number, count: number] {
    const { first, count, bytes } = records;
    const end = first + ROW_WORDS * count;
    if (this.areAllRows(records)) return [4 * first, count];
    const address = this.#space.area("csv rows", 4 * ROW_WORDS * (count + this.#emptyLines.length));
    const { words } = this.#space;
    let row = address / 4;
    for (let record = first; record < end; record += ROW_WORDS) {
      if (!this.#isRow(record)) continue;
      if (bytes > LIMITS["bytes per value"]) this.#checkSizes(record);
      if (this.#emptyLines.length > 0) row = this.#addEmptyRows(row);
      for (let word = 0; word < ROW_WORDS; word++) words[row++] = words[record + word];
    }
    return [address, (row - address / 4) / ROW_WORDS];
  }

  /** The first record that a glance does not show to be a row. The glance errs only towards a closer look. */
  #firstUnusual(first: number, end: number): number {
    const { words, bytes } = this.#space;
    const { leastFields, columns } = this.#layout;
    const name = this.#lastName;
    for (let record = first; record < end; record += ROW_WORDS) {
      const fields = words[record + RECORD.count];
      if (fields < leastFields || fields > columns.length) return record;
      const firstCell = words[record + RECORD.cells] >>> 2;
      const lastCell = firstCell + CELL_WORDS * (leastFields - 1);
      const lastLength = words[lastCell + 1] - words[lastCell];
      const hasFirst = words[firstCell] !== words[firstCell + 1];
      const mayBeEmptyOrNote = lastLength === 0 &&
        (!hasFirst || words[firstCell + CELL_WORDS] === words[firstCell + CELL_WORDS + 1]);
      const mayBeHeader = lastLength === name.length && bytes[words[lastCell]] === name[0];
      const isMarked = bytes[words[firstCell]] === HASH || endsAsTotal(bytes, words[firstCell + 1]);
      if ((mayBeEmptyOrNote || mayBeHeader || isMarked) && this.#kindOf(record) !== "row") return record;
      if (words[record + RECORD.flags] & FLAG.hasLineBreak) this.#checkNotSwallowing(record);
    }
    return end;
  }

  #addEmptyRows(row: number): number {
    for (const line of this.#emptyLines.splice(0)) {
      this.#space.words.set([0, line, 0], row);
      row += ROW_WORDS;
    }
    return row;
  }

  #refuse(record: number, problem: string): never {
    throw new FileError(this.#file, problem, this.#space.words[record + RECORD.line]);
  }

  #kindOf(record: number): "row" | "empty" | "comments" | "headers" | "totals" {
    const filled = filledWidth(this.#space.words, record);
    if (filled === 0) return "empty";
    if (this.#isComment(record) || (filled === 1 && this.#isFootnote(record))) return "comments";
    if (this.#repeatsHeader(record, filled)) return "headers";
    return this.#isTotal(record) ? "totals" : "row";
  }

  /** A line with nothing on it has no fields to read. */
  #isRowOfTestFile(record: number): boolean {
    const { words } = this.#space;
    const { expected, leastFields, columns } = this.#layout;
    const fields = words[record + RECORD.count];
    const filled = filledWidth(words, record);
    const isBlank = filled === 0 && fields <= 1 && !(words[record + RECORD.flags] & FLAG.hasQuoted);
    if (!expected || isBlank || fields < leastFields || filled > columns.length) return false;
    return canRead(range(filled).map((column) => cellText(this.#space, record, column)), expected);
  }

  #isRow(record: number): boolean {
    const { words } = this.#space;
    const { columns, leastFields, lastLineAbove } = this.#layout;
    const line = words[record + RECORD.line];
    const fields = words[record + RECORD.count];
    if (line <= lastLineAbove) return false;
    const looksLike = this.#kindOf(record);
    const isKept = looksLike !== "row" && looksLike !== "headers" && this.#isRowOfTestFile(record);
    if (isKept) this.kept = { count: (this.kept?.count ?? 0) + 1, firstLine: this.kept?.firstLine ?? line };
    const kind = isKept ? "row" : looksLike;
    if (kind === "empty") {
      // A line with nothing at all is a row only where the table has no separators to write.
      if (this.#options.keepsEmptyRows && (fields > 1 || columns.length === 1)) this.#emptyLines.push(line);
    } else if (kind !== "row") this.skipped[kind]++;
    else if (fields < leastFields || filledWidth(words, record) > columns.length) this.#refuseWidth(record, fields);
    else if (words[record + RECORD.flags] & FLAG.hasLineBreak) this.#checkNotSwallowing(record);
    return kind === "row";
  }

  #isComment(record: number): boolean {
    if (!startsWithHash(this.#space, record)) return false;
    const { columns, leastFields, hasComments } = this.#layout;
    const fields = this.#space.words[record + RECORD.count];
    const isSpaced = /^#+(\s|$)/.test(cellText(this.#space, record, 0));
    return fields < leastFields || (isSpaced && (hasComments || fields > columns.length));
  }

  #isFootnote(record: number): boolean {
    return this.#layout.leastFields > 1 && FOOTNOTE.test(cellText(this.#space, record, 0));
  }

  /** A spreadsheet's sums: "Total", and then only numbers and gaps. */
  #isTotal(record: number): boolean {
    const { words, bytes } = this.#space;
    const { totals, leastFields } = this.#layout;
    if (!totals || !endsAsTotal(bytes, words[cellIndex(words, record, 0) + 1])) return false;
    if (!TOTAL.test(cellText(this.#space, record, 0))) return false;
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
    if (this.#options.trustsQuotes || fields === 1 || this.#dialect.delimiter === " ") return;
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
