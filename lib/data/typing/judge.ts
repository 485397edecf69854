// Deciding how each column of a table is read, once all its cells have been counted.
import { ContentError } from "../../core/errors.ts";
import { listOf, quote } from "../../core/text.ts";
import type { Attribute } from "../attribute.ts";
import { EMPTY } from "../identifiers.ts";
import { areNumberedClasses } from "../labels.ts";
import { datePattern } from "../lazy_dates.ts";
import type { DecimalMark } from "../notation/notation.ts";
import { asDates } from "./as_dates.ts";
import { asLabelsOrText, asText, labelReading } from "./as_labels.ts";
import { asNumbers, isComparable, quantitiesOf, unitMismatch } from "./as_numbers.ts";
import { type ColumnReader, TextColumnReader, TypedColumnReader } from "./column_reader.ts";
import { type ColumnContext, isMissingValue, presentValues, refusal } from "./context.ts";
import { listOrNumber, shownMark } from "./decimal_mark.ts";
import { judgeKind, type Verdict } from "./kinds.ts";
import type { Decision, Reading } from "./reading.ts";
import type { Spelling } from "./spelling.ts";
import { cellCount } from "./spelling_table.ts";

/** Class columns that were numbers, and become numbers again if another column is made the class. */
export const NUMBERED_CLASSES: WeakSet<Attribute> = new WeakSet();

/** A column of text and what it holds. */
interface Case extends Verdict {
  readonly reader: TextColumnReader;
  readonly context: ColumnContext;
  readonly spellings: readonly Spelling[];
}

/** The decimal mark that the columns show, if they agree. In a test file, only a change since training is news. */
function markOfFile(cases: readonly Case[]): DecimalMark | undefined {
  const marks = new Set<DecimalMark>();
  for (const { kind, spellings, context, reader } of cases) {
    if (kind !== "numbers" || reader.assignment.column.holds !== "text") continue;
    const mark = shownMark(quantitiesOf(spellings, context), context);
    if (mark && mark !== context.trained?.decimal) marks.add(mark);
  }
  // Between semicolons or tabs, 1,5 is a number unless the file's other numbers have points.
  const hasDecimalCommas = cases.some(({ kind, context: { delimiter = "," } }) =>
    kind === "lists" && delimiter !== ","
  );
  if (marks.size === 0 && hasDecimalCommas) return ",";
  return marks.size === 1 ? [...marks][0] : undefined;
}

/** A class column of a few whole numbers as labels, under which 1.0 is 1. One with a unit keeps its spellings. */
function asNumberedClasses({ spellings, context }: Case, numbers: Reading): Reading | undefined {
  const codes = Uint32Array.from(spellings, (_, code) => code);
  const values = numbers.converter()({ storage: "texts", codes }, spellings, {
    lineOf: (code) => spellings[code].line,
  }) as Float64Array;
  const valueOf = new Map(spellings.map(({ text }, code) => [text, values[code]]));
  const distinct = [...new Set(values)].filter((value) => !Number.isNaN(value));
  if (!areNumberedClasses(distinct, cellCount(presentValues(context, spellings)))) return undefined;
  const spelt = (value: number): string =>
    numbers.notation?.unit ? spellings[values.indexOf(value)].text : String(value);
  const labelOf = (text: string): string | null => {
    const value = valueOf.get(text);
    if (value === undefined) return isMissingValue(context, text) ? null : text;
    return Number.isNaN(value) ? null : spelt(value);
  };
  const reading = labelReading(context, distinct.map(spelt), labelOf);
  NUMBERED_CLASSES.add(reading.attribute);
  return { ...reading, notation: numbers.notation };
}

function judgeText(each: Case, fileMark: DecimalMark | undefined): Reading {
  const { reader, context, spellings, because } = each;
  if (reader.assignment.isCopy) return asText(context, true);
  let { kind } = each;
  if (kind === "lists") {
    const mark = context.decimal ?? fileMark;
    if (!mark) throw refusal(context, spellings.find(({ text }) => text.includes(","))!, listOrNumber(context));
    kind = mark === "," ? "numbers" : "labels";
  }
  if (kind === "dates") return asDates(spellings, context);
  if (kind === "labels") {
    const reading = asLabelsOrText(spellings, context, reader.storage === "list");
    if (!because || reading.leftOut || context.isClass) return reading;
    const { message } = refusal(context, because[0], `${because[1]}, so the column is read as labels.`);
    return { ...reading, warning: reading.warning ? `${message} ${reading.warning}` : message };
  }
  const numbers = asNumbers(spellings, context, fileMark);
  if (context.isClass && !context.type && reader.storage === "texts") {
    return asNumberedClasses(each, numbers) ?? numbers;
  }
  return kind === "empty" ? { ...numbers, leftOut: EMPTY } : numbers;
}

function judgeTyped(reader: TypedColumnReader): Decision {
  const { column: { name, holds, unit }, context: { type = holds as "numeric" | "date", trained }, isChosen } =
    reader.assignment;
  reader.checkType();
  if (trained && !isComparable(unit, trained.unit)) {
    throw new ContentError(`Column ${quote(name)} is in ${quote(unit!)}, ${unitMismatch(trained.unit)}`);
  }
  const attribute = { name, type } as Attribute;
  return { attribute, notation: { unit }, leftOut: reader.hasValues || isChosen ? undefined : EMPTY };
}

/** One column may prove another order than the pattern for all has. If every column does, the pattern is wrong. */
function checkSharedPattern(pattern: string, decisions: readonly Decision[], cases: readonly Case[]): void {
  const { order } = datePattern(pattern);
  const orders = decisions.flatMap(({ notation }) =>
    notation?.dateFormat ? datePattern(notation.dateFormat).order ?? [] : []
  );
  if (!order || orders.includes(order) || orders.every((other) => other === "ymd")) return;
  for (const { kind, spellings, context } of cases) {
    if (kind === "dates") asDates(spellings, { ...context, isPatternShared: false }); // Throws at the cell that disagrees.
  }
}

/** How each column is read. `sharedPattern` is the user's pattern for all dates. */
export function judgeTable(readers: readonly ColumnReader[], sharedPattern: string | undefined): Decision[] {
  const cases = new Map<ColumnReader, Case>();
  for (const reader of readers) {
    if (!(reader instanceof TextColumnReader)) continue;
    const { evidence: spellings, assignment: { context } } = reader;
    cases.set(reader, { ...judgeKind(spellings, context), reader, context, spellings });
  }
  const fileMark = markOfFile([...cases.values()]);
  const decisions = readers.map((reader) =>
    reader instanceof TypedColumnReader ? judgeTyped(reader) : judgeText(cases.get(reader)!, fileMark)
  );
  if (sharedPattern !== undefined) checkSharedPattern(sharedPattern, decisions, [...cases.values()]);
  return decisions;
}

/** What a Dataset says of the numbers that were not written with a plain decimal point. */
export function numberNotes(decisions: readonly Decision[]): string[] {
  const namesWhere = (test: (decision: Decision) => unknown): string[] =>
    decisions.filter(test).map(({ attribute }) => attribute.name);
  const withComma = namesWhere(({ notation }) => notation?.decimal === ",");
  const assumed = namesWhere(({ notation }) => notation?.isDecimalAssumed);
  return [
    ...withComma.length > 0 ? [`The decimal mark is "," in ${listOf(withComma)}.`] : [],
    ...assumed.length > 0 ? [`In ${listOf(assumed)}, a point is taken to mark decimals, and a comma thousands.`] : [],
  ];
}
