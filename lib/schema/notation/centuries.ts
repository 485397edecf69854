// Which centuries two-digit years belong to.
import { fullYear } from "./dates.ts";

/** A loan may end 30 years from now. Years that would reach further are taken to lie in the past. */
const MOST_YEARS_AHEAD = 35;

/**
 * The first of the hundred years that a column's two-digit years fall in. They get the centuries that give them their
 * shortest span, as late as can be without all lying in the future. The hundred years are centred on that span.
 */
export function firstYearFor(lastDigits: Iterable<number>, thisYear: number = new Date().getUTCFullYear()): number {
  // In order from next year's digits on, so that of equal gaps the one that holds the present is the first.
  const years = Array.from(new Set(lastDigits), (digits) => fullYear(digits, thisYear - 99)).sort((a, b) => a - b);
  let earliest = years[0];
  let widestGap = years[0] + 100 - years.at(-1)!;
  for (let i = 1; i < years.length; i++) {
    const gap = years[i] - years[i - 1];
    if (gap <= widestGap) continue;
    widestGap = gap;
    earliest = years[i];
  }
  const span = 100 - widestGap;
  if (earliest + span > thisYear + MOST_YEARS_AHEAD) earliest -= 100;
  return earliest - Math.floor((99 - span) / 2);
}

/** The same where there is one cell to go by: its year is the latest that is not in the future. */
export function firstYearAlone(): number {
  return new Date().getUTCFullYear() - 99;
}

export function yearOf(time: number): number {
  return new Date(time).getUTCFullYear();
}

/** The same day and time, in the century that puts it among the hundred years from `firstYear` on. */
export function inCentury(time: number, firstYear: number): number {
  return new Date(time).setUTCFullYear(fullYear(yearOf(time) % 100, firstYear));
}
