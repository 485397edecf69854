import { parseDecimal } from "../../data/labels.ts";
import { printable } from "../../support/text.ts";

/** A field that stays text: an apostrophe keeps a spreadsheet from running what looks like a formula. */
export function csvField(text: string): string {
  const formula = /^\s*[=+\-@]./.test(text) && parseDecimal(text) === undefined;
  const safe = (formula ? "'" : "") + printable(text);
  return /[",;]|^\s|\s$|^$/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
