// How a column writes its dates: the pattern, and the centuries of two-digit years.
import { DateParser, orderGivenBy } from "../apply/dates.ts";
import type { ColumnContext } from "../context.ts";
import { firstYearFor, yearOf } from "../notation/centuries.ts";
import { DatePattern } from "../notation/date_pattern.ts";
import { hasShortYear, patternOf } from "../notation/dates.ts";
import type { Notation } from "../notation/notation.ts";
import { splitPeriod } from "../notation/periods.ts";
import { type Problem, type Question, questionsAbout } from "../questions.ts";
import type { ColumnSchema } from "../schema.ts";
import type { Spelling } from "../survey.ts";
import { chooseOrder, dateCellsIn, openDates } from "./date_order.ts";

/** The user's pattern, or else that of the training data. */
export function patternFor({ dateFormat, trained, dateLibrary }: ColumnContext): DatePattern | undefined {
  if (dateFormat !== undefined) return new DatePattern(dateFormat, dateLibrary, true);
  return trained?.dateFormat === undefined
    ? undefined
    : new DatePattern(trained.dateFormat, dateLibrary, trained.hasIsoWeeks);
}

/** The questions about the cells that a notation cannot read. */
export function unreadDates(spellings: readonly Spelling[], notation: Notation, context: ColumnContext): Question[] {
  const parser = new DateParser(notation, context.dateLibrary);
  const problems = spellings.flatMap((cell): [Spelling, Problem][] => {
    const value = parser.valueOf(cell);
    return typeof value === "number" ? [] : [[cell, value]];
  });
  return questionsAbout(context, problems);
}

export function asDates(present: readonly Spelling[], context: ColumnContext): ColumnSchema {
  const pattern = patternFor(context);
  const unusual = pattern?.isUsual ? undefined : pattern;
  const times = present.map(({ text }) => unusual?.read(text) ?? NaN);
  const byPattern = times.filter((time) => !Number.isNaN(time));
  const others = present.filter((_, i) => Number.isNaN(times[i]));
  const periods = others.flatMap(({ text }) => splitPeriod(text) ?? []);
  const dates = dateCellsIn(others.filter(({ text }) => !splitPeriod(text)));
  const { order, question } = chooseOrder(openDates(dates), orderGivenBy(pattern), context);

  const shortYears = [
    ...unusual?.hasShortYear ? byPattern.map((time) => yearOf(time) % 100) : [],
    ...periods.map(({ year }) => year).filter((year) => year < 100),
    ...dates.filter(({ layout }) => hasShortYear(layout))
      .map(({ layout, parts }) => parts[(layout.order ?? order) === "ymd" ? 0 : 2]),
  ];
  // Where the order made no difference, no pattern is kept, since a test file could not rely on it.
  const example = dates.find(({ layout }) => !layout.order && order) ?? dates.find(({ layout }) => layout.order);
  const notation: Notation = {
    dateFormat: byPattern.length > 0 ? unusual!.text : example && patternOf(example.layout, order ?? "dmy"),
    hasIsoWeeks: byPattern.length > 0 && unusual!.hasIsoWeeks,
    hasPeriods: periods.length > 0,
    firstYear: shortYears.length > 0 ? firstYearFor(shortYears) : undefined,
  };
  const unread = unreadDates(others, { ...notation, missing: context.missing }, context);
  const strays = unread.filter(({ answers }) => !question || answers[0]?.option === "missing");
  return {
    attribute: { name: context.name, type: "date" },
    notation,
    questions: question ? [question, ...strays] : strays,
  };
}
