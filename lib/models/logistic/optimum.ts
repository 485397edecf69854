// The weights that minimise the objective: objective.ts is the loss and the penalty, plan.ts the plan, and
// lib/math/solvers the solver.
import type { Reporter } from "../../core/reporter.ts";
import { counted } from "../../core/text.ts";
import { type Bounds, minimiseWithin } from "../../math/solvers/bounds.ts";
import { minimise, type Minimum } from "../../math/solvers/minimise.ts";
import type { Point, Preconditioner, Problem } from "../../math/solvers/problem.ts";
import { difference, indicesWhere, l1Distance, rowOf } from "../../math/vectors.ts";
import type { Fit, PassRequest, Update } from "../../passes/requests.ts";
import { orderedClasses } from "../../predict/decision.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { Tally } from "../../recipe/recipe.ts";
import { contrastsOf } from "./contrasts.ts";
import { Objective } from "./objective.ts";
import type { LogisticParameters, WeightRun } from "./parameters.ts";
import { MOST_HESSIAN_ROWS, planOptimum } from "./plan.ts";
import { factorHessian, hessianPreconditioner } from "./preconditioners.ts";
import { announce, Step } from "./step.ts";
import {
  checkUnknownCount,
  freeUnknowns,
  maximiseLikelihood,
  type Maximum,
  negligibleGain,
  separationWarning,
  sounderBaselines,
  standardErrors,
} from "./unpenalised.ts";

/** Far more rounds than a few bounds on straight lines need. */
const MOST_EXCHANGES = 30;

function stepsBetween(objective: Objective, iteration: number, from: Point, to: Point): Step[] {
  const before = objective.shown(from.x);
  const logLikelihood = objective.logLikelihood(to);
  return objective.shown(to.x).map((own, i) => {
    const delta = l1Distance(own.weights, before[i].weights);
    return new Step(objective.encoding, { ...own, iteration, delta, logLikelihood });
  });
}

function announcer(objective: Objective): Problem<PassRequest | Update>["afterStep"] {
  return (iteration, from, to) => announce(stepsBetween(objective, iteration, from, to));
}

function warnOfEnding(objective: Objective, { ending, iterations, direction }: Minimum, reporter: Reporter): void {
  if (ending === "unbounded") reporter.warn("separable", separationWarning(objective, direction));
  if (ending !== "iteration limit" && ending !== "stalled") return;
  const how = ending === "stalled"
    ? "found no step that helps after"
    : "did not converge (its weights were still changing) in";
  reporter.warn(
    "not converged",
    `Logistic regression ${how} ${
      counted(iterations, "iteration")
    }. A stronger penalty on the weights (a larger l2) would help.`,
  );
}

function parametersAt(
  objective: Objective,
  minimum: Minimum,
  reporter: Reporter,
  errors?: Float64Array,
): LogisticParameters {
  warnOfEnding(objective, minimum, reporter);
  const { x, value, iterations, ending } = minimum;
  const runs = objective.shown(x).map((own, block): WeightRun => ({
    ...own,
    iterations,
    stop: ending === "unbounded" ? "separable" : ending,
    standardErrors: errors && rowOf(errors, block, objective.unknowns.size),
  }));
  return { link: "softmax", runs, logLikelihood: objective.logLikelihood({ x, value }) };
}

/** Another fit's weights as unknowns, if it had the same classes and columns. */
function startFrom({ runs }: LogisticParameters, { outputs, unknowns, encoding }: Objective): Float64Array | undefined {
  const { size, blocks, length } = unknowns;
  const isAlike = String(runs.map((run) => run.class)) === String(outputs.classes) && runs[0].weights.length === size;
  // Two vocabularies may be of one length by chance.
  if (!isAlike || encoding.steps.some(({ form }) => form === "bag")) return undefined;
  if (blocks === 1) return runs[0].weights;
  const x = new Float64Array(length);
  runs.slice(1).forEach(({ weights }, block) => x.set(difference(weights, runs[0].weights), block * size));
  return x;
}

export function* penalisedOptimum(
  tally: Tally,
  encoding: Encoding,
  l2: number,
  reporter: Reporter,
  { warmStart, bounds }: { warmStart?: LogisticParameters; bounds?: Bounds },
): Fit<LogisticParameters> {
  const objective = new Objective(encoding, orderedClasses(encoding.recipe, tally), l2);
  const problem: Problem<PassRequest | Update> = {
    at: (x) => objective.at(x),
    *inverseHessian(x, held = []): Fit<Preconditioner> {
      const free = indicesWhere(x.length, (j) => !held.includes(j));
      return hessianPreconditioner(factorHessian(yield* objective.hessian(x), free, reporter), free);
    },
    afterStep: announcer(objective),
    negligibleGain: l2 === 0 ? negligibleGain(tally) : undefined,
  };
  const options = yield* planOptimum(objective, problem, tally, reporter, warmStart && startFrom(warmStart, objective));
  const solver = bounds
    ? minimiseWithin(problem, { ...options, bounds, mostExchanges: MOST_EXCHANGES })
    : minimise(problem, options);
  return parametersAt(objective, yield* solver, reporter);
}

/** `isChosen` says of a step whether its baseline must stay. */
export function* maximumLikelihood(
  tally: Tally,
  encoding: Encoding,
  asked: readonly number[],
  isChosen: (step: number) => boolean,
  reporter: Reporter,
): Fit<LogisticParameters> {
  const objective = new Objective(encoding, orderedClasses(encoding.recipe, tally), 0);
  checkUnknownCount(objective, MOST_HESSIAN_ROWS);
  const gram = yield* objective.gramMatrix();
  function* fitWith(
    baselines: readonly number[],
    isHeard: boolean,
  ): Fit<{ maximum: Maximum; errors: Float64Array; free: number[] }> {
    const free = freeUnknowns(objective, gram, baselines, reporter);
    const maximum = yield* maximiseLikelihood(
      objective,
      free,
      tally,
      reporter,
      isHeard ? announcer(objective) : undefined,
    );
    return { maximum, free, errors: standardErrors(objective, contrastsOf(encoding, baselines), free, maximum) };
  }
  const first = yield* fitWith(asked, true);
  const isPartlySeparable = first.maximum.ending === "unbounded" && objective.logLikelihood(first.maximum) < -1;
  const baselines = isPartlySeparable ? sounderBaselines(encoding, asked, first.errors, isChosen) : asked;
  const { maximum, errors, free } = baselines.some((label, j) => label !== asked[j])
    ? yield* fitWith(baselines, false)
    : first;
  const hasErrors = maximum.ending === "converged" || (isPartlySeparable && errors.some(Boolean));
  return {
    ...parametersAt(objective, maximum, reporter, hasErrors ? errors : undefined),
    baselines,
    freeWeights: free.length,
  };
}
