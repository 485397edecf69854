// Columns from JavaScript values: records, or an array.
import { describeValue, isRecord } from "../core/options.ts";
import { type DenseColumn, type Field, gather } from "./columns.ts";
import { labelField } from "./labels.ts";
import type { Notation } from "./notation/notation.ts";
import { type HeldColumn, unreadable } from "./source_column.ts";

/** One row: column names and their values. `null` is missing. */
export type Row = Readonly<Record<string, string | number | bigint | boolean | Date | null | undefined>>;

const KINDS = ["number", "string", "boolean", "date"];

function isAbsent(value: unknown): boolean {
  return value === null || value === undefined || Number.isNaN(value);
}

/** A bigint that a number cannot hold is a code, so it counts as a string. */
function typeOfValue(value: unknown): string {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? "number" : "string";
  return value instanceof Date ? "date" : typeof value;
}

/** A fourth decimal keeps a number from being read as thousands. */
function spell(value: unknown): string {
  if (typeof value === "string") return value;
  return typeof value === "number" ? String(value).replace(/\.\d{3}$/, "$&0") : String(value);
}

/** A column from JavaScript values of one kind. Numbers beside strings, as in [1.5, "NA"], are text to be judged. */
export function valuesColumn(name: string, values: readonly unknown[]): HeldColumn {
  const first = values.find((value) => !isAbsent(value)) ?? 0;
  const firstKind = typeOfValue(first);
  const differs = (value: unknown): boolean => !isAbsent(value) && typeOfValue(value) !== firstKind;
  const isText = (value: unknown): boolean =>
    isAbsent(value) || typeOfValue(value) === "string" || typeOfValue(value) === "number";
  const isMixed = values.some(differs);
  const kind = isMixed && values.every(isText) ? "string" : firstKind;
  const numbers = (): Float64Array => new Float64Array(values.map((value) => isAbsent(value) ? NaN : Number(value)));
  const texts = (): (string | null)[] => values.map((value) => isAbsent(value) ? null : spell(value));
  if (!KINDS.includes(kind) || (isMixed && !values.every(isText))) {
    const row = KINDS.includes(kind)
      ? values.findIndex((value) => differs(value) && !(isText(first) && isText(value)))
      : values.indexOf(first);
    const fault = `holds ${describeValue(values[row])} in row ${row}. A column takes one kind of value (numbers, ` +
      `strings, booleans or dates), and null where it is missing`;
    return { name, holds: "text", fault, cells: texts };
  }
  if (kind === "number" || kind === "date") {
    return { name, holds: kind === "date" ? "date" : "numeric", cells: numbers };
  }
  return { name, holds: kind === "boolean" ? "labels" : "text", cells: texts };
}

export function areRecords(value: unknown): value is readonly Row[] {
  return Array.isArray(value) && value.every(isRecord);
}

/** The columns that `wanted` names. A record that lacks one has a missing cell there. */
export function recordColumns(records: readonly Row[], wanted: (name: string) => boolean): HeldColumn[] {
  const names = new Set<string>();
  for (const record of records) {
    for (const name of Object.keys(record)) names.add(name);
  }
  const column = (name: string): HeldColumn =>
    valuesColumn(name, records.map((record) => Object.hasOwn(record, name) ? record[name] : null));
  return [...names].filter(wanted).map(column);
}

/** A column as it stands, without judging: text stays of type "string". */
export function plainField(column: HeldColumn): Field {
  const { name, holds } = column;
  if (column.fault) throw unreadable(column);
  const cells = column.cells();
  const type = holds === "text" ? "string" : holds;
  if (!("codes" in cells)) {
    return type === "labels"
      ? labelField(name, cells as (string | null)[])
      : { attribute: { name, type }, column: cells as Float64Array };
  }
  const distinct = plainField({ name, holds, cells: () => cells.texts });
  return { ...distinct, column: gather(distinct.column as DenseColumn, cells.codes) };
}

/** The units that the columns' own types give them. */
export function unitsOf(columns: readonly HeldColumn[]): Map<string, Notation> {
  return new Map(columns.flatMap(({ name, unit }) => unit ? [[name, { unit }]] : []));
}
