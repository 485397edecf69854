// Whether 1,250 is over a thousand or under two.
import { quote } from "../../core/text.ts";
import { DECIMALS_OR_THOUSANDS, POINT_CURRENCIES } from "../apply/numbers.ts";
import type { ColumnContext } from "../context.ts";
import type { DecimalMark } from "../notation/notation.ts";
import { isDoubtful, otherMark, provenMark } from "../notation/numbers.ts";
import { EITHER_MARK, otherUses, type Question } from "../questions.ts";
import type { QuantityCell } from "./quantities.ts";

export interface MarkChoice {
  /** Undefined if there is none and none is needed. */
  readonly mark?: DecimalMark;
  readonly isAssumed?: boolean;
  readonly question?: Question;
}

/** The numbers that only this mark makes sense of. */
export function proofsOf(quantities: readonly QuantityCell[], mark: DecimalMark): QuantityCell[] {
  return quantities.filter(({ number }) => number && provenMark(number) === mark);
}

/** The numbers that have a value with either mark. */
export function doubtfulIn(quantities: readonly QuantityCell[]): QuantityCell[] {
  return quantities.filter(({ number }) => number && isDoubtful(number));
}

/** Whether it looks as 524 beside 2,643 does: small numbers without a mark, and larger ones only with it. */
function looksGrouped(quantities: readonly QuantityCell[], leastDigits: number): boolean {
  const lengths = quantities.flatMap(({ number }) => number && /^\d+$/.test(number.body) ? number.body.length : []);
  return lengths.some((length) => length >= leastDigits) && lengths.every((length) => length <= 3);
}

/** Among commas or in a table made in code, where a decimal comma would be a surprise. */
function isGroupedByCommas(quantities: readonly QuantityCell[], { delimiter = "," }: ColumnContext): boolean {
  const hasComma = doubtfulIn(quantities)[0]?.number?.body.includes(",") ?? false;
  return hasComma && delimiter === "," && looksGrouped(quantities, 1);
}

/** The mark that a column shows by itself, if it shows one and no other. */
export function shownMark(quantities: readonly QuantityCell[], context: ColumnContext): DecimalMark | undefined {
  const hasPoint = proofsOf(quantities, ".").length > 0;
  const hasComma = proofsOf(quantities, ",").length > 0;
  if (hasPoint !== hasComma) return hasPoint ? "." : ",";
  return !hasPoint && !context.trained?.decimal && isGroupedByCommas(quantities, context) ? "." : undefined;
}

/** The mark for a column whose numbers are all whole or like 1,250, where the other columns show none. */
function likelyMark(
  quantities: readonly QuantityCell[],
  doubtful: QuantityCell,
  { delimiter = "," }: ColumnContext,
): DecimalMark | undefined {
  if (POINT_CURRENCIES.has(doubtful.unit)) return ".";
  if (delimiter === ";") return undefined;
  if (doubtful.number!.body.includes(",")) return looksGrouped(quantities, 1) ? "." : undefined;
  return delimiter === "," || !looksGrouped(quantities, 3) ? "." : undefined;
}

/** The question about a number that goes against the mark that others in its column would be read with. */
export function wrongMark({ cell }: QuantityCell, mark: DecimalMark, { name, decimal }: ColumnContext): Question {
  const says = `which has the decimal mark ${quote(otherMark(mark))}, where the column's is ${quote(mark)}.`;
  const answers = EITHER_MARK.filter(({ value }) => !decimal && value !== mark);
  return { column: name, cell, says: `${says} Write one mark.`, answers };
}

/** A column's decimal mark: its own, the user's, or that of the table's other columns, in this order. */
export function chooseMark(
  quantities: readonly QuantityCell[],
  context: ColumnContext,
  tableMark: DecimalMark | undefined,
): MarkChoice {
  const { name: column, decimal } = context;
  const proofs = [proofsOf(quantities, ".")[0], proofsOf(quantities, ",")[0]].filter(Boolean);
  const [doubtful] = doubtfulIn(quantities);
  if (proofs.length === 2) {
    const [earlier, { cell }] = proofs.sort((a, b) => a.cell.line - b.cell.line);
    const says = `and also ${quote(earlier.cell.text)}, so it has two decimal marks. Write one.`;
    return { question: { column, cell, says, answers: otherUses(context) } };
  }
  if (proofs.length === 1) {
    const mark = provenMark(proofs[0].number!);
    return decimal && decimal !== mark && doubtful ? { question: wrongMark(proofs[0], decimal, context) } : { mark };
  }
  if (decimal || !doubtful) return { mark: decimal ?? tableMark };
  const isContradicted = tableMark === "," && isGroupedByCommas(quantities, context);
  const mark = isContradicted ? undefined : tableMark ?? likelyMark(quantities, doubtful, context);
  return mark
    ? { mark, isAssumed: !tableMark }
    : { question: { column, cell: doubtful.cell, ...DECIMALS_OR_THOUSANDS } };
}
