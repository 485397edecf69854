// Some rows of a column of text that one thread has read, for the column's own reader to take over.
import type { Codes } from "../columns.ts";
import type { CellSpace, JoinedTexts, StagedCells } from "./cell_space.ts";
import type { HeldCells } from "./convert_cells.ts";
import { DigitReader, type Digits } from "./digit_reader.ts";
import type { Block } from "./source.ts";
import { canHold, SpellingTable } from "./spelling_table.ts";

/** Where threads write a column's cells. Its storage says which of the arrays it needs. */
export interface ColumnTarget {
  readonly place: number;
  readonly storage: HeldCells["storage"];
  readonly quotesLabels?: boolean;
  /** The spellings so far. A thread starts with them, so that its codes seldom need changing. */
  readonly texts?: readonly string[];
  readonly codes?: Codes;
  readonly digits?: Float64Array;
  readonly afterColon?: Float64Array;
}

/** What is not in the target. The codes there are places among these spellings. */
export type ColumnPart =
  | { readonly joined: JoinedTexts }
  | {
    readonly joined?: undefined;
    /** For each spelling after those of the target: its first text, untrimmed, and that one's line. */
    readonly texts: readonly string[];
    readonly lines: readonly number[];
    /** For every spelling. */
    readonly counts: readonly number[];
    readonly hasUnsafeIntegers: boolean;
  };

/** Some rows that one thread has read. */
export interface TablePart extends Pick<Block, "rows" | "lineOf"> {
  readonly columns: readonly ColumnPart[];
  /** What to add to the lines in `columns`. */
  readonly lineShift: number;
}

/** How a source has threads read its rows. */
export interface RowSharing {
  /** The rows so far. */
  readonly count: number;
  /** Makes room for so many rows in all. Undefined if some column is better read by one thread. */
  share(room: number): ColumnTarget[] | undefined;
  /** Takes over the next rows. Returns false if the targets no longer suit the columns. */
  adopt(part: TablePart): boolean;
  /** Moves the cells away from threads that may still be writing. */
  unshare(): void;
}

/** One thread's reader of one column. */
export class PartReader {
  readonly #space: CellSpace;
  readonly #target: ColumnTarget;
  readonly #table: SpellingTable;
  readonly #digits: DigitReader;

  constructor(space: CellSpace, target: ColumnTarget) {
    this.#space = space;
    this.#target = target;
    this.#table = new SpellingTable(space);
    this.#digits = new DigitReader(space, this.#table);
    this.#count(space.stage(target.texts ?? [], () => 0));
    this.#takeCounts();
  }

  #count(cells: StagedCells): { codesAt: number; own?: Digits } {
    const codesAt = this.#space.area("codes", 5 * cells.count);
    if (this.#target.storage === "shapes") return { codesAt, own: this.#digits.read(cells, codesAt) };
    this.#table.countTexts(cells, codesAt);
    return { codesAt };
  }

  /** Each spelling's count since the last call. */
  #takeCounts(): number[] {
    const counts = this.#table.counted.map(({ count }) => count);
    counts.forEach((count, code) => this.#table.addToCount(code, -count));
    return counts;
  }

  /** Writes cells to the target from row `first` on. Undefined if it cannot hold them. */
  read(cells: StagedCells, first: number): ColumnPart | undefined {
    const space = this.#space;
    const table = this.#table;
    const { storage, codes, digits, afterColon, quotesLabels } = this.#target;
    if (quotesLabels) space.kernels.emptyBareNa(cells.rows, cells.column, cells.count);
    if (storage === "strings") {
      const { bytes, lengths } = space.joinedCells(cells);
      return { joined: { bytes: bytes.slice(), lengths: lengths.slice() } };
    }
    const { codesAt, own } = this.#count(cells);
    if (own && this.#digits.hasColons && !afterColon) return undefined;
    if (own) digits!.set(own.digits, first);
    if (own) afterColon?.set(own.afterColon, first);
    if (!canHold(codes!, table.size)) return undefined;
    codes!.set(space.codesAt(codesAt, cells.count, codes!), first);
    const counts = this.#takeCounts();
    const known = this.#target.texts!.length;
    const lines = table.spellings.slice(known).map(({ line }) => line);
    const texts = lines.length > 0 ? table.textsFrom(known) : [];
    return { texts, lines, counts, hasUnsafeIntegers: this.#digits.hasUnsafeIntegers };
  }
}
