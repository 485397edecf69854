import { ClasslabError } from "../core/errors.ts";
import { checkOptions, is } from "../core/options.ts";
import { Reporter } from "../core/reporter.ts";
import { formatNumber } from "../core/text.ts";
import { type Column, dense } from "../data/columns.ts";
import type { Data } from "../data/dataset.ts";
import { columnFinder } from "../data/roles.ts";
import { evenlySpaced, extent, greatest, indicesWhere, range, rowOf, sum } from "../math/vectors.ts";
import { tableFor } from "../models/contract/arguments.ts";
import { NaiveBayes } from "../models/naive_bayes/naive_bayes.ts";
import { likelihoodsOf } from "../models/naive_bayes/tables.ts";
import { recodeClasses } from "../passes/training_rows.ts";
import { valuesOf } from "../recipe/recipe.ts";
import { presentClasses } from "../recipe/tally.ts";
import type { Panel, Trace } from "../view/chart.ts";
import { Figure } from "../view/figure.ts";
import { expect, leftOut, MOST_SERIES, sentences } from "./common.ts";

/** Which features a figure shows. */
export interface FeatureOptions {
  /** Their names; by default, as many as fit. */
  features?: readonly string[];
}

const MOST_VALUES = 40;
const MOST_PANELS = 4;
const MOST_BINS = 24;

function chosenFeatures(caller: string, model: NaiveBayes, options: FeatureOptions, numeric: boolean): number[] {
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
  const shown = present.slice(0, 26);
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
      `With alpha ${model.alpha}. A row whose shades differ is evidence.`,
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

/** A histogram of unit area, as a stepped outline. */
function outline(
  values: readonly number[],
  weights: readonly number[],
  low: number,
  high: number,
): Pick<Trace, "x" | "y"> {
  const bins = Math.min(MOST_BINS, Math.ceil(2 * Math.sqrt(values.length)));
  const edges = evenlySpaced(low, high, bins + 1);
  const width = edges[1] - edges[0];
  const heights = new Float64Array(bins);
  const total = sum(weights);
  values.forEach((value, i) =>
    heights[Math.min(bins - 1, Math.floor((value - low) / width))] += weights[i] / total / width
  );
  return {
    x: edges.flatMap((edge) => [edge, edge]),
    y: [0, ...Array.from(heights).flatMap((height) => [height, height]), 0],
  };
}

/** Each class's Gaussian for numeric features and, given `data`, the histograms that they stand for. */
export function densities(model: NaiveBayes, data?: Data, options: FeatureOptions = {}): Figure {
  const chosen = chosenFeatures("densities", model, options, true);
  const { recipe } = model;
  const present = presentClasses(model.fitted);
  const table = data && tableFor(recipe, data);
  const batch = table && model.read(table, new Reporter());
  const actual = table && recodeClasses(recipe, table).codes;
  const shown = present.slice(0, MOST_SERIES);
  const features = options.features ? chosen : chosen.slice(0, MOST_PANELS);
  const panels = features.map((j): Panel => {
    const { means, deviations } = model.fitted.parameters.gaussians[j]!;
    const cells = batch && dense(batch.inputs[j] as Column, batch.rows);
    const observed = extent(cells ?? []);
    const reaches = shown.map((k) => evenlySpaced(means[k] - 3.5 * deviations[k], means[k] + 3.5 * deviations[k], 61));
    const marks = shown.flatMap((k, color): Trace[] => {
      const mean = means[k];
      const deviation = deviations[k];
      const name = recipe.classes[k];
      const x = reaches[color];
      const gaussian: Trace = {
        kind: "line",
        name,
        color,
        x,
        y: x.map((at) => Math.exp(-(((at - mean) / deviation) ** 2) / 2) / deviation / Math.sqrt(2 * Math.PI)),
      };
      const rows = cells && observed[0] < observed[1]
        ? indicesWhere(cells.length, (i) => actual![i] === k && Number.isFinite(cells[i]))
        : [];
      if (rows.length === 0) return [gaussian];
      return [gaussian, {
        kind: "guide",
        name,
        color,
        ...outline(rows.map((i) => cells![i]), rows.map((i) => batch!.weights?.[i] ?? 1), ...observed),
      }];
    });
    return {
      x: { title: recipe.steps[j].name },
      y: { title: "density" },
      height: features.length > 1 ? 150 : 280,
      marks,
    };
  });
  return new Figure({
    title: "Class-conditional densities",
    subtitle: sentences(
      "Solid lines are the model's Gaussians.",
      data && "Dashed lines are the data's histograms.",
      leftOut(chosen.length - features.length, "feature"),
      leftOut(present.length - shown.length, "class", "classes"),
    ),
    alt: `A Gaussian for each class, over ${panels.map(({ x }) => x.title).join(", ")}.`,
    panels,
  });
}
