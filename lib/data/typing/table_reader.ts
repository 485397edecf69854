// The way in for every table that declares no types: blocks of cells go in, and typed columns come out.
import type { Reporter } from "../../core/reporter.ts";
import { sum } from "../../math/vectors.ts";
import type { Field } from "../columns.ts";
import { EMPTY, identifierReason } from "../identifiers.ts";
import type { Notation } from "../notation/notation.ts";
import type { DatasetParts } from "../parts.ts";
import { assignColumns, type Assignment } from "./assignments.ts";
import type { CellSpace } from "./cell_space.ts";
import type { ColumnTarget, RowSharing, TablePart } from "./column_part.ts";
import { type ColumnReader, columnReader, TextColumnReader, TypedColumnReader } from "./column_reader.ts";
import { judgeTable, numberNotes } from "./judge.ts";
import { LineMap } from "./line_map.ts";
import type { Decision, Reading } from "./reading.ts";
import type { Block, ReadOptions, Source } from "./source.ts";

/** Each part's spellings are looked up again, which with more than so many costs what threads would gain. */
const MOST_SPELLINGS_SHARED = 1000;

/** Some columns' cells in the rows that have been added, and each row's line. */
class HeldRows implements RowSharing {
  readonly readers: readonly ColumnReader[];
  count = 0;
  readonly #holdsCells: boolean;
  #lines = new LineMap();

  constructor(readers: readonly ColumnReader[], holdsCells: boolean) {
    this.readers = readers;
    this.#holdsCells = holdsCells;
  }

  add(block: Block, reporter?: Reporter): void {
    for (const reader of this.readers) {
      reader.add(block);
      reporter?.progress();
    }
    this.count += block.rows;
    if (this.#holdsCells) this.#lines.add(block);
  }

  get #isWorthSharing(): boolean {
    return sum(this.readers.map((reader) => (reader as TextColumnReader).partCost)) <= MOST_SPELLINGS_SHARED;
  }

  share(room: number): ColumnTarget[] | undefined {
    return this.#isWorthSharing ? this.readers.map((reader) => (reader as TextColumnReader).share(room)) : undefined;
  }

  adopt(part: TablePart): boolean {
    const stillSuit = this.readers.map((reader, j) => (reader as TextColumnReader).adopt(part.columns[j], part));
    this.count += part.rows;
    this.#lines.add(part);
    return stillSuit.every(Boolean) && this.#isWorthSharing;
  }

  unshare(): void {
    for (const reader of this.readers) (reader as TextColumnReader).unshare();
  }

  /** Hands over the rows as typed columns. */
  take(decisions: readonly Decision[]): Field[] {
    const lines = this.#lines;
    this.#lines = new LineMap();
    this.count = 0;
    return this.readers.map((reader, j) => ({
      attribute: decisions[j].attribute,
      column: reader instanceof TypedColumnReader ? reader.take() : reader.take(decisions[j] as Reading, lines),
    }));
  }
}

/** The parts of a column's notation that are set, or undefined if none is. */
function notationOf({ notation }: Decision, { column, context }: Assignment): Notation | undefined {
  const missing = context.missing.size > 0 ? [...context.missing] : undefined;
  const all = { ...notation, unit: notation?.unit ?? column.unit, missing };
  if (column.holds !== "text") all.decimal = all.isDecimalAssumed = undefined;
  const set = Object.entries(all).filter(([, value]) => value !== undefined);
  return set.length > 0 ? Object.fromEntries(set) : undefined;
}

/** A pass over a table whose types are known, for a stream. */
export interface ReadingPass {
  /** The rows added since the last `take`. */
  readonly rows: number;
  add(block: Block): void;
  take(): DatasetParts;
}

/**
 * Reads a source in one pass, or in two where late rows change what a column is:
 * `do { add each block } while (!endPass())`. The rows then come from `take`, or a stream's from `newPass`.
 */
export class TableReader {
  readonly #source: Source;
  readonly #options: ReadOptions;
  readonly #holdsCells: boolean;
  readonly #all: HeldRows;
  #current: HeldRows;
  #totalRows = 0;
  #decisions: readonly Decision[] = [];
  #description: Omit<DatasetParts, "fields" | "rows"> | undefined;

  /** Without `holdsCells`, it only judges, in memory that does not grow with the rows. */
  constructor(source: Source, options: ReadOptions, space: CellSpace, holdsCells: boolean) {
    this.#source = source;
    this.#options = options;
    this.#holdsCells = holdsCells;
    const readers = assignColumns(source, options).map((assignment) => columnReader(assignment, space, holdsCells));
    this.#all = new HeldRows(readers, holdsCells);
    this.#current = this.#all;
  }

  /** The places in the source of the columns that this pass needs. */
  get wanted(): number[] {
    return this.#current.readers.map(({ assignment }) => assignment.place);
  }

  /** For the first pass over a text file whose cells are held. */
  get sharing(): RowSharing | undefined {
    return this.#holdsCells && this.#current === this.#all ? this.#all : undefined;
  }

  /** With a reporter, for a block so long that each column takes a while. */
  add(block: Block, reporter?: Reporter): void {
    this.#current.add(block, reporter);
  }

  /** Judges the columns and returns true, or returns false if some of them have to be read again. */
  endPass(): boolean {
    const inDoubt = this.#current.readers.filter((reader) =>
      reader instanceof TextColumnReader && reader.restartIfInDoubt()
    );
    this.#totalRows = this.#all.count;
    this.#current = inDoubt.length > 0 ? new HeldRows(inDoubt, false) : this.#all;
    if (inDoubt.length > 0) return false;
    const { dateFormat } = this.#options;
    this.#decisions = judgeTable(this.#all.readers, typeof dateFormat === "string" ? dateFormat : undefined);
    return true;
  }

  /** Tells the user of what was judged but is not certain. */
  reportDoubts(reporter: Reporter): void {
    for (const { warning } of this.#decisions) if (warning) reporter.warn("doubtful type", warning);
  }

  /** The whole table. */
  take(): DatasetParts {
    return this.#partsOf(this.#all);
  }

  /** A pass that reads the rows again. The first `take` of all should have enough rows to show identifiers. */
  newPass(space: CellSpace): ReadingPass {
    const readers = this.#all.readers.map((reader, j) =>
      reader instanceof TypedColumnReader
        ? new TypedColumnReader(reader.assignment, true)
        : new TextColumnReader(reader.assignment, space, true, reader.storageFor(this.#decisions[j] as Reading))
    );
    const rows = new HeldRows(readers, true);
    return {
      get rows(): number {
        return rows.count;
      },
      add: (block) => rows.add(block),
      take: () => this.#partsOf(rows),
    };
  }

  #partsOf(held: HeldRows): DatasetParts {
    const rows = held.count;
    const all = held.take(this.#decisions);
    const isVoid = (j: number): boolean =>
      held.readers[j].assignment.column.isSpare === true && this.#decisions[j].leftOut === EMPTY;
    const fields = all.filter((_, j) => !held.readers[j].assignment.isCopy && !isVoid(j));
    const copies = all.filter((_, j) => held.readers[j].assignment.isCopy);
    this.#description ??= this.#describe(all, rows);
    return { ...this.#description, fields, rows, copies };
  }

  #describe(fields: readonly Field[], rows: number): Omit<DatasetParts, "fields" | "rows"> {
    const { name, origin, columns } = this.#source;
    const notations = new Map<string, Notation>();
    const leftOut = new Map<string, string>();
    let target: string | undefined;
    this.#all.readers.forEach(({ assignment }, j) => {
      const { column, context, place, isChosen, isCopy } = assignment;
      const decision = this.#decisions[j];
      const notation = notationOf(decision, assignment);
      if (isCopy) return;
      if (notation) notations.set(column.name, notation);
      if (context.isClass) target = column.name;
      if (isChosen || context.isClass) return;
      const where = { rows, totalRows: this.#totalRows, place, columns: columns.length, origin };
      const isText = decision.attribute.type === "string";
      const reason = column.leftOut ?? decision.leftOut ?? (isText ? undefined : identifierReason(fields[j], where));
      if (reason && (this.#totalRows > 0 || reason !== EMPTY)) leftOut.set(column.name, reason);
    });
    const columnNotes = this.#decisions.flatMap(({ note }) => note ?? []);
    return {
      name,
      target,
      notations,
      leftOut,
      notes: [...this.#source.notes(), ...numberNotes(this.#decisions), ...columnNotes],
    };
  }
}
