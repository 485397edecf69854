// The option `monotone`: which way the positive class's probability may move as each of some features rises.
import { ArgumentError, ClasslabError } from "../../core/errors.ts";
import { splitPairs } from "../../core/lists.ts";
import { isRecord, type Rule, rule } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import { finder } from "../../core/spelling.ts";
import { listOf, quote } from "../../core/text.ts";
import { columnsIn, neededFor } from "../../derive/expression.ts";
import type { Moments } from "../../math/moments.ts";
import type { Bounds } from "../../math/solvers/bounds.ts";
import { columnOf } from "../../math/vectors.ts";
import { orderedClasses } from "../../predict/decision.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { Recipe, Tally } from "../../recipe/recipe.ts";
import type { RecipeStep } from "../../recipe/step.ts";
import { classMoments, type FeatureTally, presentClasses, type Totals } from "../../recipe/tally.ts";
import { truthSpellings } from "../../schema/apply/labels.ts";
import type { DecisionOptions } from "../decision/options.ts";

/** By a feature's name: "up" if the positive class must never become less likely as it rises, and "down" for the reverse. */
export type Monotone = Readonly<Record<string, "up" | "down">>;

/** 1 where a score may only rise along a step's numbers or codes, -1 where it may only fall, and 0 where it is free. */
export type Direction = 1 | -1 | 0;

/** In standard errors. */
const CLEARLY = 3;

export const A_MONOTONE: Rule = {
  ...rule(
    '"up" or "down" for each of some columns, such as { late: "up" } (typed as late=up)',
    (value) => isRecord(value) && Object.values(value).every((way) => way === "up" || way === "down"),
  ),
  help: ["NAME=up,NAME=down", "which way the positive class's probability must go as a feature rises"],
  fromText(text): object | undefined {
    const pairs = splitPairs(text, "=", (_, way) => way === "up" || way === "down");
    const isContradictory = pairs?.some(([name, way]) => pairs.some((other) => other[0] === name && other[1] !== way));
    return pairs && !isContradictory ? Object.fromEntries(pairs) : undefined;
  },
};

/** 1 if a step's codes or numbers rise as its feature does, and -1 for yes before no. Other features have no order. */
function orderOf(step: RecipeStep, { notations }: Recipe): Direction {
  if (step.form !== "codes") return step.form === "numbers" ? 1 : 0;
  const placeOfYes = truthSpellings(step.labels, notations.get(step.name) ?? {}).get("true");
  return placeOfYes === undefined ? 0 : placeOfYes === 1 ? 1 : -1;
}

/** One for each step. A name that is no step's is passed over, since its feature may not have been selected. */
export function directionsOf(recipe: Recipe, monotone: Monotone = {}): Direction[] {
  const directions = recipe.steps.map((): Direction => 0);
  const find = finder(recipe.steps.map(({ name }) => name));
  for (const [name, way] of Object.entries(monotone)) {
    const j = find(name);
    if (j >= 0) directions[j] = (way === "up" ? 1 : -1) * orderOf(recipe.steps[j], recipe) as Direction;
  }
  return directions;
}

/** Throws unless each name is a feature that has an order, and that moves the score by no other way than its own term. */
export function checkMonotone(
  recipe: Recipe,
  { monotone = {}, positive }: { monotone?: Monotone } & DecisionOptions,
): void {
  const { steps, derivation, classes } = recipe;
  if (positive === undefined && recipe.positive === 0) {
    throw new ArgumentError(
      `The costs make ${
        quote(classes[0])
      } the positive class, which would turn every direction of monotone round. Name ` +
        `the class that the directions are about, with positive (--positive).`,
    );
  }
  const features = steps.map(({ name }) => name);
  const places = Object.keys(monotone).map((name) => {
    const j = finder(features)(name);
    if (j >= 0) return j;
    throw new ArgumentError(`monotone: ${quote(name)} is not a feature. The features are ${listOf(features, 20)}.`);
  });
  places.forEach((j, i) => {
    const name = quote(steps[j].name);
    if (places.indexOf(j) < i) throw new ArgumentError(`monotone: ${name} is named twice.`);
    if (orderOf(steps[j], recipe) === 0) {
      throw new ArgumentError(
        `monotone: ${name} is not a number, a date, or yes and no, so it has no order. Derive a number from it.`,
      );
    }
    const isMadeFromIt = ({ name }: RecipeStep): boolean | undefined =>
      neededFor([name], derivation)?.columns.some(({ expression }) => columnsIn(expression).includes(steps[j].name));
    const derived = derivation && steps.find(isMadeFromIt);
    if (!derived) return;
    throw new ArgumentError(
      `monotone: the feature ${
        quote(derived.name)
      } is derived from ${name}, and could move the other way. Drop one of the ` +
        `two, or give a direction only to ${quote(derived.name)}.`,
    );
  });
}

export function checkTwoClasses(subject: string, totals: Totals): void {
  const { length } = presentClasses(totals);
  if (length > 2) throw new ClasslabError(`${subject} needs two classes, and these rows have ${length}.`);
}

/** How many standard errors the positive class's mean of a feature is above the other's. Yes and no count as their codes. */
function separationOf(tally: FeatureTally, [negative, positive]: readonly number[]): number {
  const momentsOf = (k: number): Moments => {
    if (tally.form === "numbers") return classMoments(tally)[k];
    const [first, second] = columnOf(tally.counts, k, tally.counts.length / 3);
    const mean = second / (first + second);
    return { weight: first + second, mean, deviation: Math.sqrt(mean * (1 - mean)) };
  };
  const [low, high] = [negative, positive].map(momentsOf);
  return (high.mean - low.mean) / Math.sqrt(low.deviation ** 2 / low.weight + high.deviation ** 2 / high.weight);
}

/** Throws unless there are two classes. Warns of a feature that clearly goes the other way, which is usually a slip. */
export function checkDirections(tally: Tally, monotone: Monotone | undefined, reporter: Reporter): void {
  if (!monotone) return;
  checkTwoClasses("monotone", tally);
  const { recipe, features } = tally;
  const ordered = orderedClasses(recipe, tally);
  directionsOf(recipe, monotone).forEach((direction, j) => {
    if (direction === 0 || !(direction * separationOf(features[j], ordered) < -CLEARLY)) return;
    const step = recipe.steps[j];
    const [asked, found] = direction === orderOf(step, recipe) ? ["up", "falls"] : ["down", "rises"];
    reporter.warn(
      "against monotone",
      `${quote(step.name)} is to go "${asked}", but in these rows the probability of ${
        quote(recipe.classes[ordered[1]])
      } ${found} ` +
        `with it, so it may have no effect. Check the direction, and the positive class.`,
    );
  });
}

/** The bounds of a linear model's weights, the bias last. Undefined if there are none. */
export function boundsOfWeights({ recipe, spans, width }: Encoding, monotone?: Monotone): Bounds | undefined {
  const bounds = new Int8Array(width + 1);
  directionsOf(recipe, monotone).forEach((direction, j) => direction && (bounds[spans[j].first] = direction));
  return bounds.some(Boolean) ? bounds : undefined;
}
