// Dates by a pattern in the letters of Java's SimpleDateFormat, as ARFF and `dateFormat` give them.
import { ContentError } from "../../core/errors.ts";
import { quote } from "../../core/text.ts";
import { type DateLibrary, type DateParser, libraryParser } from "./date_library.ts";
import { type DateOrder, readDate } from "./dates.ts";

const LETTERS = "GyYMLwWDdFEuaHkKhmsSzZX";

/** A run of one letter, text in single quotes, or any other character. */
const TOKEN = /'(?:[^']|'')+'|''|([a-zA-Z])\1*|[^a-zA-Z]/g;

/** A moment whose parts cannot be taken for each other. */
const EXAMPLE = { year: 2043, month: 11, day: 22, hour: 13, minute: 44, second: 55, millisecond: 678 };

/** What is meant, where habits from other languages would give a wrong date in silence. */
function corrected(token: string, letters: string): string {
  if (token[0] === "Y" && !letters.includes("w")) return token.toLowerCase(); // The year of the week, without a week.
  if (token === "DD" && /[ML]/.test(letters)) return "dd"; // The day of the year, beside a month.
  if (token[0] === "h" && !letters.includes("a")) return token.toUpperCase(); // Hours to 12, without AM or PM.
  return token.replace(/^L+$/, (run) => "M".repeat(run.length));
}

function findSlip(letters: string): string | undefined {
  const unknown = [...letters].find((letter) => !LETTERS.includes(letter));
  if (unknown) return `has the letter ${quote(unknown)}, which is not one of ${[...LETTERS].join(" ")}`;
  if (letters.includes("m") && !/[HhKk]/.test(letters) && /[yYdD]/.test(letters)) {
    return "has minutes (mm) but no hours. Write MM for the month";
  }
  if (/[HhKk]M/.test(letters) && !letters.includes("m")) return "has a month (MM) after the hour. Write mm for minutes";
  const repeated = [...letters].find((letter, at) => letters.indexOf(letter) !== at);
  if (repeated) return `has the letter ${quote(repeated)} twice. MM is the month, and mm the minute`;
  return undefined;
}

function tokensOf(pattern: string): string[] {
  return pattern.match(TOKEN) ?? [];
}

function lettersOf(tokens: readonly string[]): string {
  return tokens.map((token) => token[0]).join("").replace(/[^a-z]/gi, "");
}

/** What is wrong with a pattern, if anything is. */
export function patternSlip(pattern: string): string | undefined {
  const tokens = tokensOf(pattern);
  return tokens.includes("'") ? "has an unclosed quote" : findSlip(lettersOf(tokens));
}

function exampleOf(token: string): string {
  const { year, month, day, hour, minute, second, millisecond } = EXAMPLE;
  const written: Record<string, number | string> = {
    y: token.length === 2 ? year % 100 : year,
    M: token.length > 2 ? "Nov" : month,
    d: day,
    E: "Sun",
    H: hour,
    h: hour - 12,
    a: "PM",
    m: minute,
    s: second,
    S: millisecond,
    z: "Z",
    Z: "Z",
    X: "Z",
  };
  return String(written[token[0]] ?? token.replace(/^'(.+)'$/, "$1"));
}

/** A checked pattern, such as `dd/MM/yyyy HH:mm`. */
export class DatePattern {
  readonly text: string;
  /** Whether its dates are in one of the usual forms, which need no pattern but for their order. */
  readonly isUsual: boolean;
  /** The order of day, month and year, where all three are numbers. */
  readonly order?: DateOrder;
  readonly hasShortYear: boolean;
  readonly hasIsoWeeks: boolean;
  readonly #tokens: readonly string[];
  readonly #library: () => DateLibrary;
  #parser: DateParser | undefined;

  /** The library is asked for only if a date is read by the pattern itself. */
  constructor(text: string, library: () => DateLibrary, wantsIsoWeeks = false) {
    const tokens = tokensOf(text);
    const slip = patternSlip(text);
    if (slip) throw new ContentError(`the date pattern ${quote(text)} ${slip}.`);
    this.text = text;
    this.#library = library;
    this.#tokens = tokens.map((token) => corrected(token, lettersOf(tokens)));
    this.hasShortYear = this.#tokens.includes("yy") || this.#tokens.includes("YY");
    const letters = lettersOf(this.#tokens);
    this.hasIsoWeeks = wantsIsoWeeks && letters.includes("w");
    const order = letters.replace(/[^yMd]/g, "").toLowerCase() as DateOrder;
    this.isUsual = /^(dmy|mdy|ymd)$/.test(order) && this.#exampleIsUsual(letters, order);
    this.order = this.isUsual && !this.#tokens.some((token) => token.startsWith("MMM")) ? order : undefined;
  }

  #exampleIsUsual(letters: string, order: DateOrder): boolean {
    const { year, month, day, hour, minute, second, millisecond } = EXAMPLE;
    const given = (letter: RegExp, value: number): number => letter.test(letters) ? value : 0;
    const time = [given(/[Hh]/, hour), given(/m/, minute), given(/s/, second), given(/S/, millisecond)];
    return readDate(this.#tokens.map(exampleOf).join(""), order, 2000) === Date.UTC(year, month - 1, day, ...time);
  }

  /** The time of a text that has this very pattern, or NaN. Two-digit years fall in 1950 to 2049. */
  read(text: string): number {
    try {
      this.#parser ??= libraryParser(this.#tokens, this.#library(), this.hasIsoWeeks);
      return this.#parser(text);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw new ContentError(`the date pattern ${quote(this.text)} gives one thing in two ways. ${error.message}.`);
    }
  }
}
