import type { Reporter } from "../../core/reporter.ts";
import { finder, foldCase } from "../../core/spelling.ts";
import type { Dataset } from "../../data/dataset.ts";
import type { Folds } from "../../data/folds.ts";
import type { Fit } from "../../passes/requests.ts";
import { Encoding } from "../../recipe/encoding.ts";
import { learnRecipe, type Recipe } from "../../recipe/recipe.ts";
import { fittedModel, tallyRows } from "../contract/fitting.ts";
import type { Fitted } from "../contract/kind.ts";
import { learnPenalty } from "../evidence/one_penalty.ts";
import { fitLasso } from "../lasso/lasso.ts";
import type { PathPoint } from "../lasso/path.ts";
import { boundsOfWeights, checkDirections } from "../selection/monotone.ts";
import type { Restrictions } from "../selection/restrictions.ts";
import { chooseBaselines, productSteps, type References } from "./baselines.ts";
import { ascend, type AscentOptions } from "./gradient_ascent.ts";
import { maximumLikelihood, penalisedOptimum } from "./optimum.ts";
import type { LogisticParameters } from "./parameters.ts";
import type { Step, StepUpdate } from "./step.ts";

/** @internal */
export interface LogisticFit extends Fitted<LogisticParameters> {
  /** Every step, in the order in which they were taken. A model file does not hold them. */
  readonly history?: readonly Step[];
  /** The table that gradient ascent or maximum likelihood was run on, for the debugging output and the tests. */
  readonly table?: Dataset;
  /** With `l1`, the fits that led to this one. A model file does not hold them. */
  readonly path?: readonly PathPoint[];
}

export interface LogisticSettings extends Partial<AscentOptions>, Restrictions {
  readonly l1?: number | "auto";
  readonly l2?: number | "auto";
  readonly reference?: References;
  readonly interactions?: readonly (readonly [string, string])[];
}

/** The same recipe with a step for each column of the interactions, which depend on the labels that have rows. One pass. */
export function* withInteractions(options: LogisticSettings): Fit<Recipe> {
  const { l1, l2, interactions = [] } = options;
  const tally = yield* tallyRows();
  const learnt = learnRecipe(tally);
  return {
    ...tally.recipe,
    steps: [
      ...tally.recipe.steps,
      ...productSteps(
        learnt,
        interactions,
        chooseBaselines(learnt, referencesIn(learnt, options)),
        l2 !== 0 || Boolean(l1),
      ),
    ],
  };
}

/** The references of the features that a recipe has. With `maxFeatures`, it may lack the others. */
function referencesIn({ steps }: Recipe, { reference = {}, maxFeatures }: LogisticSettings): References {
  const find = finder(steps.map(({ name }) => name));
  return Object.fromEntries(Object.entries(reference).filter(([name]) => !maxFeatures || find(name) >= 0));
}

/** Standard errors would be too small for weights that were selected by the same rows. */
function withoutInference({ runs, freeWeights: _, ...others }: LogisticParameters): LogisticParameters {
  return { ...others, runs: runs.map(({ standardErrors: _, ...run }) => run) };
}

/** With `eta`, the lab's gradient ascent. Without it, the optimum for the penalties. `folds` are for choosing `l1`. */
export function* fitLogistic(
  options: LogisticSettings,
  reporter: Reporter,
  { warmStart, folds }: { warmStart?: LogisticParameters; folds?: Folds },
): Fit<LogisticFit> {
  const tally = yield* tallyRows();
  const recipe = learnRecipe(tally);
  const encoding = new Encoding(recipe);
  const { eta, l1, interactions = [], monotone } = options;
  checkDirections(tally, monotone, reporter);
  const bounds = boundsOfWeights(encoding, monotone);
  const reference = referencesIn(recipe, options);
  const baselines = chooseBaselines(recipe, reference);
  const named = new Set([...Object.keys(reference), ...interactions.flat()].map(foldCase));
  const isNamed = (j: number): boolean => named.has(foldCase(recipe.steps[j].name));
  const learntL2 = options.l2 === "auto" ? yield* learnPenalty(tally, encoding, reporter) : undefined;
  const l2 = learntL2 ?? options.l2 as number | undefined ?? 1;
  if (l1) {
    const { path, ...parameters } = yield* fitLasso(tally, encoding, { l1, l2, bounds, folds }, reporter);
    return { ...fittedModel(recipe, tally, { baselines, ...parameters }), path };
  }

  let solver: Fit<LogisticParameters>;
  if (eta !== undefined) solver = ascend(encoding, { ...options, eta }, reporter);
  else if (l2 > 0 || bounds) solver = penalisedOptimum(tally, encoding, l2, reporter, { warmStart, bounds });
  else solver = maximumLikelihood(tally, encoding, baselines, isNamed, reporter);

  const history: Step[] = [];
  let next = solver.next();
  while (!next.done) {
    if (next.value.kind === "update") {
      const { steps } = next.value as StepUpdate;
      history.push(...steps);
      reporter.progress(`iteration ${steps[0].iteration}`);
    }
    next = solver.next(yield next.value);
  }
  const parameters = options.maxFeatures ? withoutInference(next.value) : next.value;
  return { ...fittedModel(recipe, tally, { baselines, ...parameters, learntL2 }), history };
}
