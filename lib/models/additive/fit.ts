// Fitting the additive model, which is logistic regression on grids:
//
//   1. give each feature a grid (axes.ts) and a basis on it (basis.ts);
//   2. fit, and learn each group's penalty by MacKay's rule, in a few rounds (../evidence/evidence.ts);
//   3. add the pairs that the residuals show (pairs.ts), and go back to step 2, up to three times;
//   4. with the knots, pairs and penalties fixed, fit the weights to all the rows.
//
// Steps 1 to 3 use a sample of a large table (../evidence/training_sample.ts).
import type { Reporter } from "../../core/reporter.ts";
import { counted } from "../../core/text.ts";
import { range, rowOf, sum } from "../../math/vectors.ts";
import { type Fit, onSample } from "../../passes/requests.ts";
import { orderedClasses } from "../../predict/decision.ts";
import { Encoding } from "../../recipe/encoding.ts";
import { learnRecipe, type Recipe, type Tally } from "../../recipe/recipe.ts";
import { type GridStep, newGrid } from "../../recipe/steps/grid.ts";
import { fittedModel, tallyRows } from "../contract/fitting.ts";
import type { Fitted } from "../contract/kind.ts";
import { EvidenceFit } from "../evidence/evidence.ts";
import type { Posterior } from "../evidence/posterior.ts";
import type { Prior } from "../evidence/prior.ts";
import { drawTrainingSample, sampleClassWeights, type TrainingSample } from "../evidence/training_sample.ts";
import { pairPlaces } from "../logistic/baselines.ts";
import type { WeightRun } from "../logistic/parameters.ts";
import { checkDirections, type Monotone } from "../selection/monotone.ts";
import { AxisChooser, withGrids } from "./axes.ts";
import { additivePrior } from "./basis.ts";
import { heldBackColumns } from "./held_back.ts";
import { findPairs } from "./pairs.ts";
import type { AdditiveParameters } from "./parameters.ts";
import { withAveragesInCurves } from "./purify.ts";

export interface AdditiveSettings {
  readonly pairs?: number | readonly (readonly [string, string])[];
  readonly l2?: number;
  readonly monotone?: Monotone;
}

/** By default there is at most one pair for so many rows, and at most so many in all. */
const PAIRS = { rowsForEach: 100, most: 24 };
/** Pairs are sought this many times, since the best of them change what is left. */
const SEARCHES = 3;
/** Rounds of MacKay's rule: at first, and after each search that finds something. */
const ROUNDS = { first: 4, afterPairs: 2 };
/** The solver's tolerance in step 4. It is loosest for a large table, whose passes cost most and change least. */
const TOLERANCE = { fixedPenalties: 1e-7, whole: 1e-4, sampled: 3e-3 };
const LAST_FIT = { stepsPerHessian: 20, mostIterations: 500, mostExchanges: 8 };

/** The unknowns of an earlier fit, as a start for a prior that has more terms after its own. Theirs start at 0. */
function warmStart({ x, prior: { size } }: EvidenceFit, larger: Prior): Float64Array {
  const outputs = x.length / size;
  const start = new Float64Array(outputs * larger.size);
  for (let output = 0; output < outputs; output++) {
    const own = rowOf(x, output, size);
    start.set(own.subarray(0, -1), output * larger.size);
    start[(output + 1) * larger.size - 1] = own[size - 1]; // The bias stays last.
  }
  return start;
}

/** Steps 1 to 3. */
export function* learnTerms(
  tally: Tally,
  sample: TrainingSample,
  settings: AdditiveSettings,
  reporter: Reporter,
): Fit<EvidenceFit> {
  const chooser = new AxisChooser(tally, sample, settings.monotone);
  const totals = { rows: sample.rows.rows, classWeights: sampleClassWeights(sample, tally) };
  const { l2, pairs = Math.min(PAIRS.most, Math.ceil(sum(totals.classWeights) / PAIRS.rowsForEach)) } = settings;
  const base = learnRecipe(tally);

  function* fitWith(
    recipe: Recipe,
    added: readonly GridStep[],
    rounds: number,
    earlier?: EvidenceFit,
  ): Fit<EvidenceFit> {
    const prior = additivePrior(new Encoding(yield* withGrids(recipe, added, sample)), settings);
    const fit = new EvidenceFit(prior, totals.classWeights, totals.rows, reporter, earlier?.penalties);
    if (earlier) fit.x = warmStart(earlier, prior);
    for (let round = 0; round < (l2 === undefined ? rounds : 1); round++) yield* fit.round();
    return fit;
  }

  reporter.progress("curves");
  const singles = chooser.features.map((j) => newGrid(base.steps, [chooser.fine(j)]));
  const namedPlaces = typeof pairs === "number" ? [] : pairPlaces("pairs", base.steps, pairs);
  const named = namedPlaces.map((places) => newGrid(base.steps, places.map((j) => chooser.coarse(j))));
  let fit = yield* fitWith(base, [...singles, ...named], ROUNDS.first);

  let pairsLeft = typeof pairs === "number" ? pairs : 0;
  for (let search = 0; search < SEARCHES && pairsLeft > 0; search++) {
    reporter.progress("pairs");
    // Each search gets an equal share of the pairs that are left, so that later ones have room.
    const most = Math.ceil(pairsLeft / (SEARCHES - search));
    const found = yield* findPairs(fit.objective.modelAt(fit.x), chooser, totals, most);
    if (found.length === 0) break;
    pairsLeft -= found.length;
    fit = yield* fitWith(fit.prior.encoding.recipe, found, ROUNDS.afterPairs, fit);
  }
  return fit;
}

/** A class that was sampled at a lower rate looked that much rarer, so its bias gains the logarithm of the ratio. */
export function correctBiases(fit: EvidenceFit, tally: Tally, { samplingRates }: TrainingSample): void {
  const [first, ...others] = orderedClasses(tally.recipe, tally);
  others.forEach((k, output) => {
    fit.x[(output + 1) * fit.prior.size - 1] += Math.log(samplingRates[first] / samplingRates[k]);
  });
}

/** A curve and its monotone pairs can stand in for each other. So the curve's errors are those with the pairs held fixed. */
function standardErrorsOf(posterior: Posterior, { terms, bounds }: Prior): Float64Array {
  const errors = posterior.standardErrors();
  const pairs = terms.filter(({ span: { step }, first }) =>
    step.form === "grid" && step.axes.length > 1 && bounds?.[first]
  );
  if (pairs.length === 0) return errors;
  const ofCurves = posterior.hold(pairs.flatMap(({ first, count }) => range(count).map((r) => first + r)))
    .standardErrors();
  for (const { span: { first, width } } of pairs) ofCurves.set(errors.subarray(first, first + width), first);
  return ofCurves;
}

export function* fitAdditive(settings: AdditiveSettings, reporter: Reporter): Fit<Fitted<AdditiveParameters>> {
  const tally = yield* tallyRows();
  checkDirections(tally, settings.monotone, reporter);
  const sample = yield* drawTrainingSample(tally);
  const { rows, reweighted } = sample;
  const fit = yield* onSample([rows], learnTerms(tally, sample, settings, reporter));
  const { prior } = fit;

  // Step 4. Gradients are from all the rows, and Hessians, which cost far more, from the sample.
  reporter.progress("all rows");
  if (reweighted) {
    correctBiases(fit, tally, sample);
    yield* onSample([reweighted], fit.findPosteriors());
  }
  const tolerance = TOLERANCE[reweighted ? "sampled" : settings.l2 ? "fixedPenalties" : "whole"];
  const lastFit = fit.optimise({ ...LAST_FIT, tolerance }, reweighted && [reweighted]);
  const { x, iterations, ending } = yield* onSample(reweighted ? undefined : [rows], lastFit);
  if (ending !== "converged") {
    reporter.warn(
      "not converged",
      `The additive model did not converge (its weights were still changing) after ${
        counted(iterations, "iteration")
      }, so it may be a little off.`,
    );
  }

  const posteriors = yield* onSample([reweighted ?? rows], fit.findPosteriors());
  const runs = fit.objective.shown(x).map((own, k): WeightRun => ({
    class: own.class,
    weights: withAveragesInCurves(prior.weightsOf(own.weights), prior.encoding, settings.monotone),
    iterations,
    stop: ending === "unbounded" ? "separable" : ending,
    standardErrors: standardErrorsOf(posteriors[k], prior),
  }));
  // These are from the last round of step 2, so they are approximate.
  const degreesOfFreedom = Float64Array.from(
    prior.terms,
    ({ first, count }) => sum(fit.degreesOfFreedom.subarray(first, first + count)),
  );
  const heldBack = prior.bounds && heldBackColumns(prior, x, runs[0].weights);
  return fittedModel(prior.encoding.recipe, tally, {
    link: "softmax",
    runs,
    degreesOfFreedom,
    sampleRows: rows.rows,
    heldBack,
  });
}
