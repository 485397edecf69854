// The reader of a column of text (column_reader.ts has the steps). A string for each of a million cells would be slow,
// so it holds them in whichever of three ways suits what it has seen so far:
//
//   "shapes"       "$1,250" is the code of its shape, "$9,999", and its digits, 1250     numbers and dates
//   "dictionary"   each cell is the code of its text                                    labels
//   "strings"      each cell is a string                                                texts that seldom repeat
//
// It can move down that list, and never up. Shapes lose the texts, so leaving them takes another pass over the source,
// unless the first block shows it. The way changes only the time taken, never the result.
import { checkLimit, LIMITS } from "../../core/limits.ts";
import { blocksOf } from "../../core/row_blocks.ts";
import { quote } from "../../core/text.ts";
import { kindOfName } from "../../schema/judge/identifiers.ts";
import { needsTexts } from "../../schema/judge/judge.ts";
import { shapesSuffice } from "../../schema/judge/kinds.ts";
import { areSentences } from "../../schema/judge/labels.ts";
import { dateText } from "../../schema/notation/dates.ts";
import type { Question } from "../../schema/questions.ts";
import type { ColumnSchema } from "../../schema/schema.ts";
import type { ColumnSurvey } from "../../schema/survey.ts";
import type { DenseColumn } from "../columns.ts";
import { codedTexts } from "../source_column.ts";
import { type CellSpace, ROW_WORDS, type StagedCells } from "./cell_space.ts";
import type { ColumnPart, ColumnTarget, TablePart } from "./column_part.ts";
import type { ColumnPlan } from "./column_plan.ts";
import { CellConverter, type LineOf, type ShapedCells } from "./convert_cells.ts";
import { DigitSurvey } from "./digit_survey.ts";
import type { Block } from "./source.ts";
import { type Storage, TextColumn } from "./text_column.ts";

/** Numbers and dates have fewer shapes than this. */
const MOST_SHAPES = 4096;
/** At this many distinct texts, a column is checked for sentences. */
const TEXTS_BEFORE_SENTENCE_CHECK = 256;
/** A column with this many distinct texts, which are this share of its cells, is no labels. */
const UNIQUE = { texts: 2 ** 15, share: 0.99 };
/** Strings are copied into the kernels' memory this many at a time. */
const STRINGS_AT_ONCE = 2 ** 13;

export interface TextReading {
  /** The way to start with. */
  readonly storage: Storage;
  readonly holdsCells: boolean;
  /** Once the column has been judged, there is nothing to survey, and the storage is settled. */
  readonly isSurveying: boolean;
}

export class TextColumnReader {
  readonly plan: ColumnPlan;
  readonly #space: CellSpace;
  readonly #holdsCells: boolean;
  readonly #isSurveying: boolean;
  #cells: TextColumn;
  /** What the digits show, such as a day above 12. Cells that are not held must be surveyed as they pass. */
  #digitSurvey: DigitSurvey | undefined;
  /** Whether shapes have turned out not to do, so that the rest of this pass would be wasted. */
  #needsAnotherPass = false;
  #isCheckedForSentences = false;
  #converter: CellConverter | undefined;

  constructor(plan: ColumnPlan, space: CellSpace, { storage, holdsCells, isSurveying }: TextReading) {
    this.plan = plan;
    this.#space = space;
    this.#holdsCells = holdsCells;
    this.#isSurveying = isSurveying;
    this.#cells = new TextColumn(space, storage, holdsCells);
  }

  get storage(): Storage {
    return this.#cells.storage;
  }

  get questions(): readonly Question[] {
    return this.#converter?.questions ?? [];
  }

  add(block: Block): void {
    if (this.#needsAnotherPass) return;
    for (const cells of this.#staged(block)) this.#addStaged(cells, block.expectedRows);
  }

  /** The block's cells as text in the kernels' memory, where those of a CSV file already are. */
  *#staged(block: Block): Generator<StagedCells> {
    const { place, column: { holds, quotesLabels } } = this.plan;
    const given = block.cellsOf(place);
    if ("column" in given) {
      // R quotes every label, so there a bare NA is missing.
      if (quotesLabels) this.#space.kernels.emptyBareNa(given.rows, given.column, given.count);
      return yield given;
    }
    const cells = given instanceof Float64Array ? codedTexts(given, holds === "date" ? dateText : String) : given;
    const length = "codes" in cells ? cells.codes.length : cells.length;
    for (const [from, to] of blocksOf(length, 1, STRINGS_AT_ONCE)) {
      const lineOf = (row: number): number => block.lineOf(from + row);
      if ("codes" in cells) yield this.#space.stageCoded(cells, from, to, lineOf);
      else yield this.#space.stage(cells.slice(from, to), lineOf);
    }
  }

  #addStaged(cells: StagedCells, expectedRows: number): void {
    const isFirstBlock = this.#cells.length === 0;
    const shaped = this.#cells.add(cells, expectedRows);
    if (!this.#isSurveying) return;
    if (shaped && !this.#holdsCells) this.#surveyDigits(shaped, cells, expectedRows);
    if (shaped && isFirstBlock && this.#looksLikeLabels(shaped)) {
      this.#cells = new TextColumn(this.#space, "dictionary", this.#holdsCells);
      this.#cells.add(cells, expectedRows);
    }
    this.#reviewStorage();
  }

  #surveyDigits(shaped: ShapedCells, cells: StagedCells, expectedRows: number): void {
    const lineOf = (row: number): number => this.#space.words[cells.rows / 4 + ROW_WORDS * row + 1];
    this.#digitSurvey ??= new DigitSurvey(this.plan.context, expectedRows);
    this.#digitSurvey.add(shaped, this.#cells.spellings, lineOf);
  }

  /** A forecast from the first block, which spares most columns of labels or codes a second pass. */
  #looksLikeLabels({ digits }: ShapedCells): boolean {
    const { context } = this.plan;
    if (!shapesSuffice(this.#cells.counted, context)) return true;
    const nameKind = context.type ? undefined : kindOfName(context.name);
    const isNamedAsCode = nameKind === "id" || nameKind === "code";
    return isNamedAsCode && new Set(digits).size < digits.length / 2;
  }

  /** Moves on to the next way of holding the cells, if this one no longer suits them. */
  #reviewStorage(): void {
    if (this.storage === "shapes") {
      // Two integers past 2^53 may be the same as numbers, and so must be told apart as texts.
      const mayMerge = this.#cells.hasUnsafeIntegers && !this.plan.context.type;
      this.#needsAnotherPass = mayMerge || this.#cells.distinct > MOST_SHAPES;
    }
    if (this.storage === "dictionary" && this.#isFreeText()) this.#cells.switchToStrings();
  }

  /** Whether it is already plain that the column will not be labels. */
  #isFreeText(): boolean {
    const { distinct, length } = this.#cells;
    const { column: { holds }, context: { name, type = holds, isClass } } = this.plan;
    if (type === "nominal" || type === "labels") {
      checkLimit("labels per column", distinct - 1, `Column ${quote(name)}`); // One spelling may be that of missing.
      return false;
    }
    if (distinct >= TEXTS_BEFORE_SENTENCE_CHECK && !this.#isCheckedForSentences && !isClass) {
      this.#isCheckedForSentences = true;
      if (areSentences(this.#cells.spellings)) return true;
    }
    const seldomRepeats = distinct >= UNIQUE.texts && distinct >= UNIQUE.share * length;
    return seldomRepeats || distinct > LIMITS["labels per column"];
  }

  survey(rows: number, lineOf: LineOf): ColumnSurvey | undefined {
    if (this.#needsAnotherPass) return undefined;
    const { column: { holds, unit, leftOut }, context } = this.plan;
    const spellings = this.#cells.counted;
    if (this.storage === "dictionary") return { holds, unit, leftOut, spellings };
    // Strings are not counted, so the spellings are those from before the switch, and all cells are taken to differ.
    if (this.storage === "strings") return { holds, unit, leftOut, spellings, distinct: rows };

    const digits = this.#digitSurvey ?? new DigitSurvey(context, rows);
    if (this.#holdsCells) digits.add(this.#cells.shaped, spellings, lineOf);
    const survey = { holds, unit, leftOut, spellings: [...spellings, ...digits.examples], whole: digits.whole };
    return needsTexts({ survey, context }, rows) ? undefined : survey;
  }

  take(schema: ColumnSchema, lineOf: LineOf): DenseColumn {
    const { context, use } = this.plan;
    this.#converter ??= new CellConverter(schema, context, use === "copy");
    return this.#converter.convert(this.#cells.take(), this.#cells.spellings, lineOf);
  }

  // Workers read parts of a large file straight into this column's arrays (column_part.ts).

  /** About how many spellings each part would have to send back. */
  get spellingsPerPart(): number {
    if (this.#needsAnotherPass) return Infinity;
    return this.storage === "strings" ? 0 : this.#cells.distinct;
  }

  /** Makes room for so many cells in all, in shared memory. */
  share(room: number): ColumnTarget {
    const { place, column: { quotesLabels } } = this.plan;
    return { place, quotesLabels, ...this.#cells.share(room) };
  }

  /** Takes over a part. Returns whether the column is still held as it was, so that workers may go on writing. */
  adopt(part: ColumnPart, rows: TablePart): boolean {
    const { storage } = this;
    const isInPlace = this.#cells.adopt(part, rows);
    this.#reviewStorage();
    return isInPlace && storage === this.storage && !this.#needsAnotherPass;
  }

  unshare(): void {
    this.#cells.unshare();
  }
}
