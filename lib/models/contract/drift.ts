import { type Column, storedAt } from "../../data/columns.ts";
import type { Batch } from "../../data/schema.ts";
import { evenlySpaced } from "../../math/vectors.ts";
import { listOf } from "../../support/text.ts";
import { warn } from "../../support/warnings.ts";
import type { Statistics } from "./statistics.ts";

const ROWS = { least: 10, looked: 31 };
const FAR_DEVIATIONS = 4;

/** Warns of numeric columns in which most rows lie far from the training rows, as next month's dates do. */
export function warnOfDrift(statistics: Statistics, { rows, inputs }: Batch): void {
  if (rows < ROWS.least) return;
  const looked = evenlySpaced(0, rows - 1, Math.min(rows, ROWS.looked)).map(Math.round);
  const drifted = statistics.schema.features.filter(({ kind }, j) => {
    if (kind !== "numeric") return false;
    const { mean, deviation } = statistics.moments(j), classes = statistics.classMoments(j);
    // A rare class may itself lie far from the overall mean.
    const isNear = (x: number): boolean =>
      Math.abs(x - mean) <= FAR_DEVIATIONS * deviation ||
      classes.some((own) => own.weight > 0 && Math.abs(x - own.mean) <= deviation + own.deviation);
    const cells = looked.map((row) => storedAt(inputs[j] as Column, row) as number).filter(Number.isFinite);
    return deviation > 0 && cells.filter(isNear).length < cells.length / 2;
  });
  if (drifted.length === 0) return;
  warn(
    `Most values of ${
      listOf(drifted.map(({ name }) => name))
    } are far outside those of training, and may decide every ` +
      `prediction. Check their unit. If one is a date or a counter that moves on, train again without it (drop, or --drop).`,
  );
}
