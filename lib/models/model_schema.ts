import * as v from "valibot";
import type { Attribute } from "../data/attribute.ts";
import type { Notation } from "../data/notation/notation.ts";
import { ContentError } from "../support/errors.ts";
import { LIMITS } from "../support/limits.ts";
import { quote } from "../support/text.ts";

/** The `model` member of a model file. */
export interface StoredModel {
  kind: string;
  options: Record<string, string | number>;
  attributes: readonly Attribute[];
  target: string;
  classes: readonly string[];
  notations: (Notation & { name: string })[];
  vocabularies: string[][];
  rows: number;
  totals: number[];
  tallies: number[][];
  parameters: Record<string, number[]>;
}

const texts = v.array(v.string()), numbers = v.array(v.pipe(v.number(), v.finite()));

const NOTATION = v.strictObject({
  name: v.string(),
  decimal: v.optional(v.picklist([".", ","])),
  isDecimalAssumed: v.optional(v.boolean()),
  unit: v.optional(v.string()),
  shortTime: v.optional(v.picklist(["h:mm", "m:ss"])),
  dateFormat: v.optional(v.string()),
  firstYear: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(9899))),
  missing: v.optional(texts),
  blank: v.optional(v.string()),
});

const VERSION_1 = v.strictObject({
  kind: v.string(),
  options: v.record(v.string(), v.union([v.string(), v.number()])),
  attributes: v.array(v.variant("type", [
    v.strictObject({ name: v.string(), type: v.literal("nominal"), values: texts }),
    v.strictObject({ name: v.string(), type: v.picklist(["numeric", "string", "date"]) }),
  ])),
  target: v.string(),
  classes: v.pipe(texts, v.minLength(2), v.maxLength(LIMITS.classes)),
  vocabularies: v.array(texts),
  rows: v.pipe(v.number(), v.integer(), v.minValue(2)),
  totals: v.array(v.pipe(v.number(), v.minValue(0))),
  tallies: v.array(numbers),
  parameters: v.record(v.string(), numbers),
});

const VERSION_2 = v.strictObject({ ...VERSION_1.entries, notations: v.array(NOTATION) });

/** Version 1 kept nothing of how columns were written, and read every two-digit year into 1950 to 2049. */
function fromVersion1(model: v.InferOutput<typeof VERSION_1>): StoredModel {
  const dates = model.attributes.filter(({ type }) => type === "date");
  return { ...model, notations: dates.map(({ name }) => ({ name, firstYear: 1950 })) };
}

/** The model in today's version, or an error that names the first member that is wrong. */
export function checkShape(model: unknown, version: number): StoredModel {
  const schema = version === 1 ? v.pipe(VERSION_1, v.transform(fromVersion1)) : VERSION_2;
  const result = v.safeParse(schema, model, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new ContentError(
    `the model is damaged at ${quote(v.getDotPath(issue) ?? "its top")}: ${quote(issue.message, 120)}.`,
  );
}
