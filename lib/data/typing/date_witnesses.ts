import type { Codes } from "../columns.ts";
import { type DateLayout, dateLayout, hasShortYear, partsOf } from "../notation/dates.ts";
import { withDigits } from "../notation/digits.ts";
import type { Digits } from "./digit_reader.ts";
import type { Spelling } from "./spelling.ts";

/** A place for each two-digit value in each of the three parts, and one for "the first two parts differ". */
const PARTS_DIFFER = 300;

interface WatchedShape {
  readonly example: string;
  readonly layout: DateLayout;
  readonly seen: Uint8Array;
}

/**
 * The shape 99/99/99 shows neither the order of day and month nor the century: only the cells do. This keeps each cell
 * that is the first to have its day, its month or its year, and those few say all that the whole column says.
 */
export class DateWitnesses {
  /** With a count of 0, since their shapes have counted them. */
  readonly cells: Spelling[] = [];
  areWanted = false;
  /** By code. */
  readonly #shapes: (WatchedShape | undefined)[] = [];

  /** To be shown the spellings whenever there may be new ones. */
  meet(spellings: readonly Spelling[]): void {
    for (const { text, isShape } of spellings.slice(this.#shapes.length)) {
      const layout = isShape ? dateLayout(text) : undefined;
      const isOpen = layout !== undefined && (layout.order === undefined || hasShortYear(layout));
      this.#shapes.push(isOpen ? { example: text, layout, seen: new Uint8Array(PARTS_DIFFER + 1) } : undefined);
      this.areWanted ||= isOpen;
    }
  }

  watch(codes: Codes, { digits, afterColon }: Digits, lineOf: (row: number) => number): void {
    for (let row = 0; row < codes.length; row++) {
      const shape = this.#shapes[codes[row]];
      if (!shape) continue;
      const { layout, seen } = shape;
      const parts = partsOf(layout, digits[row]);
      const first = parts[0];
      const second = 100 + parts[1];
      const third = 200 + parts[2] % 100;
      const differ = parts[0] === parts[1] ? first : PARTS_DIFFER;
      if (seen[first] && seen[second] && seen[third] && seen[differ]) continue;
      seen[first] =
        seen[second] =
        seen[third] =
        seen[differ] =
          1;
      const text = withDigits(shape.example, digits[row], afterColon[row]);
      this.cells.push({ text, line: lineOf(row), count: 0, isShape: true, givesValue: false });
    }
  }
}
