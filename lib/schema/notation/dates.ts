// Dates in the usual forms, which need no pattern: 2024-12-31, 31/12/24, 31 Dec 2024 and December 31st, 2024, each with
// or without a time. They become milliseconds since 1970, in UTC unless the text gives a zone.
import { CLOCK, type ClockLayout, clockLayout, secondsOf } from "./clock.ts";
import { digitsOf } from "./digits.ts";
import { zoneOffset } from "./zones.ts";

/** The order of day, month and year. */
export type DateOrder = "dmy" | "mdy" | "ymd";

/** Where the digits of a date stand. It is the same for all texts of one shape. */
export interface DateLayout {
  /** The digits in each of the three parts of the day. A month's name has none. */
  readonly widths: readonly [number, number, number];
  /** 10 to the power of the digits in the second part, and in the third. */
  readonly secondScale: number;
  readonly thirdScale: number;
  readonly separator: string;
  /** From 1, where the month has a name; otherwise 0. */
  readonly namedMonth: number;
  /** Undefined where the text leaves it open. */
  readonly order?: DateOrder;
  readonly clock?: ClockLayout;
  /** 10 to the power of the digits in the zone's offset. */
  readonly offsetScale: number;
  readonly offsetSign: number;
  /** The offset in minutes of a zone that has only a name. */
  readonly namedOffset: number;
}

export const DAY_MS = 86_400_000;

export const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const WEEKDAY = "(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\\.?,? )?";
const PART = "\\d{1,4}(?:st|nd|rd|th)?|[a-z]{3,9}";
const DAY = `(?<first>${PART})(?<separator>[-/., ]{0,2})(?<second>${PART})(?<again>[-/., ]{0,2})(?<third>\\d{1,4})`;
const ZONE = "\\s?(?<zone>[a-z]{1,4})?\\s?(?:(?<sign>[+-])(?<offset>\\d\\d?(?::?\\d\\d)?))?";
const DATE = new RegExp(`^${WEEKDAY}${DAY}(?:(?:T|,? at |,? {1,2}|_)${CLOCK}${ZONE})?$`, "i");
/** Most texts that are no dates fail this, which is quicker. */
const LOOKS_LIKE_DATE = /\d[-/.] ?\d\d?[-/.] ?\d|[a-z]{3}[-/., ]{0,2}\d\d?/i;

/** From 1, or 0 if no month's name starts so. */
export function monthNamed(name: string): number {
  const start = name.toLowerCase();
  return MONTHS.findIndex((month) => month.startsWith(start)) + 1;
}

/** The order that the widths of the parts force, "open" if they allow several, or undefined if they are no date. */
function forcedOrder([first, second, third]: readonly number[], separator: string): DateOrder | "open" | undefined {
  if (second > 2) return undefined;
  if (first === 4) return third <= 2 ? "ymd" : undefined;
  if (first > 2 || (third !== 2 && third !== 4)) return undefined;
  if (first === 0) return "mdy";
  if (second === 0) return "dmy";
  const isVersion = separator.startsWith(".") && third === 2 && first + second < 4; // Such as 1.2.10.
  return isVersion ? undefined : "open";
}

/** Takes a date apart, if the text has the form of one. It may still be the 30th of February. */
export function dateLayout(text: string): DateLayout | undefined {
  const parts = text.length <= 64 && LOOKS_LIKE_DATE.test(text) ? DATE.exec(text)?.groups : undefined;
  if (!parts) return undefined;
  const { first, second, third, separator, again, offset = "" } = parts;
  const names = [first, second].filter((part) => !/\d/.test(part));
  const namedMonth = names.length === 1 ? monthNamed(names[0]) : 0;
  const isSeparated = names.length === 0 ? separator === again && /^[-/.]/.test(again) : again || second === names[0];
  if (!isSeparated || (names.length > 0 && !namedMonth)) return undefined;
  const widthOf = (part: string): number => part.replace(/\D/g, "").length;
  const widths = [widthOf(first), widthOf(second), widthOf(third)] as const;
  const order = forcedOrder(widths, separator);
  const namedOffset = parts.zone === undefined ? 0 : zoneOffset(parts.zone);
  if (!order || namedOffset === undefined || parts.hour?.length > 2) return undefined;
  return {
    widths,
    secondScale: 10 ** widths[1],
    thirdScale: 10 ** widths[2],
    separator,
    namedMonth,
    order: order === "open" ? undefined : order,
    clock: parts.hour === undefined ? undefined : clockLayout(parts),
    offsetScale: 10 ** widthOf(offset),
    offsetSign: parts.sign === "-" ? -1 : 1,
    namedOffset,
  };
}

const PARTS = new Int32Array(3);

/** The numbers in the three parts of the day, valid until the next call. `digits` are all before the first colon. */
export function partsOf(layout: DateLayout, digits: number): Int32Array {
  const { widths, secondScale, thirdScale, namedMonth, clock } = layout;
  const day = (clock ? digits / clock.hourScale : digits) | 0;
  const firstTwo = day / thirdScale | 0;
  const first = firstTwo / secondScale | 0;
  PARTS[0] = widths[0] === 0 ? namedMonth : first;
  PARTS[1] = widths[1] === 0 ? namedMonth : firstTwo - first * secondScale;
  PARTS[2] = day - firstTwo * thirdScale;
  return PARTS;
}

/** The year among the hundred from `firstYear` on that ends in these two digits. */
export function fullYear(lastDigits: number, firstYear: number): number {
  return firstYear + (lastDigits - firstYear % 100 + 100) % 100;
}

/** By 12 × year + month. The calendar is the runtime's, and asking it for every cell would be most of the work. */
const MONTH_STARTS = new Float64Array(12 * 10_001);

function monthStart(months: number): number {
  if (MONTH_STARTS[months] === 0) MONTH_STARTS[months] = new Date(0).setUTCFullYear(0, months, 1);
  return MONTH_STARTS[months];
}

function dayStart(year: number, month: number, day: number): number {
  if (month < 1 || month > 12 || day < 1) return NaN;
  const months = 12 * year + month - 1;
  const time = monthStart(months) + (day - 1) * DAY_MS;
  return time < monthStart(months + 1) ? time : NaN;
}

function millisecondsOf(seconds: number, minutesEast: number): number {
  return seconds <= 86400 ? Math.floor(1000 * seconds + 1e-6) - 60_000 * minutesEast : NaN;
}

/** Milliseconds from the day's start in UTC, or NaN if there is no such time or offset. */
function timeOfDay(layout: DateLayout, clock: ClockLayout, digits: number, afterColon: number): number {
  const hour = digits - Math.floor(digits / clock.hourScale) * clock.hourScale;
  if (layout.offsetScale === 1) return millisecondsOf(secondsOf(clock, hour, afterColon), layout.namedOffset);
  const clockDigits = Math.floor(afterColon / layout.offsetScale);
  const offset = afterColon - clockDigits * layout.offsetScale;
  const hasMinutes = layout.offsetScale > 100;
  const offsetHours = hasMinutes ? Math.floor(offset / 100) : offset;
  const offsetMinutes = hasMinutes ? offset - 100 * offsetHours : 0;
  if (offsetHours >= 24 || offsetMinutes >= 60) return NaN;
  return millisecondsOf(secondsOf(clock, hour, clockDigits), layout.offsetSign * (60 * offsetHours + offsetMinutes));
}

/** A date's time, or NaN if there is no such date. `order` counts only where the layout leaves it open. */
export function timeOf(
  layout: DateLayout,
  digits: number,
  afterColon: number,
  order: DateOrder,
  firstYear: number,
): number {
  const used = layout.order ?? order;
  const yearPart = used === "ymd" ? 0 : 2;
  const parts = partsOf(layout, digits);
  const year = layout.widths[yearPart] === 4 ? parts[yearPart] : fullYear(parts[yearPart], firstYear);
  const month = parts[used === "mdy" ? 0 : 1];
  const day = parts[used === "dmy" ? 0 : used === "mdy" ? 1 : 2];
  const start = dayStart(year, month, day);
  return layout.clock ? start + timeOfDay(layout, layout.clock, digits, afterColon) : start;
}

/** The time of a text in one of the usual forms, or NaN. */
export function readDate(text: string, order: DateOrder, firstYear: number): number {
  const layout = dateLayout(text);
  return layout ? timeOf(layout, ...digitsOf(text), order, firstYear) : NaN;
}

/** Whether the year has two digits. */
export function hasShortYear({ widths }: DateLayout): boolean {
  return widths[0] !== 4 && widths[2] !== 4;
}

/** The pattern of the day, such as "dd/MM/yyyy". */
export function patternOf(layout: DateLayout, order: DateOrder): string {
  const letters: Record<string, string> = {
    d: "dd",
    m: layout.namedMonth ? "MMM" : "MM",
    y: hasShortYear(layout) ? "yy" : "yyyy",
  };
  return [...layout.order ?? order].map((part) => letters[part]).join(layout.separator || " ");
}

/** In ISO 8601, without the time if it is midnight. */
export function dateText(time: number): string {
  const iso = new Date(time).toISOString();
  return time % DAY_MS === 0 ? iso.slice(0, iso.indexOf("T")) : iso;
}
