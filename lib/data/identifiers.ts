// Columns that only identify a row. Where rows are sorted by class, such a column gives the class away.
import { type Codes, type Field, isSparse } from "./columns.ts";

export const UNIQUE_CODE = "a unique code";
export const RUNNING_NUMBER = "a running number";
export const ROW_INDEX = "the index of the rows";
export const EMPTY = "empty";

/** What pandas, R and readr call the row names that they write. */
const INDEX_NAME = /^(|unnamed: 0(\.\d+)?( \(\d+\))?|__index_level_\d+__|level_0|row[ _.]?names?|\.\.\.1)$/i;
const THING = "row|record|case|serial|sample( code)?|order|account|customer|client|user|patient|invoice|ticket|s[rl]?";
const ID_NAME = new RegExp(
  `^(#|id|no\\.?|nr\\.?|idx|index|key|row|unnamed: \\d+|[gu]uid|(tele)?phone([ _]?(number|no))?|.+[ _.-]id|id[ _.-].+|` +
    `(${THING})[ _.]*(id|number|num|no|nr)\\.?)$`,
  "i",
);
const CAMEL_ID_NAME = /[a-z](Id|ID)$/;

/** Below this many rows, values may all differ by chance. */
const ENOUGH_ROWS = 50;

export function isNamedAsId(name: string): boolean {
  return ID_NAME.test(name) || CAMEL_ID_NAME.test(name) || INDEX_NAME.test(name);
}

/** How many of a table's first rows are looked at, so that a stream is judged as the whole table is. */
export function rowsLookedAt(columns: number): number {
  return Math.max(ENOUGH_ROWS, Math.min(100_000, Math.floor(4_000_000 / columns)));
}

/** Whether so many distinct codes in `present` of a column's cells identify their rows. A few may repeat. */
export function areIdentifying(name: string, distinct: number, present: number, rows: number): boolean {
  const isNamed = isNamedAsId(name);
  if (rows < (isNamed ? 3 : 10) || present <= rows / 2) return false;
  const leastShare = isNamed && rows >= 10 ? 0.8 : rows >= ENOUGH_ROWS ? 0.9 : 1;
  return distinct >= leastShare * present;
}

interface WholeNumbers {
  present: number;
  /** From the least to the greatest. */
  span: number;
  /** How many are greater than the one before, and how many by exactly 1. */
  rises: number;
  steps: number;
}

function describeWhole(numbers: Float64Array): WholeNumbers | undefined {
  let present = 0;
  let rises = 0;
  let steps = 0;
  let least = Infinity;
  let greatest = -Infinity;
  let previous = NaN;
  for (let row = 0; row < numbers.length; row++) {
    const number = numbers[row];
    if (Number.isNaN(number)) continue;
    if (!Number.isInteger(number)) return undefined;
    present++;
    rises += Number(number > previous);
    steps += Number(number === previous + 1);
    if (number < least) least = number;
    if (number > greatest) greatest = number;
    previous = number;
  }
  return { present, span: greatest - least + 1, rises, steps };
}

function countDistinct(numbers: Float64Array, { present, rises }: WholeNumbers): number {
  if (rises === present - 1) return present;
  const sorted = numbers.toSorted(); // NaN comes last.
  let distinct = 1;
  for (let i = 1; i < present; i++) distinct += Number(sorted[i] !== sorted[i - 1]);
  return distinct;
}

/** Whether far fewer numbers repeat than would if each were drawn at random from their span, as a measurement is. */
function repeatTooSeldom(distinct: number, { present, span }: WholeNumbers): boolean {
  const expectedRepeats = present - span * (1 - Math.exp(-present / span));
  return expectedRepeats >= 10 && present - distinct <= expectedRepeats / 5;
}

function numberReason(name: string, numbers: Float64Array, totalRows: number, needsName: boolean): string | undefined {
  const isNamed = isNamedAsId(name);
  const whole = (isNamed || !needsName) && describeWhole(numbers);
  if (!whole || whole.present <= numbers.length / 2 || whole.present < (isNamed ? 3 : 10)) return undefined;
  const { present, span, rises, steps } = whole;
  const mostlyCounts = steps >= present / 2;
  if (INDEX_NAME.test(name)) return mostlyCounts ? RUNNING_NUMBER : ROW_INDEX;
  if (isNamed) {
    // Tables that were joined or stacked repeat their ids, but a store's or a product's number repeats far more.
    const distinct = countDistinct(numbers, whole);
    const areMany = distinct >= 20 && (mostlyCounts || distinct >= present / 4);
    if (!areMany && !areIdentifying(name, distinct, present, numbers.length)) return undefined;
    return mostlyCounts || span === present ? RUNNING_NUMBER : UNIQUE_CODE;
  }
  if (rises === present - 1 && steps >= (present >= ENOUGH_ROWS ? 0.5 : 0.9) * rises) return RUNNING_NUMBER;
  const couldNumberRows = present >= ENOUGH_ROWS && span >= 0.9 * present && span <= 2 * totalRows;
  return couldNumberRows && repeatTooSeldom(countDistinct(numbers, whole), whole) ? RUNNING_NUMBER : undefined;
}

function codeReason({ attribute: { name, values }, column }: Field, rows: number): string | undefined {
  if (values && values.length < rows / 4) return undefined;
  const cells = (column as Codes | (string | null)[]).slice(0, rows);
  const present = Array.from<number | string | null>(cells).filter((cell) => cell !== null && cell !== values?.length);
  const areWords = !values && present.some((cell) => /\s/.test(cell as string));
  return !areWords && areIdentifying(name, new Set(present).size, present.length, rows) ? UNIQUE_CODE : undefined;
}

/**
 * Where the table comes from. In one made in code or with declared types, 1, 2, 3... is also what a made-up feature
 * looks like, so more is asked before a column is left out.
 */
export type Origin = "file" | "code" | "declared";

/**
 * Why a column only identifies its row, if it does. `rows` are those that the field holds, which may be the first of
 * `totalRows`. `place` is the column's among `columns`.
 */
export function identifierReason(
  field: Field,
  { rows, totalRows, place, columns, origin }: {
    rows: number;
    totalRows: number;
    place: number;
    columns: number;
    origin: Origin;
  },
): string | undefined {
  const { attribute: { name, type }, column } = field;
  const looked = Math.min(rows, rowsLookedAt(columns));
  if (isSparse(column) || type === "date") return undefined;
  if (type !== "numeric") return origin !== "declared" || isNamedAsId(name) ? codeReason(field, looked) : undefined;
  const standsAsId = place === 0 && columns > 2 && name.length > 2 && looked >= ENOUGH_ROWS;
  return numberReason(name, (column as Float64Array).subarray(0, looked), totalRows, origin !== "file" && !standsAsId);
}
