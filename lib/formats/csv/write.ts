import { printable } from "../../core/text.ts";
import { splitNumber } from "../../schema/notation/numbers.ts";

/** An apostrophe keeps a spreadsheet from running what looks like a formula. A number such as -5 is none. */
function guarded(text: string): string {
  const number = splitNumber(text);
  const isFormula = /^\s*[=+\-@][^]/.test(text) && (!number || /\p{L}/u.test(number.unit) || /inf/i.test(text));
  return isFormula ? `'${text}` : text;
}

function quoted(text: string): string {
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A label or name as a field that stays text, and on one line. */
export function csvField(text: string): string {
  return text === "" ? '""' : quoted(printable(guarded(text)));
}

/** A cell that is copied from the user's file. It keeps its tabs and line breaks; other control codes are spelt out. */
export function copiedField(text: string): string {
  return /^[\w.]*$/.test(text) ? text : quoted(guarded(text).replace(/[^\t\n]+/g, printable));
}
