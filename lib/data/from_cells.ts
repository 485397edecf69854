// Typed columns from what users hold in a notebook: a DataFrame, a Series, records or an array.
import { ArgumentError, ClasslabError } from "../support/errors.ts";
import { checkLimit } from "../support/limits.ts";
import { describeValue, isRecord } from "../support/options.ts";
import { quote } from "../support/text.ts";
import type { Field } from "./columns.ts";
import { labelField } from "./labels.ts";
import { type DataFrame, isDataFrame, readSeries, type Series } from "./polars.ts";

/** One row: column names and their values. `null` is missing. */
export type Row = Readonly<Record<string, string | number | bigint | boolean | Date | null | undefined>>;

/** Plain strings stay of type "string", for the caller to judge. */
export function seriesField(series: Series): Field {
  const { name } = series, { type, cells } = readSeries(series);
  return type === "nominal" ? labelField(name, cells) : { attribute: { name, type: type ?? "string" }, column: cells };
}

/** A column from JavaScript values of one kind. */
export function valuesField(name: string, values: readonly unknown[]): Field {
  const absent = (value: unknown): boolean => value === null || value === undefined || Number.isNaN(value);
  const kind = (value: unknown): string =>
    value instanceof Date ? "date" : typeof value === "bigint" ? "number" : typeof value;
  const first = values.find((value) => !absent(value)) ?? 0, type = kind(first);
  const odd = values.findIndex((value) => !absent(value) && (kind(value) !== type || /^(obj|fun|sym)/.test(type)));
  if (odd >= 0) {
    throw new ClasslabError(
      `Column ${quote(name)} holds ${describeValue(values[odd])} in row ${odd}. A column takes one kind of value ` +
        `(numbers, strings, booleans or dates), and null where it is missing.`,
    );
  }
  if (type === "number" || type === "date") {
    const column = Float64Array.from(values, (value) => absent(value) ? NaN : Number(value));
    return { attribute: { name, type: type === "date" ? "date" : "numeric" }, column };
  }
  const column = values.map((value) => absent(value) ? null : String(value));
  return type === "boolean" ? labelField(name, column) : { attribute: { name, type: "string" }, column };
}

/** The columns of a DataFrame or of records. Only those that `wanted` names are converted, so others may be of any type. */
export function tableFields(
  table: DataFrame | readonly Row[],
  wanted: (name: string) => boolean = () => true,
): { fields: Field[]; rows: number } {
  if (isDataFrame(table)) {
    checkLimit("columns", table.width, "The DataFrame");
    return { fields: table.getColumns().filter(({ name }) => wanted(name)).map(seriesField), rows: table.height };
  }
  if (!Array.isArray(table) || !table.every(isRecord)) {
    const found = Array.isArray(table) ? "an array of something else" : describeValue(table);
    throw new ArgumentError(
      `Expected a Dataset, a polars DataFrame or an array of records such as { size: 3 }, but got ${found}.`,
    );
  }
  const names = new Set<string>();
  for (const record of table) for (const name of Object.keys(record)) names.add(name);
  const field = (name: string): Field =>
    valuesField(name, table.map((record) => Object.hasOwn(record, name) ? record[name] : null));
  return { fields: [...names].filter(wanted).map(field), rows: table.length };
}
