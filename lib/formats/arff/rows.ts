import { ContentError } from "../../core/errors.ts";
import { counted, quote } from "../../core/text.ts";
import { CellReader, parseJavaNumber } from "./cells.ts";
import type { Header } from "./header.ts";
import type { RowStore } from "./row_store.ts";
import type { Scanner } from "./scanner.ts";
import type { Tokenizer } from "./tokenizer.ts";

/** The grammar of a data line: a dense or a sparse row, then perhaps a weight. */
export class RowReader {
  readonly #header: Header;
  readonly #tokens: Tokenizer;
  readonly #scanner: Scanner;
  readonly #cells: CellReader;
  /** The last sparse row that named each column. */
  readonly #lastUse: Float64Array;
  #sparseRows = 0;

  constructor(header: Header, tokens: Tokenizer, scanner: Scanner) {
    this.#header = header;
    this.#tokens = tokens;
    this.#scanner = scanner;
    this.#cells = new CellReader(header, tokens, scanner);
    this.#lastUse = new Float64Array(header.attributes.length);
  }

  readLine(store: RowStore): void {
    const tokens = this.#tokens;
    const first = tokens.next();
    if (first === "end") return;
    if (first === "{") this.#readSparse(store);
    else this.#readDense(store);
    if (tokens.token === "{") store.setWeight(this.#readWeight());
    if (tokens.token !== "end") throw new ContentError(`found ${tokens.describe()} after the end of the row.`);
    store.commit(1);
  }

  #readCell(column: number, store: RowStore): void {
    const tokens = this.#tokens;
    if (this.#header.attributes[column].type !== "string") store.set(column, this.#cells.read(column));
    else store.setString(column, tokens.isMissing ? null : tokens.text());
  }

  #readDense(store: RowStore): void {
    const tokens = this.#tokens;
    const { attributes } = this.#header;
    let count = 0;
    let hasEmptyField = false;
    let fault: unknown;
    let extra = "";
    for (; tokens.isValue; count++, tokens.next()) {
      hasEmptyField ||= tokens.commas > (count ? 1 : 0);
      if (count === attributes.length) extra = tokens.describe();
      if (count >= attributes.length || fault) continue;
      try {
        this.#readCell(count, store);
      } catch (error) {
        fault = error; // A wrong count shifts the values, so it is the first thing to report.
      }
    }
    if (count === attributes.length && fault) throw fault;
    if (count === attributes.length) return;
    const advice = count > attributes.length
      ? `The first extra one is ${extra}. Quote values that have blanks or commas.`
      : hasEmptyField || (tokens.token === "end" && tokens.commas > 0)
      ? "A field is empty; write ? for a missing value."
      : `Nothing is left for attribute ${quote(attributes[count].name)}. Separate values with commas, and write ? ` +
        `for a missing one.`;
    const also = fault instanceof ContentError && !hasEmptyField ? ` Also, ${fault.message}` : "";
    throw new ContentError(`expected ${counted(attributes.length, "value")}, but found ${count}. ${advice}${also}`);
  }

  #readSparse(store: RowStore): void {
    const tokens = this.#tokens;
    const { attributes } = this.#header;
    store.makeSparse();
    this.#sparseRows++;
    while (tokens.next() !== "}") {
      const index = tokens.token === "word" ? this.#scanner.number(tokens.start, tokens.end) : NaN;
      if (!(Number.isInteger(index) && index >= 0 && index < attributes.length)) {
        throw new ContentError(
          `expected } or an index from 0 to ${attributes.length - 1}, but found ${tokens.describe()}.`,
        );
      }
      tokens.next();
      if (this.#lastUse[index] === this.#sparseRows || !tokens.isValue) {
        const fault = tokens.isValue ? "is given twice in this row" : "has no value";
        throw new ContentError(`index ${index} (attribute ${quote(attributes[index].name)}) ${fault}.`);
      }
      this.#lastUse[index] = this.#sparseRows;
      this.#readCell(index, store);
    }
    tokens.next();
  }

  #readWeight(): number {
    const tokens = this.#tokens;
    tokens.next();
    const weight = parseJavaNumber(tokens.text()) ?? NaN;
    const found = tokens.describe();
    if (!(weight >= 0 && weight < Infinity) || tokens.next() !== "}") {
      throw new ContentError(
        `a row's weight is one finite number, 0 or greater, in braces, but found ${found}. Quote values that have braces.`,
      );
    }
    tokens.next();
    return weight;
  }
}
