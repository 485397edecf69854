// What a Parquet column holds.
import type { SchemaElement, SchemaTree } from "hyparquet";
import { toHex } from "../../core/bytes.ts";
import { ContentError } from "../../core/errors.ts";
import { quote } from "../../core/text.ts";
import type { SourceColumn } from "../../data/source_column.ts";
import { TIME_UNIT } from "../../schema/notation/clock.ts";
import { DAY_MS } from "../../schema/notation/dates.ts";
import type { Annotations } from "./annotations.ts";

/** A column, and how a value that is not null becomes a cell. */
export type ParquetColumn =
  & SourceColumn
  & {
    /** Whether the writer had only nulls to go by, and so gave it no type. */
    readonly isNull?: boolean;
  }
  & (
    | { readonly holds: "numeric" | "date"; readonly cellOf: (value: never) => number }
    | { readonly holds: "text" | "labels"; readonly cellOf: (value: never) => string }
  );

const PER_SECOND = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };
/** A Period is a count from 1970. */
const PERIOD_STARTS: Record<string, (count: number) => number> = {
  "D": (days) => days * DAY_MS,
  "M": (months) => Date.UTC(1970, months),
  "Q-DEC": (quarters) => Date.UTC(1970, 3 * quarters),
  "Y-DEC": (years) => Date.UTC(1970, 12 * years),
};

const utf8 = new TextDecoder("utf-8", { fatal: true });

function textOf(name: string): (value: string | Uint8Array) => string {
  return (value) => {
    try {
      return typeof value === "string" ? value : utf8.decode(value);
    } catch {
      throw new ContentError(
        `Column ${quote(name)} holds bytes that are not text. Leave it out with { drop } or --drop.`,
      );
    }
  };
}

function refused(name: string, what: string): ParquetColumn {
  return { name, holds: "text", cellOf: String, fault: `holds ${what}, which are not numbers, dates or labels` };
}

function inSeconds(name: string, perSecond: number): ParquetColumn {
  return { name, holds: "numeric", unit: TIME_UNIT, cellOf: (ticks: bigint) => Number(ticks) / perSecond };
}

export function describeColumn({ element, children }: SchemaTree, { arrowTypes, periods }: Annotations): ParquetColumn {
  const { name, type, converted_type: older = "", logical_type: logical } = element;
  const kind = logical?.type ?? older;
  const arrow = arrowTypes.get(name);
  const period = periods.get(name);
  if (children.length > 0 || element.repetition_type === "REPEATED") return refused(name, "lists or records");
  if (/^(BSON|INTERVAL|GEO)/.test(kind)) return refused(name, `values of the type ${kind}`);
  if (period) {
    if (!Object.hasOwn(PERIOD_STARTS, period)) return refused(name, `pandas periods of ${quote(period)}`);
    return { name, holds: "date", cellOf: (count: bigint) => PERIOD_STARTS[period](Number(count)) };
  }
  if (arrow?.ticksPerSecond) return inSeconds(name, arrow.ticksPerSecond);
  if (arrow?.isInteger && type === "FIXED_LEN_BYTE_ARRAY") return refused(name, "128-bit integers as plain bytes");
  if (logical?.type === "TIME") return inSeconds(name, PER_SECOND[logical.unit]);
  if (older === "TIME_MILLIS" || older === "TIME_MICROS") return inSeconds(name, older === "TIME_MILLIS" ? 1e3 : 1e6);
  if (type === "INT96" || /^(DATE|TIMESTAMP)/.test(kind)) return { name, holds: "date", cellOf: Number };
  if (type === "BOOLEAN") return { name, holds: "text", cellOf: String };
  if (kind === "NULL") return { name, holds: "numeric", isNull: true, cellOf: Number };
  const isCategory = arrow?.isCategory || kind === "ENUM";
  const isBytes = type!.endsWith("BYTE_ARRAY") && kind !== "DECIMAL" && kind !== "FLOAT16";
  if (isBytes) return { name, holds: isCategory ? "labels" : "text", isBinary: kind === "", cellOf: textOf(name) };
  return isCategory ? { name, holds: "labels", cellOf: String } : { name, holds: "numeric", cellOf: Number };
}

/** Whether a column's type has integers that a double cannot tell apart. */
export function isWideInteger({ type, converted_type, scale = 0, precision = 0 }: SchemaElement): boolean {
  return converted_type === "DECIMAL" ? scale === 0 && precision > 15 : type === "INT64";
}

/** The same column as the digits of its integers. */
export function asDigits(column: ParquetColumn, element: SchemaElement): ParquetColumn {
  // The reader would make a decimal a double. Without that type, it hands over the integer or its bytes.
  if (element.converted_type === "DECIMAL") element.converted_type = undefined;
  const fromBytes = (bytes: Uint8Array): bigint => BigInt.asIntN(8 * bytes.length, BigInt(`0x${toHex(bytes)}`));
  return {
    ...column,
    holds: "text",
    cellOf: (value: bigint | Uint8Array) => String(value instanceof Uint8Array ? fromBytes(value) : value),
  };
}
