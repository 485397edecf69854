// A sheet's cells as the text that they show, with every digit that they hold.
import type { CellValue, Sheet } from "hucre/xlsx";
import { spell } from "../../data/records.ts";
import { dateText, DAY_MS } from "../../schema/notation/dates.ts";
import { isDoubtful, provenMark, splitNumber } from "../../schema/notation/numbers.ts";

/** Day 0 of a workbook's calendar, from which a time by itself is counted. Those of 1900 count a 29 February. */
const FIRST_DAY = { 1900: Date.UTC(1899, 11, 31), 1904: Date.UTC(1904, 0, 1) };
const AFTER_LEAP_DAY = Date.UTC(1900, 2, 1);

export type DateSystem = keyof typeof FIRST_DAY;

/** A number format without its quoted and escaped text, its colours and its currency. */
function codesOf(format: string): string {
  return format.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]/gi, "");
}

function isTimeAlone(codes: string): boolean {
  return /[hs]/i.test(codes) && !/[dy]/i.test(codes);
}

/** Times, percentages and leading zeros change what a cell says. Other formats only round or adorn it. */
function changesText(codes: string): boolean {
  return isTimeAlone(codes) || /%|^00+$/.test(codes);
}

/** Whether the XML of a workbook's styles has such a format, of its own or among the numbered ones that are built in. */
export function hasFormats(styles: string): boolean {
  const own = Array.from(styles.matchAll(/formatCode\s*=\s*(["'])(.*?)\1/gs), ([, , format]) => format);
  return /numFmtId\s*=\s*["'](9|10|1[89]|2[01]|4[5-7])["']/.test(styles) ||
    own.some((format) => format.includes("&#") || changesText(codesOf(format.replaceAll("&quot;", '"'))));
}

/** By row and then by column, the codes of the formats that change a cell's text. */
export function formatsOf({ cells }: Sheet): string[][] {
  const formats: string[][] = [];
  const known = new Map<string, string>();
  for (const [key, { style }] of cells ?? []) {
    const format = style?.numFmt ?? "";
    if (!known.has(format)) {
      const codes = codesOf(format);
      known.set(format, changesText(codes) ? codes : "");
    }
    if (known.get(format) === "") continue;
    const [row, column] = key.split(",").map(Number);
    (formats[row] ??= [])[column] = known.get(format)!;
  }
  return formats;
}

function clockText(milliseconds: number): string {
  const hours = Math.floor(Math.abs(milliseconds) / 3_600_000);
  const rest = new Date(Math.abs(milliseconds)).toISOString().slice(13, 23).replace(".000", "");
  return `${milliseconds < 0 ? "-" : ""}${hours}${rest}`;
}

function timeText(time: number, codes: string, system: DateSystem): string {
  if (!isTimeAlone(codes)) return dateText(time);
  const sinceFirstDay = time - FIRST_DAY[system] + (system === 1900 && time >= AFTER_LEAP_DAY ? DAY_MS : 0);
  // A whole moment that is only shown by its time is still a moment.
  return sinceFirstDay < DAY_MS || codes.includes("[") ? clockText(sinceFirstDay) : dateText(time);
}

/** Whether text such as 1,5 or 1.250 puts a column's decimal mark in question. */
export function hasOwnMark(value: CellValue): boolean {
  const number = typeof value === "string" ? splitNumber(value.trim()) : undefined;
  return number !== undefined && (isDoubtful(number) || provenMark(number) === ",");
}

/** A percentage is 8.9%, and a code with the format 00000 has its zeros. `isBesideText` spells 1.125 as 1.1250. */
export function cellText(value: CellValue, codes: string, system: DateSystem, isBesideText: boolean): string {
  if (value instanceof Date) return timeText(value.getTime(), codes, system);
  if (typeof value !== "number") return String(value ?? "");
  const write = isBesideText ? spell : String;
  if (codes.includes("%")) return `${write(Number((100 * value).toPrecision(15)))}%`;
  const isPadded = /^00+$/.test(codes) && Number.isInteger(value) && value >= 0;
  return isPadded ? String(value).padStart(codes.length, "0") : write(value);
}
