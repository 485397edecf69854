// Making nominal columns out of cells that come without declared labels.
import { ClasslabError } from "../core/errors.ts";
import { checkLimit, LIMITS } from "../core/limits.ts";
import { counted, quote } from "../core/text.ts";
import { range } from "../math/vectors.ts";
import { sortLabels } from "../schema/apply/labels.ts";
import { areNumberedClasses } from "../schema/judge/classes.ts";
import { cellAt, type Codes, dense, type Field, newCodes } from "./columns.ts";

/** A nominal column, with every cell stored. */
export interface LabelField extends Field {
  readonly attribute: { readonly name: string; readonly type: "nominal"; readonly values: readonly string[] };
  readonly column: Codes;
}

/** A nominal column whose labels are `declared`, followed by the other distinct values, sorted. */
export function labelField(
  name: string,
  cells: readonly (string | null)[],
  declared: readonly string[] = [],
): LabelField {
  const others = new Set(cells);
  for (const known of [null, ...declared]) others.delete(known);
  checkLimit("labels per column", declared.length + others.size, `Column ${quote(name)}`);
  const values = [...declared, ...sortLabels(others as Set<string>)];
  const codes = new Map<string | null, number>(values.map((label, code) => [label, code]));
  const column = newCodes(values.length, cells.length);
  for (let i = 0; i < cells.length; i++) column[i] = codes.get(cells[i]) ?? values.length;
  return { attribute: { name, type: "nominal", values }, column };
}

/** Any column's cells as text. */
export function textCells(field: Field, rows: number): (string | null)[] {
  if (field.attribute.type === "string") return field.column as (string | null)[];
  return range(rows).map((row) => {
    const cell = cellAt(field, row);
    return cell instanceof Date ? cell.toISOString() : cell === null ? null : String(cell);
  });
}

/** Any column as a nominal one. */
export function asLabels(field: Field, rows: number): LabelField {
  const { attribute } = field;
  if (attribute.type !== "nominal") return labelField(attribute.name, textCells(field, rows));
  return { attribute, column: dense(field.column, rows, attribute.values.length) };
}

/** Whether a column holds labels or a few whole numbers, as opposed to a quantity. */
export function couldBeClass({ attribute, column }: Field, rows: number): boolean {
  if (attribute.type !== "numeric") return attribute.type !== "date";
  const distinct = new Set<number>();
  let present = 0;
  for (const value of dense(column, rows)) {
    if (Number.isNaN(value)) continue;
    present++;
    if (!Number.isInteger(value) || distinct.add(value).size > LIMITS.classes) return false;
  }
  return areNumberedClasses([...distinct], present);
}

const TARGET_ADVICE = "Name the class column with { target } or --target";

export function continuousClass(name: string): ClasslabError {
  return new ClasslabError(
    `The class column ${
      quote(name)
    } holds continuous values, not classes. ${TARGET_ADVICE}, or make this column nominal.`,
  );
}

/** The class column as labels, or an error that says how to choose another. */
export function classLabels(field: Field, rows: number): LabelField {
  const { name } = field.attribute;
  if (!couldBeClass(field, rows)) throw continuousClass(name);
  const labels = asLabels(field, rows);
  const count = labels.attribute.values.length;
  checkLimit("classes", count, `${TARGET_ADVICE}: ${quote(name)}, with ${counted(count, "label")},`);
  return labels;
}
