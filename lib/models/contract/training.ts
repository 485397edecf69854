// From what a user passes to `train` to the batches that a fit function sees.
import { ClassColumn } from "../../data/class_column.ts";
import type { Field } from "../../data/columns.ts";
import { type Data, Dataset, takeRows } from "../../data/dataset.ts";
import { plainField, valuesColumn } from "../../data/from_cells.ts";
import { classLabels } from "../../data/labels.ts";
import { Matcher, matchFields } from "../../data/matching.ts";
import { isDataFrame, isSeries, type Series } from "../../data/polars.ts";
import { recode } from "../../data/recode.ts";
import { TYPE_RULES, type TypeOptions } from "../../data/roles.ts";
import { makeSchema, type Schema, type TrainingBatch } from "../../data/schema.ts";
import { seriesColumn } from "../../data/series.ts";
import { leftOutNote } from "../../data/summary.ts";
import { indicesWhere } from "../../math/vectors.ts";
import { ArgumentError, ClasslabError } from "../../support/errors.ts";
import { checkOptions, describeValue, isRecord } from "../../support/options.ts";
import { counted, distinctNames, listOf, quote } from "../../support/text.ts";
import { warn } from "../../support/warnings.ts";

/** Each row's class: a Dataset's `Y`, a polars Series or an array. */
export type Classes = ClassColumn | Series | readonly (string | number | boolean | null)[];

function classField(classes: Classes): Field {
  if (classes instanceof ClassColumn) return classes.field;
  if (isSeries(classes)) return plainField(seriesColumn(classes));
  if (isDataFrame(classes) && classes.width === 1) return plainField(seriesColumn(classes.getColumns()[0]));
  if (Array.isArray(classes) || ArrayBuffer.isView(classes)) {
    return plainField(valuesColumn("class", Array.from(classes as unknown[])));
  }
  throw new ArgumentError(`Y must be a Dataset's Y, a polars Series or an array, not ${describeValue(classes)}.`);
}

/** A table with its class column, from `(data, options)` or `(X, Y)`. */
export function labelled(caller: string, data: Data, second: Classes | TypeOptions = {}): Dataset {
  if (isRecord(second) && !isSeries(second) && !isDataFrame(second)) {
    return Dataset.from(data, checkOptions(caller, second, TYPE_RULES));
  }
  const { parts } = Dataset.features(data), { attribute, column } = classField(second as Classes);
  const rows = (column as ArrayLike<unknown>).length;
  if (rows !== parts.rows) {
    throw new ArgumentError(`${caller}: X has ${counted(parts.rows, "row")}, but Y has ${counted(rows, "value")}.`);
  }
  // A column of X that is Y itself would give the answer away.
  const named = !Array.isArray(second) && !ArrayBuffer.isView(second) && attribute.name !== "";
  const inputs = parts.fields.filter((field) => !named || field.attribute.name !== attribute.name);
  const target = distinctNames([...inputs.map((field) => field.attribute.name), attribute.name || "class"]).at(-1)!;
  const field = classLabels({ attribute: { ...attribute, name: target }, column }, rows);
  return new Dataset({ ...parts, fields: [...inputs, field], target });
}

/** The columns that a model will use: all but the class and those that are left out. */
export function schemaOf(data: Dataset, counts: boolean): Schema {
  if (data.parts.fields.length === 0) throw new ClasslabError("There are no rows to train on.");
  const { name: target, values: classes } = data.Y.field.attribute;
  const attributes = data.attributes.filter(({ name }) => {
    const reason = name !== target && data.leftOut?.get(name);
    if (reason) warn(leftOutNote(name, reason));
    return name !== target && !reason;
  });
  const used = new Set([target, ...attributes.map(({ name }) => name)]);
  const notations = new Map([...data.notations].filter(([name]) => used.has(name)));
  return makeSchema({ attributes, target, classes, notations, counts });
}

/** The column of a table that is named as the class column was in training. */
export function findClasses(schema: Schema, data: Dataset): Field {
  const { fields } = data.parts, own = fields.findLast(({ attribute }) => attribute.name === schema.target);
  const named = own ?? matchFields([schema.target, ...schema.attributes.map(({ name }) => name)], fields)[0];
  if (named) return named;
  throw new ClasslabError(`The data lacks the class column ${quote(schema.target)}.`);
}

/** A table's classes as codes of the model's, and those that the model does not have. */
export function recodeClasses(schema: Schema, data: Dataset): ReturnType<typeof recode> {
  const field = findClasses(schema, data);
  const own = data.notations.get(field.attribute.name);
  return recode(field, data.length, schema.classes, schema.notations.get(schema.target), own);
}

/** Turns tables into training batches, and tells the user once about the rows and values that it passes over. */
export class BatchMaker {
  readonly #matcher: Matcher;
  #unlabelled = 0;
  #reported = false;

  constructor(schema: Schema, dampen: boolean) {
    this.#matcher = new Matcher(schema, dampen);
  }

  batch(data: Dataset): TrainingBatch {
    const { schema } = this.#matcher, { rows, weights } = data.parts;
    const { codes, unknown } = recodeClasses(schema, data);
    if (unknown.length) {
      throw new ClasslabError(
        `The model has no class ${listOf(unknown)}. Declare every class from the start, or train anew.`,
      );
    }
    const none = schema.classes.length;
    if (!codes.includes(none) && !weights?.includes(0)) return { ...this.#matcher.batch(data, true), classes: codes };
    this.#unlabelled += indicesWhere(rows, (i) => codes[i] === none).length;
    const kept = indicesWhere(rows, (i) => codes[i] !== none && weights?.[i] !== 0);
    return this.batch(takeRows(data, kept));
  }

  /** To be called after each pass; only the first call speaks. */
  report(): void {
    if (this.#reported) return;
    this.#reported = true;
    this.#matcher.reportUnseen();
    if (this.#unlabelled) warn(`Left out of training: ${counted(this.#unlabelled, "row")} without a class.`);
  }
}
