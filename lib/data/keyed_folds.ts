// Folds that go by a column, so that nothing leaks from the test rows: whole groups, or spans of time.
import { ArgumentError } from "../core/errors.ts";
import { silentReporter } from "../core/job.ts";
import type { Reporter } from "../core/reporter.ts";
import { checkStop } from "../core/stop.ts";
import { counted, quote } from "../core/text.ts";
import { seededRandom, shuffle } from "../math/random.ts";
import { indicesWhere, largestSize, range, sum } from "../math/vectors.ts";
import { cellAt, type Codes, dense, type Field, weighCodes } from "./columns.ts";
import type { Dataset } from "./dataset.ts";
import type { Folds } from "./folds.ts";
import { DEFAULT_SEED, stratifiedFolds } from "./splits.ts";

/** A number for each distinct cell. A row whose cell is missing is a group of its own. */
export function groupCodes(field: Field, rows: number): Uint32Array {
  const codes = new Map<string | number, number>();
  let count = 0;
  return new Uint32Array(rows).map((_, row) => {
    const cell = cellAt(field, row);
    if (cell === null || cell === "") return count++;
    const key = cell.valueOf();
    if (!codes.has(key)) codes.set(key, count++);
    return codes.get(key)!;
  });
}

/** A fold number per row. The largest groups go first, each to the fold that has least of its classes so far. */
export function groupedFolds(classes: Codes, groups: Uint32Array, count: number, seed: number): Uint32Array {
  const members: number[][] = [];
  groups.forEach((group, row) => (members[group] ??= []).push(row));
  const highestCode = largestSize(classes);
  const classSizes = weighCodes(classes, highestCode);
  const held = range(Math.min(count, members.length)).map(() => ({
    rows: 0,
    shares: new Float64Array(classSizes.length),
  }));
  const foldOf = new Uint32Array(classes.length);
  for (const rows of shuffle(members, seededRandom(seed)).sort((a, b) => b.length - a.length)) {
    checkStop();
    const overlaps = held.map(({ shares }) => sum(rows.map((row) => shares[classes[row]] / classSizes[classes[row]])));
    const [fold] = range(held.length).sort((a, b) => overlaps[a] - overlaps[b] || held[a].rows - held[b].rows);
    held[fold].rows += rows.length;
    for (const row of rows) {
      foldOf[row] = fold;
      held[fold].shares[classes[row]] += 1 / classSizes[classes[row]];
    }
  }
  return foldOf;
}

/** Labels such as 2024-03 or 2024Q1, which are in order of time when they are in order as text. */
function arePeriods(labels: readonly string[]): boolean {
  return labels.every((label) => /^\d{4}\D{0,2}\d\d?$/.test(label) && label.length === labels[0].length);
}

/** NaN where the time is missing. */
export function timesOf({ attribute: { name, type, values }, column }: Field, rows: number): Float64Array {
  if (type === "date" || type === "numeric") return dense(column, rows);
  if (!values || !arePeriods(values)) throw new ArgumentError(`time: column ${quote(name)} has no dates or numbers.`);
  const inOrder = values.toSorted();
  const ranks = values.map((label) => inOrder.indexOf(label));
  return Float64Array.from(dense(column, rows, values.length), (code) => ranks[code] ?? NaN);
}

/**
 * Cuts the rows into `count + 1` spans of about equal size, or fewer, since rows of one time stay together. Each span
 * but the first is a fold, which trains on the spans before it, less the groups that it has itself.
 */
export function timeFolds(
  field: Field,
  rows: number,
  count: number,
  groups: Uint32Array | undefined,
  reporter: Reporter,
): Folds & Required<Pick<Folds, "trainsOn">> {
  const name = quote(field.attribute.name);
  const times = timesOf(field, rows);
  const sorted = times.filter((time) => !Number.isNaN(time)).sort();
  const cuts = range(count).map((i) => sorted[Math.floor((i + 1) * sorted.length / (count + 1))]);
  const second = sorted.find((time) => time > sorted[0]);
  if (second === undefined) throw new ArgumentError(`time: column ${name} needs at least two different times.`);
  const starts = [...new Set(cuts.map((cut) => Math.max(cut, second)))];
  if (sorted.length < rows) {
    reporter.warn(
      "rows without a time",
      `Left out of the folds: ${counted(rows - sorted.length, "row")} without a ${name}.`,
    );
  }
  const spans = Int32Array.from(times, (time) => starts.findLastIndex((start) => time >= start));
  const groupsOf = starts.map(() => new Set<number>());
  groups?.forEach((group, row) => groupsOf[spans[row]]?.add(group));
  const trainsOn = (span: number, row: number): boolean =>
    times[row] < starts[span] && !(groups && groupsOf[span].has(groups[row]));

  // A span whose groups are all the earlier ones has nothing to train on.
  const tested = indicesWhere(starts.length, (span) => times.some((_, row) => trainsOn(span, row)));
  if (tested.length === 0) {
    throw new ArgumentError(
      `Every group is in every span of ${name}, so no fold has earlier rows of other groups to train on. Give only ` +
        `groups, to test on new groups, or only time, to test on later rows of the same groups.`,
    );
  }
  const folds = spans.map((span) => tested.indexOf(span));
  return {
    count: tested.length,
    foldOf: (row) => folds[row],
    trainsOn: (fold, row) => trainsOn(tested[fold], row),
    groups,
  };
}

/** Folds inside some training rows, which follow their groups and time, and otherwise are stratified. */
export function innerFolds(table: Dataset, count: number): Required<Omit<Folds, "groups">> {
  const { rows, keys = {} } = table.parts;
  const classes = table.Y.field.column;
  const groups = keys.groups && groupCodes(keys.groups, rows);
  if (keys.time) return timeFolds(keys.time, rows, count, groups, silentReporter());
  const numbers = groups
    ? groupedFolds(classes, groups, count, DEFAULT_SEED)
    : stratifiedFolds(classes, count, DEFAULT_SEED);
  return { count, foldOf: (row) => numbers[row], trainsOn: (fold, row) => numbers[row] !== fold };
}
