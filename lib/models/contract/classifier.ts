import { ArgumentError, ClasslabError } from "../../core/errors.ts";
import { runJob, silentReporter } from "../../core/job.ts";
import { checkArgument, checkOptions, is, oneOf, type Rule, rule, type Rules } from "../../core/options.ts";
import type { Reporter } from "../../core/reporter.ts";
import { runAsync, runSync, type Task, waitFor, withoutUpdates } from "../../core/task.ts";
import { counted, sentences, tidy } from "../../core/text.ts";
import { convertField } from "../../data/convert.ts";
import { type Data, Dataset } from "../../data/dataset.ts";
import type { TrainOptions } from "../../data/keys.ts";
import { cellSeries, type Series } from "../../data/polars.ts";
import type { Row } from "../../data/records.ts";
import { headerOf, type Rows } from "../../data/rows.ts";
import { A_STREAM, type DatasetStream } from "../../data/stream.ts";
import { Table } from "../../data/table.ts";
import { withoutFeatures } from "../../data/unused_columns.ts";
import { A_DERIVE, type Derive, parseAll } from "../../derive/bind.ts";
import { range, rowOf, sum } from "../../math/vectors.ts";
import { drive } from "../../passes/driver.ts";
import { executorFor, RemoteRows } from "../../passes/executors.ts";
import { kernelScoring } from "../../passes/panels/scoring.ts";
import type { Fit } from "../../passes/requests.ts";
import { SharedPredictions } from "../../passes/shared_predictions.ts";
import { startRecipe } from "../../passes/training_rows.ts";
import { accountFor } from "../../predict/account.ts";
import { positiveOf, thresholdOf } from "../../predict/decision.ts";
import type { Predictions } from "../../predict/predictions.ts";
import type { Predictor } from "../../predict/predictor.ts";
import { A_REASON_COUNT, reasonsFor } from "../../predict/reasons.ts";
import type { Batch } from "../../recipe/batch.ts";
import { type Baseline, baselineOf } from "../../recipe/bins.ts";
import type { DriftOptions } from "../../recipe/drift.ts";
import { Encoding } from "../../recipe/encoding.ts";
import type { Profile } from "../../recipe/profile.ts";
import { type Columns, RecipeReader } from "../../recipe/reader.ts";
import { attributesWithClass, featureNames, type Recipe, reopenRecipe } from "../../recipe/recipe.ts";
import type { Attribute } from "../../schema/attribute.ts";
import type { Notations } from "../../schema/notation/notation.ts";
import type { Block } from "../../view/blocks.ts";
import { Displayable } from "../../view/displayable.ts";
import { type HeldOut, holdOutRows, type LogProbabilitiesOf } from "../decision/held_out.ts";
import { describeDecision, learnDecision, withPositive } from "../decision/learn.ts";
import { checkOneRule, DECISION_RULES, needsHeldOutRows } from "../decision/options.ts";
import { type Classes, labelled, labelledFor, tableFor } from "./arguments.ts";
import type { DebugOutput } from "./debug_output.ts";
import { startDeriving, warnOfDerived } from "./deriving.ts";
import { Explanation } from "./explanation.ts";
import type { Extensions, ToSqlOptions } from "./extensions.ts";
import { type Fitted, type ModelKind, type ModelOptions, predictorOf, type Start } from "./kind.ts";
import { warnOfLeaksIn } from "./leaks.ts";
import { newSample, profileOf, remoteProfile, updatedProfile } from "./profiling.ts";

const COMMON_RULES: Rules = { ...DECISION_RULES, numeric: oneOf("measurements", "counts"), derive: A_DERIVE };

/** An option in a model's name. One with an entry for each of some columns would be too long in full. */
function optionText(name: string, value: unknown): string {
  if (name === "derive") return `${Object.keys(value as Derive).length} derived`;
  return value === true || name === "monotone" ? name : `${name} ${tidy(value)}`;
}

/** A fitted model, with what is worked out from it on first use. */
interface State<F> {
  readonly fitted: F;
  encoding?: Encoding;
  predictor?: Predictor;
  profile?: Profile;
  baseline?: Baseline;
}

/**
 * What all models share. A model supplies its kind and its fit; training on tables and streams, the checks on input,
 * predictions, probabilities and explanations are here.
 */
export abstract class Classifier<
  Options extends ModelOptions = ModelOptions,
  F extends Fitted<unknown> = Fitted<unknown>,
> extends Displayable {
  /** @internal */
  static extensions: Extensions<Classifier>;
  /** The options that the model was made with. */
  readonly options: Readonly<Options>;
  /** @internal */
  readonly kind: ModelKind;
  /**
   * Those of its own options.
   * @internal
   */
  readonly rules: Rules;
  #state: State<F> | undefined;

  /** @internal */
  protected constructor(kind: ModelKind<F["parameters"]>, rules: Rules, options: Options) {
    super();
    this.kind = kind;
    this.rules = rules;
    this.options = Object.freeze(checkOptions(kind.title, options, { ...rules, ...COMMON_RULES }));
    checkOneRule(this.options);
    parseAll(this.options.derive ?? {});
  }

  /**
   * Asks for passes over the rows, and returns what it has learnt.
   * @internal
   */
  protected abstract estimate(reporter: Reporter, start: Start<F>): Fit<F>;

  /** What a trained model shows under its heading. */
  protected abstract details(): Block[];

  /** The model's name, with the options that it was given. */
  get name(): string {
    const given = Object.entries(this.options).filter(([name]) => name !== "positive").map(([name, value]) =>
      optionText(name, value)
    ).join(", ");
    return this.kind.title + (given && ` (${given})`);
  }

  /** Whether the model has been trained. */
  get isTrained(): boolean {
    return this.#state !== undefined;
  }

  get #trained(): State<F> {
    if (this.#state) return this.#state;
    throw new ClasslabError(`This ${this.kind.title} model has not been trained. Call train(data) first.`);
  }

  /** @internal */
  get fitted(): F {
    return this.#trained.fitted;
  }

  /** @internal */
  set fitted(fitted: F) {
    this.#state = { fitted };
  }

  /** @internal */
  get recipe(): Recipe {
    return this.fitted.recipe;
  }

  /** @internal */
  get encoding(): Encoding {
    return this.#trained.encoding ??= new Encoding(this.recipe);
  }

  /** The classes, in declared order. */
  get classes(): string[] {
    return [...this.recipe.classes];
  }

  /** The class of interest: the one that the options name, or else the second of two. */
  get positive(): string | undefined {
    return positiveOf(this.recipe, this.fitted);
  }

  /** For two classes, the probability of the positive one above which it is predicted. */
  get threshold(): number | undefined {
    return thresholdOf(this.fitted);
  }

  /** The name of the class column. */
  get target(): string {
    return this.recipe.target;
  }

  /** The columns that the model reads, and the class column last. */
  get attributes(): Attribute[] {
    return attributesWithClass(this.recipe);
  }

  /** How the training data wrote those columns, by name, which is how the model reads new rows. */
  get notations(): Notations {
    return this.recipe.notations;
  }

  /** A new model with the same options. */
  untrained(): this {
    return this.withOptions({});
  }

  /**
   * A new model with these options too.
   * @internal
   */
  withOptions(options: ModelOptions): this {
    return new (this.constructor as new (options: Options) => this)({ ...this.options, ...options });
  }

  /** Trains on `(X, Y)`, or on a table whose class is its last column or `target`. If it fails, nothing changes. */
  train(data: Data, classesOrOptions?: Classes | TrainOptions): this {
    const table = labelled("train", this.options, data, classesOrOptions);
    runJob(`Training ${this.name}`, (reporter) => runSync(this.training(table, reporter)));
    return this;
  }

  /** Trains a chunk at a time, with the result that `train` would give. Columns in `drop` can still be derived from. */
  async trainStream(given: DatasetStream, options: { drop?: readonly string[] } = {}): Promise<this> {
    checkArgument("trainStream", "the data", given, A_STREAM);
    const { drop } = checkOptions("trainStream", options, { drop: is.texts });
    const stream = withoutFeatures(given, drop, Object.keys(this.options.derive ?? {}));
    await runJob(`Training ${this.name}`, (reporter) => runAsync(this.training(stream, reporter)));
    return this;
  }

  /** Adds rows to what the model has learnt, for models whose `estimate` can go on from earlier rows. */
  protected trainFurther(data: Data, classes?: Classes): this {
    if (!this.isTrained) return this.train(data, classes);
    if (needsHeldOutRows(this.options)) {
      throw new ArgumentError("update: calibrate and goal need all the rows at once. Train on them together.");
    }
    const table = labelledFor("update", this.recipe, data, classes);
    runJob(`Training ${this.name}`, (reporter) => runSync(this.training(table, reporter, { earlier: this.fitted })));
    return this;
  }

  /**
   * Runs the fit, and yields its updates. The model changes only when this ends.
   * @internal
   */
  *training(rows: Rows, reporter: Reporter, start: Start<F> = {}): Task<void> {
    const { earlier } = start;
    const recipe = earlier
      ? reopenRecipe(earlier.recipe)
      : withPositive(yield* this.#startRecipe(rows, reporter), this.options);
    const sample = start.isFold || rows instanceof RemoteRows ? undefined : newSample(rows);
    const fitted = yield* this.fitting(sample?.watch(rows) ?? rows, reopenRecipe(recipe), reporter, start);
    const learn = (part: Rows): Task<LogProbabilitiesOf> => this.#learnQuietly(part, recipe);
    const holdOut = (): Task<HeldOut> => holdOutRows(rows, fitted, learn, this.#probe(fitted), reporter);
    const decision = yield* learnDecision(this.options, fitted, holdOut, reporter);
    const profiled = start.isFold ? {} : yield* this.#profiling(rows, fitted, sample?.table, earlier, reporter);
    this.fitted = { ...fitted, decision, ...profiled };
  }

  *#startRecipe(rows: Rows, reporter: Reporter): Task<Recipe> {
    const { numeric, derive } = this.options;
    const options = { numbersAreCounts: numeric === "counts", dampensCounts: !this.kind.rawCounts };
    return derive
      ? yield* startDeriving(rows, derive, options, reporter)
      : startRecipe(headerOf(rows), options, reporter);
  }

  /** What the model keeps of its training rows. New training rows are also checked for leaks here. */
  *#profiling(
    rows: Rows,
    fitted: F,
    sample: Dataset | undefined,
    earlier: F | undefined,
    reporter: Reporter,
  ): Task<Pick<F, "profile" | "sample">> {
    if (rows instanceof RemoteRows) return { profile: yield* waitFor(remoteProfile(rows, fitted, reporter)) };
    if (!earlier) {
      const checked = rows instanceof Dataset ? rows : sample!;
      warnOfLeaksIn(checked, reporter);
      warnOfDerived(checked, this.options.derive, reporter);
      return { sample: sample!.parts };
    }
    const { profile } = this;
    const share = 1 - sum(earlier.classWeights) / sum(fitted.classWeights);
    return { profile: profile && updatedProfile(profile, this.#readPlainly(sample!.parts), share) };
  }

  /** Rows in the model's terms, without a word about them. */
  #readPlainly(parts: Columns): Batch {
    return new RecipeReader(this.recipe, convertField, silentReporter()).read(parts);
  }

  /**
   * Undefined for a fold's model, and for one from a file of version 1 or 2.
   * @internal
   */
  get profile(): Profile | undefined {
    const state = this.#trained;
    const { profile, sample } = state.fitted;
    if (state.profile || !sample) return state.profile ?? profile;
    const batch = this.#readPlainly(sample);
    const logs = this.predictions(batch, silentReporter()).logProbabilities();
    const positive = this.positive === undefined ? undefined : this.recipe.classes.indexOf(this.positive);
    return state.profile = profileOf(this.recipe, batch, logs, positive);
  }

  /**
   * The fit alone, with no decision rule.
   * @internal
   */
  protected fitting(rows: Rows, recipe: Recipe, reporter: Reporter, start: Start<F> = {}): Task<F> {
    return drive(this.estimate(reporter, start), executorFor(rows, recipe, reporter));
  }

  /** Fits part of the rows. The warnings would repeat the model's own, and the updates are not the model's. */
  *#learnQuietly(rows: Rows, recipe: Recipe): Task<LogProbabilitiesOf> {
    return this.#probe(yield* withoutUpdates(this.fitting(rows, reopenRecipe(recipe), silentReporter())));
  }

  #probe(fitted: F): LogProbabilitiesOf {
    const twin = this.untrained();
    const reporter = silentReporter();
    twin.fitted = fitted;
    return (held) => twin.predictions(twin.#readPlainly(held.parts), reporter).logProbabilities();
  }

  /**
   * For the chunks of one table.
   * @internal
   */
  reader(reporter: Reporter, options: DriftOptions = {}): RecipeReader {
    const baseline = (): Baseline => this.#trained.baseline ??= baselineOf(this.fitted, this.profile);
    return new RecipeReader(this.recipe, convertField, reporter, { baseline, ...options });
  }

  /**
   * A table with the model's derived columns too.
   * @internal
   */
  featuresOf({ parts }: Dataset): Dataset {
    return new Dataset(new RecipeReader(this.recipe, convertField, silentReporter()).withDerived(parts));
  }

  /**
   * A whole table in the model's own terms.
   * @internal
   */
  read(data: Data | Row, reporter: Reporter): Batch {
    return this.reader(reporter).readWhole(tableFor(this.recipe, data).parts);
  }

  /** @internal */
  get predictor(): Predictor {
    return this.#trained.predictor ??= predictorOf(this.kind, this.fitted, this.encoding);
  }

  /** @internal */
  predictions(batch: Batch, reporter: Reporter): Predictions {
    return new SharedPredictions(this.predictor, batch, reporter);
  }

  #predicting<T>(data: Data | Row, work: (predictions: Predictions) => T): T {
    return runJob("Predicting", (reporter) => work(this.predictions(this.read(data, reporter), reporter)));
  }

  #oneRow(caller: string, row: Row | Data): Dataset {
    const table = tableFor(this.recipe, row);
    if (table.length === 1) return table;
    throw new ArgumentError(
      `${caller} takes one row, not ${table.length}. For a table, use predictAll or predictProba.`,
    );
  }

  /** A column for each class, from numbers that lie one class after another. */
  #classTable(cells: Float64Array): Table {
    const { classes } = this.recipe;
    const rows = cells.length / classes.length;
    return new Table(classes.map((label, k) => [label, rowOf(cells, k, rows)]), { rows: 15 });
  }

  /** The class of one row, such as `{ Outlook: "Sunny", Wind: null }`. */
  predict(row: Row | Data): string {
    return this.predictAll(this.#oneRow("predict", row))[0];
  }

  /** The class of each row. */
  predictAll(data: Data): string[] {
    return this.#predicting(data, (predictions) => predictions.labels());
  }

  /** The class of each row as a polars Series, for `df.withColumn`. */
  predictColumn(data: Data, name = "predicted"): Series {
    checkArgument("predictColumn", "the name", name, is.text);
    return cellSeries(name, this.predictAll(data));
  }

  /** Each class's probability: a column per class and a row per row. */
  predictProba(data: Data | Row): Table {
    return this.#classTable(this.#predicting(data, (predictions) => predictions.probabilities()));
  }

  /** Each class's raw score, before it is made a probability. */
  scores(data: Data | Row): Table {
    return this.#classTable(this.#predicting(data, (predictions) => predictions.scores()));
  }

  /** Each feature's share of each class's score, for one row. */
  explain(row: Row | Data): Explanation {
    const table = this.#oneRow("explain", row);
    return new Explanation(
      this.#predicting(
        table,
        (predictions) => accountFor(predictions, this.recipe, this.featuresOf(table).parts.fields),
      ),
    );
  }

  /** Each row's class and its main reasons, in words. Where there is a positive class, they are for it or against it. */
  why(data: Data | Row, count = 3): Table {
    checkArgument("why", "the number of reasons", count, A_REASON_COUNT);
    const table = tableFor(this.recipe, data);
    return runJob("Explaining", (reporter) => {
      const batch = this.read(table, reporter);
      const { fields } = this.featuresOf(table).parts;
      const reasons = [...reasonsFor(this.predictor, batch, kernelScoring(reporter), fields, count)];
      const columns = range(count).map((i) => [`reason ${i + 1}`, reasons.map((own) => own[i] ?? null)] as const);
      return new Table([["prediction", this.predictions(batch, reporter).labels()], ...columns], {
        rows: 15,
        blank: "",
      });
    });
  }

  /** One SELECT that gives each row's `prediction` and each class's probability, for a model without text. */
  toSql(options: ToSqlOptions): string {
    return Classifier.extensions.toSql(this.predictor, options);
  }

  /**
   * The lab's debugging output, for training and for any test rows. Naive Bayes and gradient ascent can be stepped
   * through in a cell.
   */
  debug(test?: Data | Row): DebugOutput {
    const table = test === undefined ? undefined : tableFor(this.recipe, test);
    return runJob("Debugging", (reporter) => Classifier.extensions.debug(this, table, reporter));
  }

  /** The quantities of training that `--debug` prints. */
  debugView(): Block[] {
    return this.view();
  }

  /** What the model was trained on, and what it learnt. */
  view(): Block[] {
    if (!this.isTrained) return [{ heading: this.name }, { text: "Not trained yet." }];
    const sizes = [
      counted(this.fitted.rows, "row"),
      counted(featureNames(this.recipe).length, "feature"),
      counted(this.recipe.classes.length, "class", "classes"),
    ];
    const text = `Predicts ${this.target}. Trained on ${sizes.join(", ")}.`;
    return [
      { heading: this.name },
      { text: sentences(text, describeDecision(this.options, this.fitted)) },
      ...this.details(),
    ];
  }
}

/** The rule that an argument is a model. */
export const A_MODEL: Rule = rule("a model, such as new NaiveBayes()", (value) => value instanceof Classifier);
