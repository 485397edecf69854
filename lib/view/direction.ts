// Words of Hebrew, Arabic and the like would draw the numbers and punctuation after them into their own order.

const LETTER = "\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc";

/** A run of such words, as its one group. */
export const RIGHT_TO_LEFT: RegExp = new RegExp(`([${LETTER}](?:[${LETTER}\\u200c\\u200d _'-]*[${LETTER}])?)`, "g");

/** For a figure, which has no markup for it: a left-to-right mark after each run that more text follows. */
export function keptInOrder(text: string): string {
  return text.replace(
    RIGHT_TO_LEFT,
    (run, _, at) => /^(\u200e|$)/.test(text.slice(at + run.length)) ? run : `${run}\u200e`,
  );
}
