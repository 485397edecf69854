// Months and quarters, such as 2024-03, 03/2024, Mar 2024, Mar-24 and 2024 Q1. Each is the date on which it starts.
import { fullYear, monthNamed } from "./dates.ts";

const YEAR = "(?<year>(?:1[89]|2[01])\\d\\d)";
const ANY_YEAR = `(?:${YEAR}|'?(?<short>\\d\\d))`;
const NAME = "(?<name>[a-z]{3,9})\\.?";

const FORMS: readonly RegExp[] = [
  `${YEAR}(?:[-/]|[- ]?M)(?<month>\\d\\d?)`,
  `${YEAR}\\.(?<month>\\d\\d)`,
  `(?<month>\\d\\d?)[-/.]${YEAR}`,
  `${NAME}[-/, ]{0,2}${YEAR}`,
  `${NAME}(?:-| ?')(?<short>\\d\\d)`,
  `${YEAR}[-/ ]?${NAME}`,
  `${YEAR}[-/. ]?Q(?<quarter>[1-4])`,
  `Q(?<quarter>[1-4])[-/, ]{0,2}${ANY_YEAR}`,
  `(?<quarter>[1-4])Q[- ]?${ANY_YEAR}`,
].map((form) => new RegExp(`^${form}$`, "i"));

export interface Period {
  /** It has two digits, or four. */
  readonly year: number;
  /** From 1. */
  readonly month: number;
}

/** Takes a month or a quarter apart, if that is what the text is. */
export function splitPeriod(text: string): Period | undefined {
  if (text.length > 16 || !/\d\d/.test(text)) return undefined;
  const parts = FORMS.find((form) => form.test(text))?.exec(text)?.groups;
  if (!parts) return undefined;
  const { year, short, name, quarter } = parts;
  const month = name ? monthNamed(name) : quarter ? 3 * Number(quarter) - 2 : Number(parts.month);
  return month >= 1 && month <= 12 ? { year: Number(year ?? short), month } : undefined;
}

/** Two-digit years fall in the hundred years from `firstYear` on. */
export function startOf({ year, month }: Period, firstYear: number): number {
  return Date.UTC(year < 100 ? fullYear(year, firstYear) : year, month - 1);
}
