const NAMED_ESCAPES = new Map([["\n", "\\n"], ["\r", "\\r"], ["\t", "\\t"]]);

/** Spells out control codes and direction overrides, so that they cannot act on a terminal or break a line. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu,
    (code) => NAMED_ESCAPES.get(code) ?? `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Cuts text to `most` characters, marking the cut. */
export function shorten(text: string, most: number): string {
  const characters = [...text.slice(0, 2 * most + 2)];
  return characters.length > most ? characters.slice(0, most - 1).join("") + "…" : text;
}

/** The same, but it loses its middle, since long names often differ at either end. */
export function shortenMiddle(text: string, most: number): string {
  if (text.length <= most || shorten(text, most) === text) return text;
  const half = Math.floor(most / 2);
  return shorten(text, most - half) + [...text.slice(-2 * half)].slice(-half).join("");
}

/** A setting as it was meant: 1e-7, where a division has left 1.0000000000000001e-7. */
export function tidy(setting: unknown): string {
  if (typeof setting === "object") return JSON.stringify(setting).replaceAll('"', "").replace(/[,:]/g, "$& ");
  return String(typeof setting === "number" ? Number(setting.toPrecision(14)) : setting);
}

/** A user's name or value as it appears in a message. */
export function quote(text: string, most = 100): string {
  return `"${printable(shortenMiddle(text, most))}"`;
}

/** An argument as it is typed into a shell, where it stays one word of text. */
export function shellWord(text: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(text)) return text;
  if (printable(text) === text) return `'${text.replaceAll("'", "'\\''")}'`;
  return `$'${printable(text.replace(/['\\]/g, "\\$&"))}'`; // There a shell reads \n and \u001b back.
}

/** Names for a message, with a count of those left out. */
export function listOf(names: readonly string[], most = 8): string {
  const shown = names.slice(0, most).map((name) => quote(name)).join(", ");
  return names.length > most ? `${shown} and ${grouped(names.length - most)} more` : shown;
}

/** 12345 as "12,345". Intl would add its start-up time to every run. */
export function grouped(value: number): string {
  return Number.isInteger(value) ? String(value).replace(/\B(?=(\d{3})+$)/g, ",") : formatNumber(value);
}

/** "1 row", "2 rows". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

/** A number for reading: whole numbers in full, others to `digits` significant digits. */
export function formatNumber(value: number, digits = 4): string {
  if (!Number.isFinite(value) || (Number.isInteger(value) && Math.abs(value) < 1e15)) return String(value);
  const size = Math.abs(value);
  if (size < 1e-4 || size >= 1e15) return Number(value.toPrecision(digits)).toExponential();
  return size >= 10 ** (digits - 1) ? value.toFixed(1) : String(Number(value.toPrecision(digits)));
}

/** A probability with more digits near 1, so that 0.99997 is not shown as 1. */
export function probabilityText(probability: number): string {
  const nines = probability < 1 ? Math.floor(-Math.log10(1 - probability)) : 0;
  return formatNumber(probability, Math.min(17, Math.max(4, nines + 3)));
}

/** 0.9286 as "92.9%". */
export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** The same names, with a number after any that repeats an earlier one. */
export function distinctNames(names: readonly string[]): string[] {
  const uses = new Map<string, number>();
  return names.map((name) => {
    let candidate = name;
    while (uses.has(candidate)) {
      const number = uses.get(name)! + 1;
      uses.set(name, number);
      candidate = `${name} (${number})`;
    }
    uses.set(candidate, 1);
    return candidate;
  });
}

/** Sentences, some of which may be empty, as one text. */
export function sentences(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}
