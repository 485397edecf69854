// Reading a column of text as numbers.
import { quote } from "../../core/text.ts";
import type { Codes } from "../columns.ts";
import { durationOf, type WrittenTime } from "../notation/clock.ts";
import { digitsOf, withDigits } from "../notation/digits.ts";
import type { DecimalMark, Notation } from "../notation/notation.ts";
import { decimalsOf, isCurrency, isSameUnit, parseDecimal, valueOf } from "../notation/numbers.ts";
import { type ColumnContext, isMissingValue, labelsAdvice, presentValues, refusal, strayAdvice } from "./context.ts";
import { chooseMark, wrongMark } from "./decimal_mark.ts";
import { firstWithUnit, fitsUnit, quantitiesIn, quantityOf, splitQuantity } from "./quantities.ts";
import { type Converter, perSpelling, type Reading, valueConverter } from "./reading.ts";
import type { Example, Quantity, Spelling, Written } from "./spelling.ts";

/** What turns the digits of a shape into its value: digits / divisor + constant, unless it is a time. */
interface Recipe {
  divisor: number;
  constant: number;
  time?: WrittenTime;
}

/** The quantities among a column's spellings, without those that the user calls missing. */
export function quantitiesOf(spellings: readonly Spelling[], context: ColumnContext): Quantity[] {
  return quantitiesIn(presentValues(context, spellings), Infinity)!.quantities;
}

/** Whether numbers in this unit can go to a model that was trained on that one. Money is often stripped of its sign. */
export function isComparable(unit: string | undefined, trainedUnit: string | undefined): boolean {
  return unit === undefined || (trainedUnit === undefined ? isCurrency(unit) : isSameUnit(unit, trainedUnit));
}

export function unitMismatch(trainedUnit: string | undefined): string {
  return `but the training data ${
    trainedUnit ? `was in ${quote(trainedUnit)}` : "had no unit"
  }. Write both in one unit.`;
}

/** Makes missing the numbers that the user calls so, however they were spelt: -999 is also -999.0. */
export function withoutMissing(column: Float64Array, missing: Iterable<string>): Float64Array {
  const numbers = Array.from(missing, parseDecimal).filter((number) => number !== undefined);
  if (!numbers.some((number) => column.includes(number))) return column;
  return column.map((value) => numbers.includes(value) ? NaN : value);
}

/** 59:30 is minutes and seconds beside 1:02:11, and so is 1:23.4. Otherwise it is hours and minutes. */
function shortTimeOf(quantities: readonly Quantity[], { trained }: ColumnContext): Notation["shortTime"] {
  const times = quantities.flatMap(({ time }) => time ?? []);
  if (!times.some(({ isShort }) => isShort)) return trained?.shortTime;
  const long = times.filter(({ clock }) => clock.hasSeconds);
  const hasFraction = times.some(({ isShort, clock }) => isShort && clock.fractionScale > 1);
  const areDurations = long.length > 0 && long.every(({ clock }) => clock.hourScale === 10 && !clock.half);
  return trained?.shortTime ?? (hasFraction || areDurations ? "m:ss" : "h:mm");
}

function divideDigits(digits: Float64Array, codes: Codes, recipes: readonly Recipe[]): void {
  if (recipes.every(({ divisor }) => divisor === 1)) return;
  const divisors = new Float64Array(recipes.map(({ divisor }) => divisor));
  const constants = new Float64Array(recipes.map(({ constant }) => constant));
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    digits[row] = digits[row] / divisors[code] + constants[code];
  }
}

/** The values of a column's cells, once its mark and its unit are settled. */
class NumberReader {
  readonly #context: ColumnContext;
  readonly #mark: DecimalMark;
  readonly #unitExample: Quantity | undefined;
  readonly #shortIsMinutes: boolean;

  constructor(context: ColumnContext, { decimal = ".", shortTime }: Notation, unitExample: Quantity | undefined) {
    this.#context = context;
    this.#mark = decimal;
    this.#unitExample = unitExample;
    this.#shortIsMinutes = shortTime === "m:ss";
  }

  #check(written: Written | undefined, cell: Example): Written {
    const context = this.#context;
    if (!written) throw refusal(context, cell, `which is not a number. ${strayAdvice(context, cell)}`);
    if (!fitsUnit(written, cell, this.#unitExample?.unit ?? "")) {
      const other = this.#unitExample ? quote(this.#unitExample.cell.text) : "numbers without a unit";
      throw refusal(
        context,
        cell,
        `and also ${other}, so its units are mixed. Write one unit; or, ${labelsAdvice(context)}.`,
      );
    }
    if (written.number && !written.number.marks.includes(this.#mark)) {
      throw refusal(context, cell, wrongMark(this.#mark));
    }
    return written;
  }

  #noSuchTime(cell: Example): never {
    throw refusal(this.#context, cell, `which is not a real time. ${strayAdvice(this.#context, cell)}`);
  }

  valueOf(cell: Example): number {
    if (isMissingValue(this.#context, cell.text)) return NaN;
    const { number, time } = this.#check(splitQuantity(cell.text), cell);
    if (number) return valueOf(number, this.#mark)!;
    const seconds = durationOf(time, ...digitsOf(cell.text), this.#shortIsMinutes);
    return Number.isNaN(seconds) ? this.#noSuchTime(cell) : seconds;
  }

  #recipeFor(spelling: Spelling): Recipe {
    // Adding -0 changes no number, where adding 0 would change -0.
    if (!spelling.isShape) return { divisor: Infinity, constant: this.valueOf(spelling) };
    const { number, time } = this.#check(quantityOf(spelling), spelling);
    const divisor = !number || spelling.givesValue ? 1 : number.sign * 10 ** decimalsOf(number, this.#mark);
    return { divisor, constant: -0, time };
  }

  converter(): Converter {
    const recipesOf = perSpelling((spelling) => this.#recipeFor(spelling));
    const convert = valueConverter((cell) => this.valueOf(cell), ({ codes, digits, afterColon }, spellings, lines) => {
      const recipes = recipesOf(spellings);
      divideDigits(digits, codes, recipes);
      for (let row = 0; afterColon && row < codes.length; row++) {
        const { time } = recipes[codes[row]];
        if (!time) continue;
        const seconds = durationOf(time, digits[row], afterColon![row], this.#shortIsMinutes);
        if (Number.isNaN(seconds)) {
          this.#noSuchTime({
            text: withDigits(spellings[codes[row]].text, digits[row], afterColon![row]),
            line: lines.lineOf(row),
          });
        }
        digits[row] = seconds;
      }
    });
    return (...held) => withoutMissing(convert(...held) as Float64Array, this.#context.missing);
  }
}

/** Settles a column's decimal mark and unit. `fileMark` is the mark that the other columns show. */
export function asNumbers(
  spellings: readonly Spelling[],
  context: ColumnContext,
  fileMark: DecimalMark | undefined,
): Reading {
  const { name, trained } = context;
  const quantities = quantitiesOf(spellings, context);
  const { mark, isAssumed } = chooseMark(quantities, context, fileMark);
  const unitExample = firstWithUnit(quantities);
  if (trained && !isComparable(unitExample?.unit, trained.unit)) {
    throw refusal(context, unitExample!.cell, unitMismatch(trained.unit));
  }
  const notation: Notation = {
    decimal: mark,
    isDecimalAssumed: isAssumed,
    unit: trained?.unit ?? unitExample?.unit,
    shortTime: shortTimeOf(quantities, context),
  };
  const reader = new NumberReader(context, notation, unitExample);
  // A stream hears of a stray now, and not in the middle of its first pass.
  for (const spelling of spellings) if (!spelling.isShape) reader.valueOf(spelling);
  return { attribute: { name, type: "numeric" }, notation, converter: () => reader.converter() };
}
