// Schemas for what a model file holds. Arrays of numbers come out as Float64Arrays.
import * as v from "valibot";
import { fromBase64 } from "./bytes.ts";
import { ContentError } from "./errors.ts";
import { quote } from "./text.ts";

/** A schema whose output is a T. */
export type Schema<T> = v.GenericSchema<unknown, T>;

export const FINITE: Schema<number> = v.pipe(v.number(), v.finite());
export const NOT_NEGATIVE: Schema<number> = v.pipe(v.number(), v.finite(), v.minValue(0));
export const SHARE: Schema<number> = v.pipe(v.number(), v.minValue(0), v.maxValue(1));
export const COUNT: Schema<number> = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

export const DISTINCT_TEXTS: Schema<string[]> = v.pipe(
  v.array(v.string()),
  v.check((texts) => new Set(texts).size === texts.length, "Expected texts that all differ"),
);

/** A place in an array of this length. */
export function indexBelow(length: number): Schema<number> {
  return v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(length - 1));
}

/** The doubles whose little-endian bytes a text has in base 64, or undefined if it is no such text. */
function unpackNumbers(text: string): Float64Array | undefined {
  if (text.length % 4 !== 0 || /[^A-Za-z0-9+/=]|=[^=]|===/.test(text)) return undefined;
  const bytes = fromBase64(text);
  return bytes.length % 8 === 0 ? new Float64Array(bytes.buffer) : undefined;
}

/** One check for the whole array, since a schema for each of a million numbers would take most of a load's time. */
export function numbers(length?: number, least = -Infinity): Schema<Float64Array> {
  const accepts = (input: unknown): boolean => {
    if (!Array.isArray(input) && !(input instanceof Float64Array)) return false;
    for (let i = 0; i < input.length; i++) if (!Number.isFinite(input[i]) || input[i] < least) return false;
    return input.length === (length ?? input.length);
  };
  const expected = `Expected ${length ?? "only"} finite numbers${least === -Infinity ? "" : ` from ${least} up`}`;
  return v.pipe(
    v.unknown(),
    v.transform((input) => typeof input === "string" ? unpackNumbers(input) ?? input : input),
    v.custom<ArrayLike<number>>(accepts, expected),
    v.transform((input) => input instanceof Float64Array ? input : new Float64Array(input)),
  );
}

/** An array with one item for each of some schemas. */
export function inTurn<T>(schemas: readonly Schema<T>[]): Schema<T[]> {
  return v.pipe(v.array(v.unknown()), v.length(schemas.length), v.strictTuple(schemas as Schema<T>[]));
}

export function damaged(where: string, problem: string): ContentError {
  return new ContentError(`the model is damaged at ${quote(where)}: ${quote(problem, 120)}.`);
}

/** The schema's output, or an error that names the first member that is wrong. `member` is where `input` stands. */
export function checked<T>(schema: Schema<T>, input: unknown, member?: string): T {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = [member, v.getDotPath(issue)].filter(Boolean).join(".");
  throw damaged(path || "its top", issue.message);
}
