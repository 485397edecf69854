// A Naive Bayes model and its test rows, as lib/lab/trace.ts takes them.
import { counted } from "../core/text.ts";
import { storedAt } from "../data/columns.ts";
import { factorsOf, traceBayes, type TracedCell, type TracedFeature } from "../lab/trace.ts";
import { range, rowOf, sum } from "../math/vectors.ts";
import type { Fitted } from "../models/contract/kind.ts";
import type { NaiveBayesParameters } from "../models/naive_bayes/parameters.ts";
import { forEachEntry } from "../recipe/bag.ts";
import { type Batch, type Input, isBag, sliceBatch } from "../recipe/batch.ts";
import { kindOf, valuesOf } from "../recipe/recipe.ts";
import type { RecipeStep } from "../recipe/step.ts";
import { unitOf } from "../recipe/units.ts";
import type { BayesPage } from "./browser/bayes_view.ts";
import type { TestedRows } from "./tested_rows.ts";

type Model = Fitted<NaiveBayesParameters>;

/** A page holds at most this many test rows, cells of them, counts, and lines of counts. */
const PAGE = { rows: 200, cells: 10_000, counts: 12_000, lines: 600, leastLines: 8 };
/** Of a feature with more labels than this, a page has only those that its rows use. */
const MOST_LABELS = 24;

/** Each feature with the place of its step. A constant number is no evidence, and is not among them. */
function tracedFeatures({ recipe, parameters }: Model): { feature: TracedFeature; step: number }[] {
  const K = recipe.classes.length;
  return recipe.steps.flatMap((own, step): { feature: TracedFeature; step: number }[] => {
    const { name } = own;
    const tally = parameters.tallies[step];
    if (tally.form !== "numbers") {
      const values = valuesOf(own)!;
      const counts = values.map((_, place) => Array.from(rowOf(tally.counts, place, K)));
      const totals = range(K).map((k) => sum(counts.map((line) => line[k])));
      const kind = tally.form === "bag" ? "words" : "labels";
      return [{ step, feature: { kind, name, values, counts, totals, valueCount: values.length } }];
    }
    const gaussians = parameters.gaussians[step];
    if (!gaussians) return [];
    const unit = unitOf(own);
    const inUnits = (values: ArrayLike<number>): number[] => Array.from(values, (value) => value / unit);
    const means = inUnits(gaussians.means);
    const deviations = inUnits(gaussians.deviations);
    const kind = kindOf(own).isTime ? "date" : "number";
    return [{ step, feature: { kind, name, means, deviations, unit, range: tally.range && inUnits(tally.range) } }];
  });
}

/** One step's cell in each row of a batch. */
function tracedCells(step: RecipeStep, input: Input, rows: number): TracedCell[] {
  if (isBag(input)) {
    const cells = range(rows).map((): [number, number][] => []);
    forEachEntry(input, (row, word, count) => cells[row].push([word, count]));
    return cells;
  }
  const missing = step.form === "codes" ? step.labels.length : NaN;
  return range(rows).map((row) => {
    const cell = storedAt(input, row) as number;
    return cell === missing || Number.isNaN(cell) ? null : cell / unitOf(step);
  });
}

interface TracedColumn {
  readonly feature: TracedFeature;
  readonly cells: readonly TracedCell[];
}

function tracedColumns(model: Model, batch: Batch): TracedColumn[] {
  return tracedFeatures(model).map(({ feature, step }) => ({
    feature,
    cells: tracedCells(model.recipe.steps[step], batch.inputs[step], batch.rows),
  }));
}

/** A column's first rows, with no more of its many values than they use. */
function trimmed({ feature, cells: all }: TracedColumn, rows: number): TracedColumn {
  const cells = all.slice(0, rows);
  if (!("counts" in feature) || (feature.kind === "labels" && feature.valueCount <= MOST_LABELS)) {
    return { feature, cells };
  }
  const used = [
    ...new Set(cells.flatMap((cell) => typeof cell === "number" ? cell : cell?.map(([place]) => place) ?? [])),
  ];
  const places = new Map(used.map((place, i) => [place, i]));
  return {
    feature: {
      ...feature,
      values: used.map((place) => feature.values[place]),
      counts: used.map((place) => feature.counts[place]),
    },
    cells: cells.map((cell) =>
      typeof cell === "number"
        ? places.get(cell)!
        : cell && cell.map(([place, times]) => [places.get(place)!, times] as const)
    ),
  };
}

function linesOf({ feature }: TracedColumn): number {
  return "counts" in feature ? feature.values.length : 2;
}

/** As many rows as fit with all their features or, if not even a few do, a few with as many features as fit. */
function fitToPage(
  columns: readonly TracedColumn[],
  testRows: number,
  classCount: number,
): { rows: number; listed: Map<number, TracedColumn> } {
  const mostLines = Math.max(PAGE.leastLines, Math.min(PAGE.lines, PAGE.counts / classCount));
  const fits = (rows: number): boolean =>
    rows * Math.max(columns.length, classCount) <= PAGE.cells &&
    sum(columns.map((column) => linesOf(trimmed(column, rows)))) <= mostLines;
  let rows = Math.min(testRows, PAGE.rows);
  while (rows > 5 && !fits(rows)) rows = Math.ceil(rows / 2);
  const listed = new Map<number, TracedColumn>();
  let lines = 0;
  columns.forEach((whole, j) => {
    const column = trimmed(whole, rows);
    if (lines + Math.max(1, linesOf(column)) > mostLines) return;
    lines += Math.max(1, linesOf(column));
    listed.set(j, column);
  });
  return { rows, listed };
}

export function bayesPage(model: Model, { batch, actual }: TestedRows): BayesPage {
  const { recipe: { classes }, classWeights, parameters: { alpha } } = model;
  const columns = tracedColumns(model, sliceBatch(batch, 0, Math.min(batch.rows, PAGE.rows)));
  const { rows, listed } = fitToPage(columns, batch.rows, classes.length);
  const shown = [...listed.values()];
  const others = columns.filter((_, j) => !listed.has(j));
  const restOf = (row: number): number[] => {
    const factors = others.flatMap(({ feature, cells }) => factorsOf(feature, cells[row], alpha));
    return classes.map((_, k) => sum(factors.map(({ logs }) => logs[k])));
  };
  const lacksLabels = ({ feature }: TracedColumn): boolean =>
    feature.kind === "labels" && feature.values.length < feature.valueCount;
  return {
    classes,
    classRows: Array.from(classWeights),
    alpha,
    features: shown.map(({ feature }) => feature),
    rows: range(rows).map((row) => ({
      number: row,
      actual: actual[row],
      cells: shown.map(({ cells }) => cells[row]),
      rest: others.length > 0 ? restOf(row) : undefined,
    })),
    notes: [
      rows < batch.rows &&
      `These are the first ${rows} of ${counted(batch.rows, "test row")}. For others, pass just those.`,
      others.length > 0 &&
      `Summed in one line: ${counted(others.length, "feature")} more. So alpha cannot be changed here.`,
      shown.some(lacksLabels) && "A feature of many labels lists only those of these rows.",
    ].filter((note) => note !== false),
  };
}

export function bayesQuantities(model: Model, tested: TestedRows | undefined): Record<string, unknown> {
  const { recipe: { classes }, classWeights, parameters: { alpha } } = model;
  const classRows = Array.from(classWeights);
  function* rows(): Generator<object> {
    if (!tested) return;
    const columns = tracedColumns(model, tested.batch);
    const features = columns.map(({ feature }) => feature);
    const codes = tested.predictions.codes();
    for (let row = 0; row < codes.length; row++) {
      const trace = traceBayes(classRows, features, columns.map(({ cells }) => cells[row]), alpha);
      yield { row, actual: tested.actual[row], predicted: classes[codes[row]], ...trace };
    }
  }
  return { alpha, classRows, features: tracedFeatures(model).map(({ feature }) => feature), rows: rows() };
}
