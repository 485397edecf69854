import { LIMITS } from "../../core/limits.ts";

/** More distinct whole numbers than this are a quantity, unless they count up from 0 or 1. */
const MOST_SCATTERED_CLASSES = 30;

/** Whether the distinct numbers in so many cells stand for classes, as opposed to a quantity. */
export function areNumberedClasses(numbers: readonly number[], cells: number): boolean {
  const count = numbers.length;
  if (count > Math.min(LIMITS.classes, Math.max(5, cells / 2)) || !numbers.every(Number.isInteger)) return false;
  const least = Math.min(...numbers);
  return count <= MOST_SCATTERED_CLASSES || ((least === 0 || least === 1) && Math.max(...numbers) < 1.5 * count);
}
