// Columns from JavaScript values: records, or an array.
import { describeValue, isRecord } from "../core/options.ts";
import type { Notation } from "../schema/notation/notation.ts";
import { type DenseColumn, type Field, gather } from "./columns.ts";
import { labelField } from "./labels.ts";
import { type HeldColumn, unreadable } from "./source_column.ts";

/** One row: column names and their values. `null` is missing. */
export type Row = Readonly<Record<string, string | number | bigint | boolean | Date | null | undefined>>;

function isAbsent(value: unknown): boolean {
  return value === null || value === undefined || Number.isNaN(value);
}

/** A bigint that a number cannot hold is a code, so it counts as a string. */
function typeOfValue(value: unknown): string {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? "number" : "string";
  return value instanceof Date ? "date" : typeof value;
}

/** A value as text. A fourth decimal keeps a number from being read as thousands. */
export function spell(value: unknown): string {
  if (typeof value === "string") return value;
  return typeof value === "number" ? String(value).replace(/\.\d{3}$/, "$&0") : String(value);
}

/** A column from JavaScript values of one kind. Strings beside them, as in [1.5, "NA"], make it text to be judged. */
export function valuesColumn(name: string, values: readonly unknown[]): HeldColumn {
  const numbers = (): Float64Array => new Float64Array(values.map((value) => isAbsent(value) ? NaN : Number(value)));
  const texts = (): (string | null)[] => values.map((value) => isAbsent(value) ? null : spell(value));
  let kind: string | undefined;
  let hasStrings = false;
  for (let row = 0; row < values.length; row++) {
    if (isAbsent(values[row])) continue;
    const own = typeOfValue(values[row]);
    if (own === "string") hasStrings = true;
    else kind ??= own;
    const isUsable = kind === undefined || kind === "number" || kind === "boolean" || (kind === "date" && !hasStrings);
    if (isUsable && (own === kind || own === "string")) continue;
    const fault = `holds ${describeValue(values[row])} in row ${row}. A column takes one kind of value (numbers, ` +
      `strings, booleans or dates), and null where it is missing`;
    return { name, holds: "text", fault, cells: texts };
  }
  if (hasStrings || kind === "boolean") return { name, holds: "text", cells: texts };
  return { name, holds: kind === "date" ? "date" : "numeric", cells: numbers };
}

/** The names of some records' members. One that earlier records lack comes after the one that it follows in its own. */
export class MemberNames {
  /** From each name to the next. The first comes after null. */
  readonly #next = new Map<string | null, string | undefined>();

  add(names: readonly string[]): void {
    for (let i = 0; i < names.length; i++) {
      if (this.#next.has(names[i])) continue;
      const before = i > 0 ? names[i - 1] : null;
      this.#next.set(names[i], this.#next.get(before)).set(before, names[i]);
    }
  }

  get inOrder(): string[] {
    const names: string[] = [];
    for (let name = this.#next.get(null); name !== undefined; name = this.#next.get(name)) names.push(name);
    return names;
  }
}

export function areRecords(value: unknown): value is readonly Row[] {
  return Array.isArray(value) && value.every(isRecord);
}

/** The columns that `wanted` names. A record that lacks one has a missing cell there. */
export function recordColumns(records: readonly Row[], wanted: (name: string) => boolean): HeldColumn[] {
  const names = new MemberNames();
  for (const record of records) names.add(Object.keys(record));
  const column = (name: string): HeldColumn =>
    valuesColumn(name, records.map((record) => Object.hasOwn(record, name) ? record[name] : null));
  return names.inOrder.filter(wanted).map(column);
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
