import type { Reporter } from "../../core/reporter.ts";
import { counted } from "../../core/text.ts";
import { rowOf, sum } from "../../math/vectors.ts";
import { LINE_COUNTS } from "../../passes/lines.ts";
import { ask, type Fit, onSample } from "../../passes/requests.ts";
import { orderedClasses } from "../../predict/decision.ts";
import { Encoding } from "../../recipe/encoding.ts";
import { learnRecipe, type Recipe, type Tally } from "../../recipe/recipe.ts";
import { type GridStep, newGrid, withShares } from "../../recipe/steps/grid.ts";
import { fittedModel, tallyRows } from "../contract/fitting.ts";
import type { Fitted } from "../contract/kind.ts";
import { EvidenceFit } from "../evidence/evidence.ts";
import type { Prior } from "../evidence/prior.ts";
import { studiedWeights, type Study, studyRows } from "../evidence/study.ts";
import { pairPlaces } from "../logistic/baselines.ts";
import type { Stop, WeightRun } from "../logistic/parameters.ts";
import { AxisChooser } from "./axes.ts";
import { findPairs } from "./pairs.ts";
import type { AdditiveParameters } from "./parameters.ts";
import { additivePrior } from "./shapes.ts";

// Logistic regression on grids: first a term for each feature, then the pairs that those leave unexplained.

export interface AdditiveSettings {
  readonly pairs?: number | readonly (readonly [string, string])[];
  readonly l2?: number;
}

/** By default there is at most one pair for so many rows, and at most so many in all. */
const PAIRS = { rowsForEach: 100, most: 24 };
/** Pairs are sought this many times, since the best of them change what is left. */
const SEARCHES = 3;
/** Rounds of setting the penalties: at first, and after each search that finds something. */
const ROUNDS = { first: 4, afterPairs: 2 };
/** After a start from a sample, what is left to gain is soon far below the weights' standard errors. */
const PRECISION = { fixedPenalties: 1e-7, whole: 1e-4, sampled: 3e-3 };
const FINAL = { patience: 20, mostIterations: 500 };

/** The same recipe with more grids, whose rows are counted. One pass. */
function* withGrids(recipe: Recipe, added: readonly GridStep[], { rows, standIns }: Study): Fit<Recipe> {
  const counts = yield* onSample([standIns ?? rows], ask(LINE_COUNTS, { grids: added }));
  return { ...recipe, grids: [...recipe.grids ?? [], ...added.map((grid, i) => withShares(grid, counts[i]))] };
}

/** The unknowns of an earlier fit, in a prior that has more steps after its own. */
function carriedOver({ x, prior: { size } }: EvidenceFit, larger: Prior): Float64Array {
  const blocks = x.length / size;
  const carried = new Float64Array(blocks * larger.size);
  for (let block = 0; block < blocks; block++) {
    const own = rowOf(x, block, size);
    carried.set(own.subarray(0, -1), block * larger.size);
    carried[(block + 1) * larger.size - 1] = own[size - 1];
  }
  return carried;
}

/** Knots, pairs and penalties, from the studied rows. */
function* learnForm(
  tally: Tally,
  study: Study,
  settings: AdditiveSettings,
  reporter: Reporter,
): Fit<EvidenceFit> {
  const chooser = new AxisChooser(tally, study);
  const classWeights = studiedWeights(study, tally);
  const { rows } = study.rows;
  const { l2, pairs = Math.min(PAIRS.most, Math.ceil(sum(classWeights) / PAIRS.rowsForEach)) } = settings;
  const base = learnRecipe(tally);
  function* fitTo(recipe: Recipe, rounds: number, earlier?: EvidenceFit): Fit<EvidenceFit> {
    const prior = additivePrior(new Encoding(recipe), l2);
    const fit = new EvidenceFit(prior, classWeights, rows, reporter, earlier?.penalties);
    if (earlier) fit.x = carriedOver(earlier, prior);
    for (let round = 0; round < (l2 === undefined ? rounds : 1); round++) yield* fit.round();
    return fit;
  }

  reporter.progress("curves");
  const own = chooser.features.map((j) => newGrid(base.steps, [chooser.fine(j)]));
  const named = typeof pairs === "number"
    ? []
    : pairPlaces("pairs", base.steps, pairs).map((pair) => newGrid(base.steps, pair.map((j) => chooser.coarse(j))));
  let fit = yield* fitTo(yield* withGrids(base, [...own, ...named], study), ROUNDS.first);
  let left = typeof pairs === "number" ? pairs : 0;
  for (let search = 0; search < SEARCHES && left > 0; search++) {
    reporter.progress("pairs");
    const found = yield* findPairs(
      fit.objective.modelAt(fit.x),
      chooser,
      { rows, classWeights },
      Math.ceil(left / (SEARCHES - search)),
    );
    if (found.length === 0) break;
    left -= found.length;
    fit = yield* fitTo(yield* withGrids(fit.prior.encoding.recipe, found, study), ROUNDS.afterPairs, fit);
  }
  return fit;
}

export function* fitAdditive(settings: AdditiveSettings, reporter: Reporter): Fit<Fitted<AdditiveParameters>> {
  const tally = yield* tallyRows();
  const study = yield* studyRows(tally);
  const fit = yield* onSample([study.rows], learnForm(tally, study, settings, reporter));
  const { prior } = fit;
  const { rows, standIns, chances } = study;

  reporter.progress("all rows");
  if (standIns) {
    // A class that was sampled at a lower rate looked that much rarer.
    const [first, ...others] = orderedClasses(tally.recipe, tally);
    others.forEach((k, block) => fit.x[(block + 1) * prior.size - 1] += Math.log(chances[first] / chances[k]));
    yield* onSample([standIns], fit.findPosteriors());
  }
  const plan = { ...FINAL, precision: PRECISION[standIns ? "sampled" : settings.l2 ? "fixedPenalties" : "whole"] };
  const { x, iterations, ending } = yield* onSample(
    standIns ? undefined : [rows],
    fit.optimise(plan, standIns && [standIns]),
  );
  if (ending !== "converged") {
    reporter.warn("not converged", `The additive model did not converge in ${counted(iterations, "iteration")}.`);
  }

  const posteriors = yield* onSample([standIns ?? rows], fit.findPosteriors());
  const runs = fit.objective.shown(x).map((own, k): WeightRun => ({
    class: own.class,
    weights: prior.weightsOf(own.weights),
    iterations,
    stop: ending as Stop,
    standardErrors: posteriors[k].standardErrors(prior),
  }));
  const freedoms = Float64Array.from(
    prior.parts,
    ({ first, count }) => sum(fit.settled.subarray(first, first + count)),
  );
  return fittedModel(prior.encoding.recipe, tally, { link: "softmax", runs, freedoms, studiedRows: rows.rows });
}
