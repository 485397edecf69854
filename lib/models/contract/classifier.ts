import type { Attribute } from "../../data/attribute.ts";
import { cellAt } from "../../data/columns.ts";
import { type Data, Dataset } from "../../data/dataset.ts";
import type { Row } from "../../data/from_cells.ts";
import { Matcher, matchFields, tableFor } from "../../data/matching.ts";
import type { Notations } from "../../data/notation/notation.ts";
import { cellSeries, isDataFrame, type Series } from "../../data/polars.ts";
import type { TypeOptions } from "../../data/roles.ts";
import { makeSchema, type Schema, vocabulariesOf } from "../../data/schema.ts";
import { A_STREAM, type DatasetStream } from "../../data/stream.ts";
import { Table } from "../../data/table.ts";
import { rowOf } from "../../math/vectors.ts";
import { ArgumentError, ClasslabError } from "../../support/errors.ts";
import { checkArgument, checkOptions, isRecord, oneOf, type Rule } from "../../support/options.ts";
import { tick, withProgress } from "../../support/progress.ts";
import { counted } from "../../support/text.ts";
import type { Block } from "../../view/blocks.ts";
import { Displayable } from "../../view/displayable.ts";
import { warnOfDrift } from "./drift.ts";
import { Explanation } from "./explanation.ts";
import { Predictions, type Scoring } from "./predictions.ts";
import { type Pass, Statistics } from "./statistics.ts";
import { BatchMaker, type Classes, labelled, schemaOf } from "./training.ts";

/** Options that every model takes. */
export interface ModelOptions {
  /** With "counts", the numeric columns are the word counts of one bag of words. */
  numeric?: "measurements" | "counts";
}

/**
 * What a model learns beyond the statistics. Flat arrays of finite numbers, so that every model saves the same way.
 * @internal
 */
export type Parameters = Record<string, Float64Array>;

/**
 * A fit in progress. It yields a pass for each look at the rows, and anything else as news for whoever is watching,
 * who may answer `true` to end it early.
 * @internal
 */
export type Fit<P, News = never> = Generator<Pass | News, P, unknown>;

/** @internal */
export interface Trained<P = Parameters> {
  readonly statistics: Statistics;
  readonly parameters: P;
}

/** @internal */
export interface ModelKind {
  /** The subcommand, the folder of its labels in capitals, and the name in model files. */
  readonly command: string;
  readonly title: string;
  /** The model's own options. */
  readonly rules: Record<string, Rule>;
  /** The option that the command line takes after the data. */
  readonly argument?: string;
  /** Whether words keep their raw counts, instead of ln(1 + count). */
  readonly rawCounts?: boolean;
}

/**
 * What all models share. A model supplies `estimate` and `scoring`; training on tables and streams, the checks on input,
 * predictions, probabilities and explanations are here.
 */
export abstract class Classifier<Options extends ModelOptions = ModelOptions, P extends Parameters = Parameters>
  extends Displayable {
  /** The options that the model was made with. */
  readonly options: Readonly<Options>;
  /** @internal */
  readonly kind: ModelKind;
  #state: Trained<P> & { scoring?: Scoring } | undefined;

  /** @internal */
  protected constructor(kind: ModelKind, options: Options) {
    super();
    this.kind = kind;
    const rules = { ...kind.rules, numeric: oneOf("measurements", "counts") };
    this.options = Object.freeze(checkOptions(kind.title, options, rules));
  }

  /**
   * Fills `statistics` with `yield* statistics.gather()`, and returns the parameters.
   * @internal
   */
  protected abstract estimate(statistics: Statistics, earlier?: P): Fit<P, unknown>;

  /** @internal */
  protected abstract scoring(trained: Trained<P>): Scoring;

  /** What a trained model shows under its heading. */
  protected abstract details(): Block[];

  /** The model's name, with the options that it was given. */
  get name(): string {
    const given = Object.entries(this.options).map(([name, value]) => `${name} ${value}`).join(", ");
    return this.kind.title + (given && ` (${given})`);
  }

  /** Whether the model has been trained. */
  get isTrained(): boolean {
    return this.#state !== undefined;
  }

  /** @internal */
  get trained(): Trained<P> {
    if (this.#state) return this.#state;
    throw new ClasslabError(`This ${this.kind.title} model has not been trained. Call train(data) first.`);
  }

  /** @internal */
  set trained(trained: Trained<P>) {
    this.#state = { ...trained };
  }

  /** @internal */
  get schema(): Schema {
    return this.trained.statistics.schema;
  }

  /** The classes, in declared order. */
  get classes(): string[] {
    return [...this.schema.classes];
  }

  /** The name of the class column. */
  get target(): string {
    return this.schema.target;
  }

  /** The columns that the model reads, and the class column last. */
  get attributes(): Attribute[] {
    return [...this.schema.attributes, { name: this.target, type: "nominal", values: this.classes }];
  }

  /** How the training data wrote those columns, by name, which is how the model reads new rows. */
  get notations(): Notations {
    return this.schema.notations;
  }

  /** A new model with the same options. */
  untrained(): this {
    return new (this.constructor as new (options: Options) => this)(this.options);
  }

  /** Trains on `(X, Y)`, or on a table whose class is its last column or `target`. If it fails, nothing changes. */
  train(data: Data, classesOrOptions?: Classes | TypeOptions): this {
    return this.#finish(this.training(labelled("train", data, classesOrOptions)));
  }

  /** Trains a chunk at a time, with the result that `train` would give. */
  async trainStream(stream: DatasetStream): Promise<this> {
    checkArgument("trainStream", "the data", stream, A_STREAM);
    const statistics = new Statistics(schemaOf(stream.header, this.options.numeric === "counts"));
    const maker = new BatchMaker(statistics.schema, !this.kind.rawCounts), fit = this.estimate(statistics);
    await withProgress(`Training ${this.name}`, async () => {
      let next = fit.next();
      for (; !next.done; next = fit.next()) {
        if (typeof next.value !== "function") continue;
        for await (const chunk of stream) next.value(maker.batch(chunk));
        maker.report();
      }
      this.trained = { statistics, parameters: next.value };
    });
    return this;
  }

  /**
   * Runs the fit on a table and passes on its news. The model changes only when this ends.
   * @internal
   */
  *training(data: Dataset, earlier?: Trained<P>): Generator<unknown, void, unknown> {
    const known = earlier?.statistics.schema;
    const schema = known ? makeSchema(known, vocabulariesOf(known)) : schemaOf(data, this.options.numeric === "counts");
    const statistics = new Statistics(schema, earlier?.statistics),
      maker = new BatchMaker(schema, !this.kind.rawCounts);
    const batch = maker.batch(data), fit = this.estimate(statistics, earlier?.parameters);
    maker.report();
    let next = fit.next();
    while (!next.done) next = fit.next(typeof next.value === "function" ? next.value(batch) : yield next.value);
    this.trained = { statistics, parameters: next.value };
  }

  /** Adds rows to what the model has learnt, for models whose `estimate` can go on from earlier parameters. */
  protected trainFurther(data: Data, classes?: Classes): this {
    if (!this.isTrained) return this.train(data, classes);
    return this.#finish(this.training(this.withClasses("update", data, classes), this.trained));
  }

  #finish(training: Generator<unknown, void, unknown>): this {
    withProgress(`Training ${this.name}`, () => {
      while (!training.next().done) tick();
    });
    return this;
  }

  /**
   * A table for this model, with `classes`, if given, as its class column.
   * @internal
   */
  withClasses(caller: string, data: Data, classes?: Classes): Dataset {
    const table = tableFor(this.schema, data), { target } = this;
    if (classes === undefined) return table;
    const { attribute, column } = labelled(caller, new Dataset({ ...table.parts, fields: [] }), classes).Y.field;
    const inputs = table.parts.fields.filter((field) => field.attribute.name !== target);
    return new Dataset({ ...table.parts, fields: [...inputs, { attribute: { ...attribute, name: target }, column }] });
  }

  /**
   * With a matcher of the caller's, unseen values are the caller's to report.
   * @internal
   */
  predictions(data: Data, matcher?: Matcher): Predictions {
    const own = matcher ?? this.matcher(), batch = own.batch(tableFor(this.schema, data));
    if (!matcher) own.reportUnseen();
    if (own.batches === 1) warnOfDrift(this.trained.statistics, batch);
    return new Predictions(this.#state!.scoring ??= this.scoring(this.trained), this.trained.statistics, batch);
  }

  /** @internal */
  matcher(): Matcher {
    return new Matcher(this.schema, !this.kind.rawCounts);
  }

  #oneRow(caller: string, row: Row | Data): Dataset {
    const table = tableFor(this.schema, asTable(row));
    if (table.length === 1) return table;
    throw new ArgumentError(
      `${caller} takes one row, not ${table.length}. For a table, use predictAll or predictProba.`,
    );
  }

  /** The class of one row, such as `{ Outlook: "Sunny", Wind: null }`. */
  predict(row: Row | Data): string {
    return this.predictAll(this.#oneRow("predict", row))[0];
  }

  /** The class of each row. */
  predictAll(data: Data): string[] {
    const codes = withProgress("Predicting", () => this.predictions(data).codes()), { classes } = this.schema;
    const labels = new Array<string>(codes.length);
    for (let i = 0; i < codes.length; i++) labels[i] = classes[codes[i]];
    return labels;
  }

  /** The class of each row as a polars Series, for `df.withColumn`. */
  predictColumn(data: Data, name = "predicted"): Series {
    return cellSeries(name, this.predictAll(data));
  }

  /** Each class's probability: a column per class and a row per row. */
  predictProba(data: Data | Row): Table {
    const columns = withProgress("Predicting", () => this.predictions(asTable(data)).probabilities());
    return new Table(this.classes.map((label, k) => [label, columns[k]]), { rows: 15 });
  }

  /** Each class's raw score, before it is made a probability. */
  scores(data: Data | Row): Table {
    const scores = this.predictions(asTable(data)).scores(), rows = scores.length / this.classes.length;
    return new Table(this.classes.map((label, k) => [label, rowOf(scores, k, rows)]), { rows: 15 });
  }

  /** Each feature's share of each class's score, for one row. */
  explain(row: Row | Data): Explanation {
    const table = this.#oneRow("explain", row), predictions = this.predictions(table);
    const names = this.schema.attributes.map(({ name }) => name), fields = matchFields(names, table.parts.fields);
    const values = new Map(names.map((name, j) => [name, cellAt(fields[j]!, 0)]));
    return new Explanation(this.classes, predictions, (feature) => values.get(feature) ?? null);
  }

  /** The quantities of training that `--debug` prints. */
  debugView(): Block[] {
    return this.view();
  }

  /** What the model was trained on, and what it learnt. */
  view(): Block[] {
    if (!this.isTrained) return [{ heading: this.name }, { text: "Not trained yet." }];
    const { rows, schema: { attributes, classes, target } } = this.trained.statistics;
    const sizes = [
      counted(rows, "row"),
      counted(attributes.length, "feature"),
      counted(classes.length, "class", "classes"),
    ];
    return [{ heading: this.name }, { text: `Predicts ${target}. Trained on ${sizes.join(", ")}.` }, ...this.details()];
  }
}

function asTable(data: Data | Row): Data {
  return isRecord(data) && !isDataFrame(data) ? [data as Row] : data as Data;
}

/** The rule that an argument is a model. */
export const A_MODEL: Rule = ["a model, such as new NaiveBayes()", (value) => value instanceof Classifier];
