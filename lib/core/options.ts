// Notebook cells are not type-checked, so arguments and options are checked when a call is made.
import * as v from "valibot";
import { ArgumentError } from "./errors.ts";
import { listOf, quote } from "./text.ts";

/**
 * What an argument must be: in words, and as a schema.
 * @internal
 */
export interface Rule {
  readonly expected: string;
  readonly schema: v.GenericSchema;
  /** For `--help`: what stands for its value, such as "N", and what it does. */
  readonly help?: readonly [value: string, meaning: string];
  /** Reads the option as it is typed on the command line, where that is no number or word. A column's place may be -1. */
  fromText?(text: string, placeOf: (column: string) => number): unknown;
}

/** @internal */
export type Rules = Readonly<Record<string, Rule>>;

/** A rule that no ready-made schema expresses. */
export function rule(expected: string, accepts: (value: unknown) => boolean): Rule {
  return { expected, schema: v.custom(accepts) };
}

/** The same rule, for an option that the command line lists. */
export function withHelp(rule: Rule, value: string, meaning: string): Rule {
  return { ...rule, help: [value, meaning] };
}

export function obeys({ schema }: Rule, value: unknown): boolean {
  return v.is(schema, value);
}

const FINITE = v.pipe(v.number(), v.finite());
const WHOLE = v.pipe(v.number(), v.safeInteger());

/** Rules that several functions share. */
export const is = {
  text: { expected: "a string", schema: v.string() },
  texts: { expected: "an array of strings", schema: v.array(v.string()) },
  flag: { expected: "true or false", schema: v.boolean() },
  function: { expected: "a function", schema: v.function() },
  positive: { expected: "a finite number greater than 0", schema: v.pipe(FINITE, v.gtValue(0)) },
  nonNegative: { expected: "a finite number, 0 or greater", schema: v.pipe(FINITE, v.minValue(0)) },
  share: { expected: "a number from 0 to 1", schema: v.pipe(FINITE, v.minValue(0), v.maxValue(1)) },
  whole: { expected: "a whole number", schema: WHOLE },
  count: { expected: "a whole number, 1 or greater", schema: v.pipe(WHOLE, v.minValue(1)) },
  several: { expected: "a whole number, 2 or greater", schema: v.pipe(WHOLE, v.minValue(2)) },
} satisfies Rules;

/** The rule that an option is one of a few words. */
export function oneOf(...choices: string[]): Rule {
  return { expected: `one of ${listOf(choices)}`, schema: v.picklist(choices) };
}

/** The rule that an argument is an array, not empty, of items that obey another. */
export function arrayOf(item: Rule, expected: string): Rule {
  return { expected, schema: v.pipe(v.array(item.schema), v.nonEmpty()) };
}

/** Whether a value is a plain object such as `{ a: 1 }`. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

const AN_OBJECT = rule("an object", isRecord);
const MOST_ITEMS_NAMED = 4;

/** A wrong argument as a message names it. */
export function describeValue(value: unknown, inDetail = true): string {
  if (typeof value === "string") return quote(value);
  if (value instanceof Promise) return "a Promise (is an await missing?)";
  if (typeof value === "function") {
    return /^class\b/.test(String(value)) ? `the class ${value.name} (is a new missing?)` : "a function";
  }
  if (typeof value !== "object" || value === null) return String(value);
  const isArray = Array.isArray(value);
  if (!isArray && !isRecord(value)) return `a ${value.constructor.name}`;
  if (!inDetail) return isArray ? "an array" : "an object";
  const entries = Object.entries(value);
  const parts = entries.slice(0, MOST_ITEMS_NAMED).map(([key, item]) =>
    (isArray ? "" : `${quote(key)}: `) + describeValue(item, false)
  );
  if (entries.length > MOST_ITEMS_NAMED) parts.push("…");
  return isArray ? `[${parts.join(", ")}]` : `{ ${parts.join(", ")} }`;
}

export function wrongArgument(caller: string, name: string, value: unknown, expected: string): ArgumentError {
  return new ArgumentError(`${caller}: ${name} must be ${expected}, not ${describeValue(value)}.`);
}

/** Throws unless `value` obeys the rule. */
export function checkArgument(caller: string, name: string, value: unknown, rule: Rule): void {
  if (!obeys(rule, value)) throw wrongArgument(caller, name, value, rule.expected);
}

/** The options that are not `undefined`, if each is known and obeys its rule. */
export function checkOptions<T extends object>(caller: string, options: T, rules: Rules): T {
  checkArgument(caller, "the options", options, AN_OBJECT);
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!Object.hasOwn(rules, name)) {
      const known = listOf(Object.keys(rules), 20) || "none";
      throw new ArgumentError(`${caller}: unknown option ${quote(name)}. It takes ${known}.`);
    }
    checkArgument(caller, name, value, rules[name]);
  }
  return Object.fromEntries(given) as T;
}
