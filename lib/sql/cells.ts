// A table's cells as a recipe wants them, where nothing is known of the table but the names of its columns.
import { fold } from "../core/spelling.ts";
import type { Notation } from "../data/notation/notation.ts";
import { parseDecimal } from "../data/notation/numbers.ts";
import { truthSpellings } from "../data/recode.ts";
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

/** Runs of blanks, as a pattern in SQL and as the same here. */
const BLANKS = { sql: "'[[:space:]' || chr(160) || ']+'", own: /[ \t-\r\u00a0]+/g };

type Branch = readonly [key: string, place: number];

/** What to compare, and a branch for each label. As lib/data/recode.ts has it, 1.0 is 1, and " yes." is Yes. */
function comparison(dialect: Dialect, text: string, labels: readonly string[]): [subject: string, Branch[]] {
  const inOrder = (keys: readonly string[]): Branch[] => keys.map((key, place) => [key, place]);
  const trimmed = `trim(${dialect.spaced(text, BLANKS.sql)})`;
  const truths = [...truthSpellings(labels)];
  const values = labels.map(parseDecimal);
  if (
    values.every((value) => value !== undefined && Math.abs(value) <= Number.MAX_SAFE_INTEGER) && areDistinct(values)
  ) {
    const subject = caseSql(text, truths.map(([word, place]) => [textSql(word), textSql(labels[place])]), trimmed);
    return [dialect.tryNumber(subject), inOrder(values.map((value) => dialect.number(value!)))];
  }
  const spaced = labels.map((label) => label.replace(BLANKS.own, " ").replace(/^ | $/g, ""));
  const bare = spaced.map((label) => label.replace(/\.+$/, ""));
  if (!areDistinct(bare.map(fold))) {
    return areDistinct(spaced) ? [trimmed, inOrder(spaced.map(textSql))] : [text, inOrder(labels.map(textSql))];
  }
  // Engines differ on the case of letters beyond ASCII, so those are left to them.
  const keys = bare.map((label) =>
    /^[ -~]*$/.test(label) ? textSql(fold(label)) : `lower(${dialect.text(textSql(label))})`
  );
  const ofTruths = truths.map(([word, place]): Branch => [textSql(word), place]);
  return [`trim(TRAILING '.' FROM lower(${trimmed}))`, [...inOrder(keys), ...ofTruths]];
}

export function anyCells(dialect: Dialect): CellReader {
  return {
    number(name, notation = {}, hadGaps = false): string {
      const cell = cellSql(name);
      // An engine that loads a file keeps a column as text if it has a unit, a decimal comma or an NA.
      const mayBeText = notation.isHeldAsText || notation.unit || notation.decimal === "," || hadGaps;
      if (!mayBeText) return numberSql(dialect, cell);
      const isText = `lower(${dialect.typeOf(cell)}) LIKE '%char%' OR ${dialect.typeOf(cell)} = 'text'`;
      const written = writtenNumberSql(dialect, dialect.text(cell), notation, false);
      return `CASE WHEN ${isText}\n      THEN ${written}\n      ELSE ${numberSql(dialect, cell)} END`;
    },
    date: (name) => dialect.milliseconds(cellSql(name)),
    code(name, labels, { blank } = {}): string {
      const text = dialect.text(cellSql(name));
      const code = caseSql(...comparison(dialect, text, labels), labels.length);
      if (blank === undefined) return code;
      return `CASE WHEN COALESCE(trim(${text}), '') = '' THEN ${labels.indexOf(blank)} ELSE ${code} END`;
    },
  };
}
