// Logistic regression gives each class a score that is linear in the encoded columns x:
//
//   score(k) = w_k . x + b_k,   and P(k | x) is the softmax of the scores.
//
// Of two classes only the positive one has weights, and its probability is the sigmoid of its score. With d encoded
// columns, a class's weights are d + 1 numbers, the bias last.
//
// With eta, the weights come from the lab's gradient ascent (gradient_ascent.ts). Otherwise they minimise the penalised
// log-loss (objective.ts, optimum.ts). lib/lab/gradient_ascent.ts is the plain version.
//
// Source: Hastie, Tibshirani and Friedman, The Elements of Statistical Learning (2nd edition, 2009), section 4.4.
import { ArgumentError } from "../../core/errors.ts";
import { consoleReporter, runJob, silentReporter } from "../../core/job.ts";
import { wrongArgument } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import { runSync, type Task } from "../../core/task.ts";
import { formatNumber, listOf } from "../../core/text.ts";
import { type Data, Dataset } from "../../data/dataset.ts";
import { columnFinder, type TypeOptions } from "../../data/roles.ts";
import type { Rows } from "../../data/rows.ts";
import { Table } from "../../data/table.ts";
import { columnOf } from "../../math/vectors.ts";
import { CompleteRows, completeRows } from "../../passes/complete_rows.ts";
import { drive } from "../../passes/driver.ts";
import { executorFor } from "../../passes/executors.ts";
import type { Fit } from "../../passes/requests.ts";
import { namesWithBias } from "../../recipe/encoded_columns.ts";
import { type Recipe, reopenRecipe } from "../../recipe/recipe.ts";
import { asSpelt } from "../../schema/apply/labels.ts";
import type { Block } from "../../view/blocks.ts";
import { type Classes, labelled, labelledFor } from "../contract/arguments.ts";
import { Classifier } from "../contract/classifier.ts";
import type { ModelOptions, Start } from "../contract/kind.ts";
import { Weights, weightTable } from "../contract/weights.ts";
import { pathFolds } from "../lasso/follow_path.ts";
import { pathOf, pathTable } from "../lasso/path.ts";
import { restrictedRecipe, type Restrictions } from "../selection/restrictions.ts";
import { pairPlaces } from "./baselines.ts";
import { aicOf, coefficientTable, hasStandardErrors } from "./coefficients.ts";
import { fitLogistic, type LogisticFit, withInteractions } from "./fit.ts";
import { checkLogisticOptions, LOGISTIC_RULES, whyNoInference } from "./options.ts";
import { LOGISTIC_KIND, type Stop, STOPS, type WeightRun } from "./parameters.ts";
import { ratioTests } from "./ratio_tests.ts";
import type { Run, Step, StepUpdate } from "./step.ts";
import { debugBlocks, describeHeld, describeRuns, describeZeros } from "./views.ts";

/** Options of {@linkcode LogisticRegression}: either the lab's gradient ascent, or the optimum. */
export type LogisticRegressionOptions =
  & ModelOptions
  & Restrictions
  & {
    /** By column, the label that `coefficients` compares the others with. By default the first that has rows. */
    reference?: Readonly<Record<string, string | number | boolean>>;
    /** Pairs of columns whose products get weights too. */
    interactions?: readonly (readonly [string, string])[];
    /** "drop" trains only on the rows that have every feature. By default a gap is filled with its column's "mean". */
    missing?: "mean" | "drop";
  }
  & ({
    /** The learning rate of the lab's gradient ascent. */
    eta: number;
    /** The most passes; 100 by default. */
    maxIterations?: number;
    /** Stop when the weights change by less than this, in L1 norm; 0.0001 by default. */
    tolerance?: number;
    l2?: undefined;
    l1?: undefined;
  } | {
    /** The penalty on the squared weights: 1 by default, 0 for maximum likelihood with standard errors, or "auto" to learn it. */
    l2?: number | "auto";
    /** The penalty on the sizes of the weights, which sets some to exactly 0: the lasso. "auto" chooses it by ten folds. */
    l1?: number | "auto";
    eta?: undefined;
  });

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
export class LogisticRegression extends Classifier<LogisticRegressionOptions, LogisticFit> {
  /** An untrained model. */
  constructor(options: LogisticRegressionOptions = {}) {
    super(LOGISTIC_KIND, LOGISTIC_RULES, options);
    checkLogisticOptions(this.options);
  }

  /** @internal */
  protected estimate(reporter: Reporter, start: Start<LogisticFit>): Fit<LogisticFit> {
    return fitLogistic(this.options, reporter, start);
  }

  /** @internal */
  protected override *fitting(
    given: Rows,
    whole: Recipe,
    reporter: Reporter,
    start?: Start<LogisticFit>,
  ): Task<LogisticFit> {
    const { eta, l1, missing, interactions = [], reference = {} } = this.options;
    if (l1 && !(given instanceof Dataset)) {
      throw new ArgumentError(
        "l1 needs the rows in memory, so it takes no stream or table in a database. maxFeatures does.",
      );
    }
    const find = columnFinder(whole.steps.map(({ name }) => name));
    for (const name of Object.keys(reference)) find(name, "reference");
    const paired = pairPlaces("interactions", whole.steps, interactions).flat();
    let recipe = yield* restrictedRecipe(given, whole, this.options, { hasCurves: false, paired }, reporter);
    const complete = missing === "drop" ? yield* completeRows(given, recipe, reporter) : undefined;
    const rows = complete?.rows ?? given;
    if (paired.length > 0) recipe = yield* drive(withInteractions(this.options), executorFor(rows, recipe, reporter));
    const folds = l1 === "auto" ? pathFolds(rows as Dataset) : undefined;
    const fitted = yield* super.fitting(rows, recipe, reporter, { ...start, folds });
    const keepsTable = (eta !== undefined || this.hasTests) && rows instanceof Dataset;
    return { ...fitted, incompleteRows: complete?.leftOut, table: keepsTable ? rows : undefined };
  }

  /**
   * Trains as `train` does, and yields each update: all of one class's, then the next class's. The model changes only
   * if the steps are gone through to the end.
   */
  *steps(data: Data, classesOrOptions?: Classes | TypeOptions): Generator<Step, void, undefined> {
    const twin = this.untrained();
    const updates = twin.training(
      labelled("steps", this.options, data, classesOrOptions),
      consoleReporter(),
    ) as Iterable<StepUpdate>;
    // The classes train side by side, so only the first one's steps can be given as they are taken.
    let firstClass: string | undefined;
    for (const { steps: [step] } of updates) {
      firstClass ??= step.class;
      if (step.class === firstClass) yield step;
    }
    yield* twin.history.filter((step) => step.class !== firstClass);
    this.fitted = twin.fitted;
  }

  /** Every step of the last training, class by class. A model from a file has none. */
  get history(): Step[] {
    const places = new Map(this.classes.map((label, k) => [label, k]));
    return (this.fitted.history ?? []).toSorted((a, b) => places.get(a.class)! - places.get(b.class)!);
  }

  get #weightRuns(): readonly WeightRun[] {
    return this.fitted.parameters.runs;
  }

  /** For each class with weights of its own, how long it trained and why it stopped. */
  get runs(): Run[] {
    const { classes } = this.recipe;
    return this.#weightRuns.map((run) => ({ class: classes[run.class], iterations: run.iterations, stop: run.stop }));
  }

  /** The penalty that the weights were fitted with. */
  get l2(): number {
    const { eta, l2 = 1 } = this.options;
    return eta !== undefined ? 0 : l2 === "auto" ? this.fitted.parameters.learntL2 ?? 1 : l2;
  }

  /** The lasso's penalty that they were fitted with. */
  get l1(): number {
    const { l1 = 0 } = this.options;
    return l1 === "auto" ? this.fitted.parameters.learntL1 ?? 0 : l1;
  }

  /** With `l1`, each penalty that was tried, the weights that it left, and with "auto" its log-loss on held-out rows. */
  path(): Table {
    return pathTable(pathOf(this.fitted));
  }

  /** @internal */
  get hasTests(): boolean {
    return whyNoInference(this.options) === undefined;
  }

  /** Why training ended: "converged" only if every class did. */
  get stop(): Stop {
    return STOPS.findLast((stop) => this.#weightRuns.some((run) => run.stop === stop))!;
  }

  /** @internal */
  get columns(): string[] {
    return namesWithBias(this.encoding);
  }

  /** The weights of the encoded columns, in which numbers are standardised: a column for each class that has any. */
  weights(): Table {
    const { classes } = this.recipe;
    return weightTable("Weights", this.columns, this.#weightRuns.map((run) => [classes[run.class], run.weights]));
  }

  /** One class's weights by name. Of two classes, the positive one has them, and is the default. */
  weightsOf(label: string = this.runs[0].class): Weights {
    const labels = this.runs.map((run) => run.class);
    const run = this.#weightRuns[labels.indexOf(asSpelt(this.classes, label))];
    if (!run) throw wrongArgument("weightsOf", "the class", label, `one of ${listOf(labels)}`);
    return new Weights(this.columns, run.weights);
  }

  /** Coefficients and odds ratios, each against a baseline; with `l2: 0`, standard errors, p-values and intervals too. */
  coefficients(): Table {
    return coefficientTable(this.fitted, this.encoding, whyNoInference(this.options));
  }

  /** The log-likelihood of the training rows at the optimum. Gradient ascent has it in `history`. */
  get logLikelihood(): number | undefined {
    return this.fitted.parameters.logLikelihood;
  }

  /** Akaike's information criterion, with `l2: 0`. */
  get aic(): number | undefined {
    return aicOf(this.fitted.parameters);
  }

  /** With `l2: 0`, a likelihood-ratio test of each feature and interaction. A model from a file needs its training rows. */
  tests(data: Data | undefined = this.fitted.table): Table {
    if (!this.hasTests) throw new ArgumentError(`tests: likelihood-ratio tests ${whyNoInference(this.options)}.`);
    if (data === undefined) throw new ArgumentError("tests: this model no longer has its training rows. Pass them.");
    const table = labelledFor("tests", this.recipe, data);
    return runJob("Testing", (reporter) => runSync(this.testing(table, reporter)));
  }

  /** @internal */
  testing(given: Rows, reporter: Reporter): Task<Table> {
    const rows = this.options.missing === "drop" ? new CompleteRows(given, this.recipe).rows : given;
    return drive(
      ratioTests(this.fitted, this.encoding, reporter),
      executorFor(rows, reopenRecipe(this.recipe), silentReporter()),
    );
  }

  /** Rows as the numbers that the weights multiply, with the bias last. */
  encode(data: Data): Table {
    const { encoding } = this;
    const batch = runJob("Encoding", (reporter) => this.read(data, reporter));
    const cells = encoding.expand(batch);
    const columns = namesWithBias(encoding).slice(0, -1).map((name, j) =>
      [name, columnOf(cells, j, encoding.width)] as const
    );
    return new Table([...columns, ["bias", new Float64Array(batch.rows).fill(1)]], { rows: 15 });
  }

  /** Why training stopped, and the weights. */
  protected details(): Block[] {
    const table = hasStandardErrors(this.fitted) ? this.coefficients() : this.weights();
    const { l1, l2, monotone } = this.options;
    const notes = [
      l2 === "auto" && `The training rows chose an l2 of ${formatNumber(this.l2)}.`,
      l1 === "auto" && `Folds of the training rows chose an l1 of ${formatNumber(this.l1)}.`,
      l1 ? describeZeros(this.#weightRuns) : describeHeld(this.#weightRuns, this.encoding, monotone),
    ];
    const learnt = notes.flatMap((text) => text ? { text } : []);
    return [...learnt, ...describeRuns(this.runs), ...table.view()];
  }

  /** Per classifier, each iteration's delta and L1 norm, and the weights after iterations 1 and 2 and at the end. */
  override debugView(): Block[] {
    const { history } = this;
    if (this.fitted.path) return [...this.path().view(), ...this.details()];
    return this.runs.flatMap((run) =>
      debugBlocks(run, history.filter((step) => step.class === run.class), this.weightsOf(run.class))
    );
  }
}
