// Fitting while the penalties are learnt. The best penalties depend on the weights, and the weights on the penalties, so
// they take turns. One round is:
//
//   1. find the weights for the present penalties;
//   2. find their posterior (posterior.ts), which gives each one's effective degrees of freedom;
//   3. set the penalties from those by MacKay's rule (mackay.ts).
//
// A caller runs a fixed few rounds, since the predictions settle long before the penalties' last digits do.
import type { Reporter } from "../../core/reporter.ts";
import { type BoundedOptions, minimiseWithin } from "../../math/solvers/bounds.ts";
import { minimise, type Minimum } from "../../math/solvers/minimise.ts";
import type { Preconditioner, Problem } from "../../math/solvers/problem.ts";
import { addScaled, indicesWhere, rowOf } from "../../math/vectors.ts";
import { type BlockLayout, CLASS_HESSIANS } from "../../passes/class_hessians.ts";
import { ask, type Fit, onSample, type PassRequest, type Update } from "../../passes/requests.ts";
import { orderedClasses } from "../../predict/decision.ts";
import type { TrainingBatch } from "../../recipe/batch.ts";
import { Objective } from "../logistic/objective.ts";
import { chooseBlocks } from "./blocks.ts";
import { mackayPenalties } from "./mackay.ts";
import { hessianBlocks, Posterior } from "./posterior.ts";
import type { Prior } from "./prior.ts";

type Stopping = Pick<BoundedOptions, "tolerance" | "stepsPerHessian" | "mostIterations" | "mostExchanges">;

/** A fit that only serves to set penalties need not be exact. The numbers were chosen by trial. */
const ROUGH: Stopping = { tolerance: 0.03, stepsPerHessian: Infinity, mostIterations: 25, mostExchanges: 1 };

/**
 * With more than two classes, each class has a posterior of its own, against all the others. What the rows say of one
 * class against another is then in both their posteriors, so their degrees of freedom are summed and halved. This is a
 * heuristic. It is exact for two classes, but for K it gives a straight line K / 2, where the exact count is K - 1.
 */
const MANY_CLASS_SHARE = 1 / 2;

/** A fit whose penalties are being learnt. */
export class EvidenceFit {
  readonly prior: Prior;
  /** By the group's key. One that is not here has its starting value. */
  penalties: ReadonlyMap<string, number>;
  /** The unknowns, laid out as lib/models/logistic/unknowns.ts says. */
  x: Float64Array;
  /** For each unknown of an output: its effective degrees of freedom at the last round, summed over the outputs. */
  degreesOfFreedom: Float64Array;
  /** The classes that have rows. */
  readonly #present: readonly number[];
  readonly #layout: BlockLayout;
  readonly #reporter: Reporter;
  #posteriors: Posterior[] | undefined;

  /** `rows` is about how many rows the Hessian will be summed over. */
  constructor(
    prior: Prior,
    classWeights: Float64Array,
    rows: number,
    reporter: Reporter,
    penalties: ReadonlyMap<string, number> = new Map(),
  ) {
    this.prior = prior;
    this.penalties = penalties;
    this.degreesOfFreedom = new Float64Array(prior.size);
    this.#present = orderedClasses(prior.encoding.recipe, { classWeights });
    this.#reporter = reporter;
    const { unknowns, outputs } = this.objective;
    this.x = unknowns.start(classWeights);
    this.#layout = chooseBlocks(prior, outputs.classes.length, rows);
  }

  get objective(): Objective {
    return new Objective(this.prior.encoding, this.#present, this.prior.penaltiesOf(this.penalties), this.prior);
  }

  /** One for each output, at `x`. One pass. */
  *findPosteriors(x: Float64Array = this.x): Fit<Posterior[]> {
    const sums = yield* ask(CLASS_HESSIANS, { ...this.objective.modelAt(x), ...this.#layout });
    const penalties = this.prior.penaltiesOf(this.penalties);
    return this.#posteriors = hessianBlocks(sums, this.#layout, this.prior, penalties, this.#reporter)
      .map(({ dense, diagonal, biasHessian }) => new Posterior(this.prior, [...dense, diagonal], biasHessian));
  }

  /**
   * Newton's step for each class by itself. The unknowns are differences from the first class, so the first's step is
   * taken from each of the others'. Its gradient is minus the sum of theirs.
   */
  #preconditioner(held: readonly number[] = []): Preconditioner {
    const { size } = this.prior;
    const [first, ...others] = this.#posteriors!;
    first.hold(held); // Only a model of two classes has bounds.
    if (others.length === 0) return (gradient) => first.solve(gradient);
    return (gradient) => {
      const firstGradient = new Float64Array(size);
      others.forEach((_, output) => addScaled(firstGradient, -1, rowOf(gradient, output, size)));
      const firstStep = first.solve(firstGradient);
      const direction = new Float64Array(gradient.length);
      others.forEach((posterior, output) => {
        const ownStep = posterior.solve(rowOf(gradient, output, size));
        direction.set(addScaled(ownStep, -1, firstStep), output * size);
      });
      return direction;
    };
  }

  /** Moves `x` to the optimum for the present penalties. Any new Hessian is taken from `sample`, if that is given. */
  *optimise(stopping: Stopping = ROUGH, sample?: readonly TrainingBatch[]): Fit<Minimum> {
    const { objective } = this;
    const problem: Problem<PassRequest | Update> = {
      at: (x) => objective.at(x),
      inverseHessian: (x, held) => onSample(sample, this.#preconditionerAt(x, held)),
    };
    if (!this.#posteriors) yield* this.findPosteriors();
    const options = { ...stopping, start: this.x, preconditioner: this.#preconditioner() };
    const { bounds } = this.prior;
    const minimum = bounds
      ? yield* minimiseWithin(problem, {
        ...options,
        bounds,
        preconditionerHolding: (held) => this.#preconditioner(held),
      })
      : yield* minimise(problem, options);
    this.x = minimum.x;
    return minimum;
  }

  *#preconditionerAt(x: Float64Array, held?: readonly number[]): Fit<Preconditioner> {
    yield* this.findPosteriors(x);
    return this.#preconditioner(held);
  }

  /** Fits, and then sets each penalty by MacKay's rule. */
  *round(): Fit<void> {
    yield* this.optimise();
    const posteriors = yield* this.findPosteriors();
    const { size, bounds } = this.prior;
    if (bounds) posteriors[0].hold(indicesWhere(size, (j) => bounds[j] !== 0 && this.x[j] === 0));
    const hasTwoClasses = posteriors.length === 1;

    this.degreesOfFreedom = new Float64Array(size);
    const share = hasTwoClasses ? 1 : MANY_CLASS_SHARE;
    for (const posterior of posteriors) addScaled(this.degreesOfFreedom, share, posterior.degreesOfFreedom());

    // The penalty is on the weights that sum to 0 over the classes.
    const weights = hasTwoClasses ? this.x : this.objective.unknowns.centred(this.x);
    const squares = new Float64Array(size);
    weights.forEach((weight, at) => squares[at % size] += weight ** 2);

    this.penalties = mackayPenalties(this.prior, this.degreesOfFreedom, squares);
  }
}
