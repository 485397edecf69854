import type { AttributeType } from "./attribute.ts";
import type { Field } from "./columns.ts";
import { asLabels, textCells } from "./labels.ts";
import type { Notation } from "./notation/notation.ts";
import { heldColumn, readColumns } from "./typing/in_memory.ts";

/**
 * A column as another type, or an error that names the first value that is not of that type. `trained` is how the
 * training data wrote it.
 */
export function convertField(field: Field, rows: number, type: AttributeType, trained?: Notation): Field {
  const { name } = field.attribute;
  if (field.attribute.type === type) return field;
  if (type === "nominal") return asLabels(field, rows);
  const attribute = { name, type };
  if (type === "string") return { attribute, column: textCells(field, rows) };
  const options = trained
    ? { like: { attributes: [attribute], target: undefined, notations: new Map([[name, trained]]) } }
    : { types: { [name]: type }, hasClass: false };
  return readColumns([heldColumn(field, rows)], rows, options).fields[0];
}
