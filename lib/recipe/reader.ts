// Applying a recipe to tables, and noticing where they differ from the training data.
import { ClasslabError } from "../core/errors.ts";
import type { Reporter } from "../core/reporter.ts";
import { counted, listOf, quote } from "../core/text.ts";
import { type Codes, type Column, dense, type Field, hasValue, isThin, newCodes, newColumn } from "../data/columns.ts";
import { textCells } from "../data/labels.ts";
import { matchFields } from "../data/match_fields.ts";
import type { DatasetParts } from "../data/parts.ts";
import { recode, sameLabels } from "../data/recode.ts";
import { reconcile } from "../data/reconcile.ts";
import { derivedFields } from "../derive/evaluate.ts";
import { valueTypeOf } from "../derive/expression.ts";
import { range } from "../math/vectors.ts";
import { labelParser } from "../schema/apply/labels.ts";
import type { Attribute, AttributeType } from "../schema/attribute.ts";
import type { Notation } from "../schema/notation/notation.ts";
import type { Batch, Input } from "./batch.ts";
import { type DriftOptions, DriftWatch } from "./drift.ts";
import { featureNames, kindOf, namesRead, type Recipe } from "./recipe.ts";
import type { RawColumns, RecipeStep } from "./step.ts";

/** As much of a table as a recipe reads. */
export type Columns = Pick<DatasetParts, "fields" | "rows" | "weights" | "notations">;

/** Reads a column as another type, by the way in which the training data wrote it. */
export type Convert = (field: Field, rows: number, type: AttributeType, trained: Notation, reporter: Reporter) => Field;

export interface ReaderOptions extends DriftOptions {
  /** Whether the rows are training rows, whose new words and values are yet to be learnt. */
  readonly isTraining?: boolean;
}

/** A column is called blank only if so many gaps in a row would have had less than this chance in training. */
const BLANK_BY_CHANCE = 1e-3;
const MOST_LABELS_NAMED = 5;

/**
 * Reads the chunks of one table. What there is to say of them all is said by `finish`.
 * @internal
 */
export class RecipeReader {
  readonly recipe: Recipe;
  readonly drift: DriftWatch;
  readonly #convert: Convert;
  readonly #reporter: Reporter;
  readonly #isTraining: boolean;
  #rows = 0;
  /** By column, how often each label came that training never saw. */
  readonly #unknownLabels = new Map<string, Map<string, number>>();
  /** The columns of this chunk that have such labels, with a code for them after that of missing. */
  readonly #withUnknown = new Map<string, Codes>();
  /** The columns that have had no value so far, with the share of the training rows that lacked them. */
  readonly #blank = new Map<string, number>();

  constructor(recipe: Recipe, convert: Convert, reporter: Reporter, options: ReaderOptions = {}) {
    this.recipe = recipe;
    this.#convert = convert;
    this.#reporter = reporter;
    this.#isTraining = options.isTraining ?? false;
    this.drift = new DriftWatch(recipe, options);
  }

  /** A table with the recipe's derived columns in front, in place of any of its own that have their names. */
  withDerived<T extends Columns>(table: T): T {
    const { derivation } = this.recipe;
    if (!derivation) return table;
    const names = namesRead(this.recipe);
    const found = new Map(this.#findFields(table, names).map((field, j) => [names[j], field]));
    const derived = derivedFields(
      derivation,
      (input) => this.#inputCells(found.get(input.name), input, table),
      table.rows,
    );
    const made = new Set(derivation.columns.map(({ name }) => name));
    return {
      ...table,
      fields: [...derived, ...table.fields.filter(({ attribute }) => !made.has(attribute.name))],
      notations: new Map([...table.notations ?? []].filter(([name]) => !made.has(name))),
    };
  }

  /** What an expression reads. A known label has its spelling from training, and a new one stays as it is. */
  #inputCells(
    field: Field | undefined,
    { name, type, values = [] }: Attribute,
    table: Columns,
  ): Float64Array | (string | null)[] {
    const { rows, notations } = table;
    if (valueTypeOf(type) !== "text") return dense(this.#cellsOf(field, name, { names: [name], type }, table), rows);
    if (!field) return [];
    const trained = this.recipe.notations.get(name) ?? {};
    if (type === "string") {
      const textOf = labelParser([], trained);
      return textCells(field, rows).map((text) => textOf(text ?? ""));
    }
    const { codes, unknown } = recode(field, rows, values, trained, notations?.get(field.attribute.name));
    const labels = [...values, ...unknown];
    return range(rows).map((row) => labels[codes[row]] ?? null);
  }

  read(given: Columns): Batch {
    const table = this.withDerived(given);
    const { rows, weights } = table;
    const { steps } = this.recipe;
    const fields = this.#findFields(table, featureNames(this.recipe));
    let next = 0;
    const columns = steps.map((step) => {
      const raw = kindOf(step).reads(step);
      const own = raw.names.map((name) => this.#cellsOf(fields[next++], name, raw, table));
      if (!this.#isTraining) own.forEach((column, i) => this.#noteIfBlank(raw.names[i], column, rows, raw, step));
      return own;
    });
    if (!this.#isTraining && rows > 0) {
      const watched = steps.map((step, j) =>
        step.form === "bag" ? undefined : this.#withUnknown.get(step.name) ?? columns[j][0]
      );
      this.drift.add(watched, rows, weights);
    }
    this.#withUnknown.clear();
    this.#rows += rows;
    const inputs: Input[] = [];
    const context = { rows, isTraining: this.#isTraining, reporter: this.#reporter, steps, inputs };
    steps.forEach((step, j) => inputs.push(kindOf(step).apply(step, columns[j], context)));
    return { rows, inputs, weights };
  }

  #findFields({ fields, rows }: Columns, names: readonly string[]): (Field | undefined)[] {
    const matched = matchFields(names, fields);
    if (rows === 0 || !matched.includes(undefined)) return matched;
    const lacking = names.filter((_, j) => !matched[j]);
    throw new ClasslabError(
      `The data lacks ${counted(lacking.length, "column")} that the model was trained on: ${listOf(lacking)}. ` +
        `Give every column, with null or ? where a value is missing.`,
    );
  }

  /** A column in the type and the labels that it had in training. Only a table without rows may lack its field. */
  #cellsOf(field: Field | undefined, name: string, { type, labels }: RawColumns, { rows, notations }: Columns): Column {
    if (!field) return newColumn({ name, type, values: labels } as Attribute, 0);
    const trained = this.recipe.notations.size > 0 ? this.recipe.notations.get(name) : undefined;
    const own = notations?.size ? notations.get(field.attribute.name) : undefined;
    return labels
      ? this.#codes(field, rows, name, labels, trained, own)
      : this.#values(field, rows, name, type, trained, own);
  }

  #noteIfBlank(name: string, column: Column, rows: number, { labels }: RawColumns, { missingShare }: RecipeStep): void {
    const wasBlank = this.#rows === 0 || this.#blank.has(name);
    if (wasBlank && !hasValue(column, rows, labels?.length)) this.#blank.set(name, missingShare);
    else if (this.#blank.size > 0) this.#blank.delete(name);
  }

  #values(field: Field, rows: number, name: string, type: AttributeType, trained?: Notation, own?: Notation): Column {
    let { column } = field;
    if (field.attribute.type !== type) {
      // A column that was taken for boxes here was not in training, so its blanks are missing.
      const missing = own?.blank === undefined ? trained?.missing : [own.blank, ...trained?.missing ?? []];
      column = this.#convert(field, rows, type, { ...trained, missing }, this.#reporter).column;
    }
    return type !== "string" && (own || trained) ? reconcile(name, column, own, trained) : column;
  }

  /** A label that training never saw becomes missing. */
  #codes(
    field: Field,
    rows: number,
    name: string,
    known: readonly string[],
    trained?: Notation,
    own?: Notation,
  ): Column {
    if (isThin(field.column, rows) && sameLabels(field.attribute.values, known)) return field.column;
    const { codes, unknown } = recode(field, rows, known, trained, own);
    if (unknown.length === 0) return codes;
    const times = this.#unknownLabels.get(name) ?? new Map<string, number>();
    this.#unknownLabels.set(name, times);
    const cells = newCodes(known.length, rows);
    const withUnknown = newCodes(known.length + 1, rows);
    codes.forEach((code, row) => {
      const label = unknown[code - known.length];
      if (label !== undefined) times.set(label, (times.get(label) ?? 0) + 1);
      cells[row] = Math.min(code, known.length);
      withUnknown[row] = label === undefined ? cells[row] : known.length + 1;
    });
    this.#withUnknown.set(name, withUnknown);
    return cells;
  }

  /** Warns of drift, of labels that training never saw, and of columns that had no value at all. */
  finish(): void {
    this.drift.report(this.#reporter, (name) => this.#blank.has(name));
    for (const [name, times] of this.#unknownLabels) {
      const named = [...times].slice(0, MOST_LABELS_NAMED);
      const list = named.map(([label, count]) => `${quote(label)} (${counted(count, "time")})`).join(", ");
      const others = times.size > named.length ? ` and ${counted(times.size - named.length, "other value")}` : "";
      const message = `Column ${quote(name)} has ${list}${others}, not seen in training and treated as missing.`;
      this.#reporter.warn("unknown labels", message);
    }
    const blank = [...this.#blank]
      .filter(([name, missingShare]) => missingShare ** this.#rows < BLANK_BY_CHANCE && !this.#unknownLabels.has(name))
      .map(([name]) => name);
    if (this.#rows < 2 || blank.length === 0) return;
    const subject = blank.length === 1 ? `Column ${listOf(blank)} is` : `Columns ${listOf(blank)} are`;
    this.#reporter.warn(
      "blank column",
      `${subject} blank in all ${counted(this.#rows, "row")}, unlike in training. Every prediction is made without ` +
        `that evidence, so check how the table was made.`,
    );
  }

  /** Reads a table that has no more chunks. */
  readWhole(table: Columns): Batch {
    const batch = this.read(table);
    this.finish();
    return batch;
  }
}
