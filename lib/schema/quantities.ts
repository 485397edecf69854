// Spellings that are numbers or times, and their units.
import { splitTime, TIME_UNIT, type WrittenTime } from "./notation/clock.ts";
import { splitAbbreviated, splitNumber, type WrittenNumber } from "./notation/numbers.ts";

/** A number or a time, with "" for no unit. */
export type Quantity =
  | { readonly unit: string; readonly number: WrittenNumber; readonly time?: undefined }
  | { readonly unit: string; readonly time: WrittenTime; readonly number?: undefined };

/** With `isAbbreviated`, the K of 1.5K is a thousand and not a unit. */
export function splitQuantity(text: string, isAbbreviated = false): Quantity | undefined {
  const number = (isAbbreviated && splitAbbreviated(text)) || splitNumber(text);
  if (number) return { unit: number.unit, number };
  const time = text.includes(":") ? splitTime(text) : undefined;
  return time && { unit: TIME_UNIT, time };
}

/** A shape is taken apart once, however often and in however many columns it occurs. */
const BY_SHAPE = new Map<string, Quantity | undefined>();
const MOST_SHAPES_KEPT = 10_000;

function splitShape(text: string): Quantity | undefined {
  const key = text.replace(/[1-9]/g, "9").replace(/(?<=\d\D*)0/g, "9"); // Only a first 0 matters.
  if (BY_SHAPE.size > MOST_SHAPES_KEPT) BY_SHAPE.clear();
  if (!BY_SHAPE.has(key)) BY_SHAPE.set(key, splitQuantity(key));
  return BY_SHAPE.get(key);
}

/** For a shape, the digits in the result are not those of its example. */
export function quantityOf(
  spelling: { readonly text: string; readonly isShape?: boolean; quantity?: Quantity },
  isAbbreviated = false,
): Quantity | undefined {
  if (isAbbreviated) return splitQuantity(spelling.text, true);
  return spelling.quantity ??= spelling.isShape ? splitShape(spelling.text) : splitQuantity(spelling.text);
}
