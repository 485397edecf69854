// Finding a column's labels among those that a model knows.
import { finder, fold, gist } from "../core/spelling.ts";
import { type Codes, type Field, newCodes } from "./columns.ts";
import { asLabels } from "./labels.ts";
import { isAlwaysMissing, isNotAvailable } from "./notation/missing.ts";
import type { Notation } from "./notation/notation.ts";
import { isDoubtful, isSameUnit, provenMark, splitNumber, valueOf } from "./notation/numbers.ts";

export function sameLabels(a: readonly string[] | undefined, b: readonly string[]): boolean {
  return a === b || (a?.length === b.length && a.every((label, code) => label === b[code]));
}

/** The number that a label spells, unless it has too many digits to tell it from its neighbours. */
function numberIn(label: string, { decimal = "." }: Notation): { value: number; unit: string } | undefined {
  const number = splitNumber(label.trim());
  const value = number && valueOf(number, isDoubtful(number) ? decimal : provenMark(number) ?? ".");
  return value !== undefined && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? { value, unit: number!.unit } : undefined;
}

/** Each starts with its boolean. */
const TRUTHS = [["true", "yes", "y", "t", "1"], ["false", "no", "n", "f", "0"]];

/**
 * Other spellings of two labels, and their places, since some programs load yes and no as booleans. A boolean is any
 * word for its truth, and any such word is a boolean.
 */
export function truthSpellings(known: readonly string[]): Map<string, number> {
  const places = TRUTHS.map((words) =>
    known.length === 2 ? known.findIndex((label) => words.includes(fold(label))) : -1
  );
  if (places.includes(-1)) return new Map();
  return new Map(TRUTHS.flatMap(([boolean, ...words], i) => {
    const others = fold(known[places[i]]) === boolean ? words : [boolean];
    return others.map((word) => [word, places[i]]);
  }));
}

/**
 * A function from a label to its place in `known`, or -1. Failing its own text, it is the one label that has its gist,
 * as ">50K." has that of ">50K", or else the one that has its value, as "1.0" has that of "1" and true that of "Yes".
 */
function labelFinder(known: readonly string[], notation: Notation): (label: string) => number {
  const findByName = finder(known);
  let byGist: ((label: string) => number) | undefined;
  const findByGist = (label: string): number => (byGist ??= finder(known, gist))(label);
  let byValue: Map<number, number> | undefined;
  const findByValue = (label: string): number => {
    const number = numberIn(label, notation);
    if (!number) return -1;
    byValue ??= known.reduce((places, other, place) => {
      const value = numberIn(other, notation)?.value;
      return value === undefined ? places : places.set(value, places.has(value) ? -1 : place);
    }, new Map());
    const place = byValue.get(number.value) ?? -1;
    return place >= 0 && (!number.unit || isSameUnit(number.unit, numberIn(known[place], notation)!.unit)) ? place : -1;
  };
  const findByTruth = (label: string): number => truthSpellings(known).get(fold(label)) ?? -1;
  return (label) => {
    for (const find of [findByName, findByGist, findByValue, findByTruth]) {
      const place = find(label);
      if (place >= 0) return place;
    }
    return -1;
  };
}

/**
 * A column's cells as codes of `known`, and the labels that are not among them. Those get the codes after `known`, and
 * missing the code after theirs. `trained` is how the training data wrote the column, and `own` how this table does.
 */
export function recode(
  field: Field,
  rows: number,
  known: readonly string[],
  trained: Notation = {},
  own: Notation = {},
): { codes: Codes; unknown: string[] } {
  const { attribute: { values }, column } = asLabels(field, rows);
  // Where nothing was ticked, a table that was not read as boxes has missing cells.
  const blank = trained.blank !== undefined && own.blank === undefined ? known.indexOf(trained.blank) : -1;
  if (sameLabels(values, known) && blank < 0) return { codes: column, unknown: [] };
  const isUsed = new Uint8Array(values.length + 1);
  for (let row = 0; row < rows; row++) isUsed[column[row]] = 1;
  const find = labelFinder(known, trained);
  const unknown: string[] = [];
  const placeOf = (label: string): number | undefined => {
    const text = label.trim();
    const place = find(label);
    if (place >= 0) return place;
    if (text === "" || label === own.blank) return blank >= 0 ? blank : undefined;
    if (isAlwaysMissing(text) || isNotAvailable(text) || trained.missing?.includes(text)) return undefined;
    return known.length + unknown.push(label) - 1;
  };
  const found = values.map((label, code) => isUsed[code] ? placeOf(label) : 0);
  const missing = known.length + unknown.length;
  const places = [...found.map((place) => place ?? missing), blank >= 0 ? blank : missing];
  const codes = newCodes(missing, rows);
  for (let row = 0; row < rows; row++) codes[row] = places[column[row]];
  return { codes, unknown };
}
