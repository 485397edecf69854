import { ArgumentError } from "./errors.ts";
import { listOf, quote } from "./text.ts";

/** What an option must be: in words, and as a test. */
export type Rule = readonly [expected: string, accepts: (value: unknown) => boolean];

const isFiniteNumber = (value: unknown): value is number => Number.isFinite(value);

/** Rules that several functions share. */
export const is = {
  text: ["a string", (value) => typeof value === "string"],
  texts: ["an array of strings", (value) => Array.isArray(value) && value.every((item) => typeof item === "string")],
  flag: ["true or false", (value) => typeof value === "boolean"],
  positive: ["a finite number greater than 0", (value) => isFiniteNumber(value) && value > 0],
  nonNegative: ["a finite number, 0 or greater", (value) => isFiniteNumber(value) && value >= 0],
  share: ["a number from 0 to 1", (value) => isFiniteNumber(value) && value >= 0 && value <= 1],
  whole: ["a whole number", (value) => Number.isSafeInteger(value)],
  count: ["a whole number, 1 or greater", (value) => Number.isSafeInteger(value) && (value as number) > 0],
} satisfies Record<string, Rule>;

/** The rule that an option is one of a few words. */
export function oneOf(...choices: string[]): Rule {
  return [`one of ${listOf(choices)}`, (value) => choices.includes(value as string)];
}

/** Whether a value is a plain object such as `{ a: 1 }`. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A wrong argument as a message names it. */
export function describeValue(value: unknown, inDetail = true): string {
  if (typeof value === "string") return quote(value);
  if (value instanceof Promise) return "a Promise (is an await missing?)";
  if (typeof value === "function") {
    return /^class\b/.test(String(value)) ? `the class ${value.name} (is a new missing?)` : "a function";
  }
  if (typeof value !== "object" || value === null) return String(value);
  if (!Array.isArray(value) && !isRecord(value)) return `a ${value.constructor.name}`;
  if (!inDetail) return Array.isArray(value) ? "an array" : "an object";
  const parts = Object.entries(value).slice(0, 4).map(([key, item]) =>
    (Array.isArray(value) ? "" : `${quote(key)}: `) + describeValue(item, false)
  );
  const more = Object.keys(value).length > 4 ? ", …" : "";
  return Array.isArray(value) ? `[${parts.join(", ")}${more}]` : `{ ${parts.join(", ")}${more} }`;
}

/** Throws unless `value` passes `rule`. */
export function checkArgument(caller: string, name: string, value: unknown, [expected, accepts]: Rule): void {
  if (!accepts(value)) throw new ArgumentError(`${caller}: ${name} must be ${expected}, not ${describeValue(value)}.`);
}

/** Notebook cells are not type-checked, so options are checked here, misspelt names included. */
export function checkOptions<T extends object>(caller: string, options: T, rules: Record<string, Rule>): T {
  checkArgument(caller, "the options", options, ["an object", isRecord]);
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
