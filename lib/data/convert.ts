import type { Reporter } from "../core/reporter.ts";
import type { Attribute, AttributeType } from "../schema/attribute.ts";
import type { Notation } from "../schema/notation/notation.ts";
import type { Field } from "./columns.ts";
import { textCells } from "./labels.ts";
import { heldColumn, readColumns } from "./reading/in_memory.ts";

/** A column as numbers, dates or strings, by the way in which the training data wrote it. */
export function convertField(
  field: Field,
  rows: number,
  type: AttributeType,
  trained: Notation,
  reporter?: Reporter,
): Field {
  const { name } = field.attribute;
  const attribute = { name, type } as Attribute;
  if (type === "string") return { attribute, column: textCells(field, rows) };
  const like = { attributes: [attribute], target: undefined, notations: new Map([[name, trained]]) };
  return readColumns([heldColumn(field, rows)], rows, { like }, reporter).fields[0];
}
