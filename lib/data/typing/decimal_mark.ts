// Whether 1,250 is over a thousand or under two.
import { quote } from "../../core/text.ts";
import { sum } from "../../math/vectors.ts";
import type { DecimalMark } from "../notation/notation.ts";
import { isDoubtful, provenMark, type WrittenNumber } from "../notation/numbers.ts";
import { type ColumnContext, labelsAdvice, refusal } from "./context.ts";
import type { Quantity } from "./spelling.ts";

/** Whoever writes these before an amount writes a decimal point. */
const POINT_CURRENCIES = new Set(["$", "US$", "£", "¥", "₹"]);

const MARK_ADVICE = 'Name the decimal mark with { decimal: "." } or { decimal: "," }, or with --decimal';

function otherMark(mark: DecimalMark): DecimalMark {
  return mark === "." ? "," : ".";
}

function findProof(quantities: readonly Quantity[], mark: DecimalMark): Quantity | undefined {
  return quantities.find(({ number }) => number && provenMark(number) === mark);
}

function findDoubtful(quantities: readonly Quantity[]): Quantity | undefined {
  return quantities.find(({ number }) => number && isDoubtful(number));
}

/** Whether it looks as 524 beside 2,643 does: small numbers without a mark, and larger ones only with it. */
function looksGrouped(quantities: readonly Quantity[], leastDigits: number): boolean {
  const lengths = quantities.flatMap(({ number }) => number && /^\d+$/.test(number.body) ? number.body.length : []);
  return lengths.some((length) => length >= leastDigits) && lengths.every((length) => length <= 3);
}

/** Among commas or in a table made in code, where a decimal comma would be a surprise. */
function isGroupedByCommas(quantities: readonly Quantity[], { delimiter = "," }: ColumnContext): boolean {
  const hasComma = findDoubtful(quantities)?.number?.body.includes(",") ?? false;
  return hasComma && delimiter === "," && looksGrouped(quantities, 1);
}

/** Whether the cells that go against the training data's mark are too few to change what the doubtful ones mean. */
function isStray(proof: Quantity, quantities: readonly Quantity[], { trained }: ColumnContext): boolean {
  const mark = provenMark(proof.number!);
  if (!trained?.decimal || trained.decimal === mark) return false;
  const cellsWhere = (test: (number: WrittenNumber) => boolean): number =>
    sum(quantities.map(({ number, cell }) => number && test(number) ? cell.count : 0));
  return cellsWhere((number) => provenMark(number) === mark) <= cellsWhere(isDoubtful);
}

/** The mark that a column shows by itself, if it shows one and no other. */
export function shownMark(quantities: readonly Quantity[], context: ColumnContext): DecimalMark | undefined {
  const hasPoint = findProof(quantities, ".") !== undefined;
  const hasComma = findProof(quantities, ",") !== undefined;
  if (hasPoint !== hasComma) return hasPoint ? "." : ",";
  return !hasPoint && !context.trained?.decimal && isGroupedByCommas(quantities, context) ? "." : undefined;
}

/** The mark for a column whose numbers are all whole or like 1,250, where neither training nor the file shows one. */
function likelyMark(
  quantities: readonly Quantity[],
  doubtful: Quantity,
  context: ColumnContext,
): DecimalMark | undefined {
  const { delimiter = "," } = context;
  if (POINT_CURRENCIES.has(doubtful.unit)) return ".";
  if (delimiter === ";") return undefined;
  if (doubtful.number!.body.includes(",")) return looksGrouped(quantities, 1) ? "." : undefined;
  return delimiter === "," || !looksGrouped(quantities, 3) ? "." : undefined;
}

/**
 * A column's decimal mark: the user's, its own, that of training, or that of the file's other columns, in this order.
 * Undefined if there is none and none is needed.
 */
export function chooseMark(
  quantities: readonly Quantity[],
  context: ColumnContext,
  fileMark: DecimalMark | undefined,
): { mark?: DecimalMark; isAssumed?: true } {
  if (context.decimal) return { mark: context.decimal };
  const proofs = [findProof(quantities, "."), findProof(quantities, ",")].filter((proof) => proof !== undefined);
  if (proofs.length === 2) {
    const [earlier, later] = proofs.sort((a, b) => a.cell.line - b.cell.line);
    const problem = `and also ${quote(earlier.cell.text)}, so it has two decimal marks. Write one; or, ${
      labelsAdvice(context)
    }.`;
    throw refusal(context, later.cell, problem);
  }
  if (proofs.length === 1) {
    if (isStray(proofs[0], quantities, context)) {
      throw refusal(context, proofs[0].cell, wrongMark(context.trained!.decimal!));
    }
    return { mark: provenMark(proofs[0].number!) };
  }
  const trained = context.trained?.decimal;
  const doubtful = findDoubtful(quantities);
  if (!doubtful) return { mark: fileMark ?? trained };
  if (trained) return { mark: fileMark ?? trained };
  const isContradicted = fileMark === "," && isGroupedByCommas(quantities, context);
  const mark = isContradicted ? undefined : fileMark ?? likelyMark(quantities, doubtful, context);
  if (!mark) throw refusal(context, doubtful.cell, `which may have decimals or thousands. ${MARK_ADVICE}.`);
  return { mark, isAssumed: fileMark ? undefined : true };
}

/** The problem with a number that has the other mark. */
export function wrongMark(mark: DecimalMark): string {
  return `which has the decimal mark ${quote(otherMark(mark))}, where the column's is ${quote(mark)}. ${MARK_ADVICE}.`;
}

/** The problem with 1,3 where nothing shows if it is one number or two. */
export function listOrNumber(context: ColumnContext): string {
  return `which may be a number or a list of choices. For a number, pass { decimal: "," } or --decimal ","; ${
    labelsAdvice(context)
  }.`;
}
