// A table's cells as a recipe wants them, where nothing is known of the table but the names of its columns.
import { fold } from "../core/spelling.ts";
import type { Notation } from "../data/notation/notation.ts";
import { parseDecimal } from "../data/notation/numbers.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { caseSql, cellSql, textSql } from "./syntax.ts";

/** Expressions over the source. */
export interface CellReader {
  /** A double, or NULL. */
  number(name: string): string;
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

export function anyCells(dialect: Dialect): CellReader {
  return {
    number: (name) => numberSql(dialect, cellSql(name)),
    date: (name) => dialect.milliseconds(cellSql(name)),
    code(name, labels, { blank } = {}): string {
      const text = dialect.text(cellSql(name));
      const [subject, keys] = comparison(dialect, text, labels);
      const code = caseSql(subject, keys.map((key, place) => [key, place]), labels.length);
      if (blank === undefined) return code;
      return `CASE WHEN COALESCE(trim(${text}), '') = '' THEN ${labels.indexOf(blank)} ELSE ${code} END`;
    },
  };
}
