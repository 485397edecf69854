// Noticing a leak: a column that all but decides the class by itself, as one that was filled in afterwards does.
//
// Every column is screened on a few rows of the two commonest classes, which is quick. The few that pass are then tried on
// many rows, each of which is predicted from the others by that column alone.
import type { Reporter } from "../../core/reporter.ts";
import { percent, quote } from "../../core/text.ts";
import { type Codes, type Column, gather, isSparse, numberAt, numbersAt, weighCodes } from "../../data/columns.ts";
import { type Dataset, featureFields } from "../../data/dataset.ts";
import { scrambled, seededRandom, shuffle } from "../../math/random.ts";
import { firstAtLeast, greatest, indicesWhere, largestSize, range } from "../../math/vectors.ts";
import { binOf, quantileCuts } from "../../recipe/histogram.ts";
import { countValues } from "../../recipe/knots.ts";

/** A column of labels or numbers. */
export interface Suspect {
  readonly name: string;
  readonly column: Column;
  readonly isNumber: boolean;
}

const LEAST_ROWS = 50;
/** Always giving the commonest class must make this many mistakes, or a column could mend them all by chance. */
const LEAST_MISTAKES = 10;
/** A leak leaves no more than this share of those mistakes. */
const MOST_MISTAKES_LEFT = 0.05;
/** The screen takes `rows` of each class. A column of noise has about as many changes of class as that, in order of value. */
const SCREEN = { rows: 20, mostShared: 4, mostChanges: 11 };
const MOST_TRIED = 5;
const MOST_ROWS_TRIED = 20_000;
const BINS = 32;

/** Some rows of class `k`, from all over the table. */
function rowsOfClass(classes: Codes, k: number): number[] {
  const rows: number[] = [];
  for (let i = 0; i < SCREEN.rows; i++) {
    const row = classes.indexOf(k, Math.max(Math.floor(i * classes.length / SCREEN.rows), (rows.at(-1) ?? -1) + 1));
    if (row < 0) break;
    rows.push(row);
  }
  return rows;
}

/** How mixed two classes' sorted values are, from 0 up. Infinity if they are too mixed for a leak. */
function mixing(one: Float64Array, other: Float64Array, isNumber: boolean): number {
  let shared = 0;
  let changes = 0;
  let lastWasOne: boolean | undefined;
  for (let i = 0, j = 0; i < one.length && j < other.length;) {
    if (one[i] === other[j]) {
      shared++;
      i++;
      j++;
      continue;
    }
    const isOne = one[i] < other[j];
    if (isOne) i++;
    else j++;
    if (isOne !== lastWasOne && isNumber) changes++;
    lastWasOne = isOne;
  }
  return shared > SCREEN.mostShared || changes > SCREEN.mostChanges ? Infinity : 2 * shared + changes;
}

/** The rows whose class is not the commonest among the other rows of their group. Groups are whole numbers. */
function mistakesWithin(groups: Float64Array, classes: Codes, classCount: number): number {
  const { values, weights: counts } = countValues(groups.map((group, row) => group * classCount + classes[row]));
  let right = 0;
  let [first, second] = [0, 0];
  values.forEach((value, i) => {
    [first, second] = [Math.max(first, counts[i]), Math.max(second, Math.min(first, counts[i]))];
    if (Math.floor(values[i + 1] / classCount) === Math.floor(value / classCount)) return;
    if (first - 1 > second) right += first;
    [first, second] = [0, 0];
  });
  return groups.length - right;
}

/** The rows whose class is not that of the row before them, in order of value. */
function mistakesOfNeighbours(ranks: Float64Array, classes: Codes): number {
  // Equal values are taken in random order, since the file may be sorted by class.
  const order = shuffle(range(ranks.length), seededRandom(1)).sort((a, b) => ranks[a] - ranks[b]);
  return order.filter((row, i) => i > 0 && classes[row] !== classes[order[i - 1]]).length;
}

/** The mistakes that one column makes alone: by its values or, for a number, also by its ranges and its order. */
function mistakesOf(cells: Float64Array, isNumber: boolean, classes: Codes, classCount: number): number {
  if (!isNumber) return mistakesWithin(cells, classes, classCount);
  const counts = countValues(cells);
  const cuts = quantileCuts(counts, BINS);
  const ranks = cells.map((value) => Number.isNaN(value) ? counts.values.length : firstAtLeast(counts.values, value));
  return Math.min(
    mistakesWithin(ranks, classes, classCount),
    mistakesWithin(cells.map((value) => binOf(cuts, value)), classes, classCount),
    mistakesOfNeighbours(ranks, classes),
  );
}

/** Warns of each leak, and gives the warnings. A row whose class is `classCount` or more has none. */
export function warnOfLeaks(
  suspects: readonly Suspect[],
  classes: Codes,
  classCount: number,
  reporter: Reporter,
): string[] {
  if (classes.length < LEAST_ROWS || classCount < 2) return [];
  const step = Math.ceil(classes.length / MOST_ROWS_TRIED);
  const tried = range(Math.floor(classes.length / step))
    .map((i) => i * step + Math.floor(step * scrambled(i)))
    .filter((row) => classes[row] < classCount);
  const actual = gather(classes, tried);
  const sizes = weighCodes(actual, classCount);
  const ofGuessing = tried.length - largestSize(sizes);
  if (tried.length < LEAST_ROWS || ofGuessing < LEAST_MISTAKES) return [];

  const [common, next] = greatest(sizes, 2);
  const screened = [common, next].map((k) => ({ rows: rowsOfClass(classes, k), cells: new Float64Array() }));
  for (const own of screened) own.cells = new Float64Array(own.rows.length);
  const mixings = suspects.map(({ column, isNumber }) => {
    // A sparse column with too few cells to mark the rarer class is not even looked at.
    if (isSparse(column) && column.end - column.start < step * sizes[next] / 2) return Infinity;
    for (const { rows, cells } of screened) {
      rows.forEach((row, i) => {
        const cell = numberAt(column, row);
        cells[i] = Number.isNaN(cell) ? Infinity : cell;
      });
      cells.sort();
    }
    return mixing(screened[0].cells, screened[1].cells, isNumber);
  });

  const passed = indicesWhere(suspects.length, (j) => mixings[j] < Infinity).sort((a, b) => mixings[a] - mixings[b]);
  return passed.slice(0, MOST_TRIED).flatMap((j) => {
    const { name, column, isNumber } = suspects[j];
    const mistakes = mistakesOf(numbersAt(column, tried), isNumber, actual, classCount);
    if (mistakes > MOST_MISTAKES_LEFT * ofGuessing) return [];
    const message =
      `Column ${quote(name)} alone gives the class of ${percent(1 - mistakes / tried.length)} of the rows. ` +
      `If it is known only once the class is, leave it out (drop, or --drop).`;
    reporter.warn("leak", message, `leak in ${name}`);
    return message;
  });
}

/** The same for a table to train on. */
export function warnOfLeaksIn(table: Dataset, reporter: Reporter): void {
  const { column: classes, attribute: { values } } = table.Y.field;
  const suspects = featureFields(table)
    .filter(({ attribute }) => attribute.type !== "string")
    .map(({ attribute, column }) => ({ name: attribute.name, column, isNumber: attribute.type !== "nominal" }));
  warnOfLeaks(suspects, classes, values.length, reporter);
}
