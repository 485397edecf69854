// What a Naive Bayes model has learnt, as tables.
import type { Cell } from "../../core/cell.ts";
import { Table } from "../../data/table.ts";
import { columnOf, greatest, rowOf, rowSums, sum } from "../../math/vectors.ts";
import { valuesOf } from "../../recipe/recipe.ts";
import type { BagStep } from "../../recipe/step.ts";
import { nodeValues } from "../../recipe/steps/grid.ts";
import { type BagTally, type CodesTally, presentClasses } from "../../recipe/tally.ts";
import { shownMean, unitNotes, unitOf } from "../../recipe/units.ts";
import type { Fitted } from "../contract/kind.ts";
import { likelihoods, priors } from "./estimates.ts";
import type { NaiveBayesParameters } from "./parameters.ts";

type Model = Fitted<NaiveBayesParameters>;

function countsOf({ parameters }: Model, feature: number): Float64Array {
  return (parameters.tallies[feature] as CodesTally | BagTally).counts;
}

/** P(value | class) for one feature's labels or words. */
export function likelihoodsOf(model: Model, feature: number, alpha: number = model.parameters.alpha): Float64Array {
  const { steps, classes } = model.recipe;
  return likelihoods(countsOf(model, feature), valuesOf(steps[feature])!.length, classes.length, alpha);
}

/** A first line for the class itself, then one for each label or word, with a column per class. */
function valueTable(
  { recipe }: Model,
  title: string,
  first: Cell[],
  tableOf: (feature: number) => Float64Array,
): Table {
  const { steps, classes, target } = recipe;
  const rows = steps.flatMap((step, j) => {
    const values = valuesOf(step);
    if (!values) return [];
    const table = tableOf(j);
    return values.map((value, line) => [step.name, value, ...rowOf(table, line, classes.length)]);
  });
  return Table.fromRows(["feature", "value", ...classes], [[target, ...first], ...rows], { title, rows: 40 });
}

export function countTable(model: Model): Table {
  return valueTable(model, "Counts", ["(all rows)", ...model.classWeights], (j) => countsOf(model, j));
}

export function likelihoodTable(model: Model): Table {
  const first = ["(prior)", ...priors(model.classWeights, model.parameters.alpha)];
  return valueTable(model, "P(value | class)", first, (j) => likelihoodsOf(model, j));
}

export function gaussianTable({ recipe, parameters }: Model): Table {
  const rows = parameters.tallies.flatMap((tally, j) => {
    if (tally.form !== "numbers") return [];
    const { means, deviations } = parameters.gaussians[j] ?? tally;
    const step = recipe.steps[j];
    return recipe.classes.map((label, k) => {
      const deviation = deviations[k] / unitOf(step);
      return [step.name, label, tally.weights[k], shownMean(step, means[k], deviations[k]), deviation, deviation ** 2];
    });
  });
  const header = ["feature", "class", "rows", "mean", "deviation", "variance"];
  return Table.fromRows(header, rows, { title: "Gaussians", notes: unitNotes(recipe) });
}

export function kernelTable({ recipe: { steps, grids = [], classes }, parameters: { kernels = [] } }: Model): Table {
  const rows = grids.flatMap(({ name, axes: [axis] }, i) =>
    nodeValues(axis, steps[axis.source]).slice(0, -1).map((
      knot,
      line,
    ) => [name, knot, ...rowOf(kernels[i].probabilities, line, classes.length)])
  );
  return Table.fromRows(["feature", "knot", ...classes], rows, { title: "P(knot | class)" });
}

/**
 * Words ranked by ln(1 + count) ln(p / q), where p is the word's probability in the class and q in all the others.
 * The ratio alone would put first the rare words that one class happens to have.
 */
function tellingWords(model: Model, feature: number, { name, words }: BagStep, most: number): Cell[][] {
  const { classes } = model.recipe;
  const smoothing = model.parameters.alpha || 1;
  const counts = countsOf(model, feature);
  const probabilities = likelihoodsOf(model, feature, smoothing);
  const uses = rowSums(counts, classes.length);
  return presentClasses(model).flatMap((k) => {
    const inClass = columnOf(counts, k, classes.length);
    const elsewhere = uses.map((all, word) => all - inClass[word] + smoothing);
    const allElsewhere = sum(elsewhere);
    const ratios = columnOf(probabilities, k, classes.length).map((p, word) => p / (elsewhere[word] / allElsewhere));
    const ranks = ratios.map((ratio, word) => Math.log1p(inClass[word]) * Math.log(ratio));
    const best = greatest(ranks, most).filter((word) => ratios[word] > 1);
    return best.map((word) => [classes[k], name, words[word], inClass[word], ratios[word]]);
  });
}

export function tellingWordTable(model: Model, most: number): Table {
  const rows = model.recipe.steps.flatMap((step, j) => step.form === "bag" ? tellingWords(model, j, step, most) : []);
  return Table.fromRows(["class", "feature", "word", "count", "times likelier"], rows, {
    title: "Most telling words, by both count and ratio",
    rows: Math.max(30, 2 * most),
  });
}
