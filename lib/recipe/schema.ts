// Recipes and tallies as a model file holds them.
import * as v from "valibot";
import { LIMITS } from "../core/limits.ts";
import { COUNT, DISTINCT_TEXTS, indexBelow, inTurn, numbers, type Schema } from "../core/stored.ts";
import { DERIVATION } from "../derive/expression.ts";
import { patternSlip } from "../schema/notation/date_pattern.ts";
import { featureNames, type Recipe, STEP_KINDS } from "./recipe.ts";
import type { RecipeStep } from "./step.ts";
import { fitsSteps, GRID } from "./steps/grid.ts";
import { INTERVAL } from "./steps/number.ts";
import { readsEarlierSteps } from "./steps/product.ts";
import type { BagTally, CodesTally, FeatureTally, NumbersTally } from "./tally.ts";

function isDatePattern(text: string): boolean {
  return patternSlip(text) === undefined;
}

const NOTATION = v.strictObject({
  name: v.string(),
  decimal: v.optional(v.picklist([".", ","])),
  isDecimalAssumed: v.optional(v.boolean()),
  isHeldAsText: v.optional(v.boolean()),
  unit: v.optional(v.string()),
  shortTime: v.optional(v.picklist(["h:mm", "m:ss"])),
  dateFormat: v.optional(v.pipe(v.string(), v.check(isDatePattern, "Expected a date pattern"))),
  firstYear: v.optional(indexBelow(9900)),
  missing: v.optional(v.array(v.string())),
  blank: v.optional(v.string()),
  isAbbreviated: v.optional(v.boolean()),
  isTimeAssumed: v.optional(v.boolean()),
  hasIsoWeeks: v.optional(v.boolean()),
  hasPeriods: v.optional(v.boolean()),
  areCodes: v.optional(v.boolean()),
  areNumbers: v.optional(v.boolean()),
  subheadings: v.optional(v.array(v.string())),
});

const STEP = v.lazy((input): Schema<RecipeStep> => {
  const kind = String((input as Partial<RecipeStep> | null)?.kind);
  return Object.hasOwn(STEP_KINDS, kind) ? STEP_KINDS[kind].schema : v.never("Expected a known kind of step");
});

function readsEachColumnOnce(recipe: Recipe): boolean {
  const names = [...featureNames(recipe), recipe.target];
  return new Set(names).size === names.length;
}

export const RECIPE: Schema<Recipe> = v.pipe(
  v.strictObject({
    derivation: v.optional(DERIVATION),
    steps: v.array(STEP),
    grids: v.optional(v.array(GRID)),
    target: v.string(),
    positive: v.optional(COUNT),
    classes: v.pipe(DISTINCT_TEXTS, v.minLength(2), v.maxLength(LIMITS.classes)),
    notations: v.pipe(
      v.array(NOTATION),
      v.transform((notations) => new Map(notations.map(({ name, ...notation }) => [name, notation]))),
    ),
  }) as Schema<Recipe>,
  v.check(readsEachColumnOnce, "Expected columns whose names all differ"),
  v.check(({ positive = 0, classes }) => positive < classes.length, "Expected a positive class among the classes"),
  v.check(({ steps }) => steps.every(readsEarlierSteps), "Expected products of earlier steps"),
  v.check(
    ({ steps, grids = [] }) => grids.every((grid) => fitsSteps(grid, steps)),
    "Expected grids that fit their steps",
  ),
);

/** The way back. JSON has no Map, and a column's name may be one that an object cannot have. */
export function storedRecipe(recipe: Recipe): object {
  return { ...recipe, notations: Array.from(recipe.notations, ([name, notation]) => ({ name, ...notation })) };
}

function tallySchema(step: RecipeStep, classes: number): Schema<FeatureTally> {
  const form = v.literal(step.form);
  switch (step.form) {
    case "codes":
      return v.strictObject({ form, counts: numbers((step.labels.length + 1) * classes, 0) }) as Schema<CodesTally>;
    case "bag":
      return v.strictObject({ form, counts: numbers(step.words.length * classes, 0), blankRows: COUNT }) as Schema<
        BagTally
      >;
    case "numbers":
      return v.strictObject({
        form,
        weights: numbers(classes, 0),
        means: numbers(classes),
        deviations: numbers(classes, 0),
        range: v.optional(INTERVAL),
      }) as Schema<NumbersTally>;
  }
}

/** A tally for each step. */
export function talliesSchema({ steps, classes }: Recipe): Schema<FeatureTally[]> {
  return inTurn(steps.map((step) => tallySchema(step, classes.length)));
}
