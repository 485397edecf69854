// Applying a column's schema to many cells. The rules are those of schema/apply/, worked out once for each spelling.
import { DateParser } from "../../schema/apply/dates.ts";
import { labelParser } from "../../schema/apply/labels.ts";
import { missingNumbers, NumberParser } from "../../schema/apply/numbers.ts";
import type { ColumnContext } from "../../schema/context.ts";
import type { WrittenTime } from "../../schema/notation/clock.ts";
import { dateLayout } from "../../schema/notation/dates.ts";
import { withDigits } from "../../schema/notation/digits.ts";
import { isAlwaysMissing } from "../../schema/notation/missing.ts";
import { decimalsOf } from "../../schema/notation/numbers.ts";
import { MOST_STRAYS, type Problem, type Question, questionsAbout } from "../../schema/questions.ts";
import type { ColumnSchema } from "../../schema/schema.ts";
import type { Example, Spelling } from "../../schema/survey.ts";
import { type Codes, type DenseColumn, newCodes, renumber } from "../columns.ts";

/** Cells by their shapes: each has a code, its digits up to any colon, and those after it. */
export interface ShapedCells {
  readonly codes: Codes;
  readonly digits: Float64Array;
  readonly afterColon: Float64Array | undefined;
}

/** The cells of some rows. */
export type HeldCells =
  | { storage: "shapes" } & ShapedCells
  | { storage: "dictionary"; codes: Codes }
  | { storage: "strings"; texts: string[] };

export type LineOf = (row: number) => number;

/** What turns a shape's digits into its number: digits * multiplier / divisor + constant, unless it is a time. */
interface Scale {
  readonly multiplier: number;
  readonly divisor: number;
  readonly constant: number;
  readonly time?: WrittenTime;
}

const NEW_LABEL: Problem = {
  says: "which it did not have when the file was opened. Open the file again.",
  answers: [],
};

/** A function that gives `workOut` of each spelling, and works out only those that are new since its last call. */
function perSpelling<T>(workOut: (spelling: Spelling) => T): (spellings: readonly Spelling[]) => T[] {
  const results: T[] = [];
  return (spellings) => {
    while (results.length < spellings.length) results.push(workOut(spellings[results.length]));
    return results;
  };
}

/** Makes missing the numbers that the user calls so. */
export function withoutMissing(column: Float64Array, missing: readonly string[] | undefined): Float64Array {
  const numbers = missingNumbers(missing);
  if (!numbers.some((number) => column.includes(number))) return column;
  return column.map((value) => numbers.includes(value) ? NaN : value);
}

function scaleDigits(digits: Float64Array, codes: Codes, scales: readonly Scale[]): void {
  if (scales.every(({ multiplier, divisor }) => multiplier === 1 && divisor === 1)) return;
  const multipliers = new Float64Array(scales.map(({ multiplier }) => multiplier));
  const divisors = new Float64Array(scales.map(({ divisor }) => divisor));
  const constants = new Float64Array(scales.map(({ constant }) => constant));
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    digits[row] = digits[row] * multipliers[code] / divisors[code] + constants[code];
  }
}

function lookUp(codes: Codes, values: Float64Array): Float64Array {
  const column = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) column[row] = values[codes[row]];
  return column;
}

type Convert<Cells> = (cells: Cells, spellings: readonly Spelling[], lineOf: LineOf) => DenseColumn;

/** For the cells of one TextColumn, whose spellings it learns as they come. */
export class CellConverter {
  readonly convert: Convert<HeldCells>;
  readonly #schema: ColumnSchema;
  readonly #context: ColumnContext;
  readonly #problems = new Map<string, [Example, Problem]>();

  /** With `isCopy`, strings stay exactly as they are. */
  constructor(schema: ColumnSchema, context: ColumnContext, isCopy = false) {
    const { attribute: { type, values }, notation } = schema;
    this.#schema = schema;
    this.#context = context;
    if (values) this.convert = this.#toLabels(values);
    else if (type === "string") this.convert = this.#toStrings(isCopy);
    else {this.convert = this.#toValues(
        type === "date" ? new DateParser(notation, context.dateLibrary) : new NumberParser(notation),
      );}
  }

  /** About the cells that could not be read. */
  get questions(): Question[] {
    return questionsAbout(this.#context, [...this.#problems.values()]);
  }

  #note(cell: Example, problem: Problem): number {
    const isWanted = this.#problems.size <= MOST_STRAYS && !this.#problems.has(cell.text);
    if (isWanted) this.#problems.set(cell.text, [cell, problem]);
    return NaN;
  }

  #toStrings(isCopy: boolean): Convert<HeldCells> {
    const { missing = [] } = this.#schema.notation;
    const cellOf = (text: string): string | null => {
      if (isCopy) return text;
      const trimmed = text.trim();
      return isAlwaysMissing(trimmed) || (missing.length > 0 && missing.includes(trimmed)) ? null : trimmed;
    };
    return (cells, spellings) => {
      const texts: (string | null)[] = cells.storage === "strings" ? cells.texts : new Array(cells.codes.length);
      for (let row = 0; row < texts.length; row++) {
        texts[row] = cellOf(cells.storage === "strings" ? texts[row]! : spellings[cells.codes[row]].text);
      }
      return texts;
    };
  }

  #toLabels(labels: readonly string[]): Convert<HeldCells> {
    const labelOf = labelParser(this.#context.trainedLabels ?? labels, this.#schema.notation);
    const places = new Map<string | null, number>(labels.map((label, code) => [label, code])).set(null, labels.length);
    const placesOf = perSpelling((spelling) => places.get(labelOf(spelling.text)) ?? this.#note(spelling, NEW_LABEL));
    return (cells, spellings) => {
      if (cells.storage === "strings") throw new Error("Labels are never held as a list.");
      const { codes } = cells;
      const isSameSize = codes.BYTES_PER_ELEMENT === newCodes(labels.length, 0).BYTES_PER_ELEMENT;
      const column = isSameSize ? codes : newCodes(labels.length, codes.length);
      return renumber(codes, new Uint32Array(placesOf(spellings)), column);
    };
  }

  #toValues(parser: NumberParser | DateParser): Convert<HeldCells> {
    const valueOf = (cell: Example): number => {
      const value = parser.valueOf(cell);
      return typeof value === "number" ? value : this.#note(cell, value);
    };
    const valuesOf = perSpelling(valueOf);
    const byShapes = parser instanceof DateParser ? datesByShapes(parser, valueOf) : numbersByShapes(parser, valueOf);
    return (cells, spellings, lineOf) => {
      const values = cells.storage === "shapes"
        ? byShapes(cells, spellings, lineOf) as Float64Array
        : cells.storage === "dictionary"
        ? lookUp(cells.codes, new Float64Array(valuesOf(spellings)))
        : Float64Array.from(cells.texts, (text, row) => valueOf({ text: text.trim(), line: lineOf(row) }));
      return parser instanceof DateParser ? values : withoutMissing(values, this.#schema.notation.missing);
    };
  }
}

/** `valueOf` reads one cell by itself, and is asked for any whose digits give no value. */
function numbersByShapes(parser: NumberParser, valueOf: (cell: Example) => number): Convert<ShapedCells> {
  const scalesOf = perSpelling((spelling): Scale => {
    const quantity = spelling.isShape ? parser.split(spelling) : undefined;
    const { number, time } = quantity && !("says" in quantity) ? quantity : { number: undefined, time: undefined };
    const mark = number && parser.markOf(number);
    // Adding -0 changes no number, where adding 0 would change -0.
    if (time || (mark && spelling.givesValue)) return { multiplier: 1, divisor: 1, constant: -0, time };
    if (!mark) return { multiplier: 0, divisor: 1, constant: valueOf(spelling) };
    const shift = (number.power ?? 0) - decimalsOf(number, mark);
    return { multiplier: number.sign * 10 ** Math.max(0, shift), divisor: 10 ** Math.max(0, -shift), constant: -0 };
  });
  return ({ codes, digits, afterColon }, spellings, lineOf) => {
    const scales = scalesOf(spellings);
    scaleDigits(digits, codes, scales);
    for (let row = 0; afterColon && row < codes.length; row++) {
      const { time } = scales[codes[row]];
      if (!time) continue;
      const seconds = parser.secondsOf(time, digits[row], afterColon[row]);
      digits[row] = Number.isNaN(seconds)
        ? valueOf({ text: withDigits(spellings[codes[row]].text, digits[row], afterColon[row]), line: lineOf(row) })
        : seconds;
    }
    return digits;
  };
}

function datesByShapes(parser: DateParser, valueOf: (cell: Example) => number): Convert<ShapedCells> {
  const layoutsOf = perSpelling((spelling) => spelling.isShape ? dateLayout(spelling.text) : valueOf(spelling));
  return ({ codes, digits, afterColon }, spellings, lineOf) => {
    const layouts = layoutsOf(spellings);
    for (let row = 0; row < codes.length; row++) {
      const layout = layouts[codes[row]];
      if (typeof layout === "number") {
        digits[row] = layout;
        continue;
      }
      const clockDigits = layout?.clock ? afterColon![row] : 0;
      const time = layout ? parser.timeOf(layout, digits[row], clockDigits) : NaN;
      digits[row] = Number.isNaN(time)
        ? valueOf({ text: withDigits(spellings[codes[row]].text, digits[row], clockDigits), line: lineOf(row) })
        : time;
    }
    return digits;
  };
}
