// Reading a column of text as labels or as free text.
import { checkLimit } from "../../core/limits.ts";
import { gist } from "../../core/spelling.ts";
import { quote } from "../../core/text.ts";
import { thinned } from "../../math/vectors.ts";
import { type Codes, newCodes } from "../columns.ts";
import { areIdentifying, UNIQUE_CODE } from "../identifiers.ts";
import { sortLabels } from "../labels.ts";
import { isAlwaysMissing, isNotAvailable, spellsMissing } from "../notation/missing.ts";
import { parseDecimal } from "../notation/numbers.ts";
import { wordsIn } from "../words.ts";
import { type ColumnContext, labelsAdvice, presentValues, refusal } from "./context.ts";
import { type Converter, perSpelling, type Reading } from "./reading.ts";
import type { Spelling } from "./spelling.ts";
import { cellCount } from "./spelling_table.ts";

/** The label of a box that is not ticked. */
const BLANK = "(blank)";
const TICK = /^(x|✓|✔|☑|y|yes|true|on|checked)$/i;

/** A label and the first of its spellings, with the count of them all. */
type Labels = Map<string, Spelling>;
/** From a text to its label, or to null if it is missing. */
type Labeller = (text: string) => string | null;

function isMissingText(text: string, { missing }: ColumnContext): boolean {
  return isAlwaysMissing(text) || (missing.size > 0 && missing.has(text));
}

/** The mean number of words. A code such as "A-17-b" is one word, so Latin text is counted by its blanks. */
function meanWords(spellings: readonly Spelling[]): number {
  const sample = thinned(spellings, 200);
  const words = sample.map(({ text }) => /^[!-~]*$/.test(text) ? 1 : wordsIn(text).length);
  return words.reduce((total, count) => total + count, 0) / sample.length;
}

/** Sentences are free text, however often they repeat. */
export function areSentences(spellings: readonly Spelling[]): boolean {
  return spellings.length > 50 && meanWords(spellings) >= 4;
}

/** The label of an empty cell, if the column is a box that has one text or none. */
function blankLabel(spellings: readonly Spelling[], context: ColumnContext): string | undefined {
  if (context.trained || context.isVerbatim) return context.trained?.blank;
  const filled = spellings.filter(({ text }) => !isMissingText(text, context));
  const keepsVariants = context.type && !context.mergesLabels;
  const keyOf = ({ text }: Spelling): string => keepsVariants ? text : gist(text);
  const isOneText = filled.length > 0 && filled.every((spelling) => keyOf(spelling) === keyOf(filled[0]));
  const isBox = isOneText && (TICK.test(filled[0].text) || cellCount(filled) >= 3) && !spellsMissing(filled[0].text);
  return isBox && !context.missing.has("") && spellings.some(({ text }) => text === "") ? BLANK : undefined;
}

function labeller(spellings: readonly Spelling[], context: ColumnContext, blank: string | undefined): Labeller {
  if (context.isVerbatim) return (text) => text === "" || context.missing.has(text) ? null : text;
  const trained = new Set(context.trainedLabels);
  const values = presentValues(context, spellings);
  const all = (test: (text: string) => boolean): boolean => values.length > 0 && values.every(({ text }) => test(text));
  const areBooleans = all((text) => /^(true|false)$/i.test(text));
  // Beside true and false or numbers, no spelling of missing is a label. Beside "1-2" and "3+", "None" is, but not "NA".
  const arePlain = areBooleans || all((text) => parseDecimal(text) !== undefined);
  const haveDigits = all((text) => /\d/.test(text));
  return (text) => {
    if (text === "") return blank ?? null;
    if (trained.has(text) && text !== "?") return text;
    if (isMissingText(text, context) || (arePlain && spellsMissing(text)) || (haveDigits && isNotAvailable(text))) {
      return null;
    }
    return areBooleans ? text.toLowerCase() : text.normalize("NFC");
  };
}

function countLabels(spellings: readonly Spelling[], labelOf: Labeller): Labels {
  const labels: Labels = new Map();
  for (const spelling of spellings) {
    const label = labelOf(spelling.text);
    if (label === null) continue;
    const first = labels.get(label);
    labels.set(label, first ? { ...first, count: first.count + spelling.count } : spelling);
  }
  return labels;
}

/** For each label that is a rarer spelling of another, such as "yes" of "Yes", that other. */
function findVariants(labels: Labels): Map<string, string> {
  const commonest = new Map<string, string>();
  const gists = Array.from(labels, ([label, { count }]) => {
    const key = gist(label);
    if (!commonest.has(key) || count > labels.get(commonest.get(key)!)!.count) commonest.set(key, label);
    return [label, key];
  });
  return new Map(gists.flatMap(([label, key]) => commonest.get(key) === label ? [] : [[label, commonest.get(key)!]]));
}

/** Throws if two labels may be one, and gives a warning if one may mean missing. */
function checkLabels(labels: Labels, variants: Map<string, string>, context: ColumnContext): string | undefined {
  const [variant] = variants;
  if (variant && !context.mergesLabels) {
    const advice = `To make them one label, pass { mergeLabels: true } or --merge-labels; if they do differ, ${
      labelsAdvice(context)
    }.`;
    const problem = `and also ${quote(variant[1])}, which differs only in case, spacing or a full stop. ${advice}`;
    throw refusal(context, labels.get(variant[0])!, problem);
  }
  const doubtful = [...labels.values()].find(({ text }) => isNotAvailable(text));
  if (!doubtful) return undefined;
  const advice = `If it means missing, pass { missing: [${quote(doubtful.text)}] } or --missing ${doubtful.text}.`;
  return refusal(context, doubtful, `which is taken for a label. ${advice}`).message;
}

function lookUp(codes: Codes, places: readonly number[], column: Codes): Codes {
  for (let row = 0; row < codes.length; row++) column[row] = places[codes[row]];
  return column;
}

/** A reading as these labels. A text that has none of them was not in the table when they were collected. */
export function labelReading(context: ColumnContext, labels: Iterable<string>, labelOf: Labeller): Reading {
  const values = sortLabels(labels);
  checkLimit("labels per column", values.length, `Column ${quote(context.name)}`);
  const places = new Map<string | null, number>(values.map((label, code) => [label, code]));
  places.set(null, values.length);
  const converter = (): Converter => {
    const placesOf = perSpelling((spelling) => {
      const place = places.get(labelOf(spelling.text));
      if (place !== undefined) return place;
      throw refusal(context, spelling, "which it did not have when the file was opened. Open the file again.");
    });
    return (cells, spellings) => {
      if (cells.storage === "list") throw new Error("Labels are never held as a list.");
      const { codes } = cells;
      const placeOf = placesOf(spellings);
      const isSameSize = codes.BYTES_PER_ELEMENT === newCodes(values.length, 0).BYTES_PER_ELEMENT;
      const column = isSameSize ? codes : newCodes(values.length, codes.length);
      return lookUp(codes, placeOf, column);
    };
  };
  return { attribute: { name: context.name, type: "nominal", values }, converter };
}

/** A reading as strings. With `isCopy`, no spelling means missing. */
export function asText(context: ColumnContext, isCopy = false): Reading {
  const cellOf = (text: string): string | null => {
    if (isCopy) return text;
    const trimmed = text.trim();
    return isMissingText(trimmed, context) ? null : trimmed;
  };
  const converter = (): Converter => (cells, spellings) => {
    const texts: (string | null)[] = cells.storage === "list" ? cells.texts : new Array(cells.codes.length);
    for (let row = 0; row < texts.length; row++) {
      texts[row] = cellOf(cells.storage === "list" ? texts[row]! : spellings[cells.codes[row]].text);
    }
    return texts;
  };
  return { attribute: { name: context.name, type: "string" }, converter };
}

/** Free text, unique codes or labels, whichever the spellings are. `isCut` says that they are only the first of more. */
export function asLabelsOrText(spellings: readonly Spelling[], context: ColumnContext, isCut: boolean): Reading {
  if (context.type === "string") return asText(context);
  if (!context.type && (isCut || !context.isClass)) {
    const filled = spellings.filter(({ text }) => !isMissingText(text, context));
    const cells = cellCount(filled);
    const arePhrases = (isCut || filled.length > cells / 2) && meanWords(filled) >= 2;
    if (arePhrases || areSentences(filled)) return asText(context);
    const areCodes = isCut || areIdentifying(context.name, filled.length, cells, cellCount(spellings));
    if (areCodes) return { ...asText(context), leftOut: UNIQUE_CODE };
  }
  const blank = blankLabel(spellings, context);
  const labelOf = labeller(spellings, context, blank);
  const labels = countLabels(spellings, labelOf);
  const isJudged = !context.type;
  const variants = isJudged || (context.mergesLabels && !context.trained)
    ? findVariants(labels)
    : new Map<string, string>();
  const warning = isJudged ? checkLabels(labels, variants, context) : undefined;
  const merged: Labeller = (text) => variants.get(labelOf(text)!) ?? labelOf(text);
  const reading = labelReading(context, [...labels.keys()].filter((label) => !variants.has(label)), merged);
  const merges = [...variants].slice(0, 3).map(([rare, usual]) => `${quote(rare)} as ${quote(usual)}`).join(", ");
  const note = merges && `Column ${quote(context.name)} reads ${merges}${variants.size > 3 ? " and so on" : ""}.`;
  return { ...reading, notation: { blank }, note: note || undefined, warning };
}
