// Reading strings as numbers and dates without the kernels. The rules are those that a test file is read by.
import { utc } from "@date-fns/utc";
import { parse } from "date-fns/parse";
import { ClasslabError } from "../core/errors.ts";
import type { Attribute, AttributeType } from "../data/attribute.ts";
import type { Field } from "../data/columns.ts";
import { textCells } from "../data/labels.ts";
import { DatePattern } from "../data/notation/date_pattern.ts";
import type { Notation } from "../data/notation/notation.ts";
import { asDates } from "../data/typing/as_dates.ts";
import { asNumbers } from "../data/typing/as_numbers.ts";
import type { ColumnContext } from "../data/typing/context.ts";
import type { Spelling } from "../data/typing/spelling.ts";

/** Each distinct text once, and each row's place among them. */
function spellingsOf(texts: readonly (string | null)[]): { spellings: Spelling[]; codes: Uint32Array } {
  const spellings: Spelling[] = [];
  const places = new Map<string, number>();
  const codes = Uint32Array.from(texts, (cell, row) => {
    const text = cell?.trim() ?? "";
    if (!places.has(text)) {
      places.set(text, spellings.length);
      spellings.push({ text, line: row, count: 0, isShape: false, givesValue: false });
    }
    const place = places.get(text)!;
    spellings[place].count++;
    return place;
  });
  return { spellings, codes };
}

/** A column as another type, by the way in which the training data wrote it. */
export function convertPlainly(field: Field, rows: number, type: AttributeType, trained: Notation): Field {
  const { name } = field.attribute;
  const attribute = { name, type } as Attribute;
  const texts = textCells(field, rows);
  if (type === "string") return { attribute, column: texts };
  const { dateFormat, missing } = trained;
  const context: ColumnContext = {
    name,
    type,
    trained,
    isClass: false,
    isVerbatim: false,
    datePattern: dateFormat === undefined ? undefined : new DatePattern(dateFormat, () => ({ parse, utc })),
    isPatternShared: true,
    missing: new Set(missing),
    mergesLabels: false,
    locate: (problem, row) => new ClasslabError(`Row ${row}: ${problem}`),
  };
  const { spellings, codes } = spellingsOf(texts);
  const reading = type === "date" ? asDates(spellings, context) : asNumbers(spellings, context, undefined);
  const column = reading.converter()({ storage: "texts", codes }, spellings, { lineOf: (row) => row });
  return { attribute, column };
}
