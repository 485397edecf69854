// The one judgement of what a column of text holds, from how its cells are spelt.
import { dateLayout, readDate } from "../notation/dates.ts";
import { shapeOf } from "../notation/digits.ts";
import { parseDecimal } from "../notation/numbers.ts";
import { type ColumnContext, presentValues } from "./context.ts";
import { hasOneUnit, quantitiesIn } from "./quantities.ts";
import type { Quantity, Spelling } from "./spelling.ts";
import { cellCount } from "./spelling_table.ts";

/** "labels" may still turn out to be free text. "lists" such as 1,3 are labels unless the comma is a decimal mark. */
export type Kind = "numbers" | "dates" | "labels" | "lists" | "empty";

export interface Verdict {
  readonly kind: Kind;
  /** For numbers that are read as labels: the cell that decided it, and what it is. */
  readonly because?: readonly [cell: Spelling, remark: string];
}

const CODE_NAME = /code|zip|post|fips|region|state|county|district|dep(artmen)?t|type|group|class|categor|(\b|_)id\b/i;
const LIST = /^[1-9]\d?(,[1-9]\d?)*$/;
/** Up to this many distinct numbers beside words are the steps of a scale. */
const MOST_STEPS = 12;
/** The first spellings that are tried with a pattern that needs the date library. */
const PATTERN_TRIALS = 20;

/** Whether at least half of the cells pass a test. */
function mostly(spellings: readonly Spelling[], test: (text: string) => unknown): boolean {
  let allowance = cellCount(spellings) / 2;
  return spellings.every(({ text, count }) => test(text) || (allowance -= count) >= 0);
}

function isUsualDate(text: string): boolean {
  const layout = dateLayout(text);
  return layout !== undefined &&
    (["dmy", "mdy", "ymd"] as const).some((order) => !Number.isNaN(readDate(text, order, 2000)));
}

/** Whether the column follows the user's pattern, where that is none of the usual forms. */
function followsPattern(present: readonly Spelling[], { datePattern }: ColumnContext): boolean {
  if (!datePattern || datePattern.isUsual) return false;
  return mostly(present.slice(0, PATTERN_TRIALS), (text) => !Number.isNaN(datePattern.read(text)));
}

/** Digits that would lose something as a number. */
function findCode(present: readonly Spelling[], name: string): Verdict["because"] {
  if (!present.every(({ text }) => /^[+-]?\d+$/.test(text))) return undefined;
  const vast = present.find(({ text }) => text.length > 15 && !Number.isSafeInteger(Number(text)));
  if (vast) return [vast, "with more digits than a number can hold"];
  // 07 is as often a month or an hour, so two digits need one more sign.
  const isCode = CODE_NAME.test(name) || present.every(({ text }) => /^0\d$/.test(text));
  const padded = present.find(({ text }) => (isCode ? /^0\d/ : /^0\d\d/).test(text));
  return padded && [padded, "with a leading zero, as codes have"];
}

function mayBeLists(present: readonly Spelling[], { decimal, trained }: ColumnContext): boolean {
  if (decimal === "," || trained?.decimal === ",") return false;
  return present.every(({ text }) => LIST.test(text)) && present.some(({ text }) => /^\d,\d(,|$)/.test(text));
}

/** Answers to "tick all that apply" name each choice once, in order. */
function areLists(present: readonly Spelling[], context: ColumnContext): boolean {
  const rises = (text: string): boolean =>
    text.split(",").map(Number).every((item, i, items) => !i || item > items[i - 1]);
  return mayBeLists(present, context) && present.every(({ text }) => rises(text));
}

/** A box that holds 1 or nothing. */
function mayBeTicks(present: readonly Spelling[], all: readonly Spelling[]): boolean {
  return present.length === 1 && present[0].text === "1" && present[0].count >= 3 &&
    all.some(({ text }) => text === "");
}

/** Whole numbers beside words that recur, as in 2, 3, 4, 5more, are labels. So are codes such as ticket numbers. */
function areStepsOrCodes(quantities: readonly Quantity[], strays: readonly Spelling[], cells: number): boolean {
  const strayCells = cellCount(strays);
  const isCommon = strayCells >= Math.max(3, cells / 10);
  const isScale = quantities.length <= MOST_STEPS && strayCells >= 3 * strays.length;
  const areWhole = quantities.every(({ number }) => number !== undefined && /^\d+$/.test(number.body));
  return areWhole && isCommon && (isScale || strays.length >= 10);
}

function judgeNumbers(
  present: readonly Spelling[],
  all: readonly Spelling[],
  context: ColumnContext,
): Verdict | undefined {
  const cells = cellCount(present);
  const found = quantitiesIn(present, cells / 2);
  if (!found) return undefined;
  const { quantities, strays } = found;
  const code = findCode(present, context.name);
  if (code) return { kind: "labels", because: code };
  if (mayBeTicks(present, all)) return { kind: "labels" };
  if (strays.length > 0 && areStepsOrCodes(quantities, strays, cells)) {
    return { kind: "labels", because: [strays[0], "among whole numbers"] };
  }
  // "6 months" and "1 year" are a few labels, and "12 High" and "7 Station" are addresses.
  const units = new Set(quantities.map(({ unit }) => unit));
  const areFew = present.length <= Math.min(MOST_STEPS, cells / 2);
  const areLabels = (areFew && (strays.length > 0 ? !units.has("") : !hasOneUnit(quantities))) ||
    units.size > MOST_STEPS;
  return { kind: areLabels ? "labels" : "numbers" };
}

/** What a column holds. A few cells that do not fit do not change that: they are errors. */
export function judgeKind(spellings: readonly Spelling[], context: ColumnContext): Verdict {
  if (context.type) {
    return { kind: context.type === "numeric" ? "numbers" : context.type === "date" ? "dates" : "labels" };
  }
  const present = presentValues(context, spellings);
  if (present.length === 0) {
    return { kind: spellings.some(({ text }) => /^(-+|none|nil)$/i.test(text)) ? "labels" : "empty" };
  }
  if (followsPattern(present, context) || mostly(present, isUsualDate)) return { kind: "dates" };
  if (areLists(present, context)) {
    return { kind: present.some(({ text }) => /,.*,/.test(text)) ? "labels" : "lists" };
  }
  return judgeNumbers(present, spellings, context) ?? { kind: "labels" };
}

/**
 * Whether the shapes of a column's cells are enough to judge and read it. They are for numbers and dates of which there
 * is no doubt. For anything else, each distinct text has to be known.
 */
export function shapesSuffice(spellings: readonly Spelling[], context: ColumnContext): boolean {
  const present = presentValues(context, spellings);
  if (present.length === 0) return true;
  const missingShapes = [...context.missing].filter((text) => parseDecimal(text) === undefined).map(shapeOf);
  if (missingShapes.length > 0 && present.some(({ text }) => missingShapes.includes(shapeOf(text)))) return false;
  if (followsPattern(present, context)) return false;
  if (context.type !== "numeric" && present.every(({ text }) => isUsualDate(text))) return true;
  const quantities = context.type === "date" ? undefined : quantitiesIn(present, 0)?.quantities;
  if (!quantities || !hasOneUnit(quantities)) return false;
  return context.type !== undefined ||
    !(findCode(present, context.name) || mayBeTicks(present, spellings) || mayBeLists(present, context));
}
