// From a cell to its number, by the column's notation alone.
import { quote } from "../../core/text.ts";
import { durationOf, type WrittenTime } from "../notation/clock.ts";
import { digitsOf } from "../notation/digits.ts";
import { spellsMissing } from "../notation/missing.ts";
import type { DecimalMark, Notation } from "../notation/notation.ts";
import {
  isComparable,
  isCurrency,
  isDoubtful,
  isSameUnit,
  parseDecimal,
  provenMark,
  valueOf,
  type WrittenNumber,
} from "../notation/numbers.ts";
import { type Quantity, quantityOf } from "../quantities.ts";
import { EITHER_MARK, type Problem, stray } from "../questions.ts";
import type { Spelling } from "../survey.ts";

/** Whoever writes these before an amount writes a decimal point. */
export const POINT_CURRENCIES: ReadonlySet<string> = new Set(["$", "US$", "£", "¥", "₹"]);

export const DECIMALS_OR_THOUSANDS: Problem = { says: "which may have decimals or thousands.", answers: EITHER_MARK };

export function unitMismatch(trainedUnit: string | undefined): string {
  const had = trainedUnit ? `was in ${quote(trainedUnit)}` : "had no unit";
  return `but the training data ${had}. Write both in one unit.`;
}

/** Whether text is a unit without its number, as "kg" and "nan%" are. */
export function isBareUnit(text: string, unit: string | undefined): boolean {
  if (!unit) return false;
  const rest = text.endsWith(unit) ? text.slice(0, -unit.length) : text.startsWith(unit) && text.slice(unit.length);
  return isSameUnit(text, unit) || (rest !== false && spellsMissing(rest.trim()));
}

/** The numbers among some spellings of missing. They are missing however they are spelt: -999 is also -999.0. */
export function missingNumbers(missing: readonly string[] = []): number[] {
  const infinity = (text: string): number | [] =>
    /^[+-]?inf(inity)?$/i.test(text) ? parseFloat(text.replace(/inf.*/i, "Infinity")) : [];
  return missing.flatMap((text) => parseDecimal(text) ?? infinity(text));
}

export class NumberParser {
  readonly #notation: Notation;

  constructor(notation: Notation) {
    this.#notation = notation;
  }

  /** The cell as a quantity in the column's unit. */
  split(cell: Pick<Spelling, "text">): Quantity | Problem {
    const { unit, isAbbreviated } = this.#notation;
    const plain = quantityOf(cell);
    if (plain && isComparable(plain.unit, unit)) return plain;
    const abbreviated = quantityOf(cell, true);
    const isAmount = abbreviated && (isAbbreviated || isCurrency(abbreviated.unit || (unit ?? "")));
    if (isAmount && isComparable(abbreviated.unit, unit)) return abbreviated;
    return plain ? { says: unitMismatch(unit), answers: [] } : stray(cell.text, "which is not a number.");
  }

  /** The mark that the number itself proves, or else the column's. Undefined if it takes a guess, as 1,250 may. */
  markOf(number: WrittenNumber): DecimalMark | undefined {
    const isInDoubt = isDoubtful(number) && number.body.includes(",") && !POINT_CURRENCIES.has(number.unit);
    return provenMark(number) ?? this.#notation.decimal ?? (isInDoubt ? undefined : ".");
  }

  /** NaN if there is no such time. Where the column has no rule, 1:23.4 is minutes and seconds, and 1:23 is not. */
  secondsOf(time: WrittenTime, digits: number, afterColon: number): number {
    const { shortTime = time.clock.fractionScale > 1 ? "m:ss" : "h:mm" } = this.#notation;
    return durationOf(time, digits, afterColon, shortTime === "m:ss");
  }

  /** NaN for a cell that is missing. */
  valueOf(cell: Pick<Spelling, "text">): number | Problem {
    const { text } = cell;
    const { missing, unit } = this.#notation;
    if (spellsMissing(text) || missing?.includes(text)) return NaN;
    const quantity = this.split(cell);
    if ("says" in quantity) {
      if (/^(true|false)$/i.test(text)) return Number(/t/i.test(text));
      return isBareUnit(text, unit) ? NaN : quantity;
    }
    const { number, time } = quantity;
    if (time) {
      const seconds = this.secondsOf(time, ...digitsOf(text));
      return Number.isNaN(seconds) ? stray(text, "which is not a real time.") : seconds;
    }
    const mark = this.markOf(number);
    return mark ? valueOf(number, mark)! : DECIMALS_OR_THOUSANDS;
  }
}
