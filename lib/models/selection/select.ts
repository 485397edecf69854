// Choosing the best few features, for `maxFeatures`. Starting from none, each round:
//
//   1. fits the features that are chosen so far;
//   2. screens all the others by how well each alone would fit the residuals, and keeps a short list;
//   3. finds the best subset of the chosen and the short list, by a quadratic approximation (approximation.ts, subset_search.ts).
//
// It ends when a round brings no better subset. A feature is all of its encoded columns, or a coarse curve, and every
// penalty is 1. A large table is sampled (../evidence/training_sample.ts).
import type { Reporter } from "../../core/reporter.ts";
import { heldAt } from "../../math/solvers/bounds.ts";
import type { Point } from "../../math/solvers/problem.ts";
import { dot, greatest, pick, range, rowOf, sum } from "../../math/vectors.ts";
import { type Fit, onSample } from "../../passes/requests.ts";
import { orderedClasses } from "../../predict/decision.ts";
import { learnRecipe } from "../../recipe/recipe.ts";
import { newGrid } from "../../recipe/steps/grid.ts";
import { AxisChooser, withGrids } from "../additive/axes.ts";
import { tallyRows } from "../contract/fitting.ts";
import type { TermPrior } from "../evidence/prior.ts";
import { drawTrainingSample, sampleClassWeights } from "../evidence/training_sample.ts";
import { approximate } from "./approximation.ts";
import { checkDirections, type Monotone } from "./monotone.ts";
import { PENALTY, Subset } from "./subset.ts";
import { bestSubset, evidenceOfOne, occamCharge } from "./subset_search.ts";

export interface Selection {
  readonly count: number;
  /** The places of the steps that must be among them. */
  readonly forced: readonly number[];
  /** Whether a number is judged by a curve, or else by a straight line. */
  readonly hasCurves: boolean;
  readonly monotone?: Monotone;
}

/** The short list has as many features as are wanted, and at least this many. */
const SHORT_LIST = 24;
const MOST_ROUNDS = 8;

/** Step 1, from the unknowns `start` of all the features. Those of the others are 0 in the result. */
function* fitSubset(subset: Subset, start: Float64Array): Fit<Float64Array> {
  const { fit, rows, places } = subset;
  fit.x = pick(start, places);
  yield* onSample([rows], fit.optimise());
  const x = new Float64Array(start.length);
  places.forEach((place, i) => x[place] = fit.x[i]);
  return x;
}

/** The variance over the rows of the column of a term's unknown `r`. For a label or a word it is taken to be its mean. */
function columnVariance({ basis, span: { step, width } }: TermPrior, r: number): number {
  if (step.form === "numbers") return 1;
  return basis ? dot(rowOf(basis, r, width).map((value) => value ** 2), step.means) : step.means[r];
}

/** Step 2: each feature's log evidence, as if its unknowns were independent, and p (1 - p) the same in every row. */
function screen({ fit: { prior }, classWeights }: Subset, { gradient }: Point, held: ReadonlySet<number>): number[] {
  const total = sum(classWeights);
  const [, ...outputs] = orderedClasses(prior.encoding.recipe, { classWeights });
  const curvatures = outputs.map((k) => classWeights[k] * (1 - classWeights[k] / total));
  return prior.terms.map((term) => {
    let evidence = 0;
    for (let r = 0, place = term.first; r < term.count; r++, place++) {
      if (held.has(place)) continue;
      const variance = columnVariance(term, r);
      curvatures.forEach((curvature, k) =>
        evidence += evidenceOfOne(gradient[k * prior.size + place], curvature * variance + PENALTY)
      );
    }
    return evidence;
  });
}

function* search(all: Subset, { count, forced }: Selection, reporter: Reporter): Fit<readonly number[]> {
  const { objective, prior: { bounds } } = all.fit;
  let x = all.fit.x;
  let chosen: readonly number[] = [];
  let best = { features: chosen, evidence: -Infinity };
  for (let round = 0; round <= MOST_ROUNDS; round++) {
    reporter.progress("choosing features");
    const point = yield* onSample([all.rows], objective.at(x));
    const held = new Set(bounds ? heldAt(point, bounds) : []);
    const kept = new Set([...forced, ...chosen]);
    const ranked = greatest(screen(all, point, held), all.features.length).filter((j) => !kept.has(j));
    const pool = all.only([...kept, ...ranked.slice(0, Math.max(SHORT_LIST, count))]);
    const { losses, candidates } = yield* approximate(pool, point, held, reporter);

    // The last approximation chose these features. Now that they are fitted, it is seen whether they really are better.
    if (round > 0) {
      const evidence = -point.value - occamCharge(losses, chosen.map((j) => candidates[pool.features.indexOf(j)]));
      if (evidence <= best.evidence) break;
      best = { features: chosen, evidence };
    }

    const inPool = bestSubset(losses, candidates, count, range(forced.length));
    chosen = inPool.map((c) => pool.features[c]).sort((a, b) => a - b);
    if (String(chosen) === String(best.features)) break;
    x = yield* fitSubset(all.only(chosen), x);
  }
  return best.features;
}

/** The places of the best steps, in their order. */
export function* selectFeatures(selection: Selection, reporter: Reporter): Fit<readonly number[]> {
  const tally = yield* tallyRows();
  const { steps } = tally.recipe;
  checkDirections(tally, selection.monotone, reporter);
  const sample = yield* drawTrainingSample(tally);
  let recipe = learnRecipe(tally);
  if (selection.hasCurves) {
    const chooser = new AxisChooser(tally, sample);
    const grids = steps.flatMap(({ form }, j) =>
      form === "bag" ? [] : newGrid(steps, [form === "codes" ? chooser.fine(j) : chooser.coarse(j)])
    );
    recipe = yield* withGrids(recipe, grids, sample);
  }
  const all = new Subset(recipe, sample.rows, sampleClassWeights(sample, tally), selection.monotone, reporter);
  return yield* search(all, selection, reporter);
}
