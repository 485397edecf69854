// From a cell to its date, by the column's notation alone.
import { quote } from "../../core/text.ts";
import { firstYearAlone, inCentury } from "../notation/centuries.ts";
import type { DateLibrary } from "../notation/date_library.ts";
import { DatePattern } from "../notation/date_pattern.ts";
import { type DateLayout, dateLayout, type DateOrder, patternOf, timeOf } from "../notation/dates.ts";
import { digitsOf } from "../notation/digits.ts";
import { spellsMissing } from "../notation/missing.ts";
import type { Notation } from "../notation/notation.ts";
import { splitPeriod, startOf } from "../notation/periods.ts";
import { type Problem, stray } from "../questions.ts";
import type { Spelling } from "../survey.ts";

/** The order that a pattern gives to dates such as 03/04/24. yyyy-MM-dd says nothing of those. */
export function orderGivenBy(pattern: DatePattern | undefined): DateOrder | undefined {
  return pattern?.order === "ymd" && !pattern.hasShortYear ? undefined : pattern?.order;
}

export function patternAnswers(layout: DateLayout, orders: readonly DateOrder[]): Problem["answers"] {
  return orders.map((order) => ({ option: "dateFormat", value: patternOf(layout, order) }));
}

export function openOrder(layout: DateLayout, orders: readonly DateOrder[]): Problem {
  const patterns = orders.map((order) => quote(patternOf(layout, order))).join(" or ");
  const says = `and no day above 12 shows the order of its parts, which is never guessed: it may be ${patterns}.`;
  return { says, answers: patternAnswers(layout, orders) };
}

export class DateParser {
  readonly #missing: readonly string[];
  /** A pattern that is none of the usual forms. */
  readonly #unusual: DatePattern | undefined;
  readonly #order: DateOrder | undefined;
  readonly #firstYear: number;

  constructor({ dateFormat, hasIsoWeeks, firstYear, missing = [] }: Notation, library: () => DateLibrary) {
    const pattern = dateFormat === undefined ? undefined : new DatePattern(dateFormat, library, hasIsoWeeks);
    this.#missing = missing;
    this.#unusual = pattern?.isUsual ? undefined : pattern;
    this.#order = orderGivenBy(pattern);
    this.#firstYear = firstYear ?? firstYearAlone();
  }

  /** The time of a date in a usual form, or NaN if the column's order gives it none. */
  timeOf(layout: DateLayout, digits: number, afterColon: number): number {
    const order = layout.order ?? this.#order;
    return order ? timeOf(layout, digits, afterColon, order, this.#firstYear) : NaN;
  }

  /** A date that the column's order does not give is read only if it can be no other, as 04/13/2024 can. */
  #byItself(text: string, layout: DateLayout): number | Problem {
    const timeIn = (order: DateOrder): number => timeOf(layout, ...digitsOf(text), order, this.#firstYear);
    const usual = (["dmy", "mdy"] as const).filter((order) => !Number.isNaN(timeIn(order)));
    const times = new Set(usual.length > 0 || layout.widths[2] > 2 ? usual.map(timeIn) : [timeIn("ymd")]);
    if (times.size > 1) return openOrder(layout, usual);
    const [time = NaN] = times;
    const form = quote(patternOf(layout, this.#order ?? "dmy"));
    return Number.isNaN(time) ? stray(text, `which is not a real date of the form ${form}.`) : time;
  }

  /** NaN for a cell that is missing. */
  valueOf({ text }: Pick<Spelling, "text">): number | Problem {
    if (spellsMissing(text) || this.#missing.includes(text)) return NaN;
    const pattern = this.#unusual;
    const byPattern = pattern?.read(text) ?? NaN;
    if (!Number.isNaN(byPattern)) return pattern!.hasShortYear ? inCentury(byPattern, this.#firstYear) : byPattern;
    const period = splitPeriod(text);
    if (period) return startOf(period, this.#firstYear);
    const layout = dateLayout(text);
    if (layout) {
      const time = this.timeOf(layout, ...digitsOf(text));
      return Number.isNaN(time) ? this.#byItself(text, layout) : time;
    }
    if (pattern) return stray(text, `which is not a real date of the form ${quote(pattern.text)}.`);
    return stray(text, "which is not a date in a usual form. Another form needs a dateFormat, such as yyyyMMdd.");
  }
}
