// Finding the pairs of features that interact. Every candidate is tested on the residuals of the model so far, all in
// one pass (pair_evidence.ts), and the best are returned for the model to be fitted with.
//
// Source of the plan: Lou, Caruana, Gehrke and Hooker, "Accurate intelligible models with pairwise interactions" (2013).
import { greatest, sum } from "../../math/vectors.ts";
import { type ModelQuestion, NODE_RESIDUALS } from "../../passes/grid_sums.ts";
import { ask, type Fit } from "../../passes/requests.ts";
import { type GridAxis, type GridStep, newGrid } from "../../recipe/steps/grid.ts";
import type { Totals } from "../../recipe/tally.ts";
import type { AxisChooser } from "./axes.ts";
import { pairEvidence } from "./pair_evidence.ts";

/** The pass's time grows as candidates × outputs × rows, and its memory, at 800 bytes each, as candidates × outputs. */
const BUDGET = { time: 2e8, memory: 40_000 };
/** Whatever the budget, the pairs of this many features are tried. */
const LEAST_FEATURES = 4;

/**
 * A model gets its first pair only if that pair's Bayes factor is e^3, about 20, times the number of candidates. Without
 * the 20, 4 of 60 simulated tables that had no interaction got a pair; with it, none did.
 */
const FIRST_LOG_BAYES_FACTOR = 3;
/** A pair's ln(Bayes factor) must be this much for each row. Smaller ones add time, and terms to read, but no accuracy. */
const LEAST_GAIN_PER_ROW = 5e-4;
/** A strong pair that the model still lacks makes others seem to be there. Those under this share of it wait a search. */
const LEAST_SHARE_OF_BEST = 0.2;

function varies(axis: GridAxis): boolean {
  return ("knots" in axis ? axis.knots : axis.kept).length > 1;
}

/** The pairs that the model does not have yet, of as many of the strongest features as the budget allows. */
function candidatePairs({ recipe, outputs }: ModelQuestion, chooser: AxisChooser, rows: number): GridStep[] {
  const mostCandidates = Math.min(BUDGET.time / rows, BUDGET.memory) / outputs.classes.length;
  const mostFeatures = Math.max(LEAST_FEATURES, Math.sqrt(2 * mostCandidates)); // n features have n^2 / 2 pairs.
  const strongest = chooser.features.map((j) => chooser.coarse(j)).filter(varies).slice(0, mostFeatures);
  const axes = strongest.sort((a, b) => a.source - b.source);
  const all = axes.flatMap((first, i) => axes.slice(i + 1).map((second) => newGrid(recipe.steps, [first, second])));
  const keyOf = (grid: GridStep): string => grid.axes.map(({ source }) => source).join();
  const taken = new Set(recipe.grids?.map(keyOf));
  return all.filter((pair) => !taken.has(keyOf(pair)));
}

/** The best new pairs, at most `most` of them. One pass. */
export function* findPairs(model: ModelQuestion, chooser: AxisChooser, totals: Totals, most: number): Fit<GridStep[]> {
  const candidates = candidatePairs(model, chooser, totals.rows);
  if (candidates.length === 0) return [];
  const sums = yield* ask(NODE_RESIDUALS, { ...model, grids: candidates });
  const evidence = pairEvidence(candidates, sums, model.outputs.classes.length);
  const best = greatest(evidence, most);
  const strongest = evidence[best[0]];

  const hasPairs = model.recipe.grids?.some(({ axes }) => axes.length === 2);
  const isBeyondChance = strongest > FIRST_LOG_BAYES_FACTOR + Math.log(candidates.length);
  if (!hasPairs && !isBeyondChance) return [];

  const least = Math.max(LEAST_GAIN_PER_ROW * sum(totals.classWeights), LEAST_SHARE_OF_BEST * strongest);
  return best.filter((i) => evidence[i] > least).map((i) => candidates[i]);
}
