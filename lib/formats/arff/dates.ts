import { inCentury } from "../../schema/notation/centuries.ts";
import type { DatePattern } from "../../schema/notation/date_pattern.ts";
import { type DateLayout, dateLayout, timeOf } from "../../schema/notation/dates.ts";
import { digitsOf, shapeOf } from "../../schema/notation/digits.ts";

/** Two-digit years are first read into these hundred years, and move when the whole column is known. */
const FIRST_YEAR = 1950;

/**
 * A function from a cell to its time, or to NaN unless the cell has this very pattern. The date library is slow, so for
 * a usual form it is asked only about the first cell of each shape.
 */
export function dateCellReader(pattern: DatePattern): (text: string) => number {
  const layouts = new Map<string, DateLayout>();
  return (text) => {
    const shape = shapeOf(text);
    const known = layouts.get(shape);
    if (known) return timeOf(known, ...digitsOf(text), pattern.order ?? "dmy", FIRST_YEAR);
    const time = pattern.read(text);
    const layout = pattern.isUsual && !Number.isNaN(time) && dateLayout(text);
    if (layout) layouts.set(shape, layout);
    return pattern.hasShortYear ? inCentury(time, FIRST_YEAR) : time;
  };
}
