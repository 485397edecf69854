// How a column writes its numbers: the decimal mark, the unit, and what a time of two parts means.
import { quote } from "../../core/text.ts";
import { missingNumbers, NumberParser } from "../apply/numbers.ts";
import type { ColumnContext } from "../context.ts";
import type { DecimalMark, Notation } from "../notation/notation.ts";
import { isCurrency } from "../notation/numbers.ts";
import { otherUses, type Problem, type Question, questionsAbout, stray } from "../questions.ts";
import type { ColumnSchema } from "../schema.ts";
import type { Spelling } from "../survey.ts";
import { chooseMark } from "./decimal_mark.ts";
import { findOtherUnit, type Quantities, type QuantityCell } from "./quantities.ts";

/** Where every time of three parts is under ten hours, they are durations, and 59:30 is minutes and seconds. */
export function shortTimeOf(quantities: readonly QuantityCell[]): Pick<Notation, "shortTime" | "isTimeAssumed"> {
  const times = quantities.filter(({ time }) => time);
  if (times.length === 0) return {};
  const long = times.filter(({ time }) => time!.clock.hasSeconds);
  const short = times.filter(({ time }) => time!.isShort);
  const isUnderTenHours = ({ time, cell }: QuantityCell): boolean => !time!.clock.half && /^-?0?\d:/.test(cell.text);
  const areMinutes = short.some(({ time }) => time!.clock.fractionScale > 1) ||
    (long.length > 0 && long.every(isUnderTenHours));
  return { shortTime: areMinutes ? "m:ss" : "h:mm", isTimeAssumed: short.length > 0 && !areMinutes };
}

/** The questions about the cells that a notation cannot read, and with `needsFinite` about infinite ones. */
export function unreadNumbers(
  spellings: readonly Spelling[],
  notation: Notation,
  context: ColumnContext,
  needsFinite: boolean,
): Question[] {
  const parser = new NumberParser(notation);
  const missing = missingNumbers(notation.missing);
  const problems = spellings.flatMap((cell): [Spelling, Problem][] => {
    const value = cell.isShape ? 0 : parser.valueOf(cell);
    if (typeof value !== "number") return [[cell, value]];
    const isInfinite = needsFinite && Math.abs(value) === Infinity && !missing.includes(value);
    return isInfinite ? [[cell, stray(cell.text, "an infinite value, which no model can use.")]] : [];
  });
  return questionsAbout(context, problems);
}

/** `tableMark` is the decimal mark that the other columns show. */
export function asNumbers(found: Quantities, context: ColumnContext, tableMark: DecimalMark | undefined): ColumnSchema {
  const { quantities, strays, withUnit, isAbbreviated } = found;
  const { name, missing, type } = context;
  const { mark, isAssumed, question } = chooseMark(quantities, context, tableMark);
  const notation: Notation = {
    decimal: mark,
    isDecimalAssumed: isAssumed,
    unit: withUnit?.unit,
    isAbbreviated: isAbbreviated && !isCurrency(withUnit?.unit ?? ""),
    ...shortTimeOf(quantities),
  };
  const attribute = { name, type: "numeric" } as const;
  const otherUnit = findOtherUnit(found);
  if (otherUnit) {
    const says = `and also ${quote(withUnit!.cell.text)}, so its units are mixed. Write one unit.`;
    return {
      attribute,
      notation,
      questions: [{ column: name, cell: otherUnit.cell, says, answers: otherUses(context) }],
    };
  }
  if (question && question.answers[0]?.option !== "decimal") return { attribute, notation, questions: [question] };
  // Of the quantities, only a time can be unreal, and only a word infinite.
  const unusual = quantities.filter(({ time, cell }) => time || /inf/i.test(cell.text)).map(({ cell }) => cell);
  const unread = unreadNumbers([...strays, ...unusual], { ...notation, missing }, context, !type);
  return { attribute, notation, questions: question ? [question, ...unread] : unread };
}
