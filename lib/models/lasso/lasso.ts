// The lasso and the elastic net. They minimise logistic regression's objective plus l1 times the sum of the weights' sizes:
//
//   the summed log-loss + l1 sum |W| + l2 / 2 sum W^2
//
// design.ts holds the rows, log_loss.ts is the loss on them, and follow_path.ts takes the solver from one l1 to the next.
//
// Source: Hastie, Tibshirani and Wainwright, Statistical Learning with Sparsity (2015), chapters 3 and 5.
import type { Reporter } from "../../core/reporter.ts";
import { Workspace } from "../../math/kernels/workspace.ts";
import { difference, dot, rowOf, sum } from "../../math/vectors.ts";
import { ask, type Fit } from "../../passes/requests.ts";
import { SAMPLE } from "../../passes/sample.ts";
import { orderedClasses } from "../../predict/decision.ts";
import { scalingOf } from "../../recipe/encoded_columns.ts";
import type { Encoding } from "../../recipe/encoding.ts";
import type { Tally } from "../../recipe/recipe.ts";
import type { LogisticParameters } from "../logistic/parameters.ts";
import { Design } from "./design.ts";
import { followPath, type LassoSettings, PathFit } from "./follow_path.ts";
import { type FoldRows, LogLoss } from "./log_loss.ts";
import type { PathPoint } from "./path.ts";
import { isLong, SharedHessian } from "./shared_hessian.ts";

/** Sparse numbers were not centred in the design, and the bias now makes up for that. */
function withCentredNumbers(
  weights: Float64Array,
  ofDesign: Encoding,
  ofModel: Encoding,
): Float64Array {
  const { centers, scales } = scalingOf(ofModel);
  const shifts = difference(centers, scalingOf(ofDesign).centers).map((shift, j) => shift * scales[j]);
  return weights.with(-1, weights.at(-1)! + dot(shifts, weights));
}

/**
 * To add one number to a column's weights in all classes changes no probability. The biases are made to sum to 0. With no
 * l2, the penalty is least wherever 0 is a median of the classes' weights, which for an even number of classes leaves a
 * choice. As in glmnet, 0 is put halfway between the middle two.
 */
function makeUnique(all: readonly Float64Array[], l2: number): void {
  const bias = all[0].length - 1;
  const middle = all.length / 2;
  for (let j = l2 === 0 && Number.isInteger(middle) ? 0 : bias; j <= bias; j++) {
    const sorted = Float64Array.from(all, (weights) => weights[j]).sort();
    const shift = j === bias ? sum(sorted) / all.length : (sorted[middle - 1] + sorted[middle]) / 2;
    for (const weights of all) weights[j] -= shift;
  }
}

/** One pass, which fetches all the rows. */
export function* fitLasso(
  tally: Tally,
  encoding: Encoding,
  settings: LassoSettings,
  reporter: Reporter,
): Fit<LogisticParameters & { path: PathPoint[] }> {
  const [batch] = yield* ask(SAMPLE, { samplingRates: tally.classWeights.map(() => 1) });
  const present = orderedClasses(encoding.recipe, tally);
  return Workspace.borrow((space) => {
    const design = new Design(space, encoding, batch);
    const logLoss = new LogLoss(design, batch, present);
    const shared = isLong(logLoss) ? new SharedHessian(logLoss, present, reporter) : undefined;
    const newFit = (rows: FoldRows): PathFit => new PathFit(logLoss, shared, rows, settings);
    const { path, l1, minimum: { point, iterations, ending } } = followPath(logLoss, newFit, settings, reporter);
    if (ending !== "converged") {
      reporter.warn(
        "not converged",
        `The lasso did not converge (its weights were still changing). A larger l1 or l2 would help.`,
      );
    }

    const { outputs } = logLoss;
    const all = outputs.map((_, output) =>
      withCentredNumbers(rowOf(point.x, output, logLoss.size), design.encoding, encoding)
    );
    if (all.length > 1) makeUnique(all, settings.l2);
    const runs = all.map((weights, output) => ({ class: outputs[output], weights, iterations, stop: ending }));
    return {
      link: "softmax",
      runs,
      logLikelihood: -point.value,
      learntL1: settings.l1 === "auto" ? l1 : undefined,
      path,
    };
  });
}
