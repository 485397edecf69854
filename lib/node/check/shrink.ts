// Making an exercise on which a fault shows as small as it can be.
import { type Exercise, withFeatures, withRows, withTables } from "../../lab/table.ts";
import { indicesWhere, range } from "../../math/vectors.ts";

/** The test rows on which the fault shows, if any. */
export type Shows = (exercise: Exercise) => number[] | Promise<number[]>;

/** How many smaller exercises each stage may try. */
export interface Tries {
  readonly trainingRows: number;
  readonly features: number;
  readonly testRows: number;
  /** Whether a try that fails on fewer training rows is made again with a larger eta. */
  readonly largerEta: boolean;
}

const LEAST_FEATURES = 2;

/** Takes out half of the items, then quarters and so on, wherever the rest still `suffice`. */
async function whittle(
  items: readonly number[],
  least: number,
  tries: number,
  suffice: (kept: number[]) => Promise<boolean>,
): Promise<void> {
  let kept = [...items];
  for (let size = Math.ceil(kept.length / 2); size >= 1; size = Math.min(Math.ceil(size / 2), size - 1)) {
    let start = 0;
    while (start < kept.length && tries > 0) {
      const rest = kept.toSpliced(start, size);
      if (rest.length >= least && tries-- > 0 && await suffice(rest)) {
        kept = rest;
        size = Math.min(size, Math.ceil(kept.length / 2));
      } else start += size;
    }
  }
}

/**
 * `shows` holds of `start` on `suspects`, and holds of the result. The test rows go last, since with all of them one
 * run tries every combination of labels. Each class keeps a training row, as the lab may assume.
 */
export async function shrink(
  start: Exercise,
  suspects: readonly number[],
  shows: Shows,
  tries: Tries,
): Promise<Exercise> {
  let best = start;
  const accept = async (smaller: Exercise): Promise<boolean> => {
    const rows = await shows(smaller);
    if (rows.length === 0) return false;
    best = smaller;
    suspects = rows;
    return true;
  };

  const { train } = start;
  const isNeeded = (row: number): boolean => train.Y.indexOf(train.Y[row]) === row;
  const withTraining = async (kept: number[]): Promise<boolean> => {
    const rows = indicesWhere(train.Y.length, (row) => isNeeded(row) || kept.includes(row));
    const smaller = { ...best, train: withRows(train, rows) };
    if (await accept(smaller)) return true;
    // The gradient is a sum over rows, so a fault that needs long steps needs a larger eta on fewer rows.
    return tries.largerEta && best.eta !== undefined && await accept({ ...smaller, eta: 2 * best.eta });
  };
  await whittle(indicesWhere(train.Y.length, (row) => !isNeeded(row)), 0, tries.trainingRows, withTraining);

  const wide = best;
  await whittle(
    range(train.features.length),
    LEAST_FEATURES,
    tries.features,
    (kept) => accept(withTables(wide, (table) => withFeatures(table, kept))),
  );

  const long = best;
  const withTest = (kept: number[]): Promise<boolean> => accept({ ...long, test: withRows(long.test, kept) });
  for (const row of suspects.slice(0, 2)) if (await withTest([row])) return best;
  // The fault needs other test rows too, as when labels are written in the wrong order.
  await whittle(range(long.test.Y.length), 1, tries.testRows, withTest);
  return best;
}
