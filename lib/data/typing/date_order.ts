// Whether 03/04/2024 is in March or in April.
import { quote } from "../../core/text.ts";
import { type DateLayout, type DateOrder, patternOf } from "../notation/dates.ts";
import { type ColumnContext, refusal } from "./context.ts";
import type { Example } from "./spelling.ts";

/** A cell in one of the usual forms. */
export interface DateCell {
  readonly cell: Example;
  readonly layout: DateLayout;
  /** The numbers in the three parts of its day. */
  readonly parts: readonly number[];
}

/** Fewer distinct days above 12 than this may be slips of the hand. */
const DAYS_TO_CHANGE_ORDER = 3;
const ORDERS: readonly DateOrder[] = ["dmy", "mdy", "ymd"];

function allows({ layout, parts }: DateCell, order: DateOrder): boolean {
  if (order === "ymd" && layout.widths.some((width) => width !== 2)) return false;
  const month = parts[order.indexOf("m")];
  const day = parts[order.indexOf("d")];
  return month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

/** 24-03-15 could have its year first. That is in question only if the last part varies as days do, and the first not. */
function mayStartWithYear(dates: readonly DateCell[]): boolean {
  const valuesIn = (part: number): number => new Set(dates.map(({ parts }) => parts[part])).size;
  return valuesIn(2) > Math.max(6, 2 * valuesIn(0));
}

function patternAdvice({ name }: ColumnContext, layout: DateLayout, orders: readonly DateOrder[]): string {
  const patterns = orders.map((order) => quote(patternOf(layout, order)));
  return `Give the pattern, ${patterns.join(" or ")}, as in { dateFormat: ${patterns[0]} } or --date-format ${
    patterns[0]
  }. ` +
    `For this column alone, it is { dateFormat: { ${quote(name)}: ${patterns[0]} } } or --date-format ${
      quote(`${name}=${patternOf(layout, orders[0])}`, 100)
    }.`;
}

/** Throws if a test file goes against the training data's order in too few dates to change what the others mean. */
function checkChangeOfOrder(
  open: readonly DateCell[],
  trained: DateOrder,
  shown: DateOrder,
  context: ColumnContext,
): void {
  const against = open.filter((date) => !allows(date, trained));
  const days = new Set(against.map(({ parts }) => parts[shown.indexOf("d")]));
  const wouldChange = open.some((date) => allows(date, trained) && date.parts[0] !== date.parts[1]);
  if (days.size >= DAYS_TO_CHANGE_ORDER || !wouldChange) return;
  const [{ cell, layout }] = against;
  const problem = `but the training data had the form ${quote(patternOf(layout, trained))}.`;
  throw refusal(context, cell, `${problem} ${patternAdvice(context, layout, [shown])}`);
}

/**
 * The order of the dates that leave it open: the given one where they allow it, or else the only one that they allow.
 * Undefined if it makes no difference.
 */
export function chooseOrder(dates: readonly DateCell[], context: ColumnContext): DateOrder | undefined {
  const given = context.datePattern?.order;
  // A cell that no order allows is for the reader to refuse.
  const open = dates.filter((date) => !date.layout.order && ORDERS.some((order) => allows(date, order)));
  const allowed = ORDERS.filter((order) => open.every((date) => allows(date, order)));
  if (given && (allowed.includes(given) || (!context.isPatternShared && given !== "ymd"))) return given;
  if (open.length === 0) return undefined;
  const likely = allowed.filter((order) => order !== "ymd" || allowed.length === 1 || mayStartWithYear(open));
  if (likely.length === 1) {
    if (given && context.trained) checkChangeOfOrder(open, given, likely[0], context);
    return likely[0];
  }
  if (likely.length === 0) {
    const [earlier, later] = (["dmy", "mdy"] as const).map((order) => open.find((date) => !allows(date, order))!.cell)
      .sort((a, b) => a.line - b.line);
    const problem = `and also ${quote(earlier.text)} on line ${earlier.line}, so day and month are in both orders.`;
    throw refusal(context, later, `${problem} Write them one way, or drop the column.`);
  }
  const doubtful = likely.includes("ymd") ? open[0] : open.find(({ parts }) => parts[0] !== parts[1]);
  if (!doubtful) return undefined;
  const problem = "and no day above 12 shows the order of its parts, which is never guessed.";
  throw refusal(context, doubtful.cell, `${problem} ${patternAdvice(context, doubtful.layout, likely)}`);
}
