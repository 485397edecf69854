import type { Reporter } from "../../core/reporter.ts";
import { foldCase } from "../../core/spelling.ts";
import type { Dataset } from "../../data/dataset.ts";
import type { Fit } from "../../passes/requests.ts";
import { Encoding } from "../../recipe/encoding.ts";
import { learnRecipe, type Recipe } from "../../recipe/recipe.ts";
import { fittedModel, tallyRows } from "../contract/fitting.ts";
import type { Fitted } from "../contract/kind.ts";
import { learnPenalty } from "../evidence/one_penalty.ts";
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
}

export interface LogisticSettings extends Partial<AscentOptions> {
  readonly l2?: number | "auto";
  readonly reference?: References;
  readonly interactions?: readonly (readonly [string, string])[];
}

/** The same recipe with a step for each column of the interactions, which depend on the labels that have rows. One pass. */
export function* withInteractions({ l2, reference, interactions = [] }: LogisticSettings): Fit<Recipe> {
  const tally = yield* tallyRows();
  const learnt = learnRecipe(tally);
  return {
    ...tally.recipe,
    steps: [...tally.recipe.steps, ...productSteps(learnt, interactions, chooseBaselines(learnt, reference), l2 !== 0)],
  };
}

/** With `eta`, the lab's gradient ascent. Without it, the optimum for a penalty of `l2`. */
export function* fitLogistic(
  options: LogisticSettings,
  reporter: Reporter,
  warmStart?: LogisticParameters,
): Fit<LogisticFit> {
  const tally = yield* tallyRows();
  const recipe = learnRecipe(tally);
  const encoding = new Encoding(recipe);
  const { eta, reference = {}, interactions = [] } = options;
  const baselines = chooseBaselines(recipe, reference);
  const named = new Set([...Object.keys(reference), ...interactions.flat()].map(foldCase));
  const learntL2 = options.l2 === "auto" ? yield* learnPenalty(tally, encoding, reporter) : undefined;
  const l2 = learntL2 ?? options.l2 as number | undefined ?? 1;
  let solver: Fit<LogisticParameters>;
  if (eta !== undefined) solver = ascend(encoding, { ...options, eta }, reporter);
  else if (l2 > 0) solver = penalisedOptimum(tally, encoding, l2, reporter, warmStart);
  else {solver = maximumLikelihood(tally, encoding, baselines, (j) =>
      named.has(foldCase(recipe.steps[j].name)), reporter);}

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
  return { ...fittedModel(recipe, tally, { baselines, ...next.value, learntL2 }), history };
}
