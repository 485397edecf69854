// The one judge, for every source: from a survey of a table to its schema. It is used for training data alone.
import { grouped, quote } from "../../core/text.ts";
import { numberIn } from "../apply/labels.ts";
import { presentValues } from "../context.ts";
import type { DecimalMark, Notation } from "../notation/notation.ts";
import { AS_LABELS, AS_NUMBERS, DROP, type Question } from "../questions.ts";
import { asDeclaredValues, type ColumnSchema, type Surveyed } from "../schema.ts";
import { cellCount, type ColumnSurvey, type Spelling, type WholeNumbers } from "../survey.ts";
import { areNumberedClasses } from "./classes.ts";
import { againstPattern, dateCellsIn, openDates } from "./date_order.ts";
import { asDates, patternFor } from "./dates.ts";
import { shownMark } from "./decimal_mark.ts";
import { decidesClass, EMPTY, isDense, judgeWhole, RUNNING_NUMBER, type WholeKind } from "./identifiers.ts";
import { judgeKind, shapesSuffice, type Verdict } from "./kinds.ts";
import { asDeclaredLabels, asLabelsOrText, asNumberedLabels } from "./labels.ts";
import { asNumbers } from "./numbers.ts";

/** pandas writes 5 as 5.0, or as 5,0, in a column that has gaps. */
const WHOLE = /^[+-]?\d+([.,]00?)?$/;

/** The whole numbers that some texts are, if they are all such. */
function wholeNumbersIn(present: readonly Spelling[]): WholeNumbers | undefined {
  if (present.length === 0 || !present.every(({ text }) => WHOLE.test(text))) return undefined;
  const values = Float64Array.from(new Set(present.map(({ text }) => parseInt(text)))).sort();
  return { present: cellCount(present), distinct: values.length, least: values[0], greatest: values.at(-1)! };
}

function hasTexts({ spellings, distinct }: ColumnSurvey): boolean {
  return spellings !== undefined && distinct === undefined && !spellings.some(({ isShape }) => isShape);
}

/** A column's whole numbers, unless the user has said what it is. */
export function wholeNumbersOf({ survey, context }: Surveyed): WholeNumbers | undefined {
  if (context.type || context.isClass || survey.unit || survey.holds === "labels") return undefined;
  return hasTexts(survey) ? wholeNumbersIn(presentValues(context, survey.spellings!)) : survey.whole;
}

function kindOfWhole(column: Surveyed, rows: number): WholeKind {
  const whole = wholeNumbersOf(column);
  if (!whole) return "quantity";
  const isBoxOfOnes = whole.least === 1 && whole.greatest === 1 && whole.present >= 3 && whole.present < rows;
  return isBoxOfOnes ? "code" : judgeWhole(column.context.name, whole, rows);
}

/** Whether the judge has to be told each distinct text of a column, where the survey has only shapes or numbers. */
export function needsTexts(column: Surveyed, rows: number): boolean {
  const { survey, context } = column;
  if (hasTexts(survey)) return false;
  if (survey.spellings && !shapesSuffice(survey.spellings, context)) return true;
  return kindOfWhole(column, rows) === "code";
}

/** Whether the judge has to be told how a column's numbers run with the class. */
export function needsClassCounts(column: Surveyed, rows: number): boolean {
  return !column.context.isFeature && kindOfWhole(column, rows) === "series";
}

/** The decimal mark that the columns of text show, if they agree. */
function markOfTable(
  columns: readonly Surveyed[],
  verdicts: readonly (Verdict | undefined)[],
): DecimalMark | undefined {
  const marks = new Set(columns.flatMap(({ survey, context }, j) => {
    const { kind, found } = verdicts[j] ?? {};
    return (kind === "numbers" && survey.holds === "text" && shownMark(found!.quantities, context)) || [];
  }));
  // Between semicolons or tabs, 1,5 is a number unless the file's other numbers have points.
  const hasDecimalCommas = columns.some(({ context: { delimiter = "," } }, j) =>
    verdicts[j]?.kind === "lists" && delimiter !== ","
  );
  if (marks.size === 0 && hasDecimalCommas) return ",";
  return marks.size === 1 ? [...marks][0] : undefined;
}

function hasNumberedClasses({ survey, context }: Surveyed, notation: Notation): boolean {
  if (!context.isClass || context.type || !hasTexts(survey)) return false;
  const present = presentValues(context, survey.spellings!);
  const numbers = new Set(present.map(({ text }) => numberIn(text, notation)?.value ?? (text.includes(":") ? 0 : NaN)));
  return areNumberedClasses([...numbers], cellCount(present));
}

/** Numbers may yet be classes, codes or identifiers. `numbers` is the column as a quantity. */
function judgeRole(column: Surveyed, numbers: ColumnSchema, rows: number): ColumnSchema {
  const { survey: { spellings, classCounts }, context } = column;
  // 12,000 was surveyed as a whole number.
  const hasDecimals = numbers.notation.decimal === "," && spellings?.some(({ text }) => /,\d{3}/.test(text));
  if (numbers.questions?.length || (hasDecimals && !context.isClass)) return numbers;
  const kind = kindOfWhole(column, rows);
  const areLabels = (kind === "code" && hasTexts(column.survey)) || hasNumberedClasses(column, numbers.notation);
  if (areLabels) return asNumberedLabels(spellings!, context, numbers.notation);
  if (kind !== "series") return typeof kind === "string" ? numbers : { ...numbers, ...kind };
  const whole = wholeNumbersOf(column)!;
  // Where it tells nothing of the class, the model is as good with it as without.
  if (!decidesClass(classCounts)) return isDense(whole) ? { ...numbers, leftOut: RUNNING_NUMBER } : numbers;
  const says = `runs from ${grouped(whole.least)} to ${grouped(whole.greatest)} with hardly a repeat, and tells the ` +
    `class. It may be a quantity, or only number the rows of a sorted table.`;
  return { ...numbers, questions: [{ column: context.name, says, answers: [DROP, AS_NUMBERS] }] };
}

function judgeText(column: Surveyed, verdict: Verdict, tableMark: DecimalMark | undefined, rows: number): ColumnSchema {
  const { survey, context } = column;
  const { name } = context;
  const { because, question, found } = verdict;
  const spellings = survey.spellings!;
  const mark = context.decimal ?? tableMark;
  const kind = verdict.kind === "lists" ? (mark === "," ? "numbers" : "labels") : verdict.kind;
  if (kind === "empty") return { attribute: { name, type: "numeric" }, notation: { decimal: mark }, leftOut: EMPTY };
  if (kind === "dates") return asDates(presentValues(context, spellings), context);
  if (kind === "numbers") return judgeRole(column, asNumbers(found!, context, tableMark), rows);

  const labels = asLabelsOrText(survey, context, rows);
  if (question) return { ...labels, questions: [question] };
  if (verdict.kind === "lists" && !mark) {
    const cell = spellings.find(({ text }) => text.includes(","));
    const answers: Question["answers"] = [AS_LABELS, { option: "decimal", value: "," }];
    return {
      ...labels,
      questions: [{ column: name, cell, says: "which may be a number or a list of choices.", answers }],
    };
  }
  if (!because || labels.leftOut || context.isClass) return labels;
  const message = `Column ${quote(name)} has ${quote(because[0].text)}, ${because[1]}, so it is read as labels.`;
  return {
    ...labels,
    notation: { ...labels.notation, areCodes: labels.notation.areCodes || because[0].text.includes(".") },
    warnings: [{ code: "doubtful type", message }, ...labels.warnings ?? []],
  };
}

/** One column may prove another order than the pattern for all has. If every column does, the pattern is wrong. */
function checkSharedPattern(columns: readonly Surveyed[], schemas: ColumnSchema[]): void {
  const shared = columns.flatMap(({ survey: { spellings }, context }, j) => {
    const order = context.isFormatShared && spellings && schemas[j].attribute.type === "date" &&
      patternFor(context)?.order;
    const open = order ? openDates(dateCellsIn(spellings)) : [];
    return order && open.length > 0 ? [{ j, question: againstPattern(open, order, context) }] : [];
  });
  if (shared.some(({ question }) => !question)) return;
  for (const { j, question } of shared) schemas[j] = { ...schemas[j], questions: [question!] };
}

/** How each column of a table of so many rows is read. */
export function judge(columns: readonly Surveyed[], rows: number): ColumnSchema[] {
  const verdicts = columns.map(({ survey: { spellings, holds }, context }) => {
    const isJudged = spellings && context.type !== "string" &&
      !(holds === "labels" && (context.type ?? "nominal") === "nominal");
    return isJudged ? judgeKind(spellings, context) : undefined;
  });
  const tableMark = markOfTable(columns, verdicts);
  const schemas = columns.map((column, j): ColumnSchema => {
    const { survey, context } = column;
    if (context.type === "string") return { attribute: { name: context.name, type: "string" }, notation: {} };
    if (verdicts[j]) return judgeText(column, verdicts[j], tableMark, rows);
    if (survey.spellings) return asDeclaredLabels(survey.spellings, context, rows);
    return judgeRole(column, { ...asDeclaredValues(column), leftOut: survey.isEmpty ? EMPTY : undefined }, rows);
  });
  checkSharedPattern(columns, schemas);
  return schemas.map((schema, j) => {
    const { survey, context } = columns[j];
    const leftOut = survey.leftOut ?? schema.leftOut;
    const isUsed = context.type || context.isClass || (leftOut === EMPTY ? rows === 0 : context.isFeature);
    return { ...schema, leftOut: isUsed ? undefined : leftOut };
  });
}
