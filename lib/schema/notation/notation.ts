/** What stands between the whole part of a number and its decimals. */
export type DecimalMark = "." | ",";

/**
 * How a column was written in the training data. It goes to test files and into the model, so that later rows are
 * read the same way even where they alone would leave it open.
 */
export interface Notation {
  /** The decimal mark. The other one, if it occurs, marks thousands. */
  readonly decimal?: DecimalMark;
  /** Set where nothing showed the mark, and the other one would have given other numbers. */
  readonly isDecimalAssumed?: boolean;
  /** Set where a database held the values as strings. */
  readonly isHeldAsText?: boolean;
  /** What stood beside the numbers, such as "$", "%" or "kg". Times and durations are in "s". */
  readonly unit?: string;
  /** Whether K, M and B after a number stand for thousands, millions and billions. Beside a currency they always do. */
  readonly isAbbreviated?: boolean;
  /** What a time of two parts, such as 12:30, means. */
  readonly shortTime?: "h:mm" | "m:ss";
  /** Set where some times had two parts, and nothing showed which. */
  readonly isTimeAssumed?: boolean;
  /** The pattern of the dates, such as "dd/MM/yyyy". */
  readonly dateFormat?: string;
  /** Whether the pattern's weeks are those of ISO 8601. Otherwise they start on Sunday, as in an ARFF file. */
  readonly hasIsoWeeks?: boolean;
  /** Whether the dates were months or quarters. */
  readonly hasPeriods?: boolean;
  /** Two-digit years fall in the hundred years from this one on. */
  readonly firstYear?: number;
  /** Spellings of a missing value, besides the usual ones. */
  readonly missing?: readonly string[];
  /** The label of an empty cell, in a column of boxes that are ticked or not. */
  readonly blank?: string;
  /** Whether the labels are codes such as Aa or 3.10, which another case or another last zero would change. */
  readonly areCodes?: boolean;
  /** Whether the labels are numbers that were taken for classes. */
  readonly areNumbers?: boolean;
  /** What stood under the column's name, in a second and a third header row. */
  readonly subheadings?: readonly string[];
}

/** By column name. A column that is written plainly has none. */
export type Notations = ReadonlyMap<string, Notation>;

/** The members that are set. */
export function compactNotation(notation: Notation): Notation {
  const compact: Record<string, unknown> = {};
  for (const key in notation) {
    const value = notation[key as keyof Notation];
    if (value !== undefined && value !== false) compact[key] = value;
  }
  return compact;
}
