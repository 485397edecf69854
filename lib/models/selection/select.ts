// Choosing the best few features, for `maxFeatures`. Starting from none, each round:
//
//   1. fits the features that are chosen so far;
//   2. screens all the others by how well each alone would fit the residuals, and keeps a short list;
//   3. finds the best subset of the chosen and the short list, by a quadratic approximation (subset_search.ts).
//
// It ends when a round brings no better subset. A feature is all of its encoded columns, or a coarse curve, and every
// penalty is 1. A large table is sampled (../evidence/training_sample.ts).
import type { Reporter } from "../../core/reporter.ts";
import { heldAt } from "../../math/solvers/bounds.ts";
import type { Point } from "../../math/solvers/problem.ts";
import { addScaled, dot, greatest, indicesWhere, pick, range, rowOf, sum } from "../../math/vectors.ts";
import { CLASS_HESSIANS } from "../../passes/class_hessians.ts";
import { ask, type Fit, onSample } from "../../passes/requests.ts";
import { orderedClasses } from "../../predict/decision.ts";
import type { TrainingBatch } from "../../recipe/batch.ts";
import { Encoding } from "../../recipe/encoding.ts";
import { learnRecipe, type Recipe } from "../../recipe/recipe.ts";
import { newGrid } from "../../recipe/steps/grid.ts";
import { AxisChooser, withGrids } from "../additive/axes.ts";
import { additivePrior } from "../additive/basis.ts";
import { tallyRows } from "../contract/fitting.ts";
import { type HessianBlock, isTooWide } from "../evidence/blocks.ts";
import { EvidenceFit } from "../evidence/evidence.ts";
import { hessianBlocks } from "../evidence/posterior.ts";
import type { Prior, TermPrior } from "../evidence/prior.ts";
import { drawTrainingSample, sampleClassWeights } from "../evidence/training_sample.ts";
import { checkTwoClasses, type Monotone } from "./monotone.ts";
import { bestSubset, type Candidate, occamCharge, type QuadraticLoss } from "./subset_search.ts";

export interface Selection {
  readonly count: number;
  /** The places of the steps that must be among them. */
  readonly forced: readonly number[];
  /** Whether a number is judged by a curve, or else by a straight line. */
  readonly hasCurves: boolean;
  readonly monotone?: Monotone;
}

const PENALTY = 1;
/** The short list has as many features as are wanted, and at least this many. */
const SHORT_LIST = 24;
const MOST_ROUNDS = 8;

/** Some of the features, as a model of their own. */
interface Subset {
  readonly features: readonly number[];
  readonly prior: Prior;
  readonly rows: TrainingBatch;
}

class Selector {
  readonly #selection: Selection;
  readonly #all: Subset;
  readonly #classWeights: Float64Array;
  readonly #reporter: Reporter;

  constructor(
    recipe: Recipe,
    rows: TrainingBatch,
    classWeights: Float64Array,
    selection: Selection,
    reporter: Reporter,
  ) {
    this.#selection = selection;
    this.#all = { features: range(recipe.steps.length), prior: this.#priorOf(recipe), rows };
    this.#classWeights = classWeights;
    this.#reporter = reporter;
  }

  #priorOf(recipe: Recipe): Prior {
    return additivePrior(new Encoding(recipe), { l2: PENALTY, monotone: this.#selection.monotone });
  }

  #subset(features: readonly number[]): Subset {
    const { prior: { encoding }, rows } = this.#all;
    const grids = features.flatMap((j, source) => {
      const step = encoding.steps[j];
      return step.form === "grid" ? { ...step, axes: [{ ...step.axes[0], source }] } : [];
    });
    const recipe = { ...encoding.recipe, steps: features.map((j) => encoding.recipe.steps[j]), grids };
    return { features, prior: this.#priorOf(recipe), rows: { ...rows, inputs: features.map((j) => rows.inputs[j]) } };
  }

  #newFit({ prior, rows }: Subset): EvidenceFit {
    return new EvidenceFit(prior, this.#classWeights, rows.rows, this.#reporter);
  }

  /** The places among all unknowns of a subset's own, for each of `outputs` outputs. */
  #placesOf({ features }: Subset, outputs: number): number[] {
    const { terms, size } = this.#all.prior;
    const own = [...features.flatMap((j) => range(terms[j].count).map((r) => terms[j].first + r)), size - 1];
    return range(outputs).flatMap((k) => own.map((place) => k * size + place));
  }

  /** Step 1, from the unknowns `start` of all the features. Those of the others are 0 in the result. */
  *#fit(features: readonly number[], start: Float64Array): Fit<Float64Array> {
    const subset = this.#subset(features);
    const fit = this.#newFit(subset);
    const places = this.#placesOf(subset, fit.objective.unknowns.blocks);
    fit.x = pick(start, places);
    yield* onSample([subset.rows], fit.optimise());
    const x = new Float64Array(start.length);
    places.forEach((place, i) => x[place] = fit.x[i]);
    return x;
  }

  /** Step 2: each feature's log evidence, as if its unknowns were independent, and p (1 - p) the same in every row. */
  #screen({ gradient }: Point, held: ReadonlySet<number>): number[] {
    const { terms, size } = this.#all.prior;
    const total = sum(this.#classWeights);
    const [, ...others] = orderedClasses(this.#all.prior.encoding.recipe, { classWeights: this.#classWeights });
    const curvatures = others.map((k) => this.#classWeights[k] * (1 - this.#classWeights[k] / total));
    return terms.map(({ basis, span: { step, width }, first, count }) => {
      let evidence = 0;
      for (let r = 0; r < count; r++) {
        if (held.has(first + r)) continue;
        const variance = step.form === "numbers"
          ? 1
          : basis
          ? dot(rowOf(basis, r, width).map((b) => b * b), step.means)
          : step.means[r];
        curvatures.forEach((curvature, k) => {
          const a = curvature * variance + PENALTY;
          evidence += (gradient[k * size + first + r] ** 2 / a - Math.log(a)) / 2;
        });
      }
      return evidence;
    });
  }

  /** The quadratic approximation at a point, over the features of `pool`. An unknown that is held at its bound is left out. */
  *#approximate(
    pool: Subset,
    point: Point,
    held: ReadonlySet<number>,
  ): Fit<{ losses: QuadraticLoss[]; candidates: Candidate[]; charges: number[] }> {
    const { prior, rows } = pool;
    const { objective } = this.#newFit(pool);
    const places = this.#placesOf(pool, objective.unknowns.blocks);
    const x = pick(point.x, places);
    const diagonals = indicesWhere(prior.terms.length, (j) => isTooWide(prior.terms[j]));
    const layout = {
      blocks: [indicesWhere(prior.terms.length, (j) => !diagonals.includes(j) && prior.terms[j].count > 0)],
      diagonals,
    };
    const sums = yield* onSample([rows], ask(CLASS_HESSIANS, { ...objective.modelAt(x), ...layout }));
    const blocks = hessianBlocks(sums, layout, prior, prior.penaltiesOf(new Map()), this.#reporter);

    // With more than two classes each has its own unknowns, and the first one's gradient is minus the sum of the others'.
    const ownGradient = pick(point.gradient, places);
    const weights = blocks.length > 1 ? objective.unknowns.centred(x) : x;
    const gradient = blocks.length > 1 ? objective.unknowns.withBaseline(ownGradient) : ownGradient;
    for (let k = 1; k < blocks.length; k++) {
      addScaled(rowOf(gradient, 0, prior.size), -1, rowOf(gradient, k, prior.size));
    }

    const evidences = new Float64Array(prior.size);
    const charges = new Float64Array(prior.size);
    const losses = blocks.map(({ dense: [dense], diagonal }, k): QuadraticLoss => {
      const [ownWeights, slopes] = [weights, gradient].map((all) => rowOf(all, k, prior.size));
      // The blocks' columns are centred, and the gradient's are not.
      const centredSlopes = ({ places, means }: HessianBlock): Float64Array =>
        addScaled(pick(slopes, places), -slopes.at(-1)!, means);
      centredSlopes(diagonal).forEach((slope, i) => {
        const place = diagonal.places[i];
        const a = diagonal.hessian[i] + PENALTY;
        charges[place] += Math.log(a) / 2;
        evidences[place] += ((a * ownWeights[place] - slope) ** 2 / a - Math.log(a)) / 2;
      });
      const matrix = dense.precision;
      const at = pick(ownWeights, dense.places);
      return { matrix, vector: centredSlopes(dense).map((slope, i) => dot(rowOf(matrix, i, at.length), at) - slope) };
    });
    const inMatrix = new Map(Array.from(blocks[0].dense[0].places, (place, i) => [place, i]));
    const sumFor = (cells: Float64Array, { first, count }: TermPrior): number =>
      sum(cells.subarray(first, first + count));
    const candidates = prior.terms.map((term, j): Candidate => {
      if (diagonals.includes(j)) return { places: [], ownEvidence: sumFor(evidences, term) };
      const free = range(term.count).map((r) => term.first + r).filter((place) => !held.has(places[place]));
      // A constant, or a feature that would only go the wrong way, comes after all others.
      return {
        places: free.map((place) => inMatrix.get(place)!),
        ownEvidence: free.length === 0 ? -Number.MAX_VALUE : undefined,
      };
    });
    return { losses, candidates, charges: prior.terms.map((term) => sumFor(charges, term)) };
  }

  *run(): Fit<number[]> {
    const { count, forced } = this.#selection;
    const { features: all, prior, rows } = this.#all;
    const { objective, x: start } = this.#newFit(this.#all);
    let best = { features: [] as readonly number[], evidence: -Infinity };
    let chosen: readonly number[] = [];
    let x = start;
    for (let round = 0; round <= MOST_ROUNDS; round++) {
      this.#reporter.progress("choosing features");
      const point = yield* onSample([rows], objective.at(x));
      const held = new Set(prior.bounds ? heldAt(point, prior.bounds) : []);
      const kept = new Set([...forced, ...chosen]);
      const shortList = greatest(this.#screen(point, held), all.length).filter((j) => !kept.has(j)).slice(
        0,
        Math.max(SHORT_LIST, count),
      );
      const pool = this.#subset([...kept, ...shortList]);
      const { losses, candidates, charges } = yield* this.#approximate(pool, point, held);

      // The approximation chose these features, and now that they are fitted it is seen whether they really are better.
      const own = chosen.map((j) => pool.features.indexOf(j));
      const charge = occamCharge(losses, own.flatMap((c) => candidates[c].places)) + sum(own.map((c) => charges[c]));
      const evidence = round === 0
        ? -Number.MAX_VALUE
        : -point.value - charge * (losses.length > 1 ? 1 - 1 / losses.length : 1);
      if (evidence <= best.evidence) break;
      best = { features: chosen, evidence };

      chosen = bestSubset(losses, candidates, count, range(forced.length)).map((c) => pool.features[c]).sort((a, b) =>
        a - b
      );
      if (String(chosen) === String(best.features)) break;
      x = yield* this.#fit(chosen, x);
    }
    return [...best.features];
  }
}

/** The places of the best steps, in their order. */
export function* selectFeatures(selection: Selection, reporter: Reporter): Fit<number[]> {
  const tally = yield* tallyRows();
  const { steps } = tally.recipe;
  if (selection.monotone) checkTwoClasses("monotone", tally);
  const sample = yield* drawTrainingSample(tally);
  let recipe = learnRecipe(tally);
  if (selection.hasCurves) {
    const chooser = new AxisChooser(tally, sample);
    const grids = steps.flatMap(({ form }, j) =>
      form === "bag" ? [] : newGrid(steps, [form === "codes" ? chooser.fine(j) : chooser.coarse(j)])
    );
    recipe = yield* withGrids(recipe, grids, sample);
  }
  return yield* new Selector(recipe, sample.rows, sampleClassWeights(sample, tally), selection, reporter).run();
}
