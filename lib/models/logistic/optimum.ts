// The weights that minimise the objective: objective.ts is the loss and the penalty, plan.ts the plan, and
// lib/math/solvers the solver.
import type { Reporter } from "../../core/reporter.ts";
import { counted } from "../../core/text.ts";
import type { Cholesky } from "../../math/cholesky.ts";
import { minimise, type Minimum } from "../../math/solvers/minimise.ts";
import type { Curvature, Point, Problem } from "../../math/solvers/problem.ts";
import { difference, l1Norm, range, rowOf, sum } from "../../math/vectors.ts";
import type { Fit, PassRequest, Update } from "../../passes/requests.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { Tally } from "../../recipe/recipe.ts";
import { presentClasses } from "../../recipe/tally.ts";
import { exactCurvature, factorHessian } from "./curvature.ts";
import { Objective } from "./objective.ts";
import type { LogisticParameters, WeightRun } from "./parameters.ts";
import { MOST_HESSIAN_ROWS, planOptimum } from "./plan.ts";
import { announce, Step } from "./step.ts";
import { freeUnknowns, separationWarning, standardErrors } from "./unpenalised.ts";

/** Without a penalty, long steps that gain less than this for each row mean that the classes are separable. */
const NEGLIGIBLE_GAIN_PER_ROW = 1e-8;

function stepsBetween(objective: Objective, iteration: number, from: Point, to: Point): Step[] {
  const before = objective.shown(from.x);
  const logLikelihood = objective.logLikelihood(to);
  return objective.shown(to.x).map((own, i) => {
    const delta = l1Norm(difference(own.weights, before[i].weights));
    return new Step(objective.encoding, { ...own, iteration, delta, logLikelihood });
  });
}

function warnOfEnding(objective: Objective, { ending, iterations, direction }: Minimum, reporter: Reporter): void {
  if (ending === "unbounded") reporter.warn("separable", separationWarning(objective, direction));
  if (ending !== "iteration limit" && ending !== "stalled") return;
  const how = ending === "stalled" ? "found no step that helps after" : "did not converge in";
  reporter.warn(
    "not converged",
    `Logistic regression ${how} ${counted(iterations, "iteration")}. A larger l2 would help.`,
  );
}

export function* optimum(tally: Tally, encoding: Encoding, l2: number, reporter: Reporter): Fit<LogisticParameters> {
  const objective = new Objective(encoding, presentClasses(tally), l2);
  const { length, size } = objective.unknowns;
  const free = l2 === 0 ? yield* freeUnknowns(objective, MOST_HESSIAN_ROWS, reporter) : range(length);
  let lastHessian: Cholesky | undefined;
  const problem: Problem<PassRequest | Update> = {
    at: (x) => objective.at(x),
    *exactCurvature(x): Fit<Curvature> {
      lastHessian = factorHessian(yield* objective.hessian(x), free, reporter);
      return exactCurvature(lastHessian, free);
    },
    afterStep: (iteration, from, to) => announce(stepsBetween(objective, iteration, from, to)),
    negligibleGain: l2 === 0 ? NEGLIGIBLE_GAIN_PER_ROW * Math.min(sum(tally.classWeights), tally.rows) : undefined,
  };

  const minimum = yield* minimise(problem, yield* planOptimum(objective, problem, free, tally, reporter));
  warnOfEnding(objective, minimum, reporter);
  const { x, iterations, ending } = minimum;
  const errors = l2 === 0 && ending === "converged" ? standardErrors(objective, lastHessian!, free) : undefined;
  const runs = objective.shown(x).map((own, block): WeightRun => ({
    ...own,
    iterations,
    stop: ending === "unbounded" ? "separable" : ending,
    standardErrors: errors && rowOf(errors, block, size),
  }));
  return { link: "softmax", runs };
}
