// Which features get a grid, and how fine. The constants were chosen by trial, for accuracy against time.
import { dense } from "../../data/columns.ts";
import type { Moments } from "../../math/moments.ts";
import { greatest, rowSums, sum, thinned } from "../../math/vectors.ts";
import { NODE_COUNTS } from "../../passes/grid_sums.ts";
import { ask, type Fit, onSample } from "../../passes/requests.ts";
import { columnAt, type TrainingBatch } from "../../recipe/batch.ts";
import { countValues, quantileKnots, type ValueCounts } from "../../recipe/knots.ts";
import type { Recipe, Tally } from "../../recipe/recipe.ts";
import { type GridAxis, type GridStep, withShares } from "../../recipe/steps/grid.ts";
import { classMoments, type FeatureTally, overallMoments, presentClasses } from "../../recipe/tally.ts";
import type { TrainingSample } from "../evidence/training_sample.ts";
import { type Direction, directionsOf, type Monotone } from "../selection/monotone.ts";

/** Of a wider table, the other features are plain columns, as in logistic regression. */
const MOST_CURVES = 150;
const KNOTS = { least: 4, most: 32, perRootOfRows: 0.4 };
/** Knots are fewer where classes times all knots cubed would pass this, which is the time that factoring their Hessian takes. */
const AFFORDABLE = 3e7;
const PAIR_KNOTS = { least: 4, most: 8 };
const PAIR_LABELS = 7;

/**
 * How well a feature separates the classes by itself, only to rank the features. For a number, it is the mean square of how
 * far each class's mean and deviation are from those of all rows. For labels, it is chi-square less its mean by chance,
 * per row.
 */
function separation(tally: FeatureTally, classWeights: Float64Array): number {
  if (tally.form === "numbers") {
    const all = overallMoments(tally);
    const between = (own: Moments): number =>
      ((own.mean - all.mean) / all.deviation) ** 2 + (own.deviation / all.deviation - 1) ** 2;
    return sum(classMoments(tally).map((own) => own.weight > 0 ? own.weight * between(own) : 0)) / sum(classWeights) ||
      0;
  }
  const K = classWeights.length;
  const total = sum(classWeights);
  const labelWeights = rowSums(tally.counts, K);
  const chiSquare = tally.counts.map((count, at) => {
    const expected = labelWeights[Math.floor(at / K)] * classWeights[at % K] / total;
    return expected > 0 ? (count - expected) ** 2 / expected : 0;
  });
  return (sum(chiSquare) - (labelWeights.length - 1) * (K - 1)) / total;
}

/** Chooses axes from the tally of all rows and the values of the sample. */
export class AxisChooser {
  /** The steps that get a grid, strongest first. */
  readonly features: readonly number[];
  readonly #tally: Tally;
  readonly #valueCounts = new Map<number, ValueCounts>();
  readonly #rows: TrainingBatch;
  readonly #directions: readonly Direction[];
  readonly #knots: number;
  readonly #pairKnots: number;

  constructor(tally: Tally, { rows }: TrainingSample, monotone?: Monotone) {
    const { features, classWeights } = tally;
    this.#tally = tally;
    this.#rows = rows;
    this.#directions = directionsOf(tally.recipe, monotone);
    const strengths = features.map((own) => own.form === "bag" ? -Infinity : separation(own, classWeights));
    const ranked = greatest(strengths, strengths.length).filter((j) => features[j].form !== "bag");
    this.features = ranked.slice(0, MOST_CURVES).filter((j) =>
      features[j].form === "codes" || this.#countValues(j).values.length > 0
    );
    const curves =
      this.features.filter((j) => features[j].form === "numbers" && this.#countValues(j).values.length > 2).length;
    const outputs = presentClasses(tally).length === 2 ? 1 : presentClasses(tally).length;
    const weight = rows.weights ? sum(rows.weights) : rows.rows;
    const within = (wanted: number, { least, most }: { least: number; most: number }): number =>
      Math.max(least, Math.min(most, Math.round(wanted)));
    this.#knots = within(
      Math.min(KNOTS.perRootOfRows * Math.sqrt(weight), Math.cbrt(AFFORDABLE / outputs) / curves),
      KNOTS,
    );
    // A pair has knots^2 weights for each output, so this gives all its outputs together about √rows of them.
    this.#pairKnots = within((weight / outputs ** 2) ** 0.25, PAIR_KNOTS);
  }

  #countValues(j: number): ValueCounts {
    const { rows, weights } = this.#rows;
    if (!this.#valueCounts.has(j)) this.#valueCounts.set(j, countValues(dense(columnAt(this.#rows, j), rows), weights));
    return this.#valueCounts.get(j)!;
  }

  #axis(source: number, knots: number, labels: number): GridAxis {
    const own = this.#tally.features[source];
    if (own.form === "numbers") {
      const counted = this.#countValues(source);
      return { source, knots: counted.values.length > 0 ? quantileKnots(counted, knots) : Float64Array.of(0) };
    }
    const weights = rowSums(own.counts, this.#tally.classWeights.length).subarray(0, -1);
    return { source, kept: greatest(weights, labels).filter((code) => weights[code] > 0).sort((a, b) => a - b) };
  }

  /** For a feature's own curve or labels. */
  fine(source: number): GridAxis {
    return this.#axis(source, this.#knots, Infinity);
  }

  /** For a pair. A monotone number keeps some of its own curve's knots, so that the curve can take over the pair's average. */
  coarse(source: number): GridAxis {
    const own = this.#directions[source] !== 0 && this.fine(source);
    if (own && "knots" in own) return { source, knots: Float64Array.from(thinned([...own.knots], this.#pairKnots)) };
    return this.#axis(source, this.#pairKnots, PAIR_LABELS);
  }
}

/** The same recipe with more grids, whose rows are counted. One pass. */
export function* withGrids(
  recipe: Recipe,
  added: readonly GridStep[],
  { rows, reweighted }: TrainingSample,
): Fit<Recipe> {
  const counts = yield* onSample([reweighted ?? rows], ask(NODE_COUNTS, { grids: added }));
  return { ...recipe, grids: [...recipe.grids ?? [], ...added.map((grid, i) => withShares(grid, counts[i]))] };
}
