// Java's date patterns, read by date-fns. Its letters are nearly Java's, but stricter: where Java's letter takes several
// spellings, each becomes a pattern of its own.
import type { UTCDateMini } from "@date-fns/utc/date/mini";
import type { parse } from "date-fns/parse";
import { DAY_MS } from "./dates.ts";
import { shapeOf } from "./digits.ts";
import { zoneOffset } from "./zones.ts";

export interface DateLibrary {
  readonly parse: typeof parse;
  /** A date whose local time is UTC. */
  readonly UTCDateMini: typeof UTCDateMini;
}

/** Reads one date, or gives NaN. */
export type DateParser = (text: string) => number;

/** One way to spell a Java pattern. */
interface Variant {
  pattern: string;
  /** Corrects the library's result, for what it has no letter for. */
  adjust?: (time: number) => number;
}

/** Parts that a pattern leaves out are those of 1 January 1970, and two-digit years fall within 50 of 2000. */
const REFERENCE = { usual: 0, shortYear: Date.UTC(2000, 0, 1) };
const WEEK_MS = 7 * DAY_MS;
const MOST_SHAPES_KEPT = 10_000;

function plain(...patterns: string[]): Variant[] {
  return patterns.map((pattern) => ({ pattern }));
}

/** W is the week of the month, and F counts a weekday within it. The library finds that weekday in the first week. */
function weekVariants(letter: string, hasDay: boolean): Variant[] {
  return [1, 2, 3, 4, 5, 6].map((count) => ({
    pattern: String(count),
    adjust: hasDay ? undefined : (time) => {
      const isLastMonth = letter === "F" && new Date(time).getUTCDate() > 7;
      return time + (isLastMonth ? count : count - 1) * WEEK_MS;
    },
  }));
}

/** u is 1 for Monday and 7 for Sunday. It says something only beside a week, whose first day is 0 for Sunday or 1. */
function weekdayVariants(hasWeek: boolean, firstDay: number): Variant[] {
  const daysIntoWeek = (weekday: number): number => (weekday - firstDay + 7) % 7;
  return [1, 2, 3, 4, 5, 6, 7].map((weekday) => ({
    pattern: String(weekday),
    adjust: hasWeek
      ? (time) => time + (daysIntoWeek(weekday) - daysIntoWeek(new Date(time).getUTCDay())) * DAY_MS
      : undefined,
  }));
}

function variantsOf(token: string, tokens: readonly string[], firstDay: number): Variant[] {
  const has = (letter: string): boolean => tokens.some((other) => other[0] === letter);
  switch (token[0]) {
    case "M":
      return plain(token.length > 2 ? "MMMM" : "MM");
    case "E":
      return plain("EEEE");
    case "G":
      return plain("G");
    case "y":
      return plain(has("w") ? token.toUpperCase() : token);
    case "u":
      return weekdayVariants(has("w") || has("W") || has("F"), firstDay);
    case "S": // A fraction of any length, the shortest first.
      return plain(...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((digits) => "S".repeat(digits)));
    case "z":
    case "Z":
    case "X":
      return plain("XXX", "XX", "X");
    case "W":
    case "F":
      return weekVariants(token[0], has("d"));
    case "a":
      return has("H") || has("k")
        ? [{ pattern: "'AM'", adjust: beforeNoon }, { pattern: "'PM'", adjust: afterNoon }]
        : plain("a");
    default:
      return plain(token);
  }
}

function beforeNoon(time: number): number {
  const hour = new Date(time).getUTCHours();
  return hour > 12 ? NaN : hour === 12 ? time - DAY_MS / 2 : time;
}

function afterNoon(time: number): number {
  return new Date(time).getUTCHours() < 12 ? time + DAY_MS / 2 : time;
}

function joined(first: Variant, second: Variant): Variant {
  const steps = [first.adjust, second.adjust].filter((step) => step !== undefined);
  return { pattern: first.pattern + second.pattern, adjust: (time) => steps.reduce((so, step) => step(so), time) };
}

/** The text with "GMT+1", "PST" or "Pacific Standard Time" as an offset such as +01:00. */
function withNumericZone(text: string): string {
  const offsetText = (minutes: number): string =>
    (minutes < 0 ? "-" : "+") + new Date(60_000 * Math.abs(minutes)).toISOString().slice(11, 16);
  return text
    .replace(
      /(?:GMT|UTC)([+-])(\d\d?)(?::?(\d\d))?/i,
      (_, sign, hours, minutes = "00") => `${sign}${hours.padStart(2, "0")}:${minutes}`,
    )
    .replace(/(?:(?![AP]M )[A-Z][a-zA-Z-]+ )+Time|[a-zA-Z]+/g, (name) => {
      const minutes = zoneOffset(name);
      return minutes === undefined ? name : offsetText(minutes);
    });
}

/** A parser for a pattern's tokens. */
export function libraryParser(tokens: readonly string[], library: DateLibrary, hasIsoWeeks: boolean): DateParser {
  // An ISO week starts on Monday, and the first of a year is the one that holds 4 January.
  const weeks = hasIsoWeeks
    ? { weekStartsOn: 1, firstWeekContainsDate: 4 } as const
    : { weekStartsOn: 0, firstWeekContainsDate: 1 } as const;
  const options = {
    ...weeks,
    in: (time: Date | number | string): Date => new library.UTCDateMini(+new Date(time)),
    useAdditionalDayOfYearTokens: true,
    useAdditionalWeekYearTokens: true,
  };
  const variants = tokens.reduce(
    (starts, token) =>
      starts.flatMap((start) => variantsOf(token, tokens, weeks.weekStartsOn).map((next) => joined(start, next))),
    plain(""),
  );
  const hasZone = tokens.some((token) => /^[zZX]/.test(token));
  const reference = tokens.includes("yy") || tokens.includes("YY") ? REFERENCE.shortYear : REFERENCE.usual;
  const attempt = (text: string, { pattern, adjust }: Variant): number => {
    const date = library.parse(text, pattern, reference, options);
    // The library takes 24 for the year 24 under yyyy.
    return date.getUTCFullYear() >= 100 ? adjust!(date.getTime()) : NaN;
  };
  const variantByShape = new Map<string, Variant>();
  return (written) => {
    const text = hasZone ? withNumericZone(written) : written;
    const shape = shapeOf(text);
    for (const variant of variantByShape.has(shape) ? [variantByShape.get(shape)!, ...variants] : variants) {
      const time = attempt(text, variant);
      if (Number.isNaN(time)) continue;
      if (variantByShape.size < MOST_SHAPES_KEPT) variantByShape.set(shape, variant);
      return time;
    }
    return NaN;
  };
}
