// Spellings that are numbers or times, and their units.
import { splitTime, TIME_UNIT } from "../notation/clock.ts";
import { isCurrency, isSameUnit, splitNumber } from "../notation/numbers.ts";
import type { Example, Quantity, Spelling, Written } from "./spelling.ts";

export function splitQuantity(text: string): Written | undefined {
  const number = splitNumber(text);
  if (number) return { unit: number.unit, number };
  const time = text.includes(":") ? splitTime(text) : undefined;
  return time && { unit: TIME_UNIT, time };
}

/** A shape is taken apart once, however often and in however many columns it occurs. */
const BY_SHAPE = new Map<string, Written | undefined>();
const MOST_SHAPES_KEPT = 10_000;

function splitShape(text: string): Written | undefined {
  const key = text.replace(/[1-9]/g, "9").replace(/(?<=\d\D*)0/g, "9"); // Only a first 0 matters.
  if (BY_SHAPE.size > MOST_SHAPES_KEPT) BY_SHAPE.clear();
  if (!BY_SHAPE.has(key)) BY_SHAPE.set(key, splitQuantity(key));
  return BY_SHAPE.get(key);
}

/** For a shape, the digits in the result are not those of its example. */
export function quantityOf(cell: Spelling): Quantity | undefined {
  if (cell.quantity) return cell.quantity;
  const written = cell.isShape ? splitShape(cell.text) : splitQuantity(cell.text);
  return cell.quantity = written &&
    { unit: written.unit, number: written.number, time: written.time, cell } as Quantity;
}

/** The spellings that are quantities and those that are not, or undefined if more than `mostStrays` cells are not. */
export function quantitiesIn(
  spellings: readonly Spelling[],
  mostStrays: number,
): { quantities: Quantity[]; strays: Spelling[] } | undefined {
  const quantities: Quantity[] = [];
  const strays: Spelling[] = [];
  let strayCells = 0;
  for (const cell of spellings) {
    const quantity = quantityOf(cell);
    if (quantity) quantities.push(quantity);
    else strays.push(cell);
    if (!quantity) strayCells += cell.count;
    if (strayCells > mostStrays) return undefined;
  }
  return { quantities, strays };
}

/**
 * Whether a cell may stand in a column of this unit. A bare number may beside money or times, and 0 beside anything.
 * Beside 5% or 1.2M, it could be of another scale.
 */
export function fitsUnit({ unit }: Written, { text }: Example, columnUnit: string): boolean {
  if (unit !== "") return isSameUnit(unit, columnUnit);
  return columnUnit === "" || columnUnit === TIME_UNIT || text === "0" || isCurrency(columnUnit);
}

/** The first quantity that has a unit. */
export function firstWithUnit(quantities: readonly Quantity[]): Quantity | undefined {
  return quantities.find(({ unit }) => unit !== "");
}

export function hasOneUnit(quantities: readonly Quantity[]): boolean {
  const unit = firstWithUnit(quantities)?.unit ?? "";
  return quantities.every((quantity) => fitsUnit(quantity, quantity.cell, unit));
}
