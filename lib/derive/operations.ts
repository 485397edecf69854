// What each operator and function of an expression does to one row. lib/sql/derived.ts has the same in SQL.
import { DAY_MS } from "../schema/notation/dates.ts";

/** A truth is a number, 1 or 0. A date is held in milliseconds, and labels are text. */
export type ValueType = "number" | "date" | "text";

/** One meaning of an operator or function. */
export interface Operation {
  readonly takes: readonly ValueType[];
  readonly gives: ValueType;
  /** Whether `apply` is given gaps. Otherwise a gap in any argument gives a gap. */
  readonly takesGaps?: boolean;
  // deno-lint-ignore no-explicit-any
  apply(a: any, b: any, c: any): number | boolean | string | null;
}

/** A larger number is a gap, and one nearer to 0 than its inverse is 0. So no product overflows, in any SQL engine either. */
export const GREATEST_NUMBER = 1e150;
/** Up to this, every whole number is exact. */
export const GREATEST_LABEL = 1e15;

const N = "number";
const ORDERED: readonly ValueType[] = [N, "date"];
const ALL: readonly ValueType[] = [...ORDERED, "text"];

type Apply = Operation["apply"];

function one(takes: readonly ValueType[], gives: ValueType, apply: Apply): Operation[] {
  return [{ takes, gives, apply }];
}

function ofNumber(apply: (x: number) => number | boolean): Operation[] {
  return one([N], N, apply);
}

function ofNumbers(apply: (a: number, b: number) => number | boolean): Operation[] {
  return one([N, N], N, apply);
}

function ofDate(part: (date: Date) => number): Operation[] {
  return one(["date"], N, (time) => part(new Date(time)));
}

function comparison(types: readonly ValueType[], apply: Apply): Operation[] {
  return types.map((type) => ({ takes: [type, type], gives: N, apply }));
}

function choice(types: readonly ValueType[], apply: Apply, takesGaps?: boolean): Operation[] {
  return types.map((type) => ({ takes: [type, type], gives: type, apply, takesGaps }));
}

/** JavaScript counts such a character, as most emoji are, as two. */
const HAS_LONG_CHARACTER = /[\u{10000}-\u{10ffff}]/u;

/** Characters are counted from 1, as in SQL. */
function substring(text: string, start: number, count: number): string {
  const first = Math.max(1, Math.floor(start)) - 1;
  const end = first + Math.max(0, Math.floor(count));
  return (HAS_LONG_CHARACTER.test(text) ? [...text].slice(first, end).join("") : text.slice(first, end)).trim();
}

export const OPERATIONS: Readonly<Record<string, readonly Operation[]>> = {
  "+": ofNumbers((a, b) => a + b),
  "-": [...ofNumbers((a, b) => a - b), ...one(["date", "date"], N, (a, b) => (a - b) / DAY_MS)],
  "*": ofNumbers((a, b) => a * b),
  "/": ofNumbers((a, b) => a / b),
  "<": comparison(ORDERED, (a, b) => a < b),
  "<=": comparison(ORDERED, (a, b) => a <= b),
  ">": comparison(ORDERED, (a, b) => a > b),
  ">=": comparison(ORDERED, (a, b) => a >= b),
  "==": comparison(ALL, (a, b) => a === b),
  "!=": comparison(ALL, (a, b) => a !== b),
  and: ofNumbers((a, b) => a !== 0 && b !== 0),
  or: ofNumbers((a, b) => a !== 0 || b !== 0),
  not: ofNumber((x) => x === 0),
  if: ALL.flatMap((type): Operation[] => [
    {
      takes: [N, type, type],
      gives: type,
      takesGaps: true,
      apply: (test, a, b) => test === null ? null : test ? a : b,
    },
    { takes: [N, type], gives: type, apply: (test, a) => test ? a : null },
  ]),
  missing: ALL.map((type) => ({ takes: [type], gives: N, takesGaps: true, apply: (x) => x === null })),
  coalesce: choice(ALL, (a, b) => a ?? b, true),
  min: choice(ORDERED, (a, b) => Math.min(a, b)),
  max: choice(ORDERED, (a, b) => Math.max(a, b)),
  abs: ofNumber(Math.abs),
  floor: ofNumber(Math.floor),
  round: ofNumber((x) => Math.sign(x) * Math.floor(Math.abs(x) + 0.5)),
  sqrt: ofNumber(Math.sqrt),
  log: ofNumber(Math.log),
  log10: ofNumber(Math.log10),
  exp: ofNumber(Math.exp),
  pow: ofNumbers(Math.pow),
  year: ofDate((date) => date.getUTCFullYear()),
  month: ofDate((date) => date.getUTCMonth() + 1),
  day: ofDate((date) => date.getUTCDate()),
  weekday: ofDate((date) => date.getUTCDay() || 7),
  hour: ofDate((date) => date.getUTCHours()),
  length: one(["text"], N, (text) => (HAS_LONG_CHARACTER.test(text) ? [...text] : text).length),
  substr: one(["text", N, N], "text", substring),
  contains: one(["text", "text"], N, (text, part) => text.includes(part)),
  label: one([N], "text", (x) => Math.abs(x) < GREATEST_LABEL ? String(Math.floor(x)) : null),
};

/** The meaning that a name has for arguments of these types, if it has one. */
export function operationFor(name: string, types: readonly (ValueType | undefined)[]): Operation | undefined {
  const meanings = Object.hasOwn(OPERATIONS, name) ? OPERATIONS[name] : [];
  return meanings.find(({ takes }) => String(takes) === String(types));
}
