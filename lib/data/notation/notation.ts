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
  /** Set where a database held the numbers as strings. */
  readonly isHeldAsText?: boolean;
  /** What stood beside the numbers, such as "$", "%" or "kg". Times and durations are in "s". */
  readonly unit?: string;
  /** What a time of two parts, such as 12:30, means. */
  readonly shortTime?: "h:mm" | "m:ss";
  /** The pattern of the dates, such as "dd/MM/yyyy". */
  readonly dateFormat?: string;
  /** Two-digit years fall in the hundred years from this one on. */
  readonly firstYear?: number;
  /** Spellings of a missing value, besides the usual ones. */
  readonly missing?: readonly string[];
  /** The label of an empty cell, in a column of boxes that are ticked or not. */
  readonly blank?: string;
}

/** By column name. A column that is written plainly has none. */
export type Notations = ReadonlyMap<string, Notation>;
