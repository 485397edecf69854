// From tables to the batches that a pass sees.
import { ClasslabError } from "../core/errors.ts";
import { silentReporter } from "../core/job.ts";
import type { Reporter } from "../core/reporter.ts";
import type { Task } from "../core/task.ts";
import { counted, grouped, listOf, quote } from "../core/text.ts";
import { type Codes, type Field, gather } from "../data/columns.ts";
import { convertField } from "../data/convert.ts";
import { Dataset, takeRows } from "../data/dataset.ts";
import { matchFields } from "../data/match_fields.ts";
import { recode } from "../data/recode.ts";
import { eachChunk, type Rows } from "../data/rows.ts";
import { leftOutNote } from "../data/summary.ts";
import { DROPPED } from "../data/unused_columns.ts";
import { indicesWhere } from "../math/vectors.ts";
import type { TrainingBatch } from "../recipe/batch.ts";
import { RecipeReader } from "../recipe/reader.ts";
import { namesRead, type Recipe, startSteps } from "../recipe/recipe.ts";
import type { RecipeOptions } from "../recipe/step.ts";
import type { Attribute } from "../schema/attribute.ts";

/** A recipe that can read this data's columns, all but the class and those that are left out. */
export function startRecipe(data: Dataset, options: RecipeOptions, reporter: Reporter): Recipe {
  if (data.parts.fields.length === 0) throw new ClasslabError("There are no rows to train on.");
  const { name: target, values: classes } = data.Y.field.attribute;
  const leftOut = new Map(data.leftOut);
  leftOut.delete(target);
  const attributes: Attribute[] = [];
  for (const { attribute } of data.parts.fields) {
    const reason = leftOut.size > 0 && leftOut.get(attribute.name);
    if (!reason && attribute.name !== target) attributes.push(attribute);
    if (reason && reason !== DROPPED) reporter.warn("column left out", leftOutNote(attribute.name, reason));
  }
  const used = data.notations.size > 0 ? new Set([target, ...attributes.map(({ name }) => name)]) : undefined;
  const notations = new Map([...data.notations].filter(([name]) => used!.has(name)));
  return { steps: startSteps(attributes, options), target, classes, notations };
}

/** The column of a table that is named as the class column was in training. */
export function findClasses(recipe: Recipe, data: Dataset): Field {
  const { fields } = data.parts;
  const field = fields.findLast(({ attribute }) => attribute.name === recipe.target) ??
    matchFields([recipe.target, ...namesRead(recipe)], fields)[0];
  if (field) return field;
  throw new ClasslabError(`The data lacks the class column ${quote(recipe.target)}.`);
}

/** A table's classes as codes of the model's, and those that the model does not have. */
export function recodeClasses(recipe: Recipe, data: Dataset): { codes: Codes; unknown: string[] } {
  const field = findClasses(recipe, data);
  const own = data.notations.get(field.attribute.name);
  return recode(field, data.length, recipe.classes, recipe.notations.get(recipe.target), own);
}

export function warnOfRowsLeftOut(rows: number, reporter: Reporter): void {
  if (rows > 0) reporter.warn("rows without a class", `Left out of training: ${counted(rows, "row")} without a class.`);
}

/** The rows that have a class and a weight, read by a recipe. Its vocabularies grow during the first pass. */
export class TrainingRows {
  readonly recipe: Recipe;
  readonly #rows: Rows;
  readonly #reporter: Reporter;
  #passes = 0;
  #rowsPerPass: number | undefined;
  /** A table is read once, and a stream for each pass. */
  #whole: TrainingBatch | undefined;

  constructor(rows: Rows, recipe: Recipe, reporter: Reporter) {
    this.recipe = recipe;
    this.#rows = rows;
    this.#reporter = reporter;
  }

  /** One pass, of at least one batch. */
  *eachBatch(visit: (batch: TrainingBatch) => void): Task<void> {
    if (this.#whole) return visit(this.#whole);
    const isFirst = this.#passes++ === 0;
    // What there is to say of the rows is said in the first pass.
    const reader = new RecipeReader(this.recipe, convertField, isFirst ? this.#reporter : silentReporter(), {
      isTraining: isFirst,
    });
    let unlabelled = 0;
    let rows = 0;
    let last: TrainingBatch | undefined;
    yield* eachChunk(this.#rows, (chunk, first) => {
      if (first > 0) this.#reporter.progress(`pass ${this.#passes}, ${counted(first, "row")}`);
      const usable = this.#usableRows(chunk);
      rows += chunk.length;
      unlabelled += usable.unlabelled;
      last = { ...reader.read(usable.data.parts), classes: usable.classes };
      visit(last);
    });
    this.#checkSameRows(rows);
    if (!last) visit({ ...reader.read({ fields: [], rows: 0 }), classes: new Uint8Array(0) });
    if (this.#rows instanceof Dataset) this.#whole = last;
    reader.finish();
    warnOfRowsLeftOut(unlabelled, this.#reporter);
  }

  #checkSameRows(rows: number): void {
    this.#rowsPerPass ??= rows;
    if (rows === this.#rowsPerPass) return;
    throw new ClasslabError(
      `The stream gave ${counted(this.#rowsPerPass, "row")} at first, and then ${grouped(rows)}. It must give the ` +
        `same rows each time that it is read.`,
    );
  }

  #usableRows(data: Dataset): { data: Dataset; classes: Codes; unlabelled: number } {
    const { codes, unknown } = recodeClasses(this.recipe, data);
    if (unknown.length > 0 && this.recipe.classes.length === 0) {
      throw new ClasslabError(
        `A stream's classes must be known before its rows, and its class column ${quote(this.recipe.target)} has no ` +
          `labels. Declare it as nominal, or read the file whole.`,
      );
    }
    if (unknown.length > 0) {
      throw new ClasslabError(
        `The model has no class ${listOf(unknown)}. Declare every class from the start, or train anew.`,
      );
    }
    const { rows, weights } = data.parts;
    const none = this.recipe.classes.length;
    if (!codes.includes(none) && !weights?.includes(0)) return { data, classes: codes, unlabelled: 0 };
    const kept = indicesWhere(rows, (row) => codes[row] !== none && weights?.[row] !== 0);
    const unlabelled = indicesWhere(rows, (row) => codes[row] === none).length;
    return { data: takeRows(data, kept), classes: gather(codes, kept), unlabelled };
  }
}
