// Numbers as people write them: 1,250.50 and 1.250,50, $67,349, 12,50 €, 8.9%, (1,200), 3 kg.
import type { DecimalMark } from "./notation.ts";

/** A number taken apart. Its value may still depend on the decimal mark, as that of 1,250 does. */
export interface WrittenNumber {
  readonly sign: 1 | -1;
  /** The digits and the marks among them. */
  readonly body: string;
  /** Such as "e-7", or "". */
  readonly exponent: string;
  /** "" if there is none. */
  readonly unit: string;
  /** The decimal marks with which the body is a number. */
  readonly marks: readonly DecimalMark[];
  /** The power of ten that an abbreviation stands for: 3 for the K of $691K. */
  readonly power?: number;
}

const PLAIN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

const CURRENCY_CODES =
  "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|RUB|TRY|KRW|SGD|HKD";
const CURRENCY = `[A-Z]{0,2}\\p{Sc}|${CURRENCY_CODES}|Rs\\.?|Rp|kr\\.?|zł`;
/** Only these may touch the digits, since 1st, 12b and 5more are labels. */
const ATTACHED_UNIT =
  "[kmµ]?g|[kcmµn]?m[²³]?|[mµn]s|sec|min|hrs?|[kKMGT]i?B|m[lL]|lbs?|oz|ft|mph|km/h|kWh?|[kMG]?Hz|cc|hp|px";
/** These are units only after decimals or a currency, since 4K and 3M may be names. */
const SHORT_UNIT = "[a-zA-Z]{1,3}";
const WORD_UNIT = "(?:sq\\.? |fl\\.? )?\\p{L}[\\p{L}/²³.]{0,11}|(?:\\p{L}{1,3}/)?[ck]?m\\^?[23]";

const WRITTEN = new RegExp(
  `^(?<signs>[(+−–-]{0,2})\\s*(?<before>${CURRENCY})?\\s*(?<laterSigns>[(+−–-]?)\\s*` +
    `(?<body>[.,]?\\d(?:[\\d.,'’]|\\s(?=\\d))*)(?<exponent>[eE][+-]?\\d+)?(?<close>\\)?)` +
    `(?:\\s*(?<symbol>[%‰]|°[CF]?|${CURRENCY}|${ATTACHED_UNIT})|\\s(?<word>${WORD_UNIT})|(?<short>${SHORT_UNIT}))?` +
    `(?<lastSign>[)-]?)$`,
  "u",
);
/** A spreadsheet's accounting format writes zero as a dash. */
const ACCOUNTING_ZERO = new RegExp(`^(?:(${CURRENCY})\\s*-|-\\s*(${CURRENCY}))$`, "u");
const IS_CURRENCY = new RegExp(`^(${CURRENCY})$`, "u");
const LONGEST_NUMBER = 400;

/** Regular expressions' sources, for text in lower case, with the powers of ten that they stand for. */
export const ABBREVIATIONS: readonly (readonly [source: string, power: number])[] = [
  ["thousand|k", 3],
  ["million|mn|m", 6],
  ["billion|bn|b", 9],
];
const ABBREVIATED = new RegExp(
  `^(?<start>.*\\d)\\s?(?:${ABBREVIATIONS.map(([source]) => `(${source})`).join("|")})(?<end>\\P{L}*|\\s.*)$`,
  "iu",
);

/** Groups of three digits, or in India of two before the last. */
const BODIES: Record<DecimalMark, RegExp> = {
  ".": /^(\d*|[1-9]\d{0,2}([,'’\s])\d{3}(\2\d{3})*|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?$/,
  ",": /^(\d*|[1-9]\d{0,2}([.'’\s])\d{3}(\2\d{3})*)(,\d+)?$/,
};
const BOTH_MARKS: readonly DecimalMark[] = [".", ","];

/** The number that the whole of `text` spells plainly. `Number` alone would take "", "0x10" and "Infinity". */
export function parseDecimal(text: string): number | undefined {
  return PLAIN.test(text) ? Number(text) : undefined;
}

/** The sign that brackets, a minus before or a minus after give, or undefined if they make no sense together. */
function signOf(marks: string): 1 | -1 | undefined {
  if (marks === "" || marks === "+") return 1;
  return /^([-−–]|\(\))$/.test(marks) ? -1 : undefined;
}

/** Takes a number apart, if that is what the text is. The answer is the same for all texts of one shape. */
export function splitNumber(text: string): WrittenNumber | undefined {
  const parts = text.length <= LONGEST_NUMBER ? WRITTEN.exec(text)?.groups : undefined;
  if (!parts) return splitUnusualNumber(text);
  const { body, exponent = "", before = "" } = parts;
  const sign = signOf(parts.signs + parts.laterSigns + parts.close + parts.lastSign);
  const marks = BOTH_MARKS.filter((mark) => BODIES[mark].test(body));
  if (!sign || marks.length === 0) return undefined;
  if (parts.short && !before && !/[.,]/.test(body)) return undefined;
  const after = parts.symbol ?? parts.word ?? parts.short ?? "";
  return { sign, body, exponent, marks, unit: before && after ? `${before} ${after}` : before || after };
}

/** The same for a number such as $691K, 1.3M or 2 bn €. */
export function splitAbbreviated(text: string): WrittenNumber | undefined {
  const match = text.length <= LONGEST_NUMBER ? ABBREVIATED.exec(text) : null;
  const number = match && splitNumber(match.groups!.start + match.groups!.end);
  if (!number || number.exponent || (number.unit && !isCurrency(number.unit))) return undefined;
  const [, power] = ABBREVIATIONS.find((_, i) => match[2 + i])!;
  return { ...number, power };
}

function splitUnusualNumber(text: string): WrittenNumber | undefined {
  if (/[０-９]/.test(text) && !/\d/.test(text)) return splitNumber(text.normalize("NFKC"));
  if (/^[+-]?inf(inity)?$/i.test(text)) {
    return { sign: text[0] === "-" ? -1 : 1, body: "1", exponent: "e999", unit: "", marks: BOTH_MARKS };
  }
  const zero = text.length < 12 && ACCOUNTING_ZERO.exec(text);
  return zero ? { sign: 1, body: "0", exponent: "", unit: zero[1] ?? zero[2], marks: BOTH_MARKS } : undefined;
}

/** The value with this decimal mark, or undefined if the body is then no number. */
export function valueOf({ sign, body, exponent, marks, power }: WrittenNumber, mark: DecimalMark): number | undefined {
  if (!marks.includes(mark)) return undefined;
  const [whole, decimals = ""] = body.split(mark);
  return sign * Number(`${whole.replace(/\D/g, "")}.${decimals}${power ? `e${power}` : exponent}`);
}

/** How many digits follow this decimal mark. */
export function decimalsOf({ body }: WrittenNumber, mark: DecimalMark): number {
  const at = body.indexOf(mark);
  return at < 0 ? 0 : body.length - at - 1;
}

/** The mark that alone makes it a number: "," for 1,5 and "." for 1.5, but neither for 15 or 1,500. */
export function provenMark({ marks }: WrittenNumber): DecimalMark | undefined {
  return marks.length === 1 ? marks[0] : undefined;
}

/** Whether it has two values, as 1,500 has. */
export function isDoubtful({ marks, body }: WrittenNumber): boolean {
  return marks.length === 2 && /[.,]/.test(body);
}

export function isCurrency(unit: string): boolean {
  return IS_CURRENCY.test(unit);
}

/** Whether two spellings name one unit, as "year" and "Years" do. Short ones keep their case: mW is not MW. */
export function isSameUnit(a: string, b: string): boolean {
  const stem = (unit: string): string => unit.length <= 2 ? unit : unit.toLowerCase().replace(/s?\.?$/, "");
  return a === b || stem(a) === stem(b);
}

/** Whether numbers in this unit can go to a model that was trained on that one. Money is often stripped of its sign. */
export function isComparable(unit: string | undefined, trainedUnit: string | undefined): boolean {
  return !unit || (trainedUnit ? isSameUnit(unit, trainedUnit) : isCurrency(unit));
}

export function otherMark(mark: DecimalMark): DecimalMark {
  return mark === "." ? "," : ".";
}
