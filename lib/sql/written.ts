// Numbers and months that a table holds as text, such as "8.90%", "1.250,50" or "Jan 2022". These are the rules of
// lib/schema/apply/ in SQL. Text that they cannot read makes the engine fail, and name it.
import { firstYearAlone } from "../schema/notation/centuries.ts";
import { MONTHS } from "../schema/notation/dates.ts";
import { MISSING_NUMBER } from "../schema/notation/missing.ts";
import type { DecimalMark, Notation } from "../schema/notation/notation.ts";
import { ABBREVIATIONS, isCurrency, otherMark } from "../schema/notation/numbers.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { caseSql, textSql } from "./syntax.ts";

/** These are regular expressions, in the part of their syntax that all engines share. */
export const BLANK = "[[:space:]\u00a0\u202f]";
const MINUS = "[(−–-]";
const MISSING = `${MISSING_NUMBER}|[^0-9a-z]n|#[^1-9]*|err:5..`;
const YEAR = "1[89][0-9][0-9]|2[01][0-9][0-9]";

/** A regular expression for exactly this text. */
function literally(text: string): string {
  return text.replace(/[$()*+.?{|}]/g, "[$&]").replace(/(?<!\[[$()*+.?{|}])\]|\[(?![$()*+.?{|}]\])|[\\^]/g, "\\$&");
}

/** Each way to spell the unit. Money may have its sign where the training data had none. */
function unitPattern(unit: string | undefined): string {
  if (!unit) return "[$]|£|€|¥|₹";
  // Not every engine's lower() changes letters beyond ASCII.
  const spellingsOf = (part: string): string[] =>
    /^[a-z]{3,}$/i.test(part)
      ? [`${part.toLowerCase().replace(/s$/, "")}s?`]
      : [part.toLowerCase(), part].map(literally);
  return [...new Set(unit.split(" ").flatMap(spellingsOf))].join("|");
}

function isMissingSql(dialect: Dialect, lower: string, { unit, missing = [] }: Notation): string {
  const around = unit ? `(${BLANK}|${unitPattern(unit)})*` : `${BLANK}*`;
  const spellings = [MISSING, ...missing.filter(Boolean).map((text) => literally(text.toLowerCase()))];
  return dialect.matches(lower, `^${around}(${spellings.join("|")})?${around}$`);
}

/** Matches a number in which this mark cannot be one of thousands, as in 1,5 and 0,125 and 1.250,125. */
function provingPattern(mark: DecimalMark): string {
  const [own, other] = [mark, otherMark(mark)].map((each) => `[${each}]`);
  const decimals = `${own}([0-9]{1,2}|[0-9]{4,})([^0-9${mark}]|$)|${other}[0-9]{3}${own}|(^|[^0-9])(0|[0-9]{4,})${own}`;
  return `${decimals}|${other}[0-9]{3}${other}`;
}

/** A double, or NULL. Unless all the cells are known to have the notation's decimal mark, one that proves the other has that. */
export function writtenNumberSql(dialect: Dialect, text: string, notation: Notation, isMarkKnown: boolean): string {
  const { decimal = ".", unit, isAbbreviated } = notation;
  const isMoney = unit !== undefined && isCurrency(unit);
  const lower = `lower(${text})`;
  const bare = dialect.replaced(lower, `${unitPattern(unit)}|${BLANK}|'|’`, "");
  const unsigned = dialect.replaced(bare, `^(${MINUS}|[+])+|[)-]+$`, "");
  const expanded = (isMoney || isAbbreviated ? ABBREVIATIONS : [])
    .reduce((rest, [source, power]) => dialect.replaced(rest, `(${source})$`, `e${power}`), unsigned);
  // translate turns the first of two marks into a point, and drops the second.
  const [usual, other] = [decimal, otherMark(decimal)].map((mark) => textSql(mark + otherMark(mark)));
  const hasOther = dialect.matches(text, provingPattern(otherMark(decimal)));
  const marks = isMarkKnown ? usual : `CASE WHEN ${hasOther} THEN ${other} ELSE ${usual} END`;
  const sign = `CASE WHEN ${dialect.matches(text, `^[^0-9]*${MINUS}|-${BLANK}*$`)} THEN -1 ELSE 1 END`;
  // Accounts write zero as "$ -".
  const isZero = isMoney && `${bare} = '-' AND trim(${text}) <> '-'`;
  const branches = [
    ...isZero ? [`WHEN ${isZero} THEN 0`] : [],
    `WHEN ${isMissingSql(dialect, lower, notation)} THEN NULL`,
    `WHEN ${lower} IN ('true', 'false') THEN CASE ${lower} WHEN 'true' THEN 1 ELSE 0 END`,
    `ELSE ${sign}\n          * CAST(translate(${expanded}, ${marks}, '.') AS ${dialect.double})`,
  ];
  return `CASE ${branches.join("\n        ")} END`;
}

/** Milliseconds as a double, or NULL. The text is a month, a quarter, or what a DATE is cast to. */
export function writtenPeriodSql(dialect: Dialect, text: string, notation: Notation): string {
  const { firstYear = firstYearAlone() } = notation;
  const lower = `lower(trim(${text}))`;
  const lastDigits = `CAST(${dialect.found(lower, "[0-9][0-9]$")} AS INTEGER)`;
  const fullYear = dialect.text(`${firstYear} + (${lastDigits} + ${100 - firstYear % 100}) % 100`);
  const year = `COALESCE(${dialect.found(lower, YEAR)}, ${fullYear})`;
  const named = [
    ...MONTHS.map((name, i) => [name.slice(0, 3), i + 1] as const),
    ...[1, 2, 3, 4].flatMap((quarter) =>
      [`q${quarter}`, `${quarter}q`].map((name) => [name, 3 * quarter - 2] as const)
    ),
  ];
  const month = caseSql(
    dialect.found(lower, "[a-z]{3}|q[1-4]|^[1-4]q"),
    named.map(([name, number]) => [textSql(name), textSql(String(number))]),
    dialect.replaced(lower, `${YEAR}|[-/.m ]`, ""),
  );
  const start = `COALESCE(${year} || '-' || ${month} || '-01', ${lower})`;
  const day = `CASE WHEN ${dialect.matches(lower, "^[0-9]{4}-[0-9][0-9]-[0-9][0-9]")} THEN ${lower} ELSE ${start} END`;
  return `CASE WHEN ${isMissingSql(dialect, lower, notation)} THEN NULL ELSE ${
    dialect.milliseconds(`CAST(${day} AS DATE)`)
  } END`;
}
