// What an ARFF header does not say, and the rows do: which columns identify a row, and the century of two-digit years.
import { dense, type Field } from "../../data/columns.ts";
import { identifierReason } from "../../data/identifiers.ts";
import { firstYearFor, inCentury, yearOf } from "../../data/notation/centuries.ts";
import type { DatePattern } from "../../data/notation/date_pattern.ts";
import type { Notation } from "../../data/notation/notation.ts";
import type { DatasetParts } from "../../data/parts.ts";

export type Findings = Required<Pick<DatasetParts, "leftOut" | "notations">>;

function dateNotation({ column }: Field, rows: number, pattern: DatePattern): Notation {
  const times = pattern.hasShortYear ? dense(column, rows).filter(Number.isFinite) : [];
  if (times.length === 0) return { dateFormat: pattern.text };
  return { dateFormat: pattern.text, firstYear: firstYearFor(Array.from(times, (time) => yearOf(time) % 100)) };
}

/** From a file's rows, or a stream's first. `patterns` are those of the date columns, by place. */
export function findIn({ fields, rows }: DatasetParts, patterns: ReadonlyMap<number, DatePattern>): Findings {
  const leftOut = new Map<string, string>();
  const notations = new Map<string, Notation>();
  fields.forEach((field, place) => {
    const reason = identifierReason(field, {
      rows,
      totalRows: rows,
      place,
      columns: fields.length,
      origin: "declared",
    });
    if (reason) leftOut.set(field.attribute.name, reason);
    if (patterns.has(place)) notations.set(field.attribute.name, dateNotation(field, rows, patterns.get(place)!));
  });
  return { leftOut, notations };
}

/** The rows with those findings, and their two-digit years in the centuries that were found. */
export function withFindings(parts: DatasetParts, findings: Findings): DatasetParts {
  const fields = parts.fields.map((field) => {
    const firstYear = findings.notations.get(field.attribute.name)?.firstYear;
    if (firstYear === undefined) return field;
    return { ...field, column: dense(field.column, parts.rows).map((time) => inCentury(time, firstYear)) };
  });
  return { ...parts, ...findings, fields };
}

/** The places of the numeric columns that hold nothing but integers, some of them past 2^53. */
export function vastColumns({ fields }: DatasetParts): number[] {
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
