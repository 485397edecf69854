// Choosing the best few features, for `maxFeatures`. Starting from none, each round:
//
//   1. screens the features by how well each alone would fit the residuals, and keeps a short list;
//   2. finds the best subset of the chosen and the short list, by a quadratic approximation (approximation.ts, subset_search.ts);
//   3. fits that subset, and keeps it if its evidence really is greater.
//
// A feature is all of its encoded columns, or a coarse curve, and every penalty is 1. A large table is sampled
// (../evidence/training_sample.ts).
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
import { bestSubset, evidenceOfOne } from "./subset_search.ts";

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
/** The fits are rough, so a smaller gain in the log evidence may be only their error. */
const LEAST_GAIN = 0.1;

/** A bound on the exchanges' work, which is counted as rows × unknowns^2 for each fit. */
const EXCHANGE_BUDGET = 1e9;

/** A subset that has been fitted. */
interface Choice {
  readonly features: readonly number[];
  /** The unknowns of all the features, of which the others' are 0. */
  readonly x: Float64Array;
  /** Its logarithm: minus the objective, less the Occam charge. */
  readonly evidence: number;
}

/** Step 3, starting from an earlier choice. */
function* fitted(all: Subset, features: readonly number[], start: Choice): Fit<Choice> {
  const { fit, rows, places } = all.only(features.toSorted((a, b) => a - b));
  fit.x = pick(start.x, places);
  const { value } = yield* onSample([rows], fit.optimise());
  const posteriors = yield* onSample([rows], fit.findPosteriors());
  const x = new Float64Array(start.x.length);
  places.forEach((place, i) => x[place] = fit.x[i]);
  // K classes have a posterior each, but the weights of only K - 1.
  const share = posteriors.length > 1 ? 1 - 1 / posteriors.length : 1;
  return { features, x, evidence: -value - share * sum(posteriors.map((own) => own.logDeterminant())) / 2 };
}

/** The variance over the rows of the column of a term's unknown `r`. For a label or a word it is taken to be its mean. */
function columnVariance({ basis, span: { step, width } }: TermPrior, r: number): number {
  if (step.form === "numbers") return 1;
  return basis ? dot(rowOf(basis, r, width).map((value) => value ** 2), step.means) : step.means[r];
}

/** Step 1: each feature's log evidence, as if its unknowns were independent, and p (1 - p) the same in every row. */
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

/** The gradient at a choice, the unknowns that are held at their bounds there, and the short list of other features. */
function* survey(
  all: Subset,
  { features, x }: Choice,
  { count, forced }: Selection,
): Fit<{ point: Point; held: Set<number>; others: number[] }> {
  const { objective, prior: { bounds } } = all.fit;
  const point = yield* onSample([all.rows], objective.at(x));
  const held = new Set(bounds ? heldAt(point, bounds) : []);
  const kept = new Set([...forced, ...features]);
  const ranked = greatest(screen(all, point, held), all.features.length).filter((j) => !kept.has(j));
  return { point, held, others: ranked.slice(0, Math.max(SHORT_LIST, count)) };
}

function* search(all: Subset, selection: Selection, reporter: Reporter): Fit<Choice> {
  const { count, forced } = selection;
  let best: Choice = { features: [], x: all.fit.x, evidence: -Infinity };
  for (let round = 0; round < MOST_ROUNDS; round++) {
    reporter.progress("choosing features");
    const { point, held, others } = yield* survey(all, best, selection);
    const pool = all.only([...new Set([...forced, ...best.features, ...others])]);
    const { losses, candidates } = yield* approximate(pool, point, held, reporter);
    const features = bestSubset(losses, candidates, count, range(forced.length)).map((c) => pool.features[c]);
    if (features.every((j) => best.features.includes(j))) break;
    const next = yield* fitted(all, features, best);
    if (next.evidence <= best.evidence) break;
    best = next;
  }
  return best;
}

function* bestOf(all: Subset, subsets: readonly (readonly number[])[], start: Choice): Fit<Choice> {
  const choices: Choice[] = [];
  for (const features of subsets) choices.push(yield* fitted(all, features, start));
  return choices[greatest(choices.map(({ evidence }) => evidence), 1)[0]];
}

/**
 * The approximation is poor where a weight has far to go, as for the count of a rare word. So exchanges
 * are then tried by real fits: the best feature of the short list is added, and the one that is least missed is dropped.
 */
function* exchanged(all: Subset, start: Choice, selection: Selection, reporter: Reporter): Fit<Choice> {
  const { count, forced } = selection;
  const work = all.rows.rows * all.only(start.features).places.length ** 2 * (SHORT_LIST + count);
  let best = start;
  for (let spent = work; spent <= EXCHANGE_BUDGET; spent += work) {
    reporter.progress("exchanging features");
    const { others } = yield* survey(all, best, selection);
    const more = yield* bestOf(all, others.map((j) => [...best.features, j]), best);
    const leaving = best.features.filter((j) => !forced.includes(j));
    const next = leaving.length > 0
      ? yield* bestOf(all, leaving.map((j) => more.features.filter((other) => other !== j)), more)
      : best;
    if (next.evidence <= best.evidence + LEAST_GAIN) break;
    best = next;
  }
  return best;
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
  const found = yield* search(all, selection, reporter);
  const best = yield* exchanged(all, found, selection, reporter);
  return best.features.toSorted((a, b) => a - b);
}
