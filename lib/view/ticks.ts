// The ticks of an axis that has a unit. Neither plotly nor Vega can write one for every unit, so both are given ours.
import { isClock, numberTexts } from "../core/value_texts.ts";
import { extent, largestSize, range } from "../math/vectors.ts";
import type { Axis, Mark } from "./chart.ts";

const MOST_STEPS = 5;
/** In seconds: round steps on a clock. */
const CLOCK_STEPS = [60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 14_400, 21_600, 43_200];

/** The positions that marks have along one axis. */
export function positionsOn(side: "x" | "y", marks: readonly Mark[]): number[] {
  return marks.flatMap((mark): readonly number[] => {
    if (mark.kind === "cells") return [];
    if (mark.kind === "band") return side === "x" ? mark.x : [...mark.low, ...mark.high];
    if ("to" in mark) return side === "x" ? [...mark.from ?? [0], ...mark.to] : mark.y;
    return mark[side];
  });
}

export function unitTicks(
  { unit, range: span, log }: Axis,
  positions: readonly number[],
): { values: number[]; texts: string[] } | undefined {
  const [low, high] = span ?? extent(positions.filter(Number.isFinite));
  if (!unit || log || !(high > low)) return undefined;
  const least = (high - low) / MOST_STEPS;
  const onClock = isClock(unit, largestSize([low, high]));
  const base = onClock && least > 3600 ? 3600 : 1;
  const power = base * 10 ** Math.floor(Math.log10(least / base));
  const steps = [...onClock && least > 20 ? CLOCK_STEPS : [], ...[1, 2, 5, 10].map((digit) => digit * power)];
  const step = steps.find((each) => each >= least)!;
  const first = Math.ceil(low / step);
  const values = range(Math.floor(high / step) - first + 1).map((i) => Number(((first + i) * step).toPrecision(12)));
  return { values, texts: numberTexts(values, unit) };
}
