import { type Column, dense } from "../data/columns.ts";
import type { Data } from "../data/dataset.ts";
import { columnFinder } from "../data/roles.ts";
import { evenlySpaced, extent, greatest, indicesWhere, range, rowOf, sum } from "../math/vectors.ts";
import { recodeClasses } from "../models/contract/training.ts";
import { gaussians, likelihoods as estimates } from "../models/naive_bayes/estimates.ts";
import { NaiveBayes } from "../models/naive_bayes/naive_bayes.ts";
import { ClasslabError } from "../support/errors.ts";
import { checkOptions, is } from "../support/options.ts";
import { formatNumber } from "../support/text.ts";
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
  const { features } = model.schema, asked = checkOptions(`plot.${caller}`, options, { features: is.texts }).features;
  const find = columnFinder(features.map(({ name }) => name));
  const chosen = (asked?.map((name) => find(name, "features")) ?? range(features.length))
    .filter((j) =>
      numeric ? !features[j].values && gaussians(model.trained.statistics, j) : features[j].values?.length
    );
  if (chosen.length) return chosen;
  throw new ClasslabError(
    numeric
      ? "plot.densities needs a numeric feature that varies. For labels, use plot.likelihoods."
      : "plot.likelihoods needs labels or words. For numeric features, use plot.densities.",
  );
}

/** P(value | class) for labels and words. Where there are many, those that differ most between the classes. */
export function likelihoods(model: NaiveBayes, options: FeatureOptions = {}): Figure {
  const chosen = chosenFeatures("likelihoods", model, options, false), { statistics } = model.trained;
  const { classes, features } = model.schema, shown = statistics.present.slice(0, 26);
  const all = chosen.flatMap((j) => {
    const table = estimates(statistics, j, model.alpha), { kind, name, values } = features[j];
    return values!.map((value, v) => {
      const line = rowOf(table, v, classes.length), chances = shown.map((k) => line[k]), [low, high] = extent(chances);
      return {
        label: kind === "words" ? `"${value}"` : `${name} = ${value}`,
        chances,
        gap: high - low,
        full: kind === "words" ? high : 1,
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
      leftOut(statistics.present.length - shown.length, "class", "classes"),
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
  const edges = evenlySpaced(low, high, bins + 1),
    width = edges[1] - edges[0],
    heights = new Float64Array(bins),
    total = sum(weights);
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
  const chosen = chosenFeatures("densities", model, options, true), { schema, trained: { statistics } } = model;
  const table = data && model.withClasses("plot.densities", data), batch = table && model.matcher().batch(table);
  const actual = table && recodeClasses(schema, table).codes;
  const shown = statistics.present.slice(0, MOST_SERIES),
    features = options.features ? chosen : chosen.slice(0, MOST_PANELS);
  const panels = features.map((j): Panel => {
    const bells = gaussians(statistics, j)!,
      cells = batch && dense(batch.inputs[j] as Column, batch.rows),
      observed = extent(cells ?? []);
    const reaches = shown.map((k) =>
      evenlySpaced(bells[k].mean - 3.5 * bells[k].deviation, bells[k].mean + 3.5 * bells[k].deviation, 61)
    );
    const marks = shown.flatMap((k, color): Trace[] => {
      const { mean, deviation } = bells[k], name = schema.classes[k], x = reaches[color];
      const bell: Trace = {
        kind: "line",
        name,
        color,
        x,
        y: x.map((at) => Math.exp(-(((at - mean) / deviation) ** 2) / 2) / deviation / Math.sqrt(2 * Math.PI)),
      };
      const rows = cells && observed[0] < observed[1]
        ? indicesWhere(cells.length, (i) => actual![i] === k && Number.isFinite(cells[i]))
        : [];
      if (rows.length === 0) return [bell];
      return [bell, {
        kind: "guide",
        name,
        color,
        ...outline(rows.map((i) => cells![i]), rows.map((i) => batch!.weights?.[i] ?? 1), ...observed),
      }];
    });
    return {
      x: { title: schema.features[j].name },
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
      leftOut(statistics.present.length - shown.length, "class", "classes"),
    ),
    alt: `A Gaussian for each class, over ${panels.map(({ x }) => x.title).join(", ")}.`,
    panels,
  });
}
