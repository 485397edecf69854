// What an ARFF header does not say, and the rows do: the century of two-digit years, and which integers are too long.
import { dense, type Field } from "../../data/columns.ts";
import type { DatasetParts } from "../../data/parts.ts";
import { firstYearFor, inCentury, yearOf } from "../../schema/notation/centuries.ts";
import type { DatePattern } from "../../schema/notation/date_pattern.ts";
import type { Notation, Notations } from "../../schema/notation/notation.ts";

function dateNotation({ column }: Field, rows: number, pattern: DatePattern): Notation {
  const times = pattern.hasShortYear ? dense(column, rows).filter(Number.isFinite) : [];
  if (times.length === 0) return { dateFormat: pattern.text };
  return { dateFormat: pattern.text, firstYear: firstYearFor(Array.from(times, (time) => yearOf(time) % 100)) };
}

/** From a file's rows, or a stream's first. `patterns` are those of the date columns, by place. */
export function dateNotations({ fields, rows }: DatasetParts, patterns: ReadonlyMap<number, DatePattern>): Notations {
  return new Map(
    Array.from(
      patterns,
      ([place, pattern]) => [fields[place].attribute.name, dateNotation(fields[place], rows, pattern)],
    ),
  );
}

/** The rows with those notations, and their two-digit years in the centuries that were found. */
export function withNotations(parts: DatasetParts, notations: Notations): DatasetParts {
  if (notations.size === 0) return parts;
  const fields = parts.fields.map((field) => {
    const firstYear = notations.get(field.attribute.name)?.firstYear;
    if (firstYear === undefined) return field;
    return { ...field, column: dense(field.column, parts.rows).map((time) => inCentury(time, firstYear)) };
  });
  return { ...parts, notations, fields };
}

/** The places of the numeric columns that hold nothing but integers, some of them past 2^53. */
export function unsafeIntegerColumns({ fields }: DatasetParts): number[] {
  const isVast = (cells: Float64Array): boolean => {
    let hasVast = false;
    for (let row = 0; row < cells.length; row++) {
      if (cells[row] !== Math.floor(cells[row]) && !Number.isNaN(cells[row])) return false;
      if (Math.abs(cells[row]) > Number.MAX_SAFE_INTEGER) hasVast = true;
    }
    return hasVast;
  };
  return fields.flatMap(({ attribute, column }, place) =>
    attribute.type === "numeric" && column instanceof Float64Array && isVast(column) ? place : []
  );
}
