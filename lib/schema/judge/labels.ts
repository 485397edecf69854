// Which labels a column has, or whether it is free text.
import { checkLimit } from "../../core/limits.ts";
import { looseSpelling, normalisedLabel } from "../../core/spelling.ts";
import { quote } from "../../core/text.ts";
import { wordsIn } from "../../core/words.ts";
import { thinned } from "../../math/vectors.ts";
import { hasLastZero, isWord, numberIn, sortLabels } from "../apply/labels.ts";
import { type ColumnContext, presentValues } from "../context.ts";
import { isAlwaysMissing, isNone, isNotAvailable, spellsMissing } from "../notation/missing.ts";
import type { Notation } from "../notation/notation.ts";
import { parseDecimal } from "../notation/numbers.ts";
import type { ColumnSchema } from "../schema.ts";
import { cellCount, type ColumnSurvey, type Spelling } from "../survey.ts";
import { areIdentifying, kindOfName, UNIQUE_CODE } from "./identifiers.ts";

/** The label of a box that is not ticked. */
const BLANK = "(blank)";
const TICK = /^(x|✓|✔|☑|y|yes|true|on|checked)$/i;
/** Where a column has both letters of such a pair and no other code, they are initials of words. */
const INITIALS = ["n,y", "f,t", "f,m"];
const MOST_MERGES_NAMED = 3;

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

function isFilled({ text }: Spelling, { missing }: ColumnContext): boolean {
  return !isAlwaysMissing(text) && !missing.includes(text);
}

/** Beside numbers or booleans, a dash or NA is missing. Beside "1-2" and "3+", NA is. None is always a label. */
function withoutGaps(spellings: readonly Spelling[], context: ColumnContext): Spelling[] {
  const values = presentValues(context, spellings);
  const all = (test: (text: string) => boolean): boolean => values.length > 0 && values.every(({ text }) => test(text));
  const arePlain = all((text) => /^(true|false)$/i.test(text)) || all((text) => parseDecimal(text) !== undefined);
  const haveDigits = all((text) => /\d/.test(text));
  const isGap = (text: string): boolean =>
    (arePlain && spellsMissing(text) && !isNone(text)) || (haveDigits && isNotAvailable(text));
  return spellings.filter((spelling) => isFilled(spelling, context) && !isGap(spelling.text));
}

/** A label's spellings, the commonest first. */
type Group = Spelling[];

function groupBy(spellings: readonly Spelling[], keyOf: (text: string) => unknown): Group[] {
  const groups = new Map<unknown, Group>();
  for (const spelling of spellings) {
    const key = keyOf(spelling.text);
    const group = groups.get(key);
    const twin = group?.findIndex(({ text }) => text === spelling.text) ?? -1; // They differ in their padding.
    if (!group) groups.set(key, [spelling]);
    else if (twin < 0) group.push(spelling);
    else group[twin] = { ...group[twin], count: group[twin].count + spelling.count };
  }
  return Array.from(groups.values(), (group) => group.sort((a, b) => b.count - a.count || (a.text < b.text ? -1 : 1)));
}

/** Whether the single letters among some labels stand for words, as x does, or y and n. */
function areInitials(groups: readonly Group[]): boolean {
  const codes = groups.map(([{ text }]) => looseSpelling(text)).filter((key) => !isWord(key) && !isNotAvailable(key));
  return INITIALS.includes(codes.sort().join()) || (groups.length === 1 && TICK.test(codes[0] ?? ""));
}

/** Spellings of one word are one label. Short codes are not, and `apart` has those that differ only in case. */
function mergeSpellings(spellings: readonly Spelling[], context: ColumnContext): { groups: Group[]; apart: Group[] } {
  const { type, mergeLabels = type ? false : undefined } = context;
  if (mergeLabels === false) return { groups: groupBy(spellings, (text) => text.normalize("NFC")), apart: [] };
  const loose = groupBy(spellings, looseSpelling);
  if (mergeLabels || loose.every(({ length }) => length === 1) || areInitials(loose)) {
    return { groups: loose, apart: [] };
  }
  const isCode = ({ text }: Spelling): boolean => !isWord(text) || (text.length <= 4 && /\p{Ll}\p{Lu}/u.test(text));
  const split = loose.map((group) =>
    group.length > 1 && group.some(isCode) ? groupBy(group, normalisedLabel) : [group]
  );
  return {
    groups: split.flat(),
    apart: split.filter(({ length }) => length > 1).map((own) => own.map(([first]) => first)),
  };
}

/** Whether some labels differ only in their case or in a last zero, so that a new one like them may be another. */
function areCodes(labels: readonly string[]): boolean {
  const short = labels.filter((label) => label.length <= 4 && /\p{L}/u.test(label) && !isWord(label));
  const isTwin = (label: string): boolean => hasLastZero(label) && labels.includes(label.replace(/0+$/, ""));
  return new Set(short.map(looseSpelling)).size < short.length || labels.some(isTwin);
}

function warningsOf(
  groups: readonly Group[],
  apart: readonly Group[],
  context: ColumnContext,
): ColumnSchema["warnings"] {
  const column = `Column ${quote(context.name)}`;
  const merges = groups.flatMap(([usual, ...others]) =>
    others.filter(({ text }) => text.normalize("NFC") !== usual.text.normalize("NFC"))
      .map(({ text }) => `${quote(text)} as ${quote(usual.text)}`)
  );
  const merged = merges.slice(0, MOST_MERGES_NAMED).join(", ") +
    (merges.length > MOST_MERGES_NAMED ? " and so on" : "");
  const codes = apart[0]?.map(({ text }) => quote(text)).join(" and ");
  const doubtful = context.type ? undefined : groups.find(([{ text }]) => isNotAvailable(text))?.[0].text;
  const ofMerges = `${column} reads ${merged}. If they differ, give the column the type nominal.`;
  const ofCodes = `${column} has ${codes}, which are kept apart, since the case of a short code may mean something. ` +
    `To make them one label, pass { mergeLabels: true } or --merge-labels.`;
  const ofDoubt = `${column} has ${quote(doubtful ?? "")}, which is taken for a label. ` +
    `If it means missing, pass { missing: [${quote(doubtful ?? "")}] } or --missing ${doubtful}.`;
  return [
    ...merged && !context.mergeLabels ? [{ code: "labels merged", message: ofMerges } as const] : [],
    ...codes ? [{ code: "doubtful type", message: ofCodes } as const] : [],
    ...doubtful ? [{ code: "doubtful type", message: ofDoubt } as const] : [],
  ];
}

/** A column of these labels. With only one, it is a box that is ticked or left empty. */
function labelSchema(
  labels: readonly string[],
  filled: readonly Spelling[],
  all: readonly Spelling[],
  { name, missing }: ColumnContext,
): ColumnSchema {
  checkLimit("labels per column", labels.length, `Column ${quote(name)}`);
  const isTick = labels.length === 1 && (TICK.test(labels[0]) || cellCount(filled) >= 3) && !spellsMissing(labels[0]);
  const isBox = isTick && labels[0] !== BLANK && !missing.includes("") && all.some(({ text }) => text === "");
  const values = sortLabels(isBox ? [...labels, BLANK] : labels);
  return { attribute: { name, type: "nominal", values }, notation: { blank: isBox ? BLANK : undefined } };
}

/** Whole numbers as labels, under which 1.0 is 1. A class keeps the spelling that the table has most. */
export function asNumberedLabels(all: readonly Spelling[], context: ColumnContext, notation: Notation): ColumnSchema {
  const values = new Set(presentValues(context, all));
  const filled = all.filter((spelling) =>
    values.has(spelling) || (isNone(spelling.text) && isFilled(spelling, context))
  );
  const keyOf = (text: string): number | string => numberIn(text, notation)?.value ?? looseSpelling(text);
  const labelOf = ([{ text }]: Group): string =>
    context.isClass || notation.unit || isNone(text) ? text : String(keyOf(text));
  const schema = labelSchema(groupBy(filled, keyOf).map(labelOf), filled, all, context);
  return context.isClass ? { ...schema, notation: { ...notation, ...schema.notation, areNumbers: true } } : schema;
}

/** Labels that the source declares. They are taken as they are, and are an identifier only if they are named as one. */
export function asDeclaredLabels(all: readonly Spelling[], context: ColumnContext, rows: number): ColumnSchema {
  const filled = all.filter(({ text }) => text !== "" && !context.missing.includes(text));
  const labels = [...new Set(filled.map(({ text }) => text))];
  const kind = kindOfName(context.name);
  const isId = (kind === "id" || kind === "index") && areIdentifying(kind, labels.length, cellCount(filled), rows);
  return { ...labelSchema(labels, filled, all, context), leftOut: isId ? UNIQUE_CODE : undefined };
}

/** Free text, unique codes or labels, whichever a column's texts are. */
export function asLabelsOrText(survey: ColumnSurvey, context: ColumnContext, rows: number): ColumnSchema {
  const { spellings: all = [], distinct } = survey;
  const { name, type, isClass } = context;
  const asText: ColumnSchema = { attribute: { name, type: "string" }, notation: {} };
  if (!type && (distinct !== undefined || !isClass)) {
    const filled = all.filter((spelling) => isFilled(spelling, context));
    const texts = distinct ?? filled.length;
    const cells = distinct === undefined ? cellCount(filled) : rows - (cellCount(all) - cellCount(filled));
    if ((texts > cells / 2 && meanWords(filled) >= 2) || areSentences(filled)) return asText;
    if (areIdentifying(kindOfName(name), texts, cells, rows)) return { ...asText, leftOut: UNIQUE_CODE };
  }
  const filled = withoutGaps(all, context);
  const { groups, apart } = mergeSpellings(filled, context);
  const labels = groups.map(([{ text }]) => text.normalize("NFC"));
  const { attribute, notation } = labelSchema(labels, filled, all, context);
  return {
    attribute,
    notation: { ...notation, areCodes: areCodes(labels) },
    warnings: warningsOf(groups, apart, context),
  };
}
