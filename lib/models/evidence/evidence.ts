// Fitting while the penalties are learnt: the optimum, then its curvature, then new penalties, and round again.
import type { Reporter } from "../../core/reporter.ts";
import { minimise, type Minimum, type Plan } from "../../math/solvers/minimise.ts";
import type { Curvature, Problem } from "../../math/solvers/problem.ts";
import { addScaled, rowOf } from "../../math/vectors.ts";
import { CLASS_CURVATURE, type CurvatureQuestion } from "../../passes/class_curvature.ts";
import { ask, type Fit, onSample, type PassRequest, type Update } from "../../passes/requests.ts";
import { orderedClasses } from "../../predict/decision.ts";
import type { TrainingBatch } from "../../recipe/batch.ts";
import { Objective } from "../logistic/objective.ts";
import { mackayPenalties } from "./mackay.ts";
import { chooseBlocks, Posterior } from "./posterior.ts";
import type { Prior } from "./prior.ts";

// Penalties from the training rows alone, by MacKay's rule for the most evidence:
//
//   penalty = (settled weights + 2) / (sum of their squares + 2 / the usual penalty)
//
// It is the inverse of the weights' mean square, counting only the share of each that the rows settle. The 2s are two
// more weights of the usual size, which steady a small group.

/** A fit that only serves to set penalties need not be exact. */
const ROUGH: Pick<Plan, "precision" | "patience" | "mostIterations"> = {
  precision: 0.03,
  patience: Infinity,
  mostIterations: 25,
};

/** A fit whose penalties are being learnt. */
export class EvidenceFit {
  readonly prior: Prior;
  /** By the group's key. One that is not here has its starting value. */
  penalties: ReadonlyMap<string, number>;
  x: Float64Array;
  /** For each unknown of an output, how much of it the rows settled over all outputs, at the last round. */
  settled: Float64Array;
  readonly #present: readonly number[];
  readonly #blocks: Pick<CurvatureQuestion, "groups" | "diagonals">;
  readonly #reporter: Reporter;
  #posteriors: Posterior[] | undefined;

  /** `rows` is about how many rows the curvature will be summed over. */
  constructor(
    prior: Prior,
    classWeights: Float64Array,
    rows: number,
    reporter: Reporter,
    penalties: ReadonlyMap<string, number> = new Map(),
  ) {
    this.prior = prior;
    this.penalties = penalties;
    this.settled = new Float64Array(prior.size);
    this.#present = orderedClasses(prior.encoding.recipe, { classWeights });
    this.#reporter = reporter;
    const { unknowns, outputs } = this.objective;
    this.x = unknowns.start(classWeights);
    this.#blocks = chooseBlocks(prior, outputs.classes.length, rows);
  }

  get objective(): Objective {
    return new Objective(this.prior.encoding, this.#present, this.prior.penaltiesOf(this.penalties), this.prior);
  }

  /** One for each output, at `x`. One pass. */
  *findPosteriors(x: Float64Array = this.x): Fit<Posterior[]> {
    const question = { ...this.objective.modelAt(x), ...this.#blocks };
    const found = yield* ask(CLASS_CURVATURE, question);
    const penalties = this.prior.penaltiesOf(this.penalties);
    this.#posteriors = question.outputs.classes.map((_, k) =>
      new Posterior(this.prior, question, found, k, penalties, this.#reporter)
    );
    return this.#posteriors;
  }

  /** The unknowns are differences from the first class, whose own gradient is minus the sum of the others'. */
  #curvatureOf(posteriors: readonly Posterior[]): Curvature {
    const { size } = this.prior;
    if (posteriors.length === 1) return (gradient) => posteriors[0].solve(gradient);
    return (gradient) => {
      const direction = new Float64Array(gradient.length);
      const others = posteriors.slice(1);
      const ofFirst = new Float64Array(size);
      others.forEach((_, block) => addScaled(ofFirst, -1, rowOf(gradient, block, size)));
      const firstMove = posteriors[0].solve(ofFirst);
      others.forEach((posterior, block) =>
        direction.set(addScaled(posterior.solve(rowOf(gradient, block, size)), -1, firstMove), block * size)
      );
      return direction;
    };
  }

  /** Moves `x` to the optimum for the present penalties. Any new curvature is taken from `standIns`, if they are given. */
  *optimise(plan: Partial<Plan> = {}, standIns?: readonly TrainingBatch[]): Fit<Minimum> {
    const { objective } = this;
    const curvatureOf = (posteriors: readonly Posterior[]): Curvature => this.#curvatureOf(posteriors);
    const findPosteriors = (x: Float64Array): Fit<Posterior[]> => onSample(standIns, this.findPosteriors(x));
    const problem: Problem<PassRequest | Update> = {
      at: (x) => objective.at(x),
      *exactCurvature(x): Fit<Curvature> {
        return curvatureOf(yield* findPosteriors(x));
      },
    };
    const curvature = curvatureOf(this.#posteriors ?? (yield* this.findPosteriors()));
    const minimum = yield* minimise(problem, { ...ROUGH, start: this.x, curvature, isCurvatureUnsure: false, ...plan });
    this.x = minimum.x;
    return minimum;
  }

  /** Fits, and then sets each penalty by MacKay's rule. */
  *round(): Fit<void> {
    yield* this.optimise();
    const posteriors = yield* this.findPosteriors();
    const { size } = this.prior;
    const outputs = posteriors.length;
    const freeShare = outputs === 1 ? 1 : 1 / 2; // What a row settles between two classes is counted by both.
    const weights = outputs === 1 ? this.x : this.objective.unknowns.centred(this.x);
    const squares = new Float64Array(size);
    weights.forEach((weight, at) => squares[at % size] += weight ** 2);
    this.settled = new Float64Array(size);
    for (const posterior of posteriors) addScaled(this.settled, freeShare, posterior.settledShares());

    this.penalties = mackayPenalties(this.prior, this.settled, squares);
  }
}
