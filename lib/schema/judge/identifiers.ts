// Columns that only identify a row. Where rows are sorted by class, such a column gives the class away.
import { grouped } from "../../core/text.ts";
import { chiSquareTail } from "../../math/probability.ts";
import { sum } from "../../math/vectors.ts";
import type { ColumnSurvey, WholeNumbers } from "../survey.ts";

/** A number that is a code and has more values than this is no use as labels, and means nothing as a quantity. */
export const MOST_CODES = 1000;

export const UNIQUE_CODE = "a unique code";
export const RUNNING_NUMBER = "a running number";
export const ROW_INDEX = "the index of the rows";
const MANY_CODES = `a code with over ${grouped(MOST_CODES)} values`;
export const EMPTY = "empty";

const THING = "row|record|case|serial|sample( code)?|order|account|customer|client|user|patient|invoice|ticket|" +
  "employee|member|student|subject|store|shop|branch|product|item|s[rl]?";

/** What a name says of a column, each with the names that say so. The first that fits counts. */
const NAMES = {
  /** What pandas, R and readr call the row names that they write. */
  "index": [/^(|unnamed: 0(\.\d+)?( \(\d+\))?|__index_level_\d+__|level_0|row[ _.]?names?|\.\.\.1)$/i],
  "id": [
    /^(id|[gu]uid|(tele)?phone([ _]?(number|no))?|.*[ _.-]id|id[ _.-].+)$/i,
    /[a-z](Id|ID)$/,
    new RegExp(`^(${THING})[ _.]*(id|number|num|no|nr|nbr)\\.?$`, "i"),
  ],
  "code": [/^((zip|post|postal|pin)[ _.-]?code|zip|fips|(.*[ _.-])?(?<!(of|to).)code)$/i, /[a-z](?<!Of|To)Code$/],
  /** NO is also nitric oxide, an index may be a price, and CUSTID ends as many words do. */
  "perhaps id": [
    /^(#|idx|index|row|mrn|ssn|unnamed: \d+|(.*[ _.-])?(no|nr|nbr|number|key|pk|ref)\.?)$/i,
    /[a-z](No|Nr|Nbr|Number|Key)$/,
    /[ _.-]id[ _.-]|id(?<!aid|bid|acid|lipid|uid|lid|grid|covid|oid|mid)$/i,
  ],
};

export type NameKind = keyof typeof NAMES;

const NAME_KINDS = Object.keys(NAMES) as NameKind[];
const ANY_NAME = new RegExp(Object.values(NAMES).flat().map(({ source }) => source).join("|"), "i");

export function kindOfName(name: string): NameKind | undefined {
  return ANY_NAME.test(name) ? NAME_KINDS.find((kind) => NAMES[kind].some((form) => form.test(name))) : undefined;
}

/** Below this many rows, values may all differ by chance. */
const ENOUGH_ROWS = 50;

/** Whether so many distinct codes in `present` of a column's cells identify their rows. */
export function areIdentifying(kind: NameKind | undefined, distinct: number, present: number, rows: number): boolean {
  const isNamed = kind === "id" || kind === "index";
  if (rows < (isNamed ? 3 : 10) || present <= rows / 2) return false;
  // Two tables that were stacked have each id twice.
  if (isNamed) return distinct >= present * (distinct >= 20 ? 0.5 : rows >= 10 ? 0.8 : 1);
  return distinct >= present * (rows >= ENOUGH_ROWS ? 0.9 : 1);
}

/** A series has at most this share of repeats, since it has a fifth of those that chance would give. */
export const MOST_REPEATS_IN_SERIES = 0.1;
/** Its range is at most so many times its length. */
export const MOST_SPREAD_IN_SERIES = 10;

function spanOf({ least, greatest }: Pick<WholeNumbers, "least" | "greatest">): number {
  return greatest - least + 1;
}

/** Whether it is worth counting how many of some whole numbers are distinct. Otherwise they are a quantity. */
export function mayIdentify(name: string, whole: Omit<WholeNumbers, "distinct">): boolean {
  const spread = spanOf(whole) / whole.present;
  const maySpread = spread >= 1 - MOST_REPEATS_IN_SERIES && spread <= MOST_SPREAD_IN_SERIES;
  return maySpread || kindOfName(name) !== undefined || (whole.least === 1 && whole.greatest === 1);
}

/**
 * Whether whole numbers were handed out, like 1, 2, 3…, and not measured. Measurements repeat at least as often as
 * random draws from their range do, so a series shows by having far fewer repeats, in whatever order its rows are.
 */
function isSeries(whole: WholeNumbers): boolean {
  const { present, distinct } = whole;
  const span = spanOf(whole);
  const repeats = present - distinct;
  if (present < 10 || span > MOST_SPREAD_IN_SERIES * present || repeats > MOST_REPEATS_IN_SERIES * present) {
    return false;
  }
  if (repeats === 0 && span <= 1.1 * present + 1) return true;
  const expected = present - span * (1 - Math.exp(-present / span));
  // Chernoff's bound on the chance that a Poisson count is so low.
  const logChance = repeats - expected + (repeats > 0 ? repeats * Math.log(expected / repeats) : 0);
  return repeats <= expected / 5 && logChance <= Math.log(5e-4);
}

/** What whole numbers are. A "series", such as 18, 19, 20…, may be a row number or a quantity. */
export type WholeKind = "quantity" | "code" | "series" | { readonly leftOut: string };

export function judgeWhole(name: string, whole: WholeNumbers, rows: number): WholeKind {
  const kind = kindOfName(name);
  const { present, distinct, least } = whole;
  const isFull = present > rows / 2 && present >= 3;
  const isRun = isFull &&
    (isSeries(whole) || (kind !== undefined && distinct === present && spanOf(whole) === present));
  if (kind === "index" && isFull) return { leftOut: isRun ? RUNNING_NUMBER : ROW_INDEX };
  if (kind && isRun) return { leftOut: RUNNING_NUMBER };
  const isUnique = kind === "perhaps id"
    ? isFull && present >= ENOUGH_ROWS && distinct >= 0.98 * present
    : kind && areIdentifying(kind, distinct, present, rows);
  if (isUnique) return { leftOut: spanOf(whole) <= present ? RUNNING_NUMBER : UNIQUE_CODE };
  if (kind === "id" || kind === "code") return distinct > MOST_CODES ? { leftOut: MANY_CODES } : "code";
  if (!isRun) return "quantity";
  return (least === 0 || least === 1) && isDense(whole) ? { leftOut: RUNNING_NUMBER } : "series";
}

/** Whether a series has at least every second number, as row numbers do of which some were filtered out. */
export function isDense(whole: WholeNumbers): boolean {
  return spanOf(whole) <= 2 * whole.present;
}

/** The equal ranges into which a series is cut to see how it runs with the class: each has about ten rows or more. */
export function rangesOf(whole: WholeNumbers): { count: number; width: number } {
  const count = Math.max(2, Math.min(10, Math.floor(whole.present / 10)));
  return { count, width: spanOf(whole) / count };
}

/** n times the entropy of some counts that add up to n, in nats. */
function summedEntropy(counts: readonly number[]): number {
  const total = sum(counts);
  return sum(counts.map((count) => count > 0 ? count * Math.log(total / count) : 0));
}

/** Whether the range that a row is in tells its class: beyond chance by a G-test, and by a twentieth of its entropy. */
export function decidesClass(classCounts: ColumnSurvey["classCounts"] = []): boolean {
  if (classCounts.length < 2) return false;
  const byRange = classCounts[0].map((_, range) => classCounts.map((counts) => counts[range]));
  const entropy = summedEntropy(classCounts.map(sum));
  const gain = entropy - sum(byRange.map(summedEntropy));
  const freedom = (classCounts.length - 1) * (byRange.length - 1);
  return gain >= entropy / 20 && chiSquareTail(2 * gain, freedom) < 1e-3;
}
