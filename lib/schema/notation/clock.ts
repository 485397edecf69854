// Times of day and durations, such as 9:05 PM, 0:21:20 and 2 days 03:00:00.5.
import { FRACTION_DIGITS } from "./digits.ts";

/** Where the digits of a time stand. */
export interface ClockLayout {
  /** 10 to the power of the hour's digits. */
  readonly hourScale: number;
  readonly hasSeconds: boolean;
  /** 10 to the power of the fraction's digits. */
  readonly fractionScale: number;
  readonly half?: "am" | "pm";
}

/** A time by itself. */
export interface WrittenTime {
  readonly sign: 1 | -1;
  readonly clock: ClockLayout;
  /** Whether it has two parts, and nothing shows if they are h:mm or m:ss. */
  readonly isShort: boolean;
}

/** Times and durations are read as seconds, from any source. */
export const TIME_UNIT = "s";

/** A regular expression's source, whose groups `clockLayout` takes. */
export const CLOCK =
  "(?<hour>\\d{1,5}):\\d\\d(?<seconds>:\\d\\d)?(?:[.,](?<fraction>\\d+))?(?:\\s?(?<half>[ap])\\.?m\\.?)?";

const TIME = new RegExp(`^(?<minus>-)?(?<days>\\d{1,6} days?,? )?${CLOCK}$`, "i");

export function clockLayout({ hour, seconds, fraction = "", half }: Record<string, string>): ClockLayout {
  return {
    hourScale: 10 ** hour.length,
    hasSeconds: seconds !== undefined,
    fractionScale: 10 ** Math.min(fraction.length, FRACTION_DIGITS),
    half: half === undefined ? undefined : /a/i.test(half) ? "am" : "pm",
  };
}

/** 12 AM is hour 0, and 1 PM is hour 13. Some write 13 PM for that, but 13 AM is no time. */
function hourOfDay(hour: number, half: "am" | "pm"): number {
  if (hour > 12) return half === "pm" && hour < 24 ? hour : NaN;
  return hour % 12 + (half === "pm" ? 12 : 0);
}

/** The seconds that a time stands for, or NaN if there is no such time. `afterColon` is its digits after the hour. */
export function secondsOf({ hasSeconds, fractionScale, half }: ClockLayout, hour: number, afterColon: number): number {
  const whole = Math.floor(afterColon / fractionScale);
  const fraction = afterColon - whole * fractionScale;
  const minute = hasSeconds ? Math.floor(whole / 100) : whole;
  const second = hasSeconds ? whole - 100 * minute : 0;
  if (minute >= 60 || second >= 60) return NaN;
  const hours = half ? hourOfDay(hour, half) : hour;
  // One division, so that the result is the double nearest to what is written.
  const lastUnit = hasSeconds ? 1 : 60;
  return ((3600 * hours + 60 * minute + second) * fractionScale + fraction * lastUnit) / fractionScale;
}

/** Takes a time apart, if that is what the text is. */
export function splitTime(text: string): WrittenTime | undefined {
  const parts = TIME.exec(text)?.groups;
  // Python writes minus an hour as "-1 day, 23:00:00", where the sign belongs to the days alone.
  if (!parts || (parts.minus && parts.days)) return undefined;
  const clock = clockLayout(parts);
  return { sign: parts.minus ? -1 : 1, clock, isShort: !clock.hasSeconds && !clock.half };
}

/** A time's length in seconds. `digits` are its days, if it has any, and its hours. */
export function durationOf(time: WrittenTime, digits: number, afterColon: number, shortIsMinutes: boolean): number {
  const days = Math.floor(digits / time.clock.hourScale);
  const seconds = 86400 * days + secondsOf(time.clock, digits - days * time.clock.hourScale, afterColon);
  return time.sign * (time.isShort && shortIsMinutes ? seconds / 60 : seconds);
}
