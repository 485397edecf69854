import { ClasslabError } from "../support/errors.ts";
import { quote } from "../support/text.ts";
import type { AttributeType } from "./attribute.ts";
import { countMissing, type Field } from "./columns.ts";
import { readIsoDate } from "./dates.ts";
import { asLabels, parseDecimal, textCells } from "./labels.ts";

const MISSING_NUMBER = /^(|\?|na|n\/a|n\.a\.|#n\/a|#na|<na>|nan|null|none|-|–|—|\.)$/i;

/** Whether text is one of the usual ways to write that a number or date is missing. */
export function spellsMissing(text: string): boolean {
  return MISSING_NUMBER.test(text);
}

/** A column as another type, or an error that names the first value that is not of that type. */
export function convertField(field: Field, rows: number, type: AttributeType): Field {
  const { name, type: found } = field.attribute;
  if (found === type) return field;
  if (type === "nominal") return asLabels(field, rows);
  const attribute = { name, type };
  if (type === "string") return { attribute, column: textCells(field, rows) };
  if (found === "date" || found === "numeric") {
    if (countMissing(field) === rows) return { attribute, column: field.column };
    // Milliseconds are not years, days or seconds, and which of them is meant cannot be known.
    throw new ClasslabError(`Column ${quote(name)} should be of type ${type}, but is of type ${found}.`);
  }
  const column = Float64Array.from(textCells(field, rows), (text, row) => {
    if (text === null || spellsMissing(text.trim())) return NaN;
    const value = (type === "date" ? readIsoDate : parseDecimal)(text.trim());
    if (value !== undefined) return value;
    const wanted = type === "date" ? "dates such as 2024-12-31" : "numbers";
    throw new ClasslabError(`Column ${quote(name)} should hold ${wanted}, but row ${row} holds ${quote(text)}.`);
  });
  return { attribute, column };
}
