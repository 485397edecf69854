import * as v from "valibot";
import type { Attribute } from "../data/attribute.ts";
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
  vocabularies: string[][];
  rows: number;
  totals: number[];
  tallies: number[][];
  parameters: Record<string, number[]>;
}

const texts = v.array(v.string()), numbers = v.array(v.pipe(v.number(), v.finite()));

const MODEL = v.strictObject({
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

/** The model, or an error that names the first member that is wrong. */
export function checkShape(model: unknown): StoredModel {
  const result = v.safeParse(MODEL, model, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new ContentError(
    `the model is damaged at ${quote(v.getDotPath(issue) ?? "its top")}: ${quote(issue.message, 120)}.`,
  );
}
