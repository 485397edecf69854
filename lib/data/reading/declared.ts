// Judging a table whose types are all declared, as an ARFF file's are. All that is left to find is its identifiers.
import type { ColumnContext } from "../../schema/context.ts";
import { kindOfName } from "../../schema/judge/identifiers.ts";
import { judge, needsClassCounts } from "../../schema/judge/judge.ts";
import { askAll, type Locate } from "../../schema/questions.ts";
import { questionsIn, type Surveyed } from "../../schema/schema.ts";
import { spellingsOf } from "../../schema/survey.ts";
import { cellAt, isSparse } from "../columns.ts";
import { textCells } from "../labels.ts";
import { loadDateLibrary } from "../lazy_dates.ts";
import type { DatasetParts } from "../parts.ts";
import { asFlags } from "./answer_flags.ts";
import { ClassCounter, WholeCounter } from "./whole_counter.ts";

/** The columns that no model should use, each with the reason. Those that the user has chosen are used whatever they are. */
export function identifiersIn(
  parts: DatasetParts,
  isChosen: (name: string) => boolean,
  locate: Locate,
): Map<string, string> {
  const { fields, rows, target } = parts;
  const classField = fields.findLast(({ attribute }) => attribute.name === target);
  const columns = fields.flatMap((field): Surveyed[] => {
    const { attribute: { name, type }, column } = field;
    if (field === classField || isSparse(column) || type === "date" || isChosen(name)) return [];
    const context: ColumnContext = { name, missing: [], dateLibrary: loadDateLibrary };
    if (type !== "numeric") {
      if (!kindOfName(name)) return [];
      return [{ context, survey: { holds: "labels", spellings: spellingsOf(textCells(field, rows)).spellings } }];
    }
    const counter = new WholeCounter(name, rows);
    counter.add(column as Float64Array);
    const survey = { holds: "numeric", whole: counter.whole } as const;
    if (!classField || !needsClassCounts({ survey, context }, rows)) return survey.whole ? [{ survey, context }] : [];
    const classes = new ClassCounter(survey.whole!);
    classes.add(column as Float64Array, (row) => cellAt(classField, row));
    return [{ context, survey: { ...survey, classCounts: classes.counts } }];
  });
  const schemas = judge(columns, rows);
  askAll(questionsIn(schemas), locate, asFlags);
  return new Map(schemas.flatMap(({ attribute, leftOut }) => leftOut ? [[attribute.name, leftOut]] : []));
}
