// Numbers that a table holds as text, such as "8.90%" or "1.250,50". lib/data/notation/numbers.ts is the original.
import type { DecimalMark, Notation } from "../data/notation/notation.ts";
import { isCurrency } from "../data/notation/numbers.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { textSql } from "./syntax.ts";

/** Brackets and dashes are a minus. */
const MINUSES = "(−–";
/** These stand among the digits, and mean nothing. */
const FILLERS = ")'’ \t\r\n\u00a0\u202f";

/** Each way to spell the unit, the longest first: "years", then "year". */
function unitSpellings(unit: string): string[] {
  return unit.split(" ").flatMap((part) => {
    const stem = part.toLowerCase().replace(/s$/, "");
    // Not every engine's lower() changes letters beyond ASCII.
    return /^[a-z]{3,}$/i.test(part) ? [`${stem}s`, stem] : [part.toLowerCase(), part];
  });
}

function otherMark(mark: DecimalMark): DecimalMark {
  return mark === "." ? "," : ".";
}

/** For translate, which turns the first four into ".---" and drops the rest. */
function specialCharacters(mark: DecimalMark): string {
  return textSql(mark + MINUSES + otherMark(mark) + FILLERS);
}

/** Matches a number in which this mark cannot be one of thousands, as in 1,5 and 0,125 and 1.250,125. */
function provingPattern(mark: DecimalMark): string {
  const [own, other] = [mark, otherMark(mark)].map((each) => `[${each}]`);
  return `${own}([0-9]{1,2}|[0-9]{4,})([^0-9${mark}]|$)|${other}[0-9]{3}${own}|(^|[^0-9])0${own}`;
}

/**
 * A double, or NULL for text without a digit. Any other text makes the engine fail, and name it. Unless all the cells
 * are known to have the notation's decimal mark, one that proves the other has that.
 */
export function writtenNumberSql(dialect: Dialect, text: string, notation: Notation, isMarkKnown: boolean): string {
  const { decimal = ".", unit } = notation;
  const spelt = `lower(${text})`;
  const units = new Set(unit ? unitSpellings(unit) : []);
  const bare = [...units].reduce((rest, part) => `replace(${rest}, ${textSql(part)}, '')`, spelt);
  const hasOtherMark = dialect.matches(text, textSql(provingPattern(otherMark(decimal))));
  const special = isMarkKnown
    ? specialCharacters(decimal)
    : `CASE WHEN ${hasOtherMark} THEN ${specialCharacters(otherMark(decimal))} ELSE ${specialCharacters(decimal)} END`;
  const plain = `trim(TRAILING '-' FROM translate(${bare}, ${special}, '.---'))`;
  const lastSign = `CASE WHEN ${text} LIKE '%-' THEN -1 ELSE 1 END`;
  const hasDigit = `translate(${text}, '0123456789', '') <> ${text}`;
  // Accounts write zero as "$ -".
  const zero = unit && isCurrency(unit) ? ` WHEN ${bare} <> ${spelt} THEN '0'` : "";
  return `(${lastSign} * CAST(CASE WHEN ${hasDigit}\n        THEN ${plain}${zero} END AS ${dialect.double}))`;
}
