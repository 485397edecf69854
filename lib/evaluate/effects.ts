// What one feature does to the odds of each class, in any model whose score is a sum.
//
// An effect is the change in a class's log-odds against the rest, in a row that is otherwise average. With two classes it
// is simply the feature's share of the log-odds, as `explain` gives it.
import { ClasslabError } from "../core/errors.ts";
import { type Column, dense, weighCodes } from "../data/columns.ts";
import { logOddsOf, normaliseLogs } from "../math/probability.ts";
import { addScaled, difference, dot, evenlySpaced, firstAtLeast, rowOf, scaled, sum } from "../math/vectors.ts";
import { AdditiveModel } from "../models/additive/additive_model.ts";
import type { Classifier } from "../models/contract/classifier.ts";
import { directionsOf } from "../models/selection/monotone.ts";
import type { Restrictions } from "../models/selection/restrictions.ts";
import { averageOf } from "../predict/shares.ts";
import { type Additive, type GridTerm, gridValues, termValue } from "../predict/terms.ts";
import type { Batch } from "../recipe/batch.ts";
import { countValues, quantileKnots } from "../recipe/knots.ts";
import type { Interval, RecipeStep } from "../recipe/step.ts";
import type { DateStep } from "../recipe/steps/date.ts";
import { labelsOf } from "../recipe/steps/grid.ts";

/** Cells of a feature, which are numbers or labels, and the share of the rows that each stands for. */
export interface Distribution {
  readonly cells: readonly (number | string)[];
  readonly shares: Float64Array;
}

/** The deviations from the mean that stand for a number of which only those two are known. */
const NORMAL_POINTS = evenlySpaced(-2.5, 2.5, 41);
const MOST_CELLS = 200;

function normalisedShares(cells: readonly (number | string)[], weights: Float64Array): Distribution {
  return { cells, shares: scaled(weights, 1 / sum(weights) || 0) };
}

export class Effects {
  readonly model: Classifier;
  readonly #score: Additive;
  readonly #logShares: Float64Array;

  constructor(caller: string, model: Classifier) {
    const { score, classWeights } = model.predictor;
    if (!score.additive) {
      throw new ClasslabError(
        `${caller}: the score of ${model.name} is not a sum over features. Use importance, or plot.regions.`,
      );
    }
    this.model = model;
    this.#score = score.additive;
    this.#logShares = classWeights.map((weight) => Math.log(weight / sum(classWeights)));
  }

  /** For a number that is cut into ranges, where each starts. */
  jumps(j: number): Float64Array | undefined {
    const step = this.model.encoding.steps[j];
    const axis = step.form === "grid" ? step.axes[0] : undefined;
    return axis && "knots" in axis && axis.isStepped ? axis.knots : undefined;
  }

  /** The stretches of number `j` along which `monotone` binds. */
  heldBack(j: number): Interval[] {
    const { model } = this;
    const term = this.#score.terms[j];
    if (term.kind === "slope") {
      const isMonotone = directionsOf(model.recipe, (model.options as Restrictions).monotone)[j] !== 0;
      return isMonotone && !(model.options as { l1?: unknown }).l1 && !term.slopes.some(Boolean)
        ? [[-Infinity, Infinity]]
        : [];
    }
    const axis = term.kind === "grid" ? term.step.axes[0] : undefined;
    if (!(model instanceof AdditiveModel) || !axis || !("knots" in axis)) return [];
    const nodes = (model.fitted.parameters.heldBack ?? []).map((column) => column - model.encoding.spans[j].first);
    return nodes.filter((node) => node > 0 && node < axis.knots.length).map((
      node,
    ) => [axis.knots[node - 1], axis.knots[node]]);
  }

  /** Where the training rows lay, as far as the model knows. */
  distribution(j: number): Distribution {
    const source = this.model.recipe.steps[j];
    const step = this.model.encoding.steps[j];
    const jumps = this.jumps(j);
    if (step.form === "grid" && !jumps) {
      const [axis] = step.axes;
      const cells = "knots" in axis ? Array.from(axis.knots) : axis.kept.map((code) => labelsOf(source)[code]);
      return normalisedShares(cells, step.means.slice(0, cells.length));
    }
    if (step.form === "codes") {
      return normalisedShares(
        step.labels,
        step.firstEncoded ? Float64Array.of(1 - step.means[0], step.means[0]) : step.means,
      );
    }
    const { center, scale, range: [low, high] = [jumps?.[0] ?? -Infinity, Infinity] } = source as DateStep;
    const cells = NORMAL_POINTS.map((z) => Math.max(low, Math.min(high, center + (scale > 0 ? z / scale : 0))));
    return normalisedShares(cells, Float64Array.from(NORMAL_POINTS, (z) => Math.exp(-z * z / 2)));
  }

  /** A number, a label or null for missing, as the step's input. */
  #inputOf(j: number, cell: number | string | null): number {
    const step = this.model.recipe.steps[j];
    if (cell === null) return NaN;
    if (step.form === "codes") return step.labels.includes(cell as string) ? step.labels.indexOf(cell as string) : NaN;
    const [low, high] = (step as DateStep).range ?? [-Infinity, Infinity];
    return Math.max(low, Math.min(high, cell as number));
  }

  /** What the term at place `j` adds to each class's score. A linear model's is measured from the average row. */
  #amounts(j: number, input: number): Float64Array {
    const { start, terms, startsFrom } = this.#score;
    const term = terms[j];
    if (term.kind === "words") throw new Error("A text has no one effect.");
    const outputs = start.length;
    const amounts = term.kind === "grid"
      ? gridValues(term, [input])
      : start.map((_, k) => termValue(term, input, k, outputs));
    return startsFrom === "bias" ? difference(amounts, averageOf(term, outputs)) : amounts;
  }

  /** Each class's log-odds against the rest, less those of its share of the rows. */
  #logOdds(amounts: Float64Array): Float64Array {
    const logs = normaliseLogs(addScaled(amounts, 1, this.#logShares), 1);
    return logs.map((_, k) => logOddsOf(logs, 1, 0, k) - logOddsOf(this.#logShares, 1, 0, k));
  }

  /** The effect of a cell of feature `j` on each class. */
  of(j: number, cell: number | string | null): Float64Array {
    return this.#logOdds(this.#amounts(j, this.#inputOf(j, cell)));
  }

  /** The terms of two features together. */
  get pairs(): GridTerm[] {
    return this.#score.terms.filter((term) => term.kind === "grid").filter(({ sources }) => sources.length === 2);
  }

  /** The effects of a pair on each node of its grid, beyond its two features' own. */
  ofPair(term: GridTerm): Float64Array[] {
    const outputs = this.#logShares.length;
    const average = averageOf(term, outputs);
    return Array.from(
      term.step.means,
      (_, node) => this.#logOdds(difference(rowOf(term.table, node, outputs), average)),
    );
  }

  /**
   * The standard error of each class's effect, for the terms of an additive model.
   *
   * With K classes, an effect is a class's amount less the others', each counted by its share w of the rest. Each class's
   * posterior is against all the others, so to add them counts the same rows K / (K - 1) times. By the delta method,
   *
   *   variance = (K - 1) / K × (its own variance + the sum over the others of w^2 × theirs)
   */
  errorsOf(j: number, cell: number | string | null): Float64Array | undefined {
    const { model } = this;
    const term = this.#score.terms[j];
    if (!(model instanceof AdditiveModel) || term.kind !== "grid") return undefined;
    const { first, width } = model.encoding.spans[j];
    const { runs } = model.fitted.parameters;
    const input = this.#inputOf(j, cell);
    const variances = new Float64Array(this.#logShares.length);
    for (const { class: k, standardErrors } of runs) {
      if (!standardErrors) return undefined;
      variances[k] = gridValues({ ...term, table: standardErrors.subarray(first, first + width) }, [input])[0] ** 2;
    }
    if (runs.length === 1) return variances.fill(Math.sqrt(variances[runs[0].class]));
    const K = runs.length;
    const logs = addScaled(this.#amounts(j, input), 1, this.#logShares);
    return variances.map((own, k) => {
      const squaredShares = normaliseLogs(logs.with(k, -Infinity), 1).map((log) => Math.exp(2 * log));
      return Math.sqrt((K - 1) / K * (own + dot(squaredShares, variances)));
    });
  }

  /** The mean distance of some effects from their mean: over the rows, and over the classes by their shares. */
  sizeOf(effects: readonly Float64Array[], shares: Float64Array): number {
    return sum(this.#logShares.map((logShare, k) => {
      const own = effects.map((ofClasses) => Number.isFinite(ofClasses[k]) ? ofClasses[k] : 0);
      const mean = dot(own, shares);
      return Math.exp(logShare) * dot(own.map((effect) => Math.abs(effect - mean)), shares);
    }));
  }
}

/** Where the rows of a batch lie on one step. */
export function observedDistribution(step: RecipeStep, column: Column, { rows, weights }: Batch): Distribution {
  if (step.form === "codes") {
    const { labels } = step;
    return normalisedShares(
      labels,
      weighCodes(dense(column, rows, labels.length), labels.length, weights).subarray(0, -1),
    );
  }
  const spread = countValues(dense(column, rows), weights);
  const knots = quantileKnots(spread, MOST_CELLS);
  const shares = new Float64Array(knots.length);
  spread.values.forEach((value, i) =>
    shares[Math.min(knots.length - 1, firstAtLeast(knots, value))] += spread.weights[i]
  );
  return normalisedShares(Array.from(knots), shares);
}
