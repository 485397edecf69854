// How much a model relies on each column: the rise in its log-loss when that column's cells are shuffled among the rows.
import { ClasslabError } from "../core/errors.ts";
import { runJob, silentReporter } from "../core/job.ts";
import { checkArgument, checkOptions, is } from "../core/options.ts";
import type { Reporter } from "../core/reporter.ts";
import { counted, formatNumber } from "../core/text.ts";
import { type Codes, gather, isSparse, numbersAt, SparseBuilder } from "../data/columns.ts";
import { type Data, type Dataset, takeRows } from "../data/dataset.ts";
import { DEFAULT_SEED } from "../data/splits.ts";
import { Table } from "../data/table.ts";
import { type Random, seededRandom, shuffle } from "../math/random.ts";
import { addScaled, firstAtLeast, indicesWhere, pick, range, squaredLength, sum } from "../math/vectors.ts";
import { tableFor } from "../models/contract/arguments.ts";
import { A_MODEL, type Classifier } from "../models/contract/classifier.ts";
import { warnOfLeaks } from "../models/contract/leaks.ts";
import { recodeClasses } from "../passes/training_rows.ts";
import { logProbabilitiesOf } from "../predict/predictions.ts";
import { takeBag } from "../recipe/bag.ts";
import { type Batch, columnAt, type Input, isBag } from "../recipe/batch.ts";
import type { RecipeReader } from "../recipe/reader.ts";
import { isProduct } from "../recipe/steps/product.ts";
import type { Outcomes } from "./outcomes.ts";
import { rescorers } from "./rescoring.ts";
import { LEAST_LOG_PROBABILITY } from "./totals.ts";

/** Options of {@linkcode importance}. */
export interface ImportanceOptions {
  /** How many times each column is shuffled; 5 by default. */
  repeats?: number;
  /** The same seed gives the same shuffles; 1 by default. */
  seed?: number;
}

export const RISE = "rise in log-loss";
const DEFAULT_REPEATS = 5;
/** A large table is sampled, down to about this many rows times columns times classes. */
const SAMPLE = { cells: 2e6, leastRows: 1000, mostRows: 20_000 };

/** The cells of the rows `from`, which may be in any order and may repeat. */
function cellsFrom(input: Input, from: readonly number[]): Input {
  if (isBag(input)) return takeBag(input, from);
  if (!isSparse(input)) return gather(input, from);
  const builder = new SparseBuilder();
  numbersAt(input, from).forEach((cell, row) => cell === 0 || builder.add(row, 0, cell));
  return builder.finish(1)[0];
}

/**
 * `count` draws from some rows, each row as often as its weight deserves: one draw from each equal slice of the summed
 * weight. So with as many draws as the weights add up to, a row of weight 3 is drawn just three times.
 */
function drawByWeight(weights: Float64Array, count: number, random: Random): number[] {
  const slice = sum(weights) / count;
  let row = 0;
  let reached = weights[0];
  return range(count).map((draw) => {
    const position = (draw + random.uniform()) * slice;
    while (position >= reached && row < weights.length - 1) reached += weights[++row];
    return row;
  });
}

/** Rows of equal weight, which stand for those of `data` that have one of the model's classes. */
interface DrawnRows {
  readonly batch: Batch;
  readonly actual: Codes;
  /** The summed weight of the rows that they stand for. */
  readonly weight: number;
}

/** Undefined where there are too few rows to shuffle. `share` is this part's share of the work that can be afforded. */
function drawRows(
  model: Classifier,
  data: Dataset,
  share: number,
  random: Random,
  reader: RecipeReader,
): DrawnRows | undefined {
  const { recipe } = model;
  const { codes } = recodeClasses(recipe, data);
  const usable = indicesWhere(
    data.length,
    (row) => codes[row] < recipe.classes.length && data.parts.weights?.[row] !== 0,
  );
  if (usable.length < 2) return undefined;
  const weights = data.parts.weights ? pick(data.parts.weights, usable) : new Float64Array(usable.length).fill(1);
  const affordable = SAMPLE.cells / (recipe.steps.length * recipe.classes.length);
  const most = Math.max(2, Math.ceil(share * Math.max(SAMPLE.leastRows, Math.min(SAMPLE.mostRows, affordable))));
  const count = weights.every(Number.isInteger) ? Math.min(most, sum(weights)) : most;
  const drawn = drawByWeight(weights, count, random).map((i) => usable[i]);

  const distinct = [...new Set(drawn)];
  const { inputs } = reader.readWhole(takeRows(data, distinct).parts);
  const from = drawn.map((row) => firstAtLeast(distinct, row));
  const batch = {
    rows: count,
    inputs: count > distinct.length ? inputs.map((input) => cellsFrom(input, from)) : inputs,
  };
  return { batch, actual: gather(codes, drawn), weight: sum(weights) };
}

/** What the shuffles did to one model, on some rows. */
interface Shuffled {
  readonly rows: number;
  readonly weight: number;
  readonly usualLoss: number;
  /** By column, the rise in the mean log-loss at each shuffle. */
  readonly rises: Map<string, Float64Array>;
}

function shuffleColumns(
  model: Classifier,
  { batch, actual, weight }: DrawnRows,
  repeats: number,
  random: Random,
  reporter: Reporter,
): Shuffled {
  const { rows } = batch;
  const lossOf = (scores: Float64Array): number => {
    const logs = logProbabilitiesOf(model.predictor, scores);
    let loss = 0;
    for (let row = 0; row < rows; row++) loss -= Math.max(LEAST_LOG_PROBABILITY, logs[actual[row] * rows + row]);
    return loss / rows;
  };
  const scores = model.predictions(batch, reporter).scores();
  const usualLoss = lossOf(scores.slice());
  const rescorerOf = rescorers(model, batch, scores, reporter);
  const shuffles = range(repeats).map(() => shuffle(range(rows), random));
  const rises = new Map<string, Float64Array>();
  model.recipe.steps.forEach((step, j) => {
    if (isProduct(step)) return;
    reporter.progress(step.name);
    const scoresWith = rescorerOf(j);
    const riseAt = (from: number[]): number => lossOf(scoresWith(cellsFrom(batch.inputs[j], from))) - usualLoss;
    rises.set(step.name, Float64Array.from(shuffles, riseAt));
  });
  return { rows, weight, usualLoss, rises };
}

/** The parts count by their weights. */
function importanceTable(model: string, parts: readonly Shuffled[], repeats: number, notes: readonly string[]): Table {
  const total = sum(parts.map(({ weight }) => weight));
  const pooled = new Map<string, Float64Array>();
  for (const { weight, rises } of parts) {
    for (const [name, own] of rises) {
      pooled.set(name, addScaled(pooled.get(name) ?? new Float64Array(repeats), weight / total, own));
    }
  }
  const withoutRounding = (figure: number): number => Math.abs(figure) < 1e-12 ? 0 : figure;
  const figures = [...pooled].map(([name, rises]): [string, number, number] => {
    const mean = sum(rises) / repeats;
    const spread = Math.sqrt(squaredLength(rises.map((rise) => rise - mean)) / (repeats - 1));
    return [name, withoutRounding(mean), withoutRounding(spread)];
  });
  const rows = counted(sum(parts.map(({ rows }) => rows)), "row");
  const loss = formatNumber(sum(parts.map(({ weight, usualLoss }) => weight * usualLoss)) / total);
  const method = `Each column was shuffled ${counted(repeats, "time")} among ${rows}, whose log-loss is ${loss}. ` +
    `The spread is the deviation between shuffles.`;
  return Table.fromRows(["column", RISE, "spread"], figures.sort((a, b) => b[1] - a[1]), {
    title: `What ${model} relies on`,
    notes: [method, ...notes],
  });
}

/** Of a trained model on some rows, which are also checked for leaks. Undefined if they are too few. */
export function importanceOf(
  model: Classifier,
  data: Dataset,
  { repeats = DEFAULT_REPEATS, seed = DEFAULT_SEED }: ImportanceOptions,
  reporter: Reporter,
): Table | undefined {
  const random = seededRandom(seed);
  const drawn = drawRows(model, data, 1, random, model.reader(reporter));
  if (!drawn) return undefined;
  const { steps, classes } = model.recipe;
  const suspects = steps.flatMap((step, j) =>
    step.form === "bag" || isProduct(step)
      ? []
      : { name: step.name, column: columnAt(drawn.batch, j), isNumber: step.form === "numbers" }
  );
  const leaks = warnOfLeaks(suspects, drawn.actual, classes.length, reporter);
  return importanceTable(model.name, [shuffleColumns(model, drawn, repeats, random, reporter)], repeats, leaks);
}

/** From a cross-validation that kept its folds' models. Each is judged on its own fold, which it has not seen. */
export function importanceInFolds(
  blank: Classifier,
  { data, folds, foldFits }: Outcomes,
  reporter: Reporter,
): Table | undefined {
  const random = seededRandom(DEFAULT_SEED);
  const parts = folds!.flatMap((places, fold) => {
    const fitted = foldFits![fold];
    if (!fitted) return [];
    const model = blank.untrained();
    model.fitted = fitted;
    const reader = model.reader(silentReporter(), { baseline: undefined });
    const drawn = drawRows(model, takeRows(data, places), places.length / data.length, random, reader);
    return drawn ? shuffleColumns(model, drawn, DEFAULT_REPEATS, random, reporter) : [];
  });
  const note = "Each fold's rows were shuffled among themselves, and scored by the model that had not seen them.";
  return parts.length > 0 ? importanceTable(blank.name, parts, DEFAULT_REPEATS, [note]) : undefined;
}

/**
 * Each column's importance to a trained model, the greatest first. Give rows that it was not trained on, if there are any.
 *
 * @example
 * ```ts
 * import { importance, LDA, plot, readArff } from "classlab";
 *
 * const lda = new LDA().train(await readArff("input/titanic_train.arff"));
 * const table = importance(lda, await readArff("input/titanic_test.arff"));
 * console.log(table, plot.importance(table));
 * ```
 */
export function importance(model: Classifier, data: Data, options: ImportanceOptions = {}): Table {
  checkArgument("importance", "the first argument", model, A_MODEL);
  const checked = checkOptions("importance", options, { repeats: is.several, seed: is.whole });
  const table = tableFor(model.recipe, data);
  const found = runJob("Shuffling", (reporter) => importanceOf(model, table, checked, reporter));
  if (found) return found;
  throw new ClasslabError("importance needs at least 2 rows that have one of the model's classes.");
}
