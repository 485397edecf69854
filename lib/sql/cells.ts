// A table's cells as a recipe wants them, where nothing is known of the table but the names of its columns.
import { fold } from "../core/spelling.ts";
import type { Notation } from "../data/notation/notation.ts";
import { parseDecimal } from "../data/notation/numbers.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { caseSql, cellSql, textSql } from "./syntax.ts";
import { writtenNumberSql } from "./written_numbers.ts";

/** Expressions over the source. */
export interface CellReader {
  /** A double, or NULL. `hadGaps` is about the training rows. */
  number(name: string, notation?: Notation, hadGaps?: boolean): string;
  /** Milliseconds as a double, or NULL. */
  date(name: string): string;
  /** The place among `labels`, or one past the last for a cell that is missing or none of them. */
  code(name: string, labels: readonly string[], notation?: Notation): string;
}

export function numberSql(dialect: Dialect, cell: string): string {
  return dialect.withoutNaN(`CAST(${cell} AS ${dialect.double})`);
}

function areDistinct(items: readonly unknown[]): boolean {
  return new Set(items).size === items.length;
}

/**
 * What to compare, and each label as that. As in the library, 1.0 is the label 1, and " yes" the label Yes. Engines
 * differ on the case of letters beyond ASCII, so labels with those must be spelt as they are.
 */
function comparison(dialect: Dialect, text: string, labels: readonly string[]): [subject: string, keys: string[]] {
  const values = labels.map(parseDecimal);
  const areNumbers = values.every((value) => value !== undefined && Math.abs(value) <= Number.MAX_SAFE_INTEGER);
  if (areNumbers && areDistinct(values)) {
    return [
      dialect.tryNumber(text),
      values.map((value) => dialect.number(value!)),
    ];
  }
  if (labels.some((label) => label !== label.trim())) return [text, labels.map(textSql)];
  const folded = labels.map(fold);
  const ignoresCase = labels.every((label) => /^[ -~]*$/.test(label)) && areDistinct(folded);
  return ignoresCase ? [`lower(trim(${text}))`, folded.map(textSql)] : [`trim(${text})`, labels.map(textSql)];
}

/** An engine may have loaded a file's yes and no as booleans. */
function booleanBranches(labels: readonly string[]): (readonly [string, number])[] {
  const places = [/^(yes|y|t)$/i, /^(no|n|f)$/i].map((word) => labels.findIndex((label) => word.test(label)));
  return labels.length === 2 && !places.includes(-1) ? [["'true'", places[0]], ["'false'", places[1]]] : [];
}

export function anyCells(dialect: Dialect): CellReader {
  return {
    number(name, notation = {}, hadGaps = false): string {
      const cell = cellSql(name);
      // An engine that loads a file keeps a column as text if it has a unit, a decimal comma or an NA.
      const mayBeText = notation.isHeldAsText || notation.unit || notation.decimal === "," || hadGaps;
      if (!mayBeText) return numberSql(dialect, cell);
      const isText = `lower(${dialect.typeOf(cell)}) LIKE '%char%' OR ${dialect.typeOf(cell)} = 'text'`;
      const written = writtenNumberSql(dialect, dialect.text(cell), notation);
      return `CASE WHEN ${isText}\n      THEN ${written}\n      ELSE ${numberSql(dialect, cell)} END`;
    },
    date: (name) => dialect.milliseconds(cellSql(name)),
    code(name, labels, { blank } = {}): string {
      const text = dialect.text(cellSql(name));
      const [subject, keys] = comparison(dialect, text, labels);
      const branches = keys.map((key, place) => [key, place] as const);
      const code = caseSql(subject, [...branches, ...booleanBranches(labels)], labels.length);
      if (blank === undefined) return code;
      return `CASE WHEN COALESCE(trim(${text}), '') = '' THEN ${labels.indexOf(blank)} ELSE ${code} END`;
    },
  };
}
