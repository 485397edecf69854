import { ClasslabError } from "../core/errors.ts";
import { checkOptions, is } from "../core/options.ts";
import { formatNumber, sentences, tidy } from "../core/text.ts";
import { columnFinder } from "../data/roles.ts";
import { extent, greatest, range, rowOf } from "../math/vectors.ts";
import { NaiveBayes } from "../models/naive_bayes/naive_bayes.ts";
import { likelihoodsOf } from "../models/naive_bayes/tables.ts";
import { valuesOf } from "../recipe/recipe.ts";
import { presentClasses } from "../recipe/tally.ts";
import { Figure } from "../view/figure.ts";
import { expect, leftOut } from "./common.ts";

/** Which features a figure shows. */
export interface FeatureOptions {
  /** Their names; by default, as many as fit. */
  features?: readonly string[];
}

const MOST_VALUES = 40;
const MOST_CLASSES = 26;

export function chosenFeatures(caller: string, model: NaiveBayes, options: FeatureOptions, numeric: boolean): number[] {
  expect(caller, model, NaiveBayes, "a Naive Bayes model");
  const { steps } = model.recipe;
  const asked = checkOptions(`plot.${caller}`, options, { features: is.texts }).features;
  const find = columnFinder(steps.map(({ name }) => name));
  const canBeDrawn = (j: number): unknown =>
    numeric ? model.fitted.parameters.gaussians[j] : valuesOf(steps[j])?.length;
  const chosen = (asked?.map((name) => find(name, "features")) ?? range(steps.length)).filter(canBeDrawn);
  if (chosen.length) return chosen;
  throw new ClasslabError(
    numeric
      ? "plot.densities needs a numeric feature that varies. For labels, use plot.likelihoods."
      : "plot.likelihoods needs labels or words. For numeric features, use plot.densities.",
  );
}

/** P(value | class) for labels and words. Where there are many, those that differ most between the classes. */
export function likelihoods(model: NaiveBayes, options: FeatureOptions = {}): Figure {
  const chosen = chosenFeatures("likelihoods", model, options, false);
  const present = presentClasses(model.fitted);
  const { classes, steps } = model.recipe;
  const shown = greatest(model.fitted.classWeights, Math.min(present.length, MOST_CLASSES)).sort((a, b) => a - b);
  const all = chosen.flatMap((j) => {
    const table = likelihoodsOf(model.fitted, j);
    const { form, name } = steps[j];
    return valuesOf(steps[j])!.map((value, v) => {
      const line = rowOf(table, v, classes.length);
      const chances = shown.map((k) => line[k]);
      const [low, high] = extent(chances);
      return {
        label: form === "bag" ? `"${value}"` : `${name} = ${value}`,
        chances,
        gap: high - low,
        full: form === "bag" ? high : 1,
      };
    });
  });
  const lines = greatest(all.map(({ gap }) => gap), MOST_VALUES).sort((a, b) => a - b).map((i) => all[i]);
  const brief = (chance: number): string =>
    shown.length > 8 ? chance.toFixed(2).replace(/^0/, "") : formatNumber(chance, 2);
  return new Figure({
    title: "Likelihoods: P(value | class)",
    subtitle: sentences(
      `With alpha ${tidy(model.alpha)}. A row whose shades differ is evidence.`,
      leftOut(all.length - lines.length, "value"),
      leftOut(present.length - shown.length, "class", "classes"),
    ),
    alt: `The probability of each value within each class. It differs most for ${
      all[greatest(all.map(({ gap }) => gap), 1)[0]].label
    }.`,
    panels: [{
      x: { title: "class", labels: shown.map((k) => classes[k]) },
      y: { title: "value", labels: lines.map(({ label }) => label) },
      marks: [{
        kind: "cells",
        shades: lines.map(({ chances, full }) => chances.map((chance) => chance / full || 0)),
        texts: lines.map(({ chances }) => chances.map(brief)),
        notes: lines.map(({ label, chances }) =>
          chances.map((chance, i) => `P(${label} | ${classes[shown[i]]}) = ${formatNumber(chance)}`)
        ),
      }],
    }],
  });
}
