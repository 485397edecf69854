// What the training data's schema expects of a test file's lines. A line that it can read is a row.
import { finder } from "../../core/spelling.ts";
import { loadDateLibrary } from "../../data/lazy_dates.ts";
import type { Template } from "../../data/roles.ts";
import { DateParser } from "../../schema/apply/dates.ts";
import { labelFinder } from "../../schema/apply/labels.ts";
import { NumberParser } from "../../schema/apply/numbers.ts";
import type { Attribute } from "../../schema/attribute.ts";
import { EMPTY } from "../../schema/judge/identifiers.ts";
import type { Notation } from "../../schema/notation/notation.ts";

/** A column of the training data, and its place among a line's fields. Plain data, which threads are sent. */
export interface Expected {
  readonly place: number;
  readonly attribute: Attribute;
  readonly notation: Notation;
}

/** `missing` are the user's further spellings. */
export function expectedIn(names: readonly string[], like: Template, missing: readonly string[] = []): Expected[] {
  const find = finder(like.attributes.map(({ name }) => name));
  return names.flatMap((name, place) => {
    const attribute = like.attributes[find(name)];
    if (!attribute || like.leftOut?.get(attribute.name) === EMPTY) return [];
    const notation = like.notations?.get(attribute.name) ?? {};
    return [{ place, attribute, notation: { ...notation, missing: [...notation.missing ?? [], ...missing] } }];
  });
}

/** Labels and text can be anything, so a line is unreadable only where it should have a number or a date. */
export function canRead(cells: readonly string[], expected: readonly Expected[]): boolean {
  return expected.every(({ place, attribute: { type }, notation }) => {
    if (type === "nominal" || type === "string") return true;
    const parser = type === "date" ? new DateParser(notation, loadDateLibrary) : new NumberParser(notation);
    const value = parser.valueOf({ text: cells[place] ?? "" });
    return typeof value === "number" || value.answers[0]?.option !== "missing";
  });
}

/** Whether a line has one of the labels of this column. */
export function hasKnownLabel(cells: readonly string[], { place, attribute: { values }, notation }: Expected): boolean {
  return values !== undefined && labelFinder(values, notation)(cells[place] ?? "") >= 0;
}

/** Whether a line is the one that stood so many lines under the training file's header. */
export function isSubheading(cells: readonly string[], depth: number, expected: readonly Expected[]): boolean {
  const headingOf = ({ notation }: Expected): string | undefined => notation.subheadings?.[depth];
  return expected.some((column) => headingOf(column) !== undefined) &&
    expected.every((column) => headingOf(column) === (cells[column.place] ?? ""));
}
