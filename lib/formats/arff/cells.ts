import { ContentError } from "../../core/errors.ts";
import { foldCase } from "../../core/spelling.ts";
import { listOf, quote } from "../../core/text.ts";
import { parseDecimal } from "../../schema/notation/numbers.ts";
import { dateCellReader } from "./dates.ts";
import type { Header } from "./header.ts";
import type { Scanner } from "./scanner.ts";
import type { Tokenizer } from "./tokenizer.ts";

/** A number as Java reads it: also NaN, Infinity, and a last d or f. */
export function parseJavaNumber(text: string): number | undefined {
  return /^[+-]?(NaN|Infinity)$/.test(text) ? Number(text) : parseDecimal(text.replace(/^ +|[dDfF]? *$/g, ""));
}

/** Turns the current token into a cell of a numeric, nominal or date column. */
export class CellReader {
  readonly #header: Header;
  readonly #tokens: Tokenizer;
  readonly #scanner: Scanner;
  readonly #codes: Map<string, number>[] = [];
  readonly #dateReaders: ((text: string) => number)[] = [];

  constructor(header: Header, tokens: Tokenizer, scanner: Scanner) {
    this.#header = header;
    this.#tokens = tokens;
    this.#scanner = scanner;
  }

  /** The number, code or time; NaN if missing. */
  read(column: number): number {
    const tokens = this.#tokens;
    const { type, values } = this.#header.attributes[column];
    if (tokens.isMissing) return NaN;
    if (values) {
      const code = this.#scanner.code(column, tokens.start, tokens.end);
      return code >= 0 ? code : this.#label(column, values);
    }
    if (type === "date") {
      const pattern = this.#header.dates.get(column)!;
      const time = (this.#dateReaders[column] ??= dateCellReader(pattern))(tokens.text());
      return Number.isNaN(time) ? this.#refuse(column, `is not a real date of the form ${quote(pattern.text)}.`) : time;
    }
    const number = this.#scanner.number(tokens.start, tokens.end);
    if (!Number.isNaN(number)) return number;
    return parseJavaNumber(tokens.text()) ??
      this.#refuse(column, "is not a number. Write a bare ? for a missing value.");
  }

  #label(column: number, labels: readonly string[]): number {
    const text = this.#tokens.text();
    const code = (this.#codes[column] ??= new Map(labels.map((label, code) => [label, code]))).get(text);
    if (code !== undefined) return code;
    const close = labels.find((label) => foldCase(label) === foldCase(text));
    if (close === undefined) {
      this.#refuse(
        column,
        `is not one of its labels (${listOf(labels)}). Declare it, and quote labels that have blanks.`,
      );
    }
    const difference = close.normalize() === text.normalize() ? "how its accents are encoded" : "case or padding";
    this.#refuse(column, `is not one of its labels. It differs from ${quote(close)} only in ${difference}.`);
  }

  #refuse(column: number, problem: string): never {
    const { name } = this.#header.attributes[column];
    throw new ContentError(`the value ${this.#tokens.describe()} of attribute ${quote(name)} ${problem}`);
  }
}
