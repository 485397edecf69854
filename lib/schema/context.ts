import type { AttributeType } from "./attribute.ts";
import type { DateLibrary } from "./notation/date_library.ts";
import { spellsMissing } from "./notation/missing.ts";
import type { DecimalMark, Notation } from "./notation/notation.ts";
import type { Spelling } from "./survey.ts";

/** All that is known of a column besides its cells. */
export interface ColumnContext {
  readonly name: string;
  /** The type that the user or the training data gave it. The column is then used whatever it looks like. */
  readonly type?: AttributeType;
  readonly isClass?: boolean;
  /** Whether the user named it as a feature, so that it is no identifier. */
  readonly isFeature?: boolean;
  /** For rows to test or predict: how the training data wrote the column, and any labels that it had. */
  readonly trained?: Notation;
  readonly trainedLabels?: readonly string[];
  /** What separates the fields of a text file, which hints at the country. */
  readonly delimiter?: string;
  /** What stands under its name, in further header rows. */
  readonly subheadings?: readonly string[];
  readonly dateLibrary: () => DateLibrary;
  // The user's options:
  readonly decimal?: DecimalMark;
  readonly dateFormat?: string;
  /** Whether that pattern was given for all columns, so that one of them may prove another. */
  readonly isFormatShared?: boolean;
  readonly missing: readonly string[];
  readonly mergeLabels?: boolean;
}

/** The spellings that would be values in a column of numbers or dates. A shape is never missing: only its example may be. */
export function presentValues({ missing }: ColumnContext, spellings: readonly Spelling[]): Spelling[] {
  return spellings.filter(({ text, isShape }) => isShape || !(spellsMissing(text) || missing.includes(text)));
}
