// Numbers that a table holds as text, such as "8.90%" or "1.250,50". lib/data/notation/numbers.ts is the original.
import type { Notation } from "../data/notation/notation.ts";
import { isCurrency } from "../data/notation/numbers.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { textSql } from "./syntax.ts";

/** Brackets and dashes are a minus. */
const MINUSES = "(−–";
/** These stand among the digits, and mean nothing. */
const FILLERS = ")'’ \u00a0\u202f";

/** Each way to spell the unit, the longest first: "years", then "year". */
function unitSpellings(unit: string): string[] {
  return unit.split(" ").flatMap((part) => {
    const stem = part.toLowerCase().replace(/s$/, "");
    // Not every engine's lower() changes letters beyond ASCII.
    return /^[a-z]{3,}$/i.test(part) ? [`${stem}s`, stem] : [part.toLowerCase(), part];
  });
}

/** A double, or NULL for text without a digit. Any other text makes the engine fail, and name it. */
export function writtenNumberSql(dialect: Dialect, text: string, { decimal = ".", unit }: Notation): string {
  const spelt = `lower(trim(${text}))`;
  const bare = [...new Set(unit ? unitSpellings(unit) : [])].reduce(
    (rest, part) => `replace(${rest}, ${textSql(part)}, '')`,
    spelt,
  );
  const thousands = decimal === "." ? "," : ".";
  // translate drops the characters that have no counterpart.
  const plain = `translate(${bare}, ${textSql(decimal + MINUSES + thousands + FILLERS)}, '.---')`;
  const hasDigit = `translate(${text}, '0123456789', '') <> ${text}`;
  // Accounts write zero as "$ -".
  const zero = unit && isCurrency(unit) ? ` WHEN ${bare} <> ${spelt} THEN '0'` : "";
  return `CAST(CASE WHEN ${hasDigit}\n        THEN ${plain}${zero} END AS ${dialect.double})`;
}
