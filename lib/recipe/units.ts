// A step's numbers as people read them: dates as dates, and spans of time in days.
import type { Cell } from "../core/cell.ts";
import { DAY_MS } from "../schema/notation/dates.ts";
import { kindOf, type Recipe } from "./recipe.ts";
import type { RecipeStep } from "./step.ts";

/** How many of a step's raw numbers make one unit of a table. */
export function unitOf(step: RecipeStep): number {
  return kindOf(step).isTime ? DAY_MS : 1;
}

/** A mean as a table has it. `deviation` says whether a date needs its time of day. */
export function shownMean(step: RecipeStep, mean: number, deviation: number): Cell {
  if (!kindOf(step).isTime || Number.isNaN(mean)) return mean;
  const precision = deviation >= 10 * DAY_MS ? DAY_MS : deviation >= 10_000 ? 1000 : 1;
  return new Date(Math.round(mean / precision) * precision);
}

/** The note under a table that has spans of time. */
export function unitNotes({ steps }: Recipe): string[] {
  return steps.some((step) => kindOf(step).isTime) ? ["Dates count in days."] : [];
}

/** An axis along which a step's numbers lie. */
export function axisUnit({ notations }: Recipe, step: RecipeStep): { isTime?: boolean; unit?: string } {
  return { isTime: kindOf(step).isTime, unit: notations.get(step.name)?.unit };
}
