import { quote } from "../../core/text.ts";
import type { AttributeType } from "../attribute.ts";
import type { DatePattern } from "../notation/date_pattern.ts";
import { spellsMissing } from "../notation/missing.ts";
import type { DecimalMark, Notation } from "../notation/notation.ts";
import type { Example, Spelling } from "./spelling.ts";

/** All that is known of a column besides its cells. */
export interface ColumnContext {
  readonly name: string;
  /** The type that the user or the training data gave it. */
  readonly type?: AttributeType;
  readonly isClass: boolean;
  /** Whether the source itself says that the cells are labels, to be taken as they are. */
  readonly isVerbatim: boolean;
  /** How the training data wrote it, for a test file. */
  readonly trained?: Notation;
  readonly trainedLabels?: readonly string[];
  /** What separates the fields, which hints at the country. Tables that are no text files have none. */
  readonly delimiter?: string;
  // The user's options:
  readonly decimal?: DecimalMark;
  readonly datePattern?: DatePattern;
  /** Whether that pattern was given for all columns, so that one of them may prove another. */
  readonly isPatternShared: boolean;
  readonly missing: ReadonlySet<string>;
  readonly mergesLabels: boolean;
  /** An error that says where a line is. */
  locate(problem: string, line: number): Error;
}

/** An error that names the cell's line, its column and its text. */
export function refusal(context: ColumnContext, { text, line }: Example, problem: string): Error {
  return context.locate(`column ${quote(context.name)} has ${quote(text)}, ${problem}`, line);
}

/** How to have the column read as labels. */
export function labelsAdvice({ name }: ColumnContext): string {
  return `to read the column as labels, pass { types: { ${quote(name)}: "nominal" } } or --nominal ${quote(name)}`;
}

/** What to do about a cell that is not of its column's type. */
export function strayAdvice(context: ColumnContext, { text }: Example): string {
  const asMissing = `If it means missing, pass { missing: [${quote(text)}] } or --missing=${quote(text)}`;
  return context.type ? `${asMissing}.` : `${asMissing}; ${labelsAdvice(context)}.`;
}

/** Whether text is missing in a column of numbers or dates. */
export function isMissingValue(context: ColumnContext, text: string): boolean {
  return spellsMissing(text) || context.missing.has(text);
}

/** The spellings that would be values in a column of numbers or dates. A shape is never missing: only its example may be. */
export function presentValues(context: ColumnContext, spellings: readonly Spelling[]): Spelling[] {
  return spellings.filter(({ text, isShape }) => isShape || !isMissingValue(context, text));
}
