// From a cell to its label, by the column's labels and notation alone.
import { finder, foldCase, looseSpelling, normalisedLabel } from "../../core/spelling.ts";
import { isAlwaysMissing, isNone, spellsMissing } from "../notation/missing.ts";
import type { Notation } from "../notation/notation.ts";
import { isDoubtful, isSameUnit, parseDecimal, provenMark, splitNumber, valueOf } from "../notation/numbers.ts";
import { splitPeriod, startOf } from "../notation/periods.ts";

/** Each starts with its boolean. */
const TRUTHS = [["true", "yes", "y", "t", "1"], ["false", "no", "n", "f", "0"]];
const SHORT_WORDS = new Set(["no", "ok", "on", "up", "in", "ja", "si", "sí"]);

/** Numbers first, by value; then false before true; and other text in code unit order, which no machine changes. */
export function sortLabels(labels: Iterable<string>): string[] {
  const keyed = Array.from(labels, (label) => ({
    label,
    value: parseDecimal(label) ?? Infinity,
    text: /^(true|false)$/i.test(label) ? label.toLowerCase() + label : label,
  }));
  return keyed.sort((a, b) => a.value - b.value || (a.text < b.text ? -1 : 1)).map(({ label }) => label);
}

/**
 * Whether a label is a word, whose case means nothing. It needs three letters in a row that are not just doubled ones.
 * The others are short codes, such as Aa, AaBb and mW.
 */
export function isWord(label: string): boolean {
  const letters = foldCase(label);
  const runs = letters.match(/[\p{L}\p{M}]{3,}/gu) ?? [];
  return runs.some((run) => !/^(?:(.)\1\1?)+$/u.test(run)) || SHORT_WORDS.has(looseSpelling(letters));
}

/** Whether a last zero could be all that tells a number from another code, as it tells 3.10 from 3.1. */
export function hasLastZero(text: string): boolean {
  return /\d\.\d*[1-9]0+$/.test(text);
}

/** The number that a label spells, unless it has too many digits to tell it from its neighbours. */
export function numberIn(label: string, { decimal = "." }: Notation): { value: number; unit: string } | undefined {
  const number = splitNumber(label.trim());
  const value = number && valueOf(number, isDoubtful(number) ? decimal : provenMark(number) ?? ".");
  return value !== undefined && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? { value, unit: number!.unit } : undefined;
}

/** A text as it stands among `TRUTHS`, where 1.0 is 1. */
function truthKey(text: string): string {
  return String(parseDecimal(text.trim()) ?? foldCase(text));
}

/**
 * Other spellings of two labels, and their places, since some programs load yes and no as booleans. A boolean is any
 * word for its truth, and any such word is a boolean. So is the tick of a box, whose other label is `blank`.
 */
export function truthSpellings(known: readonly string[], { blank }: Notation): Map<string, number> {
  if (known.length !== 2) return new Map();
  const [ofTrue, ofFalse] = TRUTHS.map((words) => known.findIndex((label) => words.includes(truthKey(label))));
  const places = [ofTrue, blank === undefined ? ofFalse : known.indexOf(blank)];
  if (places.includes(-1)) return new Map();
  const hasBooleans = foldCase(known[ofTrue]) === "true";
  return new Map(TRUTHS.flatMap(([boolean, ...words], i) => {
    return [boolean, ...hasBooleans ? words : []].map((word) => [word, places[i]]);
  }));
}

/** The place of the one label that has each key. A key that several have gets -1. */
function placesByKey<Key>(known: readonly string[], keyOf: (label: string) => Key | undefined): Map<Key, number> {
  const places = new Map<Key, number>();
  known.forEach((label, place) => {
    const key = keyOf(label);
    if (key !== undefined) places.set(key, places.has(key) ? -1 : place);
  });
  return places;
}

/**
 * A function from a text to its place among the `known` labels, or -1. Failing its own spelling, it is the one label that
 * differs from it only in spacing, a last full stop or case; or the one that has its value, as "1" has that of "1.0",
 * "Yes" that of true and "2024-03" that of 1 March. Codes keep their case and their last zeros.
 */
export function labelFinder(known: readonly string[], notation: Notation = {}): (text: string) => number {
  const { areCodes } = notation;
  const byName = finder(known, normalisedLabel);
  const mayFold = (place: number): number => place >= 0 && areCodes && !isWord(known[place]) ? -1 : place;
  let byFold: Map<string, number> | undefined;
  let byGist: Map<string, number> | undefined;
  let byValue: Map<number, number> | undefined;
  let byPeriod: Map<string, number> | undefined;

  function findByValue(text: string): number {
    const number = numberIn(text, notation);
    if (!number) return -1;
    const place = (byValue ??= placesByKey(known, (label) => numberIn(label, notation)?.value)).get(number.value) ?? -1;
    if (place < 0 || (areCodes && !Number.isInteger(number.value))) return -1;
    return !number.unit || isSameUnit(number.unit, numberIn(known[place], notation)!.unit) ? place : -1;
  }

  function startAsText(label: string): string | undefined {
    const period = splitPeriod(label);
    return period && new Date(startOf(period, 1950)).toISOString();
  }

  const ways = [
    byName,
    (text: string) => mayFold((byFold ??= placesByKey(known, foldCase)).get(foldCase(text)) ?? -1),
    (text: string) => mayFold((byGist ??= placesByKey(known, looseSpelling)).get(looseSpelling(text)) ?? -1),
    findByValue,
    (text: string) => truthSpellings(known, notation).get(truthKey(text)) ?? -1,
    (text: string) => text.endsWith("Z") ? (byPeriod ??= placesByKey(known, startAsText)).get(text) ?? -1 : -1,
  ];
  return (text) => {
    for (const find of ways) {
      const place = find(text);
      if (place >= 0) return place;
    }
    return -1;
  };
}

/** A function from a cell to its label: one of the `known` ones, null if it is missing, or else the cell itself. */
export function labelParser(known: readonly string[], notation: Notation): (cell: string) => string | null {
  const { blank = null, missing = [] } = notation;
  const exact = new Set(known);
  const find = labelFinder(known, notation);
  return (cell) => {
    const text = cell.trim();
    if (exact.has(cell) && !missing.includes(text)) return cell;
    if (text === "") return blank;
    if (isAlwaysMissing(text) || missing.includes(text)) return null;
    return known[find(text)] ?? (spellsMissing(text) && !isNone(text) ? null : text.normalize("NFC"));
  };
}

/** A class as the model spells it, where an option has "true" for "True" or 1 for "1.0". */
export function asSpelt(classes: readonly string[], label: unknown): string {
  return classes[labelFinder(classes)(String(label))] ?? String(label);
}
