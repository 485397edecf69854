// Bounds that are easy to read and to remember.
import { isClock } from "../../core/value_texts.ts";
import { DAY_MS } from "../../schema/notation/dates.ts";

const CLOCK_STEPS = [3600, 1800, 900, 300, 60];

/** The least multiple of `step` that is above `low`, without the noise of a product such as 3 × 0.1. */
function multipleAbove(low: number, step: number): number {
  const multiple = (count: number): number => Number((count * step).toPrecision(15));
  const count = Math.floor(low / step);
  return [count, count + 1, count + 2].map(multiple).find((value) => value > low) ?? Infinity;
}

/** Multiples of 10, 5, 2 and 1 of each power of ten, from the coarsest. */
function* decimalCandidates(low: number, high: number): Generator<number> {
  const highestPower = Math.floor(Math.log10(Math.max(Math.abs(low), Math.abs(high))));
  for (let power = highestPower; power > highestPower - 14; power--) {
    for (const digit of [10, 5, 2, 1]) yield multipleAbove(low, Number(`${digit}e${power}`));
  }
}

/** The next new year, month, day and hour. */
function dateCandidates(low: number): number[] {
  const [year, month] = [new Date(low).getUTCFullYear(), new Date(low).getUTCMonth()];
  return [
    Date.UTC(year + 1, 0),
    Date.UTC(year, month + 1),
    multipleAbove(low, DAY_MS),
    multipleAbove(low, DAY_MS / 24),
  ];
}

/** The roundest value that is above `low`, and at most `high`. */
export function roundestBetween(
  low: number,
  high: number,
  { isTime, unit }: { isTime?: boolean; unit?: string },
): number {
  if (low < 0 && high >= 0 && !isTime) return 0;
  const ofClock = isClock(unit, high) ? CLOCK_STEPS.map((step) => multipleAbove(low, step)) : [];
  const candidates = [...isTime ? dateCandidates(low) : ofClock, ...decimalCandidates(low, high)];
  return candidates.find((value) => value > low && value <= high) ?? high;
}
