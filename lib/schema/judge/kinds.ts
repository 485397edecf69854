// What a column of text holds, from how its cells are spelt.
import { quote } from "../../core/text.ts";
import { hasLastZero } from "../apply/labels.ts";
import { type ColumnContext, presentValues } from "../context.ts";
import { dateLayout, readDate } from "../notation/dates.ts";
import { shapeOf } from "../notation/digits.ts";
import { isNone } from "../notation/missing.ts";
import { parseDecimal } from "../notation/numbers.ts";
import { splitPeriod } from "../notation/periods.ts";
import { AS_LABELS, AS_NUMBERS, type Question } from "../questions.ts";
import { cellCount, type Spelling } from "../survey.ts";
import { patternFor } from "./dates.ts";
import { kindOfName, MOST_CODES } from "./identifiers.ts";
import { findOtherUnit, MOST_STEPS, type Quantities, quantitiesIn } from "./quantities.ts";

/** "labels" may still turn out to be free text. "lists" such as 1,3 are labels unless the comma is a decimal mark. */
export type Kind = "numbers" | "dates" | "labels" | "lists" | "empty";

export interface Verdict {
  readonly kind: Kind;
  /** For numbers that are read as labels: the cell that decided it, and what it is. */
  readonly because?: readonly [cell: Spelling, remark: string];
  readonly question?: Question;
  /** For numbers. */
  readonly found?: Quantities;
}

/** Under such a name, even 07 is a code. */
const PLACE_OR_KIND =
  /code|zip|post|fips|region|state|county|district|dep(artmen)?t|type|group|class|categor|(\b|_)id\b/i;
const VERSION_NAME = /(^|[ _.-])(version|ver|release)$|[a-z]Version$/i;
const LIST = /^[1-9]\d?(,[1-9]\d?)*$/;
/** The first spellings that are tried with a pattern that needs the date library. */
const PATTERN_TRIALS = 20;
/** A column with more values than this is a measurement, however it writes their last zeros. */
const MOST_DOTTED_CODES = 100;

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

/** Whether the column follows a pattern that is none of the usual forms. */
function followsPattern(present: readonly Spelling[], context: ColumnContext): boolean {
  const pattern = patternFor(context);
  if (!pattern || pattern.isUsual) return false;
  return mostly(present.slice(0, PATTERN_TRIALS), (text) => !Number.isNaN(pattern.read(text)));
}

/**
 * Whether a column holds months or quarters. Its other cells of their shapes must be months too, or else 2010-11 is a
 * season and 1.2015 a number. Mar-24 is a month, unless the column has nearly every number that a day can.
 */
function arePeriods(present: readonly Spelling[]): boolean {
  if (!mostly(present, (text) => splitPeriod(text) || isUsualDate(text))) return false;
  const texts = present.map(({ text }) => text).filter(splitPeriod);
  const shapes = new Set(texts.map(shapeOf));
  if (texts.length === 0 || present.some(({ text }) => shapes.has(shapeOf(text)) && !splitPeriod(text))) return false;
  const periods = texts.map((text) => splitPeriod(text)!);
  const years = new Set(periods.map(({ year }) => year));
  if (years.size >= 25 && [...years].every((year) => year >= 1 && year <= 31)) return false;
  const couldBeNumbers = texts.every((text) => /^[1-9]\d*\.\d+$/.test(text));
  const couldBeSeasons = texts.every((text) =>
    /^\d\d(\d\d)[-/](\d\d)$/.test(text) && +text.slice(5) === +text.slice(2, 4) + 1
  );
  const areFewNumbers = texts.length < present.length || new Set(periods.map(({ month }) => month)).size < 3;
  return !couldBeSeasons && !(couldBeNumbers && areFewNumbers);
}

/** Digits that would lose something as a number. */
function findCode(present: readonly Spelling[], name: string): Verdict["because"] {
  if (!present.every(({ text }) => /^[+-]?\d+$/.test(text))) return undefined;
  const vast = present.find(({ text }) => text.length > 15 && !Number.isSafeInteger(Number(text)));
  if (vast) return [vast, "with more digits than a number can hold"];
  // 07 is as often a month or an hour, so two digits need one more sign.
  const isCode = PLACE_OR_KIND.test(name) || present.every(({ text }) => /^0\d$/.test(text));
  const padded = present.find(({ text }) => (isCode ? /^0\d/ : /^0\d\d/).test(text));
  return padded && [padded, "with a leading zero, as codes have"];
}

/** Whether every cell is like 3.1 or 250.10, which may be versions or the codes of a catalogue. */
export function areDotted(spellings: readonly Pick<Spelling, "text">[]): boolean {
  return spellings.every(({ text }) => /^\d+(\.\d\d?)?$/.test(text)) &&
    spellings.some(({ text }) => text.includes("."));
}

function isNamedAsCode(name: string): boolean {
  return VERSION_NAME.test(name) || kindOfName(name) === "code" || kindOfName(name) === "id";
}

/** 3.1 and 3.10 are two codes under the name of one. Under another, they are a question if both recur. */
function judgeDotted(present: readonly Spelling[], { name }: ColumnContext): Verdict | undefined {
  if (!areDotted(present) || !areFew(present, MOST_CODES)) return undefined;
  const fraction = present.find(({ text }) => !Number.isInteger(Number(text)));
  if (fraction && isNamedAsCode(name)) return { kind: "labels", because: [fraction, "under the name of a code"] };
  if (present.length > MOST_DOTTED_CODES) return undefined;
  const recurring = present.filter(({ count }) => count >= 3);
  const cell = recurring.find(({ text }) => hasLastZero(text) && recurring.some((other) => `${other.text}0` === text));
  if (!cell) return undefined;
  const says = `and also ${quote(cell.text.slice(0, -1))}, which are one number, but may be two codes.`;
  return { kind: "labels", question: { column: name, cell, says, answers: [AS_LABELS, AS_NUMBERS] } };
}

function mayBeLists(present: readonly Spelling[], { decimal }: ColumnContext): boolean {
  if (decimal === ",") return false;
  return present.every(({ text }) => LIST.test(text)) && present.some(({ text }) => /^\d,\d(,|$)/.test(text));
}

/** Answers to "tick all that apply" name each choice once, in order. */
function areLists(present: readonly Spelling[], context: ColumnContext): boolean {
  const rises = (text: string): boolean =>
    text.split(",").map(Number).every((item, i, items) => !i || item > items[i - 1]);
  return mayBeLists(present, context) && present.every(({ text }) => rises(text));
}

/** Shapes do not show how many texts they stand for. */
function areFew(spellings: readonly Spelling[], most: number): boolean {
  return spellings.length <= most && !spellings.some(({ isShape }) => isShape);
}

/** Whole numbers beside words that recur, as in 2, 3, 4, 5more, are labels. So are codes such as ticket numbers. */
function areStepsOrCodes({ quantities, strays }: Quantities, cells: number): boolean {
  const strayCells = cellCount(strays);
  const isCommon = strayCells >= Math.max(3, cells / 10);
  const isScale = areFew(quantities.map(({ cell }) => cell), MOST_STEPS) && strayCells >= 3 * strays.length;
  const areWhole = quantities.every(({ number }) => number !== undefined && /^\d+$/.test(number.body));
  return areWhole && isCommon && (isScale || strays.length >= 10);
}

function judgeNumbers(present: readonly Spelling[], context: ColumnContext): Verdict | undefined {
  const cells = cellCount(present);
  const found = quantitiesIn(present, cells / 2);
  if (!found) return undefined;
  const { quantities, strays } = found;
  const code = findCode(present, context.name);
  if (code) return { kind: "labels", because: code };
  if (strays.length > 0 && areStepsOrCodes(found, cells)) {
    return { kind: "labels", because: [strays[0], "among whole numbers"] };
  }
  // "6 months" and "1 year" are a few labels, and "12 High" and "7 Station" are addresses.
  const units = new Set(quantities.map(({ unit }) => unit));
  const areMixed = strays.length > 0 ? !units.has("") : findOtherUnit(found) !== undefined;
  if ((areMixed && areFew(present, Math.min(MOST_STEPS, cells / 2))) || units.size > MOST_STEPS) {
    return { kind: "labels" };
  }
  return judgeDotted(present, context) ?? { kind: "numbers", found };
}

/** What a column holds. A few cells that do not fit do not change that: they are questions. */
export function judgeKind(spellings: readonly Spelling[], context: ColumnContext): Verdict {
  const { type, isClass } = context;
  const present = presentValues(context, spellings);
  if (type === "numeric") return { kind: "numbers", found: quantitiesIn(present, Infinity) };
  if (type) return { kind: type === "date" ? "dates" : "labels" };
  if (present.length === 0) {
    return { kind: spellings.some(({ text }) => /^-+$/.test(text) || isNone(text)) ? "labels" : "empty" };
  }
  if (followsPattern(present, context) || mostly(present, isUsualDate)) return { kind: "dates" };
  if (arePeriods(present)) return { kind: isClass ? "labels" : "dates" };
  if (areLists(present, context)) {
    const isList = present.some(({ text }) => /,.*,/.test(text));
    return isList ? { kind: "labels" } : { kind: "lists", found: quantitiesIn(present, Infinity) };
  }
  return judgeNumbers(present, context) ?? { kind: "labels" };
}

/**
 * Whether the shapes of a column's cells are enough to judge and read it. They are for numbers and dates of which there
 * is no doubt. For anything else, each distinct text has to be known.
 */
export function shapesSuffice(spellings: readonly Spelling[], context: ColumnContext): boolean {
  const { type, name, missing } = context;
  const present = presentValues(context, spellings);
  if (present.length === 0) return true;
  const missingShapes = missing.filter((text) => parseDecimal(text) === undefined).map(shapeOf);
  if (missingShapes.length > 0 && present.some(({ text }) => missingShapes.includes(shapeOf(text)))) return false;
  if (type !== "numeric" && (followsPattern(present, context) || present.every(({ text }) => splitPeriod(text)))) {
    return false;
  }
  if (type !== "numeric" && present.every(({ text }) => isUsualDate(text))) return true;
  const found = type === "date" ? undefined : quantitiesIn(present, cellCount(present) / 2);
  if (!found || found.strays.length > 0 || findOtherUnit(found)) return false;
  if (type) return true;
  const hasTwoLengths = (): boolean =>
    present.some(({ text }) => /\.\d$/.test(text)) && present.some(({ text }) => hasLastZero(text));
  const mayBeCodes = areDotted(present) && (isNamedAsCode(name) || hasTwoLengths());
  return !mayBeCodes && !findCode(present, name) && !mayBeLists(present, context);
}
