// What a Naive Bayes model has learnt, as tables.
import { Table } from "../../data/table.ts";
import { greatest, range, rowOf, sum } from "../../math/vectors.ts";
import type { Cell } from "../../view/blocks.ts";
import type { Statistics } from "../contract/statistics.ts";
import { gaussians, likelihoods, priors } from "./estimates.ts";

/** A first line for the class itself, then one for each label or word, with a column per class. */
function valueTable(
  { schema }: Statistics,
  title: string,
  first: Cell[],
  tableOf: (feature: number) => Float64Array,
): Table {
  const rows = schema.features.flatMap(({ name, values }, j) => {
    const table = values && tableOf(j);
    return (values ?? []).map((value, v) => [name, value, ...rowOf(table!, v, schema.classes.length)]);
  });
  return Table.fromRows(["feature", "value", ...schema.classes], [[schema.target, ...first], ...rows], {
    title,
    rows: 40,
  });
}

export function countTable(statistics: Statistics): Table {
  return valueTable(statistics, "Counts", ["(all rows)", ...statistics.totals], (j) => statistics.tallies[j]);
}

export function likelihoodTable(statistics: Statistics, alpha: number): Table {
  const first = ["(prior)", ...priors(statistics, alpha)];
  return valueTable(statistics, "P(value | class)", first, (j) => likelihoods(statistics, j, alpha));
}

export function gaussianTable(statistics: Statistics): Table {
  const { features, classes } = statistics.schema;
  const rows = features.flatMap(({ kind, name }, j) => {
    if (kind !== "numeric") return [];
    const bells = gaussians(statistics, j) ?? statistics.classMoments(j);
    return bells.map(({ weight, mean, deviation }, k) => [name, classes[k], weight, mean, deviation, deviation ** 2]);
  });
  return Table.fromRows(["feature", "class", "rows", "mean", "deviation", "variance"], rows, { title: "Gaussians" });
}

/**
 * Words ranked by ln(1 + count) ln(p / q), where p is the word's probability in the class and q in all the others.
 * The ratio alone would put first the rare words that one class happens to have.
 */
export function tellingWordTable(statistics: Statistics, alpha: number, count: number): Table {
  const { schema: { features, classes }, tallies, present } = statistics, K = classes.length, smoothing = alpha || 1;
  const rows = features.flatMap(({ kind, name, values }, j) => {
    if (kind !== "words") return [];
    const inClass = likelihoods(statistics, j, smoothing), tally = tallies[j];
    const uses = Float64Array.from(values, (_, v) => sum(rowOf(tally, v, K)));
    return present.flatMap((k) => {
      const elsewhere = uses.map((all, v) => all - tally[v * K + k] + smoothing), total = sum(elsewhere);
      const ratios = elsewhere.map((others, v) => inClass[v * K + k] / (others / total));
      const ranks = range(values.length).map((v) => Math.log1p(tally[v * K + k]) * Math.log(ratios[v]));
      return greatest(ranks, count).filter((v) => ratios[v] > 1)
        .map((v) => [classes[k], name, values[v], tally[v * K + k], ratios[v]]);
    });
  });
  const header = ["class", "feature", "word", "count", "times likelier"];
  return Table.fromRows(header, rows, {
    title: "Most telling words, by both count and ratio",
    rows: Math.max(30, 2 * count),
  });
}
