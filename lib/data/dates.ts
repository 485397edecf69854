// Dates as milliseconds since 1970, in UTC unless the text gives an offset.
import { ContentError } from "../support/errors.ts";
import { quote } from "../support/text.ts";

/** Reads one date, or gives undefined. */
export type DateReader = (text: string) => number | undefined;

const MONTHS = "january february march april may june july august september october november december".split(" ");
const ZONE = "(Z|UTC|GMT|(?:GMT|UTC)?[+-]\\d\\d(?::?\\d\\d)?)";
const ISO = new RegExp(
  `^(\\d{4})([-/])(\\d\\d?)\\2(\\d\\d?)(?:[T ](\\d\\d?):(\\d\\d)(?::(\\d\\d)(\\.\\d+)?)? ?${ZONE}?)?$`,
);

/** Checks each field, because `Date` rolls 30 February into March. */
function timeOf(fields: number[], milliseconds: number, zone = "Z"): number | undefined {
  const [year, month, day, hour, minute, second] = fields, date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(zone) ?? [];
  const offset = (sign === "-" ? -1 : 1) * (60 * Number(hours) + Number(minutes));
  const valid = date.getUTCMonth() === month - 1 && date.getUTCDate() === day && hour < 24 && minute < 60 &&
    second < 60 && milliseconds < 1000 && Number(hours) < 24 && Number(minutes) < 60;
  return valid ? date.getTime() + ((hour * 60 + minute - offset) * 60 + second) * 1000 + milliseconds : undefined;
}

/** Reads year, month and day in that order, with or without a time. */
export function readIsoDate(text: string): number | undefined {
  const match = ISO.exec(text);
  if (!match) return undefined;
  const fields = [1, 3, 4, 5, 6, 7].map((group) => Number(match[group] ?? 0));
  return timeOf(fields, Math.floor(1000 * Number(match[8] ?? 0) + 1e-6), match[9]);
}

function fieldPattern(run: string, next: string | undefined): string | undefined {
  if (/^(MMM|E)/.test(run)) return "([a-z]{3,9})";
  if (/^[zZX]/.test(run)) return ZONE;
  if (run[0] === "a") return "([ap]m)";
  if (!"yMdHhkKmsS".includes(run[0])) return undefined;
  // As in Java, a number has a fixed width only where another number follows at once.
  return /^(?!MMM)[yMdHhkKmsS]/.test(next ?? "") ? `(\\d{${run.length}})` : "(\\d{1,4})";
}

/** Compiles a pattern of Java's SimpleDateFormat, such as `dd/MM/yyyy HH:mm`. */
export function dateReader(pattern: string): DateReader {
  const parts: string[] = pattern.match(/'(?:[^']|'')+'|''|([a-zA-Z])\1*|[^a-zA-Z]/g) ?? [], runs: string[] = [];
  const source = parts.map((part, i) => {
    if (part === "'") throw new ContentError(`the date pattern ${quote(pattern)} has an unclosed quote.`);
    if (!/^[a-zA-Z]/.test(part)) {
      return part.replace(/^'(.+)'$/, "$1").replaceAll("''", "'").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    }
    const field = fieldPattern(part, parts[i + 1]);
    if (!field || runs.some((run) => run[0] === part[0])) {
      const fault = field ? "twice" : "which is not supported (y M d H h k K m s S a E z Z X are)";
      throw new ContentError(`the date pattern ${quote(pattern)} has the letter ${quote(part[0])}, ${fault}.`);
    }
    runs.push(part);
    return field;
  }).join("");
  const expression = new RegExp(`^${source}$`, "i"), shortYear = runs.includes("yy") || runs.includes("y");
  return (text) => {
    const match = expression.exec(text);
    if (!match) return undefined;
    const { y = "1970", M = "1", d = "1", H, h, k, K, m = "0", s = "0", S = "0", a, z, Z, X }: Partial<
      Record<string, string>
    > = Object.fromEntries(runs.map((run, i) => [run[0], match[i + 1].toLowerCase()]));
    if (Number(h) > 12 || Number(K) > 11 || Number(k) > 24 || (y.length < 3 && !shortYear)) return undefined;
    // Two-digit years fall in 1950 to 2049, whatever today's date is.
    const year = y.length > 2 ? Number(y) : 1950 + (Number(y) + 50) % 100;
    const month = /\d/.test(M) ? Number(M) : MONTHS.findIndex((name) => name.startsWith(M)) + 1;
    const hour = H ? Number(H) : k ? Number(k) % 24 : Number(h ?? K ?? 0) % 12 + (a === "pm" ? 12 : 0);
    return timeOf([year, month, Number(d), hour, Number(m), Number(s)], Number(S), z ?? Z ?? X);
  };
}
