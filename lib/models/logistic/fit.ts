import type { Reporter } from "../../core/reporter.ts";
import type { Dataset } from "../../data/dataset.ts";
import type { Fit } from "../../passes/requests.ts";
import { Encoding } from "../../recipe/encoding.ts";
import { learnRecipe } from "../../recipe/recipe.ts";
import { fittedModel, tallyRows } from "../contract/fitting.ts";
import type { Fitted } from "../contract/kind.ts";
import { learnPenalty } from "../evidence/one_penalty.ts";
import { ascend, type AscentOptions } from "./gradient_ascent.ts";
import { optimum } from "./optimum.ts";
import type { LogisticParameters } from "./parameters.ts";
import type { Step, StepUpdate } from "./step.ts";

/** @internal */
export interface LogisticFit extends Fitted<LogisticParameters> {
  /** Every step, in the order in which they were taken. A model file does not hold them. */
  readonly history?: readonly Step[];
  /** The table that gradient ascent was run on, whose rows its debugging output lists. */
  readonly table?: Dataset;
}

/** With `eta`, the lab's gradient ascent. Without it, the optimum for a penalty of `l2`. */
export function* fitLogistic(
  options: Partial<AscentOptions> & { l2?: number | "auto" },
  reporter: Reporter,
): Fit<LogisticFit> {
  const tally = yield* tallyRows();
  const recipe = learnRecipe(tally);
  const encoding = new Encoding(recipe);
  const { eta } = options;
  const learntL2 = options.l2 === "auto" ? yield* learnPenalty(tally, encoding, reporter) : undefined;
  const l2 = learntL2 ?? options.l2 as number | undefined ?? 1;
  const solver = eta === undefined
    ? optimum(tally, encoding, l2, reporter)
    : ascend(encoding, { ...options, eta }, reporter);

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
  return { ...fittedModel(recipe, tally, { ...next.value, learntL2 }), history };
}
