// The label that each feature's others are compared with, and the interactions, which are made of those others.
import { ArgumentError } from "../../core/errors.ts";
import { grouped, listOf, quote } from "../../core/text.ts";
import { columnFinder } from "../../data/roles.ts";
import { indicesWhere, sum } from "../../math/vectors.ts";
import type { Recipe } from "../../recipe/recipe.ts";
import type { CodesStep, RecipeStep } from "../../recipe/step.ts";
import { newProduct, type ProductFactor, type ProductStep } from "../../recipe/steps/product.ts";
import { labelFinder } from "../../schema/apply/labels.ts";

/** By the name of a column. */
export type References = Readonly<Record<string, string | number | boolean>>;

/** No table of coefficients is read beyond this, and each product costs a column of numbers. */
const MOST_PRODUCTS = 1000;

/** The share of the rows that has each label. */
export function labelShares({ labels, firstEncoded, means, missingShare }: CodesStep): Float64Array {
  if (missingShare === 1) return new Float64Array(labels.length);
  return firstEncoded === 0 ? means : Float64Array.of(1 - means[0], means[0]);
}

function referenceOf(step: CodesStep, label: string): number {
  const code = labelFinder(step.labels)(label);
  if (code < 0) {
    throw new ArgumentError(
      `reference: column ${quote(step.name)} has no label ${quote(label)}. It has ${listOf(step.labels, 20)}.`,
    );
  }
  if (labelShares(step)[code] > 0) return code;
  throw new ArgumentError(`reference: no training row has ${quote(label)} in column ${quote(step.name)}.`);
}

/** For each step of a learnt recipe: the label that is asked for, or else the first that has rows. 0 for other steps. */
export function chooseBaselines({ steps }: Recipe, references: References = {}): number[] {
  const baselines = steps.map((step) =>
    step.form === "codes" ? Math.max(0, labelShares(step).findIndex((share) => share > 0)) : 0
  );
  const find = columnFinder(steps.map(({ name }) => name));
  for (const [name, label] of Object.entries(references)) {
    const j = find(name, "reference");
    const step = steps[j];
    if (step.form !== "codes") throw new ArgumentError(`reference: column ${quote(step.name)} has no labels.`);
    baselines[j] = referenceOf(step, String(label));
  }
  return baselines;
}

/** The places of the columns of some pairs, each pair once and the earlier column first. */
export function pairPlaces(
  option: string,
  steps: readonly RecipeStep[],
  pairs: readonly (readonly string[])[],
): number[][] {
  const find = columnFinder(steps.map(({ name }) => name));
  const places = pairs.map((names) => names.map((name) => find(name, option)).sort((a, b) => a - b));
  for (const [first, second] of places) {
    const text = [first, second].find((j) => steps[j].form === "bag");
    if (text !== undefined) {
      throw new ArgumentError(`${option}: ${quote(steps[text].name)} is text, which cannot be in a pair.`);
    }
    if (first === second) throw new ArgumentError(`${option}: ${quote(steps[first].name)} is paired with itself.`);
  }
  return [...new Map(places.map((pair) => [pair.join(), pair])).values()];
}

/**
 * A step for each product of two features' columns, the baselines apart. With `isCentred`, a number is measured from its
 * mean, as a penalty needs if its origin is to change nothing.
 */
export function productSteps(
  learnt: Recipe,
  pairs: readonly (readonly string[])[],
  baselines: readonly number[],
  isCentred: boolean,
): ProductStep[] {
  const factorsOf = (source: number): { name: string; factor: ProductFactor }[] => {
    const step = learnt.steps[source];
    if (step.form === "bag") return [];
    if (step.form === "numbers") {
      return [{ name: step.name, factor: { source, origin: isCentred ? step.center : 0 } }];
    }
    const shares = labelShares(step);
    return indicesWhere(shares.length, (label) => shares[label] > 0 && label !== baselines[source])
      .map((label) => ({ name: `${step.name}=${step.labels[label]}`, factor: { source, label } }));
  };
  const sides = pairPlaces("interactions", learnt.steps, pairs).map((pair) => pair.map(factorsOf));
  const count = sum(sides.map(([first, second]) => first.length * second.length));
  if (count > MOST_PRODUCTS) {
    throw new ArgumentError(
      `interactions: these would make ${grouped(count)} columns, and the limit is ${grouped(MOST_PRODUCTS)}.`,
    );
  }
  return sides.flatMap(([first, second]) =>
    first.flatMap((a) => second.map((b) => newProduct(`${a.name} × ${b.name}`, [a.factor, b.factor])))
  );
}
