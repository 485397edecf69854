// How raw columns become a model's inputs. A recipe is plain data: it is learnt once, and a model file holds it.
import { type Derivation, neededFor } from "../derive/expression.ts";
import { type Attribute, ATTRIBUTE_TYPES } from "../schema/attribute.ts";
import type { Notations } from "../schema/notation/notation.ts";
import type { RecipeOptions, RecipeStep, StepKind } from "./step.ts";
import { COUNTS } from "./steps/counts.ts";
import { DATE } from "./steps/date.ts";
import type { GridStep } from "./steps/grid.ts";
import { LABELS } from "./steps/labels.ts";
import { NUMBER } from "./steps/number.ts";
import { PRODUCT } from "./steps/product.ts";
import { TEXT } from "./steps/text.ts";
import type { FeatureTally, Totals } from "./tally.ts";

/** A new kind of feature is a file in steps/ and a line here. A column goes to the first kind that takes it. */
export const STEP_KINDS: Readonly<Record<string, StepKind>> = {
  labels: LABELS,
  number: NUMBER,
  date: DATE,
  text: TEXT,
  counts: COUNTS,
  product: PRODUCT,
};

/** @internal */
export interface Recipe {
  /** The columns that are made from others, before any step reads them. */
  readonly derivation?: Derivation;
  readonly steps: readonly RecipeStep[];
  /** A second stage, which reads what the steps give. */
  readonly grids?: readonly GridStep[];
  /** The name of the class column. */
  readonly target: string;
  /** The classes, in declared order. */
  readonly classes: readonly string[];
  /** The place of the class that the user is interested in, if they have named one. */
  readonly positive?: number;
  /** How the training data wrote its columns, the class included. */
  readonly notations: Notations;
}

/**
 * The answer to a fit's first pass.
 * @internal
 */
export interface Tally extends Totals {
  /** The recipe that read the rows, with all the words that it met. */
  readonly recipe: Recipe;
  /** One for each step. */
  readonly features: readonly FeatureTally[];
  /** Whether each pass is a query, so that a fit should ask for as few as it can. */
  readonly areRowsRemote?: boolean;
}

export function kindOf(step: RecipeStep): StepKind {
  return STEP_KINDS[step.kind];
}

/** Steps that can read these columns, but have learnt nothing yet. */
export function startSteps(attributes: readonly Attribute[], options: RecipeOptions): RecipeStep[] {
  const kinds = Object.values(STEP_KINDS);
  const takers = Object.fromEntries(
    ATTRIBUTE_TYPES.map((type) => [type, kinds.find((kind) => kind.takes(type, options))!]),
  );
  const steps: RecipeStep[] = [];
  for (const attribute of attributes) {
    const kind = takers[attribute.type];
    if (!kind.isJoint) steps.push(kind.start([attribute], options));
  }
  for (const kind of kinds.filter(({ isJoint }) => isJoint)) {
    const taken = attributes.filter(({ type }) => takers[type] === kind);
    if (taken.length > 0) steps.push(kind.start(taken, options));
  }
  return steps;
}

/** A copy that can read more training rows, whose new words would otherwise join the original's. */
export function reopenRecipe(recipe: Recipe): Recipe {
  const steps = recipe.steps.map((step) => step.form === "bag" ? { ...step, words: [...step.words] } : step);
  return { ...recipe, steps };
}

export function learnRecipe(tally: Tally): Recipe {
  const steps = tally.recipe.steps.map((step, j) => kindOf(step).learn(step, tally.features[j], tally));
  return { ...tally.recipe, steps };
}

/** The columns of the data that a recipe reads, without the class. */
export function attributesOf({ steps, derivation }: Recipe): Attribute[] {
  const features = steps.flatMap((step) => {
    const { names, type, labels } = kindOf(step).reads(step);
    return names.map((name) => (labels ? { name, type, values: labels } : { name, type }) as Attribute);
  });
  if (!derivation) return features;
  const others = new Set([...derivation.inputs, ...derivation.columns].map(({ name }) => name));
  return [...features.filter(({ name }) => !others.has(name)), ...derivation.inputs];
}

/** The names of the columns that the steps read, derived ones too. Counts may have very many, which are then not copied. */
export function featureNames({ steps }: Pick<Recipe, "steps">): readonly string[] {
  const [first = [], ...others] = steps.map((step) => kindOf(step).reads(step).names);
  return others.length === 0 ? first : [first, ...others].flat();
}

/** The names of the columns that the data must have. */
export function namesRead(recipe: Recipe): readonly string[] {
  return recipe.derivation ? attributesOf(recipe).map(({ name }) => name) : featureNames(recipe);
}

/** The same recipe with other steps, and without the derived columns and the notations that those do not need. */
export function withSteps(recipe: Recipe, steps: readonly RecipeStep[]): Recipe {
  const changed = { ...recipe, steps, derivation: neededFor(featureNames({ steps }), recipe.derivation) };
  const used = new Set([recipe.target, ...namesRead(changed)]);
  return { ...changed, notations: new Map([...recipe.notations].filter(([name]) => used.has(name))) };
}

/** The columns that a recipe reads, and the class column last. */
export function attributesWithClass(recipe: Recipe): Attribute[] {
  return [...attributesOf(recipe), { name: recipe.target, type: "nominal", values: [...recipe.classes] }];
}

/** A step's labels or words, or undefined for a number. */
export function valuesOf(step: RecipeStep): readonly string[] | undefined {
  return step.form === "codes" ? step.labels : step.form === "bag" ? step.words : undefined;
}
