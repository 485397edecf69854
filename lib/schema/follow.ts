// The schema of rows that are tested or predicted. It is the training data's: no type is judged, and no column left out.
// One thing may change, and never in silence: a file that keeps to another convention throughout is read by that.
import { quote } from "../core/text.ts";
import { orderGivenBy, patternAnswers } from "./apply/dates.ts";
import { labelParser, sortLabels } from "./apply/labels.ts";
import { unitMismatch } from "./apply/numbers.ts";
import { presentValues } from "./context.ts";
import { allows, dateCellsIn, likelyOrders, openDates } from "./judge/date_order.ts";
import { asDates, patternFor, unreadDates } from "./judge/dates.ts";
import { chooseMark, doubtfulIn, proofsOf, shownMark, wrongMark } from "./judge/decimal_mark.ts";
import { shortTimeOf, unreadNumbers } from "./judge/numbers.ts";
import { quantitiesIn, type QuantityCell } from "./judge/quantities.ts";
import { TIME_UNIT } from "./notation/clock.ts";
import { patternOf } from "./notation/dates.ts";
import type { DecimalMark, Notation } from "./notation/notation.ts";
import { isComparable, otherMark } from "./notation/numbers.ts";
import type { Question } from "./questions.ts";
import { asDeclaredValues, type ColumnSchema, type Surveyed } from "./schema.ts";
import { cellCount, type Example } from "./survey.ts";

/** Fewer distinct days above 12 than this may be slips of the hand. */
const DAYS_TO_CHANGE_ORDER = 3;

/** What some cells change of the training data's notation. */
interface Change {
  readonly notation?: Notation;
  readonly warning?: string;
  readonly question?: Question;
}

function ofWholeFile(name: string, now: string, before: string | undefined): string {
  const unlike = before ? `, unlike the training data, which had ${before}` : "";
  return `Column ${quote(name)} has ${now} throughout this file${unlike}. It is read as the file has it.`;
}

function ofSomeCells(name: string, { text }: Example, before: string): string {
  return `Column ${quote(name)} has ${quote(text)}, but the training data had ${before}. That cell can be read in ` +
    `only one way; any that can be read in two are read as in training.`;
}

function markChange(
  quantities: readonly QuantityCell[],
  { context }: Surveyed,
  fileMark: DecimalMark | undefined,
  isFile: boolean,
): Change {
  const { name, decimal, trained: { decimal: before } = {} } = context;
  const markText = (mark: DecimalMark): string => `the decimal mark ${quote(mark)}`;
  const doubtful = doubtfulIn(quantities);
  if (decimal) return { notation: { decimal } };
  if (!before) {
    if (!isFile || doubtful.length === 0) return {};
    const { mark, question } = chooseMark(quantities, context, fileMark);
    return {
      notation: { decimal: mark },
      question,
      warning: mark === "," ? ofWholeFile(name, markText(mark), undefined) : undefined,
    };
  }
  const other = otherMark(before);
  const against = proofsOf(quantities, other);
  const cellsIn = (some: readonly QuantityCell[]): number => cellCount(some.map(({ cell }) => cell));
  const isShown = against.length > 0 ? cellsIn(against) > cellsIn(doubtful) : doubtful.length > 0 && fileMark === other;
  if (isFile && isShown && proofsOf(quantities, before).length === 0) {
    return { notation: { decimal: other }, warning: ofWholeFile(name, markText(other), markText(before)) };
  }
  if (against.length === 0) return {};
  if (isFile && doubtful.length > 0) return { question: wrongMark(against[0], before, context) };
  return { warning: ofSomeCells(name, against[0].cell, markText(before)) };
}

function orderChange({ survey, context }: Surveyed, isFile: boolean): Change {
  const { name, dateFormat, trained = {} } = context;
  const present = presentValues(context, survey.spellings!);
  const before = orderGivenBy(patternFor(context));
  const open = openDates(dateCellsIn(present));
  if (dateFormat !== undefined || (isFile && !before && open.length > 0)) {
    const { notation, questions } = asDates(present, context);
    const now = `dates of the form ${quote(notation.dateFormat ?? "")}`;
    const isNews = dateFormat === undefined && notation.dateFormat !== trained.dateFormat;
    return {
      notation: { ...notation, firstYear: trained.firstYear ?? notation.firstYear },
      question: questions?.find(({ answers }) => answers[0]?.option !== "missing"),
      warning: isNews ? ofWholeFile(name, now, undefined) : undefined,
    };
  }
  const against = before ? open.filter((date) => !allows(date, before)) : [];
  if (against.length === 0) return {};
  const [{ cell, layout }] = against;
  const formText = (order: typeof before): string => `dates of the form ${quote(patternOf(layout, order!))}`;
  const [shown] = likelyOrders(open);
  const days = new Set(against.map(({ parts }) => parts[shown?.indexOf("d")]));
  const hasDoubtful = open.some((date) =>
    date.parts[0] !== date.parts[1] && allows(date, "dmy") && allows(date, "mdy")
  );
  if (isFile && shown && (days.size >= DAYS_TO_CHANGE_ORDER || !hasDoubtful)) {
    return {
      notation: { dateFormat: patternOf(layout, shown) },
      warning: ofWholeFile(name, formText(shown), formText(before)),
    };
  }
  if (!isFile || !hasDoubtful) return { warning: ofSomeCells(name, cell, formText(before)) };
  const says = `but the training data had ${formText(before)}.`;
  return { question: { column: name, cell, says, answers: patternAnswers(layout, shown ? [shown] : []) } };
}

function followLabels({ survey: { spellings = [] }, context }: Surveyed, notation: Notation): ColumnSchema {
  const labelOf = labelParser(context.trainedLabels ?? [], notation);
  const labels = new Set(spellings.map(({ text }) => labelOf(text)).filter((label) => label !== null));
  return { attribute: { name: context.name, type: "nominal", values: sortLabels(labels) }, notation };
}

/** Programs write 8.9% as 8.9 or as 0.089, and a time in seconds, nanoseconds or days. */
function lostUnit(name: string, { unit }: Notation): NonNullable<ColumnSchema["warnings"]> {
  const reading = unit === "%" ? "percentages, so 0.5 is 0.5%" : unit === TIME_UNIT && "times, so 60 is a minute";
  const message = `Column ${quote(name)} has plain numbers throughout this file. The training data had ${reading}.`;
  return reading ? [{ code: "other convention", message }] : [];
}

function followDeclared(column: Surveyed, notation: Notation): ColumnSchema {
  const { survey: { unit }, context: { name } } = column;
  const { attribute, questions } = asDeclaredValues(column);
  if (isComparable(unit, notation.unit)) return { attribute, notation, questions };
  const says = `is in ${quote(unit!)}, ${unitMismatch(notation.unit)}`;
  return { attribute, notation, questions: [{ column: name, says, answers: [] }] };
}

/**
 * How each column is read, given the type and the notation that it had in training. Without `isFile`, as for records and
 * DataFrames, nothing changes, so a row is read in the same way whatever rows are with it.
 */
export function follow(columns: readonly Surveyed[], isFile: boolean): ColumnSchema[] {
  const numbers = columns.map(({ survey: { spellings }, context }) =>
    context.type === "numeric" && spellings ? quantitiesIn(presentValues(context, spellings), Infinity)!.quantities : []
  );
  // The file as a whole has changed its mark if its columns agree on one, and the training data had another.
  const shown = columns.flatMap(({ context }, j) => {
    const mark = shownMark(numbers[j], context);
    return mark ? [{ mark, isNew: mark !== context.trained?.decimal }] : [];
  });
  const hasChanged = shown.some(({ isNew }) => isNew) && shown.every(({ mark }) => mark === shown[0].mark);
  const fileMark = hasChanged ? shown[0].mark : undefined;

  return columns.map((column, j): ColumnSchema => {
    const { survey: { spellings, unit, isEmpty }, context } = column;
    const { name, type = "string", missing } = context;
    // What was assumed was assumed of the training data.
    const trained = { ...context.trained, isDecimalAssumed: undefined, isTimeAssumed: undefined, missing };
    if (type === "string") return { attribute: { name, type }, notation: trained };
    if (type === "nominal") return followLabels(column, trained);
    const arePlain = spellings ? numbers[j].length > 0 && numbers[j].every(({ unit }) => !unit) : !unit && !isEmpty;
    const warnings = isFile && arePlain ? lostUnit(name, trained) : [];
    if (!spellings) return { ...followDeclared(column, trained), warnings };
    const change = type === "date" ? orderChange(column, isFile) : markChange(numbers[j], column, fileMark, isFile);
    const shortTime = trained.shortTime ?? (isFile ? shortTimeOf(numbers[j]).shortTime : undefined);
    const notation = { ...trained, shortTime, ...change.notation };
    const unread = (): Question[] =>
      type === "date" ? unreadDates(spellings, notation, context) : unreadNumbers(spellings, notation, context, false);
    return {
      attribute: { name, type },
      notation,
      questions: change.question ? [change.question] : unread(),
      warnings: change.warning ? [{ code: "other convention", message: change.warning }, ...warnings] : warnings,
    };
  });
}
