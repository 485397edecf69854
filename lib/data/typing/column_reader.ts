// One column on its way from a source to a Dataset. It chooses how to hold the cells, which changes only the speed.
import { ContentError } from "../../core/errors.ts";
import { checkLimit, LIMITS } from "../../core/limits.ts";
import { blocksOf } from "../../core/row_blocks.ts";
import { quote } from "../../core/text.ts";
import type { DenseColumn } from "../columns.ts";
import { DAY_MS } from "../notation/dates.ts";
import { areSentences } from "./as_labels.ts";
import { withoutMissing } from "./as_numbers.ts";
import type { Assignment } from "./assignments.ts";
import type { CellSpace, StagedCells } from "./cell_space.ts";
import type { ColumnPart, ColumnTarget, TablePart } from "./column_part.ts";
import { shapesSuffice } from "./kinds.ts";
import type { Converter, Lines, Reading } from "./reading.ts";
import type { Block } from "./source.ts";
import type { Spelling } from "./spelling.ts";
import { type Storage, TextColumn } from "./text_column.ts";

/** Numbers and dates have fewer shapes than this. */
const MOST_SHAPES = 4096;
/** At this many distinct texts, a column is checked for sentences. */
const SENTENCE_CHECK = 256;
/** This many distinct texts, with under one repeat in a hundred, are no labels. */
const MOST_UNIQUE = 2 ** 15;
const STRINGS_AT_ONCE = 2 ** 13;

/** A column of numbers or dates from a source that has such types. */
export class TypedColumnReader {
  readonly assignment: Assignment;
  hasValues = false;
  readonly #holdsCells: boolean;
  #pieces: Float64Array[] = [];

  constructor(assignment: Assignment, holdsCells: boolean) {
    this.assignment = assignment;
    this.#holdsCells = holdsCells;
  }

  add(block: Block): void {
    const cells = block.cellsOf(this.assignment.place) as Float64Array;
    this.hasValues ||= cells.some((cell) => !Number.isNaN(cell));
    if (this.#holdsCells) this.#pieces.push(cells);
  }

  /** Milliseconds are not years, days or seconds, so a number cannot become a date, nor a date a number. */
  checkType(): void {
    const { column: { name, holds }, context: { type = holds } } = this.assignment;
    if (type === holds || !this.hasValues) return;
    throw new ContentError(`Column ${quote(name)} should be of type ${type}, but is of type ${holds}.`);
  }

  take(): DenseColumn {
    const pieces = this.#pieces.splice(0);
    const column = pieces.length === 1
      ? pieces[0]
      : new Float64Array(pieces.reduce((total, { length }) => total + length, 0));
    if (pieces.length > 1) pieces.reduce((at, piece) => (column.set(piece, at), at + piece.length), 0);
    return withoutMissing(column, this.assignment.context.missing);
  }
}

function dateText(time: number): string {
  const iso = new Date(time).toISOString();
  return time % DAY_MS === 0 ? iso.slice(0, iso.indexOf("T")) : iso;
}

/** A column that is text, or is wanted as text. */
export class TextColumnReader {
  readonly assignment: Assignment;
  readonly #space: CellSpace;
  readonly #holdsCells: boolean;
  /** Whether the storage is for this reader to choose. It is not once the column has been judged. */
  readonly #adapts: boolean;
  #cells: TextColumn;
  #isGivenUp = false;
  #isCheckedForSentences = false;
  #convert: Converter | undefined;

  constructor(assignment: Assignment, space: CellSpace, holdsCells: boolean, storage?: Storage) {
    const { type, isClass } = assignment.context;
    const first = type === "string" ? "list" : type === "nominal" || isClass ? "texts" : "shapes";
    this.assignment = assignment;
    this.#space = space;
    this.#holdsCells = holdsCells;
    this.#adapts = storage === undefined;
    this.#cells = new TextColumn(space, storage ?? first, holdsCells);
  }

  get storage(): Storage {
    return this.#cells.storage;
  }

  get evidence(): readonly Spelling[] {
    return this.#cells.evidence;
  }

  add(block: Block): void {
    if (this.#isGivenUp) return;
    const cells = block.cellsOf(this.assignment.place);
    if ("column" in cells) return this.#addStaged(cells, block.expectedRows);
    if ("codes" in cells) {
      for (const [from, to] of blocksOf(cells.codes.length, 1, STRINGS_AT_ONCE)) {
        this.#addStaged(this.#space.stageCoded(cells, from, to, block.lineOf(from)), block.expectedRows);
      }
      return;
    }
    const spell = this.assignment.column.holds === "date" ? dateText : String;
    for (let first = 0; first < cells.length; first += STRINGS_AT_ONCE) {
      const piece = cells.slice(first, first + STRINGS_AT_ONCE);
      const texts = piece instanceof Float64Array
        ? Array.from(piece, (cell) => Number.isNaN(cell) ? null : spell(cell))
        : piece;
      const line = block.lineOf(first);
      this.#addStaged(this.#space.stage(texts, (row) => line + row), block.expectedRows);
    }
  }

  #addStaged(cells: StagedCells, expectedRows: number): void {
    const isFirst = this.#cells.length === 0;
    this.#cells.add(cells, expectedRows);
    if (!this.#adapts) return;
    if (this.storage === "shapes" && isFirst && !shapesSuffice(this.evidence, this.assignment.context)) {
      this.#restartByTexts();
      this.#cells.add(cells, expectedRows);
    }
    this.#adapt();
  }

  #adapt(): void {
    const mayMerge = this.#cells.hasVastIntegers && !this.assignment.context.type;
    if (this.storage === "shapes") this.#isGivenUp = mayMerge || this.#cells.distinct > MOST_SHAPES;
    if (this.storage === "texts" && this.#repeatsTooSeldom()) this.#cells.switchToList();
  }

  /** About how many spellings each part would have. */
  get partCost(): number {
    return this.#isGivenUp ? Infinity : this.storage === "list" ? 0 : this.#cells.distinct;
  }

  share(room: number): ColumnTarget {
    return { place: this.assignment.place, ...this.#cells.share(room) };
  }

  /** Returns whether the column is still held as it was. */
  adopt(part: ColumnPart, rows: TablePart): boolean {
    const { storage } = this;
    const isInPlace = this.#cells.adopt(part, rows);
    this.#adapt();
    return isInPlace && storage === this.storage && !this.#isGivenUp;
  }

  unshare(): void {
    this.#cells.unshare();
  }

  #restartByTexts(): void {
    this.#cells = new TextColumn(this.#space, "texts", this.#holdsCells);
    this.#isGivenUp = false;
  }

  /** Whether it is already certain that the column will not be labels. */
  #repeatsTooSeldom(): boolean {
    const { distinct, length } = this.#cells;
    const { name, type, isClass } = this.assignment.context;
    if (type === "nominal") {
      checkLimit("labels per column", distinct - 1, `Column ${quote(name)}`); // One spelling may be that of missing.
      return false;
    }
    if (distinct >= SENTENCE_CHECK && !this.#isCheckedForSentences && !isClass) {
      this.#isCheckedForSentences = true;
      if (areSentences(this.#cells.spellings)) return true;
    }
    return (distinct >= MOST_UNIQUE && distinct >= 0.99 * length) || distinct > LIMITS["labels per column"];
  }

  /** After a pass: if later rows showed that shapes are not enough, starts again by texts and returns true. */
  restartIfInDoubt(): boolean {
    if (this.storage !== "shapes") return false;
    const { evidence } = this;
    const isSettled = !this.#isGivenUp &&
      (!evidence.some(({ isShape }) => isShape) || shapesSuffice(evidence, this.assignment.context));
    if (!isSettled) this.#restartByTexts();
    return !isSettled;
  }

  /** The storage in which a stream's later passes should hold the column. */
  storageFor({ attribute: { type } }: Reading): Storage {
    return type === "string" ? "list" : type === "nominal" ? "texts" : this.storage;
  }

  take(reading: Reading, lines: Lines): DenseColumn {
    return (this.#convert ??= reading.converter())(this.#cells.take(), this.#cells.spellings, lines);
  }
}

export type ColumnReader = TypedColumnReader | TextColumnReader;

/** Numbers and dates go through text where labels are or may be wanted of them. */
export function columnReader(assignment: Assignment, space: CellSpace, holdsCells: boolean): ColumnReader {
  const { column: { holds }, context: { type, isClass } } = assignment;
  const isTyped = holds === "numeric" || holds === "date";
  const wantsText = type === "nominal" || type === "string" || (isClass && !type && holds === "numeric");
  return isTyped && !wantsText
    ? new TypedColumnReader(assignment, holdsCells)
    : new TextColumnReader(assignment, space, holdsCells);
}
