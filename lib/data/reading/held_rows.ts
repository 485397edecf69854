// Some columns' cells in the rows that have been added, and each row's line.
import type { Reporter } from "../../core/reporter.ts";
import { sum } from "../../math/vectors.ts";
import type { ColumnTarget, RowSharing, TablePart } from "./column_part.ts";
import type { ColumnReader } from "./column_reader.ts";
import type { LineOf } from "./convert_cells.ts";
import { LineMap } from "./line_map.ts";
import type { Block } from "./source.ts";
import type { TextColumnReader } from "./text_column_reader.ts";

/** Each part's spellings are looked up again, which with more than so many costs what threads would gain. */
const MOST_SPELLINGS_SHARED = 1000;

export class HeldRows implements RowSharing {
  readonly readers: ColumnReader[];
  count = 0;
  readonly #keepsLines: boolean;
  #lines = new LineMap();

  constructor(readers: ColumnReader[], keepsLines: boolean) {
    this.readers = readers;
    this.#keepsLines = keepsLines;
  }

  get lineOf(): LineOf {
    const lines = this.#lines;
    return (row) => lines.lineOf(row);
  }

  add(block: Block, reporter?: Reporter): void {
    for (const reader of this.readers) {
      reader.add(block);
      reporter?.progress();
    }
    this.count += block.rows;
    if (this.#keepsLines) this.#lines.add(block);
  }

  /** Starts on the next rows, once the readers' cells have been taken. */
  clear(): void {
    this.#lines = new LineMap();
    this.count = 0;
  }

  /** Only a text file is shared between threads. */
  get #textReaders(): TextColumnReader[] {
    return this.readers as TextColumnReader[];
  }

  get #isWorthSharing(): boolean {
    return sum(this.#textReaders.map(({ spellingsPerPart }) => spellingsPerPart)) <= MOST_SPELLINGS_SHARED;
  }

  share(room: number): ColumnTarget[] | undefined {
    return this.#isWorthSharing ? this.#textReaders.map((reader) => reader.share(room)) : undefined;
  }

  adopt(part: TablePart): boolean {
    const stillSuit = this.#textReaders.map((reader, j) => reader.adopt(part.columns[j], part));
    this.count += part.rows;
    this.#lines.add(part);
    return stillSuit.every(Boolean) && this.#isWorthSharing;
  }

  unshare(): void {
    for (const reader of this.#textReaders) reader.unshare();
  }
}
