// Dividing rows into a few groups by one column: segments by its values, or periods by its times.
import { silentReporter } from "../core/job.ts";
import { binNames, dateTexts, numberTexts } from "../core/value_texts.ts";
import { type Codes, dense, type Field, newCodes, renumber, weighCodes } from "../data/columns.ts";
import { Dataset } from "../data/dataset.ts";
import { timesOf } from "../data/keyed_folds.ts";
import { asLabels } from "../data/labels.ts";
import { heldColumn, readColumns } from "../data/reading/in_memory.ts";
import { columnFinder } from "../data/roles.ts";
import { samplePlaces } from "../data/row_sample.ts";
import { extent, firstAtLeast, greatest, pick, range } from "../math/vectors.ts";
import { binOf, quantileCuts } from "../recipe/histogram.ts";
import { countValues } from "../recipe/knots.ts";

export interface Grouping {
  readonly column: string;
  /** The last is for missing. */
  readonly names: readonly string[];
  /** Each row's place among them. */
  readonly codes: Codes;
  /** Whether the groups are in rising order. */
  readonly isOrdered: boolean;
  /** If they are ranges of numbers, where each but the last ends. */
  readonly cuts?: readonly string[];
}

/** Rarer labels share one group. */
const MOST_LABELS = 30;
/** A number with more values than this is cut into ranges of about equal size. */
const MOST_VALUES = 12;
const RANGES = 5;
const MOST_PERIODS = 31;
const MISSING = "(missing)";

function byCuts(column: string, cells: Float64Array, cuts: Float64Array, names: readonly string[]): Grouping {
  const codes = new Uint8Array(cells.length);
  for (let row = 0; row < cells.length; row++) codes[row] = binOf(cuts, cells[row]);
  return { column, names: [...names, MISSING], codes, isOrdered: true };
}

/** The cuts are chosen on a sample, since to sort a long column would take more time than all the rest. */
function byNumbers({ attribute, column }: Field, data: Dataset, mostValues: number, ranges: number): Grouping {
  const cells = dense(column, data.length);
  const counts = countValues(pick(cells, samplePlaces(cells.length, 20_000)));
  const { values } = counts;
  const textsOf = (some: Float64Array): string[] =>
    attribute.type === "date" ? dateTexts([...some]) : numberTexts([...some], data.notations.get(attribute.name)?.unit);
  const hasFewValues = values.length > 0 && values.length <= mostValues &&
    cells.every((cell) => Number.isNaN(cell) || values[firstAtLeast(values, cell)] === cell);
  if (hasFewValues) return byCuts(attribute.name, cells, values.slice(0, -1), textsOf(values));
  const cuts = quantileCuts(counts, ranges);
  return { ...byCuts(attribute.name, cells, cuts, binNames(cuts, textsOf(cuts))), cuts: textsOf(cuts) };
}

function byLabels(field: Field, rows: number, most: number): Grouping {
  const { attribute: { name, values }, column } = asLabels(field, rows);
  const sizes = weighCodes(column, values.length).subarray(0, -1);
  const kept = greatest(sizes, most).sort((a, b) => a - b);
  const groupOf = new Uint32Array(values.length + 1).fill(kept.length).with(-1, kept.length + 1);
  kept.forEach((code, group) => groupOf[code] = group);
  const names = [...kept.map((code) => values[code]), "(other labels)", MISSING];
  return { column: name, names, codes: renumber(column, groupOf, newCodes(names.length, rows)), isOrdered: false };
}

export function groupingBy(field: Field, data: Dataset, ranges: number = RANGES): Grouping {
  const isNumber = field.attribute.type === "numeric" || field.attribute.type === "date";
  return isNumber ? byNumbers(field, data, MOST_VALUES, ranges) : byLabels(field, data.length, MOST_LABELS);
}

/** A column that no model reads has been left as text, so it is judged now. */
function namedField(data: Dataset, name: string, option: string, isTime = false): { field: Field; data: Dataset } {
  const fields = [...data.parts.copies ?? [], ...data.parts.fields]
    .filter(({ attribute }, j, all) =>
      !data.parts.copies || all.findIndex((other) => other.attribute.name === attribute.name) === j
    );
  const field = fields[columnFinder(fields.map(({ attribute }) => attribute.name))(name, option)];
  if (field.attribute.type !== "string" && !(isTime && field.attribute.values)) return { field, data };
  const options = { hasClass: false, features: [field.attribute.name] };
  const judged = new Dataset(readColumns([heldColumn(field, data.length)], data.length, options, silentReporter()));
  return { field: judged.parts.fields[0], data: judged };
}

export function segmentsOf(table: Dataset, name: string): Grouping {
  const { field, data } = namedField(table, name, "segments");
  return groupingBy(field, data);
}

/** From the shortest. Each gives the start of the period `later` after that of a date, a period's name, and how many
 * there may be. */
const CALENDAR: readonly { start(date: Date, later: number): number; name(day: string): string; most: number }[] = [
  {
    start: (date, later) => Date.UTC(date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate() + later),
    name: (day) => day,
    most: 14,
  },
  {
    start: (date, later) =>
      Date.UTC(date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate() - (date.getUTCDay() + 6) % 7 + 7 * later),
    name: (day) => `week of ${day}`,
    most: 14,
  },
  {
    start: (date, later) => Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + later),
    name: (day) => day.slice(0, 7),
    most: 25,
  },
  {
    start: (date, later) => Date.UTC(date.getUTCFullYear(), date.getUTCMonth() - date.getUTCMonth() % 3 + 3 * later),
    name: (day) => `${day.slice(0, 4)} Q${Math.ceil(Number(day.slice(5, 7)) / 3)}`,
    most: 21,
  },
  {
    start: (date, later) => Date.UTC(date.getUTCFullYear() + later, 0),
    name: (day) => day.slice(0, 4),
    most: MOST_PERIODS,
  },
];

/** Days, weeks, months, quarters or years: the shortest of which there are not too many. */
function byCalendar(field: Field, data: Dataset): Grouping {
  const times = dense(field.column, data.length);
  const [first, last] = extent(times);
  const areMonths = times.every((time, row) => row > 1000 || Number.isNaN(time) || new Date(time).getUTCDate() === 1);
  const units = CALENDAR.slice(areMonths ? 2 : 0);
  const unit = units.find(({ start, most }) => start(new Date(first), most) > last);
  if (!unit) return byNumbers(field, data, MOST_PERIODS, MOST_VALUES);
  const starts = range(MOST_PERIODS).map((later) => unit.start(new Date(first), later)).filter((start) =>
    start <= last
  );
  const names = starts.map((start) => unit.name(new Date(start).toISOString().slice(0, 10)));
  return byCuts(field.attribute.name, times, Float64Array.from(starts.slice(1), (start) => start - 0.5), names);
}

export function periodsOf(table: Dataset, name: string): Grouping {
  const { field, data } = namedField(table, name, "time", true);
  const { type, values } = field.attribute;
  if (type === "date") return byCalendar(field, data);
  if (type === "numeric") return byNumbers(field, data, MOST_PERIODS, MOST_VALUES);
  // Labels such as 2024Q1, by their order as text.
  const ranks = timesOf(field, data.length);
  const inOrder = values!.toSorted();
  const step = Math.ceil(inOrder.length / MOST_PERIODS);
  const names = range(Math.ceil(inOrder.length / step)).map((i) => step > 1 ? `from ${inOrder[i * step]}` : inOrder[i]);
  return byCuts(field.attribute.name, ranks, Float64Array.from(names.slice(1), (_, i) => (i + 1) * step - 1), names);
}
