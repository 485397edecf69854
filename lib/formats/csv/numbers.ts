// Numbers as spreadsheets write them: with a decimal point or comma, and perhaps with thousands marked.
import { parseDecimal } from "../../data/labels.ts";

export type DecimalMark = "." | ",";

const GROUPED = {
  ".": /^[+-]?[1-9]\d{0,2}([,' \u00a0\u202f’])\d{3}(\1\d{3})*(\.\d+)?$/,
  ",": /^[+-]?[1-9]\d{0,2}([.' \u00a0\u202f’])\d{3}(\1\d{3})*(,\d+)?$/,
};

/** The number that text spells with this decimal mark, or undefined. */
export function readNumber(text: string, mark: DecimalMark): number | undefined {
  const plain = mark === "." ? parseDecimal(text) : undefined;
  if (plain !== undefined) return plain;
  if (/^[+-]?inf(inity)?$/i.test(text)) return text[0] === "-" ? -Infinity : Infinity;
  const signed = text.replace(/^−/, "-"), separator = GROUPED[mark].exec(signed)?.[1];
  const digits = separator ? signed.replaceAll(separator, "") : signed;
  return mark === "."
    ? parseDecimal(digits)
    : digits.includes(".")
    ? undefined
    : parseDecimal(digits.replace(",", "."));
}

/** Whether text is a number with either mark. */
export function isNumber(text: string): boolean {
  return (readNumber(text, ".") ?? readNumber(text, ",")) !== undefined;
}

/** The mark that alone makes text a number: "," for 1,5 and "." for 1.5, but neither for 15 or 1,500. */
export function provenMark(text: string): DecimalMark | undefined {
  if (!/[.,]/.test(text)) return undefined;
  const point = readNumber(text, ".") !== undefined, comma = readNumber(text, ",") !== undefined;
  return point === comma ? undefined : point ? "." : ",";
}

/** Whether text is a number in all but a unit or a sign of currency, such as "$5", "12%" or "3 kg". */
export function isQuantity(text: string): boolean {
  return /^([-(]?\p{Sc} ?-?[\d.,]+\)?|-?\d[\d.,]* ?(%|\p{Sc}|°[CF]?)|-?\d[\d.,]* [a-zA-Z]{1,3}|-?\d+[.,]\d+[a-zA-Z]{1,3})$/u
    .test(text);
}
