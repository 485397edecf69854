// From what a user passes to a model to Datasets.
import { ArgumentError } from "../../core/errors.ts";
import { checkOptions, describeValue, isRecord } from "../../core/options.ts";
import { finder } from "../../core/spelling.ts";
import { counted, distinctNames } from "../../core/text.ts";
import { ClassColumn } from "../../data/class_column.ts";
import type { Field } from "../../data/columns.ts";
import { type Data, Dataset } from "../../data/dataset.ts";
import { keyedTable, TRAIN_RULES, type TrainOptions } from "../../data/keys.ts";
import { classLabels } from "../../data/labels.ts";
import { columnsOf, type DataFrame, isDataFrame, isSeries, type Series } from "../../data/polars.ts";
import { plainField, type Row, unitsOf, valuesColumn } from "../../data/records.ts";
import { seriesColumn } from "../../data/series.ts";
import { tableColumns } from "../../data/table_columns.ts";
import { namesInDerive } from "../../derive/bind.ts";
import { namesRead, type Recipe } from "../../recipe/recipe.ts";
import type { ModelOptions } from "./kind.ts";

/** Each row's class: a Dataset's `Y`, a polars Series or an array. */
export type Classes = ClassColumn | Series | readonly (string | number | boolean | null)[];

function classField(classes: Classes): Field {
  if (classes instanceof ClassColumn) return classes.field;
  if (isSeries(classes)) return plainField(seriesColumn(classes));
  const columns = isDataFrame(classes) ? columnsOf(classes).columns : [];
  if (columns.length === 1) return plainField(seriesColumn(columns[0]));
  if (Array.isArray(classes) || ArrayBuffer.isView(classes)) {
    return plainField(valuesColumn("class", Array.from(classes as unknown[])));
  }
  throw new ArgumentError(`Y must be a Dataset's Y, a polars Series or an array, not ${describeValue(classes)}.`);
}

/** A table with its class column, from `(data, options)` or `(X, Y)`. */
export function labelled(
  caller: string,
  { derive }: ModelOptions,
  data: Data,
  second: Classes | TrainOptions = {},
): Dataset {
  if (isRecord(second) && !isSeries(second) && !isDataFrame(second)) {
    return keyedTable(data, checkOptions(caller, second, TRAIN_RULES), namesInDerive([derive]));
  }
  const { parts } = Dataset.features(data);
  const { attribute, column } = classField(second as Classes);
  const rows = (column as ArrayLike<unknown>).length;
  if (rows !== parts.rows) {
    throw new ArgumentError(`${caller}: X has ${counted(parts.rows, "row")}, but Y has ${counted(rows, "value")}.`);
  }
  // A column of X that is Y itself would give the answer away.
  const isNamed = !Array.isArray(second) && !ArrayBuffer.isView(second) && attribute.name !== "";
  const inputs = parts.fields.filter((field) => !isNamed || field.attribute.name !== attribute.name);
  const target = distinctNames([...inputs.map((field) => field.attribute.name), attribute.name || "class"]).at(-1)!;
  const field = classLabels({ attribute: { ...attribute, name: target }, column }, rows);
  return new Dataset({ ...parts, fields: [...inputs, field], target });
}

/** A table or one row as a Dataset, with only a recipe's columns and any `others`, and no judging of their types. */
export function tableFor(recipe: Recipe, data: Data | Row, others: readonly string[] = []): Dataset {
  if (data instanceof Dataset) return data;
  const table = isRecord(data) && !isDataFrame(data) ? [data as Row] : data as DataFrame | Row[];
  const find = finder([...namesRead(recipe), recipe.target, ...others]);
  const { columns, rows } = tableColumns(table, (name) => find(name) >= 0);
  return new Dataset({ name: "table", fields: columns.map(plainField), rows, notations: unitsOf(columns) });
}

/** The same with `classes`, if they are given, as its class column. */
export function labelledFor(caller: string, recipe: Recipe, data: Data, classes?: Classes): Dataset {
  const table = tableFor(recipe, data);
  if (classes === undefined) return table;
  const { attribute, column } = labelled(caller, {}, new Dataset({ ...table.parts, fields: [] }), classes).Y.field;
  const inputs = table.parts.fields.filter((field) => field.attribute.name !== recipe.target);
  const answers = { attribute: { ...attribute, name: recipe.target }, column };
  return new Dataset({ ...table.parts, fields: [...inputs, answers] });
}
