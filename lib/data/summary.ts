import { counted, formatNumber, quote } from "../core/text.ts";
import { extent, range } from "../math/vectors.ts";
import type { Notation } from "../schema/notation/notation.ts";
import { type Block, digitsToTellApart } from "../view/blocks.ts";
import { classBalance } from "./class_column.ts";
import { cellAt, countMissing, dense, type Field, isSparse } from "./columns.ts";
import { asLabels, couldBeClass } from "./labels.ts";
import type { DatasetParts } from "./parts.ts";
import { omissions } from "./table.ts";

const SHOWN = { attributes: 24, columns: 12, rows: 5 };
const LABELS_LENGTH = 48;

/** As many whole labels as fit on a line, and at least one. */
function firstLabels(labels: readonly string[]): string {
  let count = 1;
  while (count < labels.length && labels.slice(0, count + 1).join(", ").length <= LABELS_LENGTH) count++;
  return [...labels.slice(0, count), ...count < labels.length ? ["…"] : []].join(", ");
}

export function describeValues(
  { attribute: { type, values }, column }: Field,
  rows: number,
  notation: Notation = {},
): string {
  if (values) return `${values.length}: ${firstLabels(values)}`;
  if (type === "string") return "free text";
  const ends = extent(dense(column, rows));
  if (ends[0] > ends[1]) return "";
  const show = (end: number): string =>
    type === "date" ? new Date(end).toISOString().slice(0, 10) : formatNumber(end, digitsToTellApart(ends));
  const { unit, dateFormat, shortTime } = notation;
  const written = dateFormat === "yyyy-MM-dd" ? undefined : dateFormat ?? shortTime;
  return [ends.map(show).join(" to "), unit && `in ${unit}`, written && `written as ${written}`].filter(Boolean).join(
    ", ",
  );
}

/** The first items and the last, which is usually the class. */
export function withLast<T>(items: readonly T[], most: number): readonly T[] {
  return items.length <= most ? items : [...items.slice(0, most - 1), items.at(-1)!];
}

/** What a user is told about a column that no model uses. */
export function leftOutNote(name: string, reason: string): string {
  return `Column ${
    quote(name)
  } is ${reason}, so it is left out of the model. To use it, name its type (types, or a flag such as --nominal).`;
}

/** A Dataset as it shows itself. */
export function summarise(
  { name, fields, rows, weights, target, leftOut, notations, notes = [] }: DatasetParts,
): Block[] {
  const listed = withLast(fields, SHOWN.attributes);
  const previewed = withLast(fields, SHOWN.columns);
  const role = (column: string): string => column === target ? " (class)" : leftOut?.has(column) ? " (left out)" : "";
  const types = listed.map((field) => {
    const { name, type } = field.attribute;
    const isCode = type === "string" && leftOut?.has(name);
    return [
      name,
      type + role(name),
      countMissing(field),
      isCode ? "" : describeValues(field, rows, notations?.get(name)),
    ];
  });
  const preview = range(Math.min(rows, SHOWN.rows)).map((row) => previewed.map((field) => cellAt(field, row)));
  const traits = [weights && "weighted", fields.some((field) => isSparse(field.column)) && "sparse"].filter(Boolean);
  const classField = fields.findLast((field) => field.attribute.name === target);
  const unused = fields.map(({ attribute }) => attribute.name).filter((column) =>
    column !== target && leftOut?.has(column)
  );
  const unusedNotes = unused.slice(0, SHOWN.attributes).map((column) => leftOutNote(column, leftOut!.get(column)!));
  return [
    { heading: [`${name}: ${counted(rows, "row")} × ${counted(fields.length, "column")}`, ...traits].join(", ") },
    ...[...notes, ...unusedNotes].map((text) => ({ text })),
    { grid: { header: ["column", "type", "missing", "values"], rows: types } },
    ...omissions(0, fields.length - listed.length),
    ...classField && couldBeClass(classField, rows) ? classBalance(asLabels(classField, rows)).view() : [],
    { grid: { header: previewed.map((field) => field.attribute.name), rows: preview, exactFrom: 0 } },
    ...omissions(rows - preview.length, fields.length - previewed.length),
  ];
}
