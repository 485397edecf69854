// Drift: later rows that are unlike those of training. There are two checks of each column.
//
//   Far values   Most of its numbers lie outside the range that was usual, as next year's dates do.
//   A shift      Its shares in the bins of training (bins.ts) have changed by much, and by more than chance.
import type { Reporter } from "../core/reporter.ts";
import { grouped, listOf, percent, quote, sentences } from "../core/text.ts";
import { numberTexts } from "../core/value_texts.ts";
import { type Column, dense, numbersAt } from "../data/columns.ts";
import { difference, evenlySpaced, greatest, indicesWhere, squaredLength, sum } from "../math/vectors.ts";
import type { Baseline, ColumnBins } from "./bins.ts";
import { asShares, chanceOfDifference, stabilityIndex } from "./histogram.ts";
import { hasHistogram } from "./profile.ts";
import { kindOf, type Recipe } from "./recipe.ts";
import type { Interval, RecipeStep } from "./step.ts";

/** Fewer rows than this may all be unusual by chance. */
const LEAST_ROWS = 10;
/** By convention, a stability index over 0.1 is a shift, and one over 0.25 a large one. */
export const SHIFT = { some: 0.1, large: 0.25 };
/** How often a table that is like the training rows may seem to have a shift in any column. */
export const FALSE_ALARMS = 0.005;
/** Prediction looks at about so many cells of each chunk, and within this range of rows. */
const LOOKED_AT = { cells: 20_000, leastRows: 31, mostRows: 1000 };
/** Prediction checks a wider table only for far values, since its bins would take longer than its scores. */
const MOST_COLUMNS_BINNED = 500;
const MOST_DESCRIBED = 3;

/** One column's later rows beside its training rows. */
export interface ColumnDrift {
  /** The place of its step. */
  readonly place: number;
  readonly step: RecipeStep;
  readonly bins: ColumnBins;
  /** The later rows' share in each bin. */
  readonly shares: Float64Array;
  /** The population stability index. */
  readonly psi: number;
  readonly isBeyondChance: boolean;
  readonly isFar: boolean;
  /** Set if all the later rows that have a number have this one. */
  readonly onlyValue?: number;
  /** The mean of the later rows' numbers. NaN for labels. */
  readonly mean: number;
}

/** What has been seen of one column. */
class ColumnWatch {
  /** How much more weight lies far from the training rows than near them. */
  excess = 0;
  /** Of the rows that have a number: their weight, and their weighted sum. */
  weight = 0;
  total = 0;
  least = Infinity;
  greatest = -Infinity;
  counts: Float64Array | undefined;

  addNumbers(cells: Float64Array, weights: Float64Array, [low, high]: Interval): void {
    let { excess, weight, total, least, greatest } = this;
    for (let row = 0; row < cells.length; row++) {
      const value = cells[row];
      if (!Number.isFinite(value)) continue;
      excess += value < low || value > high ? weights[row] : -weights[row];
      weight += weights[row];
      total += weights[row] * value;
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
    Object.assign(this, { excess, weight, total, least, greatest });
  }

  addToBins(cells: Float64Array, weights: Float64Array, { shares, binOf }: ColumnBins): void {
    const counts = this.counts ??= new Float64Array(shares.length);
    for (let row = 0; row < cells.length; row++) counts[binOf(cells[row])] += weights[row];
  }
}

/** The later mean over that of training, if it is so far from 1 as to suggest another unit. A mean near 0 says nothing. */
function scaleChange(step: RecipeStep, mean: number): number | undefined {
  if (!hasHistogram(step) || Math.abs(step.center * step.scale) < 0.2) return undefined;
  const ratio = mean / step.center;
  return ratio > 8 || (ratio > 0 && ratio < 1 / 8) ? ratio : undefined;
}

/** What has changed most, as a clause. */
export function describeDrift({ step, bins, shares, onlyValue, mean, isFar }: ColumnDrift, recipe: Recipe): string {
  const changes = difference(shares, bins.shares);
  // Where gaps have become fewer, every other bin gains, and none of those is the news.
  const [bin] = greatest(changes.with(-1, Math.abs(changes.at(-1)!)), 1);
  const amounts = `${percent(shares[bin])} of the rows, against ${percent(bins.shares[bin])} in training`;
  const name = quote(step.name);
  if (bin === shares.length - 1) return `${name} is missing in ${amounts}`;
  if (onlyValue !== undefined && !kindOf(step).isTime) {
    return `${name} is stuck at ${numberTexts([onlyValue], recipe.notations.get(step.name)?.unit)}`;
  }
  const ratio = scaleChange(step, mean);
  if (ratio) {
    return `${name} is about ${grouped(Number(Math.max(ratio, 1 / ratio).toPrecision(1)))} times ${
      ratio > 1 ? "larger" : "smaller"
    } than in training, as if its unit had changed`;
  }
  if (isFar) return `${name} is mostly far outside its range in training`;
  if (bins.shares.length === 2) return `${name} has a value in ${amounts}`;
  if (step.form !== "codes") return `${name} is ${bins.names()[bin]} in ${amounts}`;
  return `${name} ${
    bin === shares.length - 2 ? "has a new or rare label" : `is ${quote(bins.names()[bin])}`
  } in ${amounts}`;
}

export interface DriftOptions {
  /** Without it, only far values are looked for. It is not called for a single row, since it may have work to do. */
  readonly baseline?: () => Baseline;
  /** Whether to look at every row and column, and leave it to the caller to tell of them. */
  readonly isReview?: boolean;
}

export class DriftWatch {
  readonly #recipe: Recipe;
  readonly #options: DriftOptions;
  readonly #columns: ColumnWatch[] = [];
  #baseline: Baseline | undefined;
  #rows = 0;
  /** Of the rows that were looked at: the sum of their weights, and of those squared. */
  #weight = 0;
  #squaredWeights = 0;

  constructor(recipe: Recipe, options: DriftOptions) {
    this.#recipe = recipe;
    this.#options = options;
  }

  /** `columns` has the first one that each step reads. */
  add(columns: readonly (Column | undefined)[], rows: number, rowWeights?: Float64Array): void {
    const { steps } = this.#recipe;
    const { baseline, isReview } = this.#options;
    this.#rows += rows;
    const isBinned = isReview || (rows > 1 && steps.length <= MOST_COLUMNS_BINNED);
    if (isBinned) this.#baseline ??= baseline?.();
    const affordable = this.#baseline ? LOOKED_AT.cells / steps.length : 0;
    const count = isReview
      ? rows
      : Math.min(rows, LOOKED_AT.mostRows, Math.ceil(Math.max(LOOKED_AT.leastRows, affordable)));
    const places = count < rows ? evenlySpaced(0, rows - 1, count).map(Math.round) : undefined;
    const weights = new Float64Array(count).fill(rows / count);
    if (rowWeights) weights.forEach((_, i) => weights[i] *= rowWeights[places?.[i] ?? i]);
    this.#weight += sum(weights);
    this.#squaredWeights += squaredLength(weights);

    steps.forEach((step, j) => {
      const column = columns[j];
      const bins = this.#baseline?.bins[j];
      if (!column || (!bins && step.form !== "numbers")) return;
      const cells = places ? numbersAt(column, places) : dense(column, rows);
      const watch = this.#columns[j] ??= new ColumnWatch();
      if (step.form === "numbers") watch.addNumbers(cells, weights, step.usual);
      if (bins) watch.addToBins(cells, weights, bins);
    });
  }

  #isFar(j: number): boolean {
    const step = this.#recipe.steps[j];
    return this.#rows >= LEAST_ROWS && step.form === "numbers" && step.scale > 0 && this.#columns[j]?.excess > 0;
  }

  /** Each column that has bins. */
  get drifts(): ColumnDrift[] {
    const rows = this.#weight ** 2 / this.#squaredWeights || 0;
    const places = indicesWhere(this.#columns.length, (j) => this.#columns[j]?.counts);
    return places.map((place) => {
      const { counts, weight, total, least, greatest } = this.#columns[place];
      const bins = this.#baseline!.bins[place]!;
      const hasValues = sum(counts!) > counts!.at(-1)!;
      const shares = asShares(this.#baseline!.lacksGaps && hasValues ? counts!.with(-1, 0) : counts!);
      const psi = stabilityIndex(bins.shares, shares);
      // Each column is one more try, so each gets its share of the false alarms: Bonferroni's correction.
      const isBeyondChance = this.#rows >= LEAST_ROWS &&
        chanceOfDifference(bins, { shares, rows }) < FALSE_ALARMS / places.length;
      const step = this.#recipe.steps[place];
      const onlyValue = least === greatest ? least : undefined;
      return {
        place,
        step,
        bins,
        shares,
        psi,
        isBeyondChance,
        isFar: this.#isFar(place),
        onlyValue,
        mean: total / weight,
      };
    });
  }

  /** Warns of far values and large shifts, but not of the columns that `isTold` already. */
  report(reporter: Reporter, isTold: (name: string) => boolean): void {
    if (this.#rows < LEAST_ROWS || this.#options.isReview) return;
    const far = this.#recipe.steps.filter((_, j) => this.#isFar(j));
    for (const kind of new Set(far.map(kindOf))) {
      const names = far.filter((step) => kindOf(step) === kind).map(({ name }) => name);
      reporter.warn("drift", `Most values of ${listOf(names)} are far outside those of training, ${kind.driftAdvice}`);
    }
    const moved = this.drifts
      .filter(({ step, psi, isBeyondChance, isFar }) =>
        psi > SHIFT.large && isBeyondChance && !isFar && !isTold(step.name)
      )
      .sort((a, b) => b.psi - a.psi);
    if (moved.length === 0) return;
    const described = moved.slice(0, MOST_DESCRIBED).map((drift) => describeDrift(drift, this.#recipe));
    const others = moved.slice(MOST_DESCRIBED).map(({ step }) => step.name);
    reporter.warn(
      "drift",
      sentences(
        `These rows are unlike the training rows: ${described.join("; ")}.`,
        others.length > 0 && `Also changed: ${listOf(others)}.`,
        "The predictions may be worse, so check the units and how the table was made. A review shows more.",
      ),
    );
  }
}
