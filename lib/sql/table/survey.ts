// A survey of a table, by queries. It is the one that reading the same cells from a file would make.
import { ClasslabError } from "../../core/errors.ts";
import { grouped, quote } from "../../core/text.ts";
import { range } from "../../math/vectors.ts";
import type { ColumnContext } from "../../schema/context.ts";
import { mayIdentify, rangesOf } from "../../schema/judge/identifiers.ts";
import { needsClassCounts, needsTexts, wholeNumbersOf } from "../../schema/judge/judge.ts";
import { judgeKind } from "../../schema/judge/kinds.ts";
import { isAlwaysMissing } from "../../schema/notation/missing.ts";
import { cellCount, type ColumnSurvey, type Spelling, spellingsOf, type WholeNumbers } from "../../schema/survey.ts";
import { cellSql } from "../syntax.ts";
import { cellAsText, type DeclaredColumn, holdingOf, valueSql } from "./columns.ts";
import type { Groups, Scan } from "./scan.ts";

/** Each label is a branch of a CASE in every query. Numbers come in fewer shapes than this too. */
export const MOST_LABELS = 1000;

/** A column's distinct cells, as the engine spells them and as a file would. */
export interface Texts {
  readonly own: readonly (string | null)[];
  readonly spelt: readonly (string | null)[];
  readonly counts: readonly number[];
}

export interface Extent {
  readonly present: number;
  readonly least: number;
  readonly greatest: number;
  readonly areWhole: boolean;
}

/** A column whose survey grows with each query. */
export interface Surveying {
  readonly column: DeclaredColumn;
  readonly context: ColumnContext;
  survey: ColumnSurvey;
  extent?: Extent;
  /** Unless they are too many. */
  texts?: Texts;
}

type NewScan = () => Scan;

class TooManyGroups extends Error {}

/** The groups of each text, or undefined if any has too many. */
async function groupsOf(
  scan: Scan,
  purpose: string,
  texts: readonly string[],
  sums: readonly string[],
): Promise<Groups[] | undefined> {
  const refuse = (): never => {
    throw new TooManyGroups();
  };
  const keys = texts.map((text) => `COALESCE('=' || ${text}, '')`);
  return await scan.sumBy({ purpose, keys, sums, limit: { most: MOST_LABELS + 1, refuse } })
    .catch((error) => error instanceof TooManyGroups ? undefined : Promise.reject(error));
}

/** One query. Each number is a double over the source, or NULL. */
export async function extentsOf(scan: Scan, numbers: readonly string[]): Promise<Extent[]> {
  const sums = numbers.map((number) => scan.query.column("x", number))
    .flatMap((x) => [`count(${x})`, `min(${x})`, `max(${x})`, `count(CASE WHEN ${x} <> floor(${x}) THEN 1 END)`]);
  const totals = await scan.total("its ranges", sums);
  return numbers.map((_, j) => {
    const [present, least, greatest, fractions] = totals.subarray(4 * j);
    return { present, least, greatest, areWhole: present > 0 && fractions === 0 };
  });
}

function isVast({ least, greatest }: Extent): boolean {
  return Math.max(-least, greatest) > Number.MAX_SAFE_INTEGER;
}

/** Ranges, and for whole numbers that may be identifiers or codes, how many are distinct. */
async function surveyValues(newScan: NewScan, columns: readonly Surveying[]): Promise<void> {
  const scan = newScan();
  const extents = await extentsOf(scan, columns.map(({ column }) => valueSql(scan.query.dialect, column)));
  const counted: [Surveying, Omit<WholeNumbers, "distinct">][] = [];
  columns.forEach((each, j) => {
    const { column: { declared }, context: { name, type, isClass } } = each;
    const { areWhole, ...whole } = each.extent = extents[j];
    each.survey = { ...each.survey, isEmpty: whole.present === 0 };
    if (declared === "date" || !areWhole || (type && type !== "nominal")) return;
    // Integers past 2^53 would merge as doubles, so they are read as their digits.
    if (isVast(extents[j])) each.survey = declared === "exact" ? { holds: "text" } : each.survey;
    else if (!type && !isClass && mayIdentify(name, whole)) counted.push([each, whole]);
  });
  const distinct = await newScan().countDistinct(counted.map(([{ column }]) => valueSql(scan.query.dialect, column)));
  counted.forEach(([each, whole], j) => each.survey = { ...each.survey, whole: { ...whole, distinct: distinct[j] } });
}

function addTexts(each: Surveying, groups: Groups): void {
  const own = Array.from(groups.keys(), (key) => key === "" ? null : key.slice(1));
  const counts = Array.from(groups.values(), ([count]) => count);
  // Engines spell one number as 1, 1.0 or 1.0E0.
  const spelt = own.map((text) => text !== null && each.survey.holds === "numeric" ? String(Number(text)) : text);
  const spellings = spelt.map((text, i): Spelling => ({
    text: text?.trim() ?? "",
    line: 0,
    count: counts[i],
    isShape: false,
  }));
  each.texts = { own, spelt, counts };
  each.survey = { holds: each.survey.holds, spellings: spellings.sort((a, b) => a.text < b.text ? -1 : 1) };
}

/** A cell with 1 for each digit but a leading zero, which marks a code. */
function shapeSql(text: string): string {
  const shapeOf = (part: string, digits: string): string =>
    `translate(${part}, '${digits}', '${"1".repeat(digits.length)}')`;
  return `${shapeOf(`substr(trim(${text}), 1, 1)`, "23456789")} || ${shapeOf(`substr(trim(${text}), 2)`, "023456789")}`;
}

/** A column with too many texts to list: some of them, and if those are numbers, the shapes of all. */
async function surveyMany(newScan: NewScan, each: Surveying, distinct: number, rows: number): Promise<void> {
  const scan = newScan();
  const { dialect } = scan.query;
  const text = cellAsText(dialect, each.column);
  const cell = scan.query.column("text", `substr(trim(${text}), 1, 200)`);
  const some = await scan.select("some texts", [cell], `WHERE ${cell} <> '' LIMIT ${MOST_LABELS}`);
  const { spellings } = spellingsOf(some.map(([own]) => String(own)));
  const { kind } = judgeKind(spellings, each.context);
  if (kind === "labels" || kind === "dates") {
    const counting = newScan();
    const [filled] = await counting.total("its gaps", [
      `count(${counting.query.column("text", `NULLIF(trim(${text}), '')`)})`,
    ]);
    const gaps = { text: "", line: 0, count: rows - filled, isShape: false };
    each.survey = { holds: each.survey.holds, spellings: [...spellings, gaps], distinct };
    return;
  }
  const shaping = newScan();
  const number = shaping.query.column("number", dialect.tryNumber(`trim(${text})`));
  const sums = [
    "count(*)",
    `min(${number})`,
    `max(${number})`,
    `count(CASE WHEN ${number} = floor(${number}) THEN 1 END)`,
  ];
  const [groups] = await groupsOf(shaping, "its numbers in text", [shapeSql(text)], sums) ?? [];
  if (!groups) {
    throw new ClasslabError(
      `Column ${quote(each.column.name)} has too many kinds of text to be numbers or labels. Cast it in { sql }.`,
    );
  }
  const shapes = Array.from(groups, ([key, [count, least, greatest, whole]]) => {
    const isLong = /^=1+$/.test(key) && greatest > Number.MAX_SAFE_INTEGER && greatest < Infinity;
    const spelling = {
      text: isLong ? String(BigInt(greatest)) : key.slice(1),
      line: 0,
      count,
      isShape: /\d/.test(key),
    };
    return { spelling, least, greatest, areWhole: whole === count && !/\.\d{3}/.test(key) };
  });
  const numbers = shapes.filter(({ spelling }) => spelling.isShape);
  const whole = numbers.every(({ areWhole }) => areWhole) && {
    present: cellCount(numbers.map(({ spelling }) => spelling)),
    distinct: distinct - (shapes.length - numbers.length),
    least: Math.min(...numbers.map(({ least }) => least)),
    greatest: Math.max(...numbers.map(({ greatest }) => greatest)),
  };
  each.survey = {
    holds: "text",
    spellings: shapes.map(({ spelling }) => spelling),
    distinct,
    whole: whole || undefined,
  };
}

/** One query, unless some column has too many texts to list. */
async function surveyTexts(newScan: NewScan, columns: readonly Surveying[], rows: number): Promise<void> {
  const { dialect } = newScan().query;
  const textsOf = (some: readonly Surveying[]): string[] => some.map(({ column }) => cellAsText(dialect, column));
  const list = async (some: readonly Surveying[]): Promise<boolean> => {
    const found = some.length > 0 ? await groupsOf(newScan(), "its labels", textsOf(some), ["count(*)"]) : [];
    found?.forEach((groups, j) => addTexts(some[j], groups));
    return found !== undefined;
  };
  if (await list(columns)) return;
  const distinct = await newScan().countDistinct(textsOf(columns).map((text) => `COALESCE('=' || ${text}, '')`));
  await list(columns.filter((_, j) => distinct[j] <= MOST_LABELS + 1));
  for (const [j, each] of columns.entries()) {
    if (each.texts) continue;
    if (each.context.type === "nominal" || each.survey.holds === "labels") throw tooManyLabels(each.column.name);
    await surveyMany(newScan, each, distinct[j], rows);
  }
}

export function tooManyLabels(name: string): ClasslabError {
  return new ClasslabError(
    `Column ${quote(name)} has more than ${grouped(MOST_LABELS)} labels, which is too many for SQL. ` +
      `Leave it out with drop, or group its labels in { sql }.`,
  );
}

/** One query for each series: the rows of each class in each of its ranges. */
async function surveyAgainstClass(scan: Scan, each: Surveying, target: Surveying): Promise<void> {
  const { dialect } = scan.query;
  const whole = wholeNumbersOf(each)!;
  const { count, width } = rangesOf(whole);
  const number = each.survey.holds === "text"
    ? dialect.tryNumber(`trim(${dialect.text(cellSql(each.column.name))})`)
    : valueSql(dialect, each.column);
  const place = scan.query.column(
    "range",
    `floor((${number} - ${dialect.number(whole.least)}) / ${dialect.number(width)})`,
  );
  const sums = range(count).map((i) => `count(CASE WHEN ${place} = ${i} THEN 1 END)`);
  const [groups] = (await groupsOf(scan, "its series", [cellAsText(dialect, target.column)], sums))!;
  const classCounts = [...groups].filter(([key]) => !isAlwaysMissing(key.slice(1).trim())).map((
    [, counts],
  ) => [...counts]);
  each.survey = { ...each.survey, classCounts };
}

/** Two queries for most tables. Each further one is asked only where the judge needs it. */
export async function surveyTable(
  newScan: NewScan,
  asked: readonly Pick<Surveying, "column" | "context">[],
): Promise<{ columns: Surveying[]; rows: number }> {
  const columns = asked.map((each): Surveying => ({ ...each, survey: { holds: holdingOf(each.column) } }));
  const isTyped = ({ survey: { holds } }: Surveying): boolean => holds === "numeric" || holds === "date";
  await surveyValues(newScan, columns.filter(isTyped));
  const { rows } = newScan();
  if (rows === 0) throw new ClasslabError("The table has no rows.");
  const wantsTexts = (each: Surveying): boolean => {
    const { type, isClass } = each.context;
    return !isTyped(each) || type === "nominal" || (isClass && !type && each.extent!.areWhole) ||
      needsTexts(each, rows);
  };
  await surveyTexts(newScan, columns.filter(wantsTexts), rows);
  const target = columns.find(({ context, texts }) => context.isClass && texts);
  for (const each of columns) {
    if (target && needsClassCounts(each, rows)) await surveyAgainstClass(newScan(), each, target);
  }
  return { columns, rows };
}
