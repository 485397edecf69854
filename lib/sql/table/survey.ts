// What is known of a table once it is open: its columns' labels, ranges and gaps.
import { ClasslabError, infiniteValue } from "../../core/errors.ts";
import { grouped, quote } from "../../core/text.ts";
import type { Attribute } from "../../data/attribute.ts";
import type { Codes } from "../../data/columns.ts";
import type { LabelField } from "../../data/labels.ts";
import type { Notation } from "../../data/notation/notation.ts";
import { readColumns } from "../../data/typing/in_memory.ts";
import { largestSize, sum } from "../../math/vectors.ts";
import type { PlannedColumn } from "./columns.ts";
import type { Groups, Scan } from "./scan.ts";

/** Each label is a branch of a CASE in every query. */
const MOST_LABELS = 1000;
/** Labels are judged on each spelling this many times at most, which is as far as counts matter to that. */
const MOST_REPEATS = 3;

/** A nominal column's distinct cells, as the engine spells them. */
export interface Spellings {
  readonly texts: readonly (string | null)[];
  readonly counts: readonly number[];
  /** Each one's label, in a row of its own. */
  readonly labels: LabelField;
}

export interface SurveyedColumn extends PlannedColumn {
  readonly attribute: Attribute;
  readonly missing: number;
  /** For numbers and dates. */
  readonly range?: Float64Array;
  readonly spellings?: Spellings;
}

/** Labels as the same cells would have them in memory, whatever the engine's own order and collation. */
function spellingsOf(
  { name, declared }: PlannedColumn,
  groups: Groups,
  mergeLabels: boolean,
): Spellings & { notation?: Notation } {
  // Of spellings that merge, the label is the first of the commonest.
  const sorted = [...groups].sort(([a, [ofA]], [b, [ofB]]) => ofB - ofA || (a < b ? -1 : 1));
  const texts = sorted.map(([key]) => key === "" ? null : key.slice(1));
  const counts = sorted.map(([, [count]]) => count);
  // Engines spell one number as 1, 1.0 or 1.0E0.
  const spelt = texts.map((text) => text !== null && declared === "real" ? String(Number(text)) : text);
  const cells = [...spelt, ...spelt.flatMap((text, i) => new Array(Math.min(counts[i], MOST_REPEATS) - 1).fill(text))];
  const column = { name, holds: declared === "boolean" ? "labels" : "text", cells: () => cells } as const;
  const { fields: [field], notations } = readColumns([column], cells.length, {
    types: { [name]: "nominal" },
    hasClass: false,
    mergeLabels,
  });
  const labels = { ...field, column: (field.column as Codes).subarray(0, texts.length) } as LabelField;
  return { texts, counts, labels, notation: notations!.get(name) };
}

async function surveyLabels(
  scan: Scan,
  columns: readonly PlannedColumn[],
  mergeLabels: boolean,
): Promise<SurveyedColumn[]> {
  if (columns.length === 0) return [];
  const refuse = (j: number): never => {
    const name = quote(columns[j].name);
    throw new ClasslabError(
      `Column ${name} has more than ${grouped(MOST_LABELS)} labels, which is too many for SQL. ` +
        `Leave it out with drop, or group its labels in { sql }.`,
    );
  };
  const keys = columns.map(({ cell }) => `COALESCE('=' || ${cell}, '')`);
  const found = await scan.sumBy({
    purpose: "its labels",
    keys,
    sums: ["count(*)"],
    limit: { most: MOST_LABELS + 1, refuse },
  });
  return columns.map((column, j) => {
    const { notation, ...spellings } = spellingsOf(column, found[j], mergeLabels);
    const { attribute, column: codes } = spellings.labels;
    const missing = sum(spellings.counts.filter((_, i) => codes[i] === attribute.values.length));
    return { ...column, attribute, notation, missing, spellings };
  });
}

async function surveyOthers(scan: Scan, columns: readonly PlannedColumn[]): Promise<SurveyedColumn[]> {
  const sums = columns.flatMap(({ name, cell, type }) => {
    const x = scan.query.column(name, cell);
    return [`count(*) - count(${x})`, ...["min", "max"].map((end) => type === "string" ? "0" : `${end}(${x})`)];
  });
  const totals = await scan.total("its ranges", sums);
  return columns.map((column, j) => {
    const { name, type } = column;
    const range = type === "string" ? undefined : totals.subarray(3 * j + 1, 3 * j + 3);
    if (range && largestSize(range) === Infinity) throw infiniteValue(name);
    return { ...column, attribute: { name, type } as Attribute, missing: totals[3 * j], range };
  });
}

/** Two queries, or more for a very wide table. */
export async function surveyColumns(
  scan: Scan,
  columns: readonly PlannedColumn[],
  mergeLabels: boolean,
): Promise<SurveyedColumn[]> {
  const others = await surveyOthers(scan, columns.filter(({ type }) => type !== "nominal"));
  const labels = await surveyLabels(scan, columns.filter(({ type }) => type === "nominal"), mergeLabels);
  const byName = new Map([...others, ...labels].map((column) => [column.name, column]));
  return columns.map(({ name }) => byName.get(name)!);
}
