// Judging columns that come without declared types: from a CSV file, a DataFrame or records.
import { thinned } from "../math/vectors.ts";
import { countMissing, type Field } from "./columns.ts";
import { labelField } from "./labels.ts";
import { tokenise } from "./words.ts";

const ID_NAME =
  /^(|#|id|no\.?|nr\.?|idx|index|key|row|row[ _]?(number|no|nr)|unnamed: \d+|uuid|(tele)?phone([ _]?(number|no))?|.+[ _.-]id|id[ _.-].+)$/i;
const CAMEL_ID_NAME = /[a-z](Id|ID)$/;

/** Strings are free text where they are sentences, or phrases that seldom repeat. Otherwise they are labels. */
export function labelsOrText(name: string, cells: (string | null)[]): Field {
  const present = cells.filter((cell) => cell !== null), distinct = [...new Set(present)];
  const sample = thinned(distinct, 200);
  // A code such as "A-17-b" is one word, so Latin text is counted by its blanks.
  const length = (text: string): number => /^[!-~]*$/.test(text) ? 1 : tokenise(text).length;
  const words = sample.reduce((total, text) => total + length(text), 0) / sample.length;
  const isText = (words >= 2 && distinct.length > present.length / 2) || (words >= 4 && distinct.length > 50);
  return isText ? { attribute: { name, type: "string" }, column: cells } : labelField(name, cells);
}

/**
 * Why a column only identifies its row, if it does. Where `trustOrder` is false, as for tables made in code, numbers
 * count only under a name such as "id", because 1, 2, 3... is also what a made-up feature looks like.
 */
export function identifierReason(field: Field, rows: number, trustOrder: boolean): string | undefined {
  const { attribute: { name, type, values }, column } = field;
  const named = ID_NAME.test(name) || CAMEL_ID_NAME.test(name);
  if (rows < (named ? 3 : 10)) return undefined;
  if (values) {
    const present = rows - countMissing(field);
    return values.length === present && present > rows / 2 ? "a unique code" : undefined;
  }
  if (type !== "numeric" || !(named || trustOrder)) return undefined;
  const numbers = column as Float64Array;
  if (!numbers.every(Number.isInteger)) return undefined;
  const sorted = numbers.toSorted(), rises = (of: Float64Array): boolean => of.every((n, i) => !i || n > of[i - 1]);
  if (!rises(sorted)) return undefined;
  const consecutive = sorted[rows - 1] - sorted[0] === rows - 1;
  if (consecutive && (named || rises(numbers) || rows >= 50)) return "a running number";
  return named ? "a unique code" : undefined;
}
