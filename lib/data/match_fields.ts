import { ClasslabError } from "../core/errors.ts";
import { finder } from "../core/spelling.ts";
import { listOf, quote } from "../core/text.ts";
import type { Field } from "./columns.ts";

/** Each known name's field. An exact name wins; two loose spellings of one name are an error. */
export function matchFields(known: readonly string[], fields: readonly Field[]): (Field | undefined)[] {
  if (known.every((name, j) => fields[j]?.attribute.name === name)) return fields.slice(0, known.length);
  const find = finder(known);
  const exact = new Map(fields.map((field) => [field.attribute.name, field]));
  const matched = known.map((name) => exact.get(name));
  for (const field of fields) {
    const j = find(field.attribute.name);
    if (j < 0 || exact.has(known[j])) continue;
    if (matched[j]) {
      const both = listOf([matched[j].attribute.name, field.attribute.name]);
      throw new ClasslabError(`Two columns, ${both}, could be ${quote(known[j])}. Rename or drop one.`);
    }
    matched[j] = field;
  }
  return matched;
}
