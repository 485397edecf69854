// What a column's digits show that its shapes do not. The shape 99/99/99 has no order of day and month, 9.99 no last
// zero, and 9999 may count the rows.
import { sum } from "../../math/vectors.ts";
import type { ColumnContext } from "../../schema/context.ts";
import { areDotted } from "../../schema/judge/kinds.ts";
import { type DateLayout, dateLayout, hasShortYear, partsOf } from "../../schema/notation/dates.ts";
import { withDigits } from "../../schema/notation/digits.ts";
import type { Spelling, WholeNumbers } from "../../schema/survey.ts";
import type { LineOf, ShapedCells } from "./convert_cells.ts";
import { WholeCounter } from "./whole_counter.ts";

/** A place for each two-digit value in each of the three parts, and one for "the first two parts differ". */
const PARTS_DIFFER = 300;
/** Such as 12, 12.0 and 12,000. */
const MAY_BE_WHOLE = /^[+-]?\d+(?:[.,](\d\d?))?$|^\d{1,3}(?:,\d{3})+$/;
const NUMBERS = new Float64Array(2048);

interface DateShape {
  readonly layout: DateLayout;
  readonly seen: Uint8Array;
  /** Dividing by this leaves the digits that are in doubt, which are at most six. */
  readonly scale: number;
  readonly seenDigits: Uint8Array;
}

/** What a shape's digits are divided by to give a whole number: NaN for a text, and 0 if they cannot give one. */
function divisorOf({ text, isShape, givesValue }: Spelling): number {
  if (!isShape) return NaN;
  const parts = MAY_BE_WHOLE.exec(text);
  if (!parts) return 0;
  return givesValue ? 1 : (text[0] === "-" ? -1 : 1) * 10 ** (parts[1]?.length ?? 0);
}

function dateShapeOf({ text, isShape }: Spelling): DateShape | undefined {
  const layout = isShape ? dateLayout(text) : undefined;
  if (!layout || (layout.order && !hasShortYear(layout))) return undefined;
  const scale = (layout.clock?.hourScale ?? 1) * (hasShortYear(layout) ? 1 : layout.thirdScale);
  return { layout, seen: new Uint8Array(PARTS_DIFFER + 1), scale, seenDigits: new Uint8Array(10 ** 6) };
}

export class DigitSurvey {
  /** The few cells that say all that the column says of those things. Their shapes have counted them. */
  readonly examples: Spelling[] = [];
  readonly #counter: WholeCounter | undefined;
  /** By code. */
  readonly #dateShapes: (DateShape | undefined)[] = [];
  #wantsLastZero: boolean;

  /** `rows` may be a guess. */
  constructor({ name, type }: ColumnContext, rows: number) {
    this.#counter = type ? undefined : new WholeCounter(name, rows);
    this.#wantsLastZero = !type;
  }

  get whole(): WholeNumbers | undefined {
    return this.#counter?.whole;
  }

  add(cells: ShapedCells, spellings: readonly Spelling[], lineOf: LineOf): void {
    const { codes, digits, afterColon } = cells;
    const keep = (row: number): void => {
      const text = withDigits(spellings[codes[row]].text, digits[row], afterColon?.[row] ?? 0);
      this.examples.push({ text, line: lineOf(row), count: 0, isShape: true });
    };
    this.#dateShapes.push(...spellings.slice(this.#dateShapes.length).map(dateShapeOf));
    if (this.#dateShapes.some(Boolean)) this.#findNewParts(cells, keep);
    if (this.#wantsLastZero && areDotted(spellings.filter(({ isShape }) => isShape))) {
      this.#findLastZero(cells, spellings.map(({ text }) => /\.\d\d$/.test(text)), keep);
    }
    if (this.#counter?.isCounting) this.#countWhole(cells, spellings, this.#counter);
  }

  /** Keeps each date that is the first to have its day, its month or its two-digit year. */
  #findNewParts({ codes, digits }: ShapedCells, keep: (row: number) => void): void {
    for (let row = 0; row < codes.length; row++) {
      const shape = this.#dateShapes[codes[row]];
      if (!shape) continue;
      const { layout, seen, scale, seenDigits } = shape;
      const inDoubt = digits[row] / scale | 0;
      if (seenDigits[inDoubt]) continue;
      seenDigits[inDoubt] = 1;
      const parts = partsOf(layout, digits[row]);
      const first = parts[0];
      const second = 100 + parts[1];
      const third = 200 + parts[2] % 100;
      const differ = parts[0] === parts[1] ? first : PARTS_DIFFER;
      if (seen[first] && seen[second] && seen[third] && seen[differ]) continue;
      for (const place of [first, second, third, differ]) seen[place] = 1;
      keep(row);
    }
  }

  /** Keeps the first number such as 3.10. */
  #findLastZero({ codes, digits }: ShapedCells, hasTwoDecimals: readonly boolean[], keep: (row: number) => void): void {
    if (!hasTwoDecimals.includes(true)) return;
    for (let row = 0; row < codes.length; row++) {
      const whole = digits[row] | 0; // Codes are short.
      if (whole % 10 !== 0 || !hasTwoDecimals[codes[row]] || whole % 100 === 0 || whole !== digits[row]) continue;
      this.#wantsLastZero = false;
      return keep(row);
    }
  }

  #countWhole({ codes, digits }: ShapedCells, spellings: readonly Spelling[], counter: WholeCounter): void {
    const divisors = spellings.map(divisorOf);
    if (divisors.includes(0)) counter.isCounting = false;
    const mostDistinct = sum(spellings.map(({ text }) => 10 ** text.length));
    if (divisors.every((divisor) => divisor === 1)) return counter.add(digits, mostDistinct);
    for (let first = 0; first < codes.length && counter.isCounting; first += NUMBERS.length) {
      const numbers = NUMBERS.subarray(0, Math.min(NUMBERS.length, codes.length - first));
      for (let i = 0; i < numbers.length; i++) numbers[i] = digits[first + i] / divisors[codes[first + i]];
      counter.add(numbers);
    }
  }
}
