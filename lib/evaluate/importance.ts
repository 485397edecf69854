// How much a model relies on each column: the rise in its log-loss when that column's cells are shuffled among the rows.
import { ClasslabError } from "../core/errors.ts";
import { runJob } from "../core/job.ts";
import { checkArgument, checkOptions, is } from "../core/options.ts";
import type { Reporter } from "../core/reporter.ts";
import { counted, formatNumber, percent, quote } from "../core/text.ts";
import { type Codes, gather, isSparse, SparseBuilder } from "../data/columns.ts";
import { type Data, type Dataset, takeRows } from "../data/dataset.ts";
import { DEFAULT_SEED } from "../data/splits.ts";
import { Table } from "../data/table.ts";
import { type Random, seededRandom, shuffle } from "../math/random.ts";
import { addScaled, difference, greatest, indicesWhere, range, sum } from "../math/vectors.ts";
import { tableFor } from "../models/contract/arguments.ts";
import { A_MODEL, type Classifier } from "../models/contract/classifier.ts";
import { allScores } from "../passes/panels/scoring.ts";
import { recodeClasses } from "../passes/training_rows.ts";
import { logProbabilitiesOf } from "../predict/predictions.ts";
import type { Predictor } from "../predict/predictor.ts";
import type { Term } from "../predict/terms.ts";
import { takeBag } from "../recipe/bag.ts";
import { type Batch, type Input, isBag } from "../recipe/batch.ts";
import type { RecipeStep } from "../recipe/step.ts";
import { isProduct, PRODUCT } from "../recipe/steps/product.ts";
import { leakingAccuracy } from "./leaks.ts";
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
/** So many of the most important columns are tried as leaks. */
const SUSPECTS = 3;

/** The same cells, where the one in row i goes to row `places[i]`. */
function moved(input: Input, places: readonly number[]): Input {
  if (isBag(input)) return takeBag(input, range(places.length).sort((a, b) => places[a] - places[b]));
  if (!isSparse(input)) {
    const cells = input.slice() as Float64Array;
    for (let row = 0; row < places.length; row++) cells[places[row]] = input[row] as number;
    return cells;
  }
  const { rows, values, start, end } = input;
  const builder = new SparseBuilder();
  const entries = range(end - start).map((e) => start + e).sort((a, b) => places[rows[a]] - places[rows[b]]);
  for (const e of entries) builder.add(places[rows[e]], 0, values[e]);
  return builder.finish(1)[0];
}

/** From a feature's input, shuffled, to every row's scores. */
type Rescorer = (input: Input) => Float64Array;

/** The places of the inputs that a term reads. */
function placesRead(term: Term): number[] {
  return term.kind === "grid" ? term.step.axes.map(({ source }) => source) : [term.place];
}

/** The same term, for a batch that has only the inputs at `places`. */
function renumbered(term: Term, places: readonly number[]): Term {
  if (term.kind !== "grid") return { ...term, place: places.indexOf(term.place) };
  const axes = term.step.axes.map((axis) => ({ ...axis, source: places.indexOf(axis.source) }));
  return { ...term, step: { ...term.step, axes } };
}

/**
 * A sum changes only in the terms that read feature j, so only those are worked out again. Undefined where that cannot
 * be done: an infinite term cannot be taken out of a sum, and an interaction's input is made from other inputs.
 */
function termRescorer(
  { score: { additive }, encoding }: Predictor,
  all: Float64Array,
  batch: Batch,
  reporter: Reporter,
): ((j: number) => Rescorer) | undefined {
  const isInfinite = (term: Term): boolean => "table" in term && !term.table.every(Number.isFinite);
  if (!additive || additive.terms.some(isInfinite) || encoding.recipe.steps.some(isProduct)) return undefined;
  const pairs = additive.terms.slice(encoding.recipe.steps.length);
  return (j) => {
    const terms = [additive.terms[j], ...pairs.filter((pair) => placesRead(pair).includes(j))];
    const places = [...new Set(terms.flatMap(placesRead))];
    const part = { ...additive, terms: terms.map((term) => renumbered(term, places)) };
    const scoresWith: Rescorer = (input) => {
      const inputs = places.map((place) => place === j ? input : batch.inputs[place]);
      return allScores(part, encoding, { rows: batch.rows, inputs }, reporter);
    };
    const ofOthers = difference(all, scoresWith(batch.inputs[j]));
    return (input) => addScaled(scoresWith(input), 1, ofOthers);
  };
}

/** The rows that have one of the model's classes, or a sample of them. */
function labelledRows(
  model: Classifier,
  data: Dataset,
  random: Random,
  reporter: Reporter,
): { batch: Batch; actual: Codes } {
  const { recipe } = model;
  const { codes } = recodeClasses(recipe, data);
  const usable = indicesWhere(
    data.length,
    (row) => codes[row] < recipe.classes.length && data.parts.weights?.[row] !== 0,
  );
  if (usable.length < 2) {
    throw new ClasslabError("importance needs at least 2 rows that have one of the model's classes.");
  }
  const affordable = SAMPLE.cells / (recipe.steps.length * recipe.classes.length);
  const most = Math.max(SAMPLE.leastRows, Math.min(SAMPLE.mostRows, affordable));
  const rows = usable.length > most ? shuffle(usable, random).slice(0, most).sort((a, b) => a - b) : usable;
  return { batch: model.read(takeRows(data, rows), reporter), actual: gather(codes, rows) };
}

export function importanceOf(
  model: Classifier,
  data: Dataset,
  { repeats = DEFAULT_REPEATS, seed = DEFAULT_SEED }: ImportanceOptions,
  reporter: Reporter,
): Table {
  const { predictor, recipe: { steps } } = model;
  const random = seededRandom(seed);
  const { batch, actual } = labelledRows(model, data, random, reporter);
  const { rows, weights } = batch;
  const lossOf = (scores: Float64Array): number => {
    const logs = logProbabilitiesOf(predictor, scores);
    let loss = 0;
    for (let row = 0; row < rows; row++) {
      loss -= (weights ? weights[row] : 1) * Math.max(LEAST_LOG_PROBABILITY, logs[actual[row] * rows + row]);
    }
    return loss / (weights ? sum(weights) : rows);
  };
  const scores = model.predictions(batch, reporter).scores();
  const usual = lossOf(scores.slice());
  const withProducts = (all: readonly RecipeStep[], inputs: readonly Input[]): Input[] =>
    all.map((step, j) =>
      isProduct(step) ? PRODUCT.apply(step, [], { rows, isTraining: false, reporter, steps: all, inputs }) : inputs[j]
    );
  const anew = (j: number) => (input: Input): Float64Array =>
    model.predictions({ ...batch, inputs: withProducts(steps, batch.inputs.with(j, input)) }, reporter).scores();
  const scorerOf = termRescorer(predictor, scores, batch, reporter) ?? anew;
  const shuffles = range(repeats).map(() => shuffle(range(rows), random));
  const figures = steps.filter((step) => !isProduct(step)).map((step, j) => {
    reporter.progress(step.name);
    const scoresWith = scorerOf(j);
    const rises = shuffles.map((places) => lossOf(scoresWith(moved(batch.inputs[j], places))) - usual);
    const mean = sum(rises) / repeats;
    return { mean, spread: Math.sqrt(sum(rises.map((rise) => (rise - mean) ** 2)) / (repeats - 1)) };
  });

  const order = greatest(figures.map(({ mean }) => mean), figures.length);
  const leaks = order.slice(0, SUSPECTS).flatMap((j) => {
    const accuracy = leakingAccuracy(steps[j], batch.inputs[j], actual);
    return accuracy === undefined
      ? []
      : `Column ${quote(steps[j].name)} alone gives the class of ${percent(accuracy)} of the rows. ` +
        `If it is known only once the class is, leave it out (drop, or --drop).`;
  });
  for (const message of leaks) reporter.warn("leak", message);
  const method =
    `Each column was shuffled ${counted(repeats, "time")} among ${counted(rows, "row")}, whose log-loss is ${
      formatNumber(usual)
    }. ` +
    `The spread is the deviation between shuffles.`;
  const cells = order.map((
    j,
  ) => [
    steps[j].name,
    Math.abs(figures[j].mean) < 1e-12 ? 0 : figures[j].mean,
    figures[j].spread < 1e-12 ? 0 : figures[j].spread,
  ]);
  return Table.fromRows(["column", RISE, "spread"], cells, {
    title: `What ${model.name} relies on`,
    notes: [method, ...leaks],
  });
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
  return runJob("Shuffling", (reporter) => importanceOf(model, table, checked, reporter));
}
