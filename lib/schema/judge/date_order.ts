// Whether 03/04/2024 is in March or in April.
import { quote } from "../../core/text.ts";
import { openOrder } from "../apply/dates.ts";
import type { ColumnContext } from "../context.ts";
import { type DateLayout, dateLayout, type DateOrder, partsOf, patternOf } from "../notation/dates.ts";
import { digitsOf } from "../notation/digits.ts";
import { otherUses, type Question } from "../questions.ts";
import type { Spelling } from "../survey.ts";

/** A cell in one of the usual forms. */
export interface DateCell {
  readonly cell: Spelling;
  readonly layout: DateLayout;
  /** The numbers in the three parts of its day. */
  readonly parts: readonly number[];
}

const ORDERS: readonly DateOrder[] = ["dmy", "mdy", "ymd"];

export function dateCellsIn(spellings: readonly Spelling[]): DateCell[] {
  return spellings.flatMap((cell) => {
    const layout = dateLayout(cell.text);
    return layout ? [{ cell, layout, parts: [...partsOf(layout, digitsOf(cell.text)[0])] }] : [];
  });
}

export function allows({ layout, parts }: DateCell, order: DateOrder): boolean {
  if (order === "ymd" && layout.widths.some((width) => width !== 2)) return false;
  const month = parts[order.indexOf("m")];
  const day = parts[order.indexOf("d")];
  return month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

/** The dates whose form leaves their order open. One that no order allows is a stray. */
export function openDates(dates: readonly DateCell[]): DateCell[] {
  return dates.filter((date) => !date.layout.order && ORDERS.some((order) => allows(date, order)));
}

/** The orders that all of some dates allow. 24-03-15 has its year first only if its last part varies as days do. */
export function likelyOrders(open: readonly DateCell[]): DateOrder[] {
  const allowed = ORDERS.filter((order) => open.every((date) => allows(date, order)));
  const valuesIn = (part: number): number => new Set(open.map(({ parts }) => parts[part])).size;
  const mayStartWithYear = allowed.length === 1 || valuesIn(2) > Math.max(6, 2 * valuesIn(0));
  return allowed.filter((order) => order !== "ymd" || mayStartWithYear);
}

/** The question about the first date that goes against the order that the user gave. */
export function againstPattern(
  open: readonly DateCell[],
  given: DateOrder,
  { name }: ColumnContext,
): Question | undefined {
  const against = open.find((date) => !allows(date, given));
  const says = against && `which is not a real date of the form ${quote(patternOf(against.layout, given))}.`;
  return against && { column: name, cell: against.cell, says: says!, answers: [] };
}

/**
 * The order of the dates that leave it open: the `given` one where they allow it, or else the only one that they allow.
 * There is none if it makes no difference.
 */
export function chooseOrder(
  open: readonly DateCell[],
  given: DateOrder | undefined,
  context: ColumnContext,
): { order?: DateOrder; question?: Question } {
  const column = context.name;
  const against = given && againstPattern(open, given, context);
  if (given && !(against && context.isFormatShared)) return { order: given, question: against };
  if (open.length === 0) return {};
  const likely = likelyOrders(open);
  if (likely.length === 1) return { order: likely[0] };
  if (likely.length === 0) {
    const [earlier, cell] = (["dmy", "mdy"] as const).map((order) => open.find((date) => !allows(date, order))!.cell)
      .sort((a, b) => a.line - b.line);
    const says = `and also ${quote(earlier.text)}, so day and month are in both orders. Write them one way.`;
    return { question: { column, cell, says, answers: otherUses(context) } };
  }
  const doubtful = likely.includes("ymd") ? open[0] : open.find(({ parts }) => parts[0] !== parts[1]);
  return { question: doubtful && { column, cell: doubtful.cell, ...openOrder(doubtful.layout, likely) } };
}
