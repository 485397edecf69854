import type { Data } from "../../data/dataset.ts";
import { tableFor } from "../../data/matching.ts";
import type { TypeOptions } from "../../data/roles.ts";
import { Table } from "../../data/table.ts";
import { logSigmoid } from "../../math/probability.ts";
import { columnOf, rowOf } from "../../math/vectors.ts";
import { ArgumentError } from "../../support/errors.ts";
import { checkArgument, is } from "../../support/options.ts";
import { tick } from "../../support/progress.ts";
import { listOf } from "../../support/text.ts";
import type { Block } from "../../view/blocks.ts";
import { Classifier, type Fit, type ModelKind, type ModelOptions, type Trained } from "../contract/classifier.ts";
import type { Scoring } from "../contract/predictions.ts";
import type { Statistics } from "../contract/statistics.ts";
import { type Classes, labelled } from "../contract/training.ts";
import { Encoding } from "../encoded/encoding.ts";
import { Weights, weightTable } from "../encoded/tables.ts";
import { additiveScoring } from "../scoring/scorer.ts";
import { gradientAscent } from "./gradient_ascent.ts";
import { Objective } from "./objective.ts";
import { optimum } from "./optimum.ts";
import { type Run, type Step, type Stop, STOPS } from "./step.ts";
import { coefficientTable } from "./unpenalised.ts";
import { debugBlocks, describeRuns } from "./views.ts";

/** Options of {@linkcode LogisticRegression}: either the lab's gradient ascent, or the optimum. */
export type LogisticRegressionOptions =
  & ModelOptions
  & ({
    /** The learning rate of the lab's gradient ascent. */
    eta: number;
    /** The most passes; 100 by default. */
    maxIterations?: number;
    /** Stop when the weights change by less than this, in L1 norm; 0.0001 by default. */
    tolerance?: number;
    l2?: undefined;
  } | {
    /** The penalty on the squared weights: 1 by default, 0 for maximum likelihood with standard errors. */
    l2?: number;
    eta?: undefined;
  });

/** @internal */
export type LogisticParameters = {
  /** The classes that have a row of weights. Any other class's weights are all 0. */
  classes: Float64Array;
  weights: Float64Array;
  iterations: Float64Array;
  /** Places in `STOPS`. */
  stops: Float64Array;
  /** Empty unless the model has standard errors. */
  errors: Float64Array;
};

const KIND: ModelKind = {
  command: "lr",
  title: "Logistic regression",
  rules: { eta: is.positive, maxIterations: is.count, tolerance: is.nonNegative, l2: is.nonNegative },
  argument: "eta",
};

/**
 * Logistic regression. With `eta` it is the lab's gradient ascent; without, the penalised optimum.
 *
 * @example
 * ```ts
 * import { LogisticRegression, readArff } from "classlab";
 *
 * const tennis = await readArff("input/tennis_train.arff");
 * const lr = new LogisticRegression({ eta: 0.1 });
 * for (const step of lr.steps(tennis).take(2)) console.log(step.iteration, step.delta, step.weights.get("bias"));
 * console.log(lr.train(tennis).weights());
 * ```
 */
export class LogisticRegression extends Classifier<LogisticRegressionOptions, LogisticParameters> {
  readonly #histories = new WeakMap<LogisticParameters, Step[]>();

  /** An untrained model. */
  constructor(options: LogisticRegressionOptions = {}) {
    super(KIND, options);
    const strangers = this.options.eta === undefined ? ["maxIterations", "tolerance"] : ["l2"];
    const stranger = strangers.find((name) => name in this.options);
    if (stranger === "l2") {
      throw new ArgumentError("Give eta or l2, not both: the lab's gradient ascent has no penalty.");
    }
    if (stranger) throw new ArgumentError(`${stranger} belongs to the lab's gradient ascent, so it needs eta.`);
  }

  /** @internal */
  protected *estimate(statistics: Statistics): Fit<LogisticParameters, Step[]> {
    yield* statistics.gather();
    const encoding = new Encoding(statistics), { options } = this, history: Step[] = [];
    const solver = options.eta === undefined
      ? optimum(new Objective(statistics, encoding, options.l2 ?? 1))
      : gradientAscent(encoding, options);
    let next = solver.next();
    for (; !next.done; next = solver.next(yield next.value)) {
      if (Array.isArray(next.value)) tick(`iteration ${history[history.push(...next.value) - 1].iteration}`);
    }
    const { classes, weights, ends, errors = new Float64Array(0) } = next.value;
    const iterations = Float64Array.from(ends, (end) => end.iterations),
      stops = Float64Array.from(ends, (end) => STOPS.indexOf(end.stop));
    const parameters = { classes: Float64Array.from(classes), weights, iterations, stops, errors };
    this.#histories.set(parameters, history);
    return parameters;
  }

  /** @internal */
  protected scoring({ statistics, parameters: { classes, weights } }: Trained<LogisticParameters>): Scoring {
    const encoding = new Encoding(statistics),
      size = encoding.width + 1,
      all = new Float64Array(statistics.totals.length * size);
    if (weights.length !== classes.length * size) throw new RangeError("The weights do not fit the columns.");
    classes.forEach((k, i) => all.set(rowOf(weights, i, size), k * size));
    const isOneVsAll = this.options.eta !== undefined && classes.length > 1;
    return {
      ...additiveScoring(statistics.schema, encoding.toTerms(all), "bias"),
      link: isOneVsAll ? logSigmoid : undefined,
    };
  }

  /**
   * Trains as `train` does, and yields each update: all of one class's, then the next class's. The model changes only
   * if the steps are gone through to the end.
   */
  *steps(data: Data, classesOrOptions?: Classes | TypeOptions): Generator<Step, void, undefined> {
    const twin = this.untrained();
    let first: string | undefined;
    for (const steps of twin.training(labelled("steps", data, classesOrOptions)) as Iterable<Step[]>) {
      if (steps[0].class === (first ??= steps[0].class)) yield steps[0];
    }
    yield* twin.history.filter((step) => step.class !== first);
    this.trained = twin.trained;
    this.#histories.set(twin.trained.parameters, twin.history);
  }

  /** Every step of the last training, class by class. A model from a file has none. */
  get history(): Step[] {
    const place = new Map(this.classes.map((label, k) => [label, k]));
    return this.#histories.get(this.trained.parameters)?.toSorted((a, b) =>
      place.get(a.class)! - place.get(b.class)!
    ) ?? [];
  }

  /** For each class with weights of its own, how long it trained and why it stopped. */
  get runs(): Run[] {
    const { classes, iterations, stops } = this.trained.parameters;
    return Array.from(
      classes,
      (k, i) => ({ class: this.schema.classes[k], iterations: iterations[i], stop: STOPS[stops[i]] }),
    );
  }

  /** Why training ended: "converged" only if every class did. */
  get stop(): Stop {
    return STOPS[Math.max(...this.trained.parameters.stops)];
  }

  /** @internal */
  get columns(): string[] {
    return [...new Encoding(this.trained.statistics).names, "bias"];
  }

  /** The weights of the encoded columns, in which numbers are standardised: a column for each class that has any. */
  weights(): Table {
    const { columns } = this, { weights } = this.trained.parameters;
    return weightTable("Weights", columns, this.runs.map((run, i) => [run.class, rowOf(weights, i, columns.length)]));
  }

  /** One class's weights by name. Of two classes, the second has them, and is the default. */
  weightsOf(label: string = this.runs[0].class): Weights {
    const { columns, runs } = this, at = runs.findIndex((run) => run.class === String(label));
    checkArgument("weightsOf", "the class", label, [`one of ${listOf(runs.map((run) => run.class))}`, () => at >= 0]);
    return new Weights(columns, rowOf(this.trained.parameters.weights, at, columns.length));
  }

  /** Coefficients and odds ratios in the data's own units; with `l2: 0`, standard errors, p-values and intervals too. */
  coefficients(): Table {
    const { statistics, parameters: { weights, errors } } = this.trained, labels = this.runs.map((run) => run.class);
    const baseline = this.classes[statistics.present[0]];
    const notes = errors.length
      ? [`Odds are against ${baseline}, and each label is compared with its feature's first.`]
      : [
        this.options.l2 === 0
          ? `There are no standard errors: ${this.stop}.`
          : "Standard errors and p-values need l2: 0.",
      ];
    return coefficientTable(new Encoding(statistics), labels, weights, errors.length ? errors : undefined, notes);
  }

  /** Rows as the numbers that the weights multiply, with the bias last. */
  encode(data: Data): Table {
    const encoding = new Encoding(this.trained.statistics), batch = this.matcher().batch(tableFor(this.schema, data));
    const cells = encoding.expand(batch),
      columns = encoding.names.map((name, j) => [name, columnOf(cells, j, encoding.width)] as const);
    return new Table([...columns, ["bias", new Float64Array(batch.rows).fill(1)]], { rows: 15 });
  }

  /** Why training stopped, and the weights. */
  protected details(): Block[] {
    return [
      ...describeRuns(this.runs),
      ...(this.trained.parameters.errors.length ? this.coefficients() : this.weights()).view(),
    ];
  }

  /** Per classifier, each iteration's delta and L1 norm, and the weights after iterations 1 and 2 and at the end. */
  override debugView(): Block[] {
    const { history } = this;
    return this.runs.flatMap((run) =>
      debugBlocks(run, history.filter((step) => step.class === run.class), this.weightsOf(run.class))
    );
  }
}
