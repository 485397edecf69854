// The usual ways to write that a value is missing.

/** What a formula gives when it fails, in English and in the languages whose spreadsheets are met most. */
const ERROR_CELL = "#(n/a|n/d|nv|¡?(div/0|value|ref|num|null|spill|calc|error|wert|zahl|bezug|valeur|nombre|" +
  "valor|valore|rif)!|¿?(name|nom|nombre|nome)[?])|err:5[0-9][0-9]";
/** Among labels, these are words like any other. */
const NOTHING = "none|nil";
/** Among labels, these may be missing or may be Namibia. */
const NOT_AVAILABLE = "na|n/a|nan|null";
/** A regular expression's source, for text in lower case. */
const MISSING_SIGN = `[?]|${NOT_AVAILABLE}|n[.]a[.]|#na|<na>|nat|--?|–|—|[.][.]?`;
export const MISSING_NUMBER = `${MISSING_SIGN}|${NOTHING}`;
/** What is missing in a column of labels, unless it is one of them. */
export const MISSING_LABEL = `${MISSING_SIGN}|${ERROR_CELL}`;

function wholeText(source: string): RegExp {
  return new RegExp(`^(${source})$`, "i");
}

const IS_ERROR_CELL = wholeText(ERROR_CELL);
const IS_NOTHING = wholeText(NOTHING);
const IS_NOT_AVAILABLE = wholeText(NOT_AVAILABLE);
const IS_MISSING_NUMBER = wholeText(MISSING_NUMBER);

/** Whether text means missing in any column. \N is how databases write NULL. */
export function isAlwaysMissing(text: string): boolean {
  return text === "" || text === "?" || text === "\\N" ||
    ((text[0] === "#" || text[3] === ":") && IS_ERROR_CELL.test(text));
}

export function isNotAvailable(text: string): boolean {
  return IS_NOT_AVAILABLE.test(text);
}

export function isNone(text: string): boolean {
  return IS_NOTHING.test(text);
}

/** Whether text means missing among numbers or dates. */
export function spellsMissing(text: string): boolean {
  return isAlwaysMissing(text) || (text.length <= 4 && IS_MISSING_NUMBER.test(text));
}
