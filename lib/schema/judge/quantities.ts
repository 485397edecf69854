// The numbers and times among a column's spellings, and their units.
import { isBareUnit } from "../apply/numbers.ts";
import { TIME_UNIT } from "../notation/clock.ts";
import { isCurrency, isSameUnit, splitAbbreviated } from "../notation/numbers.ts";
import { type Quantity, quantityOf } from "../quantities.ts";
import type { Spelling } from "../survey.ts";

export type QuantityCell = Quantity & { readonly cell: Spelling };

export interface Quantities {
  readonly quantities: readonly QuantityCell[];
  /** The spellings that are no quantities, nor the unit without its number. */
  readonly strays: readonly Spelling[];
  /** The first quantity that has a unit. */
  readonly withUnit?: QuantityCell;
  readonly isAbbreviated: boolean;
}

/** Up to this many distinct numbers beside words are the steps of a scale. */
export const MOST_STEPS = 12;
const LONGEST_AMOUNT = 30;

/**
 * Whether K, M and B multiply. After a currency they do. Otherwise 300 K may be kelvins and 4K a screen, so the column must
 * have several of them, or a K that touches a whole number or stands beside plain ones, and more than a few whole steps.
 */
function areAbbreviated(present: readonly Spelling[]): boolean {
  const candidates = present.filter(({ text }) => text.length <= LONGEST_AMOUNT && /\d\s?[kmbt]/i.test(text));
  const amounts = candidates.flatMap(({ text }) => splitAbbreviated(text) ?? []);
  if (amounts.length === 0) return false;
  if (amounts.some(({ unit }) => unit !== "")) return true;
  const powers = new Set(amounts.map(({ power }) => power));
  const hasSeveral = powers.size > 1 || (powers.has(3) && present.some(({ text }) => /^([\d.,]+|\d+k)$/i.test(text)));
  return hasSeveral && (present.length > MOST_STEPS || amounts.some(({ body }) => /[.,]/.test(body)));
}

/** Undefined if more than `mostStrays` cells are no quantities. */
export function quantitiesIn(present: readonly Spelling[], mostStrays: number): Quantities | undefined {
  const isAbbreviated = areAbbreviated(present);
  const quantities: QuantityCell[] = [];
  const others: Spelling[] = [];
  let otherCells = 0;
  for (const cell of present) {
    const quantity = quantityOf(cell, isAbbreviated);
    if (quantity) {
      quantities.push({ unit: quantity.unit, number: quantity.number, time: quantity.time, cell } as QuantityCell);
      continue;
    }
    others.push(cell);
    otherCells += cell.count;
    if (otherCells > mostStrays) return undefined;
  }
  const withUnit = quantities.find(({ unit }) => unit !== "");
  return {
    quantities,
    strays: others.filter(({ text }) => !isBareUnit(text, withUnit?.unit)),
    withUnit,
    isAbbreviated,
  };
}

/**
 * The first quantity that is not in the column's unit. A bare number may stand beside money or times, and 0 beside
 * anything. Beside 5%, it could be of another scale.
 */
export function findOtherUnit({ quantities, withUnit }: Quantities): QuantityCell | undefined {
  if (!withUnit) return undefined;
  const allowsBare = withUnit.unit === TIME_UNIT || isCurrency(withUnit.unit);
  return quantities.find(({ unit, cell }) =>
    unit ? !isSameUnit(unit, withUnit.unit) : !allowsBare && cell.text !== "0"
  );
}
