// The usual ways to write that a value is missing.

/** No label is ever spelt so. \N is how databases write NULL. */
const ALWAYS_MISSING = new Set(["", "?", "#N/A", "\\N"]);
const MISSING_NUMBER = /^(|\?|\\N|na|n\/a|n\.a\.|#n\/a|#na|<na>|nan|nat|null|none|nil|-|--|–|—|\.|\.\.)$/i;

/** Whether text means missing in any column. */
export function isAlwaysMissing(text: string): boolean {
  return text.length <= 4 && ALWAYS_MISSING.has(text);
}

/** Whether text is "NA" or the like, which among labels may be missing or may be Namibia. */
export function isNotAvailable(text: string): boolean {
  return /^(na|n\/a|nan|null)$/i.test(text);
}

/** Whether text means missing among numbers or dates. Among labels, "NA" or "None" may be one of them. */
export function spellsMissing(text: string): boolean {
  return text.length <= 4 && MISSING_NUMBER.test(text);
}
