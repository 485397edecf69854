import { ClasslabError } from "../core/errors.ts";
import { quote } from "../core/text.ts";
import { unitMismatch } from "../schema/apply/numbers.ts";
import { inCentury, yearOf } from "../schema/notation/centuries.ts";
import type { Notation } from "../schema/notation/notation.ts";
import { isComparable } from "../schema/notation/numbers.ts";
import { type Column, isSparse } from "./columns.ts";
import { withoutMissing } from "./reading/convert_cells.ts";

/**
 * Numbers or dates of a table that was read by itself, as they would have been read with the training data's notation.
 * Where that can no longer be known, it is an error.
 */
export function reconcile(name: string, column: Column, own: Notation = {}, trained: Notation = {}): Column {
  if (!isComparable(own.unit, trained.unit)) {
    throw new ClasslabError(`Column ${quote(name)} is in ${quote(own.unit!)}, ${unitMismatch(trained.unit)}`);
  }
  const isOtherMark = own.isDecimalAssumed && trained.decimal && trained.decimal !== own.decimal;
  const isOtherTime = own.isTimeAssumed && trained.shortTime && own.shortTime !== trained.shortTime;
  if (isOtherMark || isOtherTime) {
    const [mine, theirs] = [own, trained].map(({ decimal, shortTime }) => quote(isOtherMark ? decimal! : shortTime!));
    throw new ClasslabError(
      `Column ${quote(name)} was read with ${isOtherMark ? "the decimal mark " : ""}${mine}, but the training data ` +
        `had ${theirs}. Read the file with { like: model }.`,
    );
  }
  if (isSparse(column)) return column;
  const cells = trained.missing ? withoutMissing(column as Float64Array, trained.missing) : column as Float64Array;
  const { firstYear } = trained;
  if (own.firstYear === undefined || firstYear === undefined || own.firstYear === firstYear) return cells;
  const hadTwoDigits = (time: number): boolean => yearOf(time) >= own.firstYear! && yearOf(time) < own.firstYear! + 100;
  return cells.map((time) => hadTwoDigits(time) ? inCentury(time, firstYear) : time);
}
