// Reading strings as numbers and dates without the kernels. The rules are those of every other path.
import { UTCDateMini } from "@date-fns/utc/date/mini";
import { parse } from "date-fns/parse";
import type { Reporter } from "../core/reporter.ts";
import type { Field } from "../data/columns.ts";
import { textCells } from "../data/labels.ts";
import { CellConverter } from "../data/reading/convert_cells.ts";
import type { Attribute, AttributeType } from "../schema/attribute.ts";
import type { ColumnContext } from "../schema/context.ts";
import { follow } from "../schema/follow.ts";
import type { Notation } from "../schema/notation/notation.ts";
import { askAll, inRow } from "../schema/questions.ts";
import { questionsIn, reportDoubts } from "../schema/schema.ts";
import { type ColumnSurvey, spellingsOf } from "../schema/survey.ts";

/** A column as numbers, dates or strings, by the way in which the training data wrote it. */
export function convertPlainly(
  field: Field,
  rows: number,
  type: AttributeType,
  trained: Notation,
  reporter: Reporter,
): Field {
  const { name } = field.attribute;
  const attribute = { name, type } as Attribute;
  const texts = textCells(field, rows);
  if (type === "string") return { attribute, column: texts };
  const { spellings, codes } = spellingsOf(texts);
  const survey: ColumnSurvey = { holds: "text", spellings };
  const context: ColumnContext = {
    name,
    type,
    trained,
    missing: trained.missing ?? [],
    dateLibrary: () => ({ parse, UTCDateMini }),
  };
  const schemas = follow([{ survey, context }], false);
  askAll(questionsIn(schemas), inRow);
  reportDoubts(schemas, reporter);
  const [schema] = schemas;
  const column = new CellConverter(schema, context).convert({ storage: "dictionary", codes }, spellings, (row) => row);
  return { attribute, column };
}
