// A table's cells as a recipe wants them, where nothing is known of the table but the names of its columns.
import { ClasslabError } from "../core/errors.ts";
import { quote } from "../core/text.ts";
import { isWord, numberIn, truthSpellings } from "../schema/apply/labels.ts";
import { missingNumbers } from "../schema/apply/numbers.ts";
import { MISSING_LABEL } from "../schema/notation/missing.ts";
import type { Notation } from "../schema/notation/notation.ts";
import { parseDecimal } from "../schema/notation/numbers.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { caseSql, cellSql, textSql } from "./syntax.ts";
import { BLANK, writtenNumberSql, writtenPeriodSql } from "./written.ts";

/** Expressions over the source. */
export interface CellReader {
  /** A double, or NULL. With `isCount`, the column is one of very many, and has to be of a numeric type. */
  number(name: string, notation?: Notation, isCount?: boolean): string;
  /** Milliseconds as a double, or NULL. */
  date(name: string, notation?: Notation): string;
  /** The place among `labels`, or one past the last for a cell that is missing or none of them. */
  code(name: string, labels: readonly string[], notation?: Notation): string;
  /** The one of `labels` that a cell stands for, or else its own text. NULL if it is missing. */
  text(name: string, labels: readonly string[], notation?: Notation): string;
}

/** An expression for the column of this name, given one for any cell. */
export type ColumnFinder = (name: string, expressionOf: (cell: string) => string) => string;

export function numberSql(dialect: Dialect, cell: string): string {
  return dialect.withoutNaN(`CAST(${cell} AS ${dialect.double})`);
}

/** NULL for the numbers that the user calls missing. */
export function withoutMissingSql(dialect: Dialect, number: string, { missing }: Notation = {}): string {
  const literal = (value: number): string =>
    Number.isFinite(value) ? dialect.number(value) : `CAST('${value}' AS ${dialect.double})`;
  return missingNumbers(missing).reduce((rest, value) => `NULLIF(${rest}, ${literal(value)})`, number);
}

type Branch = readonly [key: string, place: number];

/** A test of whether no other item has an item's key. */
function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => unknown): (item: T) => boolean {
  const counts = new Map<unknown, number>();
  for (const item of items) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  return (item) => counts.get(keyOf(item)) === 1;
}

/** As `labelFinder` has it. Each label is compared in the loosest way that tells it from the others. */
function codeSql(dialect: Dialect, text: string, labels: readonly string[], notation: Notation): string {
  const { areCodes, missing = [] } = notation;
  const tidy = (label: string): string =>
    label.replace(/[ \t-\r\u00a0\u202f]+/g, " ").replace(/^ | $/g, "").replace(/\.+$/, "");
  const valueOf = (label: string): number | undefined => numberIn(label, notation)?.value;
  const isTidyUnique = uniqueBy(["", ...labels], tidy);
  const isLowerUnique = uniqueBy(["", ...labels], (label) => tidy(label).toLowerCase());
  const isValueUnique = uniqueBy(labels, valueOf);
  const exact: Branch[] = missing.map((own) => [textSql(own), labels.length]);
  const normalisedLabel: Branch[] = [];
  const lower: Branch[] = [];
  const values: Branch[] = [];
  labels.forEach((label, place) => {
    const value = valueOf(label);
    const goesByValue = value !== undefined && isValueUnique(label) && (!areCodes || Number.isInteger(value));
    if (goesByValue) values.push([dialect.number(value), place]);
    if (goesByValue && parseDecimal(label) === value) return;
    if (!isTidyUnique(label)) exact.push([textSql(label), place]);
    else if (!isLowerUnique(label) || (areCodes && !isWord(label))) normalisedLabel.push([textSql(tidy(label)), place]);
    // Engines differ on the case of letters beyond ASCII, so those are left to them.
    else if (/^[ -~]*$/.test(label)) lower.push([textSql(tidy(label).toLowerCase()), place]);
    else lower.push([`lower(${dialect.text(textSql(tidy(label)))})`, place]);
  });
  for (const [word, place] of truthSpellings(labels, notation)) {
    if (/\d/.test(word)) values.push([dialect.number(Number(word)), place]);
    else lower.push([textSql(word), place]);
  }
  const trimmed = `trim(${dialect.replaced(text, `${BLANK}+`, " ")})`;
  const bare = `trim(TRAILING '.' FROM ${trimmed})`;
  const ways = [[text, exact], [bare, normalisedLabel], [`lower(${bare})`, lower], [
    dialect.tryNumber(dialect.replaced(trimmed, ",00?$", "")),
    values,
  ]] as const;
  return ways.reduceRight(
    (otherwise, [subject, branches]) => caseSql(subject, branches, otherwise),
    String(labels.length),
  );
}

function refuseTimes(name: string): ClasslabError {
  return new ClasslabError(
    `Column ${quote(name)} held dates or times as text, which each engine reads in its own way. Cast it in { sql }, ` +
      `and train on that.`,
  );
}

export function trimmedSql(dialect: Dialect, text: string): string {
  return dialect.replaced(text, `^${BLANK}+|${BLANK}+$`, "");
}

/** As `labelParser` has it for a cell that is no known label. */
function ownTextSql(dialect: Dialect, text: string, { missing = [] }: Notation): string {
  const trimmed = trimmedSql(dialect, text);
  const spellsMissing = dialect.matches(`lower(${trimmed})`, `^(${MISSING_LABEL})$`);
  return `CASE WHEN ${trimmed} IN (${
    ["", "\\N", ...missing].map(textSql).join(", ")
  }) OR ${spellsMissing} THEN NULL ELSE ${trimmed} END`;
}

function codeOrBlankSql(dialect: Dialect, text: string, labels: readonly string[], notation: Notation): string {
  const code = codeSql(dialect, text, labels, notation);
  if (notation.blank === undefined) return code;
  return `CASE WHEN COALESCE(trim(${text}), '') = '' THEN ${labels.indexOf(notation.blank)} ELSE ${code} END`;
}

export function anyCells(dialect: Dialect, column: ColumnFinder = (name, of) => of(cellSql(name))): CellReader {
  return {
    number(name, notation = {}, isCount = false): string {
      if (notation.isHeldAsText && notation.shortTime) throw refuseTimes(name);
      return column(name, (cell) => {
        if (isCount) return numberSql(dialect, cell);
        const isNumber = dialect.matches(
          `lower(${dialect.typeOf(cell)})`,
          "^(u?[a-z]*int(eger)?|real|float|double.*|decimal.*|numeric)$",
        );
        const written = writtenNumberSql(dialect, dialect.text(cell), notation, false);
        return `CASE WHEN ${isNumber}\n      THEN ${
          dialect.withoutNaN(dialect.toDouble(cell))
        }\n      ELSE ${written} END`;
      });
    },
    date(name, notation = {}): string {
      if (notation.hasPeriods) return column(name, (cell) => writtenPeriodSql(dialect, dialect.text(cell), notation));
      if (notation.isHeldAsText) throw refuseTimes(name);
      return column(name, dialect.milliseconds);
    },
    code: (name, labels, notation = {}) =>
      column(name, (cell) => codeOrBlankSql(dialect, dialect.text(cell), labels, notation)),
    text: (name, labels, notation = {}) =>
      column(name, (cell) => {
        const text = dialect.text(cell);
        const known = labels.map((label, code) => [code, textSql(label)] as const);
        return dialect.text(
          caseSql(codeOrBlankSql(dialect, text, labels, notation), known, ownTextSql(dialect, text, notation)),
        );
      }),
  };
}
