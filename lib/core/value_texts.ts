// A column's numbers and dates as its user would write them.
import { plainText } from "./cell.ts";
import { formatNumber, grouped } from "./text.ts";

/** Seconds as a clock shows them: 70,000 is 19:26. */
function clockText(seconds: number, withSeconds: boolean): string {
  const whole = Math.round(Math.abs(seconds) / (withSeconds ? 1 : 60)) * (withSeconds ? 1 : 60);
  const sixtieths = [Math.floor(whole / 60) % 60, ...withSeconds ? [whole % 60] : []];
  const parts = [Math.floor(whole / 3600), ...sixtieths.map((part) => String(part).padStart(2, "0"))];
  return (seconds < 0 ? "-" : "") + parts.join(":");
}

/** Whether numbers of this unit, up to this size, are shown as on a clock. */
export function isClock(unit: string | undefined, largest: number): boolean {
  return unit === "s" && largest >= 300;
}

export function withUnit(number: string, unit?: string): string {
  if (!unit) return number;
  const comesFirst = /\p{Sc}/u.test(unit);
  return comesFirst ? number.replace(/^-?/, (sign) => sign + unit) : `${number}${unit === "%" ? "" : " "}${unit}`;
}

/** Some numbers of one column in their unit, such as $1,200, 8.5% or 19:26, with the digits that tell them apart. */
export function numberTexts(values: readonly number[], unit?: string): string[] {
  const largest = Math.max(...values.map(Math.abs));
  const areApart = (texts: readonly string[]): boolean => new Set(texts).size === new Set(values).size;
  if (isClock(unit, largest)) {
    const short = values.map((value) => clockText(value, false));
    return areApart(short) && largest >= 3600 ? short : values.map((value) => clockText(value, true));
  }
  const textsWith = (digits: number): string[] =>
    values.map((value) => {
      const rounded = Math.abs(value) < 1e15 && Number.isInteger(value) ? value : Number(value.toPrecision(digits));
      const isLarge = Number.isInteger(rounded) && Math.abs(rounded) < 1e15 && (unit || Math.abs(rounded) >= 1e4);
      return isLarge ? grouped(rounded) : formatNumber(rounded, digits + 1);
    });
  let digits = 3;
  while (digits < 17 && !areApart(textsWith(digits))) digits++;
  return textsWith(digits).map((text) => withUnit(text, unit));
}

/** Some times, without their time of day unless that tells them apart. */
export function dateTexts(times: readonly number[]): string[] {
  const whole = times.map((time) => plainText(new Date(Math.round(time))));
  const days = whole.map((text) => text.replace(/T.*/, ""));
  return new Set(days).size === new Set(whole).size ? days : whole;
}

/** The names of the bins that some cuts make. Between whole numbers that are next to each other lies only the second. */
export function binNames(cuts: ArrayLike<number>, texts: readonly string[]): string[] {
  if (texts.length === 0) return ["any value"];
  const areWhole = Array.from(cuts).every(Number.isInteger);
  const inner = texts.slice(1).map((text, b) =>
    areWhole && cuts[b + 1] === cuts[b] + 1 ? text : `over ${texts[b]} to ${text}`
  );
  return [`up to ${texts[0]}`, ...inner, `over ${texts.at(-1)}`];
}
